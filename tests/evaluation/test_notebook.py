"""Results show themselves in a notebook, and become data frames."""

import gc
from pathlib import Path

import pytest

import transect
from transect.corpus.text import read_segments

EXAMPLES = Path(__file__).parents[2] / "examples"
PAIR = EXAMPLES / "apertium-eus-eng"
HOSTILE = '"><script>parent.broken = true</script>'


def text():
    return [read_segments(PAIR / name) for name in ("text.eus", "text.eng")]


RESULTS = {
    "score": (lambda: transect.score({"a": ["x y"], "b": ["x z"]}, ["x y"]), "p_adjusted"),
    "evaluate": (lambda: transect.evaluate({"a": ["x y"]}, ["x y"]), "value"),
    "suite": (
        lambda: transect.run_suite(EXAMPLES / "suite/en-de.csv", [EXAMPLES / "suite/old.de"]),
        "failed",
    ),
    "blame": (lambda: transect.blame(PAIR, *text()), "gain"),
    "growth": (lambda: transect.forecast_growth([(n, n**0.5) for n in range(1, 12)]), "score"),
    "explain": (lambda: transect.explain(PAIR, text()[0])[0], "analyses"),
    "structures": (
        lambda: transect.build_structure_database(EXAMPLES / "coverage/text.en"),
        "weight",
    ),
    "coverage": (
        lambda: transect.evaluate(["pair:eng-zho"], sources=["I like tea."]).coverage,
        "lexical_coverage_value",
    ),
}


@pytest.mark.parametrize("name", RESULTS)
def test_each_result_has_a_table_and_a_display(name):
    make, column = RESULTS[name]
    result = make()
    frame = result.to_frame()
    assert len(frame) == len(result.to_records()) > 0
    assert column in frame
    assert result._repr_html_().lstrip().startswith(("<div", "<iframe"))


def test_users_text_stays_text_and_the_report_works_in_its_frame(page):
    outputs, references = {HOSTILE: [HOSTILE], "plain": ["x y"]}, ["x y"]
    scores, evaluation = transect.score(outputs, references), transect.evaluate(outputs, references)
    page.set_content(scores._repr_html_() + evaluation._repr_html_())
    assert page.locator("td").first.inner_text() == HOSTILE
    assert "plain" in page.frame_locator("iframe").locator(".finding").inner_text()
    assert page.evaluate("window.broken") is None


def test_a_call_leaves_the_garbage_collector_as_it_was():
    before = gc.get_threshold()
    with pytest.raises(transect.TransectError):
        transect.evaluate({"a": ["x", "y"]}, ["x"])
    transect.blame(PAIR, *text())
    assert gc.get_threshold() == before
