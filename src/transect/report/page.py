"""HTML pages that need no network."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from transect.corpus.output import require_report_folder, write_texts
from transect.corpus.text import PathLike
from transect.report.jsondata import to_json
from transect.report.numbers import counted, format_p, metric_label


@cache
def templates() -> jinja2.Environment:
    """Pages extend `base.html`, which holds the shared style. Everything is escaped by default."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("transect.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = "{:,}".format
    environment.filters["counted"] = counted
    environment.filters["percent"] = lambda share, digits=1: f"{share:.{digits}%}"
    environment.filters["p_value"] = format_p
    environment.filters["metric"] = metric_label
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def write_report_folder(folder: PathLike, page: str, results: Any) -> None:
    """What every command's `--out` gets: `report.html` and `results.json`."""
    require_report_folder(folder)
    files = {"report.html": page, "results.json": to_json(results) + "\n"}
    write_texts({Path(folder, name): text for name, text in files.items()})


def render_page(template: str, **context: Any) -> str:
    return templates().get_template(template).render(context)
