"""The checks that read one segment at a time. A new one is a file here and a line below.

Each has `find(batch, outputs)`, which yields a `Fault` for whatever is wrong. It first picks the
few suspect texts with `Column`'s bulk searches, and keeps work on sources in `Column.once`.
"""

from collections.abc import Callable, Iterable

from transect.methods.checks.kinds import (
    completeness,
    language,
    link,
    markup,
    meaning,
    number,
    placeholder,
    repetition,
    word_placeholder,
)
from transect.screening import commentary, empty, untranslated
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Fault

Finder = Callable[[Batch, Column], Iterable[Fault]]

FINDERS: tuple[Finder, ...] = (
    empty.find,
    commentary.find,
    untranslated.find,
    language.find,
    repetition.find,
    completeness.find,
    meaning.find,
    number.find,
    placeholder.find,
    word_placeholder.find,
    markup.find,
    link.find,
)
