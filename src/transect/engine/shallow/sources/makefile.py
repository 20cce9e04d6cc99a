"""What a package's Makefile runs to make a file. It is read as text, and never run."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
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
_LONGEST_CHAIN = 12


class Step(NamedTuple):
    makefile: Path
    line: int
    tool: str
    """The program, or the script or stylesheet that it runs."""
    command: str


class _Rule(NamedTuple):
    prerequisites: list[str]
    steps: list[Step]


class Makefile:
    def __init__(self, path: Path) -> None:
        self._variables: dict[str, str] = {}
        self._rules: dict[str, _Rule] = {}
        current: list[_Rule] = []
        for number, line in _logical_lines(read_bytes(path).decode(errors="replace")):
            if line.startswith("\t"):
                commands = list(_commands(self._expanded(line)))
                for rule in current:
                    rule.steps.extend(Step(path, number, *each) for each in commands)
            elif found := _ASSIGNMENT.fullmatch(line.partition("#")[0].strip()):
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

    def rule_for(self, name: str) -> _Rule | None:
        if name in self._rules:
            return self._rules[name]
        for pattern, (prerequisites, steps) in self._rules.items():
            start, percent, end = pattern.partition("%")
            if percent and (start or end) and name.startswith(start) and name.endswith(end):
                stem = name[len(start) : len(name) - len(end)]
                return _Rule([each.replace("%", stem) for each in prerequisites], steps)
        return None


def steps_between(makefiles: Sequence[Makefile], source: str, target: str) -> list[Step]:
    """Those by which the target is made from the source. One package may use another's files."""
    found: dict[tuple[Makefile | None, str], list[Step] | None] = {}

    def towards(name: str, home: Makefile | None, depth: int) -> list[Step] | None:
        base = PurePosixPath(name).name
        if base == source:  # which may itself be made from something else
            rule = home.rule_for(name) if home else None
            return rule.steps if rule else []
        if depth > _LONGEST_CHAIN:
            return None
        if (home, name) not in found:
            found[home, name] = None  # rules may form a circle
            is_own = home and not name.startswith("$")
            for makefile in [home] if home and is_own else makefiles:
                if rule := makefile.rule_for(name if is_own else base):
                    ways = [towards(each, makefile, depth + 1) for each in rule.prerequisites]
                    if any(way is not None for way in ways):
                        found[home, name] = [*chain(*filter(None, ways)), *rule.steps]
                        break
        return found[home, name]

    return list(dict.fromkeys(towards(target, None, 0) or ()))


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    start, joined = 1, ""
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        joined += line.rstrip().removesuffix("\\") + " "
        if not line.rstrip().endswith("\\"):
            if not joined.lstrip().startswith("#"):
                yield start, joined
            start, joined = number + 1, ""


def _commands(recipe: str) -> Iterator[tuple[str, str]]:
    """The tool and the whole text of each."""
    plain = _QUOTED.sub(lambda quoted: _BETWEEN_COMMANDS.sub(" ", quoted[0][1:-1]), recipe)
    for command in _BETWEEN_COMMANDS.split(plain):
        words = [PurePosixPath(word.lstrip("@-+")).name for word in command.split()]
        while words and _SHELL_WORD.fullmatch(words[0]):
            del words[0]
        if words[:1] == ["xsltproc"]:
            yield next(filter(_STYLESHEET.fullmatch, words), words[0]), command
        elif words and words[0]:
            yield words[1] if _INTERPRETER.fullmatch(words[0]) and words[1:] else words[0], command
