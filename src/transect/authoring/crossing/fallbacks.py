"""Guess translations for words that no chain of two entries reaches, and flag them."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from transect.authoring.crossing.candidates import Candidate, Chains
from transect.authoring.dictionaries.expansion import Link
from transect.authoring.dictionaries.features import FEATURE, NUMBER, PERSON, TENSE, agree
from transect.authoring.dictionaries.fitting import kind_of, kinds_in
from transect.authoring.dictionaries.units import PATTERN_MARK, Tags, Unit, loosely, split_patterns

SAME_TEXT = "written alike in both languages"
SAME_PERSON = "a pronoun of the same person"
OTHER_TAGS = "the pivot has other tags"
SYNONYM = "by a synonym of the pivot"
HEAD_WORD = "by the pivot's head word"
OTHER_PART_OF_SPEECH = "by another part of speech"
AGAINST_RESTRICTION = "the pivot's entry is for the other direction"
IN_THE_CORPUS = "a related word that the corpus favours"
OTHER_GENDER = "the pivot has another gender or number"

SUGGESTIONS = (AGAINST_RESTRICTION, OTHER_GENDER)
"""These go against what a dictionary says, so only a person may accept them."""

_NOUN, _PROPER_NOUN, _PRONOUN, _ADJECTIVE, _PARTICIPLE = "n", "np", "prn", "adj", "pp"
_CONTENT_WORDS = ("n", "adj", "vblex", "adv")
_WEIGHT_OF_A_DETOUR = 0.5


class Fallbacks:
    def __init__(self, chains: Chains) -> None:
        self._chains = chains
        first, second = chains.first, chains.second
        self._onward = second.by_pivot
        self._pronouns: dict[Tags, list[Link]] = {}
        for link in second.from_pivot:
            if link.source.tags[:1] == (_PRONOUN,) and (key := _up_to_person(link.source.tags)):
                self._pronouns.setdefault(key, []).append(link)
        self._against: dict[str, list[Link]] = {}
        for target, pivot, entry in second.to_pivot:
            if "r" in entry.attributes:
                self._against.setdefault(pivot.lemma, []).append(Link(pivot, target, entry))
        self._relatives: dict[str, list[tuple[Unit, Unit]]] = {}
        """For each lemma, its entries in either direction whose pivot leads somewhere."""
        both_ways = [link[:2] for link in first.to_pivot]
        both_ways += [link[1::-1] for link in first.from_pivot if "r" in link.entry.attributes]
        for word, pivot in both_ways:
            if loosely(pivot.lemma) in self._onward:
                self._relatives.setdefault(word.lemma, []).append((word, pivot))

    def candidates(self, source: Unit, pivots: list[Unit]) -> list[Candidate]:
        """Those of the first method that finds any, with the suggestions met on the way."""
        found: list[Candidate] = []
        for pivot in pivots:
            found += self._by_tags(source, pivot)
        if _only_suggestions(found) and source.lemma in self._relatives:
            found += self._by_synonyms(source)
            if _only_suggestions(found) and self._chains.is_analysed(source):
                found += self._by_other_pos(source, pivots)
        for pivot in pivots if _only_suggestions(found) else ():
            if "#" in pivot.lemma and pivot.pos == _NOUN:
                head = Unit(pivot.lemma.partition("#")[0], pivot.tags)
                found += self._through(source, head, self._onward.get(head.lemma, ()), HEAD_WORD)
            if onwards := self._against.get(pivot.lemma):
                found += self._through(source, pivot, onwards, AGAINST_RESTRICTION)
        return found

    def related(self, source: Unit, pivots: list[Unit]) -> Iterator[Candidate]:
        """Words that entries for the other direction reach. Only a corpus can speak for them.

        A dictionary translates a word in one way, but several words into it.
        """
        relatives = self._relatives.get(source.lemma, ())
        synonyms = [pivot for word, pivot in relatives if word.pos == source.pos]
        for pivot in dict.fromkeys((*pivots, *synonyms)) if source.pos in _CONTENT_WORDS else ():
            weight = 1.0 if pivot in pivots else _WEIGHT_OF_A_DETOUR
            onwards = () if pivot in pivots else self._onward[loosely(pivot.lemma)]
            yield from self._through(source, pivot, onwards, IN_THE_CORPUS, weight)
            against = self._against.get(pivot.lemma, ())
            weight *= _WEIGHT_OF_A_DETOUR
            yield from self._through(source, pivot, against, IN_THE_CORPUS, weight)

    def carried_over(self) -> Iterator[Link]:
        """Signs and patterns that the second dictionary copies and the first does not mention."""
        known = {link.source.tags[:1] for link in self._chains.first.to_pivot}
        for pivot, target, entry in self._chains.second.from_pivot:
            unknown = pivot.tags[:1] not in known
            if unknown and pivot.lemma == target.lemma and _wordless(pivot.lemma):
                yield Link(pivot, pivot, entry)

    def _by_tags(self, source: Unit, pivot: Unit) -> list[Candidate]:
        pos = pivot.pos
        # Dictionaries disagree on the lemmas of personal pronouns, but not on their tags.
        if pos == _PRONOUN and (onwards := self._pronouns.get(_up_to_person(pivot.tags))):
            return self._through(source, pivot, onwards, SAME_PERSON)
        found = []
        for onward in self._onward.get(loosely(pivot.lemma), ()):
            if onward.source.pos == pos:
                clashes = pos == _NOUN and _clash(pivot.tags, onward.source.tags)
                found += self._loosely(
                    source, pivot, onward, OTHER_GENDER if clashes else OTHER_TAGS
                )
        if not found and pos and self._needs_no_translation(source, pivot):
            found.append(self._copied(source, pivot))
        return found

    def _by_synonyms(self, source: Unit) -> Iterator[Candidate]:
        for word, pivot in self._relatives[source.lemma]:
            if word.pos == source.pos:
                yield from self._through(source, pivot, self._onward[loosely(pivot.lemma)], SYNONYM)

    def _by_other_pos(self, source: Unit, own: list[Unit]) -> Iterator[Candidate]:
        """The word's own pivots come before those that it has as another part of speech."""
        related = [pivot for _, pivot in self._relatives[source.lemma]]
        for pivot in [pivot for pivot in related if pivot in own] or related:
            for onward in self._onward[loosely(pivot.lemma)]:
                is_own = pivot in own
                if (onward.source.pos != pivot.pos) if is_own else (onward.source.pos == pivot.pos):
                    yield from self._loosely(source, pivot, onward, OTHER_PART_OF_SPEECH)

    def _needs_no_translation(self, source: Unit, pivot: Unit) -> bool:
        """Numbers, signs, and known names that did not change on their way to the pivot."""
        if source.pos != _PROPER_NOUN:
            return _wordless(pivot.lemma)
        generator = self._chains.generator
        unchanged = source.lemma == pivot.lemma
        return bool(unchanged and generator and generator.forms(pivot.lemma, pivot.pos))

    def _copied(self, source: Unit, pivot: Unit) -> Candidate:
        own = tuple(takewhile(lambda tag: tag not in FEATURE, pivot.tags))
        copy, extra = Unit(pivot.lemma, own), pivot.tags[len(own) :]
        target, generated = self._chains.fitter.fit(copy, extra, (), self._passed(source))
        return Candidate(source, target, pivot, 1.0, generated, SAME_TEXT)

    def _through(
        self, source: Unit, pivot: Unit, onwards: Iterable[Link], reason: str, weight: float = 1.0
    ) -> list[Candidate]:
        found = (self._chains.chain(source, pivot, onward, weight) for onward in onwards)
        return [candidate._replace(fallback=reason) for candidate in found if candidate]

    def _loosely(self, source: Unit, pivot: Unit, onward: Link, reason: str) -> list[Candidate]:
        """The entry's translation whatever the pivot's tags, if it inflects as the word does."""
        chains, passed = self._chains, self._passed(source)
        said = {kind_of(tag) for tag in onward.source.tags}
        extra = tuple(tag for tag in pivot.tags if tag in FEATURE and FEATURE[tag] not in said)
        if onward.target.pos != source.pos:
            forms = (
                chains.generator.forms(onward.target.lemma, onward.target.pos)
                if chains.generator
                else ()
            )
            inflects, needs = kinds_in(forms), passed or frozenset()
            if source.pos == _ADJECTIVE and _PARTICIPLE in {tag for f in forms for tag in f}:
                extra = (_PARTICIPLE,)
            elif (TENSE in inflects) != (TENSE in needs) or NUMBER in needs - inflects:
                return []
            elif source.pos != _NOUN and NUMBER not in needs:
                extra = ("sg", *extra)  # no rule will give a number to what is not a noun
        target, generated = chains.fitter.fit(onward.target, extra, (), passed)
        shared = sum(any(agree(tag, other) for other in pivot.tags) for tag in onward.source.tags)
        weight = chains.second.sense_weight(onward.entry, to_pivot=False) * (1 + shared)
        weight *= (1 if generated else 0.3) * (2 if target.pos == source.pos else 1)
        return [Candidate(source, target, pivot, weight, generated, reason)]

    def _passed(self, source: Unit) -> frozenset[str] | None:
        return kinds_in(self._chains.tails(source)) if self._chains.analyser else None


def _only_suggestions(found: list[Candidate]) -> bool:
    return not found or all(candidate.fallback in SUGGESTIONS for candidate in found)


def _up_to_person(tags: Tags) -> Tags:
    at = next((index for index, tag in enumerate(tags) if FEATURE.get(tag) == PERSON), -1)
    return tags[: at + 1]


def _clash(one: Tags, other: Tags) -> bool:
    pairs = ((a, b) for a in one if a in FEATURE for b in other)
    return any(FEATURE[a] == FEATURE.get(b) and not agree(a, b) for a, b in pairs)


def _wordless(lemma: str) -> bool:
    text = "".join(split_patterns(lemma)[::2]) if PATTERN_MARK in lemma else lemma
    return bool(lemma) and not any(map(str.isalpha, text))
