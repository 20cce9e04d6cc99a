"""Test sets from plain Python values."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.testset import TestSet, without_missing_marks
from transect.corpus.text import normalise
from transect.errors import TransectError
from transect.language.codes import parse_langs

Texts = Sequence[str]
Columns = Texts | Sequence[Texts] | Mapping[str, Texts]
"""One list of segments, or a list or dictionary of such lists."""

_SHAPE_HINT = "Give one list for each reference translation, not one for each segment."


def segments_of(values: Any, what: str, blanks: bool = False) -> list[str]:
    """The strings in NFC. With `blanks`, None and NaN stand for the empty string."""
    if isinstance(values, str | bytes | os.PathLike | Mapping | set) or not isinstance(
        values, Iterable
    ):
        raise TransectError(f"{what} must be a list of strings, not a {type(values).__name__}.")
    segments = list(values)
    if not all(isinstance(segment, str) for segment in segments):
        for index, segment in enumerate(segments):
            if blanks and _is_missing(segment):
                segments[index] = ""
            elif not isinstance(segment, str):
                kind = type(segment).__name__
                raise TransectError(f"segment {index + 1:,} of {what} is a {kind}, not a string.")
    for index, segment in enumerate(segments):
        try:
            segment.isascii() or segment.encode()
        except UnicodeEncodeError:
            cause = "holds half of a character (a lone surrogate). Decode its file strictly."
            raise TransectError(f"segment {index + 1:,} of {what} {cause}") from None
    segments = list(map(normalise, segments))
    return list(without_missing_marks(segments)) if blanks else segments


def columns_of(values: Any, noun: str, blanks: bool = False) -> dict[str, list[str]]:
    """Named lists of segments. Unnamed ones are `NOUN`, or `NOUN 1`, `NOUN 2` and so on."""
    if not isinstance(values, Mapping):
        if isinstance(values, Iterable) and not isinstance(values, str | bytes | set):
            values = list(values)
        if isinstance(values, list) and values and not any(map(_is_segment, values)):
            values = {f"{noun} {number}": each for number, each in enumerate(values, start=1)}
        else:
            values = {noun: values}
    return {str(name): segments_of(each, str(name), blanks) for name, each in values.items()}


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
            given[name] = ["" if _is_missing(label) else str(label) for label in labels]
    if langs:
        given["source_language"], given["target_language"] = parse_langs(langs)
    if isinstance(references, TestSet):
        return replace(references, **given)
    columns = {} if references is None else columns_of(references, "reference", blanks=True)
    segments = given.get("sources") if outputs is None else outputs
    for name, column in columns.items():
        if segments is not None and len(column) != len(segments):
            hint = f"\n{_SHAPE_HINT}" * (len(columns) == len(segments) > 1)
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


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _is_segment(value: object) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)
