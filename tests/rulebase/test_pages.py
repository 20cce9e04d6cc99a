"""The reports, in a real browser."""

import csv
from pathlib import Path

from tests.pages import follow, marked, open_report
from tests.rulebase.test_blame import GIVE_AWAY, RULE_A, RULE_B, RULE_C, WORDS
from tests.rulebase.toy import ToyEngine, sample_of, zipf_language
from transect import evaluate
from transect.corpus.text import read_segments
from transect.methods.rulebase.api import blame, growth
from transect.methods.rulebase.changes import compare_versions

MARKUP = "<img/src=x/onerror=fail()>"
LINES, SOURCES, REFERENCES = zipf_language(words=40, segments=40)


def test_a_harmful_rule_leads_to_its_segments_with_and_without_it(page, tmp_path):
    rules = [f"bilingual s0 -> 𝕏{MARKUP}", *LINES]
    result = blame(ToyEngine("\n".join(rules)), SOURCES, REFERENCES)
    open_report(page, result, tmp_path)
    assert page.locator(".finding p").first.inner_text().startswith("1 rule does harm")
    lines = result.to_data()["rules"][0]["lines"]
    assert sorted(lines) == [n for n, text in enumerate(SOURCES, 1) if "s0" in text.split()]
    assert follow(page, page.locator(".fixes a").first) == lines[:25]
    texts = page.locator(".segment").first.locator(".text").all_inner_texts()
    reference = REFERENCES[lines[0] - 1]
    assert texts[1:] == [reference, reference.replace("t0", f"𝕏{MARKUP}"), reference]
    assert page.locator("#listing").inner_text() == rules[0]
    assert "t0" in marked(page)


def test_rules_are_searched_and_sorted(page, tmp_path):
    open_report(page, blame(ToyEngine("\n".join(LINES)), SOURCES, REFERENCES), tmp_path, "rules")
    table = page.locator(".table:has(input):visible")
    names = table.locator("tbody tr:visible td:first-child")
    best = names.first.inner_text()
    table.get_by_role("button", name="Gain").click()
    assert names.first.inner_text() != best
    table.locator("input").fill("s12 ->")
    assert names.all_inner_texts() == ["toy.rules:13"]


def test_a_missing_word_leads_to_its_own_segments(page, tmp_path):
    sources = [text.replace("s1 ", "zorb ").replace("s2 ", "Name ") for text in SOURCES]
    result = blame(ToyEngine("\n".join(LINES)), sources, REFERENCES)
    assert [(fix.kind, fix.system) for fix in result.document().fixes] == [("Words", "toy")]
    open_report(page, result, tmp_path)
    having = [n for n, text in enumerate(sources, 1) if "zorb" in text.split()]
    assert follow(page, page.locator(".fixes a")) == having[:25]
    assert marked(page) == {"zorb"}


def test_blame_shows_the_three_stages_of_an_interaction(page, tmp_path):
    result = blame(ToyEngine(RULE_A + RULE_B + RULE_C + WORDS), *GIVE_AWAY)
    open_report(page, result, tmp_path, "interactions")
    assert page.locator("#interactions .example .text").all_inner_texts()[1:4] == [
        "wo ba panzi likai gei pengyou .",
        "wo dao pengyou songdiao panzi .",
        "wo ba panzi song gei pengyou .",
    ]
    assert "toy.rules:2 hurts until toy.rules:3 is present" in result.to_text()


def test_growth_opens_with_its_forecast_and_has_the_papers_three_figures(page, tmp_path):
    engine = ToyEngine("\n".join(LINES))
    result = growth(engine, SOURCES, REFERENCES, steps=12, hold_out=4, orders=1)
    open_report(page, result, tmp_path)
    assert page.locator(".finding p").first.inner_text().startswith("Forecast: 20 more rules")
    assert page.locator("figure:visible figcaption").inner_text() == "The forecast and its band"
    assert page.locator("#fit figure").count() == 3
    legend = page.locator("#fit .legend").last.text_content()
    assert "Zhu and Wang's band" in legend
    assert "Transect's band" in legend


def test_a_drop_leads_to_what_its_rule_changed(page, tmp_path):
    engine = ToyEngine("\n".join([*LINES, "polish t0 -> wrong"]))
    result = growth(engine, SOURCES, REFERENCES, steps=41, order="random", seed=1)
    open_report(page, result, tmp_path, "drops")
    follow(page, page.get_by_role("link", name="toy.rules:41"))
    assert marked(page) == {"t0", "wrong"}


def test_changes_show_before_and_after(page, tmp_path):
    old, new = ToyEngine("bilingual a -> A"), ToyEngine(f"bilingual a -> {MARKUP}")
    for sample in (None, sample_of(["c", "a b"], ["c", "A b"])):
        open_report(page, compare_versions(old, new, ["c", "a b"], sample, MARKUP), tmp_path)
        assert page.locator(".example .text").all_inner_texts()[:3] == ["a b", "A b", f"{MARKUP} b"]
        assert follow(page, page.locator("td a").first) == [2]


def test_no_rule_becomes_a_formula(tmp_path):
    blame(ToyEngine("bilingual =1 -> a"), ["=1"], ["b"]).write_table(tmp_path / "rules.csv")
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig") as stream:
        (row,) = csv.DictReader(stream)
    assert (row["headword"], row["verdict"], row["segments"]) == ("'=1", "neutral", "1")


def test_in_an_evaluation_a_rule_leads_to_its_segments_page_by_page(page, tmp_path):
    pair = Path(__file__).parents[2] / "examples/apertium-eus-eng"
    sources, references = (read_segments(pair / f"text.{code}") * 3 for code in ("eus", "eng"))
    result = evaluate({"mine": f"pair:{pair}"}, references, sources=sources)
    open_report(page, result, tmp_path, "pair-1-rules")
    best = max(result.to_data()["blame"]["mine"]["rules"], key=lambda rule: rule["gain"])
    link = page.locator("#pair-1-rules + .table").get_by_role("link", name=best["id"], exact=True)
    assert follow(page, link) == best["lines"][:25]
    assert follow(page, page.get_by_role("button", name="Next")) == best["lines"][25:50]
