"""The targets, on the half of the public data that no threshold was set on."""

from collections import Counter

import pytest

from benchmarks.checks import accuracy, corpora

PART = "held-out"
pytestmark = pytest.mark.usefixtures("data")


def test_human_translations_seldom_have_errors():
    for corpus in corpora.ntrex(PART):
        [system] = corpus.check().systems
        assert len(accuracy.flagged(system)) <= 0.01 * system.checked, corpus.name


def test_what_is_flagged_was_rated_poorly():
    counts = sum(
        (accuracy.rated(f"rated/wmt24.en-{to}", PART) for to in ("cs", "hi")), start=Counter()
    )
    assert counts["flagged and poor"] >= 0.7 * counts["flagged"] > 0
    assert counts["20 or less, caught"] >= counts["20 or less"] / 3


def test_hallucinations():
    assert accuracy.hallucinations(PART)["errors or warnings"][2] >= 0.45


@pytest.mark.accept
def test_hallucinations_with_the_encoder():
    assert accuracy.hallucinations(PART, encoder=True)["errors or warnings"][2] >= 0.7


@pytest.mark.accept
def test_software_translations_seldom_have_errors():
    checked, errors, _ = map(sum, zip(*accuracy.localisation(PART).values(), strict=True))
    assert errors <= 0.02 * checked


@pytest.mark.accept
def test_planted_faults_are_found():
    for name, (planted, _, found) in accuracy.planted(PART).items():
        assert found >= 0.9 * planted, name
