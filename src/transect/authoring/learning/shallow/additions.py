"""The entries and rules that learning can add to a shallow-transfer pair."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from transect.authoring.dictionaries.units import Tags, Unit

LEARNED = "learned"
"""Begins each note, and names each grammar rule."""
OPEN_CLASSES = ("n", "adj", "vblex", "adv", "np")


class Lexeme(NamedTuple):
    """An entry of a monolingual dictionary."""

    lemma: str
    stem: str
    paradigm: str


class NewWord(NamedTuple):
    """A bilingual entry, with those that the analyser and the generator need for it."""

    source: Unit
    target: Unit
    analysed: Lexeme | None
    generated: Lexeme | None
    was_unknown: bool
    """Whether the pair could not even analyse it."""
    was_listed: bool = False
    """Whether the bilingual dictionary had it all the same."""
    note: str = ""


class Neighbour(NamedTuple):
    offset: int
    lemma: str
    """Empty for any."""
    pos: str


class Choice(NamedTuple):
    """A lexical-selection rule."""

    source: Unit
    target: Unit
    context: Neighbour | None
    weight: float
    displaced: str | None
    """Where the dictionary lacks the target: the lemma that must stay the default elsewhere."""
    tags: Tags
    """The patterns for the source's tags, such as `n.*`."""
    context_tags: Tags
    note: str = ""


class Disambiguation(NamedTuple):
    """A Constraint Grammar rule that selects a reading."""

    reading: Unit
    """Its lemma is empty for any."""
    form: str
    """The word's, or else empty."""
    rival: str
    """Without a form: the part of speech of another reading that the word must have."""
    context: Neighbour
    """Its `lemma` is a word form."""
    note: str = ""


class Category(NamedTuple):
    lemma: str
    """Empty for any. Of unknown words there may be several, with spaces between."""
    tags: Tags
    """The first ones. An unknown word has none."""


class Rewrite(NamedTuple):
    """A transfer rule over a few target words, or over a few chunks."""

    pattern: tuple[Category, ...]
    output: tuple[int | Unit, ...]
    """Places in the pattern, from 0, and words of its own."""
    blank: str | None = None
    """What must stand between the first two items, if that matters."""
    layer: int = 0
    """Each round's rules are a stage of their own, and so can build on the earlier ones."""
    before: str = ""
    """The name of the stage that it comes before. A pair may have several levels of chunks."""
    note: str = ""


class Additions(NamedTuple):
    words: tuple[NewWord, ...] = ()
    disambiguations: tuple[Disambiguation, ...] = ()
    choices: tuple[Choice, ...] = ()
    chunk_rules: tuple[Rewrite, ...] = ()
    word_rules: tuple[Rewrite, ...] = ()

    @property
    def size(self) -> int:
        return sum(map(len, self))

    def plus(self, kind: str, more: Iterable[Any]) -> "Additions":
        """`kind` is the name of a field."""
        fields: dict[str, Any] = {kind: (*getattr(self, kind), *more)}
        return self._replace(**fields)


Addition = TypeVar("Addition", NewWord, Disambiguation, Choice, Rewrite)


class Proposal(NamedTuple, Generic[Addition]):
    addition: Addition
    first_judge: int
    """The number of the first sentence that counts in its favour. Earlier ones suggested it."""
    promise: float
    cost: int
    """About how many translations it takes to try."""
    fewest_helped: int = 1
    """Sentences that it must help. Kinds of rule that fit by chance more easily need more."""
    least_lead: float = 0.0
    """Of those helped over those hurt, in standard deviations of what chance would give."""
