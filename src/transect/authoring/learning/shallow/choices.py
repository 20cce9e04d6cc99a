"""Propose lexical-selection rules: a new default, or a translation for one context."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from transect.authoring.dictionaries.units import Unit, parse_unit
from transect.authoring.learning.shallow.additions import Choice, Neighbour, Proposal
from transect.authoring.learning.shallow.dictionaries import (
    BilingualEntries,
    Dictionaries,
    Translations,
)
from transect.authoring.learning.shallow.observation import (
    Observation,
    Word,
    after_selection,
)
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.stream import readings

# A pair's own rules usually weigh 1. They beat a learned default, and lose to a learned context.
_WEIGHT_OF_A_DEFAULT = 0.5
_WEIGHT_IN_CONTEXT = 2.0
_WEIGHT_STEP = 0.001
_OFFSETS = (-2, -1, 1, 2)
_FEWEST_SENTENCES = 3
_FEWEST_IN_CONTEXT = 4
_LEAST_LINK = 0.1
_LEAST_PRECISION = 0.2
_LEAST_PRECISION_OF_A_DEFAULT = 0.05
_DEFAULTS_OF_A_WORD = 5
_CONTEXTS_OF_A_SENSE = 4
# Counts as wrong this many more times than it was, since rare contexts fit by chance.
_DOUBT = 1.5
# Parts of speech that rules and generators treat alike.
_INTERCHANGEABLE = (("adv", "preadv", "pr", "cnjadv", "cnjsub"), ("vblex", "vbser", "vbhaver"))
_KIN = {pos: group for group in _INTERCHANGEABLE for pos in group}


class _Use(NamedTuple):
    segment: int
    contexts: list[Neighbour]
    is_confirmed: bool


@dataclass(slots=True)
class _Subject:
    unit: Unit
    entries: Translations
    uses: list[_Use] = field(default_factory=list)
    wanted: dict[str, list[tuple[_Use, float]]] = field(default_factory=lambda: defaultdict(list))
    """By target lemma: where the reference may have it, and how likely that is."""
    classes: dict[str, str] = field(default_factory=dict)
    """Each of those lemmas' part of speech."""
    listed: Set[str] = frozenset()
    """The translations that some dictionary has, in small letters. They need no second witness."""


