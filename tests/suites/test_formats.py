import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.suites.helpers import EXAMPLES
from transect import InputError, TransectError, check_suite, load_suite, run_suite, save_suite
from transect.methods.suites.accuracy import Tally
from transect.methods.suites.comprehension import read_counts
from transect.methods.suites.formats.outputs import read_outputs
from transect.methods.suites.items import Item, Suite, Target

AWKWARD = Item(
    "0010",
    ("Deep", "er", "and", "deeper"),
    '=1+1, she said; "why?"',
    "Is it right?",
    "A textbook",
    {"de": Target("@ja", "^a,b$", r"\d+", ("+1", "zwei", ""), ("-drei",)), "ko": Target("예")},
    {"Notes": "keep me"},
)
RECORDS = """\
[Serial Id]007
[Grammar Id] 10102080000
[English] We students
  need more sleep.
[Korean] 우리 학생들은 잠이 더 필요하다.
[Question] Are the two nouns in apposition?
[Source] Workbook ii-a-1

A caption that belongs to no record

[Serial Id] 8
[Grammar Id] 20400000000
[English] The bat flew away.
"""
DFKI_ITEM = {
    "id": "00001001",
    "langpair": "ende",
    "category": "Ambiguity",
    "phenomenon": "Lexical ambiguity",
    "source_sentence": "The bat flew away.",
    "positive_regex": "Fledermaus",
    "negative_regex": "",
    "positive_tokens": ["Das Tier (ein Flattertier) flog weg. "],
    "negative_tokens": ["Der Schläger flog weg."],
}


@pytest.mark.parametrize("suffix", ["json", "csv", "tsv", "xlsx"])
@pytest.mark.parametrize("suite", [Suite("s", (AWKWARD,), "en"), load_suite("english")])
def test_writing_and_reading_loses_nothing(suite, suffix, tmp_path):
    save_suite(suite, tmp_path / f"s.{suffix}")
    again = load_suite(tmp_path / f"s.{suffix}")
    assert (again.items, again.source_language) == (suite.items, "en")


def test_a_sheet_as_people_save_it(write):
    text = "My suite;;;\r\n\r\nSource;Category;ID;Phenomenon\r\nIt rains.;Verb;007;Tense\r\n;;;\r\n"
    items = load_suite(write("s.csv", text.encode("utf-16"))).items
    assert items == (Item("007", ("Verb", "Tense"), "It rains."),)


def test_spacing_does_not_split_a_phenomenon(write):
    names = ["Order > SVO -> SOV", "Order>SVO  -> SOV", " Order\xa0>\xa0SVO\xa0->\xa0SOV"]
    suite = load_suite(write("s.csv", ["phenomenon,source", *(f"{name},a" for name in names)]))
    assert {item.phenomenon for item in suite.items} == {("Order", "SVO -> SOV")}


def test_the_papers_records(write):
    first, second = load_suite(write("s.txt", RECORDS)).items
    assert first == Item(
        "007",
        ("Structure", "Part of speech", "Noun", "1.1.2.8"),
        "We students need more sleep.",
        "Are the two nouns in apposition?",
        "Workbook ii-a-1",
        {"ko": Target("우리 학생들은 잠이 더 필요하다.")},
    )
    assert second.phenomenon == ("Selection", "Word sense ambiguity")


def test_dfkis_tokens_are_whole_sentences(write):
    outputs = {
        "judged": ["Das Tier (ein Flattertier) flog weg."],
        "pattern": ["Die Fledermaus flog davon."],
        "longer": ["Der Schläger flog weg. Oder?"],
    }
    result = run_suite(write("items.json", json.dumps({"items": [DFKI_ITEM]})), outputs)
    assert result.verdicts.suite.name == "DFKI en-de"
    assert [s.tally for s in result.systems] == [Tally(1, 0, 0), Tally(1, 0, 0), Tally(0, 0, 1)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.csv", "id,text\n1,a\n", "no header row"),
        ("s.csv", "id,phenomenon,source\n", "no items"),
        ("s.csv", "id,phenomenon,source\n1,A,a\n2,A,\n", "3.*no source"),
        ("s.csv", "id,phenomenon,source\n1,,a\n", "2.*no phenomenon"),
        ("s.csv", "phenomenon,source,pass\nA,a,b \n", "2.*ends with a space"),
        ("s.txt", "[Serial Id] 1\n[English] Hello.\n", r"1.*no \[Grammar Id\]"),
        ("s.txt", "[Serial Id] 1\r[English] Hello.\r", "CR alone"),
        ("s.json", '{"version": 2, "items": []}', "version 2"),
        ("s.json", '[{"id": 1, "pas_pattern": "a"}]', 'entry 1.*unknown key "pas_pattern"'),
    ],
)
def test_faults_are_named(name, content, message, write):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load_suite(write(name, content))


