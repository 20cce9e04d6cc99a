"""Reading `[NAME=]SPEC`, and giving short, distinct names to systems that have none."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from transect.errors import TransectError

KINDS = ("cmd", "apy", "libre", "chat", "model", "pair")

_KIND = re.compile(rf"({'|'.join(KINDS)}):(.*)", re.DOTALL)
_OTHER_KIND = re.compile(r"([A-Za-z][\w+-]+):")
_WMT_NAME = re.compile(r".+\.hyp\.(.+)\.[a-z]{2,3}")
# A file type or a language code, but not the end of `gpt-4.1` or `model.big.v2`.
_ENDING = re.compile(r"(?<=.)\.(?:[a-z]{2,3}|xlsx|jsonl?|sgml|text)$")
_DOT = re.compile(r"(?<!\d)\.|\.(?!\d)")  # not a version number's
_SCRIPT = re.compile(r"(?<!\S)[\"']?(?:[^\s=]*/)?([\w.-]+)\.(?:py|sh|js|pl|rb)[\"']?(?!\S)")


@dataclass(frozen=True)
class Spec:
    name: str | None
    kind: str
    """One of `KINDS`, `file`, or `python` for an object, whose own name is then the target."""
    target: str = field(repr=False)  # may hold a key

    def __str__(self) -> str:
        kind = "" if self.kind == "file" else f"{self.kind}:"
        return (f"{self.name}=" if self.name else "") + kind + self.target


def parse_spec(text: str) -> Spec:
    """A file that exists is always a file, whatever `=` or `:` its path holds."""
    name, target = None, text
    if not (_is_file(text) or _KIND.match(text)):
        before, equals, after = text.partition("=")
        is_name = not _OTHER_KIND.match(before) and not re.search(r"[/\\]", before)
        if equals and (is_name or _KIND.match(after) or _is_file(after)):
            name, target = before.strip(), after
            if not name:
                raise TransectError("a system's name is missing before `=`.")
    if not _is_file(target):
        if match := _KIND.match(target):
            if not match[2].strip():
                raise TransectError(f"nothing follows `{match[1]}:` in a system.")
            return Spec(name, match[1], match[2].strip())
        if other := _OTHER_KIND.match(target):  # the rest is not repeated, as it may hold a key
            raise TransectError(
                f"the system that starts with `{other[0]}` is no file and no known kind.\n"
                "Give a file of outputs, cmd:PROGRAM, apy:URL, libre:URL, chat:URL#MODEL, "
                "model:ID or pair:PAIR."
            )
    if not target:
        raise TransectError("`systems` needs a file or a system, but was given nothing.")
    # A shell does not expand the tilde in NAME=~/file.
    return Spec(name, "file", os.path.expanduser(target) if name else target)  # noqa: PTH111


def name_specs(specs: Sequence[Spec], taken: Iterable[str] = ()) -> list[str]:
    """Each spec's own name, or else one that no other system has."""
    given = [*taken, *(spec.name for spec in specs if spec.name)]
    for name, count in Counter(given).items():
        if count > 1:
            raise TransectError(f"two systems are named {name}. Give each its own, as NAME=SPEC.")
    unnamed = [spec for spec in specs if not spec.name]
    files = iter(name_files([spec.target for spec in unnamed if spec.kind == "file"]))
    short = [next(files) if spec.kind == "file" else _short_name(spec) for spec in unnamed]
    defaults = iter(distinct(short, given))
    return [spec.name or next(defaults) for spec in specs]


def name_files(paths: Sequence[str]) -> list[str]:
    """What sets each path apart from the others."""
    places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    names = [_without_ending(place.name) for place in places]
    if len(set(names)) > 1 and not any(_WMT_NAME.fullmatch(place.name) for place in places):
        trimmed = _differing([_DOT.split(name) for name in names], ".")
        if all(re.search(r"[^\W\d]", name) for name in trimmed):
            names = trimmed
    for name in set(names):
        alike = [index for index, other in enumerate(names) if other == name]
        if len({places[index] for index in alike}) > 1:
            parts = _differing([places[index].parts for index in alike], "/")
            for index, part in zip(alike, parts, strict=True):
                names[index] = part
    return ["stdin" if path == "-" else name for path, name in zip(paths, names, strict=True)]


def distinct(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with `-2`, `-3` and so on after those that are already in use."""
    used = set(taken)
    result = []
    for name in names:
        candidate, number = name, 1
        while candidate in used or (number > 1 and candidate in names):
            number += 1
            candidate = f"{name}-{number}"
        used.add(candidate)
        result.append(candidate)
    return result


def _is_file(text: str) -> bool:
    return os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112 (never raise)


def _without_ending(file_name: str) -> str:
    match = _WMT_NAME.fullmatch(file_name)
    return match[1] if match else _ENDING.sub("", file_name)


def _differing(rows: Sequence[Sequence[str]], separator: str) -> list[str]:
    """Each row without the parts that all rows start or end with. One part always stays."""
    parts = [list(row) for row in rows]
    for end in (0, -1):
        while all(len(row) > 1 and row[end] == parts[0][end] for row in parts):
            for row in parts:
                del row[end]
    return [separator.join(row) for row in parts]


def _short_name(spec: Spec) -> str:
    if spec.kind == "cmd":
        if script := _SCRIPT.search(spec.target):
            return script[1]
        program = re.split(r"[\s=]", spec.target)[0].strip("\"'")
        return Path(program).name or "cmd"
    if spec.kind == "chat":
        return spec.target.partition("#")[2].rpartition("/")[2] or "chat"
    if spec.kind in ("model", "pair"):
        return Path(os.path.abspath(spec.target)).name.removesuffix(".mode") or spec.kind  # noqa: PTH100
    return (spec.target or "system") if spec.kind == "python" else spec.kind
