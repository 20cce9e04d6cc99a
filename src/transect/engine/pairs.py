"""The one way to open a rule-based pair, whichever engine runs it."""

import os
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Protocol

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.text import PathLike
from transect.engine.rules import Engine, Lexicon, RuleNumber
from transect.engine.semantic.folders import built_in_pairs, semantic_folder
from transect.engine.shallow.installed import installed_modes, mode_in_folder
from transect.engine.shallow.modes import Mode, read_mode
from transect.errors import TransectError
from transect.language.codes import parse_langs
from transect.progress import notify


class Pair(Engine, Lexicon, Protocol):
    """An engine that knows its source words and can mark those that it could not translate."""

    def translate(
        self, segments: Sequence[str], off: Set[RuleNumber] = frozenset(), marks: bool = False
    ) -> list[str]: ...

    def stage_outputs(self, segment: str) -> list[tuple[str, str]]:
        """Each stage's name, and what it makes of the segment, for people to read."""

    def take_over(self, other: object) -> None:
        """Reuse what another version of the pair has built from files that are the same."""


@applies_file_options
def load_pair(
    pair: PathLike,
    *,
    direction: str | None = None,
    sources: Sequence[PathLike] = (),
    monolingual: bool = False,
    prefer: Sequence[str] = (),
    glossary: PathLike | None = None,
    parser: str | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    name_unread: bool = True,
) -> Pair:
    """Open a built-in pair, an installed Apertium direction, a `.mode` file or a pair's folder.

    Every stage whose source is in one of the `sources` folders is read from there.
    With `monolingual`, the entries of the monolingual dictionaries count as rules too.
    `prefer` names preferences to set, besides those in the variable `AP_SETVAR`.
    With `name_unread`, what a run from source leaves out is logged, or is an error if outdated.
    A semantic-transfer pair takes a `glossary` table, in this `encoding`, and another `parser`.
    """
    if folder := semantic_folder(os.fspath(pair)):
        from transect.engine.semantic.pair import SemanticPair

        if prefer:
            raise TransectError(f"{os.fspath(pair)} has no preferences. Apertium pairs may.")
        if sources:
            raise TransectError(
                f"`sources` is for Apertium pairs. To add rules to {os.fspath(pair)}, "
                "name a folder that extends it."
            )
        semantic = SemanticPair(folder, glossary=glossary, parser=parser)
        if direction is not None and parse_langs(direction) != semantic.languages:
            raise TransectError(f"{os.fspath(pair)} does not have the direction {direction}.")
        return semantic
    if glossary is not None or parser is not None:
        raise TransectError("`glossary` and `parser` are for semantic-transfer pairs like eng-zho.")

    from transect.engine.shallow.pair import ShallowPair

    mode, folders = find_mode(pair, direction), [Path(folder) for folder in sources]
    if _is_source_folder(pair):
        folders.append(Path(pair))
    elif name_unread and not folders and _has_sources(Path(pair)):
        notify(f"note: {Path(pair)} is the installed pair. For the folder, write ./{Path(pair)}")
    prefer = [prefer] if isinstance(prefer, str) else prefer
    named = [name for each in prefer for name in each.split(",")]
    inherited = os.environ.get("AP_SETVAR", "").split(",")
    mode = mode._replace(preferences=tuple(filter(None, map(str.strip, [*inherited, *named]))))
    if folders:
        from transect.engine.shallow.sources.plan import plan_sources

        mode, loader = plan_sources(mode, folders, monolingual)
        if name_unread:
            loader.unread.report()
        shallow = ShallowPair(mode, loader)
    else:
        home = Path(mode.path).absolute().parent
        home = home.parent if home.name == "modes" else home
        if name_unread and pair not in installed_modes() and _is_source_folder(home):
            from transect.engine.shallow.sources.plan import unread_beside

            unread_beside(mode, home).report()
        shallow = ShallowPair(mode)
    shallow.require_preferences(named)
    return shallow


def holds_sources(folder: PathLike, pair: PathLike) -> bool:
    """Whether the folder has source files of an Apertium pair that is one direction."""
    from transect.engine.shallow.sources.layout import Layout

    try:
        return Layout([Path(folder)], find_mode(pair).name).has_sources_in(Path(folder))
    except TransectError:
        return False


def _has_sources(path: Path) -> bool:
    patterns = ("*.*dix", "*lrx", "*.rlx", "*.l?x", "*.rtx", "*.lex[cd]")
    return path.is_dir() and any(any(path.glob(each)) for each in patterns)


def _is_source_folder(pair: PathLike) -> bool:
    return _has_sources(Path(pair)) and pair not in installed_modes()


def find_mode(pair: PathLike, direction: str | None = None) -> Mode:
    """An installed name wins over a folder of that name; `./eu-en` means the folder."""
    installed, path = installed_modes(), Path(pair)
    if isinstance(pair, str) and pair in installed:
        path = installed[pair]
    elif path.is_dir():
        return mode_in_folder(path, direction)
    elif not path.exists():
        raise _no_such_pair(os.fspath(pair), [*built_in_pairs(), *installed])
    mode = read_mode(path)
    if direction not in (None, mode.name):
        raise TransectError(f"{os.fspath(pair)} has only the direction {mode.name}.")
    return mode


def _no_such_pair(name: str, installed: list[str]) -> TransectError:
    from difflib import get_close_matches

    close = get_close_matches(name, installed, 1, cutoff=0.7)
    advice = f"Did you mean {close[0]}? " if close else ""
    return TransectError(
        f"{name} is not an installed pair, a .mode file or a pair's folder.\n"
        f"{advice}`transect pair list` shows the pairs here. Debian and Ubuntu have Apertium's "
        "as packages such as apertium-eng-spa."
    )
