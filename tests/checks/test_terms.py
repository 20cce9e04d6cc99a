"""Glossaries, and terms listed for each segment."""

import csv
import json

import pytest

from tests.servers import ChatServer
from transect import InputError, SystemOptions, check, check_files, evaluate, load_test_set
from transect.corpus import glossaries
from transect.corpus.glossaries import read_glossary
from transect.corpus.terms import Term
from transect.corpus.xml import read_xml
from transect.language.terms import Glossary, TermFinder

TABLE = """\
Our terms;;
Source;Target;Status
drive;Laufwerk;preferred
drive;Platte;deprecated
hard drive;Festplatte;
folder;Ordner|Verzeichnis;
folder;Dateiordner;forbidden
Time Machine;;do not translate
"""
TBX = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"><text><body>
<conceptEntry><langSec xml:lang="en-US"><termSec><term>log <hi>file</hi></term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Logdatei</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
<termSec><term>Protokoll</term></termSec><termSec><term>Protokolldatei</term>
<min:administrativeStatus>preferredTerm-admn-sts</min:administrativeStatus></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(
    ("language", "term", "has", "lacks"),
    [
        ("de", "Haus", "in den Häusern", "ein Hase"),
        ("de", "Speicher", "die Datenspeicherverwaltung", "die Speise"),
        ("de", "Kapazitätseinheit", "Kapazitäts-Einheiten", "Kapazität"),
        ("de", "offene Rechnung", "den offenen Rechnungen", "offene Frage zur Rechnung"),
        ("es", "configuración regional", "las configuraciones regionales", "configurar regional"),
        ("es", "luz", "las luces", "el lugar"),
        ("es", "red", "las redes", "la pared"),
        ("ru", "список рассылки", "из списка рассылки", "список сотрудников"),
        ("ru", "учётная запись", "учетными записями", "запись"),
        ("ru", "ошибка", "пять ошибок", "ошибочный"),
        ("cs", "položka", "pět položek", "poloha"),
        ("en", "IT", "our ITs", "it is"),
        ("en", "C++", "in C++ code", "in C code"),
        ("zh", "硬盘", "请插入硬盘。", "硬件"),
        ("zh", "API", "调用API时", "RAPID模式"),
        ("ko", "파일", "파일을 열기", "폴더"),
        ("ar", "ملف", "افتح الملفات", "مجلد"),
    ],
)
def test_a_term_is_found_in_its_forms(language, term, has, lacks):
    finder = TermFinder(language)
    assert finder.find(term, has) and not finder.find(term, lacks)


def test_the_longest_term_of_a_source_wins():
    terms = [Term(each) for each in ("drive", "hard drive", "art", "Windows")]
    glossary = Glossary([*terms[:3], Term("Windows", verbatim=True)], "en")
    found = glossary.terms_in("Start both hard drives, and close the windows.")
    assert [term.source for term in found] == ["hard drive"]


def test_missing_deprecated_and_translated_terms_are_errors(write):
    pairs = {
        "Open the folders on the drive.": "Öffnen Sie die Verzeichnisse auf dem Netzlaufwerk.",
        "Eject the drive.": "Werfen Sie die Platte aus.",
        "Check the hard drive.": "Prüfen Sie das Laufwerk.",
        "Open the folder.": "Öffnen Sie den Dateiordner.",
        "Start Time Machine now.": "Starten Sie jetzt die Zeitmaschine.",
    }
    glossary = write("terms.csv", TABLE)
    (system,) = check(list(pairs.values()), list(pairs), langs="en-de", glossary=glossary).systems
    assert [(each.segment, each.message) for each in system.errors] == [
        (2, "“Platte” is deprecated for “drive”. Use “Laufwerk”."),
        (3, "“hard drive” should be “Festplatte”."),
        (4, "“Dateiordner” is deprecated for “folder”. Use “Ordner”."),
        (5, "“Time Machine” is not to be translated, but the output lacks it."),
    ]
    assert [span.text for span in system.errors[0].spans] == ["drive", "Platte"]
    assert (system.terms.expected, system.terms.found) == (6, 2)


def test_a_term_that_the_reference_lacks_too_is_a_warning(write):
    outputs, sources = ["Wir fahren nach Hause."], ["We drive home."]
    glossary = write("terms.csv", TABLE)
    found = check(outputs, sources, references=outputs, langs="en-de", glossary=glossary)
    assert [(each.kind, each.severity) for each in found.systems[0].findings] == [
        ("term", "warning")
    ]


