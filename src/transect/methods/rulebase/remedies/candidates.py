"""A proposed edit, and the evidence from which it is proposed."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol, TypeVar

from transect.engine.rules import PreparedText, RuleNumber

Feature = TypeVar("Feature", bound=Hashable)

FEWEST_SEGMENTS = 2


class RemedyKind(StrEnum):
    TRANSLATION = "another translation"
    SELECTION = "selection rule"
    NARROWER = "narrower pattern"


class Case(NamedTuple):
    """A segment that a rule changes."""

    segment: int
    source: str
    output: str
    references: Sequence[str]
    gain: float
    """With the rule against without it."""


@dataclass(frozen=True)
class Candidate:
    kind: RemedyKind
    advice: str
    text: str
    replaces: RuleNumber | None
    """None for a new selection rule."""
    is_switched_off: bool = False
    """Whether the new text only takes the rule out of this direction."""
    new_word: str = ""
    """A word from the references that it is to write."""


class RevisedText(NamedTuple):
    """The text in one version of the pair that holds every candidate."""

    text: PreparedText
    added: frozenset[RuleNumber]
    """With these off, it translates as the original does."""
    switches: Mapping[Candidate, frozenset[RuleNumber]]


class Editor(Protocol):
    """What proposes and makes edits in one kind of pair."""

    def candidates(self, number: RuleNumber, cases: Sequence[Case]) -> Iterator[Candidate]: ...

    def revised(self, candidates: Iterable[Candidate]) -> RevisedText: ...

    def file_for_new_rules(self) -> str: ...


def hurting(
    cases: Iterable[tuple[float, Iterable[Feature]]], most: int, everywhere: bool = False
) -> list[Feature]:
    """The features of the cases that lose most, each case being a gain and its features.

    One that all the cases have tells none apart, and counts only with `everywhere`.
    """
    losses: dict[Feature, float] = {}
    hurt: Counter[Feature] = Counter()
    seen: Counter[Feature] = Counter()
    listed = [(gain, list(dict.fromkeys(features))) for gain, features in cases]
    for gain, features in listed:
        losses |= {each: losses.get(each, 0.0) - gain for each in features}
        seen.update(features)
        hurt.update(features if gain < 0 else ())
    telling = (
        feature
        for feature, loss in losses.items()
        if loss > 0
        and hurt[feature] >= FEWEST_SEGMENTS
        and (everywhere or seen[feature] < len(listed))
    )
    return sorted(telling, key=lambda feature: -losses[feature])[:most]
