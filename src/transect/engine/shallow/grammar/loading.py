"""A grammar with the tables that run it, kept in the disk cache."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from transect.corpus.text import PathLike, read_bytes
from transect.engine.shallow.grammar.model import Grammar
from transect.engine.shallow.grammar.screen import ScreenIndex, index_screen
from transect.engine.shallow.grammar.sets import SetIndex, index_sets
from transect.engine.shallow.grammar.tags import UnsupportedFeatureError
from transect.engine.shallow.store import cached

_INCLUDE = re.compile(r"^[^#\n]*?\bINCLUDE\s+([^\s;]+)", re.I | re.M)


class IndexedGrammar(NamedTuple):
    grammar: Grammar
    sets: SetIndex
    screen: ScreenIndex
    paths: list[Path]
    """Its file, and those that it includes."""


def load_compiled(path: PathLike) -> IndexedGrammar:
    """Raises UnsupportedFeatureError, as does `load_source`."""
    return _load([Path(path)], read_bytes(path), partial(_read_compiled, path))


def needs_program(path: PathLike) -> bool:
    """Whether a compiled grammar uses what only cg-proc runs. It builds none of the tables."""

    def is_unsupported(content: bytes) -> bool:
        try:
            _read_compiled(path, content)
        except UnsupportedFeatureError:
            return True
        return False

    return cached(path, "grammar-support", is_unsupported)


def _read_compiled(path: PathLike, content: bytes) -> Grammar:
    from transect.engine.shallow.grammar.compiled import read_compiled

    return read_compiled(content, path)


def source_files(path: Path, content: bytes) -> dict[Path, bytes]:
    """The grammar's content, then that of each file that it includes and that is there."""
    files, waiting = {path: content}, [path]
    for each in waiting:
        text = webencodings.decode(files[each], "utf-8")[0]
        for name in _INCLUDE.findall(text) if "include" in text.lower() else ():
            included = Path(os.path.normpath(each.parent / name))
            if included not in files and included.is_file():
                files[included] = read_bytes(included)
                waiting.append(included)
    return files


def load_source(files: Mapping[Path, bytes]) -> IndexedGrammar:
    """`files` are as `source_files` gives them."""

    def read(_: bytes) -> Grammar:
        from transect.engine.shallow.grammar.source import read_source

        return read_source(files)

    return _load(list(files), b"\0".join(files.values()), read)


def _load(paths: list[Path], content: bytes, read: Callable[[bytes], Grammar]) -> IndexedGrammar:
    def build(content: bytes) -> tuple[Any, ...]:
        try:
            grammar = read(content)
            sets = index_sets(grammar)
        except UnsupportedFeatureError as error:
            return None, error.args
        except ValueError as error:
            return None, (f"a pattern ({error})",)
        return grammar.plain(), tuple(sets), tuple(index_screen(grammar, sets))

    plain, *tables = cached(paths[0], "grammar", build, content)
    if plain is None:
        feature, *place = tables[0]
        raise UnsupportedFeatureError(feature, *((paths[place[0]], place[1]) if place else ()))
    grammar = Grammar.from_plain(plain)
    return IndexedGrammar(grammar, SetIndex(*tables[0]), ScreenIndex(*tables[1]), paths)
