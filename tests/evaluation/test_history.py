"""Recorded runs: as a baseline, and as a history."""

import gzip
import json
from pathlib import Path

import pytest

from tests.evaluation.test_many_languages import noisy
from transect import InputError, TransectError, evaluate, history, load_suite, load_test_set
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


def test_a_run_with_no_source_is_a_baseline():
    run(REFERENCES, sources=None, record="old")
    found = run(noisy(REFERENCES, 0.3, 0), sources=None, against="old")
    assert found.scores.systems[0].scores["chrf"].value == 100


def test_equal_sources_keep_their_own_outputs():
    run(["eins", "zwei", "drei"], ["eins", "zwei", "drei"], ["a", "a", "b"], record="old")
    found = run(["x", "y"], ["eins", "zwei"], ["a", "a"], against="old")
    assert list(found.runs[0].outputs) == ["eins", "zwei"]


def test_a_recorded_file_keeps_the_errors_in_its_inline_codes():
    unit = '<trans-unit id="{0}"><source>Open <x id="1"/> now</source>'
    unit += "<target>{1}</target></trans-unit>"
    for name, target in {"ref": 'Jetzt <x id="1"/> öffnen', "mt": "Jetzt öffnen"}.items():
        units = "".join(unit.format(number, target) for number in range(20))
        Path(f"{name}.xlf").write_text(
            '<xliff version="1.2"><file source-language="en" target-language="de">'
            f"<body>{units}</body></file></xliff>"
        )
    test_set = load_test_set("ref.xlf")
    evaluate(["mt.xlf"], test_set, skip="coverage", record="old")
    found = evaluate(["mt.xlf"], test_set, skip="coverage", against="old", fail_if_worse=True)
    assert [len(system.errors) for system in found.checks.systems] == [20, 20]
    assert found.gate_failures == []


def test_a_new_glossary_is_no_regression_and_a_new_metric_is_followed():
    Path("terms.csv").write_text("source,target\ngarden,Haus\n")
    outputs = [text.replace("Haus", "Heim") for text in REFERENCES]
    run(outputs, record="a", langs="en-de", metrics="bleu")
    run(outputs, record="b", langs="en-de", metrics="bleu,chrf", glossary="terms.csv")
    found = history()
    assert found.regressions == [] and "The checks, their terms" in found.to_text()
    scores = [(p.measure, p.run, p.edition) for p in found.rows() if p.kind == "score"]
    assert scores == [("bleu", "a", 0), ("bleu", "b", 0), ("chrf", "b", 0)]


def test_systems_that_take_turns_are_not_held_against_each_other():
    for number in range(4):
        outputs = noisy(REFERENCES, 0.5 * (number % 2), 0)
        run(outputs, system=("large", "small")[number % 2], record=f"r{number}", metrics="chrf")
    found = history()
    assert found.regressions == []
    assert {point.system for point in found.rows()} == {"large", "small"}


def test_a_loss_that_was_made_good_is_named_but_is_nothing_to_fix():
    for number, share in enumerate((0.2, 0.6, 0.1)):
        run(noisy(REFERENCES, share, 0), system=f"v{number}", record=f"r{number}", metrics="chrf")
    text = history().to_text()
    assert "r1 got worse than r0" in text and "back at the earlier level" in text
    assert "To fix first" not in text
