"""How every report shows a pair's words to add."""

from collections.abc import Iterable, Sequence
from itertools import islice

from transect.engine.missing_words import MissingWord
from transect.report.document import Columns, Fix, Quote, Rows, Table, linked, numbers
from transect.report.numbers import counted
from transect.report.segments import Selection

_WORDS_TO_FIX = 5
_ROWS_AT_FIRST = 10


def word_fixes(words: Iterable[MissingWord], system: str, language: str | None) -> list[Fix]:
    """The first few that are missed in more than one segment."""
    return [
        Fix(
            "Words",
            Quote(word.word, language),
            f"{word.cause} in {counted(word.segments, 'segment')}",
            segments_with(word),
            system,
        )
        for word in islice((word for word in words if word.segments > 1), _WORDS_TO_FIX)
    ]


def segments_with(word: MissingWord) -> Selection:
    return Selection(f"{word.cause.capitalize()}: {word.word}", word.lines, word.forms)


def word_table(
    words: Sequence[MissingWord],
    system: str | None,
    language: str | None,
    title: str = "Words to add next",
    left_out: str = "Names and endings are left out.",
) -> Table:
    """With no `system`, the report has no segments to which a word could lead."""
    rows: Rows = [
        [
            linked(Quote(word.word, language), segments_with(word) if system else None, system),
            word.cause,
            *(f"{count:,}" for count in (word.occurrences, word.segments, word.line)),
        ]
        for word in words
    ]
    columns: Columns = ["Word", "Cause", *numbers("Times")]
    columns += numbers("Segments", "Example on line", minor=True)
    note = "An unknown word has no analysis; an untranslated one lacks only its bilingual entry. "
    return Table(columns, rows, title, note + left_out, _ROWS_AT_FIRST, searchable=True)
