"""`serve --pair FOLDER` while its files are edited, in a real browser."""

import json
import shutil

import httpx
from playwright.sync_api import expect

from tests.authoring.test_regression import BILINGUAL, edit
from tests.serving import Site
from transect import blame, check_pair, run_pair_tests
from transect.cli.serve_pairs import pair_choices
from transect.web.live_pair import LivePair
from transect.web.pair_choice import PairChoice

SLOW = 60_000


def settle(live):
    for _ in range(3):
        while live.step():
            pass


def test_a_save_shows_in_the_open_page(tiny_pair, page):
    text = "--corpus", tiny_pair / "text.eus", "--reference", tiny_pair / "text.eng"
    with Site("--pair", tiny_pair, *text, cwd=tiny_pair.parent) as site:
        page.goto(site.url)
        page.get_by_role("textbox").fill("Etxea handia da.\n" * 60 + "Gizonak ibaia ikusi du.")
        output, why, news = map(page.locator, ("#translation", "#why", "#news"))
        output.get_by_role("button", name="river").click(timeout=SLOW)
        expect(why).to_be_in_viewport()
        expect(why).to_contain_text("apertium-eus-eng.eus.dix:")
        expect(why).to_contain_text("apertium-eus-eng.eng.dix:")
        expect(page.locator("#stages")).to_contain_text("^ibai<n>/river<n>$", timeout=SLOW)

        edit(tiny_pair / BILINGUAL, "<sdefs>", "\n\n<sdefs>")
        line = edit(tiny_pair / BILINGUAL, "<r>river<", "<r>town<")
        expect(why).to_contain_text("Why “town”?", timeout=SLOW)
        expect(why).to_contain_text(f"{BILINGUAL}:{line}")
        expect(news).to_contain_text("1 of 24 lines moved: 1 worse.", timeout=SLOW)
        expect(page.locator("#moved")).to_contain_text(f"Changed{BILINGUAL}:{line}")
        page.locator("#words").get_by_role("button", name="zuhaitz").click(timeout=SLOW)
        expect(why).to_contain_text("Zuhaitza", timeout=SLOW)
        page.locator("#moved").get_by_role("button").click()
        expect(why).to_contain_text("Why “town”?", timeout=SLOW)

        edit(tiny_pair / BILINGUAL, "<r>town<", "<r><img src=x onerror=fail()>river<")
        expect(news).to_contain_text(f"{BILINGUAL}:{line}", timeout=SLOW)
        expect(news.locator(".here")).to_contain_text("<img src=x")
        fields = {"langpair": "eus|eng", "q": "ibaia & katua <3\nogia"}
        reply = httpx.post(f"{site.url}/translate", data=fields, timeout=60).json()
        assert reply["responseData"]["translatedText"] == "the town & the cat <3\nthe bread"

        edit(tiny_pair / BILINGUAL, "<img src=x onerror=fail()>", "")
        expect(news).to_contain_text("1 of 24 lines moved: 1 better.", timeout=SLOW)
        page.set_viewport_size({"width": 390, "height": 700})
        output.get_by_role("button", name="house").first.click()
        expect(why.locator("h2")).to_be_in_viewport()


def test_tests_are_compared_and_accepting_them_keeps_the_list(tiny_pair):
    shutil.rmtree(tiny_pair / "test", ignore_errors=True)
    (tiny_pair / "test").mkdir()
    (tiny_pair / "test/in.txt").write_text("Zuhaitza.\nibaia\n")
    index = {"main": {"input": "in.txt", "mode": "eus-eng"}}
    (tiny_pair / "test/tests.json").write_text(json.dumps(index))
    live = LivePair(PairChoice(str(tiny_pair)))
    edit(tiny_pair / "apertium-eus-eng.eng.dix", "<i>river</i>", "<p><l>stream</l><r>river</r></p>")
    settle(live)
    run_pair_tests(tiny_pair, accept=True)
    settle(live)
    (moved,) = live.moves.shown
    assert (moved.sentence.place, moved.after, moved.verdict) == (
        "in.txt:2",
        "the stream",
        "changed",
    )
    assert [rule.kind for rule in moved.rules] == ["monolingual"]


def test_every_command_gives_one_list_of_words_to_add(tiny_pair, write, transect):
    lines = ["Zuhaitza AEB-ek zorbo du.", "Ann zorbo zuhaitza.", "Etxea zorbo blip da."]
    source, reference = write("text.src", lines), write("text.ref", ["The house is big."] * 3)
    words = blame(tiny_pair, lines, ["The house is big."] * 3).missing_words
    assert [each.word for each in words] == ["zorbo", "zuhaitz<n>", "blip"]
    assert check_pair(tiny_pair, corpus=lines).words_to_add == words
    live = LivePair(PairChoice(str(tiny_pair), corpus=str(source), references=[str(reference)]))
    settle(live)
    assert live.words == words
    given = (
        "-s",
        source,
        "-r",
        reference,
        "--system",
        f"pair:{tiny_pair}",
        "--parser",
        "en_core_web_sm",
    )
    found = transect("evaluate", *given, "--json", cwd=source.parent).json
    assert list(found["unknown_words"].values()) == [[each.word for each in words]]
    (covered,) = found["coverage"]["systems"]
    assert [each["word"] for each in covered["words_to_add"]] == [each.word for each in words]
    assert "most needs: zorbo, zuhaitz<n>." in " ".join(found["coverage"]["findings"])


def test_a_semantic_pair_reloads_too(write):
    folder = write("mine/pair.toml", 'extends = "eng-zho"').parent
    live = LivePair(PairChoice(str(folder), corpus=str(write("text.en", ["The zorblax sleeps."]))))
    write("mine/words.rules", "zorblax = 怪兽\n")
    settle(live)
    assert "怪兽" in live.moves.shown[0].after
    assert dict(live.pair.stage_outputs("A zorblax."))["parsing"].startswith("A<DET>")


def test_a_folder_named_as_an_installed_pair_is_not_followed(tiny_pair, transect, monkeypatch):
    monkeypatch.chdir(tiny_pair.parent)
    tiny_pair.rename("eu-en")
    assert not PairChoice("eu-en").stamps() and PairChoice("./eu-en").stamps()
    assert "For the folder, write ./eu-en" in transect("translate", "eu-en", stdin="etxea").stderr


def test_options_belong_to_the_pair_before_them(tiny_pair):
    def chosen(*typed):
        values = {name: [v for n, v in typed if n == name] for name, _ in typed}
        return [(c.direction, c.sources) for c in pair_choices([n for n, _ in typed], values)]

    assert chosen(
        ("sources", "all"), ("pair", "a"), ("direction", "x-y"), ("pair", "b"), ("sources", "own")
    ) == [("x-y", ["all"]), (None, ["all", "own"])]
    folder = str(tiny_pair)
    in_a_row = ("pair", "eng-zho"), ("pair", folder), ("pair", "b"), ("sources", folder)
    assert chosen(*in_a_row) == [(None, []), (None, [folder]), (None, [folder])]


def test_a_paradigm_edit_and_its_undoing_show_from_a_languages_own_folder(tiny_pair):
    (tiny_pair / "english").mkdir()
    english = tiny_pair / "english/apertium-eng.eng.dix"
    (tiny_pair / "apertium-eus-eng.eng.dix").rename(english)
    live = LivePair(PairChoice(str(tiny_pair)))
    for old, new, output in (("s", "z", "the housez"), ("z", "s", "the houses")):
        edit(english, f"<l>{old}</l>", f"<l>{new}</l>")
        live.step()
        live.step()
        assert live.pair.translate(["etxeak"]) == [output]