def test_a_table_refuses_what_it_would_lose(tmp_path):
    item = replace(AWKWARD, targets={"de": Target(passed=("two\nlines",))})
    with pytest.raises(TransectError, match="only JSON can hold"):
        save_suite(Suite("s", (item,)), tmp_path / "s.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("wide.csv", "id,source_en,Mine,Notes\n002,She eventually agreed.,endlich,hm\n"),
        ("long.tsv", "system\tid\toutput\nMine\t002\tendlich\n"),
        ("lines.jsonl", '{"id": "002", "outputs": {"Mine": "endlich"}}\n'),
    ],
)
def test_outputs_are_matched_by_id(name, content, write):
    outputs = read_outputs(write(name, content), load_suite(EXAMPLES / "en-de.csv"))
    assert outputs == {"Mine": [None, "endlich", *[None] * 10]}


@pytest.mark.parametrize(
    ("rows", "cause"), [(["2,a"], "no item with the id '2'"), (["002,a", "002,b"], "a second")]
)
def test_outputs_that_fit_no_item_are_refused(rows, cause, write):
    with pytest.raises(InputError, match=cause):
        run_suite(EXAMPLES / "en-de.csv", outputs=write("o.csv", ["id,Mine", *rows]))


@pytest.mark.parametrize(
    "text",
    [
        "System;Bad;Good;Middling\nA;3;1;2\n",
        "Table,\n,A\nGood (10),1\nMiddling,2\nBad,3\n",
        ",A,,\ngood,1,,\nmiddling,2,,\nbad,3,,\nTotal,6,,\n",
        ",,A\n,good,1\n,middling,2\n,bad,3\n",
        ",Class,A,\n,good,1,\n,middling,2,\n,bad,3,\n",
    ],
)
def test_counts_in_rows_or_in_columns(text, write):
    assert read_counts(write("c.csv", text)) == {"A": {"good": 1, "middling": 2, "bad": 3}}


SEEDS = {
    "s.csv": (EXAMPLES / "en-de.csv").read_bytes()[:400],
    "s.txt": RECORDS.encode(),
    "s.json": json.dumps([DFKI_ITEM]).encode(),
    "counts.csv": (EXAMPLES / "comprehension.csv").read_bytes(),
    "outputs.jsonl": b'{"id": "002", "outputs": {"Mine": "endlich"}}\n',
}
JSON_KEYS = ["items", "id", "source", "phenomenon", "targets", "de", "passed", "sample", "chosen"]
JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(JSON_KEYS), inner),
)
fuzzing = settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("name", SEEDS)
@fuzzing
@given(start=st.integers(0, 300), cut=st.integers(0, 20), noise=st.binary(max_size=8))
def test_damaged_files_give_a_result_or_a_message(name, write, start, cut, noise):
    path = write(name, SEEDS[name][:start] + noise + SEEDS[name][start + cut :])
    with suppress(TransectError):
        if name == "counts.csv":
            assert read_counts(path)
        elif name == "outputs.jsonl":
            assert read_outputs(path, load_suite(EXAMPLES / "en-de.csv"))
        else:
            assert isinstance(check_suite(path), list)


@fuzzing
@given(key=st.sampled_from(JSON_KEYS), value=JSON_VALUES, in_item=st.booleans())
def test_any_json_gives_a_suite_or_a_message(write, key, value, in_item):
    item = {"id": "1", "phenomenon": "A", "source": "a"}
    document = {"items": [{**item, key: value}]} if in_item else {"items": [item], key: value}
    with suppress(TransectError):
        assert load_suite(write("s.json", json.dumps(document))).items
