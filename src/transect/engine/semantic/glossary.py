"""A user's table of terms, which no rule can override."""

import re
from collections.abc import Iterator

from transect.corpus.tables import MissingHeaderError, Row, read_headless, read_table
from transect.corpus.text import PathLike
from transect.engine.semantic.rulefiles import Line
from transect.engine.semantic.statements import (
    FORM,
    Pattern,
    Piece,
    Statement,
    Test,
    quote,
    word_key,
)
from transect.errors import InputError
from transect.language.codes import LanguagePair, canonical_code, language_name

_SOURCE_HEADINGS = ("term", "source_term", "src", "word", "headword", "source_text")
_TARGET_HEADINGS = ("translation", "target_term", "tgt", "trg", "gloss", "target_text", "reference")


def read_term_pairs(path: PathLike, languages: LanguagePair) -> Iterator[Row]:
    """The `source` and `target` of each row. With no known header, the first two columns."""
    aliases = dict.fromkeys(_SOURCE_HEADINGS, "source") | dict.fromkeys(_TARGET_HEADINGS, "target")
    for code, role in zip(languages, ("source", "target"), strict=True):
        names = (code, canonical_code(code), language_name(code))
        aliases |= dict.fromkeys((name.casefold() for name in names), role)
    try:
        table = read_table(path, ["source", "target"], aliases=aliases)
    except MissingHeaderError:
        try:
            table = read_headless(path, ["source", "target"])
        except InputError as error:
            cause = "expected two columns, or a header that names two `source` and `target`."
            raise InputError(path, cause, error.line) from None
    yield from table.rows


def read_glossary(path: PathLike, languages: LanguagePair) -> Iterator[tuple[int, str, Line]]:
    seen: dict[str, tuple[str, int]] = {}
    rows = list(read_term_pairs(path, languages))
    is_english = canonical_code(languages.source) == "en"
    if is_english and rows and not any(re.search("[A-Za-z0-9]", row["source"]) for row in rows):
        raise rows[0].error("no term is in English. Head the two columns `source` and `target`.")
    for row in rows:
        term, translation = (" ".join(row[column].split()) for column in ("source", "target"))
        if not term or not translation:
            raise row.error(f"{term or translation!r} needs both a term and a translation.")
        earlier, line = seen.setdefault(term, (translation, row.line))
        if earlier != translation:
            raise row.error(f"{term!r} is {translation!r} here but {earlier!r} on line {line}.")
        word = term.replace("’", "'")
        mark = word if word.isalpha() and word.islower() else FORM + word
        statement = Statement(Pattern([Test(True, [mark])]), [Piece("text", translation)])
        entry = Line("glossary", word_key(mark), statement=statement)
        yield row.line, f"{quote(term)} = {quote(translation)}", entry
