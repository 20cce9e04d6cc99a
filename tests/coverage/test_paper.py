"""Guessoum and Zantout's Table 1, equivalence examples and equations."""

import numpy as np
import pytest

from transect.methods.coverage.choosing_sentences import TestSentence
from transect.methods.coverage.database import Database, Entry
from transect.methods.coverage.grammatical import Design
from transect.methods.coverage.unfolding import Level

TABLE_1 = {
    "He is walking.": "pronoun (3, sing., masc.) + aux. (present, 3, sing.) + "
    "verb (present, prog.) : active voice",
    "He was walking.": "pronoun (3, sing., masc.) + aux. (past, sing.) + verb (past, prog.) : "
    "active voice",
    "John laughed.": "proper_noun (sing.) + verb (past, simple) : active voice",
    "John found a key.": "proper_noun (sing.) + verb (past, simple) + det. (sing.) + "
    "noun (sing.) : active voice",
    "You can see the house.": "pronoun (2) + modal + verb (infinitive) + det. + noun (sing.) : "
    "active voice",
    "I will have seen the house.": "pronoun (1, sing.) + modal (future) + aux. (infinitive) + "
    "verb (future, perfect) + det. + noun (sing.) : active voice",
    "My hat will be hidden in the drawer.": "possessive_pronoun (1, sing.) + noun (sing.) + "
    "modal (future) + aux. (infinitive) + verb (future, simple) + prep. + det. + noun (sing.) : "
    "passive voice",
    "Whose books did you find?": "wh-determiner + noun (plural) + aux. (past) + pronoun (2) + "
    "verb (past, simple) : active voice",
    "The men we saw at the store are intelligent.": "det. + noun (plural) + pronoun (1, plural) + "
    "verb (past, simple) + prep. + det. + noun (sing.) + aux. (present, simple, plural) + "
    "adjective : active voice",
}
MEN = "The men we saw at the exhibition are intelligent."
TOYS = "The toys they bought in the supermarket are interesting."
OTHERS = [
    "The men whom we saw at the exhibition are intelligent.",
    "The lions that ate the horse were hungry.",
    "The toys we took from the supermarket to the car are expensive.",
]


@pytest.mark.parametrize("sentence", TABLE_1)
def test_table_1(unfold, sentence):
    assert unfold(sentence, "features").structures == (TABLE_1[sentence],)


def test_the_two_equivalent_sentences_agree_but_for_person(unfold):
    assert unfold(MEN, "sentence").structures == unfold(TOYS, "sentence").structures
    assert unfold(MEN, "features").structures != unfold(TOYS, "features").structures


@pytest.mark.parametrize("other", OTHERS)
def test_the_three_others_differ(unfold, other):
    assert unfold(other, "sentence").structures != unfold(MEN, "sentence").structures


@pytest.fixture
def database():
    """Ten clauses of four structures: 5, 3, 1 and 1."""
    active, passive = ("active-voice",), ("passive-voice",)
    entries = Entry(active, 5), Entry(passive, 3), Entry(active, 1), Entry(passive, 1)
    return Database(Level.CLAUSE, structures=dict(zip("abcd", entries, strict=True)))


def coverage(database, structures, credits):
    sentences = [TestSentence(name, f"Sentence {at}", ()) for at, name in enumerate(structures)]
    return Design(database, sentences).coverage(np.array(credits), ["output"] * len(credits))


def test_e2_and_good_turing(database):
    assert database.weights() == {"a": 0.5, "b": 0.3, "c": 0.1, "d": 0.1}
    assert database.unseen_share() == 2 / 10


def test_e1_and_e3(database):
    found = coverage(database, "abcd", [1, 0.5, 0, 1])
    assert found.method_1.value == pytest.approx((1 + 0.5 + 0 + 1) / 4)
    assert found.method_2.value == pytest.approx(0.5 * 1 + 0.3 * 0.5 + 0.1 * 0 + 0.1 * 1)
    assert found.method_2.low < 0.5 and found.method_2.high > 0.9  # four sentences show little


def test_only_a_verdict_on_every_occurrence_gives_an_exact_figure(database):
    found = coverage(database, "aaaaabbbcd", [1] * 8 + [0, 0]).method_2
    assert found.low == found.high == pytest.approx(0.8)


def test_table_3_and_costs(database):
    found = coverage(database, "abcd", [1, 0.5, 0, 1])
    by_class = {each.name: each for each in found.classes}
    assert len(by_class) == 11
    assert by_class["passive-voice"].method_1.value == pytest.approx((0.5 + 1) / 2)
    assert by_class["passive-voice"].method_2.value == pytest.approx((3 * 0.5 + 1) / 4)
    assert by_class["wh-question"].method_2.value is None
    costs = [(each.structure, each.cost) for each in found.failing]
    assert costs == [("b", pytest.approx(0.15)), ("c", pytest.approx(0.1))]


def test_a_structures_sentences_share_its_weight(database):
    found = coverage(database, "aabcd", [1, 0, 1, 1, 1])
    assert found.method_2.value == pytest.approx(0.5 * 0.5 + 0.5)
    assert found.method_1.value == pytest.approx(3.5 / 4)


def test_an_untestable_structure_may_pass_or_fail(database):
    found = coverage(database, "acd", [1, 0, 1]).method_2
    assert found.value == pytest.approx(0.6 / 0.7)
    assert found.unreached == pytest.approx(0.3) and found.low < 0.6 and found.high > 0.9


def test_an_unjudged_structure_is_neither_pass_nor_failure(database):
    found = coverage(database, "abcd", [1, 1, np.nan, np.nan]).method_2
    assert found.value == 1 and 0.3 < found.low < 0.8
    assert coverage(database, "abcd", [np.nan] * 4) is None
