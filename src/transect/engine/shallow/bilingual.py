"""Bilingual look-up: each unit gains its translations."""

from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import (
    Stream,
    map_units,
    split_lemma,
    symbols,
    unescape,
    units_in,
)
from transect.engine.shallow.transducer import Transducer

symbols_after_lemma: Memo[str, list[str]] = Memo(symbols)


class Bilingual:
    def __init__(self, transducer: Transducer) -> None:
        self._transducer, self.forget_paths = transducer, transducer.forget_paths
        self._translated: Memo[str, str] = Memo(self.look_up)

    def __call__(self, stream: Stream) -> Stream:
        return map_units(stream, self._translated.__getitem__)

    def run_all(self, streams: list[Stream]) -> list[Stream]:
        self._translated.foresee(units_in(streams))
        return list(map(self, streams))

    def look_up(self, unit: str) -> str:
        """`source/target/...`, by the longest entry that leaves only tags over."""
        if unit.startswith("*"):
            return f"{unit}/{unit}"
        lemma, rest = split_lemma(unit)
        lemma = unescape(lemma)
        read = [*lemma, *symbols_after_lemma[rest]]
        used = self._transducer.longest_entry(read)
        left_over = read[used:]
        if not used or 1 in map(len, left_over):
            return f"{unit}/@{unit}"
        queue = "".join(left_over)
        targets = self._transducer.results(read[:used], lemma[:1].isupper(), lemma[1:2].isupper())
        return f"{unit}/{f'{queue}/'.join(targets)}{queue}"
