"""Write the review sheet of doubtful entries, and read corrections and word lists."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from transect.authoring.crossing.choosing import Choice
from transect.authoring.crossing.pivot_dictionary import preference
from transect.authoring.crossing.result import Crossing
from transect.authoring.dictionaries.expansion import Expander
from transect.authoring.dictionaries.units import (
    NOTHING,
    PATTERN_MARK,
    Tags,
    Unit,
    lemma_of,
    parse_unit,
    plain_text,
)
from transect.corpus.tables import (
    Cell,
    MissingHeaderError,
    Row,
    read_headless,
    read_table,
    write_table,
)
from transect.corpus.text import PathLike
from transect.engine.shallow.sources.dix import read_dictionary
from transect.engine.shallow.sources.variants import Build
from transect.errors import InputError

HEADINGS = (
    *("word", "tags", "translation", "verdict", "alternatives", "doubt"),
    *("pivot", "confidence", "frequency", "direction", "proposed"),
)
_DROPPED = "(nothing)"
_ALIASES = {
    **dict.fromkeys(("source", "lemma", "headword", "term", "left"), "word"),
    **dict.fromkeys(("target", "gloss", "right"), "translation"),
    **dict.fromkeys(("pos", "part_of_speech", "tag"), "tags"),
}
_ACCEPTS = ("ok", "yes", "y", "x", "true", "good", "correct", "keep", "1", "✓")
_REJECTS = ("no", "n", "false", "bad", "wrong", "delete", "remove", "0")
_LARGEST_CLOSED_CLASS = 100
_CONTROL = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_TAG_NAME = re.compile(r"[^\W\d][\w.-]*")


class Correction(NamedTuple):
    word: Unit
    """Its tags may be all of an entry's, only a part of speech, or none."""
    translation: Unit | None
    """None takes the word's translation away."""
    directions: tuple[bool, ...]
    """Whether each is right to left. The first replaces a translation, a second only adds one."""
    place: str
    reviewed: bool = False
    """From a review sheet, whose rows stand for single entries."""
    typed: bool = True
    """By a person into a table, where tags and separators are written in many ways."""


def doubtful(crossing: Crossing) -> list[tuple[Choice, bool]]:
    """With whether each is right to left. The first direction leads, and the commonest words."""
    rows = []
    for reverse, choices in enumerate((crossing.forward, crossing.backward)):
        sizes = Counter(choice.source.pos for choice in choices)

        # Without a corpus, closed classes and then short words are the likeliest to be common.
        def rank(choice: Choice, sizes: Counter[str] = sizes) -> tuple[int, bool, int, Unit]:
            is_open = sizes[choice.source.pos] > _LARGEST_CLOSED_CLASS
            return -choice.frequency, is_open, len(choice.source.lemma), choice.source

        asked = (c for c in choices if c.doubt and PATTERN_MARK not in c.source.lemma)
        rows += [(choice, bool(reverse)) for choice in sorted(asked, key=rank)]
    return rows


def write_review(crossing: Crossing, path: PathLike) -> None:
    source, target = crossing.languages
    directions = (f"{source}-{target} (LR)", f"{target}-{source} (RL)")

    def cells(choice: Choice, reverse: bool) -> list[Cell]:
        word = choice.source
        proposed = "" if choice.target is None else _shown(choice.target, word)
        others = "; ".join(dict.fromkeys(_shown(unit, word) for unit in choice.alternatives))
        return [
            *(_shown(word, word), ".".join(word.tags), proposed, "", others, choice.doubt),
            *(_shown(choice.pivot, choice.pivot), round(choice.confidence, 2), choice.frequency),
            *(directions[reverse], proposed),
        ]

    write_table(path, HEADINGS, (cells(*row) for row in doubtful(crossing)))


def read_corrections(path: PathLike) -> list[Correction]:
    """From a review sheet, a table of words and translations, or another dictionary."""
    if Path(path).suffix.lower() in (".dix", ".metadix"):
        return list(_from_dictionary(path))
    try:
        required = ("word", "translation")
        table = read_table(path, required, aliases=_ALIASES, exported=True)
    except MissingHeaderError:
        table = read_headless(path, ("word", "translation", "tags"), optional=1)
    if "proposed" not in table.headings and {"verdict", "direction"} <= table.headings.keys():
        raise InputError(
            path, "this review sheet has lost `proposed`, which shows what you changed."
        )
    read = _reviewed if "proposed" in table.headings else _listed
    return [correction for row in table.rows for correction in read(row)]


def _shown(unit: Unit, word: Unit) -> str:
    """Tags are shown only where the part of speech changes."""
    if unit == NOTHING:
        return _DROPPED
    return plain_text(unit.lemma.replace("#", "")) + (
        f"<{unit.pos}>" if unit.pos != word.pos else ""
    )


def _reviewed(row: Row) -> Iterator[Correction]:
    verdict, typed = row["verdict"].strip().casefold(), row["translation"].strip()
    if verdict and verdict not in _ACCEPTS + _REJECTS:
        raise row.error(f'the verdict {row["verdict"]!r} is not known. Write "ok" or "no".')
    changed = typed != row["proposed"].strip()
    if changed or (verdict and typed):
        way = re.search(r"\b(LR|RL)\b", row["direction"].upper())
        if not way:
            raise row.error("the direction must say LR or RL, as it did when the sheet was made.")
        rejected = not typed or (verdict in _REJECTS and not changed)
        translation = None if rejected else _unit(row, "translation")
        yield Correction(_word(row), translation, (way[1] == "RL",), f"{row.path}:{row.line}", True)


def _listed(row: Row) -> Iterator[Correction]:
    if row["translation"].strip():
        place = f"{row.path}:{row.line}"
        yield Correction(_word(row), _unit(row, "translation"), (False, True), place)


def _word(row: Row) -> Unit:
    word = _unit(row, "word")
    if not word.lemma:
        raise row.error("this row has a translation but no word.")
    return Unit(
        word.lemma, word.tags or _checked(tuple(re.findall(r"[^\s.<>]+", row["tags"])), row)
    )


def _unit(row: Row, column: str) -> Unit:
    text = " ".join(row[column].split())
    if _CONTROL.search(text):
        raise row.error(f"the {column} holds a control character.")
    if text == _DROPPED:
        return NOTHING
    lemma, tags = parse_unit(text.replace("\\", "\\\\"))
    if tags and lemma and all(map(_TAG_NAME.fullmatch, tags)):
        return Unit(lemma_of(plain_text(lemma).strip()), tags)
    return Unit(lemma_of(text), ())


def _checked(tags: Tags, row: Row) -> Tags:
    if not all(map(_TAG_NAME.fullmatch, tags)):
        raise row.error(f"{row['tags']!r} are not tags. Write them as in n or np.loc.")
    return tags


def _from_dictionary(path: PathLike) -> Iterator[Correction]:
    dictionary = read_dictionary(path)
    for reverse in (False, True):
        links = Expander(dictionary, Build(reverse)).links()
        for source, target, entry in sorted(links, key=lambda x: -preference(x.entry, reverse)):
            if source.lemma and source.tags and PATTERN_MARK not in source.lemma:
                yield Correction(source, target, (reverse,), f"{path}:{entry.line}", typed=False)
