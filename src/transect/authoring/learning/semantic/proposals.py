"""Generalise single edits into candidate rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from transect.authoring.learning.semantic.candidate_edits import EditFinder
from transect.authoring.learning.semantic.patterns import (
    ANYWHERE,
    Context,
    contexts,
    lemma_of,
    word_class,
)

FEWEST_SENTENCES = 3
_FEWEST_FOR_A_WORD_CLASS = 5
_LEAST_PRECISION = 0.3
_LEAST_PRECISION_OF_A_SENSE = 0.15
_RULES_FOR_AN_EDIT = 2
# Counts as wrong this many more times than it was, since rare contexts fit by chance.
_DOUBT = 1.5


class Proposal(NamedTuple):
    text: str
    origin: int
    """The segment that first suggested it."""
    promise: float
    cost: int
    """About how many translations it takes to try."""


@dataclass(slots=True)
class _Occurrence:
    segment: int
    sentence: int
    contexts: list[Context]
    is_confirmed: bool


@dataclass(slots=True)
class _Subject:
    """A word, an idiom or a part of speech: where it occurs, and what would fix each place."""

    occurrences: list[_Occurrence] = field(default_factory=list)
    fixed_by: dict[str, list[_Occurrence]] = field(default_factory=lambda: defaultdict(list))


class Proposer:
    def __init__(self) -> None:
        self._subjects: dict[tuple[str, str], _Subject] = defaultdict(_Subject)

    def add(self, segment: int, sentence: int, finder: EditFinder) -> None:
        seen = finder.seen
        occurrences = {}
        for node in seen.nodes:
            around = contexts(node, seen.sightings)
            occurrences[node] = _Occurrence(segment, sentence, around, finder.is_confirmed(node))
            for words in (f"{lemma_of(node)} {word_class(node)}", word_class(node)):
                self._subjects[words, ""].occurrences.append(occurrences[node])
        for node, action, parts in finder.edits():
            words = f"{lemma_of(node)} {word_class(node)}"
            self._subjects[words, parts].fixed_by[action].append(occurrences[node])
            if action.startswith("->") and word_class(node):
                self._subjects[word_class(node), ""].fixed_by[action].append(occurrences[node])

    def proposals(self) -> list[Proposal]:
        """The most promising first."""
        found = []
        for (words, parts), subject in self._subjects.items():
            fewest = FEWEST_SENTENCES if " " in words else _FEWEST_FOR_A_WORD_CLASS
            repeated = {a: each for a, each in subject.fixed_by.items() if _count(each) >= fewest}
            if not repeated:
                continue
            if parts:
                found += [_idiom(words, parts, *edit) for edit in repeated.items()]
                continue
            uses = Counter(c for each in subject.occurrences for c in each.contexts)
            right = Counter(c for e in subject.occurrences if e.is_confirmed for c in e.contexts)
            for action, places in repeated.items():
                found += _in_contexts(words, action, places, fewest, uses, right)
        return sorted(found, key=lambda proposal: (-proposal.promise, proposal.text))


def _count(places: Iterable[_Occurrence]) -> int:
    return len({place.sentence for place in places})


def _idiom(words: str, parts: str, action: str, places: Sequence[_Occurrence]) -> Proposal:
    text = f"{words} {parts} {action}"
    return Proposal(text, places[0].segment, _count(places) - _DOUBT, 3 * len(places))


def _in_contexts(
    words: str,
    action: str,
    places: Sequence[_Occurrence],
    fewest: int,
    uses: Counter[Context],
    right: Counter[Context],
) -> Iterator[Proposal]:
    """For each place, the contexts that best single out where the edit is wanted."""
    is_sense = action.startswith("=") and action != '= ""'
    least = _LEAST_PRECISION_OF_A_SENSE if is_sense else _LEAST_PRECISION
    wanted = Counter(context for place in places for context in place.contexts)
    likely = {c: n for c, n in wanted.items() if n >= max(fewest, least * uses[c])}
    support: dict[Context, list[_Occurrence]] = defaultdict(list)
    for place in places if likely else ():
        for context in place.contexts:
            if context in likely:
                support[context].append(place)
    promise = {}
    for context, where in support.items():
        spoilt = right[context] if action.startswith("=") else (uses[context] - len(where)) / 2
        if _count(where) >= fewest and len(where) > spoilt:
            promise[context] = len(where) - spoilt - _DOUBT * (context != ANYWHERE)
    best = {
        context: None
        for place in places
        for context in sorted(
            filter(promise.__contains__, place.contexts), key=lambda c: -promise[c]
        )[:_RULES_FOR_AN_EDIT]
    }
    for tests, conditions in best:
        pattern = " ".join(filter(None, (words, tests, conditions and f"({conditions})")))
        context = tests, conditions
        yield Proposal(
            f"{pattern} {action}", support[context][0].segment, promise[context], uses[context]
        )
