"""Scores, intervals and paired tests for outputs already made."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.formats import Reading
from transect.corpus.testset import TestSet
from transect.corpus.values import Columns, Texts, columns_of
from transect.errors import TransectError
from transect.given_test_set import make_test_set
from transect.methods.comparison.scoring import Scorer, Scores
from transect.methods.comparison.settings import Scoring
from transect.settings import require_known, takes_settings
from transect.systems.opening import open_for_test_set, open_with_own
from transect.systems.protocol import System


@takes_settings(Scoring)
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
    one such list for each reference translation. A metric may also be a function or a `Metric`.

    >>> score(["a b c d"], ["a b c d"]).systems[0].scores["bleu"].value
    100.0
    """
    require_known(settings, Scoring)
    outputs = columns_of(hypotheses, "system")
    first = next(iter(outputs.values()), None)
    test_set = make_test_set(references, sources, documents, None, langs, first)
    test_set = replace(test_set, outputs=outputs)  # checks every system's length
    return _score(test_set, open_with_own((), None, test_set), Scoring(**settings))


def score_files(
    specs: Sequence[str], test_set: TestSet, reading: Reading, scoring: Scoring
) -> Scores:
    """Score files of outputs, each `[NAME=]PATH`, and then the systems in the test set's file."""
    return _score(*open_for_test_set(specs, None, test_set, reading), scoring)


def _score(test_set: TestSet, systems: Sequence[System], scoring: Scoring) -> Scores:
    """`fail_if_worse` means what it does in an evaluation, so it runs the checks too."""
    outputs = {}
    for system in systems:
        if system.outputs is None:
            raise TransectError(f"`score` takes files. To run {system.name}, use `evaluate`.")
        outputs[system.name] = system.outputs
    scores = Scorer(test_set, list(outputs), scoring).score(outputs)
    if not scoring.fail_if_worse:
        return scores
    from transect.methods.checks.api import check_runs
    from transect.methods.checks.settings import FindingSettings
    from transect.systems.running import run_on_test_set

    runs = run_on_test_set(systems, test_set, None)
    chosen = FindingSettings(jobs=scoring.jobs)
    risen = check_runs(test_set, systems, runs, chosen).regressions()
    return replace(scores, gate_failures=[*scores.gate_failures, *risen])
