"""Grammars as `cg-comp` writes them."""

import struct
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from transect.corpus.text import PathLike
from transect.engine.shallow.binary import Reader, reading
from transect.engine.shallow.grammar import model, tags
from transect.engine.shallow.grammar.model import (
    Context,
    Grammar,
    GrammarBuilder,
    GrammarRule,
    RulePlace,
    TagSet,
)
from transect.engine.shallow.grammar.tags import Tag, UnsupportedFeatureError

MAGIC = b"CG3B"

_Record = dict[str, Any]
_Trie = list[tuple[int, int, "_Trie"]]

_REVISIONS = range(13145, 13899)
_ACTIONS = {
    15: "ADD",
    16: "MAP",
    17: "REPLACE",
    18: "SELECT",
    19: "REMOVE",
    21: "APPEND",
    22: "SUBSTITUTE",
    45: "REMCOHORT",
    50: "ADDCOHORT AFTER",
    51: "ADDCOHORT BEFORE",
    60: "PROTECT",
}
_OPERATORS = {3: model.OR, 4: model.PLUS, 5: model.MINUS}
_OVERRIDES_POSITION, _MORE_FLAGS = 1 << 24, 1 << 31
_CONTEXT_FLAGS = sum(model.POSITION_LETTERS.values()) | model.NOT | model.NEGATE
_NOITERATE = 1 << 20
_RULE_FLAGS = 1 << 10 | 1 << 19 | _NOITERATE | 1 << 23  # KEEPORDER, ITERATE, and SUB:
_VARIABLE, _META, _CASELESS, _REGEX, _ANY, _VARSTRING, _SPECIAL, _VSTR = (
    1 << bit for bit in (3, 4, 11, 12, 15, 16, 20, 24)
)
_OTHER_TAG_TYPES = sum(1 << bit for bit in (1, 8, 9, 10, 13, 14, 17, 18, 19, 25))


def read_compiled(content: bytes, path: PathLike) -> Grammar:
    with reading(content, path, "a grammar compiled by cg-comp") as reader:
        try:
            return _Conversion(_Records(reader).file()).grammar()
        except (KeyError, RecursionError):
            raise ValueError("a reference leads nowhere") from None


