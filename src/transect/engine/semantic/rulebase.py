"""The rules of a pair's files, numbered in order, with the directives that surround them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from transect.engine.rules import Rule, RuleNumber
from transect.engine.semantic.numbers import NUMBER_VALUE
from transect.engine.semantic.rulefiles import Line, fields
from transect.engine.semantic.statements import (
    IN_LONG_SENTENCE,
    LEVELS,
    OTHER_READINGS,
    Statement,
    decode,
    word_key,
)
from transect.errors import InputError
from transect.language.parser_labels import ParserLabels

HEAD_SLOT = "*"
BUILT_IN_SLOTS = ("left", "before", HEAD_SLOT, "after", "right")
_RULE_KINDS = ("entry", "rule", "derive", "spell", "glossary")
_GIVEN_BY_THE_ENGINE = (
    *("+left", "+right", "+first", "+last", "+comma", "+long", IN_LONG_SENTENCE),
    *("+unknown", "+capital", "+title", "+joined", "+opening", "+closing", "$sound"),
    *OTHER_READINGS.values(),
)
_COUNTED_FEATURE = re.compile(r"\+(digits|spelled)\d*")
_MOST_FAULTS_LISTED = 20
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
            arguments = list(decode(line.body).arguments)
            if line.kind == "level" and len(arguments) == 1 and arguments[0] in LEVELS:
                level = arguments[0]
            elif line.kind in ("basic", "advanced") and not arguments:
                basic = line.kind == "basic"
            elif line.kind == "order" and _is_order(arguments):
                self.slots = {slot: place for place, slot in enumerate(arguments)}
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

    def check(self) -> None:
        if faults := list(islice(self.faults(), _MOST_FAULTS_LISTED)):
            first, *others = faults
            cause = "\n".join([first.cause, *map(str, others)])
            raise InputError(first.path, cause, first.line, first.column)

    def faults(self) -> Iterator[InputError]:
        """Rules that could never do what they say, which only all the files can show."""
        entries = {each.line.keys for each in self.sources if each.line.kind == "entry"}
        given = {name for each in self.sources for name in fields(each.line.names_given)}
        given.update(self.labels.tags, _GIVEN_BY_THE_ENGINE, (f"${name}" for name in self.defaults))
        given.update(f":{relation}" for relation in self.labels.relations)
        given.update(f"+{feature}" for feature in self.labels.features)
        for source in self.sources:
            for name in fields(source.line.names_used):
                if name not in given and not _COUNTED_FEATURE.fullmatch(name):
                    yield _fault(source, _never_given(name, given), re.escape(name))
            for slot in fields(source.line.slots):
                if slot not in self.slots:
                    cause = f"%order has no slot {slot!r}. It has: {' '.join(self.slots)}."
                    yield _fault(source, cause, rf"(?<=>){slot}|{slot}\(")
            if " " in source.line.words:
                for key in map(word_key, fields(source.line.words)):
                    if " " in key and key not in entries:
                        cause = f'"{key}" is several words, so it needs an entry of its own first.'
                        yield _fault(source, cause, re.escape(key))

    def statement(self, rule: RuleNumber) -> Statement:
        return decode(self.sources[rule].line.body)

    def describe(self) -> list[Rule]:
        names: dict[Path, str] = {}
        for path in dict.fromkeys(source.path for source in self.sources):
            taken = path.name in names.values()
            names[path] = f"{path.resolve().parent.name}/{path.name}" if taken else path.name
        repeats: Counter[str] = Counter()
        rules = []
        for path, number, text, line, level, basic, _ in self.sources:
            key = hashlib.blake2b(f"{level}{line.body}".encode(), digest_size=8).hexdigest()
            repeats[key] += 1
            kind, headword = _kind_and_headword(line)
            rules.append(
                Rule(
                    f"{names[path]}:{number}",
                    str(path),
                    number,
                    kind,
                    text,
                    basic,
                    key if repeats[key] == 1 else f"{key}-{repeats[key]}",
                    headword=headword,
                    stage=level,
                )
            )
        return rules


def _never_given(name: str, given: set[str]) -> str:
    from difflib import get_close_matches

    cause = {
        "@": f"no entry or rule gives a word the class {name}.",
        "$": f"no entry, rule or %default sets the attribute {name}.",
        "+": f"neither the parser nor a rule gives a word the feature {name}.",
        ":": f"neither the parser nor a rule gives a word the relation {name}.",
    }.get(name[0], f'the parser has no tag {name}. A word in capitals goes in quotes: "{name}".')
    alike = [each for each in given if each[0] == name[0] or each.isupper() == name.isupper()]
    close = get_close_matches(name, sorted(alike), 1, cutoff=0.7)
    return f"{cause} Did you mean {close[0]}?" if close else cause


def _kind_and_headword(line: Line) -> tuple[str, str]:
    if line.kind in ("entry", "glossary"):
        return "word" if line.kind == "entry" else line.kind, line.keys
    first = next(iter(fields(line.keys)), "")
    return ("phrase", word_key(first)) if first in fields(line.words) else ("grammar", "")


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


def _fault(source: Source, cause: str, culprit: str) -> InputError:
    found = re.search(culprit, source.text, re.IGNORECASE)
    return InputError(source.path, cause, source.number, found.start() + 1 if found else 1)
