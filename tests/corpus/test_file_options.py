"""An encoding belongs to a file, and no output replaces what is not Transect's to replace."""

import shutil

import pytest

import transect as api
from transect import InputError, Reading, TransectError, file_options, load_test_set
from transect.corpus.output import write_text
from transect.corpus.text import read_segments

GERMAN = "Grüße aus Köln.\nDie Tür ist zu.\n"


@pytest.fixture
def german(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("win.de", GERMAN.encode("cp1252"))
    write("utf8.de", GERMAN)
    write("ref.txt", GERMAN)


@pytest.mark.parametrize("choice", ["win.de=cp1252", "w*.de=cp1252", "./win.de=cp1252"])
def test_equal_texts_in_two_encodings_score_alike(german, transect, choice):
    done = transect("score", "win.de", "utf8.de", "-r", "ref.txt", "--encoding", choice, "--json")
    assert [system["scores"]["chrf"]["value"] for system in done.json["systems"]] == [100, 100]


def test_a_bare_encoding_serves_one_file_alone(german, transect):
    refused = transect("score", "win.de", "-r", "ref.txt", "--encoding", "cp1252", status=2)
    assert "ambiguous" in refused.stderr and "win.de=cp1252" in refused.stderr
    with pytest.raises(TransectError, match="ambiguous"):
        load_test_set(source="win.de", references=["ref.txt"], reading=Reading("cp1252"))
    assert load_test_set(source="win.de", reading=Reading("cp1252")).sources[0][2:4] == "üß"


def test_a_files_own_name_beats_a_pattern_and_spares_its_namesake(german, write):
    write("other/win.de", GERMAN)
    with file_options({"utf8.de": "utf-8", "*8.de": "cp1251", "win.de": "cp1252"}):
        texts = [read_segments(name) for name in ("utf8.de", "win.de", "other/win.de")]
    assert texts == [GERMAN.splitlines()] * 3


def test_a_project_names_encodings(german, write, transect):
    settings = 'reference = "ref.txt"\nencoding = ["win.de=cp1252"]\n[systems]\n"größer" = "win.de"'
    write("transect.toml", settings)
    (system,) = transect("evaluate", "--json").json["systems"]
    assert (system["name"], system["scores"]["chrf"]["value"]) == ("größer", 100)


def test_an_unknown_encoding_is_refused():
    with pytest.raises(TransectError, match="unknown encoding"), file_options("a.txt=klingon"):
        pass


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le", "utf-32"])
def test_text_holds_no_nul(write, encoding):
    with pytest.raises(InputError, match=r"a\.txt:1: this line holds a NUL"):
        read_segments(write("a.txt", "The red car.\n".encode(encoding)))


def test_only_its_own_unchanged_files_are_replaced(write, tmp_path):
    own, other = tmp_path / "own.txt", write("other.txt", "mine")
    write_text(own, "first")
    write_text(own, "second")
    own.write_text("edited")
    for path, cause in ((own, "changed since"), (other, "already exists")):
        with pytest.raises(InputError, match=cause):
            write_text(path, "lost")
    assert (own.read_text(), other.read_text()) == ("edited", "mine")
    with file_options(overwrite=True):
        write_text(other, "told to")
    assert other.read_text() == "told to"


def test_a_suite_is_not_converted_onto_itself(transect, tmp_path):
    path = tmp_path / "suite.json"
    transect("suite", "convert", "english", path)
    assert "is an input" in transect("suite", "convert", path, path, status=2).stderr
    transect("suite", "convert", path, path, "--overwrite")


def test_saved_translations_that_are_an_input_are_kept(tmp_path):
    def run(systems, **options):
        return api.evaluate(
            systems, ["a b"], sources=["x"], out=tmp_path, skip=["coverage"], **options
        )

    run({"mine": lambda segments: ["a b"]})
    saved = tmp_path / "translations" / "mine.txt"
    with pytest.raises(InputError, match="is an input"):
        run({"before": saved, "mine": lambda segments: pytest.fail("refused too late")})
    assert saved.read_text() == "a b\n"


def test_a_report_from_elsewhere_is_replaced_but_a_strangers_page_is_not(tmp_path, write):
    def run(folder, **options):
        api.evaluate([["a b"]], ["a b"], out=tmp_path / folder, **options)

    run("first")
    (tmp_path / "first").rename(tmp_path / "moved")
    run("moved")
    page = write("site/report.html", "<title>Quarterly report</title>")
    with pytest.raises(InputError, match="overwrite=True"):
        run("site")
    assert [file.name for file in page.parent.iterdir()] == ["report.html"]
    run("site", overwrite=True)
    assert "Transect" in page.read_text()


def test_a_rerun_needs_no_cache_and_keeps_what_was_edited(tmp_path, monkeypatch, write):
    def run(folder, text):
        monkeypatch.setenv("TRANSECT_CACHE", str(tmp_path / f"cache-{text}"))
        write(f"{folder}/source.txt", [text])
        api.evaluate_project(tmp_path / folder)

    settings = 'source = "source.txt"\nsystem = "cmd:cat"\nmarkdown = "pr.md"\nskip = "coverage"'
    write("first/transect.toml", settings)
    run("first", "one")
    shutil.copytree(tmp_path / "first", tmp_path / "clone", copy_function=shutil.copy)
    run("clone", "two")
    saved = tmp_path / "clone/transect-report/translations/cat.txt"
    assert saved.read_text() == "two\n"
    saved.write_text("post-edited\n")
    with pytest.raises(InputError, match=r"cat\.txt: already exists"):
        run("clone", "three")
    summary = tmp_path / "first/pr.md"
    summary.write_text("My own words.\n" + summary.read_text())
    with pytest.raises(InputError, match=r"pr\.md: already exists"):
        run("first", "four")


def test_its_own_files_are_known_in_a_moved_folder(tmp_path):
    write_text(tmp_path / "old/out.txt", "first")
    (tmp_path / "old").rename(tmp_path / "new")
    write_text(tmp_path / "new/out.txt", "second")
    assert (tmp_path / "new/out.txt").read_text() == "second"
