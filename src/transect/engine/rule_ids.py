"""From the ids that people type to the numbers of rules."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Protocol, runtime_checkable

from transect.engine.rules import Engine, Rule, RuleNumber
from transect.errors import TransectError

_ID = re.compile(r"(.+?):(\d{1,9})(:\d{1,9})?")


@runtime_checkable
class Indexed(Protocol):
    """Rules that are too many to go through one by one."""

    def around(self, file_name: str, line: int) -> list[RuleNumber]:
        """The rules whose text takes in this line."""

    def by_file(self) -> dict[str, list[RuleNumber]]: ...

    def layout(self, path: str) -> tuple[bytes, Sequence[int]] | None:
        """The file as it was read, and the line on which each of its rules starts, if known."""


def rules_by_file(rules: Sequence[Rule]) -> dict[str, list[RuleNumber]]:
    """By path."""
    if isinstance(rules, Indexed):
        return rules.by_file()
    numbers: dict[str, list[RuleNumber]] = {}
    for number, rule in enumerate(rules):
        numbers.setdefault(rule.path, []).append(number)
    return numbers


def rules_named(engine: Engine, ids: Iterable[str]) -> frozenset[RuleNumber]:
    """A file may be given by its path too."""
    if isinstance(ids, str):
        ids = [ids]
    return frozenset(number for each in ids for number in _named(engine, each.strip()))


def _named(engine: Engine, written: str) -> list[RuleNumber]:
    parts = _ID.fullmatch(written)
    if not parts:
        raise TransectError(f"{written!r} is not a rule's id, which has the form FILE_NAME:LINE.")
    rules, name, line = engine.rules, PurePath(parts[1]).name, int(parts[2])
    if isinstance(rules, Indexed):
        near = rules.around(name, line)
    else:
        near = [
            number
            for number, rule in enumerate(rules)
            if rule.line <= line <= (rule.last_line or rule.line) and rule.id.startswith(f"{name}:")
        ]
    if found := [number for number in near if rules[number].id == f"{name}:{line}{parts[3] or ''}"]:
        return found
    advice = (
        f"That line belongs to {', '.join(rules[number].id for number in near[:5])}."
        if near
        else "`translate --explain` shows the ids of rules. A compiled dictionary has none: "
        "name the folder of its source with `sources`."
    )
    raise TransectError(f"{engine.name} has no rule {written}.\n{advice}")
