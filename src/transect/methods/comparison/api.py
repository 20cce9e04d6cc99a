"""Scores, intervals and paired tests for outputs already made."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.formats import Reading
from transect.corpus.testset import TestSet
from transect.corpus.values import Columns, Texts, columns_of, make_test_set
from transect.errors import TransectError
from transect.methods.comparison.scoring import Scorer, Scores, Scoring
from transect.systems.local import OutputsSystem
from transect.systems.opening import open_with_own


@applies_file_options
def score(
    hypotheses: Columns,
    references: Columns | TestSet | None = None,
    *,
    sources: Texts | None = None,
    documents: Iterable[object] | None = None,
    langs: str | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> Scores:
    """Score one system's outputs, or compare several. The first is the baseline.

    `hypotheses` is a list of strings, or `{name: outputs}`. `references` is a list of strings, or
    one such list for each reference translation. `settings` are the fields of `Scoring`, such as
    `metrics=["bleu", "ter"]`, `tokenize`, `segment_scores` and `seed`.

    >>> score(["a b c d"], ["a b c d"]).systems[0].scores["bleu"].value
    100.0
    """
    outputs = columns_of(hypotheses, "system")
    first = next(iter(outputs.values()), None)
    test_set = make_test_set(references, sources, documents, None, langs, first)
    test_set = replace(test_set, outputs=outputs)  # checks every system's length
    return Scorer(test_set, list(outputs), Scoring(**settings)).score(outputs)


def score_files(
    specs: Sequence[str], test_set: TestSet, reading: Reading | None = None, **settings: Any
) -> Scores:
    """Score files of outputs, each `[NAME=]PATH`, and then the systems in the test set's file."""
    outputs = {}
    for system in open_with_own(specs, None, test_set, reading):
        if not isinstance(system, OutputsSystem):
            raise TransectError(f"`score` takes files. To run {system.name}, use `evaluate`.")
        outputs[system.name] = system.outputs
    return Scorer(test_set, list(outputs), Scoring(**settings)).score(outputs)
