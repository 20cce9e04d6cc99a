"""Lexical-selection rules (`.lrx`) as plain values, with their macros and sequences written out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from transect.corpus.text import normalise
from transect.corpus.xml import Element, line_of
from transect.engine.shallow.sources.metalrx import LONGEST_REPEAT, plain_rules
from transect.engine.shallow.sources.places import Document, Place
from transect.errors import InputError

LEMMA_TESTS = ("lemma", "suffix", "contains", "case")
_CASES = ("aa", "Aa", "AA")
_MOST_ITEMS_IN_RULE = 20_000
_DEEPEST_CALLS = 100


@dataclass(frozen=True, slots=True)
class UnitPattern:
    test: str
    """One of `LEMMA_TESTS`."""
    value: str
    tags: tuple[str, ...]
    """Names, or `+` for one or more tags, `*` for any number and `?` for exactly one."""


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    """`select` or `remove`."""
    translation: UnitPattern


@dataclass(frozen=True, slots=True)
class Match:
    source: UnitPattern
    operation: Operation | None


@dataclass(frozen=True, slots=True)
class Choice:
    """`<or>`, and `<repeat>` as the choice among its lengths."""

    options: tuple[tuple["Item", ...], ...]


@dataclass(frozen=True, slots=True)
class Begin:
    """The start of the text."""


Item = Match | Choice | Begin


@dataclass(frozen=True, slots=True)
class SelectionRule:
    places: tuple[Place, ...]
    """Of each `<macro>` call that made the rule, outermost first, and then of the `<rule>`."""
    weight: float
    items: tuple[Item, ...]

    @property
    def place(self) -> Place:
        return self.places[0]

    def matches(self) -> Iterator[Match]:
        return _matches(self.items)


@dataclass(frozen=True, slots=True)
class _Arguments:
    values: Sequence[str] = ()
    items: Sequence[tuple[Item, ...]] = ()
    callers: tuple[str, ...] = ()


def read_selection_rules(document: Document) -> list[SelectionRule]:
    return list(_Reader(document).rules())


def _matches(items: tuple[Item, ...]) -> Iterator[Match]:
    for item in items:
        if isinstance(item, Match):
            yield item
        elif isinstance(item, Choice):
            for option in item.options:
                yield from _matches(option)


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._root = root = document.parse()
        if root.tag not in ("lrx", "rules", "metalrx"):
            raise self._fault(root, f"expected <rules>, <lrx> or <metalrx>, found <{root.tag}>.")
        self._star = "*" if any(e.get("glob") == "star" for e in root.iter("lrx", "rules")) else "+"
        self._definitions = {(e.tag, e.get("n")): e for e in root.iter("def-seq", "def-macro")}
        self._expanding, self._room = root, _MOST_ITEMS_IN_RULE
        self._sequences: dict[Element, tuple[tuple[Item, ...], int]] = {}
        """Each with the room that it takes."""
        self._patterns: dict[tuple[Any, ...], UnitPattern] = {}

    def rules(self) -> Iterator[SelectionRule]:
        places = self._document.places_by_element(self._root, "rule", "macro")
        for callers, element in self._outermost():
            self._expanding, self._room = element, _MOST_ITEMS_IN_RULE
            for inner, weight, items in self._expand(element, _Arguments()):
                yield SelectionRule(tuple(places[e] for e in callers or inner), weight, items)

    def _outermost(self) -> Iterator[tuple[list[Element], Element]]:
        """The rules and macro calls. Those of a `.metalrx` come after what they were made from."""
        if self._root.tag == "metalrx" or self._document.path.suffix == ".metalrx":
            yield from plain_rules(self._root, self._document.path)
            return
        for group in self._root.iter("rules"):
            yield from (([], each) for each in group if each.tag not in ("def-seqs", "def-macros"))

    def _fault(self, element: Element, cause: str) -> InputError:
        return InputError(self._document.path, cause, line_of(element))

    def _spend(self, items: int = 1) -> None:
        self._room -= items
        if self._room < 0:
            cause = f"this rule expands to more than {_MOST_ITEMS_IN_RULE:,} items."
            raise self._fault(self._expanding, cause)

    def _misplaced(self, element: Element) -> InputError:
        parent = next(element.iterancestors())
        return self._fault(element, f"<{element.tag}> does not belong inside <{parent.tag}>.")

    def _value(self, element: Element, name: str, arguments: _Arguments) -> str | None:
        """An attribute, which inside a macro may name one of its arguments instead."""
        if (position := element.get(f"p{name}")) is not None:
            return arguments.values[self._index(element, position, len(arguments.values))]
        value = element.get(name)
        return value and normalise(value)

    def _index(self, element: Element, position: str | None, count: int) -> int:
        if position not in [str(number) for number in range(1, count + 1)]:
            raise self._fault(element, f"there is no macro argument {position} here.")
        return int(position or 0) - 1

    def _definition(self, element: Element, arguments: _Arguments) -> tuple[Element, str]:
        name = self._value(element, "n", arguments)
        definition = self._definitions.get((f"def-{element.tag}", name))
        if definition is None:
            raise self._fault(element, f"there is no <def-{element.tag}> named {name!r}.")
        if (caller := f"{element.tag} {name}") in arguments.callers:
            raise self._fault(element, f"{name!r} refers to itself.")
        if len(arguments.callers) > _DEEPEST_CALLS:
            raise self._fault(element, f"calls are nested more than {_DEEPEST_CALLS} deep.")
        self._spend()
        return definition, caller

    def _expand(
        self, element: Element, arguments: _Arguments
    ) -> Iterator[tuple[list[Element], float, tuple[Item, ...]]]:
        if element.tag == "rule":
            try:
                weight = float(self._value(element, "weight", arguments) or 1)
            except ValueError:
                raise self._fault(element, "a weight must be a number, such as 0.5.") from None
            yield [element], weight, self._items(element, arguments)
        elif element.tag == "macro":
            definition, caller = self._definition(element, arguments)
            given = [(self._value(child, "v", arguments), child) for child in element]
            inner = _Arguments(
                [value for value, _ in given if value is not None],
                [self._items(child, arguments) for value, child in given if value is None],
                (*arguments.callers, caller),
            )
            for child in definition:
                for elements, weight, items in self._expand(child, inner):
                    yield [element, *elements], weight, items
        else:
            raise self._misplaced(element)

    def _items(self, parent: Element, arguments: _Arguments) -> tuple[Item, ...]:
        return tuple(item for child in parent for item in self._item(child, arguments))

    def _item(self, element: Element, arguments: _Arguments) -> tuple[Item, ...]:
        self._spend()
        match element.tag:
            case "match":
                if len(element) > 1:
                    raise self._fault(element[1], "a <match> takes one <select> or <remove>.")
                operation = self._operation(element[0], arguments) if len(element) else None
                return (Match(self._pattern(element, arguments), operation),)
            case "or" if not len(element):  # as when a `.metalrx` rule loses its sequences
                return ()
            case "or":
                return (Choice(tuple(self._item(child, arguments) for child in element)),)
            case "repeat":
                room, lengths = self._room, self._lengths(element, arguments)
                body = self._items(element, arguments)
                self._spend((room - self._room) * sum(lengths))
                return (Choice(tuple(body * n for n in lengths)),)
            case "seq":
                definition, caller = self._definition(element, arguments)
                return self._sequence(definition, (*arguments.callers, caller))
            case "param":
                position = self._value(element, "n", arguments)
                given = arguments.items[self._index(element, position, len(arguments.items))]
                self._spend(sum(1 for _ in _matches(given)) + len(given))
                return given
            case "begin":
                return (Begin(),)
        raise self._misplaced(element)

    def _sequence(self, definition: Element, callers: tuple[str, ...]) -> tuple[Item, ...]:
        if definition in self._sequences:
            self._spend(self._sequences[definition][1])
        else:
            room, items = self._room, self._items(definition, _Arguments(callers=callers))
            self._sequences[definition] = items, room - self._room
        return self._sequences[definition][0]

    def _lengths(self, element: Element, arguments: _Arguments) -> range:
        least, most = (self._value(element, name, arguments) or "" for name in ("from", "upto"))
        if not (
            least.isdecimal() and most.isdecimal() and int(least) <= int(most) <= LONGEST_REPEAT
        ):
            raise self._fault(element, f"<repeat> needs 0 <= from <= upto <= {LONGEST_REPEAT}.")
        return range(int(least), int(most) + 1)

    def _operation(self, element: Element, arguments: _Arguments) -> Operation:
        if element.tag not in ("select", "remove"):
            raise self._misplaced(element)
        return Operation(element.tag, self._pattern(element, arguments))

    def _pattern(self, element: Element, arguments: _Arguments) -> UnitPattern:
        key = (*element.items(), *arguments.values)
        if key not in self._patterns:
            self._patterns[key] = self._read_pattern(element, arguments)
        return self._patterns[key]

    def _read_pattern(self, element: Element, arguments: _Arguments) -> UnitPattern:
        values = ((test, self._value(element, test, arguments)) for test in LEMMA_TESTS)
        tests = [(test, value) for test, value in values if value not in (None, "*")]
        if len(tests) > 1:
            raise self._fault(element, f"give only one of {', '.join(LEMMA_TESTS)}.")
        test, value = tests[0] if tests else ("lemma", "*")
        if test == "case" and value not in _CASES:
            raise self._fault(element, f"`case` is one of {', '.join(_CASES)}.")
        written = self._value(element, "tags", arguments)
        tags = ("*" if written is None else written).split(".")
        return UnitPattern(
            test, value or "", tuple(self._star if tag == "*" else tag for tag in tags if tag)
        )
