"""A whole evaluation: every method that the inputs allow, and one report."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.output import require_report_folder
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.corpus.values import Columns, Texts
from transect.engine.collection import collection_relaxed
from transect.errors import TransectError
from transect.evaluation.arguments import Arguments
from transect.evaluation.history.recording import (
    RecordSettings,
    make_record,
    recorded_baseline,
    recorded_faults,
    require_new_run,
)
from transect.evaluation.history.records import write_record
from transect.evaluation.methods import METHOD_SETTINGS, METHODS
from transect.evaluation.next_steps import next_steps
from transect.evaluation.problems import find_problems
from transect.evaluation.result import Evaluation
from transect.given_test_set import make_test_set
from transect.method import Context, Method
from transect.methods.suites.step import suite_test_set, with_model_translations
from transect.remote.judge_limits import judge_limits
from transect.report.result import write_report
from transect.settings import Settings, require_known, takes_settings
from transect.systems.opening import SystemLike, open_for_test_set
from transect.systems.options import SystemOptions
from transect.systems.running import finish_runs, run_on_test_set

EVALUATION_SETTINGS: tuple[type[Settings], ...] = (*METHOD_SETTINGS, RecordSettings)


@takes_settings(*EVALUATION_SETTINGS)
@collection_relaxed()
@applies_file_options
def evaluate(
    systems: Iterable[SystemLike] | Mapping[str, SystemLike],
    references: Columns | TestSet | None = None,
    *,
    sources: Texts | None = None,
    documents: Iterable[object] | None = None,
    domains: Iterable[object] | None = None,
    langs: str | None = None,
    out: PathLike | None = None,
    options: SystemOptions | None = None,
    skip: Collection[str] = (),
    test_set_name: str = "",
    test_set_arguments: Sequence[str] | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    overwrite: bool = False,
    **settings: Any,
) -> Evaluation:
    """Run the systems, measure them, and write the report into the folder `out`, if given.

    A system is a spec such as `"cmd:./translate"`, a path, a list of outputs, or a function from
    a list of segments to their outputs. `references` is as for `score`, or a test set from
    `load_test_set`. With neither sources nor references, the `suite` is the test set.

    `options` says how live systems run, and `skip` may name `coverage` and `blame`.
    `test_set_name` keeps several test sets of one recorded run apart, and `test_set_arguments` name
    the test set's files in the commands that the report suggests.
    """
    require_known(settings, *EVALUATION_SETTINGS)
    recording = RecordSettings.taken_from(settings)
    require_new_run(recording, test_set_name)
    methods = _methods(skip)
    _check_judges(settings.get("db"), settings.get("judge"))
    suite = None
    if settings.get("suite") is not None and references is None and sources is None:
        from transect.methods.suites.api import load_suite

        references = suite_test_set(suite := load_suite(settings["suite"]))
        test_set_arguments = ()
    test_set = make_test_set(references, sources, documents, domains, langs)
    options, folder = options or SystemOptions(), None if out is None else Path(out)
    test_set, opened = open_for_test_set(systems, options, test_set)
    if not opened and settings.get("suite_outputs") is None:
        raise TransectError("no system was given, and the test set holds none. Give `systems`.")
    known = (options.languages, *(system.engine and system.engine.languages for system in opened))
    if not test_set.langs and (languages := next(filter(None, known), None)):
        test_set = replace(test_set, source_language=languages[0], target_language=languages[1])
    if suite:
        test_set = with_model_translations(test_set, suite, opened)

    baseline, notes = recorded_baseline(recording, test_set_name, test_set, opened)
    if recording.against and not baseline:
        settings["fail_if_worse"] = False

    opened = [*baseline, *opened]
    context = Context(
        test_set, opened, options, folder and folder / "outputs", notes=[*test_set.notes, *notes]
    )
    context.recorded_faults = recorded_faults(baseline)
    with judge_limits(options):  # a judge among the metrics is made while planning
        plans = {
            each.name: each.plan(context, each.settings.taken_from(settings)) for each in methods
        }
    arguments = Arguments(context, test_set_arguments, folder)
    require_report_folder(folder, *arguments.files)
    context.runs = run_on_test_set(opened, context.test_set, context.folder)
    context.best_first = [run.name for run in context.runs]
    with judge_limits(options):
        measured = {name: measure() for name, measure in plans.items() if measure}
    results = {name: result for name, result in measured.items() if result is not None}

    arguments.write_files()
    evaluation = Evaluation(
        test_set,
        context.runs,
        list(find_problems(context.runs, context.errors)),
        results,
        context.best_first,
        context.gate_failures,
        context.notes,
        next_steps(context, results, arguments, settings),
    )
    if recording.record is not None:
        write_record(make_record(evaluation, context, test_set_name, settings), recording.history)
    if folder is not None:
        write_report(evaluation, folder)
    # Only now: a run that dies before its report is written must still be able to resume.
    finish_runs([*context.runs, *context.other_runs])
    return evaluation


def _methods(skip: Collection[str]) -> list[Method]:
    listed = skip if isinstance(skip, str) else ",".join(skip)
    skipped = set(listed.replace(",", " ").split())
    optional = [method.name for method in METHODS if method.optional]
    if unknown := skipped - set(optional):
        raise TransectError(f"`skip` takes {' and '.join(optional)}, not {min(unknown)}.")
    return [method for method in METHODS if method.name not in skipped]


def _check_judges(db: PathLike | None, judge: str | None) -> None:
    """They are asked last, but a mistake must show before any system is paid."""
    if db is not None:
        from transect.judging.store import open_store

        open_store(db).close()
    if judge:
        from transect.judging.model import open_judge

        open_judge(judge)
