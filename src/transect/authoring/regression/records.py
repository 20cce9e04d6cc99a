"""The files of inputs, expected outputs and gold outputs."""

import hashlib
import re
from base64 import urlsafe_b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from transect.corpus.text import normalise, read_bytes, read_text
from transect.errors import InputError

RECORD = re.compile(r"\[([\w-]{12})(?:#\d+)?\](.*?)\[/\1\]", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)#.*")
_CONFLICT = re.compile(r"^<{7}( .*)?$", re.MULTILINE)
_OPTION_END = "[/option]"
_BYTE_ORDER_MARK = "\ufeff"


class Input(NamedTuple):
    hash: str
    line: int
    text: str
    """In Apertium's stream format, since no deformatter runs."""


def read_inputs(path: Path) -> list[Input]:
    """A line that comes again is one test, with its first line number."""
    text = read_text(path, "utf-8")
    # The hash is that of the text as saved, which may not be in NFC.
    saved = read_bytes(path).decode("utf-8", "replace").replace("\r\n", "\n")
    if normalise(saved.removeprefix(_BYTE_ORDER_MARK)) == text:
        text = saved
    found: dict[str, Input] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        content = _COMMENT.sub("", line).replace("\\#", "").replace("\\n", "\n").strip()
        if clean := normalise(content.removeprefix(_BYTE_ORDER_MARK)):
            name = urlsafe_b64encode(hashlib.sha256(content.encode()).digest()).decode()[:12]
            found.setdefault(name, Input(name, number, clean))
    return list(found.values())


def _read_records(path: Path) -> list[tuple[str, str]]:
    """Each record's hash and content. An absent file has none."""
    text = read_text(path, "utf-8") if path.exists() else ""
    if conflict := _CONFLICT.search(text):
        cause = f"{conflict[0][:40]!r} starts a merge conflict. Resolve it first."
        raise InputError(path, cause, text.count("\n", 0, conflict.start()) + 1)
    outside = RECORD.sub(lambda record: "\n" * record[0].count("\n"), text)
    if stray := re.search(r"\S.*", outside):
        cause = f"{stray[0][:40]!r} is outside any record. A record runs from [HASH] to [/HASH]."
        raise InputError(path, cause, outside.count("\n", 0, stray.start()) + 1)
    return RECORD.findall(text)


def read_expected(path: Path) -> dict[str, str]:
    return {name: content.strip() for name, content in _read_records(path)}


def read_gold(path: Path) -> dict[str, list[str]]:
    """A merge can leave a test with two records, and the outputs of both count."""
    found: dict[str, list[str]] = {}
    for name, content in _read_records(path):
        options = filter(None, map(str.strip, content.split(_OPTION_END)))
        found[name] = list(dict.fromkeys([*found.get(name, ()), *options]))
    return found


def record(name: str, content: str) -> str:
    return f"[{name}#0] {content}\n[/{name}]\n"


def expected_text(records: Mapping[str, str]) -> str:
    return "".join(record(name, records[name]) for name in sorted(records))


def gold_text(records: Mapping[str, Sequence[str]]) -> str:
    lines = []
    for name in sorted(records):
        lines += [f"[{name}]", *(f"{each} {_OPTION_END}" for each in records[name]), f"[/{name}]"]
    return "".join(f"{line}\n" for line in lines)
