"""What every method's result can do in a notebook."""

from typing import Any

from transect.errors import MissingExtraError


class Result:
    """The work is done on the top floor, which is imported only when a notebook asks."""

    __slots__ = ()

    def document(self) -> Any:
        from transect.report.document import Document

        return Document("")

    def to_data(self) -> Any:
        from transect.evaluation.notebook import data

        return data(self)

    def to_records(self) -> list[dict[str, Any]]:
        """The result's main table, a dictionary for each row."""
        from transect.evaluation.notebook import records

        return records(self)

    def to_frame(self) -> Any:
        """The main table as a pandas data frame."""
        try:
            import pandas
        except ImportError:
            raise MissingExtraError("A data frame", "frames") from None
        return pandas.DataFrame(self.to_records())

    def _repr_html_(self) -> str:
        from transect.evaluation.notebook import html

        return html(self)
