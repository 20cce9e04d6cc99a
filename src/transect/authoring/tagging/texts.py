"""Training text: raw, analysed or tagged."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from transect.authoring.tagging.observations import Word
from transect.corpus.text import PathLike, read_text
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.plaintext import deformat, protect
from transect.engine.shallow.stream import parse_stream, readings, unescape
from transect.errors import InputError, TransectError
from transect.parallel import batched

if TYPE_CHECKING:
    from transect.engine.shallow.pair import ShallowPair

_ANALYSED_UNIT = re.compile(r"\^[^$^/]++/(?:\*|[^$^<]*+<)[^$^]*+\$")
_STRAY_START = re.compile(r"(?<!\\)\^")
_STRAY_END = re.compile(r">\$")
_CHARACTERS_SHOWING_THE_FORMAT = 4000
_BATCH = 500


class _Stream:
    def __init__(self, text: str, path: PathLike) -> None:
        self.path = path
        self._items = parse_stream(text)
        self.units = self._items[1::2]
        self._refuse(_STRAY_START, "a word that starts with ^ does not end with $.")
        self._refuse(_STRAY_END, "a word that ends with $ does not start with ^.")

    def _refuse(self, stray: re.Pattern[str], cause: str) -> None:
        if stray.search(" ".join(self._items)):
            at = next(i for i, item in enumerate(self._items) if stray.search(item))
            before = "" if at % 2 else stray.split(self._items[at])[0]
            line = "".join([*self._items[:at], before]).count("\n") + 1
            raise InputError(self.path, cause, line)

    def is_ambiguous(self) -> bool:
        return any(len(readings(unit)) > 2 for unit in set(self.units) if unit.count("/") > 1)

    def line(self, unit: int) -> int:
        return "".join(self._items[: 2 * unit + 1]).count("\n") + 1


class Texts:
    def __init__(self, open_pair: Callable[[], "ShallowPair"]) -> None:
        """The pair has the stages before the tagger. It is opened only if some text needs it."""
        self._pair = cache(open_pair)

    def raw(self, path: PathLike) -> Iterator[str]:
        """The units of plain text, or of a stream that an analyser has written."""
        text = read_text(path)
        if _ANALYSED_UNIT.search(text.lstrip(), 0, _CHARACTERS_SHOWING_THE_FORMAT):
            yield from _Stream(text, path).units
            return
        for batch in batched(filter(str.strip, text.split("\n")), _BATCH):
            for stream in self._pair().run(map(deformat, batch)):
                units = stream[1::2]
                # Every segment is given a stop, which one that ends in its own does not need.
                yield from units[:-1] if len(units) > 1 and units[-2].endswith("<sent>") else units

    def tagged(self, path: PathLike, untagged: PathLike | None) -> list[Word]:
        """`untagged` is the same text with every analysis. Else the analyser adds them."""
        right = _Stream(read_text(path), path)
        if not right.units:
            raise InputError(path, "holds no tagged word such as ^dogs/dog<n><pl>$.")
        if untagged is None:
            analysed = {unit: self._analyse(unit, right) for unit in dict.fromkeys(right.units)}
            offered = [analysed[unit] for unit in right.units]
        else:
            stream = _Stream(read_text(untagged), untagged)
            _require_same_words(right, stream)
            if right.is_ambiguous() and not stream.is_ambiguous():
                cause = f"has words with several analyses, and {untagged} has none. Swap the two."
                raise InputError(path, cause)
            offered = stream.units
        return list(zip(offered, map(Memo(_only_analysis).__getitem__, right.units), strict=True))

    def _analyse(self, unit: str, text: _Stream) -> str:
        surface, *analyses = readings(unit)
        if not analyses:
            cause = f"^{unit}$ lacks its written form, as in ^dogs/dog<n><pl>$. Add `untagged`."
            raise InputError(text.path, cause, text.line(text.units.index(unit)))
        (stream,) = self._pair().run([[f"{protect(unescape(surface))}[\n]"]], span=slice(1))
        return stream[1] if len(stream) == 3 else f"{surface}/*{surface}"


def direction_beside(tagset: Path) -> str | None:
    """The direction, among those of its folder, that starts from a `.tsx` file's language."""
    from transect.authoring.dictionaries.language import same_language
    from transect.engine.shallow.installed import folder_modes

    directions, language = list(folder_modes(tagset.parent)), tagset.stem.rpartition(".")[2]
    own = [name for name in directions if same_language(name.partition("-")[0], language)]
    return next(iter(own or directions[: len(directions) == 1]), None)


def _only_analysis(unit: str) -> str:
    """A word that was left ambiguous counts as untagged."""
    parts = readings(unit)
    return parts[-1] if len(parts) <= 2 else ""


def _require_same_words(right: _Stream, offered: _Stream) -> None:
    pairs = list(zip(right.units, offered.units, strict=False))
    for pair in dict.fromkeys(pairs):
        (surface, *analyses), (other, *_) = map(readings, pair)
        if analyses and surface != other:
            at = pairs.index(pair)
            found = f'"{other}" at line {offered.line(at)} of {offered.path}'
            raise InputError(right.path, f'"{surface}" does not match {found}.', right.line(at))
    if len(right.units) != len(offered.units):
        raise TransectError(
            f"{right.path} has {len(right.units):,} words "
            f"but {offered.path} has {len(offered.units):,}."
        )
