"""`evaluate` runs every method that its inputs allow, and says what would answer the rest."""

import shlex
import shutil
from pathlib import Path

import pytest

from transect import TransectError, evaluate, load_suite
from transect.corpus.text import read_segments
from transect.errors import DownloadError

EXAMPLES = Path(__file__).parents[2] / "examples"
SUITE = EXAMPLES / "suite/en-de.csv"
PAIR = EXAMPLES / "apertium-eus-eng"


def test_the_demo(transect, tmp_path, page):
    results = transect("evaluate", "--out", tmp_path, "--json", cwd=EXAMPLES / "demo").json
    assert "assistant leads" in " ".join(results["findings"][:2])
    assert [system["name"] for system in results["suite"]["systems"]] == ["built-in", "revised"]
    assert results["coverage"]["corpus"] and set(results["blame"]) == {"built-in", "revised"}
    weak = results["weak_points"]["revised"]
    assert set(weak) >= {"words", "rules"} and results["weak_points"]["assistant"]["errors"]
    mistake = len(read_segments(EXAMPLES / "demo/revised/revised.rules"))
    assert f"revised.rules:{mistake}" in [rule["name"] for rule in weak["rules"]]

    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((tmp_path / "report.html").as_uri())
    for words in ("I can't help", "{日期}", "15美元"):
        assert page.locator(".fixes mark", has_text=words).bounding_box()["y"] < 700
    page.set_viewport_size({"width": 390, "height": 800})
    for link in page.locator("nav[aria-label=Sections] a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(
    "arguments",
    [
        "-s en-zh/source.en -r en-zh/reference.zh --system pair:eng-zho --system pair:en-zh/office",
        "-s apertium-eus-eng/text.eus -r apertium-eus-eng/text.eng --system pair:apertium-eus-eng",
    ],
    ids=["two pairs", "one pair"],
)
def test_every_suggested_command_runs(transect, tmp_path, arguments):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    steps = transect("evaluate", *arguments.split(), "--json", cwd=folder).json["next_steps"]
    assert len(steps) >= 2
    for step in steps:
        transect(*shlex.split(step["command"])[1:], cwd=folder)


def test_a_compiled_pair_is_asked_for_its_sources(transect, program, tmp_path):
    program("apertium")
    files = ["-s", PAIR / "text.eus", "-r", PAIR / "text.eng"]
    results = transect("evaluate", *files, "--system", "pair:eu-en", "--json", cwd=tmp_path).json
    assert {rule["kind"] for rule in results["blame"]["eu-en"]["rules"]} == {"transfer"}
    assert any("sources were not given" in note for note in results["notes"])
    assert not any("growth" in step["command"] for step in results["next_steps"])


def test_a_report_names_no_folder_and_no_key(transect, tmp_path):
    example = EXAMPLES / "en-de"
    files = ["-s", example / "source.en", "-r", example / "reference.de", "--skip", "coverage"]
    systems = ["--system", example / "free.de", "--system", "cmd:env TOKEN=abcd1234efgh cat"]
    systems += ["--system", example / "careful.de"]  # a close rival, so that judges are suggested
    done = transect("evaluate", *files, *systems, "--out", "out", "--json", cwd=tmp_path)
    for name in ("report.html", "results.json"):
        written = (tmp_path / "out" / name).read_text()
        assert "-s out/inputs/1/source.en" in written
        assert str(EXAMPLES) not in written and "abcd1234efgh" not in written
    for step in done.json["next_steps"]:
        transect(*shlex.split(step["command"])[1:], cwd=tmp_path)


def test_commands_suggested_for_lists_of_texts_run_too(transect, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {path.stem: read_segments(path) for path in (EXAMPLES / "en-de").glob("*.??")}
    sources, references = texts.pop("source"), texts.pop("reference")
    found = evaluate(texts, references, sources=sources, langs="en-de", out="out", skip="coverage")
    assert found.next_steps[0].command.startswith("transect judge new --testset out/inputs/")
    for step in found.next_steps:
        transect(*shlex.split(step.command)[1:], cwd=tmp_path)


def test_a_phenomenon_that_a_system_fails_is_a_weak_point():
    items = load_suite("english").items
    weak = items[0].phenomenon
    outputs = ["" if item.phenomenon == weak else item.target("zh").translation for item in items]
    found = evaluate({"mine": outputs}, suite="english", langs="en-zh", skip="coverage")
    points = found.to_data()["weak_points"]["mine"]["phenomena"]
    assert [point["name"] for point in points] == ["Article > Indefinite article"]


def test_a_live_system_translates_the_suite_and_a_file_is_left_out():
    suite = load_suite(SUITE)
    new = dict(zip(suite.sources, read_segments(EXAMPLES / "suite/new.de"), strict=True))
    systems = {"file": ["Hallo."], "live": lambda texts: [new.get(t, "Hallo.") for t in texts]}
    found = evaluate(systems, ["Hallo."], sources=["Hello."], suite=SUITE, skip="coverage")
    alone = evaluate({"live": list(new.values())}, suite=SUITE, skip="coverage")
    assert [system.name for system in found.suite.systems] == ["live"]
    assert found.suite.systems[0].tally == alone.suite.systems[0].tally
    assert any("leaves out file" in note for note in found.notes)


@pytest.mark.parametrize(
    "mistake", [{"suite": "absent.csv"}, {"db": "absent.db"}, {"skip": "all"}, {"judge": "x"}]
)
def test_a_mistake_shows_before_a_system_is_paid(mistake, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asked = []
    with pytest.raises(TransectError):
        evaluate([lambda texts: asked.append(texts) or texts], ["a"], sources=["b"], **mistake)
    assert not asked and not list(tmp_path.iterdir())


def test_a_pair_with_no_references_and_no_parser_names_its_unknown_words(tmp_path):
    found = evaluate(
        [f"pair:{PAIR}"], sources=["etxea zzz Yyy zzz", "xxx zzz Yyy-ek"], out=tmp_path
    )
    assert found.ranking is None and found.coverage is None
    assert list(found.unknown_words.values()) == [["zzz", "xxx"]]
    assert "zzz" in (tmp_path / "report.html").read_text()


def test_an_offline_machine_still_gets_the_comparison(monkeypatch):
    def offline(*_, **__):
        raise DownloadError("no network")

    monkeypatch.setattr("transect.methods.coverage.study.cover_test_set", offline)
    found = evaluate({"a": ["Guten Tag"]}, ["Guten Tag"], sources=["Good day"], langs="en-de")
    assert found.scores.systems[0].scores["chrf"].value == 100
    assert "Coverage was not measured: no network" in found.notes
