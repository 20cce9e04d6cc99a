"""The corpora that a pair's `test/tests.json` lists."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from transect.authoring.regression.records import Input, read_expected, read_gold, read_inputs
from transect.authoring.regression.steps import FILE_NAME_PART, Step, read_steps
from transect.corpus.jsonfiles import read_json
from transect.corpus.text import PathLike, read_text
from transect.errors import InputError

INDEX = Path("test", "tests.json")


@dataclass(frozen=True)
class Corpus:
    name: str
    folder: Path
    mode: str
    input_file: Path
    steps: list[Step]
    """From the one that reads the input."""
    relevant: list[str]
    """The steps that decide whether a test passes."""
    is_nested: bool

    def file(self, step: str, kind: str) -> Path:
        """`kind` is `expected` or `gold`."""
        name = f"{self.name}-{step}"
        return self.folder / (f"{kind}/{name}.txt" if self.is_nested else f"{name}-{kind}.txt")

    @property
    def reads_text(self) -> bool:
        return not self.steps[0].stages.start

    @cached_property
    def inputs(self) -> list[Input]:
        return read_inputs(self.input_file)

    @cached_property
    def expected(self) -> dict[str, dict[str, str]]:
        """By step and hash."""
        return {name: read_expected(self.file(name, "expected")) for name, _ in self.steps}

    @cached_property
    def gold(self) -> dict[str, dict[str, list[str]]]:
        """By step and hash."""
        return {name: read_gold(self.file(name, "gold")) for name, _ in self.steps}


@dataclass(frozen=True)
class Corpora:
    runnable: list[Corpus]
    with_commands: list[str]
    """The names of those that give a shell command, which is never run."""


def has_tests(pair: PathLike) -> bool:
    return Path(pair, INDEX).is_file()


def read_corpora(pair: PathLike) -> Corpora:
    index, modes_xml = Path(pair, INDEX), Path(pair, "modes.xml")
    if not modes_xml.is_file():
        raise InputError(pair, "tests need the folder of an Apertium pair, with its modes.xml.")
    modes = read_steps(modes_xml)
    if not index.is_file():
        mode = next(iter(modes), "MODE")
        raise InputError(
            pair,
            f"there is no {INDEX}. To start one, put sentences in test/{mode}-input.txt and "
            f'write:\n{{"{mode}": {{"input": "{mode}-input.txt", "mode": "{mode}"}}}}',
        )
    entries = read_json(index, "utf-8")
    if not (isinstance(entries, dict) and all(isinstance(e, dict) for e in entries.values())):
        raise InputError(index, 'expected {"NAME": {"input": "FILE", "mode": "MODE"}, ...}.')
    is_nested = entries.pop("settings", {}).get("structure") == "nested"
    with_commands = [name for name, entry in entries.items() if "command" in entry]
    runnable = [
        _corpus(index, name, entry, modes, is_nested)
        for name, entry in entries.items()
        if name not in with_commands
    ]
    return Corpora(runnable, with_commands)


def _corpus(
    index: Path, name: str, entry: dict[str, Any], modes: dict[str, list[Step]], is_nested: bool
) -> Corpus:
    def fault(cause: str) -> InputError:
        text = read_text(index, "utf-8")
        place = re.search(rf'"{re.escape(name)}"\s*:', text)
        line = text.count("\n", 0, place.start()) + 1 if place else None
        return InputError(index, f"the corpus {name!r} {cause}", line)

    mode, file = entry.get("mode"), entry.get("input")
    if not FILE_NAME_PART.fullmatch(name):
        raise fault("needs a name that can be part of a file's name.")
    if not isinstance(mode, str) or not modes.get(mode):
        raise fault(f'needs a "mode" of modes.xml: {", ".join(modes)}.')
    if not isinstance(file, str) or not (index.parent / file).is_file():
        raise fault(f'needs an "input" that names a file in {index.parent}, not {file!r}.')
    names = [step.name for step in modes[mode]]
    first = entry.get("start-step") or names[0]
    if first not in names:
        raise fault(f"starts at {first!r}, but the steps of {mode} are: {', '.join(names)}.")
    start = names.index(first)
    relevant = entry.get("relevant") or names[-1:]
    if not isinstance(relevant, list) or not all(step in names[start:] for step in relevant):
        raise fault(f'needs "relevant" to be a list of its steps: {", ".join(names[start:])}.')
    relevant = [step for step in names if step in relevant]
    folder = index.parent
    return Corpus(name, folder, mode, folder / file, modes[mode][start:], relevant, is_nested)
