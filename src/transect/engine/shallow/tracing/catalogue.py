"""A pair's entries and rules as `Rule`s, each described only when someone asks for it."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import overload

from lxml import etree

from transect.corpus.xml import Element
from transect.engine.rules import Rule, RuleNumber
from transect.engine.shallow.sources.lrx import Choice, SelectionRule, UnitPattern
from transect.engine.shallow.sources.places import Document, Place
from transect.engine.shallow.sources.table import CALL, PATTERN, Table, pairs_of

OPEN_CLASSES = frozenset(("n", "np", "adj", "adv", "vblex", "v", "abbr", "ij"))
_LEMMA_AND_CLASS = re.compile(r"([^<]*)(?:<([^>]*)>)?")
_WILDCARD = re.compile(r"<(ANY_CHAR|ANY_TAG|\$[_-]?)>")
_SHOWN_AS = {"ANY_CHAR": "*", "ANY_TAG": "<*>"}


class RuleFile:
    """The rules that one file gives to one stage."""

    kind: str

    def __init__(self, document: Document, stage: str, count: int) -> None:
        self.document, self.stage, self.count = document, stage, count

    def indexes(self) -> Sequence[int]:
        """For each rule as the stage runs it, the written one that it comes from."""
        return range(self.count)

    def _lines(self) -> Sequence[int]:
        """Where each rule starts."""
        raise NotImplementedError

    def _place(self, index: int) -> Place:
        raise NotImplementedError

    def _contents(self) -> Iterable[tuple[int, Hashable]]:
        """Each rule that may have a twin, with a value that is equal for twins."""
        raise NotImplementedError

    def _describe(self, index: int) -> tuple[str, str, str, bool]:
        """The rule's content, summary and headword, and whether it is basic."""
        raise NotImplementedError

    @cached_property
    def first_lines(self) -> Sequence[int]:
        return self._lines()

    def _starting_on(self, line: int) -> range:
        return range(bisect_left(self.first_lines, line), bisect_right(self.first_lines, line))

    def _shares_line(self, index: int) -> bool:
        return len(self._starting_on(self.first_lines[index])) > 1

    def path_of(self, index: int) -> Path:
        return self.document.path

    def by_path(self) -> dict[Path, Sequence[int]]:
        return {self.document.path: range(self.count)}

    def around(self, file_name: str, line: int) -> list[int]:
        if file_name != self.document.path.name:
            return []
        starting = self._starting_on(line)
        near = range(max(starting.start - 1, 0), starting.stop)
        return [index for index in near if self._place(index).last_line >= line]

    @cached_property
    def _repetitions(self) -> dict[int, int]:
        """How many earlier rules say the same."""
        seen: dict[Hashable, int] = {}
        repetitions = {}
        for index, content in self._contents():
            repetitions[index] = seen[content] = seen.get(content, -1) + 1
        return repetitions

    def rule(self, index: int) -> Rule:
        place, path = self._place(index), self.path_of(index)
        column = f":{place.column}" if self._shares_line(index) else ""
        content, summary, headword, basic = self._describe(index)
        return Rule(
            id=f"{path.name}:{place.line}{column}",
            path=str(path),
            line=place.line,
            kind=self.kind,
            text=place.text,
            basic=basic,
            key=f"{self.stage} {content} {self._repetitions.get(index, 0)}",
            last_line=place.last_line,
            headword=headword,
            stage=self.stage,
            summary=summary,
        )


