"""A dictionary in one direction, as flat strings that can be searched without being built upon.

lt-comp pairs the symbols of an entry's two sides from the left. Here each entry is a *chain*: a
string of those pairs, two characters each. Sorted chains are a trie as they stand, so nothing needs
determinising or minimising before the first word is looked up.
"""

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby

from transect.engine.shallow.sources.dix import PARAMETER, Call, Dictionary, Entry, Part, Sides
from transect.engine.shallow.sources.patterns import PatternAutomaton, PatternError
from transect.engine.shallow.sources.variants import Build, variety_marks
from transect.errors import InputError

# XML cannot hold control characters, and the last plane is for private use.
EMPTY, CALL, PATTERN, _BREAK = "\x00", "\x01", "\x02", "\x04"
FIRST_CODE = 0x100000
"""Tags, paradigms and patterns are each numbered from this character on."""

_TAG = re.compile(r"(<[^<>]*>)")
_TAG_OR_ESCAPE = re.compile(r"(<[^<>]*>|\\.)")
_UTF32 = f"utf-32-{sys.byteorder[0]}e"

Span = Sequence[int]
"""The first of some consecutive chains, and the one after the last."""


@dataclass
class Table:
    alphabet: str
    tags: list[str]
    """With their angle brackets."""
    chains: list[str] = field(default_factory=list)
    """In the order in which lt-comp would meet them."""
    entries: list[int] = field(default_factory=list)
    """Each chain's entry in the file. Copies of a metadix paradigm share entries."""
    weights: list[tuple[int, float]] = field(default_factory=list)
    paradigms: list[tuple[str, list[Span]]] = field(default_factory=list)
    sections: list[tuple[str, list[Span]]] = field(default_factory=list)
    """Named `id@type`, in order of name."""
    patterns: list[tuple[int, str]] = field(default_factory=list)
    """Each with the chain that holds it."""
    first_uses: dict[str, int] = field(default_factory=dict)
    """The first chain to use each pair, in order of use."""
    separable: bool = False
    repeating: list[str] = field(default_factory=list)
    """The pairs that may be followed again and again: wildcards that copy or delete."""
    marks: dict[tuple[str, str], int] = field(default_factory=dict)
    """How many entries have each mark of a variety, as its attribute and value."""

    def uses(self, chain: int) -> str:
        """The pairs of a chain, with each pattern's characters in its place."""
        text = self.chains[chain]
        if PATTERN not in text:
            return text
        return "".join(
            pair + "".join(c + c for c in PatternAutomaton(self.pattern(pair)).characters)
            if pair[0] == PATTERN
            else pair
            for pair in pairs_of(text)
        )

    def pattern(self, pair: str) -> str:
        return self.patterns[ord(pair[1]) - FIRST_CODE][1]

    def paradigm(self, pair: str) -> tuple[str, list[Span]]:
        return self.paradigms[ord(pair[1]) - FIRST_CODE]

    def spell(self, symbols: str) -> str:
        return symbols.translate(self._spellings)

    @cached_property
    def _spellings(self) -> dict[int, str]:
        return {ord(EMPTY): "", **dict(enumerate(self.tags, FIRST_CODE))}


def pairs_of(chain: str) -> Iterator[str]:
    return map(str.__add__, chain[::2], chain[1::2])


def find_pair(text: str, pair: str, start: int = 0) -> int:
    found = text.find(pair, start)
    while found > 0 and found % 2:
        found = text.find(pair, found + 1)
    return found


def make_table(dictionary: Dictionary, build: Build, above: Sequence[str] | None = None) -> Table:
    """With `above`, it is a part of a dictionary that has these paradigms and resolved `build`."""
    return _Compiler(dictionary, build, above).table


