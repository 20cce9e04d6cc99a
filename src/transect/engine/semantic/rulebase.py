"""The rules of a pair's files, numbered in order, with the directives that surround them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from transect.engine.rules import Rule, RuleNumber
from transect.engine.semantic.numbers import NUMBER_VALUE
from transect.engine.semantic.rulefiles import Line, parse
from transect.engine.semantic.statements import LEVELS, Statement
from transect.engine.semantic.tokens import without_layout
from transect.errors import InputError
from transect.language.parser_labels import ParserLabels

HEAD_SLOT = "*"
BUILT_IN_SLOTS = ("left", "before", HEAD_SLOT, "after", "right")
_RULE_KINDS = ("entry", "rule", "derive", "spell", "glossary")
_DIRECTIVES = "%level, %basic, %advanced, %order, %default, %sound, %number, %derive or %spell"


class Source(NamedTuple):
    """A rule where it was written."""

    path: Path
    number: int
    text: str
    line: Line
    level: str
    basic: bool
    layer: int
    """Greater in a folder that extends another."""


class RuleBase:
    def __init__(self, labels: ParserLabels) -> None:
        self.labels = labels
        self.sources: list[Source] = []
        self.slots: dict[str, int] = {slot: place for place, slot in enumerate(BUILT_IN_SLOTS)}
        self.defaults: dict[str, str] = {}
        self.sounds: dict[str, str] = {}
        self.numbers: dict[str, str] = {}

    def add(self, path: Path, lines: Iterable[tuple[int, str, Line]]) -> None:
        level, basic = "pre-transfer", False
        tables = {"default": self.defaults, "sound": self.sounds, "number": self.numbers}
        last = self.sources[-1] if self.sources else None
        layer = last.layer + (last.path.parent != path.parent) if last else 0
        for number, text, line in lines:
            if line.kind in _RULE_KINDS:
                own_level = level if line.kind == "rule" else "transfer"
                self.sources.append(Source(path, number, text, line, own_level, basic, layer))
                continue
            arguments = list(parse(text, path, number).arguments)
            if line.kind == "level" and len(arguments) == 1 and arguments[0] in LEVELS:
                level = arguments[0]
            elif line.kind in ("basic", "advanced") and not arguments:
                basic = line.kind == "basic"
            elif line.kind == "order" and _is_order(arguments):
                self.slots = _reordered(list(self.slots), arguments)
            elif line.kind in tables and _is_table(line.kind, arguments):
                tables[line.kind].update(each.partition("=")[::2] for each in arguments)
            else:
                raise InputError(path, _usage(line.kind), number, 1)

    def copy(self) -> "RuleBase":
        other = RuleBase(self.labels)
        other.sources, other.slots = [*self.sources], self.slots
        other.defaults, other.sounds = {**self.defaults}, {**self.sounds}
        other.numbers = {**self.numbers}
        return other

    def statement(self, rule: RuleNumber) -> Statement:
        path, number, text, line, _, _, _ = self.sources[rule]
        return line.statement or parse(text, path, number)

    def describe(self) -> list[Rule]:
        names: dict[Path, str] = {}
        for path in dict.fromkeys(source.path for source in self.sources):
            taken = path.name in names.values()
            names[path] = f"{path.resolve().parent.name}/{path.name}" if taken else path.name
        repeats: Counter[str] = Counter()
        rules = []
        for path, number, text, line, level, basic, _ in self.sources:
            content = f"{level} {without_layout(text)}"
            key = hashlib.blake2b(content.encode(), digest_size=8).hexdigest()
            repeats[key] += 1
            rules.append(
                Rule(
                    f"{names[path]}:{number}",
                    str(path),
                    number,
                    _kind(line),
                    text,
                    basic,
                    key if repeats[key] == 1 else f"{key}-{repeats[key]}",
                    headword=line.key,
                    stage=level,
                )
            )
        return rules


def _kind(line: Line) -> str:
    if line.kind in ("entry", "glossary"):
        return "word" if line.kind == "entry" else line.kind
    return "phrase" if line.key else "grammar"


def _reordered(slots: Sequence[str], order: Sequence[str]) -> dict[str, int]:
    """A slot that the new order leaves out stays behind the one that it followed."""
    merged = list(order)
    for place, slot in enumerate(slots):
        if slot not in merged:
            merged.insert(merged.index(slots[place - 1]) + 1 if place else 0, slot)
    return {slot: place for place, slot in enumerate(merged)}


def _is_order(slots: list[str]) -> bool:
    return len(set(slots)) == len(slots) and set(BUILT_IN_SLOTS) <= set(slots)


def _is_table(directive: str, arguments: list[str]) -> bool:
    if directive == "number":
        return all(NUMBER_VALUE.fullmatch(each.partition("=")[2]) for each in arguments or [""])
    return all("=" in each[1:] for each in arguments or [""])


def _usage(directive: str) -> str:
    return {
        "level": f"%level takes one of {', '.join(LEVELS)}.",
        "basic": "%basic stands alone on its line.",
        "advanced": "%advanced stands alone on its line.",
        "order": f"%order names each slot once, and must have: {' '.join(BUILT_IN_SLOTS)}.",
        "default": "%default takes attributes, as in %default gender=m.",
        "sound": "%sound takes letters with their spelling, as in %sound ka=カ ki=キ.",
        "number": "%number takes words with their values, as in %number six=6 sixth=6th.",
    }.get(directive, f"unknown directive %{directive}. Use {_DIRECTIVES}.")
