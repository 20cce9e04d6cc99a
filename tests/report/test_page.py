"""A Document as a page, in a real browser."""

import random
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe

from transect import evaluate
from transect.report.document import (
    Bar,
    Column,
    Document,
    Fix,
    Link,
    Paragraph,
    Quote,
    Radar,
    Row,
    Section,
    Table,
    numbers,
)
from transect.report.html_page import page_html
from transect.report.plots import Axis, Plot, Series
from transect.report.segments import Annotation, Selection, Texts

SOURCES = [f"😀 item {n} costs {n}0" for n in range(1, 61)]
OUTPUTS = {"old": [f"Du und Duden {n}" for n in range(1, 61)], "new": ["😀 neu 99"] * 60}
WRONG_NUMBER = Selection(
    "Wrong numbers",
    [3],
    annotations=[Annotation(3, "new", "Changed.", "bad", [(15, 17)], [(6, 8)])],
)
WIDE = [f"column{n}" for n in range(13)]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    gains = [[f"rule{n}", f"{n % 7 - 3:+}", Bar(n % 7 - 3)] for n in range(300)]
    tree = [Row(["verbs", "1"]), Row(["tense", "2"], depth=1), Row(["nouns", "3"])]
    curve = Series("Measured", [(n, n * n) for n in range(1, 9)], "dotted line")
    charts = [
        Plot("Growth", Axis("Rules"), Axis("NIST"), [curve]),
        Radar("Profile", ["a", "b", "c"], [("old", [0.5, 1, None])]),
        Table(["System", *numbers(*WIDE)], [["old", *(f"{n}.123456" for n in range(13))]]),
        Table(["Phenomenon", *numbers("Items")], tree),
    ]
    columns = ["Rule", *numbers("Gain"), Column("Chart", from_zero=True)]
    phrase = Link("the phrase", Selection("Du", range(1, 41), ["Du"]), "old")
    document = Document(
        "Title",
        [
            Section("first", "First", [Paragraph([phrase, Quote("BBC تقول إن الطبيب وصل", "ar")])]),
            Section("rules", "Rules", [Table(columns, gains, first=20, searchable=True)]),
            Section("charts", "Charts", charts),
        ],
        findings=["The headline.", "How sure."],
        fixes=[Fix("Errors", "Wrong numbers", "1 of 60", WRONG_NUMBER, "new")],
        texts=[Texts(OUTPUTS, SOURCES, languages=("en", "de"))],
    )
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(page_html(document))
    return path.as_uri()


def shown(page, expected):
    page.get_by_text(expected, exact=True).wait_for(timeout=5000)


def test_a_link_leads_to_its_segments_with_the_words_marked(page, address):
    page.goto(address)
    page.get_by_role("link", name="Wrong numbers").click()
    shown(page, "1–1 of 1")
    assert page.locator(".segment mark").all_inner_texts() == ["30", "99"]
    assert page.locator(".first .remark").inner_text() == "Changed."


def test_back_reload_and_a_pasted_address_restore_the_view(page, address):
    page.goto(address)
    page.get_by_role("link", name="the phrase").click()
    shown(page, "1–25 of 40")
    assert page.locator(".segment mark").all_inner_texts() == ["Du"] * 25
    page.get_by_role("button", name="Next").click()
    page.get_by_label("Search").last.press_sequentially("den 3")
    shown(page, "1–11 of 11")
    searched = page.url
    page.go_back()
    shown(page, "26–40 of 40")
    assert page.get_by_label("Search").last.input_value() == ""
    page.reload()
    shown(page, "26–40 of 40")
    page.go_back(), page.go_back()
    shown(page, "The headline.")
    page.goto("about:blank"), page.goto(searched)
    shown(page, "1–11 of 11")


def test_a_long_table_is_searched_and_sorted_in_the_address(page, address):
    page.goto(f"{address}#rules")
    cells = page.locator("#rules tbody tr:visible td:nth-child(2)")
    assert cells.count() == 20
    page.get_by_role("button", name="Gain").click()
    page.locator("#rules input").fill("rule29")
    page.reload()
    assert cells.all_inner_texts() == [
        "-3",
        "-2",
        "-2",
        "-1",
        "+0",
        "+0",
        "+1",
        "+1",
        "+2",
        "+2",
        "+3",
    ]


def test_a_row_folds_those_under_it(page, address):
    page.goto(f"{address}#charts")
    page.get_by_role("button", name="Fold").click()
    assert not page.get_by_text("tense").is_visible() and page.get_by_text("nouns").is_visible()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_view_fits_a_phone_and_is_accessible(page, address, theme):
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme=theme)
    page.goto(address)
    for link in page.locator("nav a").all():
        link.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.mouse.wheel(0, 2000)
        assert page.locator("nav").bounding_box()["y"] == 0
        assert [each["id"] for each in Axe().run(page).response["violations"]] == []
    page.goto(f"{address}#charts")
    assert page.locator(".plot text").first.bounding_box()["height"] >= 12


def test_paper_keeps_every_view_and_column(page, address, program, tmp_path):
    page.goto(address)
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    text = subprocess.check_output([program("pdftotext"), tmp_path / "report.pdf", "-"], text=True)
    assert all(name in text for name in WIDE) and "12.123456" in text and "rule19" in text


def test_a_quote_has_its_language_and_the_direction_of_most_words(page, address):
    page.goto(address)
    assert page.locator("bdi[lang=ar]").get_attribute("dir") == "rtl"


def test_a_large_test_set_is_packed_and_opens_whole(page, tmp_path):
    words = random.Random(0).choices([f"w{n}é" for n in range(5000)], k=100_000)
    references = [" ".join(words[at : at + 50]) for at in range(0, len(words), 50)]
    evaluate({"a": [text[5:] for text in references]}, references, out=tmp_path)
    assert "application/gzip" in (tmp_path / "report.html").read_text()
    page.goto((tmp_path / "report.html").as_uri() + "#segments?search=%232000")
    shown(page, references[-1])


def test_chinese_phrases_lead_to_as_many_matches_as_are_counted(page, tmp_path):
    references = [f"我们今天在河边散步{n}次。" for n in range(12)]
    poor = [text.replace("河边散步", "银行走路") for text in references[:7]] + references[7:]
    found = evaluate({"poor": poor, "good": references}, references, langs="en-zh", out=tmp_path)
    phrase = found.ranking.breakdown.phrases["poor"].losses[0]
    assert phrase.text in references[0]
    assert (phrase.missed_in, phrase.matched_in) == ([1, 2, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12])
    page.goto((tmp_path / "report.html").as_uri() + "#phrases")
    page.get_by_role("link", name=phrase.text).first.click()
    shown(page, "1–12 of 12")
    assert page.locator(".first mark").all_inner_texts() == [phrase.text] * 12
