import pytest

from transect.corpus.formats import Reading, load_outputs, load_test_set
from transect.corpus.tables import write_table
from transect.errors import TransectError

SOURCES = ["Tea & cake.", "Good night."]
REFERENCES = ["Tee & Kuchen.", "Gute Nacht."]

WMT = """<dataset id="t"><collection id="general">
<doc id="d1" domain="food"><src lang="en"><p><seg id="1">Tea &amp; cake.</seg></p></src>
<ref lang="de" translator="A"><p><seg id="1">Tee &amp; Kuchen.</seg></p></ref>
<hyp lang="de" system="mine"><p><seg id="1">Tee.</seg></p></hyp></doc>
<doc id="d2" domain="talk"><src lang="en"><p><seg id="1">Good night.</seg></p></src>
<ref lang="de" translator="A"><p><seg id="1">Gute Nacht.</seg></p></ref>
<hyp lang="de" system="mine"><p><seg id="1">Nacht.</seg></p></hyp></doc>
</collection></dataset>"""
TMX = """<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header srclang="EN-GB"/><body>
<tu><tuv xml:lang="de-DE">
<seg><bpt i="1">&lt;b></bpt>Tee<ept i="1">&lt;/b></ept> &amp; Kuchen.</seg>
</tuv><tuv xml:lang="en-GB"><seg><hi>Tea</hi> &amp; cake.</seg></tuv></tu>
<tu><tuv lang="en"><seg>Good night.</seg></tuv><tuv lang="de-DE"><seg>Gute Nacht.</seg></tuv></tu>
</body></tmx>"""


def sgml(kind, system, *documents):
    body = "".join(
        f'<DOC docid="{name}" sysid={system}>\n<p><seg id=1> {text} </seg></p>\n</DOC>\n'
        for name, text in documents
    )
    return f'<{kind} setid="t" srclang="any" trglang="de">\n{body}</{kind}>\n'


@pytest.mark.parametrize(
    ("name", "content", "reading"),
    [
        ("t.xml", WMT, {}),
        ("t.tmx", TMX, {}),
        ("t.tmx", TMX.encode("utf-16"), {"languages": ("en", "de")}),
        ("t.csv", "Ref;SRC;note\nTee & Kuchen.;Tea & cake.;x\nGute Nacht.;Good night.;\n", {}),
        ("t.tsv", "Tea & cake.\tTee & Kuchen.\nGood night.\tGute Nacht.\n", {}),
        (
            "t.tsv",
            "1\tTea & cake.\tTee & Kuchen.\n2\tGood night.\tGute Nacht.\n",
            {"columns": "-,source,reference"},
        ),
        (
            "t.csv",
            "English,German\nTea & cake.,Tee & Kuchen.\nGood night.,Gute Nacht.\n",
            {"columns": "source=English,reference=German"},
        ),
        (
            "t.jsonl",
            '{"source": "Tea & cake.", "references": ["Tee & Kuchen."]}\n\n'
            '{"source": "Good night.", "references": ["Gute Nacht."]}',
            {},
        ),
        (
            "t.jsonl",
            '{"translation": {"en": "Tea & cake.", "de": "Tee & Kuchen."}}\n'
            '{"translation": {"en": "Good night.", "de": "Gute Nacht."}}\n',
            {"languages": ("en", "de")},
        ),
    ],
)
def test_every_format_gives_the_same_test_set(write, name, content, reading):
    test_set = load_test_set(write(name, content), reading=Reading(**reading))
    assert test_set.sources == SOURCES
    assert list(test_set.references.values()) == [REFERENCES]


def test_wmt_xml_brings_its_systems_documents_domains_and_languages(write):
    test_set = load_test_set(write("t.xml", WMT))
    assert test_set.outputs == {"mine": ["Tee.", "Nacht."]}
    assert (test_set.documents, test_set.domains) == (["d1", "d2"], ["food", "talk"])
    assert (test_set.source_language, test_set.target_language) == ("en", "de")


def test_a_workbook_with_several_references_and_systems(tmp_path):
    headings = ["Source", "Reference 1", "ref_B", "System: New", "Doc ID", "reference_url"]
    write_table(tmp_path / "t.xlsx", headings, [["a", "b", None, 12, "007", "x"]])
    test_set = load_test_set(tmp_path / "t.xlsx")
    assert test_set.references == {"Reference 1": ["b"], "ref_B": [""]}
    assert (test_set.outputs, test_set.documents) == ({"New": ["12"]}, ["007"])


def test_sgml_files_are_aligned_by_id_not_by_order(write):
    source = write("s.sgm", sgml("srcset", "-", ("d1", "Tea & cake."), ("d2", "Good night.")))
    reference = write(
        "r.sgm", sgml("refset", "A", ("d2", "Gute Nacht."), ("d1", "Tee &amp; Kuchen."))
    )
    outputs = write("o.sgm", sgml("tstset", "mine", ("d2", "Nacht."), ("d1", "Tee.")))
    test_set = load_test_set(source=source, references=[reference])
    assert (test_set.sources, test_set.references) == (SOURCES, {"A": REFERENCES})
    assert load_outputs(outputs, test_set) == {"mine": ["Tee.", "Nacht."]}
    with pytest.raises(TransectError, match=r"short\.sgm lacks segment d2:1"):
        load_outputs(write("short.sgm", sgml("tstset", "mine", ("d1", "Tee."))), test_set)


def test_two_references_of_one_name_are_both_kept(write):
    paths = [write("a/ref.txt", ["x"]), write("b/ref.txt", ["y"])]
    assert list(load_test_set(references=paths).references.values()) == [["x"], ["y"]]


def test_documents_may_come_with_their_domains(write):
    documents = write("docs", ["news\td1", "talk\td2"])
    test_set = load_test_set(references=[write("r", REFERENCES)], documents=documents)
    assert (test_set.documents, test_set.domains) == (["d1", "d2"], ["news", "talk"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.xml", WMT.replace("Tea &amp;", "Tea &"), r"t\.xml:2: not well-formed"),
        ("t.xml", WMT.replace('<seg id="1">Nacht.</seg>', ""), r"t\.xml:5: system mine has no"),
        ("t.xml", WMT.replace('"d2"', '"d1"'), r"t\.xml:5: a second source"),
        ("t.xml", "<html/>", "found <html>"),
        ("t.tmx", TMX.replace('lang="de-DE"', 'lang="fr"', 1), "Choose two with `langs`"),
        ("t.sgm", "<refset>\n<doc docid=a>\n<seg>a\n<seg>b</seg>", r"t\.sgm:3: .* never closed"),
        ("t.jsonl", '{"source": "a"}\n{"source": }', r"t\.jsonl:2:12: not valid JSON"),
        ("t.jsonl", '{"source": "a"}\n{"ref": "b"}', r"t\.jsonl:2: .* only one has a source"),
        ("t.tsv", "English\tGerman\nTea.\tTee.\n", "`columns`"),
        ("t.tsv", "Tea.\tTee.\tCC BY\n", "`columns`"),
        ("t.xlsx", "not a workbook", "not a readable spreadsheet"),
        ("t.txt", "a", "Give plain text with -s and -r"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(write, name, content, message):
    with pytest.raises(TransectError, match=message):
        load_test_set(write(name, content))


def test_xml_cannot_pull_in_another_file(write):
    secret = write("secret.txt", "secret")
    document = f'<!DOCTYPE dataset [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + WMT
    with pytest.raises(TransectError, match="not well-formed"):
        load_test_set(write("t.xml", document.replace("Tea", "&e;")))
