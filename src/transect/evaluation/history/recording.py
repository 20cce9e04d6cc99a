"""Keeping an evaluation as a run, and using a kept run as the baseline."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import unquote

from transect import __version__
from transect.corpus.file_options import current_file_options
from transect.corpus.language_tags import parse_tag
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
from transect.methods.checks.api import translation_of
from transect.methods.checks.settings import FindingSettings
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

    def __init__(
        self, name: str, record: Record, system: RecordedSystem, test_set: TestSet
    ) -> None:
        super().__init__(name, SystemOptions())
        self._record, self._system, self._sources = record, system, test_set.sources
        self._order = _recorded_positions(record, test_set)
        if test_set.sources is None:
            self.outputs = system.outputs

    @property
    def description(self) -> str:
        return f"{self._system.name}, as recorded in the run {self._record.run}"

    @property
    def file_faults(self) -> list[Sequence[Any]]:
        return self._moved(self._system.file_faults)

    def run(self, job: Job) -> None:
        record, system = self._record, self._system
        if list(job.sources) == list(self._sources or ()):
            failures = [Failure(*each) for each in self._moved(system.failures)]
            failed = {failure.segment for failure in failures}
            answered = ((at, was) for at, was in enumerate(self._order) if at not in failed)
            job.deliver(Batch({at: system.outputs[was] for at, was in answered}, failures))
            return
        known = dict(zip(record.suite_sources, system.suite_outputs, strict=False))
        known |= zip(record.sources or (), system.outputs, strict=False)
        outputs = {
            at: text for at in job.pending if (text := known.get(job.sources[at])) is not None
        }
        lacking = [Failure(at, "failed", "not recorded") for at in job.pending if at not in outputs]
        job.deliver(Batch(outputs, lacking))

    def _moved(self, rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        """Rows that start with a position in the recorded test set, for the present one."""
        by_position = defaultdict(list)
        for was, *rest in rows:
            by_position[was].append(rest)
        return [(at, *rest) for at, was in enumerate(self._order) for rest in by_position[was]]


def _recorded_positions(record: Record, test_set: TestSet) -> Sequence[int]:
    """Where each segment was in the run. Of equal sources, each keeps its own output."""
    if record.sources is None or test_set.sources is None:
        return range(len(test_set))
    places = defaultdict(list)
    for at, source in reversed(list(enumerate(record.sources))):
        places[source].append(at)
    return [own.pop() if len(own := places[s]) > 1 else own[0] for s in test_set.sources]


def recorded_faults(systems: Sequence[System]) -> dict[str, Sequence[Sequence[Any]]]:
    return {each.name: each.file_faults for each in systems if isinstance(each, _Replay)}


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
    run, wanted = _run_and_system(settings.against, settings.history)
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
    changes = list(_changes(record, test_set))
    return [_Replay(label, record, system, test_set)], changes


def unrecorded(settings: RecordSettings, test_sets: Sequence[str]) -> list[str]:
    """Those that the baseline's run lacks. Raises if it lacks all, since a gate would then pass."""
    if settings.against is None or test_sets == [""]:
        return []
    run, _ = _run_and_system(settings.against, settings.history)
    lacking = [name for name in test_sets if not record_path(settings.history, run, name).exists()]
    if len(lacking) == len(test_sets):
        cause = f"its run {run} has none of these test sets: {in_prose(lacking, most=10)}."
        raise InputError(settings.history, f"{cause} Record a new baseline.")
    return lacking


def _run_and_system(against: str, history: PathLike) -> tuple[str, str]:
    runs = {unquote(file.parent.name) for file in record_files(history)}
    run, _, system = (against, "", "") if against in runs else against.rpartition(":")
    if run not in runs:
        raise InputError(
            history, f"has no run {against}. It has {in_prose(sorted(runs), most=10)}."
        )
    return run, system


def _changes(record: Record, test_set: TestSet) -> Iterator[str]:
    """Raises where the recorded outputs do not translate the test set."""
    old, new = record.test_set, test_set
    since = f"since the run {record.run}"
    if old.langs and new.langs and [*map(parse_tag, old.langs)] != [*map(parse_tag, new.langs)]:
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
    evaluation: Evaluation, context: Context, name: str, given: Mapping[str, Any]
) -> Record:
    """A baseline that came from the history is not recorded again."""
    settings = RecordSettings.taken_from(given)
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
        given.get("tokenize"),
        list(_metrics(evaluation)),
        [_system(evaluation, context, system, settings.size) for system in systems],
        [item.source for item in items],
        [item.phenomenon for item in items],
        _checks_signature(evaluation, FindingSettings.taken_from(given)),
    )


def _checks_signature(evaluation: Evaluation, settings: FindingSettings) -> str:
    if not evaluation.checks:
        return ""
    checked = evaluation.checks.systems[0].test_set
    terms = [(at, list(own)) for at, own in enumerate(checked.terms or ()) if own]
    chosen = __version__, sorted(settings.severity.items()), settings.encoder_model, terms
    return hashlib.sha256(repr(chosen).encode()).hexdigest()[:16]


def _metrics(evaluation: Evaluation) -> Iterator[RecordedMetric]:
    if ranking := evaluation.ranking:
        scores = ranking.scores
        for name in dict.fromkeys([ranking.lead, *scores.signatures]):
            direction, is_mean = scores.higher_is_better[name], name not in METRICS
            # A user's own metric of a whole corpus cannot be computed again.
            if not is_mean or name in ranking.segment_scores:
                yield RecordedMetric(name, scores.signatures[name], direction, is_mean)


def _system(
    evaluation: Evaluation, context: Context, system: System, size: float | None
) -> RecordedSystem:
    column = list(context.outputs).index(system.name)
    by_segment = evaluation.ranking.segment_scores if evaluation.ranking else {}
    errors: dict[str, list[int]] = defaultdict(list)
    for number, kinds in enumerate(context.errors.get(system.name, ()), start=1):
        for kind in set(kinds):
            errors[kind].append(number)
    run = context.runs[column]
    faults = translation_of(context.test_set, system, replace(run, failures=())).faults
    suite: tuple[Any, Any] = (), ()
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
        [astuple(failure) for failure in run.failures],
        [tuple(fault[:4]) for fault in faults],
    )