class _Compiler:
    def __init__(self, dictionary: Dictionary, build: Build, above: Sequence[str] | None) -> None:
        self._dictionary = dictionary
        marks = variety_marks(entry.attributes for entry in dictionary.entries())
        self._build = build.resolved_by(marks) if above is None else build
        self._tag_codes = {
            f"<{name}>": chr(code)
            for code, name in enumerate(dict.fromkeys(dictionary.symbols), FIRST_CODE)
        }
        self.table = Table(dictionary.alphabet, list(self._tag_codes), marks=marks)
        self._calls: dict[tuple[str, str], str] = {}
        """The character that numbers each paradigm, or nothing if none of its entries is kept."""
        self._lefts: list[str] = []
        self._rights: list[str] = []
        for code, name in enumerate(above or (), FIRST_CODE):
            self._calls[Call(name)] = chr(code)
            self.table.paradigms.append((name, []))
        for paradigm in dictionary.paradigms:
            self._add_paradigm(Call(paradigm.name), paradigm.entries)
        for call in self._copies() if above is None else ():
            for paradigm in dictionary.paradigms:
                if paradigm.name == call.paradigm:
                    self._add_paradigm(call, paradigm.entries)
        sections: dict[str, list[Span]] = {}
        for section in dictionary.sections:
            first, end = span = self._add_entries(section.entries, "")
            if first < end:
                sections.setdefault(f"{section.name}@{section.type}", []).append(span)
        self.table.sections = sorted(sections.items())
        self.table.chains = _interleaved(self._lefts, self._rights)
        if dictionary.separable:
            self._make_separable()
        find_first_uses(self.table)

    def _fault(self, entry: Entry, cause: str) -> InputError:
        return InputError(self._dictionary.path, cause, entry.line)

    def _make_separable(self) -> None:
        table, codes = self.table, self._tag_codes
        table.separable = True
        wildcards = codes["<ANY_CHAR>"], codes["<ANY_TAG>"]
        table.repeating = [reads + writes for reads in wildcards for writes in (reads, EMPTY)]
        # lsx-comp absorbs a wildcard into the same one before it.
        table.chains = [
            "".join(
                pair if pair in table.repeating else "".join(run)
                for pair, run in groupby(pairs_of(chain))
            )
            for chain in table.chains
        ]
        # An entry's last <d/> is optional, so each has a second chain with one more.
        weights = dict(table.weights)
        for _, spans in table.sections:
            first = len(table.chains)
            for chain in [number for span in spans for number in range(*span)]:
                if chain in weights:
                    table.weights.append((len(table.chains), weights[chain]))
                table.chains.append(table.chains[chain] + 2 * codes["<$>"])
                table.entries.append(table.entries[chain])
            spans.append((first, len(table.chains)))

    def _copies(self) -> list[Call]:
        """A metadix's paradigms with arguments, in the order in which its expansion writes them."""
        calls = {
            part
            for entry in self._dictionary.entries()
            for part in entry.parts
            if type(part) is Call and part.argument
        }
        return sorted(sorted(calls, reverse=True), key=lambda call: call.argument.startswith("<"))

    def _add_paradigm(self, call: Call, entries: list[Entry]) -> None:
        first, end = span = self._add_entries(entries, call.argument)
        earlier = self._calls.setdefault(call, "")
        if first < end:
            spans = self.table.paradigm(CALL + earlier)[1] if earlier else []
            self._calls[call] = chr(FIRST_CODE + len(self.table.paradigms))
            self.table.paradigms.append((call.paradigm + call.argument, [*spans, span]))

    def _add_entries(self, entries: list[Entry], argument: str) -> Span:
        kept = self._build.select(entries)
        sides = [part for entry in kept for part in entry.parts if type(part) is Sides]
        try:
            lefts = self._symbols([part[0] for part in sides], argument)
            rights = self._symbols([part[1] for part in sides], argument)
        except KeyError as error:
            raise self._undefined_tag(kept, argument, error.args[0]) from None
        if self._build.reverse:
            lefts, rights = rights, lefts
        padded = zip(
            map(str.ljust, lefts, map(len, rights), [EMPTY] * len(lefts)),
            map(str.ljust, rights, map(len, lefts), [EMPTY] * len(lefts)),
            strict=True,
        )
        first = len(self._lefts)
        for entry in kept:
            left = right = ""
            complete = True
            for part in entry.parts:
                reads, writes = next(padded) if type(part) is Sides else self._refer(entry, part)
                complete = complete and (bool(writes) or not reads)
                left += reads
                right += writes
            if complete:
                if "w" in entry.attributes:
                    self.table.weights.append((len(self._lefts), self._weight(entry)))
                self._lefts.append(left)
                self._rights.append(right)
                self.table.entries.append(entry.number)
        return first, len(self._lefts)

    def _symbols(self, sides: list[str], argument: str) -> list[str]:
        """The same sides with one character for each tag."""
        text = _BREAK.join(sides).replace(PARAMETER, argument)
        codes: Mapping[str, str] = self._tag_codes
        if "\\" in text:
            pieces = _TAG_OR_ESCAPE.split(text)
            codes = {**codes, "\\<": "<", "\\>": ">", "\\\\": "\\"}
        else:
            pieces = _TAG.split(text)
        pieces[1::2] = map(codes.__getitem__, pieces[1::2])
        return "".join(pieces).split(_BREAK) if sides else []

    def _undefined_tag(self, entries: list[Entry], argument: str, tag: str) -> InputError:
        cause = f'the symbol {tag} is not defined. Add <sdef n="{tag[1:-1]}"/> to <sdefs>.'
        if tag == argument:
            entries = list(self._dictionary.entries())
        return self._fault(
            next(e for e in entries if any(tag in text for part in e.parts for text in part)), cause
        )

    def _refer(self, entry: Entry, part: Part) -> tuple[str, str]:
        if isinstance(part, Call):
            if part not in self._calls:
                raise self._fault(
                    entry, f"no paradigm {part.paradigm!r} is defined above this entry."
                )
            return CALL, self._calls[part]
        try:
            PatternAutomaton(part[0])
        except PatternError as error:
            raise self._fault(entry, f"invalid regular expression: {error}.") from None
        self.table.patterns.append((len(self._lefts), part[0]))
        return PATTERN, chr(FIRST_CODE + len(self.table.patterns) - 1)

    def _weight(self, entry: Entry) -> float:
        try:
            weight = float(entry.attributes["w"])
        except ValueError:
            raise self._fault(entry, "the weight `w` must be a number, such as 0.5.") from None
        return weight * sum(type(part) is Sides for part in entry.parts)


def find_first_uses(table: Table) -> None:
    uses = table.chains.copy()
    for chain, _ in table.patterns:
        if chain < len(uses):
            uses[chain] = table.uses(chain)
    text, ends = "".join(uses), list(accumulate(map(len, uses)))
    position = 0
    for code in dict.fromkeys(memoryview(text.encode(_UTF32)).cast("Q")):
        pair = code.to_bytes(8, sys.byteorder).decode(_UTF32)
        position = find_pair(text, pair, position)
        table.first_uses[pair] = bisect_right(ends, position)


def _interleaved(lefts: list[str], rights: list[str]) -> list[str]:
    reads, writes = (array("I", _BREAK.join(side).encode(_UTF32)) for side in (lefts, rights))
    both = reads * 2
    both[::2], both[1::2] = reads, writes
    return str(both, _UTF32).split(_BREAK * 2) if lefts else []
