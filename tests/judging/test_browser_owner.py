"""The owner's pages in Chromium."""

import httpx
import pytest
from playwright.sync_api import expect

import transect
from tests.gisting.informants import Informant
from tests.judging.browsing import assert_accessible
from tests.judging.helpers import SOURCES, SYSTEMS, Judge, suite_rows
from tests.serving import Site
from transect.judging.store import open_store


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """Apart from the judges' tests, whose answers would be disagreements here."""
    db = tmp_path_factory.mktemp("owner") / "site.db"
    open_store(db, create=True).close()
    with Site("--db", db) as running, httpx.Client(base_url=running.url) as client:
        running.db, running.client = db, client
        yield running


def test_updates_keep_what_the_owner_is_doing_and_say_when_they_stop(own_site, page):
    site = own_site
    made = transect.new_campaign(transect.TestSet(sources=SOURCES), SYSTEMS, db=site.db, judges=2)
    first, second = (Judge(site.client, link.path) for link in made.links)
    first.finish(lambda _: 90)
    second.post("start")
    second.answer(10, comment="first remark")
    page.goto(site.url + made.owner_path)
    ruling = page.locator("#disagreements > ol input[type=number]").first
    ruling.fill("55")
    page.get_by_text("Latest comments").click()

    second.answer(20, comment="second remark")
    expect(page.get_by_text("second remark").last).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("13 of 22 answers")
    expect(ruling).to_have_value("55")
    assert_accessible(page)

    site.kill()
    expect(page.locator("#live")).to_contain_text("the server is not answering")
    site.start()
    expect(page.locator("#live")).to_have_text("This page keeps itself up to date.")
    ruling.press("Enter")
    expect(page.locator("#progress")).to_contain_text("to settle: 1. Settled: 1.")


def test_a_disagreement_between_campaigns_is_settled_blind(own_site, page, write):
    site, suite = own_site, write("suite.csv", suite_rows())
    disputed = SYSTEMS["wobbly"][3]
    for name, lenient in (("spring", False), ("autumn", True)):
        made = transect.new_campaign(suite, SYSTEMS, db=site.db, name=name, ask_again=True)
        good = {*SYSTEMS["sturdy"], lenient and disputed}
        Judge(site.client, made.links[0].path).finish(lambda o, good=good: int(o in good))
    page.goto(site.url + made.owner_path)
    dispute = page.locator("#disagreements li").first
    expect(dispute).to_contain_text("judge-1 in spring: no")
    assert page.content().count(disputed) == 1
    assert SOURCES[3] not in page.inner_html("#results")

    dispute.get_by_role("button", name="no").click()
    expect(page.locator("#progress")).to_contain_text("to settle: 0. Settled: 1.")
    for name in "spring", "autumn":
        status = transect.campaign_status(site.db, name)
        counts = [(s["failed"], s["open"]) for s in status.findings.to_data()["systems"]]
        assert (status.tally.unsettled, counts) == (0, [(0, 0), (5, 0)])


def test_the_synonym_page(own_site, browser):
    site, words = own_site, ["Hund", "Vogel", "Fisch", "Pferd", "Hase", "Igel"]
    references = [f"{word} sieht {word}{'!' * n}" for n, word in enumerate(words)]
    made = transect.make_gist_study(
        {"mt": references},
        references,
        sources=SOURCES,
        langs="en-de",
        db=site.db,
        informants=2,
        hints="mt",
        density=100,
    )
    Informant(site, made).work(level="reads", guess=lambda keys, _: [*keys[:2], "Leser"])
    Informant(site, made).work(guess=lambda keys, _: ["Tier", *keys[1:]])
    with browser.new_context(has_touch=True, viewport={"width": 360, "height": 640}) as phone:
        page = phone.new_page()
        page.goto(site.url + made.campaign.owner_path)
        page.get_by_role("link", name="Review wrong answers").click()
        rows, status = page.locator("#answers li"), page.locator("#status")
        expect(rows.first.locator(".text")).to_have_text("Tier sieht Fisch!!")
        assert transect.score_gist(db=site.db).unreviewed == 6
        expect(status).to_have_text("0 accepted, 0 rejected, 6 to review.")
        rows.nth(1).get_by_role("button", name="Accept").dblclick(delay=40)
        expect(status).to_have_text("1 accepted, 0 rejected, 5 to review.")
        rows.nth(1).get_by_role("button", name="Reopen").tap()
        expect(status).to_have_text("0 accepted, 0 rejected, 6 to review.")
        expect(status).to_have_attribute("aria-busy", "false")
        assert transect.score_gist(db=site.db).unreviewed == 6
