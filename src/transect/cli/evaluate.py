"""`transect evaluate`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from transect.cli.groups import given_settings, option_groups
from transect.cli.options import AsJson, exit_if_failed, new_app
from transect.errors import TransectError
from transect.evaluation.inputs import TestFiles
from transect.evaluation.project import ALL_SETTINGS, run_test_sets
from transect.evaluation.project_file import ONLY_TEST_SET, PROJECT_FILE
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
    is_named = bool(typed.keys() & _TEST_SET) or typed.keys() >= {"suite", "system"}
    if is_named and names:
        raise TransectError(f"{names[0]} follows no option. Name a system with --system.")
    if not Path(PROJECT_FILE).is_file() and not names:
        is_named = is_named or bool(TestFiles().with_source_in(typed.get("system") or ()).source)
    if not (is_named or Path(PROJECT_FILE).is_file()):
        if not (typed or names):
            call.fail(f"Name a test set and systems, or write a {PROJECT_FILE}.")
        raise TransectError(
            f"no test set was given, and there is no {PROJECT_FILE} here.\n"
            "Use --testset FILE, or -s FILE and -r FILE."
        )
    project, folder = run_test_sets(None if is_named else PROJECT_FILE, names or (), typed)
    if as_json:
        print(to_json(project.get(ONLY_TEST_SET, project).to_data()))
    else:
        main = project if len(project) > 1 else next(iter(project.values()))
        print(f"{main.to_text()}\n\nReport: {folder / 'report.html'}")
    exit_if_failed(project.gate_failures)
