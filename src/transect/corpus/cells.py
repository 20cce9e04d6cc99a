"""What the readers of CSV, workbooks and Parquet hand to `tables`."""

from collections.abc import Iterator

Grid = Iterator[tuple[int, list[str]]]
"""Each row's line number and cells."""


class NotText(str):
    """A cell that holds something else, which may serve as a label but never as a segment."""

    what = ""

    @classmethod
    def of(cls, label: str, what: str) -> "NotText":
        cell = cls(label)
        cell.what = what
        return cell