class _Records:
    """A record is a mask, and then the fields whose bits are set, in the order given here."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def file(self) -> _Record:
        if self._reader.raw(4) != MAGIC:
            raise ValueError("another kind of file")
        if (revision := self._int()) not in _REVISIONS:
            raise UnsupportedFeatureError(f"revision {revision} of the compiled format")
        ints, pairs = self._list(self._int), self._list(lambda: self._reader.raw(8))
        return self._record(
            prefix=(1, self._string),
            first_part_is_main=(2, lambda: True),
            tags=(3, self._list(self._tag)),
            reopened_mappings=(4, ints),
            preferred_targets=(5, ints),
            parentheses=(6, pairs),
            anchors=(7, pairs),
            sets=(8, self._list(self._set)),
            delimiters=(9, self._int),
            soft_delimiters=(10, self._int),
            text_delimiters=(16, self._int),
            contexts=(11, self._list(self._context)),
            rules=(12, self._list(self._rule)),
        )

    def _record(self, **fields: tuple[int, Callable[[], Any]]) -> _Record:
        mask = self._int()
        return {name: read() for name, (bit, read) in fields.items() if mask >> bit & 1}

    def _int(self) -> int:
        return int.from_bytes(self._reader.raw(4))

    def _signed(self) -> int:
        return int(struct.unpack(">i", self._reader.raw(4))[0])

    def _string(self) -> str:
        return self._reader.raw(self._int()).decode()

    def _list(self, read: Callable[[], Any]) -> Callable[[], list[Any]]:
        return lambda: [read() for _ in range(self._int())]

    def _tag(self) -> _Record:
        return self._record(
            **{f"unused_{bit}": (bit, self._int) for bit in range(4)},
            type=(4, self._int),
            **{f"unused_{bit}": (bit, self._int) for bit in (5, 6, 7)},
            value=(12, lambda: self._reader.raw(12)),
            text=(8, self._string),
            expression=(9, self._string),
            sets=(10, self._list(self._int)),
            names=(11, self._list(self._string)),
            variable_value=(13, self._int),
        )

    def _trie(self) -> _Trie:
        return [(self._int(), self._reader.raw(1)[0], self._trie()) for _ in range(self._int())]

    def _set(self) -> _Record:
        return self._record(
            number=(0, self._int),
            type=(2, lambda: self._reader.raw(1)[0]),
            trie=(3, lambda: self._trie() + self._trie()),
            operators=(4, self._list(self._int)),
            operands=(5, self._list(self._int)),
            name=(6, self._string),
        )

    def _flags(self) -> int:
        flags = self._int()
        return flags ^ _MORE_FLAGS | self._int() << 32 if flags & _MORE_FLAGS else flags

    def _context(self) -> _Record:
        return self._record(
            hash=(0, self._int),
            flags=(1, self._flags),
            offset=(2, self._signed),
            template=(3, self._int),
            set=(4, self._int),
            line=(5, self._int),
            relation=(6, self._int),
            barrier=(7, self._int),
            careful_barrier=(8, self._int),
            part=(9, self._signed),
            alternatives=(10, self._list(self._int)),
            link=(11, self._int),
        )

    def _rule(self) -> _Record:
        rule = self._record(
            section=(0, self._signed),
            action=(1, self._int),
            line=(2, self._int),
            flags=(3, self._int),
            name=(4, self._string),
            target=(5, self._int),
            form=(6, self._int),
            **{f"unused_{bit}": (bit, self._int) for bit in (7, 8)},
            part=(9, self._int),
            first_auxiliary=(10, self._int),
            second_auxiliary=(11, self._int),
            added=(12, self._int),
            removed=(13, self._int),
            number=(14, self._int),
        )
        self._int(), self._list(self._int)()  # the contexts after TO
        return rule | {"contexts": self._list(self._int)()[::-1]}


class _Conversion:
    """Only what the rules use is converted, so what they do not use cannot be unsupported."""

    def __init__(self, file: _Record) -> None:
        self._file, self._builder = file, GrammarBuilder()
        self._contexts = {context["hash"]: context for context in file.get("contexts", ())}
        self._open_contexts: set[int] = set()
        self._tag, self._set, self._context = map(
            cache, (self._convert_tag, self._convert_set, self._convert_context)
        )

    def grammar(self) -> Grammar:
        file, builder = self._file, self._builder
        for feature in ("reopened_mappings", "preferred_targets", "parentheses", "text_delimiters"):
            if feature in file:
                raise UnsupportedFeatureError(feature.upper().replace("_", "-"))
        builder.mapping_prefix = file.get("prefix", "@")
        builder.first_part_is_main = "first_part_is_main" in file
        builder.delimiters = self._set(file.get("delimiters", 0))
        builder.soft_delimiters = self._set(file.get("soft_delimiters", 0))
        for rule in file.get("rules", ()):
            builder.rules.append(self._rule(rule))
            builder.places.append(RulePlace(rule.get("line", 0), rule.get("name", "")))
        return builder.grammar()

    def _rule(self, rule: _Record) -> GrammarRule:
        flags, part = rule.get("flags", 0), rule.get("part", 0)
        auxiliary = "first_auxiliary" in rule or "second_auxiliary" in rule
        if rule["action"] not in _ACTIONS or flags & ~_RULE_FLAGS or auxiliary:
            raise UnsupportedFeatureError(f"the rule on line {rule.get('line', 0)}")
        form = [self._builder.word_form_test(self._tag(rule["form"]))] if "form" in rule else []
        return GrammarRule(
            _ACTIONS[rule["action"]],
            rule.get("section", 0),
            self._set(rule["target"]),
            -(part & ~(1 << 31)) if part >> 31 else part,
            (*form, *map(self._context, rule["contexts"])),
            self._tag_list(rule.get("added", 0)),
            self._tag_list(rule.get("removed", 0)),
            iterates=not flags & _NOITERATE,
        )

    def _tag_list(self, number: int) -> tuple[int, ...]:
        def depth_first(trie: _Trie) -> Iterator[int]:
            for tag, _, children in trie:
                yield self._tag(tag)
                yield from depth_first(children)

        record = self._file["sets"][number] if number else {}
        if "operands" in record:
            raise UnsupportedFeatureError("adding or removing the tags of a SET")
        return tuple(tag for tag, _ in groupby(depth_first(record.get("trie", []))))

    def _convert_tag(self, number: int) -> int:
        record = self._file["tags"][number]
        kind, text = record.get("type", 0), record.get("text", "")
        caseless = bool(kind & _CASELESS)
        if kind & _OTHER_TAG_TYPES or "sets" in record:
            raise UnsupportedFeatureError(f"the tag {text}")
        if kind & _VARSTRING:
            suffix = ("r" if kind & _REGEX else "") + ("i" if caseless else "")
            tag = Tag(tags.VARSTRING, text if kind & _VSTR else text + suffix)
        elif kind & (1 | _ANY):
            tag = Tag(tags.ANYTHING, text)
        elif kind & _VARIABLE and not kind & _REGEX:
            tag = Tag(tags.VARIABLE, text)
        elif kind & _META and kind & _REGEX:
            tag = Tag(tags.BLANK_PATTERN, record["expression"], caseless)
        elif kind & (_META | _VARIABLE) or (kind & _SPECIAL and not kind & (_REGEX | _CASELESS)):
            raise UnsupportedFeatureError(f"the tag {text}")
        elif kind & _REGEX:
            anchored = record["expression"] == f"^{text}$"
            tag = Tag(tags.PATTERN, text if anchored else f"/{record['expression']}/", caseless)
        else:
            tag = Tag(tags.PLAIN, text, caseless)
        return self._builder.tag(tag)

    def _entries(self, trie: _Trie, before: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
        for tag, ends, children in trie:
            entry = (*before, self._tag(tag))
            if ends:
                yield entry
            yield from self._entries(children, entry)

    def _convert_set(self, number: int) -> int:
        if not number:
            return 0
        record = self._file["sets"][number]
        if not _OPERATORS.keys() >= set(record.get("operators", ())):
            raise UnsupportedFeatureError("the set operator ^")
        kind = record.get("type", 0)
        converted = TagSet(
            tuple(self._entries(record.get("trie", []))),
            tuple(map(self._set, record.get("operands", ()))),
            tuple(_OPERATORS[operator] for operator in record.get("operators", ())),
            model.SAME_ENTRY if kind & 4 else model.SAME_OPERAND if kind & 8 else "",
        )
        return self._builder.set(converted)

    def _convert_context(self, key: int) -> int:
        if not key:
            return 0
        record = self._contexts[key]
        flags = record.get("flags", 0)
        if flags & ~(_CONTEXT_FLAGS | _OVERRIDES_POSITION) or key in self._open_contexts:
            raise UnsupportedFeatureError(f"a context on line {record.get('line', 0)}")
        self._open_contexts.add(key)
        inner = [record["template"]] if "template" in record else record.get("alternatives", ())
        context = Context(
            flags & _CONTEXT_FLAGS,
            record.get("offset", 0),
            record.get("part", 0),
            self._set(record.get("set", 0)),
            self._set(record.get("barrier", 0)),
            self._set(record.get("careful_barrier", 0)),
            self._context(record.get("link", 0)),
            tuple(map(self._context, inner)),
        )
        self._open_contexts.remove(key)
        if inner:
            return self._builder.either(context, positioned=bool(flags & _OVERRIDES_POSITION))
        return self._builder.context(context)