class EntryFile(RuleFile):
    def __init__(self, document: Document, stage: str, kind: str, table: Table) -> None:
        self.kind = kind
        self._table = table
        first_chains = dict(zip(table.entries[::-1], range(len(table.entries))[::-1], strict=True))
        self.entries = sorted(first_chains)
        self._chains = [first_chains[entry] for entry in self.entries]
        groups = sorted(
            (span[0], name) for name, spans in table.paradigms + table.sections for span in spans
        )
        self._group_starts, self._group_names = [g[0] for g in groups], [g[1] for g in groups]
        self._first_section_chain = min((s[0][0] for _, s in table.sections), default=0)
        self._weights = dict(table.weights)
        super().__init__(document, stage, len(self.entries))

    def indexes(self) -> list[int]:
        """For each chain, the entry that it comes from."""
        index_of = {entry: index for index, entry in enumerate(self.entries)}
        return [index_of[entry] for entry in self._table.entries]

    def _lines(self) -> Sequence[int]:
        return list(map(self.document.lines("e").__getitem__, self.entries))

    def _place(self, index: int) -> Place:
        return self.document.place("e", self.entries[index])

    def _group(self, chain: int) -> str:
        return self._group_names[bisect_right(self._group_starts, chain) - 1]

    def _contents(self) -> Iterable[tuple[int, Hashable]]:
        chains = self._table.chains
        counts = Counter(chains)
        for index, number in enumerate(self._chains):
            if counts[chains[number]] > 1 or PATTERN in chains[number]:
                yield index, (self._group(number), self._sides(number), self._weights.get(number))

    def _sides(self, chain: int) -> tuple[str, str]:
        table, text = self._table, self._table.chains[chain]
        if CALL not in text and PATTERN not in text:
            return table.spell(text[::2]), table.spell(text[1::2])
        reads = writes = ""
        for pair in pairs_of(text):
            if pair[0] in (CALL, PATTERN):
                shown = (
                    f"[{table.paradigm(pair)[0]}]"
                    if pair[0] == CALL
                    else f"/{table.pattern(pair)}/"
                )
                reads, writes = reads + shown, writes + shown
            else:
                reads, writes = reads + pair[0], writes + pair[1]
        return table.spell(reads), table.spell(writes)

    def _example(self, chain: int) -> str:
        """The chain with the first entry of each paradigm written into it."""
        text = self._table.chains[chain]
        if CALL not in text:
            return text
        return "".join(
            self._example(self._table.paradigm(pair)[1][0][0]) if pair[0] == CALL else pair
            for pair in pairs_of(text)
        )

    def _describe(self, index: int) -> tuple[str, str, str, bool]:
        chain = self._chains[index]
        reads, writes = self._sides(chain)
        summary = reads or "∅" if reads == writes else f"{reads or '∅'} -> {writes or '∅'}"
        content = f"{self._group(chain)} {summary} {self._weights.get(chain, 0)}"
        if self.kind == "separable":
            summary = _WILDCARD.sub(lambda found: _SHOWN_AS.get(found[1], " "), summary).strip()
        example = self._example(chain)
        if chain < self._first_section_chain:
            return content, f"[{self._group(chain)}] {summary}", "", True
        if PATTERN in example:
            return content, summary, "", True
        lexical = self._table.spell(example[self.stage.startswith("analysis") :: 2])
        found = _LEMMA_AND_CLASS.match(lexical)
        assert found
        if self.kind == "separable":
            return content, " ".join(summary.split()), found[1], False
        return content, summary, found[1], found[2] not in OPEN_CLASSES


class SelectionFile(RuleFile):
    """A macro's call is a rule, and so is each rule in its definition, across all the calls."""

    kind = "selection"

    def __init__(self, document: Document, stage: str, rules: Sequence[SelectionRule]) -> None:
        self._made: dict[Place, list[SelectionRule]] = {}
        for rule in rules:
            for place in rule.places:
                self._made.setdefault(place, []).append(rule)
        self._places = sorted(self._made)
        index_of = {place: index for index, place in enumerate(self._places)}
        self.written = [tuple(index_of[place] for place in rule.places) for rule in rules]
        """For each compiled rule, the written ones that it needs."""
        super().__init__(document, stage, len(self._places))

    def _lines(self) -> Sequence[int]:
        return [place.line for place in self._places]

    def _place(self, index: int) -> Place:
        return self._places[index]

    def _contents(self) -> Iterable[tuple[int, Hashable]]:
        outlines = [_outline(place, self._made[place]) for place in self._places]
        counts = Counter(outlines)
        return ((n, self._content(n)) for n, each in enumerate(outlines) if counts[each] > 1)

    def _content(self, index: int) -> str:
        rules = self._made[self._places[index]]
        if len(rules[0].places) > 1:  # an edit to a definition is not one to each of its calls
            return _digest(" ".join(self._places[index].text.split()))
        return _digest(repr([(rule.weight, rule.items) for rule in rules]))

    def _describe(self, index: int) -> tuple[str, str, str, bool]:
        place = self._places[index]
        rules = self._made[place]
        matches = list(rules[0].matches())
        acting = [(match.source, match.operation) for match in matches if match.operation]
        summary = "; ".join(
            f"{_shown(source)}: {operation.name} {_shown(operation.translation)}"
            for source, operation in dict.fromkeys(acting)
        )
        if context := dict.fromkeys(_shown(m.source) for m in matches if not m.operation):
            summary += f", near {', '.join(context)}"
        if place != rules[0].place:
            return self._content(index), f"in a macro, such as {summary}", "", True
        headword = next((s.value for s, _ in acting if s.test == "lemma" and s.value != "*"), "")
        return self._content(index), summary, headword, False


