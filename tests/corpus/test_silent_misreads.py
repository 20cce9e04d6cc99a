"""Files that once gave a wrong figure, and their relatives in other readers."""

import json
import math
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter

import transect as api
from transect import InputError, Reading, TransectError, file_options, load_test_set
from transect.corpus.formats import load_outputs
from transect.corpus.tables import read_table
from transect.methods.comparison.score_files import read_segment_scores
from transect.methods.suites.formats.outputs import read_outputs

TEST_SET = "id,source,reference\n1,a,the cat sat\n2,b,a dog ran off\n3,c,big house here\n"
PERFECT = ["the cat sat", "a dog ran off", "big house here"]


def lines_of(records):
    return [json.dumps(record) for record in records]


def only_output(path, test_set):
    (outputs,) = load_outputs(path, test_set).values()
    return outputs


@pytest.fixture
def test_set(write):
    return load_test_set(write("ts.csv", TEST_SET))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("o.csv", "id,source,mt\n3,c,big house here\n1,a,the cat sat\n2,b,a dog ran off\n"),
        ("o.csv", "mt,Segment ID\nbig house here,3\nthe cat sat,1\na dog ran off,2\n"),
        ("o.tsv", "src\thyp\nC\tbig house here\na \tthe cat sat\nb\ta dog ran off\n"),
        ("o.jsonl", lines_of({"id": n + 1, "mt": PERFECT[n]} for n in (2, 0, 1))),
        ("o.json", json.dumps({"id": [3, 1, 2], "mt": [PERFECT[n] for n in (2, 0, 1)]})),
        ("o.json", json.dumps(PERFECT)),
    ],
)
def test_rows_are_matched_by_what_they_carry(test_set, write, name, content):
    assert only_output(write(name, content), test_set) == PERFECT


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a,x\n2,c,x\n3,b,x", r"o\.csv:3: segment 2 has the source 'c' here, but 'b'"),
        ("1,a,x\n2,b,x\n4,c,x", r"o\.csv:4: segment 4 is not in ts\.csv"),
        ("1,a,x\n1,a,x\n3,c,x", r"o\.csv:3: segment 1 comes once too often"),
        ("1,a,x\n3,c,x", "lacks segment 2"),
    ],
)
def test_a_contradiction_is_an_error(test_set, write, rows, message):
    with pytest.raises(InputError, match=message):
        load_outputs(write("o.csv", f"id,source,mt\n{rows}"), test_set)


def test_ids_that_start_again_in_each_document(write):
    test_set = load_test_set(write("t.csv", "doc,id,ref\nx,1,a\nx,2,b\ny,1,c\n"))
    assert only_output(write("o.csv", "doc,id,mt\ny,1,c\nx,2,b\nx,1,a\n"), test_set) == list("abc")


def test_shuffled_ids_are_not_laid_beside_plain_lines(write):
    plain = load_test_set(references=[write("ref.txt", PERFECT)])
    with pytest.raises(InputError, match="not in the order of their ids"):
        load_outputs(write("o.csv", "id,mt\n3,x\n1,y\n2,z\n"), plain)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.csv", "id,score\n3,30\n1,10\n2,20\n"),
        ("s.csv", "source,score\nc,30\na,10\nb,20\n"),
        ("s.jsonl", lines_of({"segment": n, "score": 10 * n} for n in (3, 1, 2))),
        (
            "s.json",
            json.dumps({"a.de": [{"src": "abc"[n - 1], "COMET": 10 * n} for n in (3, 1, 2)]}),
        ),
    ],
)
def test_segment_scores_are_matched_too(test_set, write, name, content):
    assert read_segment_scores(write(name, content), ["a"], test_set) == {"a": [10, 20, 30]}


def test_segment_numbers_are_not_taken_for_ids_from_zero(write):
    test_set = load_test_set(write("t.csv", "id,ref\n0,a\n1,b\n2,c\n"))
    scores = read_segment_scores(write("s.csv", "segment,score\n1,10\n2,20\n"), ["a"], test_set)
    assert scores["a"][:2] == [10, 20] and math.isnan(scores["a"][2])


def test_a_suites_output_for_another_sentence_is_refused(write):
    suite = api.load_suite(write("suite.csv", "id,phenomenon,source\n1,p,Yes.\n2,p,No.\n"))
    with pytest.raises(InputError, match=r"o\.csv:2: the source of item 1 is 'Yes\.'"):
        read_outputs(write("o.csv", "id,source,mine\n1,No.,Nein.\n"), suite)


