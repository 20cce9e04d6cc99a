"""`transect evaluate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, new_app, valued
from transect.cli.scoring_options import (
    FailBelow,
    FailIfWorse,
    TestFiles,
    exit_if_failed,
    scoring_settings,
)
from transect.cli.system_options import SystemChoice, takes_systems
from transect.errors import TransectError

if TYPE_CHECKING:
    from transect.evaluation.result import Evaluation

app = new_app()

_DEFAULT_FOLDER = Path("transect-report")
_Finished = list[tuple[str, Path, "Evaluation"]]


def _methods(
    suite: Annotated[
        str | None,
        valued("--suite", "SUITE", "A suite's file, or english. May be the test set."),
    ] = None,
    suite_outputs: Annotated[
        str | None, valued("--suite-outputs", "FILE", "The suite's outputs, by item id.")
    ] = None,
    db: Annotated[str | None, valued("--db", "URL", "The store of people's judgments.")] = None,
    judge: Annotated[
        str | None, valued("--judge", "chat:URL#MODEL", "A model to answer open questions.")
    ] = None,
    parser: Annotated[
        str | None, valued("--parser", "MODEL", "For coverage of a source other than English.")
    ] = None,
    skip: Annotated[
        list[str] | None, valued("--skip", "METHOD", "coverage or blame. Repeatable.")
    ] = None,
    rank_by: Annotated[
        str | None, valued("--rank-by", "METRIC", "The default is segment scores, or else chrF.")
    ] = None,
    fail_below: FailBelow = None,
    fail_if_worse: FailIfWorse = False,
) -> dict[str, Any]:
    return {**locals(), "skip": skip or (), "fail_below": fail_below or ()}


@app.command()
@reads_files
@writes_files
@takes_systems
@option_groups(files=TestFiles, methods=_methods, settings=scoring_settings)
def evaluate(
    call: typer.Context,
    systems: SystemChoice,
    files: TestFiles,
    methods: dict[str, Any],
    settings: dict[str, Any],
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TESTSET]...", help="Test sets of transect.toml. Default: all."),
    ] = None,
    out: Annotated[
        Path, valued("--out", "DIR", "Folder for the report, results and saved outputs.")
    ] = _DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Run every method that the inputs allow, and write DIR/report.html and DIR/results.json.

    With no test set named, the test sets and systems are those of ./transect.toml.
    """
    is_named = bool(
        files.arguments or (methods["suite"] and systems.specs) or methods["suite_outputs"]
    )
    if call.obj is None and not is_named:
        _print(_run_project(call, names or []), as_json)
        return
    if names:
        raise TransectError(f"{names[0]} follows no option. Name a system with --system.")

    from transect.evaluation.api import evaluate as run

    test_set = files.load() if files.arguments or not methods["suite"] else None
    if call.obj is not None:  # one test set of a project
        out /= call.info_name or ""
    evaluation = run(
        systems.open(test_set, files.reading),
        test_set,
        langs=files.langs,
        out=out,
        options=systems.options,
        test_set_arguments=files.arguments,
        **methods,
        **settings,
    )
    if call.obj is None:
        _print([("", out, evaluation)], as_json)
    else:
        call.obj.append((call.info_name, out, evaluation))


def _run_project(call: typer.Context, names: list[str]) -> _Finished:
    """Call the command again for each test set, with the file's settings as its defaults."""
    from transect.cli.project import PROJECT_FILE, Project, has_project
    from transect.remote.permissions import project_limits

    typed = {
        name: value
        for name, value in call.params.items()
        if getattr(call.get_parameter_source(name), "name", "") == "COMMANDLINE"
    }
    if not has_project():
        if typed:
            raise TransectError(
                f"no test set was given, and there is no {PROJECT_FILE} here.\n"
                "Use --testset FILE, or -s FILE and -r FILE."
            )
        call.fail(f"Name a test set and systems, or write a {PROJECT_FILE}.")
    project = Project(call)
    finished: _Finished = []
    for name in project.choose(names):
        defaults = {**project.test_sets[name], **typed, "names": None}
        with (
            project_limits(PROJECT_FILE, project.test_sets[name], typed),
            call.command.make_context(name, [], default_map=defaults, obj=finished) as each,
        ):
            call.command.invoke(each)
    return finished


def _print(finished: _Finished, as_json: bool) -> None:
    from transect.evaluation.document import evaluation_json, evaluation_text
    from transect.report.jsondata import to_json

    if as_json:
        results = {name: evaluation_json(evaluation) for name, _, evaluation in finished}
        print(to_json(results.get("") or {"testsets": results}))
    else:
        texts = (
            f"Test set {name}\n\n" * bool(name)
            + f"{evaluation_text(evaluation)}\n\nReport: {folder / 'report.html'}"
            for name, folder, evaluation in finished
        )
        print("\n\n".join(texts))
    exit_if_failed(
        [f"{name}: " * bool(name) + f for name, _, each in finished for f in each.gate_failures]
    )
