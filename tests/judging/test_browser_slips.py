"""What a judge last did is what is kept, whatever the network or their fingers do."""

import re

import pytest
from playwright.sync_api import expect

import transect
from tests.judging.browsing import answers, at_task, rate, read_page, start, values
from tests.judging.helpers import SOURCES, SYSTEMS
from transect.judging.interface import interface_words


@pytest.fixture(params=["request lost", "reply lost"])
def outage(request, page):
    """Call it to cut the page off, and call its result to mend that."""

    def drop(route):
        if request.param == "reply lost":
            route.fetch()
        route.abort()

    def cut():
        page.route("**/judge/*/*", drop)
        return lambda: page.unroute_all(behavior="wait")

    return cut


def unsaved(page):
    expect(page.locator("#trouble")).to_contain_text("Not saved yet")


def settled(page):
    expect(page.locator("#stage")).not_to_have_attribute("aria-busy", "true")


def test_a_correction_undo_edit_or_withdrawal_while_unsaved_is_kept(site, page, begin, outage):
    made = begin()
    start(page)
    mend = outage()
    rate(page, 85)
    unsaved(page)
    page.fill("#score", "20")
    page.keyboard.press("Enter")
    mend()
    at_task(page, 2)
    assert values(site, made) == [20]

    mend = outage()
    rate(page, 30)
    unsaved(page)
    page.get_by_role("button", name="Undo").click()
    mend()
    settled(page)
    at_task(page, 2)
    expect(page.locator("#score")).to_have_value("30")
    assert values(site, made) == [20]

    mend = outage()
    page.click("#save")
    unsaved(page)
    page.fill("#score", "40")
    mend()
    expect(page.locator("#trouble")).to_contain_text("You changed this answer")
    assert values(site, made) == [20]
    page.keyboard.press("Enter")
    at_task(page, 3)
    assert values(site, made) == [20, 40]

    mend = outage()
    rate(page, 50)
    unsaved(page)
    page.get_by_text("Withdraw from this study").click()
    page.get_by_role("button", name="Erase my answers").click()
    mend()
    expect(page.locator("h1")).to_have_text("You have withdrawn")
    assert values(site, made) == []
    assert page.evaluate("localStorage.length") == 0


def test_a_changed_choice_on_the_last_task_is_kept(site, page, begin, outage):
    made = begin(transect.TestSet(sources=["Hello."]), {"mt": ["Hallo."]}, scale="yes-no")
    start(page)
    mend = outage()
    page.keyboard.press("y")
    unsaved(page)
    page.keyboard.press("n")
    expect(page.locator(".chosen")).to_contain_text("No")
    mend()
    expect(page.locator("h1")).to_contain_text("Finished")
    assert values(site, made) == [0]


def press_when_the_next_page_appears(page, action):
    """From inside the page, so that a slow machine cannot stretch a double press."""
    watch = "new MutationObserver((_, self) => { self.disconnect(); %s })"
    page.evaluate(f"void {watch % action}.observe(stage, {{childList: true}})")


KEY = "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {%s, bubbles: true}))"


@pytest.mark.parametrize(
    "second",
    [
        KEY % "key: 'y', code: 'KeyY'",
        KEY % "key: '2', code: 'Digit2'",
        "stage.querySelector('[value=yes]').click()",
    ],
)
def test_a_double_press_does_not_answer_the_next_task(site, page, begin, second):
    made = begin(scale="yes-no")
    start(page)
    press_when_the_next_page_appears(page, second)
    page.keyboard.press("y")
    at_task(page, 2)
    settled(page)
    assert values(site, made) == [1]
    page.get_by_role("button", name="No").click()
    at_task(page, 3)


def test_a_comment_typed_outside_its_box_answers_nothing(site, page, begin):
    made = begin(scale="yes-no")
    start(page)
    page.keyboard.type("wrong, very funny")
    settled(page)
    assert values(site, made) == []


def test_undone_answers_and_unsaved_work_come_back(site, page, begin):
    made = begin(scale="rating-spans")
    start(page)
    rate(page, 10)
    at_task(page, 2)
    page.keyboard.press("Space")
    page.keyboard.type("20cwhy")
    page.click("#save")
    at_task(page, 3)
    page.keyboard.type("3uu")
    at_task(page, 1)
    expect(page.locator("#score")).to_have_value("10")
    page.keyboard.press("Enter")
    at_task(page, 2)
    page.evaluate("localStorage.removeItem(draftName(answerForm())); answerForm().remove()")
    page.reload()
    expect(page.locator("#score")).to_have_value("20")
    expect(page.locator("textarea")).to_have_value("why")
    expect(page.locator("[data-severity=minor]")).to_have_count(1)
    page.keyboard.press("Enter")
    at_task(page, 3)
    expect(page.locator("#score")).to_have_value("3")
    assert values(site, made) == [10, 20]


