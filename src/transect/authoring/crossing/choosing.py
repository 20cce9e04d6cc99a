"""Choose one default translation for each word, in one direction."""

from collections.abc import Iterator
from typing import NamedTuple

from transect.authoring.crossing.candidates import Candidate, Chains
from transect.authoring.crossing.corpus_counts import Text, support
from transect.authoring.crossing.fallbacks import SAME_PERSON, SAME_TEXT, SUGGESTIONS, Fallbacks
from transect.authoring.dictionaries.expansion import Link
from transect.authoring.dictionaries.units import NOTHING, PATTERN_MARK, Unit, split_patterns

DOUBTFUL_BELOW = 0.7

_FALLBACK_CONFIDENCE = {SAME_TEXT: 0.65, SAME_PERSON: 0.65}
_OTHER_FALLBACK_CONFIDENCE = 0.4
_NOT_GENERATED_CONFIDENCE = 0.5
_MOST_ALTERNATIVES = 6
_PHRASE = 0.8
"""A phrase usually renders one sense of its pivot, and a single word the general one."""


class Choice(NamedTuple):
    source: Unit
    target: Unit | None
    """None where no translation was found."""
    pivot: Unit
    confidence: float
    doubt: str
    """Why a person should look at it, if there is a reason."""
    fallback: bool
    alternatives: tuple[Unit, ...]
    frequency: int


