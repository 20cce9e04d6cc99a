"""Results in a notebook: each as its report or as a table, and as rows for a data frame."""

from collections.abc import Iterable
from typing import Any

from transect.authoring.checking.findings import PairCheck
from transect.authoring.learning.results import Learned
from transect.report.jsondata import flattened, plain
from transect.report.page import render_page
from transect.result import Result
from transect.studies.status import CampaignStatus, status_html, status_json

_ROWS_SHOWN = 60


def html(result: Result) -> str:
    """A report stands in a frame, so that its style and scripts cannot reach the notebook."""
    page = _page(result)
    rows = [] if page else records(result)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return render_page("notebook.html", page=page, rows=rows, columns=columns, most=_ROWS_SHOWN)


def records(result: Result) -> list[dict[str, Any]]:
    return [dict(flattened(plain(row))) for row in _rows(result)]


def data(result: Result) -> Any:
    return plain(result)


def _page(result: Result) -> str | None:
    match result:
        case CampaignStatus():
            return status_html(result)
    return None


def _rows(result: Result) -> Iterable[Any]:
    match result:
        case CampaignStatus():
            return status_json(result)["judges"]  # type: ignore[no-any-return]
        case PairCheck():
            return result.findings
        case Learned():
            return result.stages
    raise TypeError(f"{type(result).__name__} has no table")
