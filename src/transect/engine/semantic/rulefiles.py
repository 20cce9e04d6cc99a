"""Reading a rule file. Parsed lines are cached, so an edit costs only the lines that changed."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from transect.cache import cache_directory
from transect.corpus.output import write_text
from transect.corpus.text import read_text
from transect.engine.semantic.statements import (
    PARTS_OF_SPEECH,
    Pattern,
    Statement,
    is_word,
    word_key,
)
from transect.errors import InputError

_CACHE_FORMAT = 4
_SEPARATOR = "\t"


class Line(NamedTuple):
    """Enough to file a statement; its body is decoded only if a text needs it."""

    kind: str
    body: str
    keys: str
    """An entry's word, or the marks of which a rule's headword must have one."""
    words: str
    """The marks of the words that a rule names."""
    slots: str
    names_used: str
    """Classes, features, relations, tags and `$attributes`, which something must give."""
    names_given: str


def fields(joined: str) -> list[str]:
    return joined.split(_SEPARATOR) if joined else []


def read_rule_file(path: Path) -> list[tuple[int, str, Line]]:
    """The number, text and meaning of each line that says something."""
    return parse_rules(read_text(path, "utf-8"), path, cached=True)


def faults_in(path: Path) -> list[InputError]:
    """Every line that cannot be read, where reading the file stops at the first."""
    faults, known = [], _load_cache(path)
    for number, written in _statements(read_text(path, "utf-8")):
        try:
            known.get(written) or _parse(written, path, number)
        except InputError as error:
            faults.append(error)
    return faults


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for number, written in enumerate(map(str.rstrip, re.split("[\r\n]", text)), start=1):
        if written and written.lstrip()[0] != "#":
            yield number, written


def parse_rules(text: str, path: Path, cached: bool = False) -> list[tuple[int, str, Line]]:
    known = _load_cache(path) if cached else {}
    lines, changed = [], False
    for number, written in _statements(text):
        line = known.get(written)
        if line is None:
            line, changed = _parse(written, path, number), True
        lines.append((number, written, line))
    if cached and changed:
        _save_cache(path, {text: line for _, text, line in lines})
    return lines


def describe(kind: str, statement: Statement) -> Line:
    pattern = statement.pattern
    slots = [effect.name for effect in statement.effects if effect.kind in ("place", "fill")]
    marks = [mark for node in pattern.walk() for test in node.tests for mark in test.marks]
    effects = statement.effects
    pieces = [*(statement.translation or ()), *(p for effect in effects for p in effect.pieces)]
    tested = [mark for mark in marks if not is_word(mark) and mark not in PARTS_OF_SPEECH]
    tested += [effect.name for effect in effects if effect.kind == "remove"]
    tested += [f"${piece.value}" for piece in pieces if piece.kind == "attribute"]
    given = [effect.name for effect in effects if effect.kind in ("add", "relation")]
    given += [f"${effect.name}" for effect in effects if effect.kind == "set"]
    if kind == "entry":
        keys, words = [word_key(pattern.words[0])], []
    else:
        keys = list(pattern.words or rarest_test([pattern]))
        words = [mark for mark in marks if is_word(mark)]
    lists = keys, words, slots, tested, given
    return Line(kind, statement.encode(), *map(_SEPARATOR.join, lists))


def rarest_test(nodes: Sequence[Pattern]) -> Sequence[str]:
    """The marks, of which one is needed, that the fewest words are likely to have."""
    required = (test.marks for node in nodes for test in node.tests if test.wanted)
    return min(required, key=lambda marks: sum(map(_how_common, marks)), default=())


def _how_common(mark: str) -> int:
    return 1 if is_word(mark) else {"@": 10, ":": 20, "+": 30}.get(mark[0], 40)


def _parse(text: str, path: Path, number: int) -> Line:
    from transect.engine.semantic.rule_parser import LineError, parse_line

    try:
        return describe(*parse_line(text))
    except LineError as error:
        raise InputError(path, str(error), number, error.column) from None


def _cache_file(path: Path) -> Path:
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()[:32]
    return cache_directory("rules") / f"{name}-{_CACHE_FORMAT}.json"


def _load_cache(path: Path) -> dict[str, Line]:
    try:
        texts, *columns = json.loads(_cache_file(path).read_bytes())
        return dict(zip(texts, map(Line._make, zip(*columns, strict=True)), strict=True))
    except (OSError, ValueError, TypeError):  # missing or damaged: the lines are parsed again
        return {}


def _save_cache(path: Path, lines: dict[str, Line]) -> None:
    columns = [list(lines), *zip(*lines.values(), strict=True)]
    with suppress(OSError, InputError):  # a cache that cannot be written only costs time
        write_text(_cache_file(path), json.dumps(columns, ensure_ascii=False))
