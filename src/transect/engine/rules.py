"""What the methods know of a rule-based translator, whichever engine runs it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from pathlib import Path

    from transect.language.codes import LanguagePair

RuleNumber = int
"""A rule's position in `Engine.rules`."""

COMPILED_KINDS = frozenset(("grammar", "transfer"))
"""The kinds of rule that an Apertium pair has even without its sources."""


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    """`FILE_NAME:LINE`, with `:COLUMN` only where rules share a line."""
    path: str
    line: int
    kind: str
    """Such as `bilingual`, `grammar`, `selection`, `transfer` or `monolingual`."""
    text: str
    """As in the file."""
    basic: bool
    """Closed-class or structural: what a rule base needs before any content word."""
    key: str
    """Follows the rule's content, so it survives edits elsewhere in the file, and moving it."""
    last_line: int = 0
    """Where the rule's text ends; 0 stands for `line`."""
    headword: str = ""
    """The lemma that the rule is about, if there is one."""
    stage: str = ""
    """Only the rules of one stage compete for the same words."""
    summary: str = ""
    """A line for people, where `text` is too long or too noisy to be one."""


@dataclass(frozen=True, slots=True)
class Rejection:
    """An analysis that a source word had, and lost."""

    source: str
    analysis: str
    stage: str
    """Such as `grammar` or `tagger`."""
    rule: RuleNumber | None


@dataclass(frozen=True, slots=True)
class TracedWord:
    text: str
    source: tuple[str, ...]
    analyses: tuple[str, ...]
    """The analysis chosen for each source word."""
    applied: tuple[RuleNumber, ...]
    positions: tuple[int, ...] = field(default=(), compare=False)
    """Where each source word comes among the segment's words."""
    rejected: tuple[Rejection, ...] = ()
    """For each source word in turn, in the order in which they were rejected."""


@dataclass(frozen=True, slots=True)
class Trace:
    """How one segment was translated."""

    output: str
    consulted: frozenset[RuleNumber]
    """Switching any other rules, on or off, leaves this output as it is. Includes rules now off."""
    words: tuple[TracedWord, ...]
    unknown: tuple[str, ...]
    """Source words with no analysis. Comes with `words`, as does `missing`."""
    applied: frozenset[RuleNumber] = frozenset()
    """Every rule that fired, whether or not a word shows it. Without `words`, those switched."""
    missing: tuple[str, ...] = ()
    """Words that were analysed but have no translation, as `lemma<part of speech>`."""
    shadowed: frozenset[tuple[RuleNumber, RuleNumber]] = frozenset()
    """(A rule that is on and matched, the rule that won over it). Comes with `words`."""


class PreparedText(Protocol):
    """Segments with the work that no switched rule affects, such as parsing, done once."""

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        """Calls for one segment are fastest in a row, and with `words` left out.

        `off` may be a large view: only its truth, `in` and `isdisjoint` are used.
        """


class Engine(Protocol):
    """A system that lists its rules and translates with any set of them off.

    A segment's translation depends on that segment alone.
    """

    @property
    def name(self) -> str: ...

    @property
    def languages(self) -> "LanguagePair | None": ...

    @property
    def rules(self) -> Sequence[Rule]: ...

    def translate(
        self, segments: Sequence[str], off: Set[RuleNumber] = frozenset()
    ) -> list[str]: ...

    def prepare(
        self, segments: Sequence[str], switched: Set[RuleNumber] | None = None
    ) -> PreparedText:
        """`switched` promises that no other rule is ever off, so `consulted` may omit others."""


@dataclass(frozen=True, slots=True)
class UnlistedRules:
    file: str
    reason: str


@runtime_checkable
class PartlyRead(Protocol):
    """An engine that may run rules which it does not list, or leave some of its files unread."""

    def unlisted_rules(self) -> Sequence[UnlistedRules]: ...

    def unread_files(self) -> "Mapping[Path, Path | None]":
        """Files whose edits would not show, each with any built file that would show them."""


@dataclass(frozen=True, slots=True)
class Analysis:
    lemma: str
    tags: tuple[str, ...]
    """The part of speech comes first."""


class Lexicon(Protocol):
    """The source-language words of a pair."""

    def analyse(self, word: str) -> Sequence[Analysis]: ...

    def knows(self, word: str) -> bool:
        """Whether the pair can both analyse and translate the word."""
