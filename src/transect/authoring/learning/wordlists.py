"""Bilingual dictionaries: two-column tables, ECDICT's CSV, and JSON made from it."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from transect.corpus.jsonfiles import read_json
from transect.corpus.tables import MissingHeaderError, read_table
from transect.corpus.text import PathLike, normalise
from transect.engine.semantic.glossary import read_term_pairs
from transect.errors import InputError
from transect.language.codes import LanguagePair

_PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "pl"), "NOUN"),
    **dict.fromkeys(("v", "vt", "vi", "vbl"), "VERB"),
    **dict.fromkeys(("a", "adj"), "ADJ"),
    **dict.fromkeys(("ad", "adv"), "ADV"),
    **dict.fromkeys(("int", "interj"), "INTJ"),
    "prep": "ADP",
    "pron": "PRON",
    "num": "NUM",
    "conj": "SCONJ",
    "aux": "AUX",
    "art": "DET",
}
_LINE_BREAK = re.compile(r"(?:\\r)?\\n|\n")  # ECDICT writes a backslash and a letter
_LABELS = re.compile(rf"\s*(?:(?:{'|'.join(_PARTS_OF_SPEECH)}|abbr)\.\s*&?\s*|\[[^\]]*\]\s*)*")
_ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|<[^<>]*>|〔[^〔〕]*〕")
_SEPARATOR = re.compile(r"[,;，；]")
# A frame with a gap, such as 给...加罩, or a remark, is no word.
_NO_GLOSS = re.compile(r"\.\.|[…：:=()（）\[\]。]")


class Gloss(NamedTuple):
    text: str
    pos: str
    """Universal, or empty."""
    sense: int
    """Its line in the word's article, from 0."""
    place: int
    """Within that line."""
    is_technical: bool


class Article(NamedTuple):
    word: str
    glosses: list[Gloss]
    rank: float = math.inf
    """By frequency, where the dictionary says."""


def read_wordlist(path: PathLike, languages: LanguagePair) -> list[Article]:
    """A word that stands on several rows has the senses of them all."""
    texts: dict[str, list[str]] = {}
    ranks: dict[str, float] = {}
    is_json = ".json" in [suffix.lower() for suffix in Path(path).suffixes[-2:]]
    rows = _json_rows(path) if is_json else _table_rows(path, languages)
    for word, text, rank in rows:
        if word := " ".join(word.split()):
            texts.setdefault(word, []).append(text)
            ranks.setdefault(word, int(rank) or math.inf if rank.isdecimal() else math.inf)
    articles = [Article(w, list(_glosses("\n".join(t))), ranks[w]) for w, t in texts.items()]
    if not (articles := [article for article in articles if article.glosses]):
        raise InputError(path, "holds no word with a translation.")
    return articles


def _table_rows(path: PathLike, languages: LanguagePair) -> Iterator[tuple[str, str, str]]:
    try:
        table = read_table(path, ["word", "translation", "frq"])
        return ((row["word"], row["translation"], row["frq"]) for row in table.rows)
    except MissingHeaderError:
        rows = read_term_pairs(path, languages)
        return ((row["source"], row["target"], "") for row in rows)


def _json_rows(path: PathLike) -> Iterator[tuple[str, str, str]]:
    document = read_json(path)
    records: Any = document
    if isinstance(document, Mapping):
        records = [{"w": word, "t": text} for word, text in document.items()]
    for number, record in enumerate(records if isinstance(records, list) else [None], start=1):
        fields = record if isinstance(record, Mapping) else {}
        word, text = fields.get("w", fields.get("word")), fields.get("t", fields.get("translation"))
        if isinstance(text, list) and all(isinstance(each, str) for each in text):
            text = "\n".join(text)
        if not isinstance(word, str) or not isinstance(text, str):
            cause = (
                f"entry {number:,} is not a word with its translation. Expected "
                '{"word": "translation", ...} or [{"w": "word", "t": "translation"}, ...].'
            )
            raise InputError(path, cause)
        yield normalise(word), normalise(text), str(fields.get("f", fields.get("frq", "")))


def _glosses(article: str) -> Iterator[Gloss]:
    for sense, line in enumerate(_LINE_BREAK.split(article)):
        labels = _LABELS.findall(line)[0]
        named = (_PARTS_OF_SPEECH.get(label) for label in re.findall(r"[a-z]+(?=\.)", labels))
        pos = next(filter(None, named), "")
        texts = (
            " ".join(each.split()) for each in _SEPARATOR.split(_ASIDE.sub("", line[len(labels) :]))
        )
        usable = (text for text in texts if text.isprintable() and not _NO_GLOSS.search(text))
        for place, text in enumerate(filter(None, usable)):
            yield Gloss(text, pos, sense, place, "[" in labels)
