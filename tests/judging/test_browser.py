"""The pages in Chromium, against a real server."""

import csv

import httpx
from playwright.sync_api import expect

import transect as api
from tests.judging.browsing import answers, assert_accessible, at_task, start
from tests.judging.helpers import SYSTEMS, Judge, suite_rows
from tests.serving import Site
from transect.judging.store import open_store


def test_two_judges_from_link_to_report(transect, write, database, page, tmp_path):
    suite, consent = write("suite.csv", suite_rows()), write("consent.txt", "I take part freely.")
    systems = [f"--system={name}={write(f'{name}.de', lines)}" for name, lines in SYSTEMS.items()]
    options = "--judges", "Ana,Bo", "--consent", consent, "--completion-code", "DONE42"
    open_store(database, create=True).close()
    received = []
    page.on("response", lambda reply: "/judge/" in reply.url and received.append(reply))
    with Site("--db", database) as site:
        where = "--db", database, "--url", site.url
        made = transect("judge", "new", "--suite", suite, *systems, *options, *where, "--json").json
        for judge in made["judges"]:
            assert judge["tasks"] == 10
            page.goto(judge["link"])
            page.get_by_role("checkbox").check()
            start(page)
            for number in range(1, 11):
                at_task(page, number)
                output = page.inner_text("#output")
                lenient = judge["name"] == "Bo" and output == SYSTEMS["wobbly"][3]
                if output in SYSTEMS["sturdy"] or lenient:
                    page.keyboard.press("y")
                else:
                    page.get_by_role("button", name="No").click()
            expect(page.locator("#code")).to_have_text("DONE42")
            assert len(received) == 12
            assert not any(name in reply.text() for reply in received for name in SYSTEMS)
            received.clear()

        page.goto(made["owner"])
        progress = page.locator("#progress")
        expect(progress).to_contain_text("20 of 20 answers are in")
        expect(progress).to_contain_text("Krippendorff's alpha 0.81, Cohen's kappa 0.80")
        expect(page.locator("#results")).to_contain_text("sturdy")
        dispute = page.locator("#disagreements li").first
        expect(dispute).to_contain_text(SYSTEMS["wobbly"][3])
        expect(dispute).not_to_contain_text("wobbly")
        dispute.get_by_role("button", name="no").click()
        expect(progress).to_contain_text("Disagreements to settle: 0. Settled: 1.")

    status = transect("judge", "status", "--db", database, "--out", tmp_path / "out", "--json").json
    counts = [
        (s["name"], s["passed"], s["failed"], s["open"]) for s in status["results"]["systems"]
    ]
    assert counts == [("sturdy", 6, 0, 0), ("wobbly", 1, 5, 0)]
    page.goto((tmp_path / "out/report.html").as_uri())
    expect(page.locator("main")).to_contain_text("Questions")


def test_keys_undo_comments_and_resuming(site, page, begin):
    made = begin(scale="comprehension")
    start(page)
    first = page.inner_text("#output")
    page.keyboard.press("c")
    page.keyboard.type("1 or 2? unsure")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("1 or 2? unsure")
    page.keyboard.press("3")
    at_task(page, 2)
    expect(page.locator("h1")).to_be_focused()
    page.keyboard.press("u")
    expect(page.locator("#notes")).to_have_text("Taken back: bad")
    expect(page.locator("#output")).to_have_text(first)
    # Keys go by their place, whatever the layout.
    page.dispatch_event("h1", "keydown", {"key": "٢", "code": "Digit2"})
    at_task(page, 2)
    page.reload()
    at_task(page, 2)
    (record,) = answers(site, made)
    assert (record.answer.value, record.answer.comment) == (5, "1 or 2? unsure")
    assert record.seconds > 0

    page.get_by_text("Withdraw from this study").click()
    page.get_by_role("button", name="Erase my answers").click()
    expect(page.locator("h1")).to_have_text("You have withdrawn")
    assert not answers(site, made)


def test_an_answer_given_while_the_server_is_down_arrives_once(site, page, begin):
    made = begin()
    start(page)
    site.kill()
    page.keyboard.type("85")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    page.keyboard.press("Enter")
    site.start()
    at_task(page, 2)
    expect(page.get_by_role("alert")).to_be_empty()
    assert [record.answer.value for record in answers(site, made)] == [85]


def test_users_text_stays_text(site, page, begin):
    text = '</textarea></script><img src=x onerror="throw 1">{{ 7*7 }}'
    segments = api.TestSet(sources=[text, text + "!"])
    made = begin(segments, {text: [text] * 2}, judges=[text], name=text, instructions=text)
    start(page)
    expect(page.locator("#output")).to_have_text(text)
    with httpx.Client(base_url=site.url) as client:
        Judge(client, made.links[0].path).finish(comment=text)
    assert not page.locator("img").count()
    page.goto(site.url + made.owner_path)
    expect(page.locator("h1")).to_have_text(text)
    assert not page.locator("img").count()


def test_arabic_error_marking_on_a_phone(site, page, begin, data):
    lines = (data / "winomt/en-ar.google.txt").read_text().splitlines()[:3]
    sources, outputs = zip(*(line.split(" ||| ") for line in lines), strict=True)
    page.set_viewport_size({"width": 360, "height": 700})
    options = {"scale": "rating-spans", "interface": "ar", "langs": "en-ar", "consent": "أوافق"}
    made = begin(api.TestSet(sources=sources), {"google": outputs}, **options)
    assert_accessible(page)
    page.get_by_role("checkbox").check()
    start(page)
    assert [page.get_attribute(e, "dir") for e in ("html", "#source", "#output")] == [
        "rtl",
        "ltr",
        "rtl",
    ]
    words = page.locator("#output span")
    assert words.nth(0).bounding_box()["x"] > words.nth(1).bounding_box()["x"]
    words.nth(0).click()
    for key in ("ArrowLeft", "ArrowLeft", "Space", "Space"):
        page.keyboard.press(key)
    expected = [(words.nth(0).inner_text(), "minor"), (words.nth(2).inner_text(), "major")]
    assert_accessible(page)
    page.fill("#score", "٧٥")
    page.keyboard.press("Enter")
    at_task(page, 2)
    ((task, _, answer, *_),) = answers(site, made)
    marked = [(task.output[s["start"] : s["end"]], s["severity"]) for s in answer.detail["spans"]]
    assert (answer.value, marked) == (75, expected)


def test_korean_comprehension_in_the_dark(site, page, begin, data):
    with (data / "mqm-enko/En_Ko_MQM_Quality_Scores.tsv").open(encoding="utf-8") as stream:
        row = next(csv.DictReader(stream, delimiter="\t"))
    segments = api.TestSet(sources=[row["en_source"]], references={"r": [row["ko_reference"]]})
    page.emulate_media(color_scheme="dark")
    options = {"scale": "comprehension", "interface": "ko", "langs": "eng-kor"}
    made = begin(segments, {"mt": [row["ko_target"]]}, **options)
    start(page)
    expect(page.locator("#reference:lang(ko)")).to_have_text(row["ko_reference"])
    assert_accessible(page)
    page.get_by_role("button", name="보통").click()
    expect(page.locator("h1")).to_contain_text("끝났습니다")
    assert [record.answer.value for record in answers(site, made)] == [5]
