"""What every method's result can do: as text, as a page, as JSON and as rows."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from transect.corpus.file_options import applies_file_options
from transect.corpus.output import require_report_folder, sealed, write_texts
from transect.corpus.text import PathLike
from transect.errors import MissingExtraError
from transect.report.document import Document
from transect.report.document_text import document_text
from transect.report.jsondata import flattened, plain, to_json


class Result:
    """A result gives its `document` and its `rows`. The rest follows from them."""

    __slots__ = ()

    def document(self) -> Document:
        raise NotImplementedError

    def rows(self) -> Iterable[Any]:
        """The main table: a dataclass or a dictionary for each row."""
        raise NotImplementedError

    def to_data(self) -> Any:
        """What `--json` prints."""
        return plain(self)

    def to_text(self, top: int | None = None) -> str:
        """What the command prints, with `top` rows of each long table."""
        return document_text(self.document(), top)

    def to_html(self) -> str:
        """The report, as one page that needs no network."""
        from transect.report.html_page import page_html

        return page_html(self.document())

    def to_markdown(self) -> str:
        """A short summary, for a pull request."""
        from transect.report.markdown import document_markdown

        return document_markdown(self.document())

    def to_latex(self) -> str:
        """The report's tables."""
        from transect.report.latex import document_latex

        return document_latex(self.document())

    def to_records(self) -> list[dict[str, Any]]:
        """The main table, a dictionary for each row."""
        return [dict(flattened(plain(row))) for row in self.rows()]

    def to_frame(self) -> Any:
        """The main table as a pandas data frame."""
        try:
            import pandas
        except ImportError:
            raise MissingExtraError("A data frame", "frames") from None
        return pandas.DataFrame(self.to_records())

    def _repr_html_(self) -> str:
        """In a frame, so that the report's style and scripts cannot reach the notebook."""
        return (
            '<iframe title="Transect\'s report" sandbox="allow-scripts" style="width: 100%; '
            f'height: 32rem; border: 0; resize: vertical" srcdoc="{escape(self.to_html())}">'
            "</iframe>"
        )


@applies_file_options
def write_report(result: Result, folder: PathLike, *, overwrite: bool = False) -> None:
    """Write a result's `report.html` and `results.json` into the folder."""
    write_report_files(folder, result.to_html(), result.to_data())


def write_report_files(folder: PathLike, page: str, data: Any) -> None:
    require_report_folder(folder)
    results = to_json(data) + "\n"
    files = {"report.html": sealed(page, [results], folder), "results.json": results}
    write_texts({Path(folder, name): text for name, text in files.items()})
