"""A direction's chain of programs, read from a `.mode` file or `modes.xml`, and never run as is."""

import re
import shlex
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from transect.corpus.text import PathLike, read_text
from transect.errors import InputError

if TYPE_CHECKING:
    from transect.corpus.xml import Element

MARKS_OPTION = "$1"
"""Stands for `-g` with marks and `-n` without."""

_LONGEST_MODE = 100_000
_WITHOUT_EFFECT = {"apertium-wblank-attach", "apertium-wblank-detach"}
_OPTION_WITH_VALUE = re.compile(r"-[NLiru]|--analyses|--weight-classes|--unigram")
_EXTRACT_CAPS, _RESTORE_CAPS = "apertium-extract-caps", "apertium-restore-caps"
_MOST_RESULTS = re.compile(r"(?:N|--analyses)[ =]?([1-9][0-9]{0,8})")
_LONG_OPTIONS = {
    "--analyses": "N",
    "--anaphora": "a",
    "--dictionary-case": "w",
    "--unigram": "u",
    "--unmerge": "u",
    "--weight-classes": "L",
}


class Command(NamedTuple):
    program: str
    options: tuple[str, ...]
    files: tuple[str, ...]
    needs_word_blanks: bool = False
    """Whether it must keep `[[…]]` blanks with their words, which only Apertium's programs do."""

    @property
    def depends_on_marks(self) -> bool:
        return MARKS_OPTION in self.options

    @property
    def letters(self) -> frozenset[str]:
        """One for each option: `$` for the choice of marks, and `?` for an unknown long one."""
        return _letters(self.options)

    @property
    def most_results(self) -> int | None:
        """The number given to `lt-proc -N`."""
        found = _MOST_RESULTS.search(" ".join(self.options))
        return int(found[1]) if found else None


@lru_cache(maxsize=256)
def _letters(options: tuple[str, ...]) -> frozenset[str]:
    letters = set()
    for option in options:
        if option.startswith("--"):
            letters.add(_LONG_OPTIONS.get(option.partition("=")[0], "?"))
        elif option.startswith("-"):
            letters.update(option[1:].rstrip("0123456789") or option[1:])
        elif option == MARKS_OPTION:
            letters.add("$")
    return frozenset(letters - {"z"})


class Mode(NamedTuple):
    name: str
    commands: tuple[Command, ...]
    path: str = ""
    """Where it was read, for messages."""
    preferences: tuple[str, ...] = ()
    """The names that its grammars find set, as by `AP_SETVAR`."""


def read_mode(path: PathLike) -> Mode:
    text = read_text(path, "utf-8")
    if len(text) > _LONGEST_MODE or "\0" in text:
        raise InputError(path, "this is not a mode file, which is one line of programs.")
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError as error:
        raise InputError(path, f"this is not a mode file: {error}.".lower()) from None
    if shell_syntax := [w for w in words if w != "|" and w and set(w) <= set("();<>|&")]:
        cause = f'"{shell_syntax[0]}" needs a shell. A mode may only join programs with "|".'
        raise InputError(path, cause)
    commands = [list(group) for is_pipe, group in groupby(words, "|".__eq__) if not is_pipe]
    if not commands:
        raise InputError(path, "this mode file names no program.")
    mode = mode_from_argv(Path(path).stem, commands)
    return _anchor(mode, Path(path))


def read_modes_xml(path: PathLike, every: bool = False) -> dict[str, Mode]:
    """The directions marked for installing, or all of them if none is or `every` is set."""
    from transect.corpus.xml import read_xml

    elements = list(read_xml(path).iterfind("mode"))
    modes = {}
    for element in [e for e in elements if every or e.get("install") == "yes"] or elements:
        commands = map(program_argv, element.iterfind("pipeline/program"))
        mode = mode_from_argv(element.get("name", ""), filter(None, commands))
        modes[mode.name] = _anchor(mode, Path(path))
    return modes


def program_argv(program: "Element") -> list[str]:
    """The words of a `<program>` in `modes.xml`."""
    return [*program.get("name", "").split(), *(part.get("name", "") for part in program)]


def mode_from_argv(name: str, argvs: Iterable[Sequence[str]]) -> Mode:
    """Like the `apertium` command, this takes bilingual look-up out of transfer."""
    commands = []
    for program, options, files, _ in map(_command, argvs):
        if program == "apertium-transfer" and not options and len(files) == 3:
            commands.append(Command("lt-proc", ("-b",), files[2:]))
            commands.append(Command(program, ("-b",), files[:2]))
        elif program not in _WITHOUT_EFFECT:
            commands.append(Command(program, options, files))
    programs = [command.program for command in commands]
    if {_EXTRACT_CAPS, _RESTORE_CAPS} <= set(programs):
        between = slice(programs.index(_EXTRACT_CAPS), programs.index(_RESTORE_CAPS))
        commands[between] = [c._replace(needs_word_blanks=True) for c in commands[between]]
    return Mode(name, tuple(commands))


def _command(argv: Sequence[str]) -> Command:
    program, *arguments = argv
    options, files = [], []
    words = iter(arguments)
    for word in words:
        if program in ("lt-proc", "apertium-tagger") and _OPTION_WITH_VALUE.fullmatch(word):
            options += [word, next(words, "")]
        elif word.startswith("-") or word == MARKS_OPTION:
            options += [] if word in ("-z", "--null-flush") else [word]
        elif word != "$2":
            files.append(word)
    return Command(Path(program).name, tuple(options), tuple(files))


def _anchor(mode: Mode, path: Path) -> Mode:
    """Find the files from the mode's own place, so that a pair's folder can be moved or copied."""
    folder = path.absolute().parent
    homes = [folder.parent, folder] if folder.name == "modes" else [folder]

    def find(file: str) -> str:
        named = Path(file)
        places = [home / named for home in homes]
        places += [home / tail for home in homes for tail in (Path(*named.parts[-2:]), named.name)]
        return str(next((place for place in places if place.is_file()), places[0]))

    commands = (c._replace(files=tuple(map(find, c.files))) for c in mode.commands)
    return Mode(mode.name, tuple(commands), str(path))