def test_wmts_mark_for_no_reference(write, transect):
    references = [PERFECT[0], "NO TRANSLATION AVAILABLE", "NO TRANSLATION AVAILABLE "]
    assert api.score(PERFECT, references, metrics=["chrf"]).systems[0].scores["chrf"].value == 100
    assert load_test_set(references=[write("r.txt", references)]).unreferenced == [1, 2]


def wmt25(language, document, text):
    return {"doc_id": document, "src_lang": "en", "tgt_lang": language, "src_text": document} | {
        "refs": {"refA": {"ref": text}}
    }


def test_wmt25s_layout(write):
    rows = [wmt25("de_DE", "a", "eins"), wmt25("cs_CZ", "b", "dva"), wmt25("de_DE", "c", "drei")]
    path = write("t.jsonl", lines_of(rows))
    with pytest.raises(InputError, match="has text in de_DE, cs_CZ"):
        load_test_set(path)
    test_set = load_test_set(path, reading=Reading(languages=("en", "de")))
    assert test_set.references == {"refA": ["eins", "drei"]}
    outputs = lines_of([{"doc_id": "c", "hypothesis": "3"}, {"doc_id": "a", "hypothesis": "1"}])
    assert only_output(write("o.jsonl", outputs), test_set) == ["1", "3"]


@pytest.mark.parametrize(
    "record",
    [
        {"source": "a", "reference": 12},
        {"source": "a", "reference": True},
        {"source": "a", "references": [["to", "kens"]]},
        {"source": "a", "refs": {"A": {"quality": 1}}},
        {"source": ["to", "kens"], "reference": "a"},
        {"source": "a", "reference": "\ud800"},
    ],
)
def test_a_value_that_is_not_text_is_refused(write, record):
    with pytest.raises(InputError, match=r"t\.jsonl:1: .*(must be text|half of a character)"):
        load_test_set(write("t.jsonl", lines_of([record])))


def test_facts_beside_a_text_are_no_references(write):
    path = write("t.jsonl", lines_of([{"reference": {"text": "Ja.", "lang": "de"}}]))
    assert list(load_test_set(path).references.values()) == [["Ja."]]


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_flores_plus(write, tmp_path, ending):
    def flores(code, texts):
        rows = [{"id": n, "iso_639_3": code, "iso_15924": "Latn", "text": t} for n, t in texts]
        if ending == "jsonl":
            return write(f"{code}.jsonl", lines_of(rows))
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / f"{code}.parquet")
        return tmp_path / f"{code}.parquet"

    english, german = flores("eng", [(0, "one"), (1, "two")]), flores("deu", [(1, "2"), (0, "1")])
    test_set = load_test_set(source=english, references=[german])
    assert (test_set.sources, test_set.first_references()) == (["one", "two"], ["1", "2"])
    assert test_set.langs == ("eng_Latn", "deu_Latn")


@pytest.fixture
def workbook(tmp_path):
    def make(*, hidden=(), **sheets):
        with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
            for name, cells in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.write_row(0, 0, ["source", "reference"])
                for place, value in cells.items():
                    sheet.write(place, value, *([None, "#N/A"] if value == "=NA()" else []))
                sheet.hide() if name in hidden else sheet.activate()
        return tmp_path / "t.xlsx"

    return make


def test_only_visible_sheets_count_and_none_is_lost(workbook):
    sheets = {"old": {"A2": "then"}, "blank": {}, "new": {"A2": "now"}}
    assert load_test_set(workbook(hidden=["old"], **sheets)).sources == ["now"]
    with pytest.raises(InputError, match="several sheets hold data: old, new"):
        load_test_set(path := workbook(**sheets))
    assert load_test_set(path, reading=Reading(sheet="Old")).sources == ["then"]
    with file_options(sheet="t.xlsx=nwe"), pytest.raises(InputError, match="only old, blank, new"):
        load_test_set(path)


def test_an_error_in_a_cell_is_no_empty_text(workbook):
    with pytest.raises(InputError, match=r"t\.xlsx:2: reference must be text, but is the error"):
        load_test_set(workbook(data={"A2": "a", "B2": "=NA()"}))


def test_a_far_cell_costs_nothing_and_rows_keep_their_numbers(workbook):
    path = workbook(data={"A2": "a", "A900000": "b", "XFD1048576": "stray"})
    rows = read_table(path, ["source"]).rows
    assert [(row.line, row["source"]) for row in rows] == [(2, "a"), (900_000, "b")]


