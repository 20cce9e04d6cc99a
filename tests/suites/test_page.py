from dataclasses import replace

from tests.pages import follow, marked, open_report
from tests.suites.helpers import EXAMPLES, suite_of
from transect import run_suite


def sources(page):
    return page.locator(".segment > :nth-child(2) .text")


def test_each_figure_leads_to_its_own_sentences(page, tmp_path):
    result = run_suite(EXAMPLES / "en-de.csv", [EXAMPLES / "old.de", EXAMPLES / "new.de"])
    open_report(page, result, tmp_path, "suite-tree")
    follow(page, page.locator("#suite-tree tr", has_text="Negation").get_by_role("link").last)
    assert sources(page).all_inner_texts() == ["You must not smoke here."]
    assert page.locator(".first .remark").inner_text() == "Failed · decided by pattern"
    assert page.locator(".first mark").count() == 1

    page.get_by_role("link", name="Changes").click()
    shown = follow(page, page.locator("#suite-changes td a").first)
    ids = [result.verdicts.suite.items[number - 1].id for number in shown]
    assert ids == result.to_data()["systems"][1]["changes"]["fixed"]
    assert "Der Test war ein Kinderspiel." in page.locator(".first .text").all_inner_texts()


def test_it_opens_with_each_systems_weakest_phenomena(page, tmp_path):
    right, wrong = ["right"] * 30, ["wrong"] * 30
    systems = {"one": right * 2 + wrong, "two": right[:10] + wrong[:20] + right * 2}
    result = run_suite(suite_of({"A": 30, "B": 30, "C": 30}), systems)
    fixes = [(fix.system, fix.name.text, fix.evidence) for fix in result.document().fixes]
    assert fixes == [("two", "A", "fails 20 of 30"), ("one", "C", "fails 30 of 30")]
    open_report(page, result, tmp_path)
    assert page.locator(".fixes h2").text_content() == "To fix first in two"
    weakest = page.locator(".figure td:last-child")
    assert weakest.all_inner_texts() == ["A (20 of 30)", "C (30 of 30)"]
    assert weakest.last.bounding_box()["y"] < 844
    assert follow(page, weakest.first.get_by_role("link")) == list(range(11, 31))


def test_each_output_has_its_own_direction(page, tmp_path):
    outputs = ["wrong تقول إن الطبيب وصل", "wrong =1+1"]
    open_report(page, run_suite(suite_of({"A": 2}), {"s": outputs}), tmp_path)
    follow(page, page.locator(".figure a"))
    assert page.locator(".first .text").evaluate_all("all => all.map(e => e.dir)") == ["rtl", "ltr"]
    assert marked(page) == {"wrong"}


def test_users_text_stays_text(page, tmp_path):
    markup = "</script><img src=x onerror=fail()>"
    suite = replace(suite_of({markup: 1, "B": 1, "C": 1}), name=markup, description=markup)
    result = run_suite(suite, {"<img src=x>": [f"wrong {markup}", "right", "right"]})
    open_report(page, result, tmp_path)
    follow(page, page.locator(".figure a"))
    assert page.locator(".first .text").inner_text() == f"wrong {markup}"
    assert not page.locator("img").count()
