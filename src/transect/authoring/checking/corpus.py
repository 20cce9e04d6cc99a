"""Count the words and entries that a pair uses in translating a corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from transect.authoring.dictionaries.units import Unit, lemma_of, parse_unit
from transect.engine.shallow.generation import Generator
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import split_lemma, unescape
from transect.parallel import batched
from transect.progress import progress

_BATCH = 500


class CorpusRun:
    def __init__(self, pair: ShallowPair, segments: Sequence[str]) -> None:
        names = pair.stage_names
        look_up = names.index("bilingual")
        end = names.index("generation") if "generation" in names else look_up
        looked_up: Counter[str] = Counter()
        written: Counter[str] = Counter()
        with progress("Translating the corpus", len(segments)) as advance:
            for batch in batched(segments, _BATCH):
                streams = pair.run(map(deformat, batch), True, slice(look_up))
                # The last unit is the stop that every segment is given.
                looked_up.update(unit for stream in streams for unit in stream[1:-2:2])
                streams = pair.run(streams, True, slice(look_up, end))
                written.update(unit for stream in streams for unit in stream[1::2])
                advance(len(batch))
        self.size = looked_up.total()
        self.words = _units(looked_up)
        self.failures: Counter[Unit] = Counter()
        if end > look_up:
            generate = cast(Generator, pair.stages(True, slice(end, end + 1))[0].run).generate
            failed = (unit for unit in written if generate(unit).startswith("#"))
            self.failures = _units(Counter({unit: written[unit] for unit in failed}))
        self._by_lemma: dict[str, list[Unit]] = {}
        for word in self.words:
            self._by_lemma.setdefault(word.lemma.lower(), []).append(word)

    def forms_of(self, unit: Unit) -> list[Unit]:
        found = self._by_lemma.get(unit.lemma.lower(), ())
        return [word for word in found if word.tags[: len(unit.tags)] == unit.tags]

    def frequency(self, unit: Unit) -> int:
        return sum(self.words[word] for word in self.forms_of(unit))


def _units(counts: Counter[str]) -> Counter[Unit]:
    units: Counter[Unit] = Counter()
    for text, count in counts.items():
        if text[:1] not in "*@":
            lemma, rest = split_lemma(text)
            units[parse_unit(lemma_of(unescape(lemma)) + rest)] += count
    return units