def test_a_far_cell_in_an_open_document(tmp_path):
    def row(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        gap = '<table:table-cell table:number-columns-repeated="16000"/>'
        cells = "".join(cell.format(text) if text else gap for text in texts)
        return f"<table:table-row>{cells}</table:table-row>"

    gap = row("").replace("row>", 'row table:number-rows-repeated="1000000">', 1)
    rows = row("source") + row("a") + gap + row("", "stray")
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<d><table:table table:name="s">{rows}</table:table></d>')
    assert load_test_set(tmp_path / "t.ods").sources == ["a"]


@pytest.mark.parametrize(
    "rows",
    [
        [
            ('"I am tired.', "Müde."),
            ("It is late.", "Spät."),
            ('Go home."', "Geh."),
            ("Yes.", "Ja."),
        ],
        [("Yes.", "Ja."), ("Tired.", '"Müde.'), ("Go.", 'Geh."')],
        [('"Go."', '"Geh."'), ("Yes.", "Ja.")],
        [("Yes.", "Ja."), ('"Go.', 'Geh."')],
    ],
)
def test_a_quotation_in_a_tsv_file_joins_no_rows(write, rows):
    test_set = load_test_set(write("q.tsv", ["\t".join(row) for row in rows]))
    assert list(zip(test_set.sources, test_set.first_references(), strict=True)) == rows


def tmx(**texts):
    variants = "".join(
        f'<tuv xml:lang="{tag.replace("_", "-")}"><seg>{text}</seg></tuv>'
        for tag, text in texts.items()
    )
    return f'<tmx><header srclang="en"/><body><tu>{variants}</tu></body></tmx>'


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ('Press <g id="1">the <hi>red</hi> button</g>, now.', "Press the red button, now."),
        ("one<ph>&lt;br/></ph>two<x/>three", "one two three"),
        ("<bpt>&lt;b></bpt>W<ept>&lt;/b></ept>ord", "Word"),
        ("End.<ept>&lt;/p></ept><bpt>&lt;p></bpt>Next", "End. Next"),
        ("<ph/> a <ph>{0}</ph> b <ph/>", "a b"),
        ('See<ph>&lt;img alt="<sub>a cat</sub>"></ph>here', "See a cat here"),
        ("火车<ph/>发车", "火车发车"),
    ],
)
def test_inline_codes_lose_no_text_and_join_no_words(write, marked, plain):
    assert load_test_set(write("m.tmx", tmx(en="x", de=marked))).first_references() == [plain]


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("zh-Hant", "火車"),
        ("zh-Hans", "火车"),
        ("zh", "火车"),
        ("pt-br", "trem"),
        ("en-GB", "tram"),
    ],
)
def test_the_variety_asked_for(write, wanted, text):
    path = write(
        "m.tmx", tmx(en_US="train", zh_CN="火车", zh_TW="火車", pt_BR="trem", en_GB="tram")
    )
    test_set = load_test_set(path, reading=Reading(languages=("en-US", wanted)))
    assert list(test_set.references.values()) == [[text]]


@pytest.mark.parametrize(
    ("texts", "wanted"), [({"pt_BR": "trem"}, "pt-PT"), ({"pt_BR": "a", "pt_PT": "b"}, "pt")]
)
def test_another_variety_is_never_used_in_its_place(write, texts, wanted):
    with pytest.raises(InputError, match="pt-BR"):
        load_test_set(
            write("m.tmx", tmx(en="x", **texts)), reading=Reading(languages=("en", wanted))
        )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.resx", "<root/>"),
        ("a.ts", '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS/>'),
        ("a.txt", '<xliff version="1.2">\n</xliff>'),
        ("a.txt", '# note\nmsgid "a"\nmsgstr "b"\n'),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n"),
        ("a.de", '{\n  "key": "text"\n}'),
        ("a.out", '{"mt": "a"}\n{"mt": "b"}\n'),
        ("a.txt.gz", b"\x1f\x8b"),
    ],
)
def test_a_structured_file_is_never_taken_as_lines(write, name, content):
    with pytest.raises(TransectError, match=r"does not read|not one segment a line"):
        load_test_set(references=[write(name, content)])


def test_text_that_only_mentions_markup_is_text(write):
    lines = ["<b>Hello</b>", '{"a": 1} is JSON', "[1] msgid", "{name} came"]
    assert load_test_set(source=write("a.ts", lines)).sources == lines
