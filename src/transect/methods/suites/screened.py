"""Outputs that the checks call empty, untranslated or a refusal."""

from collections.abc import Sequence

from transect.corpus.testset import TestSet
from transect.methods.suites.items import Suite
from transect.screening import commentary, empty, untranslated
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Severity
from transect.screening.profile import profile_of

_FINDERS = (empty.find, untranslated.find, commentary.find)
_FAILING_KINDS = ("empty", "untranslated", "refusal")


def non_translations(
    suite: Suite, language: str, outputs: Sequence[Sequence[str | None]]
) -> dict[tuple[int, str], Severity]:
    """By the item's position and the output, how sure the checks are that it is no translation."""
    if not any(item.is_checked for item in suite.items):
        return {}
    models = [item.target(language).translation for item in suite.items]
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
    found: dict[tuple[int, str], Severity] = {}
    for texts in outputs:
        column = Column([text or "" for text in texts])
        for fault in (fault for find in _FINDERS for fault in find(batch, column)):
            key = fault.at, column[fault.at]
            is_failing = fault.kind in _FAILING_KINDS and suite.items[fault.at].is_checked
            if is_failing and found.get(key) != "error":
                found[key] = fault.severity
    return found
