"""Which rule wins, and the promises that blame and growth rely on."""

import pickle
import random
import re
from pathlib import Path

import pytest

from transect.engine.pairs import load_pair
from transect.engine.semantic.rule_usage import Record
from transect.language.parser import Parser

EXAMPLE = Path(__file__).parents[2] / "examples" / "en-zh"
SPANISH = Path(__file__).with_name("eng-spa")
SOURCE = (EXAMPLE / "source.en").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    ("rules", "translation"),
    [
        (["dog NOUN = a", "dog NOUN = b"], "el b blanco"),
        (["dog (the) = a", "dog NOUN = b"], "el a blanco"),
        (["dog (the, white) = a", "dog NOUN (:det DET, :amod) = b"], "el a blanco"),
        (["dog [white] = a", "dog NOUN (white ADJ) = b"], "el a"),
        (["dog NOUN (the) = a", "dog (the) = b"], "el a blanco"),
        (["dog (the) = a", "dog (white) = b"], "el b blanco"),
        (["dog (the, white) = a", "%level post-parsing", "dog (the) = b"], "el b blanco"),
        (["dog (~white) = a", "dog (<white, ~>) = b"], "el b blanco"),
        (["dog NOUN -> vowel=a the=la"], "la perro blanca"),
        (["white (^dog) -> >determiner"], "el blanco perro"),
        (['"white dog" NOUN = a'], "el a"),
    ],
)
def test_precedence(extend, rules, translation):
    assert load_pair(extend(*rules, base=SPANISH)).translate(["the white dog"]) == [translation]


@pytest.mark.parametrize(
    ("rules", "translation"),
    [
        (["river (^^dog) = x"], "el perro del x"),
        (["river (^dog) = x"], "el perro del río"),
        (["river +last = x", "the +last +first = y"], "el perro del x"),
        (["dog VERB = x", "dog +Entry=VERB = y", "river +Entry=VERB = z"], "el y del río"),
        (["dog [the] = x", "%level transfer", "+joined -> ending(~s)"], "xs del río"),
        (['%spell "*o" de = ito'], "el perrito el río"),
        (['%spell el "per*" = ca'], "caro del río"),
        (["river VERB = x", "%level repair", "river NN -> read-as=VERB"], "el perro del x"),
        (["%level repair", "river NN -> read-as=NOUN lemma=book"], "el perro del libro"),
        (["%level repair", "dog (river) = x", "river (^of (^H)) -> ^H"], "el x el río de"),
    ],
)
def test_what_a_rule_can_see_and_repair(extend, rules, translation):
    pair = load_pair(extend(*rules, base=SPANISH))
    assert pair.translate(["the dog of the river"]) == [translation]


@pytest.mark.parametrize("head", ["river", "NOUN :pobj"])
def test_a_word_that_was_taken_in_is_still_a_neighbour(extend, head):
    rules = "dog [the] = can", "%level transfer", f"{head} (^^dog (<the)) = x"
    pair = load_pair(extend(*rules, base=SPANISH))
    assert pair.translate(["the dog of a river"])[0].endswith(" x")


def test_a_repair_that_is_off_is_as_good_as_absent(extend):
    """Another pass would measure the phrase again, with the run of words as one."""
    rules = '"big old white dog" NOUN = can', "see +long = x"
    text = ["The girl sees the big old white dog."]
    absent = load_pair(extend(*rules, base=SPANISH)).translate(text)
    pair = load_pair(extend(*rules, "%level repair", "girl (the) -> +seen", base=SPANISH))
    assert pair.translate(text, {len(pair.rules) - 1}) == absent != pair.translate(text)


def test_an_order_keeps_the_slots_that_it_leaves_out(chinese, extend):
    """A folder's own %order outlives the slots that the pair under it gains."""
    older = [slot for slot in chinese.translator.base.slots if slot not in ("quote", "then")]
    pair = load_pair(extend(f"%order {' '.join(older)} mine"))
    assert list(pair.translator.base.slots) == [*chinese.translator.base.slots, "mine"]


def test_brackets_stay_with_their_head_unless_a_rule_asks(extend):
    text, probe = ["the girl sees (the dog) today"], '"(" (^dog) = x'
    plain = load_pair(extend(probe, "PUNCT -> +seen", base=SPANISH)).translator
    asking = plain.extended("+opening -> +seen")
    ((sentence,),) = Parser().parse(text)
    verb = next(n for n, token in enumerate(sentence) if token.form == "sees")
    parse = [[token._replace(head=verb) if token.form in "()" else token for token in sentence]]
    assert ("x" in plain.translate(parse), "x" in asking.translate(parse)) == (False, True)


def test_no_short_cut_drops_a_match(chinese):
    translator, base = chinese.translator, chinese.translator.base
    for sentence in (each for parse in chinese.parser.parse(SOURCE[:4]) for each in parse):
        tree = translator.analyser.analyse(sentence, Record(frozenset()))
        for name, level in translator.levels.items():
            numbers = [
                number
                for number, source in enumerate(base.sources)
                if source.level == name and source.line.kind == "rule"
            ]
            expected = {
                (rule.number, node)
                for rule in map(level.rule, numbers)
                for node in tree.nodes
                if rule.headword.passes(node.marks)
                and (found := [node])
                and all(finder(node, found) for finder in rule.finders)
            }
            matches = level._matches(tree)
            assert {(rule.number, found[0]) for _, rule, found in matches} == expected
            level.apply(tree, Record(frozenset()))


LONG = "The company said that it will buy new computers for all of its offices in the city."


