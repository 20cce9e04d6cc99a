"""A grammar as data, the same whether it was compiled or is read from source."""

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from transect.engine.shallow.grammar.tags import Tag, UnsupportedFeatureError

Item = TypeVar("Item")

OR, PLUS, MINUS = "OR", "+", "-"
SAME_ENTRY, SAME_OPERAND = "$$", "&&"

# A context's flags, at the bits that compiled files give them.
CAREFUL, NEGATE, NOT, SCAN, SCAN_ALL, ABSOLUTE, SPAN_RIGHT, SPAN_LEFT, SPAN_BOTH = (
    1 << bit for bit in range(9)
)
NO_ORIGIN, ATTACH, OWN_READING = 1 << 13, 1 << 27, 1 << 40
POSITION_LETTERS = {
    "@": ABSOLUTE,
    "**": SCAN_ALL,
    "*": SCAN,
    "C": CAREFUL,
    ">": SPAN_RIGHT,
    "<": SPAN_LEFT,
    "W": SPAN_BOTH,
    "O": NO_ORIGIN,
    "A": ATTACH,
    "T": OWN_READING,
}

POOLED = 32767
"""The sub-reading `/*`: all parts' tags together."""

BEFORE_SECTIONS, AFTER_SECTIONS, NULL_SECTION = -1, -2, -3
CHOOSING = ("SELECT", "REMOVE")
MAPPING = ("ADD", "MAP", "REPLACE")


class TagSet(NamedTuple):
    """A list of entries, or other sets joined by operators, or one set to be unified."""

    entries: tuple[tuple[int, ...], ...] = ()
    operands: tuple[int, ...] = ()
    operators: tuple[str, ...] = ()
    unification: str = ""

    def terms(self) -> list[list[tuple[bool, int]]]:
        """The alternatives. Each lists sets, and whether a reading must match or must not."""
        terms: list[list[tuple[bool, int]]] = []
        for operator, operand in zip((OR, *self.operators), self.operands, strict=False):
            if operator == OR:
                terms.append([])
            terms[-1].append((operator != MINUS, operand))
        return terms


class Context(NamedTuple):
    """A test of one position. With `alternatives`, only the flag NEGATE counts beside them."""

    flags: int = 0
    offset: int = 0
    part: int = 0
    set: int = 0
    barrier: int = 0
    careful_barrier: int = 0
    link: int = 0
    alternatives: tuple[int, ...] = ()


class GrammarRule(NamedTuple):
    action: str
    section: int
    target: int
    part: int
    contexts: tuple[int, ...]
    added: tuple[int, ...]
    removed: tuple[int, ...]
    iterates: bool
    """Whether a change by this rule makes its section run again."""


class RulePlace(NamedTuple):
    line: int
    name: str
    file: int = 0
    """Which of a source's files, counting those that it includes."""
    column: int = 0
    text: str = ""
    """Empty in a compiled grammar, as is the column."""


class Grammar(NamedTuple):
    """Sets and contexts refer to earlier ones by number. Number 0 means none."""

    tags: list[Tag]
    sets: list[TagSet]
    contexts: list[Context]
    rules: list[GrammarRule]
    places: list[RulePlace]
    delimiters: int
    soft_delimiters: int
    mapping_prefix: str
    first_part_is_main: bool

    def within(self, context: int) -> Iterator[Context]:
        """The context, with its links and alternatives at any depth."""
        if context:
            found = self.contexts[context]
            yield found
            for inner in (*found.alternatives, found.link):
                yield from self.within(inner)

    def plain(self) -> tuple[Any, ...]:
        """For the disk cache, which holds no classes."""
        return (*(list(map(tuple, table)) for table in self[:5]), *self[5:])

    @classmethod
    def from_plain(cls, values: tuple[Any, ...]) -> "Grammar":
        classes: tuple[Any, ...] = (Tag, TagSet, Context, GrammarRule, RulePlace)
        tables = (list(map(c._make, rows)) for c, rows in zip(classes, values, strict=False))
        return cls._make((*tables, *values[5:]))


class Numbering(Generic[Item]):
    """Gives equal items one number."""

    def __init__(self, *first: Item) -> None:
        self.items = list(first)
        self._numbers: dict[Item, int] = {}

    def __call__(self, item: Item) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


class GrammarBuilder:
    """Templates are written out here, so that nothing later needs to know of them."""

    def __init__(self) -> None:
        self.tag: Numbering[Tag] = Numbering()
        self.set = Numbering(TagSet())
        self.context = Numbering(Context())
        self.rules: list[GrammarRule] = []
        self.places: list[RulePlace] = []
        self.delimiters = self.soft_delimiters = 0
        self.mapping_prefix = "@"
        self.first_part_is_main = False

    def word_form_test(self, tag: int) -> int:
        """A rule for one word form is a rule with one more context."""
        return self.context(Context(set=self.set(TagSet(((tag,),)))))

    def either(self, outer: Context, positioned: bool) -> int:
        """A template's use, or contexts joined by OR. `outer` may have a link and a position."""
        alternatives = outer.alternatives
        if positioned:
            alternatives = tuple(self._moved(inner, outer) for inner in alternatives)
        alternatives = tuple(self._linked(inner, outer.link) for inner in alternatives)
        if outer.flags & NOT and not outer.link:  # `cg-proc` lets this pass whatever is there
            alternatives += (self.context(Context(NOT)),)
        if len(alternatives) == 1 and not outer.flags & NEGATE:
            return alternatives[0]
        return self.context(Context(outer.flags & NEGATE, alternatives=alternatives))

    def _linked(self, number: int, link: int) -> int:
        if not number or not link:
            return number or link
        context = self.context.items[number]
        if context.alternatives:
            linked = tuple(self._linked(inner, link) for inner in context.alternatives)
            return self.context(context._replace(alternatives=linked))
        return self.context(context._replace(link=self._linked(context.link, link)))

    def _moved(self, number: int, outer: Context) -> int:
        """The position and barriers replace the first test's. A plain offset scans, like `**`."""
        context = self.context.items[number]
        if context.alternatives:
            moved = tuple(self._moved(inner, outer) for inner in context.alternatives)
            return self.context(context._replace(alternatives=moved))
        flags = outer.flags & ~(NOT | NEGATE)
        if outer.offset and not flags & (SCAN | ABSOLUTE):
            flags |= SCAN_ALL
            linked = context
            while linked.link:
                linked = self.context.items[linked.link]
                # `cg-proc` then checks where the match ends, in a way that is not known.
                if linked.alternatives or linked.offset * outer.offset < 0:
                    raise UnsupportedFeatureError("a template that leads back to the word")
        placed = outer._replace(flags=flags, alternatives=())
        return self.context(placed._replace(part=context.part, set=context.set, link=context.link))

    def grammar(self) -> Grammar:
        return Grammar(
            self.tag.items,
            self.set.items,
            self.context.items,
            self.rules,
            self.places,
            self.delimiters,
            self.soft_delimiters,
            self.mapping_prefix,
            self.first_part_is_main,
        )
