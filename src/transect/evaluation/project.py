"""Evaluations of named files: those of a command line, or a project's test sets."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from transect.corpus.file_options import FileReading, FileWriting, file_options
from transect.corpus.text import PathLike
from transect.evaluation.api import evaluate
from transect.evaluation.inputs import SystemChoice, TestFiles
from transect.evaluation.methods import METHOD_SETTINGS
from transect.evaluation.project_file import PROJECT_FILE, ProjectFile
from transect.evaluation.result import Evaluation
from transect.parallel import cluster
from transect.remote.permissions import project_limits
from transect.settings import Option, Settings, require_known, settings_of, takes_settings

DEFAULT_FOLDER = "transect-report"


@dataclass(frozen=True)
class RunSettings(Settings):
    out: Annotated[PathLike, Option("Folder for the report, results and saved outputs.", "DIR")] = (
        DEFAULT_FOLDER
    )
    skip: Annotated[Sequence[str], Option("coverage or blame. Repeatable.", "METHOD")] = ()
    scheduler: Annotated[
        str | None, Option("Use the workers of this Dask scheduler.", "ADDRESS")
    ] = None


ALL_SETTINGS = (TestFiles, SystemChoice, RunSettings, *METHOD_SETTINGS, FileReading, FileWriting)


def evaluate_files(settings: Mapping[str, Any]) -> Evaluation:
    """`settings` are any of `ALL_SETTINGS`."""
    run, files = RunSettings.taken_from(settings), TestFiles.taken_from(settings)
    systems = SystemChoice.taken_from(settings)
    of_methods = {each.name for owner in METHOD_SETTINGS for each in settings_of(owner)}
    reading, writing = FileReading.taken_from(settings), FileWriting.taken_from(settings)
    workers = cluster(run.scheduler) if run.scheduler else nullcontext()
    with file_options(**vars(reading), **vars(writing)), workers:
        test_set = files.load() if files.arguments or not settings.get("suite") else None
        return evaluate(
            systems.open(test_set, files.reading),
            test_set,
            langs=files.langs,
            out=run.out,
            options=systems.options,
            skip=run.skip,
            test_set_arguments=files.arguments,
            **{name: value for name, value in settings.items() if name in of_methods},
        )


@takes_settings(*ALL_SETTINGS)
def evaluate_project(
    project: PathLike = PROJECT_FILE, names: Sequence[str] = (), **settings: Any
) -> dict[str, Evaluation]:
    """Evaluate the test sets of a `transect.toml`, or only those named, and write their reports.

    `project` is the file or its folder, where its paths start. `settings` take precedence over the
    file's. The result is by test set; a project with no `[testsets]` has one, named "".
    """
    require_known(settings, *ALL_SETTINGS)
    path = Path(project, PROJECT_FILE) if Path(project).is_dir() else Path(project)
    if settings.get("out"):
        settings["out"] = Path(settings["out"]).absolute()
    with chdir(path.parent):
        return {name: found for name, _, found in run_project(path.name, names, settings)}


def run_project(
    path: str, names: Sequence[str], typed: Mapping[str, Any]
) -> Iterator[tuple[str, Path, Evaluation]]:
    """Each test set's name, folder and evaluation."""
    project = ProjectFile(path, ALL_SETTINGS)
    for name in project.choose([names] if isinstance(names, str) else names):
        with project_limits(path, project.test_sets[name], typed):
            settings = {**project.parsed(name), **typed}
            folder = Path(RunSettings.taken_from(settings).out, name)
            evaluation = evaluate_files({**settings, "out": folder})
        yield name, folder, evaluation
