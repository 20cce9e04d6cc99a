"""Reading rules and folders, and what happens when they are wrong."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transect.engine.pairs import load_pair
from transect.engine.semantic.rule_parser import parse_line
from transect.engine.semantic.statements import write_text, write_word
from transect.errors import InputError, TransectError
from transect.language.parser import Parser
from transect.language.parser_labels import ENGLISH_LABELS, labels_of

SPANISH = Path(__file__).with_name("eng-spa")


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("dog NOUN =", 11, "ends too soon"),
        ("dog NOUN 狗", 11, "Expected"),
        ("look [for = 找", 11, "`]`"),
        ('dog = "perro', 7, "never closed"),
        ("give [X :dobj] = dar Y", 22, "Y is not in the pattern"),
        ("give (X :dobj) = dar X", 22, "must be inside [ ]"),
        ("give [X :dobj] = X dar X", 24, "placed twice"),
        ("give [X, X] = dar", 10, "names two words"),
        ("dog (cat|) = x", 10, "Expected a word"),
        ('dog ("") = x', 6, "empty word"),
        ("dog ->", 7, "Expected an effect"),
        ("dog = a after(b", 16, "`)`"),
        ("dog (X) -> X{@a", 16, "`}`"),
        ("dog (~X) -> ^X", 13, "X is not in the pattern"),
        ("dog = a @b c", 12, "`c` cannot stand here"),
        ("dog (the) -> read-as=VERB", 14, "only under %level repair"),
        ("%spell a = b", 1, "%spell takes"),
        ("dog = *a *b", 10, "only one piece"),
        ("  :dobj -> >nowhere", 13, "no slot 'nowhere'"),
        ('see ("hot dog") = come', 7, "needs an entry of its own"),
        ("hot dog = perrito", 5, 'in quotes: "hot dog"'),
        ("dog noun = can", 5, "as NOUN"),
        ("see (@anmal) = mira", 6, "the class @anmal"),
        ("%number six=seis", 1, "%number takes"),
        ("%level last", 1, "%level takes one of"),
        ("%order left *", 1, "must have"),
        ("%sound ka", 1, "%sound takes"),
        ("%import other", 1, "unknown directive"),
        ('%derive "ly" = _', 9, "one `*`"),
        ("dog " + "(a " * 5000, 1, "50 brackets"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_give_file_line_and_column(extend, line, column, cause):
    folder = extend("# a comment", "", line, base=SPANISH)
    with pytest.raises(InputError) as raised:
        load_pair(folder)
    assert str(raised.value).startswith(f"{folder / 'mine.rules'}:3:{column}: ")
    assert cause in raised.value.cause


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("", "needs a line like"),
        ("extends = eng-zho", "not valid TOML"),
        ("extends = 'nowhere'", "no built-in pair"),
        ("extends = '.'", "extends itself"),
        ("languages = 'English'", "not a language pair"),
        ("languages = 'en-es'\nformat = 2", "reads format 1"),
        ("languages = 'en-es'\nspaces = 'no'", "true or false"),
        ("language = 'en-es'", "unknown setting"),
    ],
)
def test_bad_manifests(write, manifest, cause):
    with pytest.raises(InputError, match=f"pair.toml: .*{cause}"):
        load_pair(write("pair/pair.toml", manifest).parent)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_files_from_other_systems(extend, encoding, end):
    folder = extend(base=SPANISH)
    (folder / "mine.rules").write_bytes(
        f"# mine{end}dog NOUN = can {end}\tred ADJ = rubio".encode(encoding)
    )
    assert load_pair(folder).translate(["the red dog"]) == ["el can rubio"]


@pytest.mark.parametrize("name", ["MINE.RULES", "mine.rules.txt"])
def test_file_names_as_windows_saves_them(extend, name):
    folder = extend("dog NOUN = can", base=SPANISH)
    (folder / "mine.rules").rename(folder / name)
    assert load_pair(folder).translate(["the dog"]) == ["el can"]


def test_a_large_pair_is_checked_once_for_each_edit(extend, tmp_path, monkeypatch):
    monkeypatch.setenv("TRANSECT_CACHE", str(tmp_path / "cache"))
    filler = [f"word{number} (the) = x" for number in range(2500)]
    folder = extend(*filler, base=SPANISH)
    for parses_all in (True, False):
        parse_line.cache_clear()
        load_pair(folder)
        assert (parse_line.cache_info().misses >= len(filler)) == parses_all
    (receipt,) = (tmp_path / "cache" / "rules").iterdir()
    receipt.write_bytes(b"\xff")
    load_pair(folder)
    extend(*filler, "zorble (@anmal) = x", base=SPANISH)
    for _ in range(2):
        with pytest.raises(InputError, match=r"mine.rules:2501:9: .*@anmal"):
            load_pair(folder)


def test_keys_survive_edits_elsewhere(extend):
    before = load_pair(extend("dog NOUN = can", base=SPANISH)).rules[-1]
    after = load_pair(extend("cat = gato", "dog  NOUN=can # hound", base=SPANISH)).rules[-1]
    assert (before.id, after.id) == ("mine.rules:1", "mine.rules:2")
    assert before.key == after.key
    assert not after.basic


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8))
def test_written_words_and_translations_read_back(spanish, text):
    translator = spanish.translator.extended(f"{write_word(text)} = x\ndog = {write_text(text)}")
    assert translator.base.statement(-1).translation[0][:2] == ("text", text)


SYMBOLS = [*'[](),=|!~^<>*_"#\\{}', "->", "..", "X", "Y", "X{", "X*2", "_X", "$a", "$sound", "a="]
SYMBOLS += [
    "dog",
    "the",
    "NOUN",
    ":det",
    "@a",
    "+a",
    ">left",
    "after(",
    "%derive",
    "%spell",
    '"*s"',
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(SYMBOLS), max_size=10).map(" ".join) | st.text(max_size=30))
def test_any_line_is_a_rule_or_an_error(spanish, line):
    try:
        translator = spanish.translator.extended(line)
    except InputError as error:
        assert error.line and error.column
    else:
        assert isinstance(translator.translate(spanish.parser.parse(["The 2 dogs."])[0]), str)


@settings(max_examples=50)
@given(st.binary(max_size=60), st.sampled_from(["a.rules", "pair.toml"]))
def test_any_bytes_are_a_pair_or_an_error(tmp_path_factory, content, name):
    folder = tmp_path_factory.mktemp("pair")
    (folder / "pair.toml").write_text("languages = 'en-es'")
    (folder / name).write_bytes(content)
    try:
        assert load_pair(folder).languages == ("en", "es")
    except TransectError as error:
        assert name in str(error)


HEADS = st.sampled_from(["VERB", "NOUN", "ADP", "see", ":dobj", "!PUNCT"])
SHAPES = st.sampled_from(["[X, Y]", "[X [Y]]", "[X, the] (^Y)", "[X] (...Y)", "[!PUNCT [X], Y]"])
RESULTS = st.sampled_from(
    [
        *("= *X", "= *X a Y", "= Y X b", "= *Y X", "-> X{^Y}", "-> Y{^X} ^Y", "= c X{^_} :det"),
        *("-> left(X) Y{>right}", "-> X{after(Y)}", "-> X{after(X)}", "= X*3 _Y", "-> Y{left(X)}"),
    ]
)
LEVELS = st.sampled_from(["post-parsing", "pre-transfer", "transfer"])


@settings(max_examples=150)
@given(st.lists(st.tuples(LEVELS, HEADS, SHAPES, RESULTS), min_size=1, max_size=5))
def test_no_mix_of_rules_breaks_the_tree(spanish, rules):
    parse = spanish.parser.parse(["The girl sees 2 dogs of the boy in the white house."])[0]
    translator = spanish.translator
    for level, *rule in rules:
        try:
            translator = translator.extended(f"%level {level}\n{' '.join(rule)}")
        except InputError as error:
            assert "must be inside [ ]" in error.cause
    trace = translator.trace(parse, frozenset(), True)
    assert trace.output == translator.translate(parse)
    assert {form for word in trace.words for form in word.source} == {t.form for t in parse[0]}


def test_each_misspelt_name_is_an_error_with_its_line(extend):
    lines = [
        "cat NUON = a",
        "open (door :dojb) = b",
        "dog +Numbr=Sing = c",
        "red ADJ = roj ~$gendr",
    ]
    with pytest.raises(InputError) as raised:
        load_pair(extend("\n".join(lines)))
    faults = str(raised.value).splitlines()
    for number, name in enumerate(["NOUN", ":dobj", "+Number=Sing", "$gendr"], start=1):
        assert f".rules:{number}:" in faults[number - 1] and name in faults[number - 1]


def test_the_english_parsers_labels_are_listed_truly():
    assert labels_of(Parser()) == ENGLISH_LABELS
