"""MQM, whole documents, side by side, post-editing and the tutorial, in Chromium."""

from playwright.sync_api import expect

import transect
from tests.judging.browsing import answers, assert_accessible, at_task, read_page, start
from tests.judging.helpers import SOURCES, SYSTEMS
from transect.judging.spans import describe_span

TWO_DOCUMENTS = transect.TestSet(sources=SOURCES, documents=list("aaabbb"))
ONE = transect.TestSet(sources=["The river froze overnight."])


def errors(record):
    return [describe_span(span, record.task.shown()) for span in record.answer.detail["spans"]]


def test_mqm_by_pointer_and_keyboard_after_a_tutorial(site, page, begin, write):
    rows = ["source,translation,answer,explanation", "Good night.,Gute Nacht.,none,It is right."]
    systems = {"mt": ["Der 🌊 Fluss einfrieren Nacht"]}
    made = begin(ONE, systems, scale="mqm", tutorial=write("tutorial.csv", rows))
    start(page)
    page.locator("#output span").first.click()
    page.select_option(".category", "Fluency/Grammar")
    page.get_by_role("button", name="major").last.click()
    page.click("#save")
    expect(page.locator("#notes")).to_contain_text("It is right.")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="No errors").click()
    page.click("#save")
    expect(page.locator("h1")).to_have_text("Task 1 of 1")
    read_page(page)

    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_be_visible()
    for key in "ArrowRight", "ArrowRight", "Space", "ArrowRight", "Space", "2":
        page.keyboard.press(key)
    page.keyboard.type("Gram")
    page.keyboard.press("Enter")
    page.locator("#source span", has_text="overnight").click()
    page.click("#save")
    expect(page.locator(".category").last).to_be_focused()
    page.locator(".category").last.select_option("Accuracy/Omission")
    page.locator(".severities [value=minor]").last.click()
    page.reload()
    expect(page.locator(".words")).to_have_text(["Fluss einfrieren", "overnight"])
    page.set_viewport_size({"width": 360, "height": 700})
    assert_accessible(page)
    page.click("#save")
    expect(page.locator("h1")).to_contain_text("Finished")
    (record,) = answers(site, made)
    assert (record.answer.value, errors(record)) == (
        6,
        ["major Fluency/Grammar: Fluss einfrieren", "minor Accuracy/Omission in source: overnight"],
    )
    page.keyboard.press("u")
    expect(page.locator(".words")).to_have_count(2)


def test_finding_the_best_by_touch_on_a_phone(site, browser, write):
    rows = [
        "source,translation,answer",
        "Good night.,Gute Tag.,major Mistranslation: Tag",
    ]
    options = {"scale": "mqm", "side_by_side": 2, "tutorial": write("tutorial.csv", rows)}
    made = transect.new_campaign(
        TWO_DOCUMENTS, SYSTEMS, db=site.db, find_best=True, budget=4, **options
    )
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(site.url + made.links[0].path)
        page.tap("button.primary")
        at_task(page, 1)
        page.locator("#output span", has_text="Tag").tap()
        page.select_option(".category", "Accuracy/Mistranslation")
        page.tap(".severities [value=major]")
        page.tap("#save")
        for first in 1, 3:
            expect(page.locator("h1")).to_have_text(f"Tasks {first} to {first + 1} of 4")
            read_page(page)
            for task in page.locator(".task").all():
                if task.locator(".output").inner_text().split(" [")[0] in SYSTEMS["sturdy"]:
                    task.locator(".clean").tap()
                    continue
                for word in 0, 2:
                    task.locator(".output span").nth(word).tap()
                task.locator(".category").select_option("Fluency/Grammar")
                task.locator(".severities [value=minor]").tap()
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            page.tap("#save")
        expect(page.locator("h1")).to_contain_text("Finished")
    marked = [errors(record) for record in answers(site, made) if record.answer.value]
    assert [len(own.split(": ")[1].split()) for (own,) in marked] == [3, 3]
    assert transect.campaign_status(site.db, made.name).findings.leader == "sturdy"


def test_a_document_is_rated_from_the_keyboard_and_survives_a_closed_tab(site, page, begin):
    made = begin(TWO_DOCUMENTS, whole_documents=True)
    start(page)
    outputs = page.locator(".output").all_inner_texts()
    page.keyboard.type("10\n20\n")
    page.click("#save")
    expect(page.locator(".problem").last).to_be_visible()
    assert_accessible(page)
    again = page.context.new_page()
    again.goto(page.url)
    page.close()
    expect(again.locator("#score1")).to_have_value("20")
    again.fill("#score2", "30")
    again.keyboard.type("codd")
    again.click("#save")
    at_task(again, 4)
    given = [(r.task.output, r.answer.value, r.answer.comment) for r in answers(site, made)]
    assert given == list(zip(outputs, (10, 20, 30), ("", "", "odd"), strict=True))


def test_choices_side_by_side(site, page, begin):
    made = begin(ONE, {"a": ["Eins."], "b": ["Zwei."]}, scale="yes-no", side_by_side=2)
    start(page)
    left, right = (output.bounding_box() for output in page.locator(".output").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    first, second = page.locator(".output").all_inner_texts()
    page.keyboard.press("y")
    assert page.evaluate("unseenUntil > 0")  # a double press would not answer the second
    read_page(page)
    page.keyboard.press("n")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Finished")
    assert {r.task.output: r.answer.value for r in answers(site, made)} == {first: 1, second: 0}


def test_post_editing_through_an_input_method(site, page, begin):
    segments = transect.TestSet(sources=["A cat.", "A dog."], documents=["d", "d"])
    options = {"scale": "post-edit", "langs": "en-zh", "interface": "zh", "whole_documents": True}
    made = begin(segments, {"mt": ["一只", "一条狗"]}, **options)
    start(page)
    device = page.context.new_cdp_session(page)
    device.send("Input.imeSetComposition", {"text": "mao", "selectionStart": 3, "selectionEnd": 3})
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
    device.send("Input.dispatchKeyEvent", enter)
    device.send("Input.insertText", {"text": "猫"})
    expect(page.locator("#edited")).to_be_focused()
    page.evaluate("shownAt -= 3600_000")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    page.keyboard.type("u")
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#code, h1")).to_contain_text("完成")
    first, second = answers(site, made)
    assert [r.answer.detail["text"] for r in (first, second)] == ["一只猫", "一条狗u"]
    assert second.seconds < 300 <= first.seconds < 600


def test_the_full_report_leads_from_a_category_to_its_marked_words(site, page, begin):
    made = begin(systems={"mt": SYSTEMS["wobbly"]}, scale="mqm")
    for turn in range(6):
        page.request.post(f"{page.url}/start")
        page.request.post(
            f"{page.url}/answer", form={"turn": turn, "spans": '[[0,3,"major","Other"]]'}
        )
    page.goto(site.url + made.owner_path)
    page.goto(site.url + page.get_by_role("link", name="full report").get_attribute("href"))
    page.get_by_role("link", name="Errors").click()
    page.locator("#error-categories").get_by_role("link", name="5.00").click()
    expect(page.locator("#segment-list mark").first).to_have_text("Der")
