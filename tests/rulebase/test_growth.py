from types import SimpleNamespace

import numpy as np
import pytest

from tests.rulebase.toy import ToyEngine, full_score, sample_of, zipf_language
from transect.engine.rules import Trace
from transect.errors import TransectError
from transect.methods.rulebase.api import forecast_growth, growth
from transect.methods.rulebase.orders import basic_rules, frequency_order, history_order

LINES, SOURCES, REFERENCES = zipf_language(words=100, segments=60)
SAMPLE = sample_of(SOURCES, REFERENCES)


def engine_of(lines=LINES, path="toy.rules"):
    return ToyEngine("\n".join(lines), path)


def commit_in_turn(checkout, versions):
    path = checkout.folder / "toy.rules"
    for lines in versions:
        path.write_text("\n".join(lines))
        checkout.commit()
    return engine_of(versions[-1], path)


def test_the_default_is_the_papers_design():
    engine = engine_of(["bilingual* s0 -> t0", *LINES[1:85]])
    result = growth(engine, SOURCES, REFERENCES)
    assert [point.rules for point in result.points] == list(range(85))
    assert [point.held_out for point in result.points] == [False] * 67 + [True] * 18
    assert result.points[0].score == pytest.approx(full_score(engine, SAMPLE, set(range(1, 85))))
    assert result.points[-1].score == pytest.approx(full_score(engine, SAMPLE))
    assert result.experiment.order == "frequency"
    assert "counted on the test set" in result.to_text()


def test_frequency_is_counted_on_other_text_where_given():
    engine = engine_of(LINES[:4])
    other = ["s3 s2 s1", "s3 s2", "s3"]
    result = growth(engine, SOURCES, REFERENCES, frequency_text=other, steps=4, hold_out=0)
    expected = [full_score(engine, SAMPLE, set(range(off))) for off in (4, 3, 2, 1, 0)]
    assert [point.score for point in result.points] == pytest.approx(expected)
    assert not result.experiment.counted_on_test_set


def test_a_rule_that_many_segments_depend_on_is_common_though_it_never_fires():
    traces = [Trace("", frozenset([9, n]), (), (), frozenset([n])) for n in (3, 3, 4)]
    text = SimpleNamespace(trace=lambda segment, off, words: traces[segment])
    assert frequency_order(text, 3, range(10), seed=0, is_test_set=False)[:3] == [9, 3, 4]


def test_counting_on_the_test_set_forecasts_what_other_text_does():
    lines, sources, references = zipf_language(words=500, segments=120)
    test_set = engine_of(lines), sources[:60], references[:60]
    own, other = (growth(*test_set, frequency_text=text) for text in (None, sources[60:]))
    own_gain, other_gain = (r.forecasts[-1].score - r.points[-1].score for r in (own, other))
    assert own_gain == pytest.approx(other_gain, rel=0.5)


def test_a_short_history_gets_a_band_that_holds_and_shows_a_gain():
    random, sizes = np.random.default_rng(0), np.arange(1, 9) * 1000
    held = gaining = 0
    for _ in range(100):
        scores = 4 * np.log(sizes) + random.normal(0, 0.05, 8).cumsum()
        last = forecast_growth(zip(sizes, scores, strict=True), hold_out=2).points[-1]
        held += last.low <= last.score <= last.high
        gaining += last.low > scores[5]
    assert held >= 97
    assert gaining >= 90


def test_the_order_of_references_does_not_move_the_ceiling():
    partial = [*REFERENCES[:3], *[""] * 57]
    first, second = (
        growth(engine_of(LINES[::2]), SOURCES, references, order="random")
        for references in ([partial, REFERENCES], [REFERENCES, partial])
    )
    assert first.forecasts[-1].score == pytest.approx(second.forecasts[-1].score)
    assert first.forecasts[-1].score > first.points[-1].score


def test_text_that_cannot_show_growth_is_named():
    text = growth(engine_of(), ["x y", "z"], ["x y", ""]).to_text()
    assert "No step changed the score" in text
    assert "leaves out 1 segment with no reference" in text
    with pytest.raises(TransectError, match="no advanced rules"):
        growth(engine_of(["bilingual* s0 -> t0"]), SOURCES, REFERENCES)


def test_a_lone_word_kind_or_number_is_a_list_of_one():
    arguments = engine_of(), SOURCES, REFERENCES
    lone = growth(*arguments, basic_words="s1", kinds="bilingual", more_rules=5)
    assert lone == growth(*arguments, basic_words=["s1"], more_rules=np.array([5]))
    assert lone.experiment.basic_rules == 1


