"""Lists and sets as a grammar's source writes them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from transect.engine.shallow.grammar import model, tags
from transect.engine.shallow.grammar.model import GrammarBuilder, TagSet
from transect.engine.shallow.grammar.patterns import has_groups
from transect.engine.shallow.grammar.scanner import Scanner
from transect.engine.shallow.grammar.tag_hashes import tag_hash
from transect.engine.shallow.grammar.tags import UnsupportedFeatureError, read_tag

_Entry = tuple[int, ...]

_OPERATOR = re.compile(r"(?i:OR)(?=[\s(])|[|+\-^\\∩∆](?=[\s(])")
_NAME = re.compile(r"(?:\\.|[^\s\\#();])*(?:\\.|[^\s\\#();,\]])")
_JOINING = {"OR": model.OR, "|": model.OR, "+": model.PLUS, "-": model.MINUS}


class SetSyntax:
    def __init__(self, builder: GrammarBuilder) -> None:
        self._builder = builder
        self._named: dict[str, tuple[int, str]] = {}
        """Each name's set, and where it was defined."""
        self._tags: dict[str, int] = {}

    def define(self, name: str, number: int, scanner: Scanner, position: int) -> None:
        place = f"{scanner.path.name}:{scanner.place(position)[0]}"
        earlier, earlier_place = self._named.setdefault(name, (number, place))
        if earlier != number:
            raise scanner.error(f"the set {name} is already defined at {earlier_place}.", position)

    def extend(self, name: str, added: int, scanner: Scanner, position: int) -> None:
        """`LIST name += ...`, which earlier uses of the name do not see."""
        earlier = self._named_set(name, scanner, position)
        self._named[name] = self._joined([earlier, added], [model.OR]), self._named[name][1]

    def forget(self, name: str) -> None:
        self._named.pop(name, None)

    def tag(self, scanner: Scanner) -> int:
        written = scanner.tag()
        if written not in self._tags:
            tag = read_tag(written)
            try:
                has_groups(tag)
            except ValueError as error:
                raise scanner.error(f"{written} is not a valid pattern: {error}.") from None
            self._tags[written] = self._builder.tag(tag)
        return self._tags[written]

    def _entry(self, scanner: Scanner) -> _Entry:
        """After its opening bracket."""
        entry = [self.tag(scanner)]
        while not scanner.take(")"):
            if scanner.next_char in ("", ";"):
                raise scanner.unexpected('")"')
            entry.append(self.tag(scanner))
        return tuple(entry)

    def tag_list(self, scanner: Scanner) -> int:
        """Up to and with the semicolon."""
        entries: list[_Entry] = []
        while not (entries and scanner.take(";")):
            entries.append(self._entry(scanner) if scanner.take("(") else (self.tag(scanner),))
        return self._list(entries)

    def _list(self, entries: Iterable[_Entry]) -> int:
        """In the order that `cg-comp` stores them, which decides what `$$` binds to."""
        known = self._builder.tag.items
        distinct = {frozenset(entry) for entry in entries}
        uses = Counter(tag for entry in distinct for tag in entry)
        hashes = {tag: (tag_hash(known[tag].text), known[tag]) for tag in uses}
        ordered = [tuple(sorted(e, key=lambda tag: (-uses[tag], hashes[tag]))) for e in distinct]
        ordered.sort(key=lambda entry: (self._is_special(entry), [hashes[tag] for tag in entry]))
        return self._builder.set(TagSet(tuple(ordered)))

    def _is_special(self, entry: _Entry) -> bool:
        known = self._builder.tag.items
        return any(known[tag].kind != tags.PLAIN or known[tag].caseless for tag in entry)

    def expression(self, scanner: Scanner) -> int:
        operands, operators = [self.operand(scanner)], []
        while found := scanner.match(_OPERATOR):
            operator = found[0].upper()
            if operator == "^":
                raise UnsupportedFeatureError("the set operator ^")
            operand = self.operand(scanner)
            if operator in _JOINING:
                operators.append(_JOINING[operator])
                operands.append(operand)
            else:
                left, right = (
                    set(map(frozenset, self._entries(n))) for n in (operands[-1], operand)
                )
                kept = {"\\": left - right, "∩": left & right, "∆": left ^ right}[operator]
                operands[-1] = self._list(map(tuple, kept))
        return self._joined(operands, operators)

    def _joined(self, operands: list[int], operators: list[str]) -> int:
        if not operators:
            return operands[0]
        lists = [self._builder.set.items[operand].entries for operand in operands]
        # `cg-comp` makes one list of these, which matters to `$$` and `&&`.
        if set(operators) == {model.OR} and all(len(entries) == 1 for entries in lists):
            return self._list(entries[0] for entries in lists)
        return self._builder.set(TagSet((), tuple(operands), tuple(operators)))

    def operand(self, scanner: Scanner) -> int:
        if scanner.take("("):
            return self._builder.set(TagSet((self._entry(scanner),)))
        if not (found := scanner.match(_NAME)):
            raise scanner.unexpected("a set")
        name = found[0]
        if name.startswith((model.SAME_ENTRY, model.SAME_OPERAND)):
            inner = self._named_set(name[2:], scanner, found.start())
            return self._builder.set(TagSet(operands=(inner,), unification=name[:2]))
        return self._named_set(name, scanner, found.start())

    def _named_set(self, name: str, scanner: Scanner, position: int) -> int:
        if name in self._named:
            return self._named[name][0]
        if name.startswith("_"):
            read_tag(name)  # raises for a built-in set such as _TARGET_
        raise scanner.error(f"the set {name[:40]} is not defined above this line.", position)

    def _entries(self, number: int) -> Iterator[_Entry]:
        tag_set = self._builder.set.items[number]
        yield from tag_set.entries
        for operand in tag_set.operands:
            yield from self._entries(operand)

    def tags_of(self, scanner: Scanner) -> tuple[int, ...]:
        """Tags to add or remove. Entries that start alike give those tags once."""
        tag_set = self._builder.set.items[self.operand(scanner)]
        if tag_set.operands:
            raise UnsupportedFeatureError("adding or removing the tags of a SET")
        starts = (entry[:size] for entry in tag_set.entries for size in range(1, len(entry) + 1))
        return tuple(tag for tag, _ in groupby(start[-1] for start in dict.fromkeys(starts)))
