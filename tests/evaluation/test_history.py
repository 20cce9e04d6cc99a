"""Recorded runs: as a baseline, and as a history."""

import gzip
import json
from pathlib import Path

import pytest

from tests.evaluation.test_many_languages import noisy
from transect import InputError, TransectError, evaluate, history, load_suite
from transect.corpus.text import read_segments

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = ["Haus", "Garten", "schnell", "Wasser", "gehen", "heute", "Stadt", "klein", "Brot", "wir"]
SOURCES = [f"the {a} {b} is in the garden today" for a in "abcdefgh" for b in "ijklmnopqr"]
REFERENCES = [" ".join(WORDS[n % 7 :] + WORDS[: n % 7]) for n in range(80)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(outputs, references=REFERENCES, sources=SOURCES, system="model", **settings):
    return evaluate({system: outputs}, references, sources=sources, skip="coverage", **settings)


def test_the_run_that_broke_is_named_with_its_segments(transect, page):
    good = noisy(REFERENCES, 0.1, 0)
    bad = ["" if 10 <= n < 30 else text for n, text in enumerate(good)]
    for name, outputs in {"a": noisy(REFERENCES, 0.3, 1), "b": good, "c/2": bad, "d": bad}.items():
        run(outputs, system=f"model-{name}", record=name)
    found = transect("history", "--json", "--markdown", "pr.md").json
    assert found["runs"] == ["a", "b", "c/2", "d"]
    worse = {each["after"]["measure"]: each for each in found["regressions"]}
    assert set(worse) == {"chrf", "bleu", "errors", "empty errors"}
    for each in worse.values():
        assert (each["before"]["run"], each["after"]["run"]) == ("b", "c/2")
        assert sorted(each["segments"]) == list(range(11, 31))
    assert "The run c/2 got worse than b." in Path("pr.md").read_text()

    page.goto(Path("transect-history/report.html").absolute().as_uri())
    page.locator(".fixes a").first.click()
    page.get_by_text("1–20 of 20").wait_for()
    assert page.locator(".first .text").first.inner_text() == "(empty)"


def test_equal_runs_raise_no_alarm_and_a_slow_slide_does():
    for n in range(6):
        run(noisy(REFERENCES, 0.2, n), record=f"level{n}", history="level", metrics="chrf")
        run(noisy(REFERENCES, 0.1 + n / 30, n), record=f"r{n}", history="slide", metrics="chrf")
    assert history("level").regressions == []
    (slide,) = [each for each in history("slide").regressions if each.after.kind == "score"]
    assert (slide.before.run, slide.after.run, slide.gradual) == ("r0", "r5", True)


def test_a_recorded_run_is_the_baseline_of_a_gate():
    run(REFERENCES, record="released")
    found = run(noisy(REFERENCES, 0.3, 0), against="released", fail_if_worse=True, record="new")
    assert [system.name for system in found.scores.systems] == ["released", "model"]
    assert found.gate_failures[0].startswith("model is worse than released")
    assert {point.system for point in history().rows()} == {"model"}


def test_a_changed_test_set_is_noticed():
    run(REFERENCES, record="old")
    fewer = run(REFERENCES[:0:-1], REFERENCES[:0:-1], SOURCES[:0:-1], against="old")
    assert "test set has changed" in fewer.notes[0]
    assert fewer.scores.systems[0].scores["chrf"].value == 100
    edited = [*REFERENCES[:-1], "etwas anderes"]
    assert "references have changed" in run(REFERENCES, edited, against="old").notes[0]
    with pytest.raises(TransectError, match=r"1 source segment had no output.*segment 80"):
        run(REFERENCES, sources=[*SOURCES[:-1], "new"], against="old")
    run(noisy(REFERENCES, 0.5, 0), edited, record="edited")
    assert history().regressions == [] and "changed in edited" in history().to_text()


def test_phenomena_are_followed_and_a_recorded_suite_is_a_baseline():
    suite = load_suite(EXAMPLES / "suite/en-de.csv")
    old, new = (read_segments(EXAMPLES / f"suite/{name}.de") for name in ("old", "new"))
    first = evaluate({"mt": old}, suite=suite, skip="coverage", record="old")
    second = evaluate({"mt": new}, suite=suite, skip="coverage", record="new", against="old")
    assert second.suite.systems[0].tally == first.suite.systems[0].tally
    followed = [point.value for point in history().rows() if point.measure == "the suite"]
    assert followed == [system.tally.accuracy.value for system in second.suite.systems]


def test_growth_is_forecast_from_a_history(transect):
    for n in range(1, 9):
        run(noisy(REFERENCES, 0.6 - n / 20, 0), record=f"step{n}", size=1000 * n, metrics="chrf")
    found = transect("growth", "--points", "transect-history", "--more", 1000, "--json").json
    assert [point["rules"] for point in found["points"]] == list(range(1000, 9000, 1000))
    assert found["forecasts"][0]["score"] > found["points"][-1]["score"]


def test_a_run_is_not_replaced_and_a_later_format_is_refused():
    run(REFERENCES, record="one")
    with pytest.raises(InputError, match="already recorded"):
        run(lambda _: pytest.fail("the system was called"), record="one")
    run(REFERENCES, record="one", overwrite=True)
    path = Path("transect-history/one/testset.json.gz")
    stored = json.loads(gzip.decompress(path.read_bytes()))
    path.write_bytes(gzip.compress(json.dumps({**stored, "format_version": 2}).encode()))
    with pytest.raises(InputError, match="later release"):
        history()
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match="damaged"):
        history()
