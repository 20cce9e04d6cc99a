import contextlib
import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from transect import TransectError, cross_dictionaries

BASQUE_SPANISH = [
    "aizpa<n>:hermano<n.f.ND>",
    "anaia<n>:hermano<n.m.ND>",
    "handi<adj>:grande<adj.mf.ND>",
    "esan<vblex>:decir<vblex>",
    "r=RL jazo<vblex>:ocurrir<vblex>",
    "r=LR bonu<n>:bono<n.m.ND>",
    "hiriburu<n>:capital<n.f.ND>",
    "kontuan hartu<vblex>:tener en cuenta<vblex>",
    "hogei:veinte{units}",
]
CLOSED = ["r=LR k<post>:", "ekin<post>:con<pr>", "ni<prn.pers.p1>:yo<prn.tn.p1.mf>"]
UNITS = {"units": ["<num>:<num>", "ta bat<num>: y uno<num>"]}
ENGLISH_SPANISH = [
    "brother<n>:hermano<n.m>",
    "sister<n>:hermano<n.f>",
    "big<adj.sint>:grande<adj.mf>",
    "srl=tell tell<vblex>:decir<vblex>",
    "srl=say_D say<vblex>:decir<vblex>",
    "happen<vblex>:ocurrir<vblex>",
    "r=LR bond<n>:bono<n.m>",
    "funds<n>:capital<n.m>",
    "take# into account<vblex>:tener# en cuenta<vblex>",
    "twenty-one<num>:veinte y uno<num>",
    "with<pr>:con<pr>",
    "prpers<prn.subj.p1.mf.sg>:prpers<prn.tn.p1.mf.sg>",
    "prpers<prn.subj.p2.mf.sp>:prpers<prn.tn.p2.mf.sg>",
    "-<guio>:-<guio>",
]
ENGLISH = [
    "brother:brother{n}",
    "sister:sister{n}",
    "big:big<adj.sint>",
    "bigger:big<adj.sint.comp>",
]


def flipped(line):
    *marks, sides = line.replace("# ", "#\t").replace(" y ", "\ty\t").split(" ", line.count("="))
    swaps = {"r=LR": "r=RL", "r=RL": "r=LR"}
    marks = [swaps.get(mark, mark.replace("srl=", "slr=")) for mark in marks]
    return " ".join([*marks, ":".join(sides.replace("\t", " ").split(":")[::-1])])


@pytest.fixture
def halves(dix):
    dix("en.dix", ENGLISH, {"n": [":<n.sg>", "s:<n.pl>"]})
    return dix("eu-es.dix", BASQUE_SPANISH, UNITS, closed=CLOSED), dix("en-es.dix", ENGLISH_SPANISH)


@pytest.fixture
def crossed(halves, tmp_path):
    cross_dictionaries(*halves, "eu-en", tmp_path / "out.dix", review=tmp_path / "review.csv")
    return tmp_path / "out.dix"


def test_entries_are_joined_with_tags_that_generate(crossed, look_up):
    expected = {
        "aizpa<n>": "sister<n><ND>",
        "anaia<n>": "brother<n><ND>",
        "handi<adj>": "big<adj><sint>",
        "esan<vblex><pp>": "say<vblex><pp>",
        "kontuan hartu<vblex>": "take# into account<vblex>",
        "hogeita bat<num>": "twenty-one<num>",
        "k<post>": "",
        "ekin<post>": "with<pr>",
        "ni<prn><pers><p1><sg>": "prpers<prn><subj><p1><mf><sg><sg>",
        "-<guio>": "-<guio>",
    }
    found = dict(zip(expected, look_up(crossed, "lr", *expected), strict=True))
    assert found.pop("ni<prn><pers><p1><sg>").startswith("prpers<prn><subj><p1><mf>")
    assert found.items() <= expected.items()


def test_restrictions_and_gender_are_honoured(crossed, look_up):
    words = ("jazo<vblex>", "bonu<n>", "hiriburu<n>")
    assert look_up(crossed, "lr", *words) == [f"@{word}" for word in words]
    found = look_up(crossed, "rl", "happen<vblex>", "bond<n>", "sister<n><pl>", "tell<vblex>")
    assert found == ["jazo<vblex>", "@bond<n>", "aizpa<n><pl>", "esan<vblex>"]


def test_entries_record_their_pivot_and_the_sheet_suggests_what_was_refused(crossed, tmp_path):
    assert 'c="pivot=grande; confidence=1.00"' in crossed.read_text()
    with (tmp_path / "review.csv").open(encoding="utf-8-sig") as sheet:
        rows = {row["word"]: row for row in csv.DictReader(sheet)}
    assert (rows["bonu"]["translation"], rows["bonu"]["alternatives"]) == ("", "bond")
    assert "gender" in rows["hiriburu"]["doubt"]
    assert "aizpa" not in rows


