"""Debian's pairs, from their sources."""

import random

import pytest

import transect as api
from benchmarks import bands, deletion
from benchmarks.pricing import ntrex, sources_of
from tests.sizes import short_and_long
from transect.corpus.text import read_segments
from transect.engine.pairs import load_pair
from transect.engine.rule_ids import rules_named
from transect.engine.shallow.installed import installed_modes
from transect.methods.rulebase.rescoring import Rescorer
from transect.metrics.catalogue import prepare_metric


def test_a_compiled_pair_still_shows_its_transfer_rules(transect, write):
    if "eu-en" not in installed_modes():
        pytest.skip("apertium-eu-en is not installed")
    (explanation,) = api.explain("eu-en", "Etxe handia ikusi dut.")
    assert explanation.output == "The big house I have seen."
    assert {rule.kind for word in explanation.words for rule in word.rules} == {"transfer"}
    (possessive,) = api.explain("eu-en", "Nire etxea")
    assert [(w.text, *w.source) for w in possessive.words[:2]] == [
        ("My", "Nire"),
        ("house", "etxea"),
    ]
    files = ("-s", write("eu", [explanation.source]), "-r", write("en", [explanation.output]))
    assert "--sources DIR" in transect("blame", "eu-en", *files).stderr


@short_and_long("direction, lines", ("eu-en", 50), *((each, None) for each in bands.DIRECTIONS))
def test_sources_give_the_compiled_pairs_output(data, direction, lines):
    segments = ntrex(direction)[0][:lines]
    ours = load_pair(sources_of(direction), direction=direction)
    assert ours.translate(segments, marks=True) == load_pair(direction).translate(
        segments, marks=True
    )
    if (expected := data / f"apertium/expected/ntrex.{direction}.txt").exists():
        both = zip(ours.translate(segments), read_segments(expected)[:lines], strict=True)
        assert sum(a == b for a, b in both) >= 0.995 * len(segments)


@short_and_long("direction, step", ("eu-es", 200), ("eu-es", 8), ("eng-spa", 8))
def test_tracing_every_entry_changes_no_output(data, direction, step):
    pair = load_pair(direction, sources=[sources_of(direction)], monolingual=True)
    segments = ntrex(direction)[0][::step]
    explanations = api.explain(pair, segments)
    assert [each.output for each in explanations] == pair.translate(segments)
    for each in explanations:
        shown = "".join(word.text for word in each.words)
        assert sum(map(str.isalpha, shown)) == sum(map(str.isalpha, each.output))


@short_and_long("direction, lines", ("eu-en", 8), ("eu-en", 100), ("eng-spa", 100))
def test_gains_equal_those_of_full_retranslation(data, direction, lines):
    pair, draw = bands.pair_of(direction), random.Random(0)
    segments, references = (column[1500 : 1500 + lines] for column in ntrex(direction))
    metric = prepare_metric("nist", [references])
    off = rules_named(pair, (rule.id for rule in draw.sample(pair.rules, len(pair.rules) // 4)))
    rescorer = Rescorer(pair.prepare(segments), len(segments), metric, off)
    consulted = set().union(*(each.consulted for each in rescorer.translations))
    added, removed = (
        draw.sample(sorted(rules), 10) for rules in (consulted & off, consulted - off)
    )
    for rule, effect in rescorer.effects(added + removed).items():
        with_it, without = (
            metric.score(metric.statistics(pair.translate(segments, rules)).sum(axis=0))
            for rules in (off - {rule}, off | {rule})
        )
        assert effect.gain == pytest.approx(with_it - without, abs=1e-9)


SLOW_TO_COMPILE = {"fra-cat-separable": (12, 40), "spa-cat-macros": (12, 40)}  # rules, lines


@short_and_long(
    "case, rules, lines",
    (next(iter(deletion.CASES)), 1, 5),
    *((case, *SLOW_TO_COMPILE.get(case, (30, 100))) for case in deletion.CASES),
)
def test_rules_really_deleted_and_recompiled(data, program, case, rules, lines):
    program("lt-comp")
    trials = list(deletion.trials(case, rules, lines))
    assert [trial for trial in trials if trial.differences] == []
    assert len(trials) == rules
    assert sum(trial.changed for trial in trials) > 0


@short_and_long("orders, lines, least, widest", (10, 60, 0.9, 0.25), (100, 1000, 0.97, 0.09))
def test_the_band_is_honest_in_random_order(data, orders, lines, least, widest):
    held, half_width, *_ = bands.summary(bands.random_curves(orders, lines))
    assert held >= least
    assert half_width < widest


def test_the_band_is_honest_in_frequency_order_on_one_text(data):
    source, reference = ntrex("eu-en")
    texts = source[300:380], reference[300:380]
    check = api.growth(bands.pair_of("eu-en"), *texts, frequency_text=source[:150]).check
    assert check.within_band >= 0.9 * check.points


@pytest.mark.accept
def test_the_band_is_honest_and_narrow_in_frequency_order(data):
    curves = list(bands.design_curves())
    for fitted in (48, 57, 66, 75):
        found = bands.summary(curves, fitted)
        assert found.held >= 0.97
        assert found.half_width <= 0.042
    assert bands.summary(curves).no_gain <= 2
