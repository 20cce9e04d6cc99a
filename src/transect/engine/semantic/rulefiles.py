"""Read a rule file. Most lines are filed by their first word, and parsed only when needed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from transect.corpus.text import read_text
from transect.engine.semantic.pattern_parser import TEST, read_test
from transect.engine.semantic.rule_parser import directive_name, parse_line
from transect.engine.semantic.statements import (
    PARTS_OF_SPEECH,
    Statement,
    commonness,
    is_word,
    word_key,
)
from transect.engine.semantic.tokens import LineError
from transect.errors import InputError

# An entry has one word, and at most its part of speech.
_OPENING = re.compile(
    rf"\s*+(?:([a-z]++)(?= [^|\s])|({TEST}))\s*+((?:{'|'.join(PARTS_OF_SPEECH)})?\s*+(?:=|->))?"
)


class Line(NamedTuple):
    """Enough to file a statement."""

    kind: str
    """`entry`, `rule`, `glossary` or a directive's name."""
    key: str = ""
    """The word that it is about, as the dictionary files words."""
    words: Sequence[str] = ()
    """The marks of the words that a rule's headword must be one of, if it names any."""
    statement: Statement | None = None
    """For a line that is not written in the rule language."""


def read_rule_file(path: Path) -> list[tuple[int, str, Line]]:
    """The number, text and filing of each line that says something. `RuleBase` checks them."""
    return [(number, text, _file(text)) for number, text in _lines(read_text(path, "utf-8"))]


def parse_rules(text: str, path: Path) -> list[tuple[int, str, Line]]:
    """As `read_rule_file`, and a line that cannot be read is an error."""
    lines = [(number, written, _file(written)) for number, written in _lines(text)]
    for number, written, _ in lines:
        parse(written, path, number)
    return lines


def parse(text: str, path: Path, number: int) -> Statement:
    try:
        return parse_line(text)
    except LineError as error:
        raise InputError(path, str(error), number, error.offset + 1) from None


def faults_in(path: Path) -> Iterator[InputError]:
    """Every line that cannot be read."""
    for number, text in _lines(read_text(path, "utf-8")):
        try:
            parse(text, path, number)
        except InputError as error:
            yield error


def _lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(map(str.rstrip, text.replace("\r", "\n").split("\n")), 1)
    return [(number, line) for number, line in lines if line and line.lstrip()[0] != "#"]


def _file(text: str) -> Line:
    opening = _OPENING.match(text)
    if opening is None:
        return Line(directive_name(text) or "rule")
    lemma, first_test, like_an_entry = opening.groups()
    if lemma:
        return Line("entry", lemma) if like_an_entry else Line("rule", lemma, (lemma,))
    test = read_test(first_test)
    if not (test and test.wanted and all(map(is_word, test.marks))):
        return _file_by_parsing(text)
    key = word_key(test.marks[0])
    is_entry = like_an_entry and len(test.marks) == 1
    return Line("entry", key) if is_entry else Line("rule", key, test.marks)


def _file_by_parsing(text: str) -> Line:
    try:
        pattern = parse_line(text).pattern
    except LineError:  # reported when the lines are checked, in their order
        return Line("rule")
    required = (test.marks for test in pattern.tests if test.wanted)
    marks = pattern.words or min(required, key=commonness, default=())
    return Line("rule", word_key(marks[0]) if marks and is_word(marks[0]) else "", pattern.words)
