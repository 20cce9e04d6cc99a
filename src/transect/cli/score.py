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
    from transect.evaluation.scoring import score_files
    from transect.report.jsondata import to_json
    from transect.report.terminal import printable

    scores = score_files(hypotheses or (), files.load(), files.reading, scoring)
    print(to_json(scores.to_data()) if as_json else scores.to_text())
    cautions = [*(each.message for each in scores.misalignments), *scores.notes]
    for note in cautions if as_json else ():
        print(printable(note), file=sys.stderr)
    exit_if_failed(scores.gate_failures)
