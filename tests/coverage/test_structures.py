import pickle
import shutil
from statistics import fmean

import pytest

import transect
from benchmarks.coverage import classes
from tests.coverage.trees import ENGLISH, conllu
from tests.sizes import short_and_long
from transect.language.conllu import read_conllu
from transect.language.parser import Parser
from transect.methods.coverage.skeletons import CLASSES


def test_skeletons_tell_grammar_apart():
    sentences = [
        "She opens the door.",
        "She opened the door.",
        "She will open the door.",
        "She is opening the door.",
        "She has opened the door.",
        "She had opened the door.",
        "She has been opening the door.",
        "The door was opened.",
        "The door was being opened.",
        "The door has been opened.",
        "She would open the door.",
        "She can open the door.",
        "Open the door.",
        "Did she open the door?",
        "Who opened the door?",
        "She did not open the door.",
        "She laughed.",
        "She gave him the key.",
        "She was happy.",
    ]
    found = [each.structures for each in transect.find_structures(sentences)]
    assert all(len(structures) == 1 for structures in found)
    assert len(set(found)) == len(sentences)


def test_skeletons_ignore_words_and_modifiers(unfold):
    long = "Yesterday the two old sisters quietly painted a very long fence near the river."
    assert unfold(long).structures == unfold("John found a key.").structures


@pytest.mark.parametrize(
    ("sentence", "remark"),
    [
        ("I met the man who sold the car.", "relative clause"),
        ("I know that he sold the car.", "complement clause"),
        ("I left because he sold the car.", "adverbial clause"),
        ("I left and he sold the car.", "coordinated clause"),
        ("She left early, which surprised us.", "adverbial clause"),
        ("It is important that he be there.", "subjunctive, complement clause"),
    ],
)
def test_kinds_of_embedding(unfold, sentence, remark):
    assert unfold(sentence).structures[1].endswith(f"active voice, {remark}")


@pytest.mark.parametrize(
    ("sentence", "ending"),
    [
        ("The house is being built.", "verb (present, prog.) : passive voice"),
        ("He's been arrested.", "verb (present, perfect) : passive voice"),
        ("He’s gone home.", "verb (present, perfect) : active voice"),
        ("They'd left.", "verb (past, perfect) : active voice"),
        ("She will have been working.", "verb (future, perfect prog.) : active voice"),
        ("He got fired.", "verb (past, simple) : passive voice"),
        ("He was tried and convicted.", "(past, simple) : passive voice, coordinated clause"),
    ],
)
def test_the_whole_chain_decides(unfold, sentence, ending):
    assert unfold(sentence).structures[-1].endswith(ending)


def test_every_class_is_reached_and_every_structure_has_one(lines):
    entries = transect.build_structure_database(lines).structures.values()
    assert all(entry.classes for entry in entries)
    assert {name for entry in entries for name in entry.classes} == set(CLASSES)


def test_a_clause_is_marked_without_the_clauses_inside_it(unfold):
    found = unfold("  The woman who bought the house is a lawyer.  She left.")
    marked = [[found.text[start:end] for start, end in spans] for spans in found.marked]
    assert marked == [["who bought the house"], ["The woman", "is a lawyer"], ["She left"]]


@pytest.mark.parametrize("level", ["clause", "sentence", "features"])
def test_a_treebank_and_the_parser_agree(write, level):
    annotated = transect.find_structures(write("en.conllu", conllu(*ENGLISH.values())), level)
    parsed = transect.find_structures(list(ENGLISH), level)
    assert [each.classes for each in annotated] == [each.classes for each in parsed]
    if level != "features":  # these trees give no number
        assert [each.structures for each in annotated] == [each.structures for each in parsed]


def test_another_language_is_read_by_its_features(write):
    spanish = conllu(
        "Ella/ella/PRON/_/3/nsubj no/no/ADV/_/3/advmod/Polarity=Neg "
        "cantaría/cantar/VERB/_/0/root/Mood=Cnd|Tense=Pres|VerbForm=Fin",
        "Fue/ser/AUX/_/2/aux:pass/Mood=Ind|Tense=Past|VerbForm=Fin "
        "vendido/vender/VERB/_/0/root/Tense=Past|VerbForm=Part",
    )
    assert [each.structures for each in transect.find_structures(write("es.txt", spanish))] == [
        ("subject + not + verb (present, simple) : active voice, conditional",),
        ("aux. (ser) + verb (past, simple) : passive voice",),
    ]


def test_the_command_answers_for_every_line(transect):
    text = "\ufeffJohn laughed.\r\n\r\n...\r\nIt was sold. He is walking."
    found = transect("coverage", "structures", "-", "--json", stdin=text).json["sentences"]
    assert [each["text"] for each in found] == ["John laughed.", "", "...", text[-27:]]
    assert [len(each["structures"]) for each in found] == [1, 0, 0, 2]
    assert {"passive-voice", "progressive-tense"} <= set(found[3]["classes"])


@pytest.mark.parametrize("level", ["clause", "features"])
def test_blank_lines_alone(level):
    assert [each.structures for each in transect.find_structures(["", " "], level)] == [(), ()]


def test_running_text_is_split_into_sentences():
    text = ["A title", "", "Dr. Smith found", "a key. He is", "walking."]
    found = transect.find_structures(text, running_text=True)
    assert [each.text for each in found] == ["A title", "Dr. Smith found a key.", "He is walking."]


def test_other_languages_do_not_get_english_structures():
    with pytest.raises(transect.InputError, match="spacy download es_core_news_sm"):
        transect.find_structures(["El perro duerme desde ayer en el jardín de la casa."] * 20)
    with pytest.raises(transect.TransectError, match="cannot be loaded"):
        transect.find_structures(["Hallo."], parser="no_such_model")


def test_a_parser_takes_its_files_to_another_machine(tmp_path, monkeypatch):
    default = Parser()
    folder = shutil.copytree(default._pipeline().nlp.path, tmp_path / "model")
    sent = pickle.dumps(Parser(str(folder)))
    shutil.rmtree(folder)
    monkeypatch.setenv("TRANSECT_CACHE", str(tmp_path / "cache"))
    assert pickle.loads(sent).parse(["He left."]) == default.parse(["He left."])


def test_a_treebanks_classes_are_its_annotation(data):
    path = data / "ud/UD_English-EWT/en_ewt-ud-dev.conllu"
    for tree, found in zip(read_conllu(path), transect.find_structures(path), strict=True):
        expected = classes.annotated(tree)
        assert {name: name in found.classes for name in expected} == expected, found.text


@short_and_long(
    "name, count, least", ("PUD", 150, 0.92), ("EWT test", None, 0.91), ("PUD", None, 0.955)
)
def test_classes_from_raw_sentences(data, name, count, least):
    assert fmean(classes.f1_scores(name, count).values()) >= least


@short_and_long("read", [classes.treebank], [classes.raw_sentences])
def test_the_commonest_skeletons_cover_most_clauses(data, read):
    assert classes.commonest_share(read("PUD")) >= 0.75
