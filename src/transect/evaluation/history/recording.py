"""Keeping an evaluation as a run, and using a kept run as the baseline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import unquote

from transect.corpus.file_options import current_file_options
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.evaluation.history.records import (
    DEFAULT_HISTORY,
    Record,
    RecordedMetric,
    RecordedSystem,
    read_record,
    record_files,
    record_path,
)
from transect.evaluation.result import Evaluation
from transect.method import Context
from transect.metrics.catalogue import METRICS
from transect.report.numbers import counted, in_prose
from transect.settings import Option, Settings
from transect.systems.base import Job
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.results import Batch, Failure
from transect.systems.translator import Translator

HistoryFolder = Annotated[PathLike, Option("The folder of recorded runs.", "DIR")]


@dataclass(frozen=True)
class RecordSettings(Settings):
    record: Annotated[str | None, Option("Keep this run, for `transect history`.", "NAME")] = None
    against: Annotated[str | None, Option("Make a recorded run the baseline.", "NAME[:SYSTEM]")] = (
        None
    )
    size: Annotated[
        float | None,
        Option("Training steps, sentences or the like, to record for forecasts.", "N", least=0),
    ] = None
    history: HistoryFolder = DEFAULT_HISTORY


class _Replay(Translator):
    """A recorded system. It answers for the sentences that it once translated."""

    def __init__(self, name: str, record: Record, system: RecordedSystem) -> None:
        super().__init__(name, SystemOptions())
        self._record, self._system = record, system

    @property
    def description(self) -> str:
        return f"{self._system.name}, as recorded in the run {self._record.run}"

    def run(self, job: Job) -> None:
        record, system = self._record, self._system
        if record.sources is None or list(job.sources) == record.sources:
            job.deliver(Batch(dict(enumerate(system.outputs))))
            return
        known = dict(zip(record.suite_sources, system.suite_outputs, strict=False))
        known |= zip(record.sources, system.outputs, strict=True)
        outputs = {
            at: text for at in job.pending if (text := known.get(job.sources[at])) is not None
        }
        lacking = [Failure(at, "failed", "not recorded") for at in job.pending if at not in outputs]
        job.deliver(Batch(outputs, lacking))


def require_new_run(settings: RecordSettings, test_set: str) -> None:
    if settings.record is not None and not current_file_options().overwrite:
        path = record_path(settings.history, settings.record, test_set)
        if path.exists():
            raise InputError(path, "is already recorded. Choose another name, or `overwrite=True`.")


def recorded_baseline(
    settings: RecordSettings, name: str, test_set: TestSet, systems: Sequence[System]
) -> tuple[list[System], list[str]]:
    """The baseline, if one is asked for and the run has this test set, and notes on changes."""
    if settings.against is None:
        return [], []
    runs = {unquote(file.parent.name) for file in record_files(settings.history)}
    run, _, wanted = (
        (settings.against, "", "") if settings.against in runs else settings.against.rpartition(":")
    )
    if run not in runs:
        known = in_prose(sorted(runs), most=10)
        raise InputError(settings.history, f"has no run {settings.against}. It has {known}.")
    if not (path := record_path(settings.history, run, name)).exists():
        if not name:
            raise InputError(path.parent, "holds a project's test sets. Evaluate that project.")
        return [], [f"The run {run} has no test set {name}, so nothing was held against it."]
    record, names = read_record(path), [system.name for system in systems]
    by_name = {system.name: system for system in record.systems}
    if wanted and wanted not in by_name:
        raise InputError(path, f"has no system {wanted}. It has {in_prose(list(by_name))}.")
    namesakes = [each for each in names if each in by_name]
    system = by_name[wanted or (namesakes or list(by_name))[-1]]
    label = f"{run} (recorded)" if run in names else run
    return [_Replay(label, record, system)], list(_changes(record, test_set))


def _changes(record: Record, test_set: TestSet) -> Iterator[str]:
    """Raises where the recorded outputs do not translate the test set."""
    old, new = record.test_set, test_set
    since = f"since the run {record.run}"
    if old.langs and new.langs and old.langs != new.langs:
        raise TransectError(
            f"the run {record.run} was {'-'.join(old.langs)}, not {'-'.join(new.langs)}."
        )
    references = [list(each) for each in new.references.values()]
    if old.sources is None or new.sources is None:
        if references != record.references:
            raise TransectError(
                f"the references have changed {since}, and with no source its outputs cannot be "
                "matched to them. Record a new baseline."
            )
    elif list(new.sources) != old.sources:
        known = set(old.sources)
        if added := [n for n, source in enumerate(new.sources, start=1) if source not in known]:
            raise TransectError(
                f"the test set has changed {since}: {counted(len(added), 'source segment')} "
                f"had no output then, the first being segment {added[0]:,}.\n"
                "Run the old system again, and record a new baseline."
            )
        yield (
            f"The test set has changed {since}: it had {len(old):,} segments and has {len(new):,}. "
            "The recorded outputs were matched by their sources, and scored again."
        )
    elif references != record.references:
        yield f"The references have changed {since}. Its outputs were scored again on the new ones."


def make_record(
    evaluation: Evaluation, context: Context, name: str, settings: RecordSettings, tokenize: Any
) -> Record:
    """A baseline that came from the history is not recorded again."""
    test_set, suite = evaluation.test_set, evaluation.suite
    systems = [each for each in context.systems if not isinstance(each, _Replay)]
    items = suite.verdicts.suite.items if suite else ()
    return Record(
        settings.record or "",
        name,
        datetime.now(UTC).isoformat(),
        (test_set.source_language, test_set.target_language),
        test_set.sources,
        list(test_set.references.values()),
        test_set.documents,
        tokenize,
        list(_metrics(evaluation)),
        [_system(evaluation, context, system, settings.size) for system in systems],
        [item.source for item in items],
        [item.phenomenon for item in items],
    )


def _metrics(evaluation: Evaluation) -> Iterator[RecordedMetric]:
    if ranking := evaluation.ranking:
        scores = ranking.scores
        for name in dict.fromkeys([ranking.lead, *scores.signatures]):
            direction = scores.higher_is_better[name]
            yield RecordedMetric(name, scores.signatures[name], direction, name not in METRICS)


def _system(
    evaluation: Evaluation, context: Context, system: System, size: float | None
) -> RecordedSystem:
    column = list(context.outputs).index(system.name)
    by_segment = evaluation.ranking.segment_scores if evaluation.ranking else {}
    errors: dict[str, list[int]] = defaultdict(list)
    for number, kinds in enumerate(context.errors.get(system.name, ()), start=1):
        for kind in set(kinds):
            errors[kind].append(number)
    suite: tuple[Any, ...] = ()
    if evaluation.suite and system.name in (verdicts := evaluation.suite.verdicts).systems:
        row = verdicts.systems.index(system.name)
        suite = verdicts.outputs[row], verdicts.passes(row)
    return RecordedSystem(
        system.name,
        context.outputs[system.name],
        len(system.engine.rules) if size is None and system.engine else size,
        "rule" if size is None else "unit",
        {metric: values[:, column].tolist() for metric, values in by_segment.items()},
        errors if system.name in context.errors else None,
        *suite,
    )