def _outline(place: Place, rules: Sequence[SelectionRule]) -> Hashable:
    """Equal for twins, and quicker to find than a rule's whole content."""
    if len(rules[0].places) > 1:
        return " ".join(place.text.split())
    return tuple(len(i.options) if isinstance(i, Choice) else i for i in rules[0].items)


class TransferFile(RuleFile):
    kind = "transfer"

    @cached_property
    def _elements(self) -> list[Element]:
        return list(self.document.parse().iter("rule"))

    @cached_property
    def _digests(self) -> list[str]:
        return list(map(element_digest, self._elements))

    def always_written(self, index: int) -> frozenset[int]:
        """The places in a first-stage rule's pattern, from 0, whose lemma every branch writes."""
        rule = self._elements[index]
        is_first_stage = rule.getroottree().getroot().tag == "transfer"
        return _lemmas_written(rule) if is_first_stage else frozenset()

    def _lines(self) -> Sequence[int]:
        self.document.require_placed("rule", self.count)
        return self.document.lines("rule")

    def _place(self, index: int) -> Place:
        return self.document.place("rule", index)

    def _contents(self) -> Iterable[tuple[int, Hashable]]:
        return enumerate(self._digests)

    def _describe(self, index: int) -> tuple[str, str, str, bool]:
        rule = self._elements[index]
        pattern = " ".join(item.get("n", "") for item in rule.iter("pattern-item"))
        comment = " ".join((rule.get("comment") or rule.get("c") or "").split())
        return self._digests[index], f"{pattern} ({comment})" if comment else pattern, "", True


def _lemmas_written(element: Element) -> frozenset[int]:
    children = list(element.iterchildren(etree.Element))
    if element.tag == "lu":
        return frozenset(
            int(position) - 1
            for clip in children[:1]
            if clip.get("part") in ("lem", "lemh", "whole")
            and (position := clip.get("pos", "")).isdecimal()
        )
    found = [_lemmas_written(child) for child in children]
    if element.tag != "choose":
        return frozenset().union(*found)
    is_exhaustive = element.find("otherwise") is not None
    return frozenset.intersection(*found) if is_exhaustive else frozenset()


class Catalogue(Sequence[Rule]):
    def __init__(self) -> None:
        self.files: list[RuleFile] = []
        self._firsts = [0]
        self._described: dict[RuleNumber, Rule] = {}

    def add(self, file: RuleFile) -> range:
        """The numbers that its rules get."""
        self.files.append(file)
        self._firsts.append(self._firsts[-1] + file.count)
        return range(*self._firsts[-2:])

    def around(self, file_name: str, line: int) -> list[RuleNumber]:
        return [
            first + index
            for first, file in zip(self._firsts, self.files, strict=False)
            for index in file.around(file_name, line)
        ]

    def by_file(self) -> dict[str, list[RuleNumber]]:
        numbers: dict[str, list[RuleNumber]] = {}
        for first, file in zip(self._firsts, self.files, strict=False):
            for path, indexes in file.by_path().items():
                numbers.setdefault(str(path), []).extend(map(first.__add__, indexes))
        return numbers

    def layout(self, path: str) -> tuple[bytes, Sequence[int]] | None:
        files = [file for file in self.files if str(file.document.path) == path]
        if len(files) != 1 or not files[0].document.content:
            return None
        return files[0].document.content, files[0].first_lines

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, number: int) -> Rule: ...
    @overload
    def __getitem__(self, number: slice) -> list[Rule]: ...
    def __getitem__(self, number: int | slice) -> Rule | list[Rule]:
        chosen = range(len(self))[number]
        if isinstance(chosen, range):
            return [self[n] for n in chosen]
        if chosen not in self._described:
            position = bisect_right(self._firsts, chosen) - 1
            self._described[chosen] = self.files[position].rule(chosen - self._firsts[position])
        return self._described[chosen]


def element_digest(element: Element) -> str:
    """Blind to layout and comments, in tags or in attributes."""
    parts = [
        (e.tag, len(e), sorted(item for item in e.items() if item[0] not in ("c", "comment")))
        for e in element.iter(etree.Element)
    ]
    return _digest(repr(parts))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def _shown(pattern: UnitPattern) -> str:
    lemma = {"suffix": "*{}", "contains": "*{}*"}.get(pattern.test, "{}").format(pattern.value)
    tags = "".join(f"<{tag}>" for tag in pattern.tags if tag not in ("*", "+", "?"))
    return tags if lemma == "*" and tags else lemma + tags
