"""List the words that a pair could not analyse or translate."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from transect.engine.rules import Trace
from transect.language.words import COMMON_WORD, whole_words
from transect.methods.rulebase.sample import Sample

UNKNOWN = "unknown"
UNTRANSLATED = "untranslated"


@dataclass(frozen=True)
class MissingWord:
    word: str
    cause: str
    """`unknown` if the word was not analysed; `untranslated` if its analysis has no entry."""
    occurrences: int
    segments: int
    in_reference: int
    """Segments whose reference has the word as it is. If all do, it is probably a name."""
    line: int
    source: str
    lines: tuple[int, ...]
    forms: tuple[str, ...]
    """The word as the source spells it."""


@dataclass
class _Sightings:
    spellings: Counter[str] = field(default_factory=Counter)
    segments: set[int] = field(default_factory=set)
    forms: set[str] = field(default_factory=set)


class MissingWords:
    """Gathers the words from traces, whatever their letter case."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._seen: dict[tuple[str, str], _Sightings] = defaultdict(_Sightings)

    def add(self, segment: int, trace: Trace) -> None:
        for cause, words in ((UNKNOWN, trace.unknown), (UNTRANSLATED, trace.missing)):
            for word in words:
                sightings = self._seen[word.casefold(), cause]
                sightings.spellings[word] += 1
                sightings.segments.add(segment)
                sightings.forms.update([word] if cause == UNKNOWN else _forms_of(word, trace))

    def ranked(self) -> tuple[MissingWord, ...]:
        words = (self._word(cause, sightings) for (_, cause), sightings in self._seen.items())
        return tuple(sorted(words, key=lambda w: (-w.occurrences, -w.segments, w.word, w.cause)))

    def _word(self, cause: str, sightings: _Sightings) -> MissingWord:
        word = sightings.spellings.most_common(1)[0][0]
        shortest = min(sorted(sightings.segments), key=lambda s: len(self._sample.sources[s]))
        line, source, _ = self._sample.context(shortest)
        copied = self._count_in_references(word.partition("<")[0], sightings.segments)
        occurrences, segments = sightings.spellings.total(), len(sightings.segments)
        lines = tuple(sorted(segment + 1 for segment in sightings.segments))
        forms = tuple(sorted(sightings.forms))
        return MissingWord(word, cause, occurrences, segments, copied, line, source, lines, forms)

    def _count_in_references(self, word: str, segments: Iterable[int]) -> int:
        references = self._sample.references
        return sum(any(whole_words(each[s], word) for each in references) for s in segments)


def is_worth_adding(word: MissingWord, sources: Sequence[str]) -> bool:
    """Whether it is a common word in two or more segments, and mostly translated."""
    if 2 * word.in_reference >= word.segments:
        return False
    forms = set(word.forms)
    return sum(not forms.isdisjoint(COMMON_WORD.findall(sources[n - 1])) for n in word.lines) > 1


def _forms_of(entry: str, trace: Trace) -> list[str]:
    """The source words whose analysis has the `lemma<part of speech>`, or else the lemma."""
    analysed = (each for w in trace.words for each in zip(w.source, w.analyses, strict=False))
    forms = [form for form, analysis in analysed if analysis.lower().startswith(entry.lower())]
    return forms or [entry.partition("<")[0]]
