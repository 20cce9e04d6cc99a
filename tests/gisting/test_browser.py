import pytest
from playwright.sync_api import expect

from tests.gisting.informants import Informant, keys_by_text
from tests.serving import Site
from transect import make_gist_study, score_gist
from transect.judging.store import open_store
from transect.studies.gisting import find_study, study_of
from transect.studies.new_gist_study import NewStudy


def begin(page, link):
    page.goto(link)
    page.locator("button.primary").click()
    page.locator("[name=source_level][value=none]").check()
    page.locator("button.primary").click()
    page.wait_for_selector(".gap")


def test_a_study_of_ntrex_from_link_to_report(transect, data, program, page, db, tmp_path):
    program("apertium")
    files = (
        "-s",
        data / "ntrex/newstest2019-ref.eus.txt",
        "-r",
        data / "ntrex/newstest2019-src.eng.txt",
    )
    links = transect("gist", "make", *files, "--system", "pair:eu-en", "--db", db, "--json").json
    join, owner = (links[name].removeprefix("http://127.0.0.1:8000") for name in ("link", "owner"))
    with open_store(db) as store:
        made = NewStudy(study_of(store, find_study(store, None)), None, join, 0)
    keys, typed = keys_by_text(made.study), []

    def copying(keys, translation):
        words = [key if key in (translation or "") else key.swapcase() for key in keys]
        typed.extend(zip(keys, words, strict=True))
        return words

    with Site("--db", db) as site:
        begin(page, site.url + join)
        for number in range(1, 33):
            expect(page.locator("h1")).to_have_text(f"Task {number} of 32")
            text, translation = page.evaluate(
                "['sentence', 'output'].map(id => document.getElementById(id)?.textContent)"
            )
            for word in copying(keys[text], translation):
                page.keyboard.insert_text(word)
                page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text("Finished")
        for _ in range(3):
            Informant(site, made).work(guess=copying)

        page.goto(site.url + owner)
        page.get_by_role("link", name="Review wrong answers").click()
        expect(page.locator("#answers li").first).to_contain_text("differs only in case")
        assert "eu-en" not in page.content()
        first = page.evaluate("entries[0]")
        for key in "y", "y", "n", "u", "n":
            page.keyboard.press(key)
        expect(page.locator("#status")).to_have_attribute("aria-busy", "false")
        page.reload()
        expect(page.locator("#status")).to_contain_text("1 accepted, 1 rejected")

    scored = transect("gist", "score", "--db", db, "--out", tmp_path / "report", "--json").json
    none, source, mt, both = conditions = scored["conditions"]
    assert {c["gaps"] for c in conditions} == {len(typed) / 4}
    assert {c["problems"] for c in conditions} == {32}
    assert none["exact"] == source["exact"] == 0
    assert mt["exact"] == both["exact"] == sum(key == word for key, word in typed) / 2 > 0
    assert sum(c["with_synonyms"] - c["exact"] for c in conditions) == first["count"]
    assert [c["measure"] for c in scored["correlations"]] == ["chrf", "bleu", "ter"]
    page.goto((tmp_path / "report/report.html").as_uri())
    expect(page.get_by_role("row", name="MT").first).to_contain_text(
        f"{mt['exact'] / mt['gaps']:.1%}"
    )
    expect(page.locator(".figure tbody .bars svg")).to_have_count(4)


@pytest.fixture
def arabic(db):
    ends = ["الصباح", "الشتاء", "الصيف", "الخريف"]
    references = [f"BBC <i>ذهب</i> الطالب إلى المدرسة الكبيرة في {end}" for end in ends]
    sources = [f"<script>alert('{letter}')</script>" for letter in "abcd"]
    options = {
        "langs": "en-ar",
        "density": 50,
        "interface": "ar",
        "stop_words": ["BBC", "إلى", "في"],
    }
    made = make_gist_study([sources], references, sources=sources, db=db, hints="both", **options)
    with Site("--db", db) as site:
        yield site.url + made.join_path


def test_boxes_on_a_phone_from_right_to_left_with_an_input_method(page, arabic, db):
    page.set_viewport_size({"width": 360, "height": 700})
    begin(page, arabic)
    boxes = page.locator(".gap")
    expect(page.locator("#sentence")).to_have_attribute("dir", "rtl")
    expect(page.locator("#source")).to_contain_text("<script>")
    shapes = [box.bounding_box() for box in boxes.all()]
    assert len(shapes) == 3 and len({round(shape["width"]) for shape in shapes}) == 1
    assert shapes == sorted(shapes, key=lambda shape: (round(shape["y"]), -shape["x"]))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    # The Enter that picks a candidate belongs to the input method.
    device = page.context.new_cdp_session(page)
    device.send("Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2})
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
    device.send("Input.dispatchKeyEvent", enter)
    device.send("Input.insertText", {"text": "日本"})
    expect(boxes.first).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.insert_text("\u200fuc ")

    spent = page.evaluate("(shownAt -= 60000, performance.now() - shownAt)") / 1000
    page.reload()
    assert [box.input_value() for box in boxes.all()] == ["日本", "\u200fuc ", ""]
    page.keyboard.press("Enter")
    expect(page.locator("#unfilled")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("progress")).to_have_attribute("value", "1")
    (problem,) = score_gist(db=db).answers.problems
    assert problem.answers == ["日本", "uc", ""]
    assert problem.seconds >= spent

    page.locator("[data-action=undo] button").click()
    expect(boxes.first).to_have_value("日本")