def test_no_forecast_passes_the_metrics_best_score():
    history = [(100 * step, 80 + 2 * step) for step in range(8)]
    result = forecast_growth(history, metric="BLEU", more_rules=[5000], target=101)
    assert (result.forecasts[0].high, result.target.reachable) == (100, False)
    falling = [(size, 100 - score) for size, score in history]
    assert forecast_growth(falling, metric="ter", more_rules=[5000]).forecasts[0].low == 0


def test_order_matters_when_the_commonest_come_first():
    result = growth(engine_of(), SOURCES, REFERENCES, steps=20, hold_out=0, orders=19)
    test = result.experiment.order_test
    assert (test.matters, test.p, result.flattening) == (True, 0.05, True)
    assert test.mean_lead > 0


def test_a_random_order_is_like_the_others_and_is_labelled_optimistic():
    arguments = {"steps": 10, "hold_out": 0, "order": "random"}
    result = growth(engine_of(), SOURCES, REFERENCES, orders=19, **arguments)
    assert result.experiment.order_test.matters is False
    assert "Optimistic forecast" in result.to_text()
    assert growth(engine_of(), SOURCES, REFERENCES, **arguments).points == result.points
    assert growth(engine_of(), SOURCES, REFERENCES, seed=1, **arguments).points != result.points


def test_history_is_the_default_and_names_the_rule_behind_a_drop(checkout):
    wrong = "polish t0 -> wrong"
    # Each commit also sorts the file again, which must not make its rules look new.
    steps = [*LINES[:13], wrong, *LINES[13:23]]
    engine = commit_in_turn(checkout, [sorted(steps[:end]) for end in range(4, 25, 4)])
    result = growth(engine, SOURCES, REFERENCES, steps=6, hold_out=0)
    assert result.experiment.order == "history"
    expected = [full_score(engine_of(steps[:end]), SAMPLE) for end in range(0, 25, 4)]
    assert [point.score for point in result.points] == pytest.approx(expected)
    (drop,) = result.experiment.drops
    assert (drop.step, drop.gain) == (4, pytest.approx(expected[4] - expected[3]))
    (culprit,) = drop.culprits
    assert culprit.text == wrong
    assert culprit.after == " ".join("wrong" if w == "t0" else w for w in culprit.before.split())


def test_history_follows_a_renamed_file_and_puts_uncommitted_rules_last(checkout):
    commit_in_turn(checkout, [LINES[10:20], LINES[5:20]])
    checkout.git("mv", "toy.rules", "new name.rules")
    checkout.commit()
    path = checkout.folder / "new name.rules"
    path.write_bytes("\r\n".join(f"  {line}" for line in LINES[:20]).encode())
    order = history_order(ToyEngine(path.read_text(), path).rules, range(20), insist=True)
    assert order == [*range(10, 20), *range(5, 10), *range(5)]


def test_one_import_is_no_history(checkout):
    engine = commit_in_turn(checkout, [LINES])
    assert growth(engine, SOURCES, REFERENCES, steps=4).experiment.order == "frequency"
    with pytest.raises(TransectError, match="git has no history"):
        growth(engine, SOURCES, REFERENCES, order="history")


def test_the_ways_to_say_what_is_basic():
    engine = engine_of(
        ["transfer* a b -> b a", "bilingual a -> A", "bilingual a -> CORE", LINES[0]]
    )
    assert basic_rules(engine) == {0}
    assert basic_rules(engine, ids=["toy.rules:4"]) == {3}
    assert basic_rules(engine, words=["A"]) == {0, 1, 2}
    assert basic_rules(engine, mark="CORE") == {2}
    with pytest.raises(TransectError, match=r"no rule toy\.rules:9"):
        basic_rules(engine, ids=["toy.rules:9"])


def test_default_steps_shrink_for_a_small_rule_base_but_given_ones_do_not():
    assert len(growth(engine_of(LINES[:10]), SOURCES, REFERENCES).points) == 11
    with pytest.raises(TransectError, match="20 steps need as many advanced rules; there are 10"):
        growth(engine_of(LINES[:10]), SOURCES, REFERENCES, steps=20)


def test_too_few_rules_to_fit_is_an_error():
    with pytest.raises(TransectError, match="too few rules to fit a curve: 3 can be added"):
        growth(engine_of(LINES[:3]), SOURCES, REFERENCES)


def test_a_small_rule_base_is_forecast_in_whole_rules():
    result = growth(engine_of(LINES[:15]), SOURCES, REFERENCES, target=5)
    assert [outlook.more_rules for outlook in result.forecasts] == [2, 4, 8]
    assert all(float(n).is_integer() for n in vars(result.target.rules).values() if n is not None)
