"""Count the words and entries that a pair uses in translating a corpus."""

from collections import Counter
from collections.abc import Sequence

from transect.authoring.checking.testvoc import GenerationTest
from transect.authoring.dictionaries.units import Unit, lemma_of, parse_unit
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import split_lemma, unescape
from transect.parallel import batched
from transect.progress import progress

_BATCH = 500


class CorpusRun:
    def __init__(
        self, pair: ShallowPair, segments: Sequence[str], test: GenerationTest | None
    ) -> None:
        look_up = pair.stage_names.index("bilingual")
        looked_up: Counter[str] = Counter()
        self.failures: Counter[Unit] = Counter()
        self.failed_in: dict[Unit, tuple[str, list[Unit]]] = {}
        """For each failure, the shortest segment that has it, and that segment's words."""
        with progress("Translating the corpus", len(segments)) as advance:
            for batch in batched(sorted(segments, key=len), _BATCH):
                streams = pair.run(map(deformat, batch), True, slice(look_up))
                # The last unit is the stop that every segment is given.
                looked_up.update(unit for stream in streams for unit in stream[1:-2:2])
                for at, failed in enumerate(test.failures(streams, look_up) if test else ()):
                    for unit in map(unit_of, failed):
                        self.failures[unit] += 1
                        if unit not in self.failed_in:
                            self.failed_in[unit] = batch[at], list(map(unit_of, streams[at][1::2]))
                advance(len(batch))
        self.size = looked_up.total()
        self.words: Counter[Unit] = Counter()
        for text, count in looked_up.items():
            if text[:1] not in "*@":
                self.words[unit_of(text)] += count
        self._by_lemma: dict[str, list[Unit]] = {}
        for word in self.words:
            self._by_lemma.setdefault(word.lemma.lower(), []).append(word)

    def forms_of(self, unit: Unit) -> list[Unit]:
        found = self._by_lemma.get(unit.lemma.lower(), ())
        return [word for word in found if word.tags[: len(unit.tags)] == unit.tags]

    def frequency(self, unit: Unit) -> int:
        return sum(self.words[word] for word in self.forms_of(unit))


def unit_of(text: str) -> Unit:
    """A unit of the stream, as a dictionary spells it."""
    lemma, rest = split_lemma(text)
    return parse_unit(lemma_of(unescape(lemma)) + rest)
