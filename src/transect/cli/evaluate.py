"""`transect evaluate`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from transect.cli.groups import given_settings, option_groups
from transect.cli.options import AsJson, exit_if_failed, new_app
from transect.errors import TransectError
from transect.evaluation.project import ALL_SETTINGS, DEFAULT_FOLDER, evaluate_files, run_project
from transect.evaluation.project_file import PROJECT_FILE
from transect.evaluation.result import Evaluation
from transect.report.jsondata import to_json

app = new_app()

_TEST_SET = {"testset", "source", "reference", "suite_outputs"}


@app.command()
@option_groups(typed=given_settings(*ALL_SETTINGS))
def evaluate(
    call: typer.Context,
    typed: dict[str, Any],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TESTSET]...", help="Test sets of transect.toml. Default: all."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run every method that the inputs allow, and write DIR/report.html and DIR/results.json.

    With no test set named, the test sets and systems are those of ./transect.toml.
    """
    if typed.keys() & _TEST_SET or typed.keys() >= {"suite", "system"}:
        if names:
            raise TransectError(f"{names[0]} follows no option. Name a system with --system.")
        _print([("", Path(typed.get("out", DEFAULT_FOLDER)), evaluate_files(typed))], as_json)
    elif Path(PROJECT_FILE).is_file():
        _print(list(run_project(PROJECT_FILE, names or (), typed)), as_json)
    elif typed or names:
        raise TransectError(
            f"no test set was given, and there is no {PROJECT_FILE} here.\n"
            "Use --testset FILE, or -s FILE and -r FILE."
        )
    else:
        call.fail(f"Name a test set and systems, or write a {PROJECT_FILE}.")


def _print(finished: list[tuple[str, Path, Evaluation]], as_json: bool) -> None:
    if as_json:
        results = {name: evaluation.to_data() for name, _, evaluation in finished}
        print(to_json(results.get("") or {"testsets": results}))
    for name, folder, evaluation in () if as_json else finished:
        heading = f"Test set {name}\n\n" if name else ""
        print(f"{heading}{evaluation.to_text()}\n\nReport: {folder / 'report.html'}\n")
    exit_if_failed(
        [f"{name}: {f}" if name else f for name, _, each in finished for f in each.gate_failures]
    )
