"""`transect score`"""

import sys
from typing import Annotated, Any

import typer

from transect.cli.file_options import reads_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, new_app
from transect.cli.scoring_options import (
    FailBelow,
    FailIfWorse,
    TestFiles,
    exit_if_failed,
    scoring_settings,
)

app = new_app()


@app.command(no_args_is_help=True)
@reads_files
@option_groups(files=TestFiles, settings=scoring_settings)
def score(
    files: TestFiles,
    settings: dict[str, Any],
    hypotheses: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=]HYP...", help="Files of outputs, or - . The first is the baseline."
        ),
    ] = None,
    fail_below: FailBelow = None,
    fail_if_worse: FailIfWorse = False,
    as_json: AsJson = False,
) -> None:
    """Print scores, intervals and p-values for outputs already made."""
    from transect.methods.comparison.api import score_files
    from transect.methods.comparison.document import comparison_text
    from transect.methods.comparison.gates import Gates
    from transect.report.jsondata import plain, to_json
    from transect.report.terminal import printable

    scores = score_files(hypotheses or (), files.load(), files.reading, **settings)
    gates = Gates.parse(
        fail_below or (), fail_if_worse, list(scores.signatures), len(scores.systems)
    )
    failures = gates.failures(scores)
    if as_json:
        print(to_json({**plain(scores), "gate_failures": failures}))
    else:
        print(comparison_text(scores))
    for note in scores.notes:
        print(printable(note), file=sys.stderr if as_json else sys.stdout)
    exit_if_failed(failures)
