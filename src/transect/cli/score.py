"""`transect score`"""

import sys
from typing import Annotated

import typer

from transect.cli.file_options import reads_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, Scheduler, exit_if_failed, new_app
from transect.evaluation.inputs import TestFiles
from transect.methods.comparison.settings import Scoring

app = new_app()


@app.command(no_args_is_help=True)
@reads_files
@option_groups(files=TestFiles, scoring=Scoring)
def score(
    files: TestFiles,
    scoring: Scoring,
    hypotheses: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=]HYP...", help="Files of outputs, or - . The first is the baseline."
        ),
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Print scores, intervals and p-values for outputs already made."""
    from transect.evaluation.score_table import score_patterns
    from transect.report.document import plain_text
    from transect.report.jsondata import to_json
    from transect.report.terminal import printable

    scores = score_patterns(hypotheses or (), files, scoring)
    print(to_json(scores.to_data()) if as_json else scores.to_text())
    if as_json:
        document = scores.document()
        for caution in (*document.warnings, *document.notes):
            print(printable(plain_text(caution)), file=sys.stderr)
    exit_if_failed(scores.gate_failures)
