"""How a command hands over its result."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from transect.report.result import Result

ReportFolder = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Write report.html and results.json here."),
]


def show(result: "Result", as_json: bool, out: Path | None = None, **shown: int | None) -> None:
    """Write the report if there is a folder for it, and print the JSON or `to_text(**shown)`."""
    from transect.report.jsondata import to_json
    from transect.report.result import write_report

    if out:
        write_report(result, out)
        typer.echo(f"Wrote {out / 'report.html'}", err=True)
    print(to_json(result.to_data()) if as_json else result.to_text(**shown))
