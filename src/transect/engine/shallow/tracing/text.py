"""Segments that can be translated again and again, each time doing only what a switch changes."""

from collections.abc import Callable, Sequence, Set
from itertools import chain
from typing import Any, Protocol

from transect.corpus.text import normalise
from transect.engine.rules import RuleNumber, Trace
from transect.engine.shallow.plaintext import deformat, reformat
from transect.engine.shallow.stream import Stream
from transect.engine.shallow.tracing.switches import SwitchedMemo, Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, TracedStage, passages
from transect.engine.shallow.tracing.words import WordByWord


class _Pair(Protocol):
    def traced_stages(self, marks: bool = False) -> list[TracedStage]: ...


class TracedText:
    def __init__(
        self,
        pair: _Pair,
        segments: Sequence[str],
        switched: Set[RuleNumber] | None = None,
        marks: bool = False,
    ) -> None:
        self._arguments = pair, segments, switched, marks
        self._segments = segments
        self._stages = stages = pair.traced_stages(marks)
        switching = [stage.depends_on(switched) for stage in stages]
        first = switching.index(True) if any(switching) else len(stages)
        self._fixed_stages = stages[:first]
        self._later_stages = [
            SwitchedMemo(_runner(stage, switches))
            for stage, switches in zip(stages[first:], switching[first:], strict=True)
        ]
        self._prepared: dict[int, Stream] = {}
        self._latest = -1

    def __reduce__(self) -> tuple[Any, ...]:
        return TracedText, self._arguments

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        switches = Switches(off)
        if words:
            return self._explain(segment, switches)
        if segment != self._latest:
            self._turn_to(segment)
        stream = self._prepared[segment]
        applied: list[RuleNumber] = []
        for outcomes in self._later_stages:
            stream, fired, _ = outcomes(tuple(stream), switches)
            applied += fired
        return Trace(reformat(stream), switches.consulted(), (), (), frozenset(applied))

    def _turn_to(self, segment: int) -> None:
        self._latest = segment
        for outcomes in self._later_stages:
            outcomes.clear()
        if segment not in self._prepared:
            stream = deformat(normalise(self._segments[segment]))
            for stage in self._fixed_stages:
                stream = stage.run_plain(stream)
            self._prepared[segment] = stream

    def _explain(self, segment: int, switches: Switches) -> Trace:
        way = list(passages(self._stages, deformat(normalise(self._segments[segment])), switches))
        output = reformat(way[-1].outcome.stream)
        story = WordByWord(way, output)
        shadowed = chain.from_iterable(stage.shadowed(outcome) for stage, _, outcome in way)
        return Trace(
            output,
            switches.consulted(),
            story.words(),
            story.unknown(),
            frozenset(chain.from_iterable(outcome.applied for _, _, outcome in way)),
            story.missing(),
            frozenset(pair for pair in shadowed if pair[0] not in switches.off),
        )


def _runner(stage: TracedStage, switching: bool) -> Callable[[tuple[str, ...], Switches], Outcome]:
    if switching:
        return lambda stream, switches: stage.run(list(stream), switches)
    return lambda stream, _: Outcome(stage.run_plain(list(stream)), [])