@pytest.mark.parametrize(
    ("entry", "built_in"),
    [("buy VERB", "购买"), ("buy", "购买"), ("say", "表示"), ("computer", "电脑")],
)
def test_a_users_entry_wins_in_a_long_sentence_too(chinese, extend, entry, built_in):
    (usual,) = chinese.translate([LONG])
    pair = load_pair(extend(f"{entry} = 术语"))
    assert pair.translate([LONG]) == [usual.replace(built_in, "术语")] != [usual]
    assert pair.translate([LONG], {len(pair.rules) - 1}) == [usual]


def test_a_users_entry_leaves_other_senses_alone(extend):
    pair = load_pair(extend("bank = 钱庄"))
    sources = ["I work in a bank.", "We sat on the bank of the river."]
    assert pair.translate(sources) == ["我在钱庄工作。", "我们坐在河的岸上。"]


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        ("two million three hundred thousand and six", ["2,300,006"]),
        ("one thousand and two thousand", ["1,000", "2,000"]),
        ("twenty and six hundred", ["600"]),
        ("two hundred three-room flats", ["200"]),
        ("two hundred first prizes", ["200"]),
        ("the twenty-first", ["21st"]),
        ("twenty-six", []),
        ("one-first", []),
    ],
)
def test_number_words_are_read_as_one_number(extend, words, numbers):
    table = "%number one=1 two=2 three=3 six=6 twenty=20 first=1st and=0 -=0"
    multipliers = "%number hundred=100 thousand=1000 million=1000000"
    (output,) = load_pair(extend(table, multipliers, base=SPANISH)).translate([words])
    assert re.findall(r"\d[\d,a-z]*", output) == numbers


def test_a_new_gloss_keeps_the_words_classifier(extend):
    assert load_pair(extend("dog NOUN = 犬")).translate(["I have a dog."]) == ["我有一只犬。"]


def test_folders_extend_each_other(extend):
    extend("dog NOUN = 犬", "cat NOUN = 喵", name="first")
    pair = load_pair(extend("cat NOUN = 猫咪", base="../first"))
    assert pair.translate(["I like dogs and cats."]) == ["我喜欢犬和猫咪。"]
    assert len({rule.id for rule in pair.rules}) == len(pair.rules)


def test_only_consulted_rules_matter(chinese):
    prepared, choose = chinese.prepare(SOURCE), random.Random(0)
    everything = frozenset(range(len(chinese.rules)))
    for segment in range(len(SOURCE)):
        used = sorted(prepared.trace(segment).consulted)
        for size in (0, 1, 3, 8):
            off = frozenset(choose.sample(used, size))
            trace = prepared.trace(segment, off)
            assert not trace.applied & off
            others_off = everything - trace.consulted | off
            assert prepared.trace(segment, others_off).output == trace.output


def test_with_every_rule_off_the_text_is_copied(chinese):
    assert chinese.translate(SOURCE, frozenset(range(len(chinese.rules)))) == SOURCE


def test_every_word_has_a_reason(chinese):
    prepared = chinese.prepare(SOURCE)
    for segment, parse in enumerate(prepared.parses):
        trace = prepared.trace(segment)
        assert "".join(word.text for word in trace.words) == trace.output
        assert all(word.applied for word in trace.words)
        assert {p for word in trace.words for p in word.positions} == set(range(len(parse[0])))


def test_unknown_words_are_copied_and_marked(chinese):
    text = ["I like zorbles.", "", "  ", "Mr. Tavistock smiled."]
    assert chinese.translate(text)[:3] == ["我喜欢zorbles。", "", ""]
    marked = chinese.translate(text, marks=True)
    assert (marked[0], marked[3]) == ("我喜欢*zorbles。", "*塔维斯托克先生微笑了。")
    assert chinese.prepare(text).trace(3).unknown == ("Tavistock",)


@pytest.mark.parametrize(
    "kept", ["https://example.org/a-b?c=1", "ann@example.org", "3.14", "XJ-900", "你好", "🙂"]
)
def test_what_is_not_english_passes_through(chinese, kept):
    assert kept in chinese.translate([f"Please send {kept} to me."])[0]


@pytest.mark.parametrize("kept", ["{name}", "{{count}}", "%s", "%1$d", "%(user)s", "a{n}.txt"])
def test_placeholders_stay_whole(chinese, kept):
    outputs = chinese.translate([f"Send {kept} the file on {{date}}.", f"{kept} liked it.", kept])
    assert [output.count(kept) for output in outputs] == [1, 1, 1]
    assert "{date}" in outputs[0]


def test_a_placeholder_for_a_count_is_a_number(chinese):
    assert "{count}条" in chinese.translate(["You have {count} new messages."])[0]


def test_lexicon(chinese):
    assert {each.tags[0] for each in chinese.analyse("books")} == {"NOUN", "VERB"}
    assert [chinese.knows(word) for word in ("Went", "zorble", "")] == [True, False, False]


def test_a_pickled_pair_needs_no_files(extend):
    folder = extend("dog NOUN = can", base=SPANISH)
    pair = load_pair(folder)
    pair.translate(["warm"])
    pickled = pickle.dumps(pair)
    (folder / "mine.rules").unlink()
    assert pickle.loads(pickled).translate(["the dog"]) == ["el can"]


def test_blame_and_growth_parse_each_sentence_once(monkeypatch):
    import transect

    parsed, trees = [], Parser.trees
    monkeypatch.setattr(Parser, "trees", lambda self, s: parsed.extend(s) or trees(self, s))
    reference = (EXAMPLE / "reference.zh").read_text("utf-8").splitlines()
    transect.blame(EXAMPLE / "office", SOURCE, reference)
    transect.growth(EXAMPLE / "office", SOURCE, reference, steps=5, hold_out=0)
    assert parsed == SOURCE * 2
