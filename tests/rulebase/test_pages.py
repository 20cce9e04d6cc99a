"""The reports, in a real browser."""

import csv

from tests.rulebase.test_blame import GIVE_AWAY, RULE_A, RULE_B, RULE_C, WORDS
from tests.rulebase.toy import ToyEngine, sample_of, zipf_language
from transect.methods.rulebase.api import blame, growth
from transect.methods.rulebase.blame_document import (
    blame_context,
    blame_page,
    blame_text,
    write_rule_table,
)
from transect.methods.rulebase.changes import compare_versions
from transect.methods.rulebase.changes_document import changes_page
from transect.methods.rulebase.growth_document import growth_page
from transect.report.page import templates

MARKUP = "<img/src=x/onerror=fail()>"
LINES, SOURCES, REFERENCES = zipf_language(words=40, segments=40)


def show(page, html):
    page.set_viewport_size({"width": 380, "height": 800})
    page.set_content(html)
    assert not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_blame_shows_users_text_as_text(page):
    result = blame(ToyEngine("\n".join([f"bilingual s0 -> {MARKUP}", *LINES])), SOURCES, REFERENCES)
    show(page, blame_page(result))
    assert MARKUP in page.locator("#harmful ~ details").first.locator("dl").first.inner_text()
    fragment = templates().get_template("rulebase/blame_body.html").render(blame_context(result))
    assert "Harmful rules" in fragment
    assert "<html" not in fragment


def test_blame_shows_the_three_stages_of_an_interaction(page):
    result = blame(ToyEngine(RULE_A + RULE_B + RULE_C + WORDS), *GIVE_AWAY)
    show(page, blame_page(result))
    stages = page.locator("#interactions ~ details").first.locator("dd").all_inner_texts()
    assert stages[1:4] == [
        "wo ba panzi likai gei pengyou .",
        "wo dao pengyou songdiao panzi .",
        "wo ba panzi song gei pengyou .",
    ]
    assert "toy.rules:2 hurts until toy.rules:3 is present" in blame_text(result)


def test_growth_has_the_papers_three_figures_and_a_forecast(page):
    engine = ToyEngine("\n".join(LINES))
    result = growth(engine, SOURCES, REFERENCES, steps=12, hold_out=4, orders=1, target=6)
    show(page, growth_page(result))
    assert page.locator("figure svg").count() == 4
    legend = page.locator("#check + figure svg").text_content()
    assert "Zhu and Wang's band" in legend
    assert "Transect's band" in legend


def test_changes_show_before_and_after(page):
    old, new = ToyEngine("bilingual a -> A"), ToyEngine(f"bilingual a -> {MARKUP}")
    for sample in (None, sample_of(["a b"], ["A b"])):
        show(page, changes_page(compare_versions(old, new, ["a b"], sample, MARKUP)))
        assert page.locator("#line-1 dd").all_inner_texts()[:3] == ["a b", "A b", f"{MARKUP} b"]


def test_no_rule_becomes_a_formula(tmp_path):
    write_rule_table(tmp_path / "rules.csv", blame(ToyEngine("bilingual =1 -> a"), ["=1"], ["b"]))
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig") as stream:
        (row,) = csv.DictReader(stream)
    assert (row["headword"], row["verdict"], row["segments"]) == ("'=1", "neutral", "1")
