"""What keeps a learner from taking rules that only fit its corpus by chance."""

from tests.rulebase.toy import ToyEngine
from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.rule_testing import keep_what_helps


def kept(rules, pairs, origins):
    corpus = Corpus.of(pairs, None)
    return keep_what_helps(ToyEngine(rules).prepare(corpus.sources), corpus, origins)


def sentences(word, translations):
    return [(f"{word} one two n{n}", f"{text} one two n{n}") for n, text in enumerate(translations)]


def test_the_sentence_that_suggested_a_rule_is_no_evidence_for_it():
    assert not kept("bilingual a -> right", sentences("a", ["right"]), {0: 0})
    assert kept("bilingual a -> right", sentences("a", ["right"] * 2), {0: 0})[0].helped == 1


def test_a_gain_that_chance_could_give_is_not_enough():
    rule, origins = "bilingual left -> west", {0: None}
    assert not kept(rule, sentences("left", ["west"] * 5 + ["left"] * 4), origins)
    assert kept(rule, sentences("left", ["west"] * 8 + ["left"]), origins)


def test_of_two_rules_that_fix_the_same_words_one_is_kept():
    rules = "bilingual a -> right\npolish a -> right"
    assert len(kept(rules, sentences("a", ["right"] * 4), {0: None, 1: None})) == 1


def test_no_translation_of_a_held_out_sentence_is_learned_from():
    pairs = [(f"Sentence {n}{end}", f"target {n}{end}") for n in range(1200) for end in ".!"]
    training, held_out = Corpus.of(pairs, None).split(seed=0)
    numbers = [{source[9:-1] for source in part.sources} for part in (training, held_out)]
    assert (len(numbers[0]), len(numbers[1])) == (1140, 60)
    assert numbers[0].isdisjoint(numbers[1])
