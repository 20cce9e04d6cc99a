"""The files of a new pair, with the `modes.xml` and Makefile that Apertium's tools need."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from transect.authoring.dictionaries.writing import DECLARATION, quoted
from transect.engine.shallow.modes import Command
from transect.errors import InputError
from transect.language.codes import LanguagePair

MAKEFILE_HEADING = "# Builds the pair for "
_SAFE_NAME = re.compile(r"\w[\w.@-]*")
_RECIPE = re.compile(r"^([^\s#:]+):(.*)\n((?:\t.*\n)+)", re.M)


def safe_name(name: str) -> str:
    """For a Makefile."""
    if not _SAFE_NAME.fullmatch(name):
        raise InputError(name, "a pair's names may have only letters, digits and . - _ @")
    return name


def require_empty(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(path, "already exists. Choose a new or empty folder.")


class Folder:
    """Nothing is written until `save`, and then all of it or none."""

    def __init__(self, languages: LanguagePair, path: Path) -> None:
        require_empty(path)
        self.path = path
        self.direction = str(languages)
        self.files: dict[str, bytes] = {}
        self._commands: list[Command] = []
        self._recipes: list[tuple[str, list[str], str]] = []

    def add(self, ending: str, content: str | bytes) -> str:
        """A source file, named as the pair's own."""
        return self.add_named(f"apertium-{self.direction}.{ending}", content)

    def add_named(self, name: str, content: str | bytes) -> str:
        self.files[safe_name(name)] = content.encode() if isinstance(content, str) else content
        return name

    def stage(self, program: str, *files: str) -> None:
        name, *options = program.split()
        self._commands.append(Command(name, tuple(options), files))

    def recipe(self, target: str, needs: list[str], *commands: str) -> None:
        self._recipes.append((safe_name(target), needs, "\n\t".join(commands)))

    def keep_recipes(self, makefile: str) -> None:
        """Those of an earlier Makefile of ours, for files that this one would not build."""
        own = {"clean", self._mode_file, *(target for target, _, _ in self._recipes)}
        for target, needs, commands in _RECIPE.findall(makefile):
            if target not in own:
                self._recipes.append((target, needs.split(), commands.strip()))

    @property
    def _mode_file(self) -> str:
        return f"modes/{self.direction}.mode"

    def dictionary_stage(self, program: str, role: str, way: str, *sources: str) -> None:
        """A second source is the `.acx` file."""
        compiled = f"{self.direction}.{role}.bin"
        command = " ".join(("lt-comp", way, "$<", "$@", *sources[1:]))
        self._recipes.append(
            (compiled, list(sources), f"apertium-validate-dictionary $<\n\t{command}")
        )
        self.stage(program, compiled)

    def rule_stage(self, program: str, source: str, compiled: str = "") -> None:
        compiled = compiled or f"{source.removeprefix(f'apertium-{self.direction}.')}.bin"
        self.recipe(compiled, [source], "apertium-preprocess-transfer $< $@")
        self.stage(program, source, compiled)

    def save(self) -> None:
        self.add_named("modes.xml", self._modes())
        self.add_named("Makefile", self.makefile())
        target = self.path.resolve()
        draft = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
        try:
            draft.mkdir(parents=True)
            for name, content in self.files.items():
                (draft / name).write_bytes(content)
            if target.exists():  # it may be somebody's working directory
                for name in self.files:
                    (draft / name).replace(target / name)
            else:
                draft.replace(target)
        except OSError as error:
            raise InputError(self.path, f"cannot be written: {error.strerror}.") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _modes(self) -> str:
        opening = f'  <mode name={quoted(self.direction)} install="yes">'
        lines = [DECLARATION, "<modes>", opening, "    <pipeline>"]
        lines += (f"      {line}" for line in self.programs())
        return "\n".join([*lines, "    </pipeline>", "  </mode>", "</modes>", ""])

    def programs(self) -> Iterator[str]:
        """The lines of its `<pipeline>`."""
        for command in self._commands:
            opening = f"<program name={quoted(' '.join((command.program, *command.options)))}"
            if command.files:
                yield f"{opening}>"
                yield from (f"  <file name={quoted(file)}/>" for file in command.files)
            yield "</program>" if command.files else f"{opening}/>"

    def makefile(self) -> str:
        mode = (self._mode_file, ["modes.xml"], "apertium-gen-modes $<")
        recipes = [*self._recipes, mode]
        made = " ".join(target for target, _, _ in recipes)
        rules = [
            f"{target}: {' '.join(needs)}\n\t{command}\n" for target, needs, command in recipes
        ]
        head = f"{MAKEFILE_HEADING}`apertium -d . {self.direction}`. Transect needs no build.\n"
        return "\n".join([head, f"all: {made}\n", *rules, f"clean:\n\trm -f {made}\n"])
