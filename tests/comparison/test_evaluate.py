"""`transect evaluate`, and its report in a real browser."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from transect import TransectError, evaluate

EXAMPLE = Path(__file__).parents[2] / "examples/en-de"
TEST_SET = ["-s", EXAMPLE / "source.en", "-r", EXAMPLE / "reference.de", "--langs", "en-de"]
FILES = [EXAMPLE / f"{name}.de" for name in ("literal", "careful", "free")]


@pytest.fixture(scope="module")
def example(transect, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    systems = [part for path in FILES for part in ("--system", path)]
    transect("evaluate", *TEST_SET, *systems, "--domains", EXAMPLE / "domains.txt", "--out", out)
    return out


def open_segments(page, folder):
    page.goto((folder / "report.html").as_uri() + "#segments")
    page.locator(".segment").first.wait_for()


def test_results_have_the_systems_of_score(transect, example):
    results = json.loads((example / "results.json").read_text())
    assert results["systems"] == transect("score", *FILES, *TEST_SET, "--json").json["systems"]
    assert results["problems"] == [
        {"system": "free", "kind": "untranslated", "segments": [12], "detail": ""}
    ]
    domains = results["breakdown"]["by_domain"]
    assert [(each["label"], each["segments"]) for each in domains] == [
        ("news", 8),
        ("software", 8),
        ("travel", 8),
    ]


@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_opens_with_the_finding_and_fits_the_screen(page, example, width):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((example / "report.html").as_uri())
    finding = page.locator(".finding").inner_text()
    assert finding.startswith("No clear winner: careful or free")
    assert page.locator(".figure").bounding_box()["y"] < 800
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len(requests) == 1


def test_the_browser_searches_sorts_and_marks_differences(page, example):
    open_segments(page, example)
    assert page.locator(".segment").count() == 24
    page.locator("#controls input").fill("FRÜHSTÜCK")
    assert set(page.locator(".segment mark").all_inner_texts()) == {"Frühstück"}
    page.get_by_label("Mark words").select_option("other")
    assert page.locator(".segment mark").all_inner_texts() == ["enthalten", "inbegriffen"]
    page.locator("#controls input").fill("")
    page.get_by_label("Order").select_option("a")
    first, second = (
        page.locator(f".{row} .number").all_inner_texts() for row in ("first", "second")
    )
    leads = [float(a) - float(b) for a, b in zip(first, second, strict=True)]
    assert leads == sorted(leads, reverse=True)


def test_users_text_is_shown_literally(page, tmp_path):
    nasty = ["</script><script>document.title='x'</script>", "=1+1", "<!--<script> {{ 7*7 }} &amp;"]
    systems = {"<img src=x>": nasty, "__proto__": nasty[::-1]}
    evaluate(systems, nasty, sources=nasty, domains=nasty, documents=nasty, out=tmp_path)
    open_segments(page, tmp_path)
    assert page.locator(".segment .first .text").all_inner_texts() == nasty
    assert page.locator("img").count() == 0
    assert page.title() == "Evaluation · Transect"


def test_right_to_left_and_japanese_text_are_labelled(page, tmp_path):
    arabic = ["Google أعلنت عن هاتف جديد اليوم.", "أحب شرب الشاي في الصباح."]
    sources = ["新しい電話を発表した。", "お茶が好きです。"]
    evaluate([[arabic[0], "=SUM(A1)"]], arabic, sources=sources, out=tmp_path)
    open_segments(page, tmp_path)
    source, reference, *_ = page.locator(".segment .text").all()
    assert source.get_attribute("lang") == "ja"
    assert reference.evaluate("node => getComputedStyle(node).direction") == "rtl"
    assert page.locator(".segment .text", has_text="=SUM(A1)").get_attribute("dir") == "ltr"


def test_phrases_and_rare_words_show_what_a_system_gets_wrong():
    references = [f"they sat on the river bank with guest{n}" for n in range(30)]
    poor = [f"they sat on the money house with x{n}" for n in range(30)]
    evaluation = evaluate({"poor": poor, "good": references}, references)
    breakdown = evaluation.ranking.breakdown
    assert "river" in breakdown.phrases["good"].wins[0].text
    assert (breakdown.phrases["good"].wins[0].matches, breakdown.phrases["poor"].wins) == (30, [])
    rare, common = breakdown.by_frequency
    assert (rare.label, rare.words, rare.f_scores) == ("1", 30, {"poor": 0, "good": 100})
    assert common.f_scores["poor"] == pytest.approx(100 * 2 * 5 / (5 + 7))
    assert evaluation.findings[0] == "People would probably prefer good to poor."


def test_a_live_system_is_run_kept_and_gated(transect, tmp_path):
    copier = f"copy=cmd:{shlex.quote(sys.executable)} -c 'print(open(0).read().strip())'"
    arguments = ["--system", FILES[1], "--system", copier, "--out", tmp_path, "--fail-if-worse"]
    done = transect("evaluate", *TEST_SET, *arguments, "--json", status=1)
    assert "copy is worse than careful" in done.stderr
    assert (tmp_path / "translations/copy.txt").read_text() == (EXAMPLE / "source.en").read_text()
    assert len(done.json["problems"][0]["segments"]) == 24
    assert "Check failed" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "mistake",
    [
        {"metrics": ["blue"]},
        {"tokenize": "14a"},
        {"rank_by": "ter"},
        {"test": "t"},
        {"fail_below": ["x"]},
    ],
)
def test_a_mistake_in_the_settings_shows_before_any_system_is_paid(mistake):
    def costly(segments):
        pytest.fail("the system was called")

    with pytest.raises(TransectError):
        evaluate([costly], ["a"], sources=["b"], **mistake)
