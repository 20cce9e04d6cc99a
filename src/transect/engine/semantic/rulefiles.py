"""Reading a rule file. Parsed lines are cached, so an edit costs only the lines that changed."""

import gzip
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from transect.cache import cache_directory
from transect.corpus.output import write_text
from transect.corpus.text import read_text
from transect.engine.semantic.folders import built_in_pairs, read_folder
from transect.engine.semantic.statements import (
    FORM,
    PARTS_OF_SPEECH,
    Effect,
    Piece,
    Statement,
    commonness,
    compact_json,
    is_word,
    word_key,
)
from transect.errors import InputError

_CACHE_FORMAT = 4
SHIPPED_LINES = f"parsed-{_CACHE_FORMAT}.json.gz"
_SEPARATOR = "\t"
_LETTERS = r"(?![A-Z]\b)[^\W\d_]+"
_PLAIN_ENTRY = re.compile(
    r'(?:([a-z]+(?:-[a-z]+)*)|([A-Z][a-z]+|"[A-Za-z]+(?:[ -][A-Za-z]+)*"))'
    rf"(?: ({'|'.join(PARTS_OF_SPEECH)}))? = ({_LETTERS})"
    rf"((?: @[a-z]+| [a-z]+={_LETTERS})*)"
)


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
            plain_entry(written) or known.get(written) or _parse(written, path, number)
        except InputError as error:
            faults.append(error)
    return faults


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for number, written in enumerate(map(str.rstrip, text.replace("\r", "\n").split("\n")), 1):
        if written and written.lstrip()[0] != "#":
            yield number, written


def parse_rules(text: str, path: Path, cached: bool = False) -> list[tuple[int, str, Line]]:
    shipped = _shipped(path.parent) if cached else {}
    known = _load_cache(path) if cached else {}
    lines, parsed = [], {}
    for number, written in _statements(text):
        line = shipped.get(written) or plain_entry(written)
        if line is None:
            line = parsed[written] = known.get(written) or _parse(written, path, number)
        lines.append((number, written, line))
    if cached and not parsed.keys() <= known.keys():
        with suppress(OSError, InputError):  # a cache that cannot be written only costs time
            write_text(_cache_file(path), _encode(parsed))
    return lines


def plain_entry(written: str) -> Line | None:
    """What `describe` gives for the commonest shape of line, without the cost of the grammar."""
    entry = _PLAIN_ENTRY.fullmatch(written)
    if entry is None:
        return None
    lemma, form, pos, text, settings = entry.groups()
    form = form and form.strip('"')
    mark = lemma or f"\\{FORM}{form}"
    tests = f'[true,["{mark}"]],[true,["{pos}"]]' if pos else f'[true,["{mark}"]]'
    effects, given = _plain_effects(settings)
    body = f'[[[{tests}],"",[],[],"",false],[["text","{text}",false,""]],0,{effects},[]]'
    return Line("entry", body, lemma or form.lower(), "", "", "", given)


@cache
def _plain_effects(settings: str) -> tuple[str, str]:
    """As JSON, and the names that they give."""
    effects = [
        Effect("set", name, [Piece("text", value)]) if value else Effect("add", name)
        for name, _, value in (each.partition("=") for each in settings.split())
    ]
    return compact_json(effects), _SEPARATOR.join(_names_given(effects))


def _names_given(effects: Sequence[Effect]) -> list[str]:
    marks = [effect.name for effect in effects if effect.kind in ("add", "relation")]
    return marks + [f"${effect.name}" for effect in effects if effect.kind == "set"]


def describe(kind: str, statement: Statement) -> Line:
    pattern = statement.pattern
    slots = [effect.name for effect in statement.effects if effect.kind in ("place", "fill")]
    marks = [mark for node in pattern.walk() for test in node.tests for mark in test.marks]
    effects = statement.effects
    pieces = [*(statement.translation or ()), *(p for effect in effects for p in effect.pieces)]
    tested = [mark for mark in marks if not is_word(mark) and mark not in PARTS_OF_SPEECH]
    tested += [effect.name for effect in effects if effect.kind == "remove"]
    tested += [f"${piece.value}" for piece in pieces if piece.kind == "attribute"]
    if kind == "entry":
        keys, words = [word_key(pattern.words[0])], []
    else:
        required = (test.marks for test in pattern.tests if test.wanted)
        keys = list(pattern.words or min(required, key=commonness, default=()))
        words = [mark for mark in marks if is_word(mark)]
    lists = keys, words, slots, tested, _names_given(effects)
    return Line(kind, statement.encode(), *map(_SEPARATOR.join, lists))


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
        return _decode(_cache_file(path).read_bytes())
    except (OSError, ValueError, TypeError):  # missing or damaged: the lines are parsed again
        return {}


@cache
def _shipped(folder: Path) -> dict[str, Line]:
    """A built-in pair comes with its lines parsed. Any that were edited since are just absent."""
    if folder not in built_in_pairs().values():
        return {}
    return _decode(gzip.decompress((folder / SHIPPED_LINES).read_bytes()))


def ship_parsed_lines() -> None:
    for folder in built_in_pairs().values():
        lines = {
            written: _parse(written, path, number)
            for path in read_folder(folder).files
            for number, written in _statements(read_text(path, "utf-8"))
            if not plain_entry(written)
        }
        (folder / SHIPPED_LINES).write_bytes(gzip.compress(_encode(lines).encode(), mtime=0))


def _encode(lines: dict[str, Line]) -> str:
    return compact_json([list(lines), *zip(*lines.values(), strict=True)])


def _decode(encoded: bytes) -> dict[str, Line]:
    texts, *columns = json.loads(encoded)
    return dict(zip(texts, map(Line._make, zip(*columns, strict=True)), strict=True))


if __name__ == "__main__":
    ship_parsed_lines()