def test_the_pivot_may_be_on_any_side_of_unnamed_files(halves, dix, tmp_path):
    turned = dix("b.dix", list(map(flipped, ENGLISH_SPANISH)))
    plain = halves[0].rename(tmp_path / "a.dix")
    one, other = (cross_dictionaries(plain, b, "eu-en") for b in (halves[1], turned))
    assert len(one.forward) > 10
    assert (one.forward, one.backward) == (other.forward, other.backward)


def test_the_files_may_come_in_either_order(halves):
    forward = cross_dictionaries(*halves, "eu-en").forward
    assert cross_dictionaries(*halves[::-1], "eu-en").forward == forward
    with pytest.raises(TransectError, match="join eu and en, but `langs` says fr-en"):
        cross_dictionaries(*halves, "fr-en")


def test_gender_passes_through_and_changes_where_an_entry_says_so(dix, look_up, tmp_path):
    dix("pt.dix", ["leite:leite<n.m.sg>", "gato:gato<n.m.sg>", "gata:gato<n.f.sg>"])
    first = dix("pt-es.dix", ["leite<n.m>:leche<n.f>", "gato<n>:gato<n>"])
    second = dix("es-de.dix", ["leche<n>:Milch<n>", "gato<n.m>:Kater<n.m>", "gato<n.f>:Katze<n.f>"])
    cross_dictionaries(first, second, "pt-de", tmp_path / "out.dix")
    found = look_up(
        tmp_path / "out.dix", "lr", "leite<n><m><sg>", "gato<n><m><sg>", "gato<n><f><sg>"
    )
    assert found == ["Milch<n><f><sg>", "Kater<n><m><sg>", "Katze<n><f><sg>"]


def default_of(crossing, lemma):
    return next(choice for choice in crossing.forward if choice.source.lemma == lemma)


def test_inverse_consultation_prefers_the_word_that_shares_more_pivots(dix):
    first = dix("eu-es.dix", ["aulki<n>:banco<n>", "r=RL aulki<n>:asiento<n>"])
    second = dix("es-en.dix", ["banco<n>:bank<n>", "banco<n>:bench<n>", "asiento<n>:bench<n>"])
    assert default_of(cross_dictionaries(first, second, "eu-en"), "aulki").target.lemma == "bench"


def test_corpora_choose_the_default_and_rank_the_sheet(dix, tmp_path):
    first = dix("eu-es.dix", ["aulki<n>:banco<n>", "ur<n>:agua<n>"])
    second = dix("es-en.dix", ["banco<n>:bank<n>", "banco<n>:bench<n>"])

    def chosen(**corpora):
        return default_of(
            cross_dictionaries(first, second, "eu-en", **corpora), "aulki"
        ).target.lemma

    assert chosen() == "bank"
    assert chosen(target_text=["a bench", "the bench"]) == "bench"
    parallel = {
        "source_text": ["aulki"] * 2 + ["diru"] * 4,
        "translation": ["bench"] * 2 + ["bank"] * 4,
    }
    assert chosen(**parallel) == "bench"
    sheet = tmp_path / "review.tsv"
    cross_dictionaries(first, second, "eu-en", review=sheet, source_text=["aulki aulki ur"])
    assert [line.split("\t")[0] for line in sheet.read_text().splitlines()[1:3]] == ["aulki", "ur"]


MODEL = """<cross-model><cross-action id="adjectives"><pattern>
<e><p><l>$a<s n="adj"/></l><r>$b<s n="adj"/><t/></r></p></e>
<e><p><l>$b<s n="adj"/><v/></l><r>$c<t n="tail"/></r></p></e></pattern>
<action-set><action><e><p><l>$a<s n="adj"/><s n="izo"/></l><r>$c<t n="tail"/></r></p></e></action>
</action-set></cross-action></cross-model>"""


def test_a_corpus_can_choose_a_word_that_only_the_other_direction_lists(dix):
    first = dix("eu-es.dix", ["herri<n>:región<n.f>", "r=RL herri<n>:país<n.m>"])
    english = ["region<n>:región<n.f>", "country<n>:país<n.m>", "r=LR area<n>:región<n.f>"]
    second = dix("en-es.dix", english)

    def chosen(word, **options):
        corpus = {"source_text": ["herri"] * 3, "translation": [word] * 3} if word else {}
        (choice,) = cross_dictionaries(first, second, "eu-en", **corpus, **options).forward
        return choice.target.lemma, choice.fallback

    assert chosen("") == chosen("region") == chosen("area", fallbacks=False) == ("region", False)
    assert [chosen("country"), chosen("area")] == [("country", True), ("area", True)]


