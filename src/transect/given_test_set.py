"""Make a test set of the lists that a Python function was given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.testset import TestSet
from transect.corpus.values import Columns, Texts, columns_of, is_missing, segments_of
from transect.errors import TransectError
from transect.language.codes import parse_langs

_SHAPE_HINT = "Give one list for each reference translation, not one for each segment."


def make_test_set(
    references: Columns | TestSet | None,
    sources: Texts | None,
    documents: Iterable[object] | None,
    domains: Iterable[object] | None,
    langs: str | None,
    outputs: Texts | None = None,
) -> TestSet:
    """`outputs`, where one system's are at hand, help to notice transposed references."""
    given: dict[str, Any] = {}
    if sources is not None:
        given["sources"] = segments_of(sources, "the source")
    for name, labels in (("documents", documents), ("domains", domains)):
        if labels is not None:
            given[name] = ["" if is_missing(label) else str(label) for label in labels]
    if langs:
        given["source_language"], given["target_language"] = parse_langs(langs)
    if isinstance(references, TestSet):
        return replace(references, **given)
    columns = {} if references is None else columns_of(references, "reference", blanks=True)
    segments = given.get("sources") if outputs is None else outputs
    for name, column in columns.items():
        if segments is not None and len(column) != len(segments):
            hint = f"\n{_SHAPE_HINT}" if len(columns) == len(segments) > 1 else ""
            raise TransectError(
                f"there are {len(segments):,} segments, but {name} has {len(column):,}.{hint}"
            )
    if outputs and not isinstance(references, Mapping) and len(columns) == len(outputs) > 1:
        _refuse_transposed(outputs, list(columns.values()))
    test_set = TestSet(references=columns, **given)
    if not len(test_set):
        raise TransectError("there are no segments to score.")
    return test_set


def _refuse_transposed(outputs: Texts, square: Sequence[Texts]) -> None:
    """With as many references as segments the lengths cannot tell, but the text can."""
    from transect.metrics.catalogue import prepare_metric

    def likeness(references: Sequence[Texts]) -> float:
        metrics = [prepare_metric("chrf", [reference]) for reference in references]
        return sum(float(m.score(m.statistics(outputs).sum(axis=0))) for m in metrics)

    if likeness(list(zip(*square, strict=True))) > 1.25 * likeness(square):
        raise TransectError(
            f"the references look transposed. {_SHAPE_HINT}\n"
            "If they are right as they are, pass them as a dictionary: {name: segments}."
        )
