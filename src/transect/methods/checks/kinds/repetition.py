"""Loops: words or sentences repeated where the source does not repeat."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from transect.screening.batch import Batch
from transect.screening.column import Column, fold, size_of
from transect.screening.faults import Fault, Severity, quoted

_TOKEN = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\s!-/:-@\[-`{-~\u2010-\u206f\u3000-\u30ff\u3400-\u9fff\uff01-\uff20¡¿«»।،]+"
)
_STUTTER = re.compile(r"(.{1,8}?)\1{11,}")
_DRAWN_OUT = re.compile(r"(.{1,8}?)\1{3,}")
_FEWEST_REPEATED = 3
_SMALLEST_DOUBLED = 32
_SMALLEST_TRIPLED = 8
_DOUBLED = 1.6
_ECHOES = ("addition",)


class _Loop(NamedTuple):
    extra: int
    """Tokens beyond the first turn."""
    start: int
    period: int

    @property
    def turns(self) -> int:
        return self.extra // self.period + 1


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    repeated, sources = outputs.prose.repeated, batch.sources.prose
    lengths = np.array([len(text) for text in outputs.texts])
    suspects = np.flatnonzero(repeated >= _FEWEST_REPEATED + 0.04 * lengths).tolist()
    in_sources = Column([sources[at] for at in suspects]).repeated if suspects else ()
    for at, in_source in zip(suspects, in_sources, strict=True):
        if repeated[at] <= in_source:
            continue
        source, output = fold(sources[at]), fold(outputs.prose[at])
        fault = _word_loop(at, source, output, outputs[at]) or _stutter(at, source, output)
        if fault:
            yield fault


def _word_loop(at: int, source: str, output: str, written: str) -> Fault | None:
    words = _TOKEN.findall(output)
    loop = _longest_loop(words)
    if loop.turns < 2:
        return _scattered(at, source, output, words, written)
    tokens = list(_TOKEN.finditer(output))
    start, end = tokens[loop.start].start(), tokens[loop.start + loop.period - 1].end()
    size = size_of(output[start:end])
    model = _longest_loop(_TOKEN.findall(source))
    if loop.turns < (2 if size >= _SMALLEST_TRIPLED * 2 else 3) or loop.turns < 2 * model.turns:
        return _scattered(at, source, output, words, written)
    needed = 2 if size >= _SMALLEST_DOUBLED else 3 if size >= _SMALLEST_TRIPLED else 4
    if loop.extra + loop.period == len(words) and size_of(output) > _DOUBLED * size_of(source):
        needed = 2  # the whole translation, twice over
    # A source that says nearly the same thing twice may fairly give the same sentence twice.
    is_sure = loop.turns >= needed and (
        loop.turns > 3 or _repeated_share(_TOKEN.findall(source), 2) < 0.1
    )
    severity: Severity = "error" if is_sure else "warning"
    last = tokens[loop.start + loop.period + loop.extra - 1].end()
    times = "twice" if loop.turns == 2 else f"{loop.turns:,} times"
    message = f"{quoted(written[start:end])} comes {times} in a row."
    return Fault(at, "repetition", severity, message, (), [(start, last)], _ECHOES)


def _longest_loop(words: Sequence[str]) -> _Loop:
    """The longest stretch that repeats what came straight before it, at least once in full."""
    best = _Loop(0, 0, 1)
    seen: dict[tuple[str, str], int] = {}
    covered: dict[int, int] = {}
    for at, pair in enumerate(pairwise(words)):
        period = 1 if pair[0] == pair[1] else at - seen.get(pair, at)
        seen[pair] = at
        first = at + (period == 1)
        if not period or first < covered.get(period, 0):
            continue
        end = first
        while end < len(words) and words[end] == words[end - period]:
            end += 1
        while first > period and words[first - 1] == words[first - 1 - period]:
            first -= 1
        covered[period] = end
        if end - first >= period and end - first > best.extra:
            best = _Loop(end - first, first - period, period)
    return best


def _repeated_share(words: Sequence[str], width: int) -> float:
    grams = list(zip(*(words[shift:] for shift in range(width)), strict=False))
    return 1 - len(set(grams)) / len(grams) if grams else 0.0


def _scattered(
    at: int, source: str, output: str, words: Sequence[str], written: str
) -> Fault | None:
    """Phrases that keep coming back, with other words between."""
    width = 3 if len(output) > 3 * len(words) else 6  # Chinese has a token for each character
    share = _repeated_share(words, width)
    if share < 0.12 or (excess := share - 1.5 * _repeated_share(_TOKEN.findall(source), 2)) < 0.12:
        return None
    grams = list(zip(*(words[shift:] for shift in range(width)), strict=False))
    commonest, count = Counter(grams).most_common(1)[0]
    if share * len(grams) < 2:
        return None
    tokens = list(_TOKEN.finditer(output))
    spans = [
        (tokens[n].start(), tokens[n + width - 1].end())
        for n, gram in enumerate(grams)
        if gram == commonest
    ]
    times = "twice" if count == 2 else f"{count:,} times"
    message = f"{quoted(written[slice(*spans[0])])} comes {times}, unlike anything in the source."
    severity: Severity = "error" if count >= 4 and excess > 0.3 else "warning"
    return Fault(at, "repetition", severity, message, (), spans, _ECHOES)


def _stutter(at: int, source: str, output: str) -> Fault | None:
    """A loop within a word, or of punctuation."""
    loops = (
        each for each in _STUTTER.finditer(output) if each[1].strip() and not each[1].isdigit()
    )
    if not (loop := next(loops, None)):
        return None
    drawn_out = max(
        (len(each[0]) for each in _DRAWN_OUT.finditer(source) if each[1].strip()), default=0
    )
    if len(loop[0]) < 4 * drawn_out:
        return None
    message = f"{quoted(loop[1])} comes {len(loop[0]) // len(loop[1]):,} times in a row."
    return Fault(at, "repetition", "error", message, (), [loop.span()], _ECHOES)
