"""From a dictionary's file to its table, through a cache that follows the file's content."""

import math
import re
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any
from zlib import crc32

from transect.engine.collection import collection_paused
from transect.engine.shallow.sources.determinise import Graph
from transect.engine.shallow.sources.dix import parse_dictionary
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.prefixes import with_prefixes
from transect.engine.shallow.sources.splicing import spliced
from transect.engine.shallow.sources.table import (
    CALL,
    EMPTY,
    FIRST_CODE,
    Table,
    find_first_uses,
    make_table,
)
from transect.engine.shallow.sources.variants import Build
from transect.engine.shallow.store import cached, last_built
from transect.errors import InputError

_CALLED = re.compile(f"{CALL}(.)")
_MOST_SILENT_PATHS = 100_000
_DEEPEST_PARADIGM = 100


def load_table(document: Document, build: Build) -> Table:
    purpose = f"source-{crc32(repr(build).encode()):08x}"

    def compiled(_: bytes) -> list[Any]:
        earlier = last_built(document.path, purpose, compiled)
        table = None
        if earlier:
            table = updated_table(
                Table(*earlier[1]), Document(document.path, earlier[0]), document, build
            )
        table = table or compile_dictionary(document, build)
        return [getattr(table, field.name) for field in fields(table)]

    with collection_paused():
        return Table(*cached(document.path, purpose, compiled, document.content, keep_content=True))


def updated_table(table: Table, old: Document, new: Document, build: Build) -> Table | None:
    """What compiling `new` would give, from the table of `old`, if the edit is a simple one."""
    with suppress(InputError):  # compiling the whole file says where the fault is
        for splice in spliced(table, old, new, build):
            if splice is None:
                return None
            table, edited = splice
            if edited is None:
                _check_paradigms(new, table)
                _check_beginnings(new, table, "")
            elif edited[0] < edited[1]:
                _check_beginnings(new, replace(table, sections=[("@standard", [edited])]), "")
        find_first_uses(table)
        return table
    return None


def compile_dictionary(document: Document, build: Build) -> Table:
    table = make_table(with_prefixes(parse_dictionary(document)), build)
    _check_paradigms(document, table)
    _check_beginnings(document, table, "right" if build.reverse else "left")
    return table


def _fault(document: Document, table: Table, chain: int, cause: str) -> InputError:
    return InputError(document.path, cause, document.lines("e")[table.entries[chain]])


def _check_paradigms(document: Document, table: Table) -> None:
    """Paths that read nothing are all followed at once, and nesting multiplies them."""
    silent_paths: list[int] = []
    depths: list[int] = []
    for _, spans in table.paradigms:
        paths = depth = 0
        for number in (number for span in spans for number in range(*span)):
            chain = table.chains[number]
            calls = [ord(code) - FIRST_CODE for code in _CALLED.findall(chain)]
            if not chain[::2].strip(EMPTY + CALL):
                paths += math.prod(silent_paths[call] for call in calls)
            if calls:
                depth = max(depth, 1 + max(depths[call] for call in calls))
            if paths > _MOST_SILENT_PATHS or depth > _DEEPEST_PARADIGM:
                cause = (
                    f"this paradigm expands to more than {_MOST_SILENT_PATHS:,} paths that read "
                    f"nothing, or nests more than {_DEEPEST_PARADIGM} others."
                )
                raise _fault(document, table, number, cause)
        silent_paths.append(paths)
        depths.append(depth)


def _check_beginnings(document: Document, table: Table, side: str) -> None:
    """An entry that can match nothing at all, or a leading space, would stall the analyser."""
    graph = Graph(table, {}, attributed=True)
    waiting = [(state, "is empty") for state in graph.starts]
    seen = set()
    while waiting:
        state, fault = waiting.pop()
        if state in seen:
            continue
        seen.add(state)
        if len(seen) > _MOST_SILENT_PATHS:
            raise InputError(document.path, "it expands to too many paths that read nothing.")
        arcs, derivations = graph.expand(state)
        if derivations:
            cause = f"the {side} side of this entry {fault}."
            raise _fault(document, table, derivations[0][-1], cause)
        for pair, target in arcs.items():
            if pair[0] == EMPTY or fault != "is empty":
                waiting.append((target, fault))
            elif pair[0] in " \t\n":
                waiting.append((target, "begins with a space"))
