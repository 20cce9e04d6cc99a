"""`transect history`"""

from pathlib import Path
from typing import Annotated

import typer

from transect.cli.file_options import writes_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, new_app, valued
from transect.corpus.output import sealed, write_text
from transect.evaluation.history import api
from transect.evaluation.history.records import DEFAULT_HISTORY
from transect.report.jsondata import to_json
from transect.report.result import write_report

app = new_app()


@app.command()
@writes_files
@option_groups(settings=api.HistorySettings)
def history(
    settings: api.HistorySettings,
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The folder of recorded runs.")
    ] = Path(DEFAULT_HISTORY),
    out: Annotated[
        Path | None, valued("--out", "DIR", "Folder for the report. Default: the history's own.")
    ] = None,
    markdown: Annotated[
        Path | None, valued("--markdown", "FILE", "Write a short summary, for a pull request.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Chart the runs that `evaluate --record` kept, and name the run where something got worse."""
    found, out = api.history(folder, **vars(settings)), out or folder
    write_report(found, out)
    if markdown:
        write_text(markdown, sealed(found.to_markdown()))
    print(
        to_json(found.to_data()) if as_json else f"{found.to_text()}\n\nReport: {out}/report.html"
    )
