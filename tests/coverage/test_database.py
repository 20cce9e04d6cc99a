import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import transect as api
from tests.coverage.trees import ENGLISH, conllu
from transect.methods.coverage import reading

TRANSITIVE = "subject + verb (past, simple) + object : active voice"


def test_counts_weights_and_examples():
    text = ["John found a key.", "The old teacher opened the small window.", "He is walking."]
    database = api.build_structure_database(text)
    assert database.weights()[TRANSITIVE] == 2 / 3
    assert [example.text for example in database.structures[TRANSITIVE].examples] == text[:2]
    assert database.unseen_share() == 1 / 3


def test_names_numbers_and_pieces_of_words_are_not_vocabulary():
    text = ["Mary gave 12 anti-war books to the Rangers at 10 am.", "They tested the DNA."]
    forms = {form for form, _, _ in api.build_structure_database(text).words}
    assert forms == {"gave", "war", "books", "to", "the", "at", "They", "tested"}


def test_merging_equals_reading_together(lines):
    whole, merged = (api.build_structure_database(part) for part in (lines, lines[10:]))
    merged.merge(api.build_structure_database(lines[:10]))
    assert (merged.structures, merged.words) == (whole.structures, whole.words)
    with pytest.raises(api.TransectError, match="already in the database"):
        merged.merge(api.build_structure_database(lines[:10]))
    with pytest.raises(api.TransectError, match="clause level"):
        merged.merge(api.build_structure_database(lines, "sentence"))


def test_jobs_and_batches_change_nothing(lines, monkeypatch):
    text = [f"Team {number} found a key." for number in range(60)] + lines
    alone = api.build_structure_database(text)
    monkeypatch.setattr(reading, "_BATCH_CHARACTERS", 200)
    assert api.build_structure_database(text, jobs=2) == alone
    assert len(alone.structures[TRANSITIVE].examples) == 20


def test_saving_loses_nothing(lines, tmp_path):
    database = api.build_structure_database(lines)
    api.save_structure_database(database, tmp_path / "db.json")
    assert api.load_structure_database(tmp_path / "db.json") == database


def test_build_extend_merge_and_show(transect, write, tmp_path):
    trees = list(ENGLISH.values())
    first, second = write("a.conllu", conllu(*trees[:2])), write("b.conllu", conllu(*trees[2:]))
    a, b, both = (tmp_path / name for name in ("a.json", "b.json", "both.json"))
    assert transect("coverage", "build", first, "-o", a, "--json").json["occurrences"] == 3
    assert "would be lost" in transect("coverage", "build", second, "-o", a, status=2).stderr
    assert "no coverage" in transect("coverage", "build", first, "-o", second, status=2).stderr
    transect("coverage", "build", second, "-o", b)
    assert transect("coverage", "merge", a, b, "-o", both, "--json").json["occurrences"] == 7
    transect("coverage", "build", second, "-o", a, "--extend")
    assert a.read_bytes() == both.read_bytes()
    shown = transect("coverage", "show", a, "--out", tmp_path / "report").stdout
    assert "Good-Turing" in shown
    assert "Frequency curve" in shown
    assert (tmp_path / "report/report.html").read_text().count("<figure") == 2


def test_an_empty_corpus_is_refused(write):
    for name, content in (("empty.txt", ""), ("blank.txt", "\n\n"), ("empty.conllu", "# a\n")):
        with pytest.raises(api.InputError, match="holds no sentence"):
            api.build_structure_database(write(name, content))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "db.json"
    api.save_structure_database(api.build_structure_database(["He is walking."]), path)
    return path


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "later release"),
        ({"format": "other"}, "not a coverage database"),
        ({"structures": []}, "damaged at structures"),
        ({"words": []}, "cut short"),
    ],
)
def test_a_bad_database_is_explained(saved, write, change, cause):
    with pytest.raises(api.InputError, match=cause):
        api.load_structure_database(
            write("bad.json", json.dumps(json.loads(saved.read_text()) | change))
        )


@given(at=st.integers(0, 600), cut=st.integers(0, 5), piece=st.binary(max_size=3))
def test_any_damage_gives_a_database_or_a_clear_error(saved, at, cut, piece):
    content, damaged = saved.read_bytes(), saved.with_name("damaged.json")
    damaged.write_bytes(content[:at] + piece + content[at + cut :])
    with contextlib.suppress(api.InputError):
        assert sum(api.load_structure_database(damaged).weights().values()) == 1


def test_replace_never_writes_over_the_corpus(transect, write):
    text = conllu(*ENGLISH.values())
    corpus = write("text.conllu", text)
    refused = transect("coverage", "build", corpus, "-o", corpus, "--replace", status=2)
    assert "is no coverage database" in refused.stderr
    assert corpus.read_text() == text