def test_tbx_and_tables_by_language(write):
    expected = Term("log file", ("Protokolldatei", "Protokoll"), ("Logdatei",))
    assert read_glossary(write("a.tbx", TBX), ("en", "de")) == [expected]
    table = write("a.tsv", "fr\ten-US\tde\tnote\njournal\tlog\tProtokoll\tx\n")
    assert read_glossary(table, ("en", "de")) == [Term("log", ("Protokoll",))]
    for path in (table, table.with_name("a.tbx")):
        with pytest.raises(InputError, match="has no 'es' text"):
            read_glossary(path, ("en", "es"))
    with pytest.raises(InputError, match=r"a\.csv:2: the status is"):
        read_glossary(write("a.csv", "source,target,status\na,b,maybe\n"), ("en", "de"))


@pytest.mark.parametrize(
    ("name", "langs"),
    [
        ("v2/ibm_tbx.tbx", ("en", "fr")),
        ("v2/medtronic_TBX.tbx", ("en", "es")),
        ("v3/astronomy-basic-dca.tbx", ("es", "en")),
    ],
)
def test_real_term_bases(data, name, langs):
    terms = read_glossary(data / "localisation/tbx" / name, langs)
    assert len(terms) >= 3 and all(term.targets or term.deprecated for term in terms)
    if "dca" in name:
        other_style = read_glossary(data / "localisation/tbx/v3/astronomy-min-dct.tbx", langs)
        assert terms == other_style
        assert "galactic cluster" in {each for term in terms for each in term.deprecated}


def test_the_published_term_accuracy(data, transect):
    folder = data / "terminology"
    with (folder / "published.tsv").open() as stream:
        runs = {
            f"{r['system']}.ende.{r['mode']}": r for r in csv.DictReader(stream, delimiter="\t")
        }
    systems = [f"--system={name}={folder}/systems/{name}.jsonl" for name in runs]
    test_set = ["--testset", folder / "full_data.ende.jsonl", "--columns", "terms=proper"]
    found = transect("check", *test_set, "--langs", "en-de", *systems, "--json", status=1).json
    for system in found["systems"]:
        terms = system["terms"]
        assert terms["expected"] == 543
        assert terms["found"] / 543 == pytest.approx(
            float(runs[system["name"]]["term_accuracy"]), abs=0.03
        )
    assert found["systems"][1]["terms"]["p_adjusted"] < 0.001


def test_a_chat_model_is_given_each_segments_terms(write):
    rows = [{"source": "Eject the drive.", "terms": {"Eject": "auswerfen"}}, {"source": "Hello."}]
    test_set = load_test_set(write("set.jsonl", list(map(json.dumps, rows))))
    options = SystemOptions(give_terms=True, concurrency=1)
    with ChatServer() as server:
        found = evaluate(
            [server.spec],
            test_set,
            langs="en-de",
            glossary=write("terms.csv", TABLE),
            options=options,
            skip="coverage",
        )
    first, second = (request.prompt for request in server.requests)
    assert "Eject = auswerfen\ndrive = Laufwerk (not Platte)\n" in first and "terms" not in second
    assert "The terms missed most" in found.to_html()


def test_terms_that_are_no_object_are_refused(write):
    with pytest.raises(InputError, match=r"set\.jsonl:1: terms must"):
        load_test_set(write("set.jsonl", ['{"source": "a", "terms": {"a": 3}}']))


def test_a_folder_is_checked_in_the_languages_that_the_glossary_has(write):
    for code, text in {"en": "Open the log", "de": "Datei öffnen", "it": "Apri il file"}.items():
        folder = write(f"locales/{code}.json", json.dumps({"open": text})).parent
    found = check_files(folder, glossary=write("terms.csv", "en,de\nlog,Protokoll\n"))
    assert {each.name: len(each.errors) for each in found.systems} == {"de": 1, "it": 0}
    assert "The glossary has no terms in it." in found.notes
    with pytest.raises(InputError, match="which language"):
        check_files(folder, glossary=write("bare.csv", "source,target\nlog,Protokoll\n"))


