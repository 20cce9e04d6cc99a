"""What the checks say of an output before any pattern is tried."""

from collections.abc import Iterator, Sequence
from enum import Flag, auto

from transect.corpus.testset import TestSet
from transect.methods.suites.garbled import (
    is_jumbled,
    is_scattered,
    keeps_words,
    plain_words,
    stutters,
)
from transect.methods.suites.items import Suite
from transect.screening import commentary, empty, untranslated
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.profile import profile_of

_FINDERS = (empty.find, untranslated.find, commentary.find)
_FAILING_KINDS = ("empty", "untranslated", "refusal")

_Outputs = Sequence[Sequence[str | None]]


class Sign(Flag):
    NONE = 0
    NO_TRANSLATION = auto()
    """Empty, untranslated or a refusal. It fails."""
    GARBLED = auto()
    """One word over and over, or scattered words where order is the question. It fails."""
    PARTLY_UNTRANSLATED = auto()
    """It fails unless a pattern speaks."""
    SCATTERED = auto()
    """Or jumbled, where order is the question. A pattern cannot pass it."""


def screen(suite: Suite, language: str, outputs: _Outputs) -> dict[tuple[int, str], Sign]:
    """The signs by the item's position and the output, for the items that ask for checks."""
    if not any(item.is_checked for item in suite.items):
        return {}
    models = [item.target(language).translation for item in suite.items]
    found: dict[tuple[int, str], Sign] = {}
    signs = *_faults(suite, language, models, outputs), *_garbling(suite, language, models, outputs)
    for at, output, sign in signs:
        if suite.items[at].is_checked:
            found[at, output] = found.get((at, output), Sign.NONE) | sign
    return found


def _faults(
    suite: Suite, language: str, models: list[str], outputs: _Outputs
) -> Iterator[tuple[int, str, Sign]]:
    references = {"model": models} if any(models) else {}
    test_set = TestSet(
        suite.name,
        suite.sources,
        references,
        source_language=suite.source_language or None,
        target_language=language or None,
    )
    columns = [Column(each) for each in references.values()]
    batch = Batch(Column(suite.sources), columns, profile_of(test_set, outputs))
    for texts in outputs:
        column = Column([text or "" for text in texts])
        for fault in (fault for find in _FINDERS for fault in find(batch, column)):
            if fault.kind in _FAILING_KINDS:
                is_sure = fault.severity == "error"
                sign = Sign.NO_TRANSLATION if is_sure else Sign.PARTLY_UNTRANSLATED
                yield fault.at, column[fault.at], sign


def _garbling(
    suite: Suite, language: str, models: list[str], outputs: _Outputs
) -> Iterator[tuple[int, str, Sign]]:
    allowed = plain_words(models)
    for at, (item, texts) in enumerate(zip(suite.items, zip(*outputs, strict=True), strict=True)):
        # The checks spare a short copy, which could be a name. A suite's item is to be translated.
        if item.source in texts and item.source != models[at]:
            yield at, item.source, Sign.NO_TRANSLATION
        if not models[at]:
            continue
        for text in filter(None, set(texts) - {models[at]}):
            has_scattered = is_scattered(text)
            if stutters(text) or (has_scattered and item.is_about_order):
                yield at, text, Sign.GARBLED
            if has_scattered or (item.is_about_order and is_jumbled(text, models[at], language)):
                yield at, text, Sign.SCATTERED
            if keeps_words(item, text, allowed):
                yield at, text, Sign.PARTLY_UNTRANSLATED
