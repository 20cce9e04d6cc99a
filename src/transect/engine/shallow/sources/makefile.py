"""What a package's `Makefile.am` runs to make a file. It is read as text, and never run."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from transect.corpus.text import read_bytes

_ASSIGNMENT = re.compile(r"(\w+)\s*([:+?]?)=\s*(.*)")
_RULE = re.compile(r"([^:=#]+)::?([^=;#]*)")
_VARIABLE = re.compile(r"\$[({](\w+)[)}]")
_BETWEEN_COMMANDS = re.compile(r"&&|\|\||[|;]")
_QUOTED = re.compile(r"'[^']*'|\"(?:[^\"\\]|\\.)*\"")
_SHELL_WORD = re.compile(r"if|then|else|fi|do|done|!|[(){}]|\w+=.*")
_STYLESHEET = re.compile(r".*\.xslt?")
_INTERPRETER = re.compile(r"python3?|perl|bash|sh")
_LONGEST_VALUE = 20_000


class Step(NamedTuple):
    line: int
    tool: str
    """The program, or the script or stylesheet that it runs."""


class _Rule(NamedTuple):
    prerequisites: list[str]
    steps: list[Step]


class Makefile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._variables: dict[str, str] = {}
        self._rules: dict[str, _Rule] = {}
        current: list[_Rule] = []
        for number, line in _logical_lines(read_bytes(path).decode(errors="replace")):
            if line.startswith("\t"):
                for rule in current:
                    rule.steps.extend(Step(number, tool) for tool in _tools(self._expanded(line)))
            elif found := _ASSIGNMENT.fullmatch(line.strip()):
                before = self._variables.get(found[1], "") if found[2] == "+" else ""
                value = f"{before} {self._expanded(found[3])}".strip()
                self._variables[found[1]] = value[:_LONGEST_VALUE]
            elif found := _RULE.match(self._expanded(line)):
                current = [self._rules.setdefault(t, _Rule([], [])) for t in found[1].split()]
                for rule in current:
                    rule.prerequisites.extend(found[2].split())

    def _expanded(self, text: str) -> str:
        """Variables that `configure` sets are left as they are."""
        return _VARIABLE.sub(lambda found: self._variables.get(found[1], found[0]), text)

    def steps_for(self, target: str) -> list[Step]:
        """Those that make the file, and those that make what it is made from."""
        steps, names = [], [target]
        for name in names:  # grows as it goes
            for prerequisites, own in self._rules_for(name):
                steps += own
                names += [each for each in prerequisites if each not in names and len(each) < 200]
        return sorted(set(steps))

    def _rules_for(self, name: str) -> Iterator[_Rule]:
        if name in self._rules:
            yield self._rules[name]
            return
        for pattern, (prerequisites, steps) in self._rules.items():
            start, percent, end = pattern.partition("%")
            if percent and (start or end) and name.startswith(start) and name.endswith(end):
                stem = name[len(start) : len(name) - len(end)]
                yield _Rule([each.replace("%", stem) for each in prerequisites], steps)
                return


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    start, joined = 1, ""
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        joined += line.rstrip().removesuffix("\\") + " "
        if not line.rstrip().endswith("\\"):
            if not joined.lstrip().startswith("#"):
                yield start, joined
            start, joined = number + 1, ""


def _tools(recipe: str) -> Iterator[str]:
    for command in _BETWEEN_COMMANDS.split(_QUOTED.sub("''", recipe)):
        words = [PurePosixPath(word.lstrip("@-+")).name for word in command.split()]
        while words and _SHELL_WORD.fullmatch(words[0]):
            del words[0]
        if words[:1] == ["xsltproc"]:
            yield next(filter(_STYLESHEET.fullmatch, words), words[0])
        elif words and words[0]:
            yield words[1] if _INTERPRETER.fullmatch(words[0]) and words[1:] else words[0]