def test_a_cross_model_overrides_the_tags(halves, write, look_up, tmp_path):
    cross_dictionaries(*halves, "eu-en", tmp_path / "out.dix", model=write("model.xml", MODEL))
    found = look_up(tmp_path / "out.dix", "lr", "handi<adj><izo>", "handi<adj>", "aizpa<n>")
    assert found == ["big<adj><sint>", "@handi<adj>", "sister<n><ND>"]
    assert look_up(tmp_path / "out.dix", "rl", "big<adj><sint>") == ["handi<adj><izo>"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(MODEL)), st.integers(0, 30), st.sampled_from(["", "$z", "<t/>", "<s/>"]))
def test_a_damaged_cross_model_gives_a_result_or_a_clear_error(halves, write, at, size, text):
    with contextlib.suppress(TransectError):
        model = write("model.xml", MODEL[:at] + text + MODEL[at + size :])
        assert cross_dictionaries(*halves, "eu-en", model=model).forward


def test_the_command_reports_and_loses_nobodys_work(halves, transect, dix, tmp_path):
    command = ("pair", "cross", *halves, "--langs", "eu-en", "-o")
    summary = transect(*command, tmp_path / "out.dix", "--json", "--no-fallbacks").json
    assert summary["directions"][0] == {
        "direction": "eu-en",
        "entries": 8,
        "doubtful": 4,
        "fallback": 0,
    }
    assert "already exists" in transect(*command, tmp_path / "out.dix", status=2).stderr
    assert "is an input" in transect(*command, halves[0], "--overwrite", status=2).stderr


def test_faulty_dictionaries_are_named(halves, dix):
    with pytest.raises(TransectError, match=r"b\.dix:\d+: no paradigm 'lost'"):
        cross_dictionaries(halves[0], dix("b.dix", ["a<n>:b<n>{lost}"]), "eu-en")
    with pytest.raises(TransectError, match="share no word"):
        cross_dictionaries(halves[0], dix("b.dix", ["a<n>:b<n>"]), "eu-en")


def test_the_lighter_entry_is_the_default(dix, look_up, tmp_path):
    first = dix("eu-es.dix", ["aulki<n>:banco<n>"])
    second = dix("es-en.dix", ["w=2 banco<n>:bank<n>", "w=1 banco<n>:bench<n>"])
    cross_dictionaries(first, second, "eu-en", tmp_path / "out.dix")
    assert look_up(tmp_path / "out.dix", "lr", "aulki<n>") == ["bench<n>"]


def test_dictionaries_that_join_nowhere_write_nothing(dix, tmp_path):
    halves = dix("eu-es.dix", ["r=LR ur<n>:agua<n>"]), dix("es-en.dix", ["r=RL agua<n>:water<n>"])
    with pytest.raises(TransectError, match="their tags or restrictions differ"):
        cross_dictionaries(*halves, "eu-en", tmp_path / "out.dix")
    assert not (tmp_path / "out.dix").exists()


def test_a_folder_of_sources_must_exist(halves, tmp_path):
    with pytest.raises(TransectError, match="misspelt: there is no such folder"):
        cross_dictionaries(*halves, "eu-en", sources=str(tmp_path / "misspelt"))


def test_a_cross_model_reads_multiwords(dix, write):
    first = dix("eu-es.dix", ["behar<vblex>:tener# que<vblex>"])
    second = dix("es-en.dix", ["tener# que<vblex>:must<vblex>"])
    side = '<s n="vblex"/>'
    pivot = f"tener<g><b/>que</g>{side}"
    model = f"""<cross-model><cross-action><pattern>
        <e><p><l>$a{side}</l><r>{pivot}</r></p></e><e><p><l>{pivot}</l><r>$b{side}</r></p></e>
        </pattern><action-set><action><e><p><l>$a{side}</l><r>have<g><b/>to</g>{side}</r></p></e>
        </action></action-set></cross-action></cross-model>"""
    crossing = cross_dictionaries(first, second, "eu-en", model=write("model.xml", model))
    assert [str(choice.target) for choice in crossing.forward] == ["have# to<vblex>"]


def test_the_sheet_does_not_overwrite_the_dictionary(halves, tmp_path):
    with pytest.raises(TransectError, match="their own name"):
        cross_dictionaries(*halves, "eu-en", tmp_path / "x.csv", review=tmp_path / "x.csv")
