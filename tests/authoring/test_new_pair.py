import subprocess

import pytest

from transect import TransectError, check_pair, merge_word_lists, new_pair, translate


@pytest.fixture
def by_apertium(program):
    """Builds a pair with its own Makefile, and translates with the real programs."""

    def run(folder, direction, text):
        built = subprocess.run([program("make")], cwd=folder, capture_output=True, text=True)
        assert built.returncode == 0 and "error" not in built.stdout + built.stderr
        for kind, pattern in (("transfer", "*.t1x"), ("tagger", "*.tsx"), ("modes", "modes.xml")):
            for path in folder.glob(pattern):
                subprocess.run([f"apertium-validate-{kind}", path], check=True)
        command = [program("apertium"), "-d", folder, direction]
        return subprocess.run(command, input=text, capture_output=True, text=True).stdout

    return run


def test_an_empty_pair_translates_and_has_no_faults(transect, by_apertium, tmp_path):
    transect("pair", "new", "eng-spa", cwd=tmp_path)
    folder = tmp_path / "apertium-eng-spa"
    assert translate(folder, ["Hello, 12 cats."], marks=True) == ["*Hello, 12 *cats."]
    assert check_pair(folder).findings == []
    for path in folder.glob("*.dix"):
        text = path.read_text().replace("<!--", "").replace("-->", "")
        path.write_text(text.replace(">cat<", ">gato<") if path.stem.endswith(".spa") else text)
    assert translate(folder, ["12 cats."]) == ["12 gatos."]
    assert by_apertium(folder, "eng-spa", "12 cats.") == "12 gatos."


def test_a_variety_is_named_as_apertium_names_it(tmp_path):
    made = new_pair("pt-BR-en", tmp_path / "pair")
    assert made.direction == "pt_BR-en"
    assert check_pair(made.folder).findings == []


def test_a_folder_with_files_is_left_alone(write, tmp_path):
    write("notes.txt", "mine")
    with pytest.raises(TransectError, match="already exists"):
        new_pair("eng-spa", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.fixture
def english_dutch(dix, tmp_path):
    """Its tenses, adjectives and articles are tagged unlike the English ones."""
    folder = new_pair("eng-nld", tmp_path / "second").folder
    words = ["house<n>:huis<n.nt>", "big<adj>:groot<adj.sint>", "be<vbser>:zijn<vblex>"]
    dix("second/apertium-eng-nld.eng-nld.dix", [*words, "the<det>:het<det.def>", ".<sent>:.<sent>"])
    forms = ["huis:huis<n.nt.sg>", "huizen:huis<n.nt.pl>", "groot:groot<adj.sint>", ".:.<sent>"]
    forms += ["is:zijn<vblex.pri.sg>", "zijn:zijn<vblex.pri.pl>", "was:zijn<vblex.past.sg>"]
    dix("second/apertium-eng-nld.nld.dix", [*forms, "het:het<det.def.sg>", "de:het<det.def.pl>"])
    return folder


def test_an_assembled_pair_translates_at_once(tiny_pair, english_dutch, by_apertium, tmp_path):
    made = new_pair("eus-nld", tmp_path / "new", pairs=[english_dutch, tiny_pair])
    assert made.rules_to_adapt == 17
    assert translate(made.folder, ["Etxea handia da."], marks=True) == ["Het huis is groot."]
    assert by_apertium(made.folder, "eus-nld", "Etxea handia da.") == "Het huis is groot."


SECOND_RULES = """<transfer>
<section-def-cats>
  <def-cat n="big"><cat-item lemma="big" tags="adj"/></def-cat>
  <def-cat n="adj"><cat-item tags="adj"/></def-cat>
  <def-cat n="n"><cat-item tags="n.*"/></def-cat>
</section-def-cats>
<section-def-attrs><def-attr n="x"><attr-item tags="x"/></def-attr></section-def-attrs>
<section-def-vars><def-var n="unused"/></section-def-vars>
<section-rules>{}{}</section-rules>
</transfer>"""
RULE = """<rule><pattern><pattern-item n="{}"/><pattern-item n="n"/></pattern><action><out>
<lu><clip pos="{}" side="tl" part="whole"/></lu><b/><lu><clip pos="{}" side="tl" part="whole"/></lu>
</out></action></rule>"""


@pytest.fixture
def english_french(dix, tmp_path):
    """Its rules put adjectives last, but for one that they name in English."""
    folder = new_pair("eng-fra", tmp_path / "second").folder
    words = ["house<n>:maison<n.f>", "big<adj>:grande<adj>", "red<adj>:rouge<adj>"]
    words += ["be<vbser>:être<vblex>", "the<det>:la<det>", ".<sent>:.<sent>"]
    words += ["new<adj>:neuve<adj>", "car<n>:auto# bleue<n.f>", "mountain<n>:Flore<n.f>"]
    dix("second/apertium-eng-fra.eng-fra.dix", words)
    forms = ["maison:maison<n.f.sg>", "maisons:maison<n.f.pl>", "auto:auto<n.f.sg>", ".:.<sent>"]
    forms += [f"{word}:{word}<adj>" for word in ("grande", "rouge", "neuve", "bleue")]
    forms += ["est:être<vblex.pri.sg>", "la:la<det.def.sg>", "Flore:Flore<n.f.sg>"]
    dix("second/apertium-eng-fra.fra.dix", forms)
    rules = SECOND_RULES.format(RULE.format("big", 1, 2), RULE.format("adj", 2, 1))
    next(folder.glob("*.t1x")).write_text(rules)
    return folder


def test_the_second_pairs_rules_give_its_word_order(
    tiny_pair, english_french, by_apertium, tmp_path
):
    folder = new_pair("eus-fra", tmp_path / "new", pairs=[tiny_pair, english_french]).folder
    expected = {
        "Etxe gorria berria da.": "La maison rouge est neuve.",
        "Etxe handia berria da.": "La grande maison est neuve.",
        "Autoa berria da.": "La auto bleue est neuve.",  # the generator has only its parts
        "Mendia berria da.": "La Flore est neuve.",
        "Etxea xyz da.": "La maison *xyz est.",
        "Etxe-gorria berria da.": "La maison rouge est neuve.",  # not "La-maison"
        "Ross-Lee.": "*Ross-*Lee.",
    }
    assert translate(folder, list(expected), marks=True) == list(expected.values())
    assert by_apertium(folder, "eus-fra", "\n".join(expected)).split("\n") == [*expected.values()]


def test_a_corrected_entry_decides_the_translation(tiny_pair, english_french, write, tmp_path):
    folder = new_pair("eus-fra", tmp_path / "new", pairs=[tiny_pair, english_french]).folder
    words = write("words.tsv", ["handi\trouge", "kale\tauto"])
    merge_word_lists(folder / "apertium-eus-fra.eus-fra.dix", [words])
    assert translate(folder, ["Kale handia berria da."], marks=True) == ["La auto rouge est neuve."]


def test_pairs_that_do_not_meet_are_refused(tiny_pair, english_dutch, tmp_path):
    with pytest.raises(TransectError, match="no way from eus to fra"):
        new_pair("eus-fra", tmp_path / "new", pairs=[tiny_pair, english_dutch])
    assert not (tmp_path / "new").exists()