@pytest.mark.parametrize(
    "table",
    [
        "English,German,Forbidden\nfolder (noun),Ordner (m.),Mappe\n",
        "Term [en],Status [en],Term [fr],Status [fr],Term [de],Status [de]\n"
        "folder,obsolete,dossier,obsolete,Ordner,draft\nfolder,,,,Mappe,not recommended\n",
        "Entry_ID,English_United_States_Def,English_United_States,Term_Info,German,Term_Info,"
        "German,Term_Info\n0,holds files,folder,HalfPrefix,Mappe,HalfPrefix;NonTerm,Ordner,\n",
        "CID,en,TID,forbidden,status,de_de,TID,forbidden,status\n"
        "c1,folder,t1,false,New,Ordner,t2,false,Approved\nc1,,,,,Mappe,t3,true,Approved\n",
        "en,de,source,deprecated\nfolder,Ordner,style guide,Mappe\n",
        "source,target,target_language,status\nfolder,dossier,fr,\nfolder,Ordner,de,\n"
        "folder,Mappe,de,forbidden\n",
        "term;description;translatable;forbidden;de;de_description\n"
        "folder;x;yes;no;Ordner;y\nfolder;x;yes;yes;Mappe;y\n",
    ],
)
def test_tables_as_tools_export_them(write, table):
    found = read_glossary(write("terms.csv", table), ("en", "de"))
    assert found == [Term("folder", ("Ordner",), ("Mappe",))]


def test_a_table_works_in_both_directions_and_needs_a_header(write):
    table = write("a.csv", "en,de\nfolder,Ordner|Verzeichnis\n")
    assert [term.source for term in read_glossary(table, ("de", "en"))] == ["Ordner", "Verzeichnis"]
    with pytest.raises(InputError, match="found no header"):
        read_glossary(write("b.csv", "file,Datei,en,de\nfolder,Ordner,en,de\n"), ("en", "de"))
    with pytest.raises(InputError, match="Say which"):
        read_glossary(write("c.csv", "source,de,fr\nfile,Datei,fichier\n"), (None, None))


def test_a_term_that_is_approved_as_forbidden_is_deprecated(write):
    notes = '<termNote type="status">Approved</termNote><termNote type="forbidden">true</termNote>'
    tbx = (
        '<martif><termEntry><langSet xml:lang="en"><tig><term>folder</term></tig></langSet>'
        f'<langSet xml:lang="de"><tig><term>Mappe</term>{notes}</tig></langSet>'
        "</termEntry></martif>"
    )
    assert read_glossary(write("a.tbx", tbx), ("en", "de")) == [Term("folder", (), ("Mappe",))]


def test_placeholders_neither_call_for_a_term_nor_supply_it(write):
    pairs = {
        "Hello {user}, see https://x.org/file/1": "Hallo {user}, siehe https://x.org/file/1",
        "The server {server} is down.": "Der Rechner {server} ist aus.",
        "We use .NET and Yahoo! here.": "Wir nutzen hier Netz und Juhu.",
        "Buy it at Shop.com now.": "Kaufen Sie es jetzt bei Shop.com ein.",
    }
    rows = "user,Benutzer\nfile,Datei\nserver,Server\n.NET,,dnt\nYahoo!,,dnt\nShop.com,,dnt\n"
    glossary = write("terms.csv", f"source,target,status\n{rows}")
    (system,) = check(list(pairs.values()), list(pairs), langs="en-de", glossary=glossary).systems
    assert [use.source for use in system.term_uses if not use.found] == ["server", ".NET", "Yahoo!"]
    assert (system.terms.expected, system.terms.found) == (4, 1)


@pytest.mark.parametrize(
    ("language", "term", "form"),
    [("es", "imagen", "imágenes"), ("es", "carácter", "caracteres"), ("pt", "botão", "botões")],
)
def test_plurals_that_change_the_stem(language, term, form):
    assert TermFinder(language).find(term, form) == [(0, len(form))]
    assert Glossary([Term(term)], language).terms_in(form) == [Term(term)]


def test_every_concept_and_term_of_the_real_term_bases_is_read(data):
    folder = data / "localisation"
    rows = [line.split("\t") for line in (folder / "counts.tsv").read_text().splitlines()]
    expected = {row[0]: f"{row[1]}: {row[3]}" for row in rows if row[0].endswith(".tbx")}
    assert len(expected) == 4
    for name, counts in expected.items():
        languages = glossaries.glossary_languages(folder / name)
        concepts = list(read_xml(folder / name).iter("{*}termEntry", "{*}conceptEntry"))
        statuses = [s for each in concepts for _, s in glossaries._tbx_terms(each, languages)]
        # The counts leave out the one superseded term, which is not to be used either.
        deprecated = statuses.count("deprecated") - ("astronomy" in name)
        assert counts.startswith(f"{len(concepts)}: {len(statuses)} terms, {deprecated} deprecated")
