"""The checks that read one segment at a time. A new one is a file here and a line below.

Each has `find(batch, outputs)`, which yields a `Fault` for whatever is wrong. It first picks the
few suspect texts with `Column`'s bulk searches, and keeps work on sources in `Column.once`.
"""

from collections.abc import Callable, Iterable

from transect.methods.checks.batch import Batch
from transect.methods.checks.column import Column
from transect.methods.checks.findings import Fault
from transect.methods.checks.kinds import (
    commentary,
    completeness,
    empty,
    language,
    link,
    markup,
    meaning,
    number,
    placeholder,
    repetition,
    untranslated,
)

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
    markup.find,
    link.find,
)