class Chooser:
    def __init__(self, chains: Chains, sources: Text, targets: Text, fallbacks: bool) -> None:
        self._chains = chains
        self._fallbacks = Fallbacks(chains)
        self._sources, self._targets = sources, targets
        self._takes_fallbacks = fallbacks

    def choices(self, missing: bool) -> list[Choice]:
        """With `missing`, also the words that get no translation."""
        by_source: dict[Unit, list[Link]] = {}
        for link in self._chains.first.to_pivot:
            if link.source.tags and link.source.lemma:
                by_source.setdefault(link.source, []).append(link)
        carried = {link.source: [link] for link in self._fallbacks.carried_over()}
        chosen: dict[Unit, Choice] = {}
        for source, links in (self._without_entry(by_source) | by_source | carried).items():
            found = self._chains.candidates(links)
            if carried and source in carried:
                found = [candidate._replace(fallback=SAME_TEXT) for candidate in found]
            pivots = [link.target for link in links]
            found = found or self._fallbacks.candidates(source, pivots)
            usable = [candidate for candidate in found if self._is_usable(candidate)]
            if self._targets.counts:
                usable += self._favoured(source, pivots, {each.target.lemma for each in usable})
            if usable:
                for choice in self._choose(source, usable):
                    # The dictionary's own entry for these very tags wins, as it does in look-up.
                    if choice.source not in chosen or choice.source == source:
                        chosen[choice.source] = choice
            elif missing and PATTERN_MARK not in source.lemma and self._chains.is_analysed(source):
                pivot = links[0].target if links else NOTHING
                chosen.setdefault(source, self._missing(source, pivot, found))
        return list(chosen.values())

    def _without_entry(self, by_source: dict[Unit, list[Link]]) -> dict[Unit, list[Link]]:
        """The analyser's words that the first dictionary has only as another part of speech."""
        analyser = self._chains.analyser
        if analyser is None:
            return {}
        listed = {(source.lemma, source.tags[0]) for source in by_source}
        return {
            Unit(lemma, (pos,)): []
            for lemma in dict.fromkeys(source.lemma for source in by_source)
            for pos in analyser.parts_of_speech(lemma)
            if (lemma, pos) not in listed
        }

    def _favoured(self, source: Unit, pivots: list[Unit], known: set[str]) -> list[Candidate]:
        """The related words that the corpus has. None takes the place of an empty translation."""
        return [
            each
            for each in (() if "" in known else self._fallbacks.related(source, pivots))
            if each.target.lemma not in known and self._targets.frequency(each.target)
            if each.generated and self._is_usable(each)
        ]

    def _is_usable(self, candidate: Candidate) -> bool:
        if candidate.fallback and (not self._takes_fallbacks or candidate.fallback in SUGGESTIONS):
            return False
        return _writable(candidate)

    def _choose(self, source: Unit, usable: list[Candidate]) -> Iterator[Choice]:
        if len(usable) == 1 and usable[0].source == source:
            yield self._decide(source, [(1.0, usable[0])])
            return
        ranked = sorted(((self._score(c), c) for c in usable), key=lambda item: -item[0])
        keys = dict.fromkeys(candidate.source for candidate in usable)
        for key in keys:
            rivals = [item for item in ranked if _extends(key, item[1].source)]
            if rivals[0][1].source == key:
                yield self._decide(key, rivals)
        ranked = [item for item in ranked if not item[1].ruled]
        if ranked and source not in keys and not self._covered(source, list(keys)):
            yield self._decide(source, [(score, _widened(c, source)) for score, c in ranked])

    def _covered(self, source: Unit, keys: list[Unit]) -> bool:
        """Whether every form of the word has one of these longer entries."""
        if self._chains.analyser is None:
            return False
        forms = (Unit(source.lemma, source.tags + tail) for tail in self._chains.tails(source))
        return all(any(_extends(form, key) for key in keys) for form in forms)

    def _score(self, candidate: Candidate) -> float:
        source, target = candidate.source, candidate.target
        corpus = support(source, target, self._sources, self._targets)
        weight = candidate.weight * (_PHRASE if " " in target.lemma else 1)
        return weight * (1 + self._shared_pivots(candidate)) * corpus

    def _shared_pivots(self, candidate: Candidate) -> float:
        """Inverse consultation: words that mean the same have most of their pivots in common."""
        ours = self._chains.first.pivots.get(candidate.source.lemma)
        theirs = self._chains.second.pivots.get(candidate.target.lemma)
        return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 1.0

    def _decide(self, source: Unit, ranked: list[tuple[float, Candidate]]) -> Choice:
        top, best = ranked[0]
        rivals: dict[str, tuple[float, Unit]] = {}
        for score, candidate in ranked:
            rivals.setdefault(candidate.target.lemma, (score, candidate.target))
        share = top / sum(score for score, _ in rivals.values())
        confidence = share * (0.8 + 0.2 * self._shared_pivots(best))
        doubt = "several translations" if confidence < DOUBTFUL_BELOW else ""
        if not best.generated:
            confidence *= _NOT_GENERATED_CONFIDENCE
            doubt = "the generator lacks the translation"
        if best.fallback:
            confidence *= _FALLBACK_CONFIDENCE.get(best.fallback, _OTHER_FALLBACK_CONFIDENCE)
            doubt = best.fallback if best.generated else f"{best.fallback}; {doubt}"
        others = tuple(unit for _, unit in rivals.values())[1 : _MOST_ALTERNATIVES + 1]
        frequency = self._sources.frequency(source)
        return Choice(
            source,
            best.target,
            best.pivot,
            confidence,
            doubt,
            bool(best.fallback),
            others,
            frequency,
        )

    def _missing(self, source: Unit, pivot: Unit, suggested: list[Candidate]) -> Choice:
        ranked = sorted(suggested, key=self._score, reverse=True)
        others = tuple(dict.fromkeys(candidate.target for candidate in ranked))
        doubt = f"no translation: {ranked[0].fallback if ranked else 'the pivot has no entry'}"
        frequency = self._sources.frequency(source)
        return Choice(
            source, None, pivot, 0.0, doubt, False, others[:_MOST_ALTERNATIVES], frequency
        )


def _extends(unit: Unit, shorter: Unit) -> bool:
    return unit.tags[: len(shorter.tags)] == shorter.tags


def _widened(candidate: Candidate, source: Unit) -> Candidate:
    """The same translation for the word's other forms, whose own tags look-up will pass on."""
    added, (lemma, tags) = candidate.source.tags[len(source.tags) :], candidate.target
    if added and tags[-len(added) :] == added:
        tags = tags[: -len(added)]
    return candidate._replace(source=source, target=Unit(lemma, tags))


def _writable(candidate: Candidate) -> bool:
    """An entry copies each regular expression from one side to the other."""
    one, other = candidate.source.lemma, candidate.target.lemma
    if PATTERN_MARK not in one and PATTERN_MARK not in other:
        return True
    return split_patterns(one)[1::2] == split_patterns(other)[1::2]
