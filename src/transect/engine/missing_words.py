"""The one list of words to add: those that a pair could not analyse or translate."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import not_

from transect.engine.rules import Engine, Trace
from transect.language.codes import canonical_code
from transect.language.words import whole_words
from transect.progress import progress

UNKNOWN = "unknown"
UNTRANSLATED = "untranslated"

_CAPITALISING_NOUNS = ("de", "lb")
_LONGEST_ELISION = _LONGEST_ENDING = 4
_ADDRESS = re.compile(r"[@#]\w|://|\w\.[a-z]{2}")
_SENTENCE_START = re.compile(r"(?:^|[.!?:])\W*$")
_WORD_AND_HYPHEN = re.compile(r"\W*(?:[^\W\d]+-)+")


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

    def __init__(
        self, engine: Engine, sources: Sequence[str], references: Sequence[Sequence[str]]
    ) -> None:
        self._engine, self._sources, self._references = engine, sources, references
        language = canonical_code(engine.languages.source) if engine.languages else ""
        self._capitals_mark_names = language not in _CAPITALISING_NOUNS
        self._seen: dict[tuple[str, str], _Sightings] = defaultdict(_Sightings)

    def search(self) -> Iterator[None]:
        """Trace the text, with a pause after each segment."""
        text = self._engine.prepare(self._sources, frozenset())
        for segment in range(len(self._sources)):
            self.add(segment, text.trace(segment))
            yield

    def add(self, segment: int, trace: Trace) -> None:
        for cause, words in ((UNKNOWN, trace.unknown), (UNTRANSLATED, trace.missing)):
            for word in words:
                sightings = self._seen[word.casefold(), cause]
                sightings.spellings[word] += 1
                sightings.segments.add(segment)
                sightings.forms.update([word] if cause == UNKNOWN else _forms_of(word, trace))

    def ranked(self) -> tuple[tuple[MissingWord, ...], tuple[MissingWord, ...]]:
        """The words to add, and then the names, endings and the like. The commonest come first."""
        found = (self._word(cause, sightings) for (_, cause), sightings in self._seen.items())
        words = sorted(found, key=lambda w: (-w.occurrences, -w.segments, w.word, w.cause))
        is_word = list(map(self._is_dictionary_word, words))
        return tuple(compress(words, is_word)), tuple(compress(words, map(not_, is_word)))

    def _is_dictionary_word(self, word: MissingWord) -> bool:
        """Whether it mostly stands alone in small letters, and references mostly translate it."""
        votes = [
            self._vote(source, start, end)
            for source in (self._sources[line - 1] for line in word.lines)
            for form in word.forms
            for start, end in whole_words(source, form)
        ]
        # An analysis says that it is no name, where its capital at a sentence's start cannot.
        is_common = word.cause == UNTRANSLATED and not word.word.endswith("<np>")
        return sum(votes) + is_common > 0 and 2 * word.in_reference <= word.segments

    def _vote(self, source: str, start: int, end: int) -> int:
        """1 for an ordinary word, -1 for a name or a piece, and 0 where one cannot tell."""
        form = source[start:end]
        host, rest = re.split(r"\s", source[:start])[-1], re.split(r"\s", source[end:])[0]
        if len(form) < 2 or not form[0].isalpha() or _ADDRESS.search(host + form + rest):
            return -1
        if form[0].isupper() and self._capitals_mark_names:
            return 0 if form.istitle() and _SENTENCE_START.search(source[:start]) else -1
        if not any(map(str.isalnum, host)):
            return 1
        if host[-1] in "'’":  # l'homme is a word, and the end of dog's is not
            return 1 if len(host) <= min(len(form), _LONGEST_ELISION) else -1
        # Endings are joined to names and numbers, as in Basque AEB-ek and 2018an.
        is_compound = host.islower() and _WORD_AND_HYPHEN.fullmatch(host)
        return 1 if is_compound and len(form) > _LONGEST_ENDING else -1

    def _word(self, cause: str, sightings: _Sightings) -> MissingWord:
        spellings = [spelling for spelling, _ in sightings.spellings.most_common()]
        word = next(filter(str.islower, spellings), spellings[0])
        shortest = min(sorted(sightings.segments), key=lambda s: len(self._sources[s]))
        line, source = shortest + 1, self._sources[shortest]
        copied = self._count_in_references(word.partition("<")[0], sightings.segments)
        occurrences, segments = sightings.spellings.total(), len(sightings.segments)
        lines = tuple(sorted(segment + 1 for segment in sightings.segments))
        forms = tuple(sorted(sightings.forms))
        return MissingWord(word, cause, occurrences, segments, copied, line, source, lines, forms)

    def _count_in_references(self, word: str, segments: Iterable[int]) -> int:
        references = self._references
        return sum(any(whole_words(each[s], word) for each in references) for s in segments)


def words_to_add(
    engine: Engine, sources: Sequence[str], references: Sequence[Sequence[str]] = ()
) -> tuple[MissingWord, ...]:
    """The list that `blame` gives, for those who price no rules."""
    found = MissingWords(engine, sources, references)
    with progress("Finding the words to add", len(sources)) as advance:
        for _ in found.search():
            advance(1)
    return found.ranked()[0]


def _forms_of(entry: str, trace: Trace) -> list[str]:
    """The source words whose analysis has the `lemma<part of speech>`, or else the lemma."""
    analysed = (each for w in trace.words for each in zip(w.source, w.analyses, strict=False))
    forms = [form for form, analysis in analysed if analysis.lower().startswith(entry.lower())]
    return forms or [entry.partition("<")[0]]
