"""The places where a corpus has a source word, and what its references have there."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from transect.authoring.dictionaries.units import Unit
from transect.authoring.learning.shallow.additions import Neighbour
from transect.authoring.learning.shallow.dictionaries import Translations
from transect.authoring.learning.shallow.observation import Observation, Token, Word


class Use(NamedTuple):
    sentence: int
    is_confirmed: bool
    wanted: dict[str, float]
    """The target lemmas that the reference may have in its place, and how likely each is."""
    seen: Observation
    place: int


@dataclass(slots=True)
class Subject:
    unit: Unit
    entries: Translations
    uses: dict[Neighbour | None, list[Use]] = field(default_factory=lambda: defaultdict(list))
    """By context, and all of them under None."""
    listed: Set[str] = frozenset()
    """The translations that some dictionary has, in small letters."""


class Sighting(NamedTuple):
    """A word that the pair lacks, and a word of its reference that may translate it."""

    segment: int
    place: int
    word: Word
    token: Token
    link: float


class Sense(NamedTuple):
    """A translation to try, everywhere or in a context."""

    promise: float
    lemma: str
    context: Neighbour | None
    last_suggester: int
    uses: int
