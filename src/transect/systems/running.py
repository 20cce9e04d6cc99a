"""Running systems: saving outputs as they arrive, resuming, and adding up the cost."""

import math
import re
import statistics
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from transect.corpus.terms import Term
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, normalise, require_same_length
from transect.errors import TransectError
from transect.progress import progress
from transect.systems.base import BatchSystem, Job
from transect.systems.functions import BatchedFunction
from transect.systems.journal import Journal, mark_finished, open_journal
from transect.systems.options import SystemOptions
from transect.systems.prompts import term_lines
from transect.systems.protocol import System
from transect.systems.results import Batch, Failure, SystemRun, Usage

_LINE_BREAK = re.compile(r"\s*\n\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def run_systems(
    systems: Sequence[System],
    sources: Sequence[str],
    *,
    documents: Sequence[str] | None = None,
    terms: Sequence[Sequence[Term]] | None = None,
    folder: PathLike | None = None,
    finish: bool = True,
) -> list[SystemRun]:
    """Check every system, then run each in turn. None counts as finished until all have run."""
    translators = [_in_batches(system) for system in systems]
    if isinstance(sources, str):
        raise TransectError("the source must be a list of segments, not one string.")
    if documents is not None:
        require_same_length({"the source": sources, "the list of documents": documents})
    attempts = [_Attempt(system, sources, documents, terms, folder) for system in translators]
    for attempt in attempts:
        if attempt.pending or not sources:
            attempt.system.check(len(sources))
    runs = [attempt.complete() for attempt in attempts]
    if finish:
        finish_runs(runs)
    return runs


def run_system(
    system: System,
    sources: Sequence[str],
    *,
    documents: Sequence[str] | None = None,
    folder: PathLike | None = None,
    finish: bool = True,
) -> SystemRun:
    """Translate `sources`. Under `folder`, outputs are saved and an unfinished run is resumed.

    With `finish=False` the run stays open to resuming until it is given to `finish_runs`.
    """
    return run_systems([system], sources, documents=documents, folder=folder, finish=finish)[0]


def run_on_test_set(
    systems: Sequence[System], test_set: TestSet, folder: PathLike | None
) -> list[SystemRun]:
    """The runs stay open to resuming until they are given to `finish_runs`."""
    if test_set.sources is None and not all(s.outputs is not None for s in systems):
        raise TransectError("a live system needs the source text. Give it with -s.")
    sources = test_set.sources or [""] * len(test_set)
    documents, terms = test_set.documents, test_set.terms
    return run_systems(
        systems, sources, documents=documents, terms=terms, folder=folder, finish=False
    )


def finish_runs(runs: Iterable[SystemRun]) -> None:
    """From now on these outputs are taken again only with `reuse`."""
    for run in runs:
        if run.saved_in:
            mark_finished(run.saved_in)


def one_line(text: str) -> str:
    if "\n" in text:
        text = _LINE_BREAK.sub(" ", text.strip())
    if text.isascii():
        return text
    # JSON can carry half of an emoji, which no file can then hold.
    return normalise(_SURROGATE.sub("\ufffd", text))


def _in_batches(system: System) -> BatchSystem:
    if isinstance(system, BatchSystem):
        return system
    return BatchedFunction(system.name, SystemOptions(), system.translate)


class _Attempt:
    """One system's outputs so far, from disk and as they arrive."""

    def __init__(
        self,
        system: BatchSystem,
        sources: Sequence[str],
        documents: Sequence[str] | None,
        terms: Sequence[Sequence[Term]] | None,
        folder: PathLike | None,
    ) -> None:
        self.terms = terms if system.takes_terms else None
        self.system = system
        self.sources = sources
        self.documents = documents
        self.outputs: dict[int, str] = {}
        self.failures: dict[int, Failure] = {}
        self.batches: list[Batch] = []
        self.journal: Journal | None = None
        if folder is not None and (configuration := system.configuration(documents)) is not None:
            identity = [configuration, system.repeat, list(sources)]
            identity += [list(map(term_lines, self.terms))] if self.terms else []
            self.journal = open_journal(
                Path(folder),
                system.name,
                system.description,
                identity,
                len(sources),
                system.options.reuse,
            )
            for batch in self.journal.batches:
                self._take(batch)
        # A refusal or a cut-off reply was paid for, and would only come again.
        self.failures = {at: f for at, f in self.failures.items() if f.kind != "failed"}
        self.earlier = len(self.outputs) + len(self.failures)
        self.pending: Sequence[int] = range(len(sources))
        if self.earlier:
            answered = self.outputs.keys() | self.failures.keys()
            self.pending = [at for at in self.pending if at not in answered]

    def complete(self) -> SystemRun:
        system, journal = self.system, self.journal
        if system.outputs is not None:  # nothing to wait for, and perhaps millions of lines
            return SystemRun(system.name, system.description, tuple(map(one_line, system.outputs)))
        if self.pending:
            self._run()
        reused = journal is not None and journal.finished
        return SystemRun(
            system.name,
            system.description,
            tuple(one_line(self.outputs.get(at, "")) for at in range(len(self.sources))),
            tuple(failure for _, failure in sorted(self.failures.items())),
            _usage(self.batches),
            resumed=0 if reused else self.earlier,
            reused=self.earlier if reused else 0,
            saved_in=journal.path if journal and not journal.header else None,
        )

    def _run(self) -> None:
        lock = threading.Lock()
        with progress(self.system.name, len(self.sources)) as advance:
            advance(self.earlier)

            def deliver(batch: Batch) -> None:
                with lock:
                    before = len(self.outputs) + len(self.failures)
                    if self.journal:
                        self.journal.append(batch)
                    self._take(batch)
                    if batch.withdraws:
                        self.earlier = 0
                    advance(len(self.outputs) + len(self.failures) - before)

            saved = dict(self.outputs)
            job = Job(self.sources, self.documents, self.pending, saved, deliver, self.terms)
            try:
                self.system.run(job)
            except TransectError as error:
                if not (self.journal and self.outputs):
                    raise
                raise TransectError(
                    f"{error}\n{len(self.outputs):,} of {len(self.sources):,} outputs are saved. "
                    "Run the same command again to resume."
                ) from None

    def _take(self, batch: Batch) -> None:
        if batch.withdraws:
            self.outputs.clear()
        self.outputs.update(batch.outputs)
        for at in self.failures.keys() & batch.outputs.keys() if self.failures else ():
            del self.failures[at]
        self.failures.update((failure.segment, failure) for failure in batch.failures)
        if batch.requests:
            self.batches.append(batch)


def _usage(batches: Sequence[Batch]) -> Usage | None:
    if not batches:
        return None
    latencies = sorted(batch.seconds for batch in batches if batch.seconds is not None)
    return Usage(
        sum(batch.requests for batch in batches),
        _total(batch.prompt_tokens for batch in batches),
        _total(batch.completion_tokens for batch in batches),
        statistics.median(latencies) if latencies else None,
        latencies[math.ceil(0.95 * len(latencies)) - 1] if latencies else None,
    )


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
