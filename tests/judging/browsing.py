"""Steps that the browser tests share."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from transect.judging.campaigns import find_campaign
from transect.judging.records import read_records
from transect.judging.store import open_store

expect.set_options(timeout=30_000)


def answers(site, made):
    with open_store(site.db) as store:
        return [r for r in read_records(store, find_campaign(store, made.name)) if not r.undone]


def at_task(page, number):
    expect(page.locator("h1")).to_have_text(re.compile(rf"^\D*{number}\D"))
    read_page(page)


def read_page(page):
    """Skip the half second in which a new page takes no answer."""
    page.evaluate("unseenUntil = 0")


def start(page):
    page.click("button.primary")
    at_task(page, 1)


def assert_accessible(page):
    # A report inside the owner's page has tests of its own.
    violations = Axe().run(page, {"exclude": [".fragment"]}).response["violations"]
    assert not violations, [(each["id"], each["nodes"][0]["html"]) for each in violations]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def values(site, made):
    return [record.answer.value for record in answers(site, made)]


def rate(page, score):
    page.keyboard.type(str(score))
    page.keyboard.press("Enter")
