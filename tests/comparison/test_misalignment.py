from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.misalignment import real_test_sets, slipped, trial
from tests.rulebase.toy import ToyEngine, zipf_language
from transect import (
    TestSet,
    TransectError,
    blame,
    evaluate,
    growth,
    make_gist_study,
    new_campaign,
    score,
)
from transect.corpus.text import read_segments
from transect.metrics.misalignment import find_misalignments

EXAMPLE = Path(__file__).parents[2] / "examples/en-de"
SOURCE, REFERENCE, LITERAL, CAREFUL = (
    read_segments(EXAMPLE / name)
    for name in ("source.en", "reference.de", "literal.de", "careful.de")
)


def found(*arguments, **options):
    slips = score(*arguments, **options).misalignments
    return [(each.kind, each.name, each.segment, each.offset) for each in slips]


@pytest.mark.parametrize(("at", "lines"), [(0, 1), (9, 1), (9, -1), (5, 3), (0, -2)])
def test_an_output_that_slips_is_named_with_its_line(at, lines):
    systems = {"literal": LITERAL, "slips": slipped(CAREFUL, at, lines)}
    assert found(systems, REFERENCE) == [("output", "slips", at + 1, lines)]


def test_a_reference_that_slips_is_told_from_an_output_that_does():
    reference = slipped(REFERENCE, 6, 1)
    expected = [("reference", "reference", 7, 1)]
    assert found({"literal": LITERAL, "careful": CAREFUL}, reference) == expected
    assert found(CAREFUL, reference, sources=SOURCE) == expected
    assert found(CAREFUL, {"A": REFERENCE, "B": reference}) == [("reference", "B", 7, 1)]
    assert found(CAREFUL, reference)[0][0] == "output or reference"


def test_a_swap_is_told_from_a_system_that_does_not_translate():
    systems = {"literal": LITERAL, "careful": CAREFUL}
    assert found(systems, SOURCE, sources=REFERENCE) == [("swapped", "reference", 1, 0)]
    assert found(SOURCE, REFERENCE, sources=SOURCE) == []
    assert found({"copy": SOURCE, **systems}, REFERENCE, sources=SOURCE) == []


def test_no_winner_is_declared_and_no_gate_passes():
    systems = {"slips": slipped(CAREFUL, 0, 1), "literal": LITERAL}
    evaluation = evaluate(systems, REFERENCE, fail_if_worse=True)
    verdict = evaluation.verdict
    assert (verdict.better, verdict.shortlist) == ([], ["slips", "literal"])
    assert evaluation.findings[0] == "No verdict: the output of slips slips at line 1."
    assert "the output of slips is 1 line early" in evaluation.gate_failures[0]


def test_score_says_it_first(transect, write):
    path = write("slips.de", slipped(CAREFUL, 3, 1))
    printed = transect("score", EXAMPLE / "literal.de", path, "-r", EXAMPLE / "reference.de").stdout
    assert printed.startswith("From line 4 to about line 23, the output of slips is 1 line early.")


def test_real_systems_raise_no_alarm_and_made_slips_in_them_are_found(data):
    rng, distances = np.random.default_rng(0), []
    for test_set in real_test_sets():
        assert find_misalignments(test_set, test_set.outputs) == []
        for name in list(test_set.outputs)[:2]:
            assert (
                find_misalignments(replace(test_set, outputs={}), {name: test_set.outputs[name]})
                == []
            )
            distances += [distance for _, distance in trial(test_set, name, rng)]
    assert np.mean([distance is not None for distance in distances]) >= 0.95


def test_a_young_pair_that_leaves_most_words_is_no_swap():
    known = {"the": "der", "is": "ist", "to": "zu", "and": "und", "a": "ein", "in": "im"}
    outputs = [" ".join(known.get(w.lower(), f"*{w}") for w in line.split()) for line in SOURCE]
    assert found(outputs, REFERENCE, sources=SOURCE) == []


def test_no_rule_is_priced_and_no_person_is_asked_on_files_that_slip(tmp_path):
    lines, sources, references = zipf_language(words=300, segments=60)
    for method in blame, growth:
        with pytest.raises(TransectError, match=r"From line 21 .* the reference is 1 line early"):
            method(ToyEngine("\n".join(lines)), sources, slipped(references, 20, 1))
    systems = {"literal": LITERAL, "slips": slipped(CAREFUL, 3, 1)}
    test_set = TestSet(sources=SOURCE, references={"A": REFERENCE}, target_language="de")
    with pytest.raises(TransectError, match="the output of slips is 1 line early"):
        new_campaign(test_set, systems, db=tmp_path / "ratings.db")
    with pytest.raises(TransectError, match="the output of slips is 1 line early"):
        make_gist_study(systems, test_set, db=tmp_path / "gist.db", hints="none,mt")


def test_sentences_of_one_pattern_are_no_slip():
    verbs = {"ran": "gerannt", "laughed": "gelacht", "cried": "geweint", "waited": "gewartet"}
    sources = [f"Yesterday you {verb} a lot." for verb in verbs] * 2
    polite = [f"Sie haben gestern sehr viel {verb}." for verb in verbs.values()]
    familiar = [f"Du bist am Vortag oft {verb}, nicht wahr?" for verb in verbs.values()]
    test_set = TestSet("", sources, {"reference": [*polite, *familiar]})
    assert find_misalignments(test_set, {"mt": [*familiar, *polite]}) == []
