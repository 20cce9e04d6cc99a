"""Vet the entries that a corpus suggests for a mature pair.

Such a pair knows most of its language's words. What it lacks is often a command, a label, a
foreign word or a slip, and a bad entry in a language's repository reaches other pairs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from transect.authoring.dictionaries.features import FEATURE, GENDER, NUMBER, agree
from transect.authoring.dictionaries.units import Tags
from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.shallow.additions import Lexeme, NewWord
from transect.authoring.learning.shallow.dictionaries import Dictionaries
from transect.authoring.learning.shallow.likeness import are_cognates, likeness
from transect.authoring.learning.shallow.observation import (
    CONTENT_WORDS,
    Observation,
    is_half_a_phrase,
)
from transect.authoring.learning.shallow.word_uses import Sighting

_CLASSES = (*CONTENT_WORDS, "adv")
_FEWEST_WITNESSES = 3
_LEAST_SHARE = 0.6
_LIKENESS_OF_A_MISSPELLING = 0.85
_LIKENESS_OF_A_DERIVATIVE = 0.7
_LEAST_AGREEING = 0.8
_MOST_UNKNOWN = 0.25
# Not quoted, and not part of a path, an option or a word with a hyphen.
_IN_RUNNING_TEXT = regex.compile(
    r"(?<=^|[\s(¿¡]|\p{L}['’])(?<![«“]\s)\p{Ll}[\p{Ll}\p{M}·]+(?=[,.;:!?)]*(?:\s|$))"
)


class Vetting:
    def __init__(
        self, corpus: Corpus, observations: Sequence[Observation], dictionaries: Dictionaries
    ) -> None:
        self._corpus, self._seen, self._dictionaries = corpus, observations, dictionaries
        self._uses: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._neighbours: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        for segment, seen in enumerate(observations):
            for place, word in enumerate(seen.words):
                self._neighbours[word.source.pos].update(self._classes_around(segment, place))
                if word.is_missing:
                    self._uses[word.key].append((segment, place))

    def is_ordinary(self, segment: int, place: int) -> bool:
        """Whether a word stands as one of the language's own would, among known words."""
        words = self._seen[segment].words
        form = words[place].unknown_form
        if not form:
            return words[place].source.pos in _CLASSES
        others = [word for word in words if word.unknown_form not in ("", form)]
        return (
            len(others) <= _MOST_UNKNOWN * len(words)
            and not any(word in others for word in words[max(place - 1, 0) : place + 2])
            and form in _IN_RUNNING_TEXT.findall(self._corpus.sources[segment])
        )

    def witnesses_needed(self, word: NewWord, group: Sequence[Sighting]) -> int:
        """How many sentences besides the `group` it must help, or 0 if it is not fit to try."""
        source, target, sentences = word.source.lemma, word.target.lemma, self._corpus.sentences
        uses = [use for use in self._uses[group[0].word.key] if self._is_a_form(word, *use)]
        if not target[0].isalpha() or not self._suits_its_places(word, uses):
            return 0
        if word.analysed and not self._is_borne_out(word, word.analysed, group, uses):
            return 0
        if are_cognates(source, target):
            return 1
        found = {
            sentences[segment]: (self._seen[segment], token)
            for segment, _ in uses
            for token in self._seen[segment].leftovers
            if token.key == group[0].token.key
        }
        is_steady = len(found) >= _LEAST_SHARE * len({sentences[segment] for segment, _ in uses})
        is_derived = (
            target[0] != source[0] and likeness(source, target) >= _LIKENESS_OF_A_DERIVATIVE
        )
        if not is_steady or is_derived or is_half_a_phrase(list(found.values())):
            return 0
        return max(_FEWEST_WITNESSES - len({sentences[each.segment] for each in group}), 1)

    def _is_a_form(self, word: NewWord, segment: int, place: int) -> bool:
        language, found = self._dictionaries.source, self._seen[segment].words[place]
        assert language
        if word.analysed:
            return bool(language.tags_of(word.analysed, found.unknown_form.lower()))
        units = language.analyses[found.unknown_form] if found.unknown_form else [found.source]
        return any(unit.lemma.lower() == word.source.lemma for unit in units)

    def _suits_its_places(self, word: NewWord, uses: Sequence[tuple[int, int]]) -> bool:
        """Whether its class is the one that most often has such neighbours.

        The class comes from the translation, and a reference may put a verb for a noun.
        """
        language, lexeme = self._dictionaries.source, word.analysed
        assert language
        forms = {use: self._seen[use[0]].words[use[1]].unknown_form.lower() for use in uses}
        # The neighbours of a known word would be the units joined to it.
        alone = [u for u in uses if not (lexeme and language.is_joined(lexeme, forms[u]))]
        if not word.was_unknown or not alone:
            return True
        known = {unit.pos for form in forms.values() for unit in language.analyses[form]}
        classes = [p for p in _CLASSES if p in self._neighbours and (p in known or not known)]
        around = [each for use in alone for each in self._classes_around(*use)]

        def likelihood(pos: str) -> float:
            counts = self._neighbours[pos]
            total = counts.total() + len(self._neighbours)
            return sum(math.log((counts[each] + 0.5) / total) for each in around)

        return word.source.pos == max(classes, key=likelihood, default="")

    def _classes_around(self, segment: int, place: int) -> list[tuple[int, str]]:
        words = self._seen[segment].words
        offsets = (offset for offset in (-1, 1) if 0 <= place + offset < len(words))
        return [(offset, words[place + offset].source.pos) for offset in offsets]

    def _is_borne_out(
        self,
        word: NewWord,
        lexeme: Lexeme,
        group: Sequence[Sighting],
        uses: Sequence[tuple[int, int]],
    ) -> bool:
        """Whether the corpus shows it to be a word of the language, which inflects as guessed."""
        language, listing = self._dictionaries.source, self._dictionaries.listing
        assert language
        known = (each for each in listing.sources(word.target.lemma) if each != lexeme.lemma)
        if any(likeness(lexeme.lemma, each) >= _LIKENESS_OF_A_MISSPELLING for each in known):
            return False
        forms, fits = set(), []
        for segment, place in uses:
            seen = self._seen[segment]
            forms.add(form := seen.words[place].unknown_form.lower())
            # A translator leaves commands and foreign words as they are.
            if any(not t.analyses and t.form.lower() == form for t in seen.reference):
                return False
            if (before := seen.words[max(place - 1, 0)].source).pos == "det":
                fits.append(_can_agree(language.tags_of(lexeme, form), [before.tags]))
        features = (NUMBER,) if word.source.pos == "n" else ()
        for each in group:
            readings = language.tags_of(lexeme, each.word.unknown_form.lower())
            fits.append(_can_agree(readings, [u.tags for u in each.token.analyses], features))
        if sum(fits) < _LEAST_AGREEING * len(fits):
            return False
        if word.source.pos == "vblex":  # its forms leave most of a guess open, its lemma little
            return len(forms) > 1 and lexeme.lemma in forms
        return len(forms) > 1 or language.is_usual(lexeme, word.source.pos)


def _can_agree(
    readings: Sequence[Tags], others: Sequence[Tags], features: Sequence[str] = (GENDER, NUMBER)
) -> bool:
    return any(
        all(agree(a, b) for a in one for b in other if FEATURE.get(a) == FEATURE.get(b) in features)
        for one in readings
        for other in others
    )
