"""Answers that count as right although they are not the key."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple

from transect.corpus.tables import MissingHeaderError, read_headless, read_table, write_table
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.judging.gaps import typed_word
from transect.methods.gisting.answers import Problem

ANYWHERE = ""
_ALIASES = {"answer": "synonym", "synonyms": "synonym", "word": "key", "sentence": "problem"}


class Synonym(NamedTuple):
    key: str
    answer: str
    sentence: str = ANYWHERE


class Candidate(NamedTuple):
    """A wrong answer to review. It says nothing of the hints under which it was given."""

    synonym: Synonym
    times: int
    difference: str
    """`case` or `spelling`, where that is all that parts it from the key."""


def is_accepted(synonyms: Set[Synonym], key: str, answer: str, sentence: str) -> bool:
    return (key, answer, ANYWHERE) in synonyms or (key, answer, sentence) in synonyms


def read_synonyms(path: PathLike) -> set[Synonym]:
    """Columns `key`, `synonym` and perhaps `problem`. With no header, a pair holds both ways."""
    has_header = True
    try:
        table = read_table(path, ("key", "synonym"), aliases=_ALIASES, exported=True)
    except MissingHeaderError:
        has_header = False
        try:
            table = read_headless(path, ("key", "synonym"))
        except InputError as error:
            cause = f"{error.cause}\nList one pair a row, under the headings key and synonym."
            raise InputError(path, cause, error.line) from None
    synonyms = set()
    for row in table.rows:
        key, answer = typed_word(row["key"]), typed_word(row["synonym"])
        if not (key and answer):
            raise row.error("a row needs both a key and its synonym.")
        synonyms.add(Synonym(key, answer, row["problem"].strip()))
        if not has_header:
            synonyms.add(Synonym(answer, key))
    return synonyms


def write_synonyms(path: PathLike, synonyms: Iterable[Synonym]) -> None:
    write_table(path, ("key", "synonym", "problem"), sorted(synonyms))


def wrong_answers(problems: Iterable[Problem]) -> Counter[tuple[str, str, str]]:
    """How often each was given, as (key, answer, sentence). A blank or a `?` is not among them."""
    return Counter(
        (key, answer, problem.sentence)
        for problem in problems
        for key, answer in zip(problem.keys, problem.answers, strict=True)
        if answer != key and any(map(str.isalnum, answer))
    )


def candidates(problems: Iterable[Problem]) -> list[Candidate]:
    """Distinct wrong answers: those that differ in case alone, then the commonest."""
    counts = wrong_answers(problems)
    found = [Candidate(Synonym(*wrong), n, _difference(*wrong[:2])) for wrong, n in counts.items()]
    return sorted(found, key=lambda c: (c.difference != "case", -c.times, c.synonym))


def _difference(key: str, answer: str) -> str:
    if key.casefold() == answer.casefold():
        return "case"
    return "spelling" if _bare_letters(key) == _bare_letters(answer) else ""


def _bare_letters(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))
