"""Evaluations of named files: those of a command line, or a project's test sets."""

from collections.abc import Mapping, Sequence
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from transect.corpus.file_options import FileReading, FileWriting, file_options
from transect.corpus.output import require_replaceable, require_report_folder, sealed, write_text
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.evaluation.api import EVALUATION_SETTINGS, evaluate
from transect.evaluation.history.recording import RecordSettings, require_new_run, unrecorded
from transect.evaluation.inputs import SystemChoice, TestFiles
from transect.evaluation.patterns import Expansion, expand
from transect.evaluation.project_file import ONLY_TEST_SET, PROJECT_FILE, read_project
from transect.evaluation.result import Evaluation
from transect.evaluation.summary import Project
from transect.parallel import cluster
from transect.remote.permissions import project_limits
from transect.report.result import write_report_files
from transect.settings import Option, Settings, require_known, settings_of, takes_settings
from transect.stats.corrections import among_families


@dataclass(frozen=True)
class RunSettings(Settings):
    out: Annotated[PathLike, Option("Folder for the report, results and saved outputs.", "DIR")] = (
        "transect-report"
    )
    markdown: Annotated[
        PathLike | None, Option("Write a short summary, for a pull request.", "FILE")
    ] = None
    baseline_system: Annotated[
        str | None, Option("Which of the systems that a pattern finds comes first.", "NAME")
    ] = None
    skip: Annotated[Sequence[str], Option("coverage or blame. Repeatable.", "METHOD")] = ()
    scheduler: Annotated[
        str | None, Option("Use the workers of this Dask scheduler.", "ADDRESS")
    ] = None


ALL_SETTINGS = (
    TestFiles,
    SystemChoice,
    RunSettings,
    *EVALUATION_SETTINGS,
    FileReading,
    FileWriting,
)
_BY_NAME = {each.name: each for owner in ALL_SETTINGS for each in settings_of(owner)}


@takes_settings(*ALL_SETTINGS)
def evaluate_project(
    project: PathLike = PROJECT_FILE, names: Sequence[str] = (), **settings: Any
) -> Project:
    """Evaluate the test sets of a `transect.toml`, or only those named, and write their reports.

    `project` is the file or its folder, where its paths start. `settings` take precedence over the
    file's. The result is by test set; a project with no `[testsets]` has one, named "".
    """
    require_known(settings, *ALL_SETTINGS)
    path = Path(project, PROJECT_FILE) if Path(project).is_dir() else Path(project)
    given = {name: _BY_NAME[name].checked(value) for name, value in settings.items()}
    given |= {name: Path(given[name]).absolute() for name in ("out", "markdown") if given.get(name)}
    with chdir(path.parent):
        return run_test_sets(path.name, [names] if isinstance(names, str) else names, given)[0]


def run_test_sets(
    path: str | None, names: Sequence[str], typed: Mapping[str, Any]
) -> tuple[Project, Path]:
    """Those of the project file at `path`, or with none those that `typed` names.

    Also returns the folder of the report to open first.
    """
    defined = read_project(path, ALL_SETTINGS) if path else {ONLY_TEST_SET: {}}
    found = expand({name: {**own, **typed} for name, own in defined.items()})
    test_sets = _chosen(found, names, path)
    run = RunSettings.taken_from(next(iter(test_sets.values())))
    project = Project()
    project.absent = found.absent
    project.notes += [f"Passed over {file}: it names no languages." for file in found.passed_over]
    recording = RecordSettings.taken_from(next(iter(test_sets.values())))
    project.without_baseline = unrecorded(recording, list(found.test_sets))
    _check_baselines(project, test_sets, run.baseline_system)
    has_summary = len(test_sets) > 1
    with file_options(overwrite=bool(typed.get("overwrite"))):
        require_report_folder(run.out if has_summary else None)
        require_replaceable([run.markdown])
        for name, settings in test_sets.items():  # before the first test set is paid for
            if not settings.get("overwrite"):
                require_new_run(RecordSettings.taken_from(settings), name)
        for name, settings in test_sets.items():
            own = {key: value for key, value in settings.items() if key not in typed}
            limits = project_limits(path, own, typed) if path else nullcontext()
            with limits, among_families(len(test_sets)):
                parsed = {key: _BY_NAME[key].parsed(value) for key, value in own.items()}
                project[name] = _evaluate_files(name, {**settings, **parsed})
        if has_summary:
            write_report_files(run.out, project.to_html(), project.summary())
        if run.markdown:
            main = project if has_summary else next(iter(project.values()))
            write_text(run.markdown, sealed(main.to_markdown()))
    return project, Path(run.out, "" if has_summary else next(iter(project)))


def _chosen(found: Expansion, names: Sequence[str], path: str | None) -> dict[str, dict[str, Any]]:
    """`news` and `en-de` both choose `news.en-de`."""

    def fitting(name: str) -> list[str]:
        fit = [each for each in found.test_sets if name in (each, *each.rsplit(".", 1))]
        if not fit:
            known = ", ".join(found.test_sets) or "none with a name"
            raise TransectError(
                f"{path or 'the pattern'}: has no test set {name}. It has: {known}."
            )
        return [name] if name in fit else fit

    chosen = [each for name in names for each in fitting(name)] or found.test_sets
    return {name: found.test_sets[name] for name in chosen}


def _check_baselines(
    project: Project, test_sets: Mapping[str, dict[str, Any]], named: str | None
) -> None:
    """A gate fails on outputs that are missing, and passes over a test set with no baseline."""
    firsts = [s["system"][0].partition("=")[0] for s in test_sets.values() if s.get("system")]
    if named and named not in firsts:
        raise TransectError(f"`baseline_system` names {named}, but no system has that name.")
    complete = (s for name, s in test_sets.items() if not project.absent[name] and s.get("system"))
    baseline = named or next(
        (s["system"][0].partition("=")[0] for s in complete), min(firsts or [""])
    )
    for name, settings in test_sets.items():
        absent, is_recorded = project.absent[name], bool(settings.get("against"))
        if lacks_baseline := baseline in absent and not is_recorded:
            project.without_baseline.append(name)
        if not (settings.get("fail_if_worse") and absent):
            continue
        if lacks_baseline:
            project.notes.append(f"{name} was not gated, since the baseline has no outputs for it.")
        else:
            project.own_failures += [f"{name}: {system} has no outputs." for system in absent]
        if lacks_baseline or (len(settings["system"]) < 2 and not is_recorded):
            settings["fail_if_worse"] = False


def _evaluate_files(name: str, settings: Mapping[str, Any]) -> Evaluation:
    run, files = RunSettings.taken_from(settings), TestFiles.taken_from(settings)
    systems = SystemChoice.taken_from(settings)
    files = files.with_source_in(systems.specs)
    passed_on = {each.name for owner in EVALUATION_SETTINGS for each in settings_of(owner)}
    reading, writing = FileReading.taken_from(settings), FileWriting.taken_from(settings)
    workers = cluster(run.scheduler) if run.scheduler else nullcontext()
    with file_options(**vars(reading), **vars(writing)), workers:
        test_set = files.load() if files.arguments or not settings.get("suite") else None
        return evaluate(
            systems.open(test_set, files.reading),
            test_set,
            langs=files.langs,
            out=Path(run.out, name),
            options=systems.options,
            skip=run.skip,
            test_set_name=name,
            test_set_arguments=files.arguments,
            **{key: value for key, value in settings.items() if key in passed_on},
        )