class Chooser:
    def __init__(self, dictionaries: Dictionaries, sentences: Sequence[int]) -> None:
        self._dictionaries, self._sentences = dictionaries, sentences
        self._proposed: Counter[Unit] = Counter()
        self._tried: set[tuple[Unit, str, Neighbour | None]] = set()

    def proposals(
        self,
        pair: ShallowPair,
        observations: Sequence[Observation],
        glosses: Mapping[str, Set[str]],
    ) -> Iterator[Proposal[Choice]]:
        for source, subject in self._subjects(pair, observations, glosses).items():
            found = sorted(self._senses(subject), key=lambda each: each[0])
            for promise, lemma, context, uses, cost in found:
                if (source, lemma, context) in self._tried:
                    continue
                self._tried.add((source, lemma, context))
                self._proposed[source] += 1  # no two rules tie, and the more promising wins
                weight = _WEIGHT_IN_CONTEXT if context else _WEIGHT_OF_A_DEFAULT
                weight += _WEIGHT_STEP * self._proposed[source]
                _, targets, left_over = subject.entries
                target = next((each for each in targets if each.lemma == lemma), None)
                displaced = None if target else _default(pair, subject)
                like = targets[0]
                if like.pos != subject.classes[lemma]:
                    like = Unit(lemma, (subject.classes[lemma],))
                    if left_over and not target and not like.pos.startswith("vb"):
                        continue  # look-up would copy tags that the other class cannot take
                target = target or self._dictionaries.fitted(lemma, like, left_over)
                if self._dictionaries.has_wrong_gender(target):
                    continue
                choice = Choice(source, target, context, round(weight, 3), displaced)
                if not context and lemma.lower() in subject.listed:
                    yield Proposal(choice, None, promise, cost)
                    continue
                fewest = _FEWEST_IN_CONTEXT if context else _FEWEST_SENTENCES
                yield Proposal(choice, uses[0].segment, promise, cost, fewest - 1)

    def _subjects(
        self,
        pair: ShallowPair,
        observations: Sequence[Observation],
        glosses: Mapping[str, Set[str]],
    ) -> dict[Unit, _Subject]:
        bilingual, subjects = BilingualEntries(pair), {}
        for segment, seen in enumerate(observations):
            for place, word in enumerate(seen.words):
                if not word.target.tags or not _is_plain(word.source.lemma):
                    continue
                entries = bilingual.of[word.source]
                if not entries or not all(_is_plain(each.lemma) for each in entries.targets):
                    continue
                if entries.source not in subjects:
                    listed = {each.lemma.lower() for each in entries.targets}
                    listed |= glosses.get(entries.source.lemma, set())
                    subjects[entries.source] = _Subject(word.source, entries, listed=listed)
                subject = subjects[entries.source]
                use = _Use(segment, _contexts(seen.words, place), place not in seen.unconfirmed)
                subject.uses.append(use)
                if use.is_confirmed:
                    continue
                links = seen.unconfirmed[place] + [
                    (token, 1.0) for token in seen.leftovers if token.spellings & subject.listed
                ]
                wanted = {}
                for token, link in sorted(links, key=lambda each: each[1]):
                    for unit in _standing_for(word.target.pos, token.analyses):
                        wanted[unit.lemma] = link
                        subject.classes.setdefault(unit.lemma, unit.pos)
                for lemma, link in wanted.items():
                    subject.wanted[lemma].append((use, link))
        return subjects

    def _senses(
        self, subject: _Subject
    ) -> Iterator[tuple[float, str, Neighbour | None, list[_Use], int]]:
        """Promise, target lemma, context, the uses that want it, and how many it would touch."""
        likely = {
            lemma: [use for use, _ in links]
            for lemma, links in sorted(subject.wanted.items(), key=lambda item: -len(item[1]))
            if lemma.lower() in subject.listed
            or (
                self._count([use for use, _ in links]) >= _FEWEST_SENTENCES
                and sum(link for _, link in links) >= _LEAST_LINK * len(links)
            )
        }
        if not likely:
            return
        everywhere = Counter(context for use in subject.uses for context in use.contexts)
        confirmed = [use for use in subject.uses if use.is_confirmed]
        right = Counter(context for use in confirmed for context in use.contexts)
        for rank, (lemma, uses) in enumerate(likely.items()):
            least = max(len(confirmed) / 2, _LEAST_PRECISION_OF_A_DEFAULT * len(subject.uses))
            if rank < _DEFAULTS_OF_A_WORD and len(uses) > least:
                yield len(uses) - len(confirmed) / 2, lemma, None, uses, len(subject.uses)
            support: dict[Neighbour, list[_Use]] = defaultdict(list)
            for use in uses:
                for context in use.contexts:
                    support[context].append(use)
            promise = {
                context: len(where) - right[context] - _DOUBT
                for context, where in support.items()
                if self._count(where) >= _FEWEST_IN_CONTEXT
                and len(where) >= _LEAST_PRECISION * everywhere[context]
                and len(where) - right[context] > _DOUBT
            }
            for context in sorted(promise, key=lambda c: -promise[c])[:_CONTEXTS_OF_A_SENSE]:
                yield promise[context], lemma, context, support[context], everywhere[context]

    def _count(self, uses: Sequence[_Use]) -> int:
        return len({self._sentences[use.segment] for use in uses})


def _standing_for(pos: str, analyses: Sequence[Unit]) -> list[Unit]:
    plain = [unit for unit in analyses if _is_plain(unit.lemma)]
    same = [unit for unit in plain if unit.pos == pos]
    return same or [unit for unit in plain if unit.pos in _KIN.get(pos, ())]


def _contexts(words: Sequence[Word], place: int) -> list[Neighbour]:
    found = []
    for offset in _OFFSETS:
        if 0 <= place + offset < len(words) and (unit := words[place + offset].source).tags:
            if _is_plain(unit.lemma):
                found.append(Neighbour(offset, unit.lemma.lower(), unit.pos))
            if abs(offset) == 1:
                found.append(Neighbour(offset, "", unit.pos))
    return found


def _default(pair: ShallowPair, subject: _Subject) -> str:
    """The translation that the pair chooses for the word on its own."""
    unit = Unit(subject.entries.source.lemma, subject.unit.tags)
    span = slice(pair.stage_names.index("bilingual"), after_selection(pair))
    (stream,) = pair.run([["", str(unit), ""]], span=span)
    return parse_unit(readings(stream[1])[1]).lemma


def _is_plain(lemma: str) -> bool:
    """Whether a rule can name it. Numbers come from regular expressions, and need no rule."""
    return lemma[:1].isalpha() and all(each.isalpha() or each in " #-'_" for each in lemma)