def test_the_keys_mark_words_on_a_new_task(site, page, begin):
    made = begin(scale="rating-spans")
    start(page)
    for keys in (["ArrowRight", "ArrowRight", "Space"], ["Tab", "Space"], ["Space", "Space"]):
        number = len(answers(site, made)) + 2
        for key in keys:
            page.keyboard.press(key)
        rate(page, 70)
        at_task(page, number)
    marks = [record.answer.detail["spans"] for record in answers(site, made)]
    assert [(span["start"] > 0, span["severity"]) for (span,) in marks] == [
        (True, "minor"),
        (False, "minor"),
        (False, "major"),
    ]


@pytest.mark.parametrize("language", ["ar", "de"])
def test_errors_come_in_the_pages_language(site, page, begin, language):
    words = interface_words(language)
    made = begin(interface=language, consent="Yes?")
    page.click("button.primary")
    trouble = page.locator("#trouble")
    expect(trouble).to_have_text(words["Judging can start only with your consent."])
    page.get_by_role("checkbox").check()
    start(page)
    rate(page, 170)
    expect(page.locator(".problem")).to_have_text(words["Give a score from 0 to 100."])
    expect(page.locator(".problem")).to_be_visible()
    assert not re.search(r"\b(the|to|and|your|of)\b", page.inner_text("header, footer"))
    transect.renew_link("judge-1", site.db, made.name)
    page.fill("#score", "70")
    page.keyboard.press("Enter")
    invalid = "This link is not valid. Check that it is whole, or ask for a new one."
    expect(trouble).to_have_text(words[invalid])


def test_an_input_method_in_the_score_and_the_comment(site, page, begin):
    made = begin(interface="zh")
    start(page)
    device = page.context.new_cdp_session(page)

    def compose(letters, code, result):
        key = {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}
        span = {"selectionStart": len(letters), "selectionEnd": len(letters)}
        device.send("Input.imeSetComposition", {"text": letters, **span})
        device.send("Input.dispatchKeyEvent", key | {"code": code})
        device.send("Input.insertText", {"text": result})

    page.focus("#score")
    compose("７０", "Enter", "７０")
    compose("u", "KeyU", "有")
    expect(page.locator("#score")).to_have_value("７０")
    page.focus("textarea")
    compose("bu tong", "Digit1", "不通")
    page.click("#save")
    at_task(page, 2)
    ((_, _, answer, *_),) = answers(site, made)
    assert (answer.value, answer.comment) == (70, "不通")


def test_typing_on_a_gap_page_with_no_box_in_focus_fills_a_gap(site, page):
    made = transect.make_gist_study(
        {"mt": SYSTEMS["wobbly"]},
        SYSTEMS["sturdy"],
        sources=SOURCES,
        langs="en-de",
        db=site.db,
        informants=["Ana"],
        hints="mt",
        density=10,
    ).campaign
    page.goto(site.url + made.links[0].path)
    page.check("[value=none]")
    start(page)
    rate(page, "erste")
    at_task(page, 2)
    page.click("h1")
    page.keyboard.type("futuro")
    expect(page.locator(".gap")).to_have_value("futuro")
    page.keyboard.press("Enter")
    at_task(page, 3)
    assert [r.answer.detail["gaps"] for r in answers(site, made)] == [["erste"], ["futuro"]]
    assert transect.campaign_status(site.db, made.name).tally.seconds


def test_one_browser_takes_one_place_and_can_return_after_closing(site, page):
    made = transect.new_campaign(
        transect.TestSet(sources=SOURCES),
        SYSTEMS,
        db=site.db,
        judges=2,
        open_link=True,
        ask_again=True,
    )
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(site.url + made.open_path)
    for tab in page, other:
        tab.get_by_role("button", name="Take part").click()
        tab.wait_for_url("**/judge/*")
    assert page.url == other.url
    start(page)
    rate(page, 50)
    at_task(page, 2)

    transect.renew_open_link(site.db, made.name)
    other.goto(site.url + made.open_path)
    expect(other.get_by_role("button")).to_have_text(["Continue where I stopped"])
    other.get_by_role("button").click()
    other.wait_for_url("**/judge/*")
    read_page(other)
    at_task(other, 2)
    assert len(transect.campaign_status(site.db, made.name).tally.judges) == 1
    other.context.clear_cookies()
    other.goto(site.url + made.open_path)
    expect(other.get_by_role("alert")).to_have_text("This link takes no new participants.")
