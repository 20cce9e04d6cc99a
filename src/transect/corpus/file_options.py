"""What the user said about files: their encodings and sheets, and whether to overwrite any.

The choices hold for every file that is read or written inside `file_options`, so readers and
writers take no such parameters.
"""

import functools
import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, ParamSpec, TypeVar

import webencodings

from transect.errors import TransectError
from transect.settings import Option, Settings

PerFile = str | Sequence[str] | Mapping[str, str] | None
"""`"cp1252"`, `"win.de=cp1252"`, a list of such, or `{"*.de": "cp1252"}`."""

UTF8 = "utf-8"
_ANY_FILE = ""
_PACKAGE = Path(__file__).parents[1]  # its own tables are read as users' are

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class FileReading(Settings):
    encoding: Annotated[
        Sequence[str],
        Option("For text that is not UTF-8, as in win.de=cp1252 or '*.ru=cp1251'.", "[FILE=]NAME"),
    ] = ()
    sheet: Annotated[
        Sequence[str], Option("The sheet to read, where a workbook has several.", "[FILE=]NAME")
    ] = ()


@dataclass(frozen=True)
class FileWriting(Settings):
    overwrite: Annotated[
        bool, Option("Replace even an input, or a file that is not Transect's.")
    ] = False


@dataclass(frozen=True)
class FileOptions:
    encodings: Mapping[str, str] = field(default_factory=dict)
    """By file name or pattern. A name that was given without a file is under the empty string."""
    sheets: Mapping[str, str] = field(default_factory=dict)
    overwrite: bool = False
    inputs: set[Path] = field(default_factory=set)
    """Every file read so far, which no output may replace."""
    written: dict[Path, str] = field(default_factory=dict)
    """The digest of every file written so far."""
    _given_bare_encoding: list[str] = field(default_factory=list)

    def encoding_of(self, name: str) -> str:
        if not self.encodings or Path(name).is_relative_to(_PACKAGE):
            return UTF8
        if encoding := _choice_for(name, self.encodings):
            return encoding
        bare = self.encodings.get(_ANY_FILE, UTF8)
        if webencodings.lookup(bare).name == UTF8:
            return UTF8
        # UTF-8 read as cp1252 is garbled without an error, so one name cannot cover two files.
        self._given_bare_encoding.append(name)
        if (first := self._given_bare_encoding[0]) != name:
            raise TransectError(
                f"the encoding {bare} is ambiguous: it may be that of {first}, {name} or both.\n"
                f'Name the file, as in `encoding="{name}={bare}"`, or a pattern such as *={bare}.'
            )
        return bare

    def sheet_of(self, name: str) -> str | None:
        return _choice_for(name, self.sheets) or self.sheets.get(_ANY_FILE)

    @property
    def arguments(self) -> list[str]:
        """The words that make another command read the same files in the same way."""
        return [
            word
            for flag, choices in (("--encoding", self.encodings), ("--sheet", self.sheets))
            for pattern, value in choices.items()
            for word in (flag, f"{pattern}={value}" if pattern else value)
        ]


_in_force: ContextVar[FileOptions | None] = ContextVar("file_options", default=None)


def current_file_options() -> FileOptions:
    return _in_force.get() or FileOptions()


@contextmanager
def file_options(
    encoding: PerFile = None, sheet: PerFile = None, overwrite: bool = False
) -> Iterator[None]:
    """Say how the files inside this block are read and written.

    `encoding` and `sheet` go by file name or pattern, as in `{"*.de": "cp1252"}`. An encoding with
    no file is refused if two text files are read. `overwrite` lets an output replace an input, or a
    file that Transect did not write. What an outer block said still holds.
    """
    outer = current_file_options()
    encodings = _by_pattern(encoding, "encoding")
    for name in encodings.values():
        if webencodings.lookup(name) is None:
            raise TransectError(f"unknown encoding {name!r}. Try one like cp1252 or gb18030.")
    options = FileOptions(
        {**outer.encodings, **encodings},
        {**outer.sheets, **_by_pattern(sheet, "sheet")},
        outer.overwrite or overwrite,
        outer.inputs,
        outer.written,
        [] if _ANY_FILE in encodings else outer._given_bare_encoding,
    )
    token = _in_force.set(options)
    try:
        yield
    finally:
        _in_force.reset(token)


def applies_file_options(
    function: Callable[_Parameters, _Result],
) -> Callable[_Parameters, _Result]:
    """Run a function inside `file_options`, with its `encoding`, `sheet` and `overwrite`."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*arguments: _Parameters.args, **keywords: _Parameters.kwargs) -> _Result:
        given = signature.bind(*arguments, **keywords).arguments
        with file_options(given.get("encoding"), given.get("sheet"), given.get("overwrite", False)):
            return function(*arguments, **keywords)

    return call


def _by_pattern(choices: PerFile, noun: str) -> dict[str, str]:
    if isinstance(choices, Mapping):
        return {os.fspath(pattern): value for pattern, value in choices.items()}
    found: dict[str, str] = {}
    for choice in [choices] if isinstance(choices, str) else choices or ():
        pattern, _, value = choice.rpartition("=")
        if found.setdefault(pattern, value) != value:
            raise TransectError(
                f"both {found[pattern]} and {value} are given as the {noun} of "
                f"{pattern or 'any file'}. Write each as FILE={value}."
            )
    return found


def _choice_for(name: str, choices: Mapping[str, str]) -> str | None:
    """A file's own path comes before patterns, and a later pattern before an earlier one."""
    patterns = [pattern for pattern in reversed(list(choices)) if pattern != _ANY_FILE]
    if not patterns:
        return None
    path = Path(name).absolute()
    for pattern in patterns:
        if Path(pattern).resolve() == path.resolve():
            return choices[pattern]
    for pattern in patterns:
        # A name without wildcards means the file at that path, if there is one, and no namesake.
        ending = f"*/{Path(pattern).as_posix()}"
        matches = fnmatchcase(path.as_posix(), ending) or fnmatchcase(name, pattern)
        if matches and not Path(pattern).is_file():
            return choices[pattern]
    return None
