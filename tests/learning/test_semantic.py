"""Learning for a small English-Spanish pair whose faults are known, and for `eng-zho`."""

import itertools
import json

import pytest

from transect import TransectError, learn_rules, load_pair, score
from transect.corpus.text import read_segments

RULES = """\
%basic
%order left subject before * after adjective object right
the = el
play = toca
see = ve
look = mira
after = tras
red = rojo
%level transfer
:nsubj -> >subject
:dobj|:pobj -> >object
"""
PEOPLE = {"boy": "chico", "doctor": "médico", "king": "rey", "farmer": "granjero"}
THINGS = {"piano": "piano", "violin": "violín", "drum": "tambor"}


def sentences(people):
    for (who, quien), (what, que) in itertools.product(people.items(), THINGS.items()):
        yield f"The {who} plays the {what}.", f"El {quien} toca el {que}."
        yield f"The {who} sees the red {what}.", f"El {quien} ve el {que} rojo."
        yield f"The {who} looks after the {what}.", f"El {quien} cuida el {que}."
    for who, quien in people.items():
        yield f"The {who} plays tennis.", f"El {quien} juega tenis."


@pytest.fixture
def base(write):
    words = {**PEOPLE, **THINGS, "teacher": "maestro"}
    write("base/a.rules", "".join(f"{a} = {b}\n" for a, b in words.items()))
    write("base/b.rules", RULES)
    return write("base/pair.toml", 'languages = "eng-spa"\n').parent


def test_words_senses_idioms_and_order_carry_over_to_new_sentences(base, tmp_path):
    learned = learn_rules(base, tmp_path / "more", corpora=[list(sentences(PEOPLE))])
    pair = load_pair(tmp_path / "more")
    sources, expected = zip(*sentences({"teacher": "maestro"}), strict=True)
    assert load_pair(base).translate(sources) != pair.translate(sources) == list(expected)
    added = [rule for rule in pair.rules if rule.id.startswith("learned")]
    assert len(added) == learned.rules < 10
    assert not any(rule.basic for rule in added)


def test_the_chosen_metric_judges_the_rules(base, tmp_path):
    def words_right(sources, outputs, references):
        pairs = zip(outputs, references, strict=True)
        return [len(set(output.split()) & set(reference.split())) for output, reference in pairs]

    corpora = [list(sentences(PEOPLE))]
    assert learn_rules(base, tmp_path / "a", corpora=corpora, metric=words_right).rules > 0
    indifferent = learn_rules(
        base, tmp_path / "b", corpora=corpora, metric=lambda s, o, r: [1] * len(o)
    )
    assert indifferent.rules == 0


def test_one_sentence_is_no_evidence_however_often_it_is_repeated(base, tmp_path):
    corpus = [("The boy sees the piano.", "El chico rompe el piano.")]
    corpus += [("the boy sees the piano", "el chico rompe el piano"), *corpus * 5]
    assert learn_rules(base, tmp_path / "more", corpora=[corpus]).rules == 0


def test_a_content_word_is_never_dropped(base, tmp_path):
    corpus = [(source, target.replace(" rojo", "")) for source, target in sentences(PEOPLE)]
    learn_rules(base, tmp_path / "more", corpora=[corpus])
    assert "rojo" in load_pair(tmp_path / "more").translate(["The teacher sees the red drum."])[0]


def test_the_corpus_chooses_among_glosses_and_known_words_stay(transect, base, write, tmp_path):
    words = write("words.tsv", ["bat\tmurciélago, bate", "cat\tgato; minino", "king\tmonarca"])
    corpus = write("tatoeba.tsv", ["The boy sees the bat.\tEl chico ve el bate.\tCC-BY"])
    arguments = ["--dictionary", words, "--corpus", corpus, "-o", tmp_path / "more"]
    assert transect("pair", "learn", base, *arguments, "--json").json["rules"] == 2
    assert load_pair(tmp_path / "more").translate(["The king sees the bat.", "the cat"]) == [
        "El rey ve el bate.",
        "el gato",
    ]


def test_learning_again_keeps_what_is_there(base, write, tmp_path):
    learn_rules(base, tmp_path / "more", dictionaries=write("one.csv", "cat,gato\n"))
    (first,) = (tmp_path / "more").glob("*.rules")
    first.write_text("cat = minino\n")
    learn_rules(base, tmp_path / "more", dictionaries=write("two.csv", "cat,gato\ndog,perro\n"))
    assert load_pair(tmp_path / "more").translate(["cat", "dog"]) == ["minino", "perro"]
    with pytest.raises(TransectError, match="does not extend eng-zho"):
        learn_rules("eng-zho", tmp_path / "more", dictionaries=tmp_path / "two.csv")


def test_any_text_stays_text_in_a_rule(base, write, tmp_path):
    odd = ['a"b', "X", "#tag", "%basic", "c++", "-> x", "back\\slash", "A", "@x", "{y}"]
    words = write("odd.json", json.dumps({word: word for word in odd}))
    assert learn_rules(base, tmp_path / "more", dictionaries=words).rules == len(odd)
    assert len(load_pair(tmp_path / "more").rules) == len(load_pair(base).rules) + len(odd)


def test_swapped_columns_are_an_error(base, tmp_path):
    swapped = [pair[::-1] for pair in sentences(PEOPLE)]
    with pytest.raises(TransectError, match="look swapped"):
        learn_rules(base, tmp_path / "more", corpora=[swapped])
    assert not (tmp_path / "more").exists()


@pytest.mark.accept
def test_eng_zho_grows_from_ecdict_and_tatoeba(data, tmp_path):
    learned = learn_rules(
        "eng-zho",
        tmp_path / "more",
        dictionaries=data / "ecdict/words_frq_only.json",
        corpora=data / "tatoeba-eng-zho/train.tsv",
    )
    assert learned.rules >= 25_200
    pair = load_pair(tmp_path / "more")
    rows = [line.split("\t")[:2] for line in read_segments(data / "tatoeba-eng-zho/dev.tsv")]
    news = [read_segments(data / f"ntrex/newstest2019-{n}.txt") for n in ("src.eng", "ref.zho-CN")]

    def measure(sources, references, metric, tokenize):
        scores = score(pair.translate(sources), references, metrics=[metric], tokenize=tokenize)
        return scores.systems[0].scores[metric].value

    assert measure(*zip(*rows, strict=True), "bleu", "zh") >= 40
    assert measure(*zip(*rows, strict=True), "nist", "zh-words") >= 5.6
    assert measure(*news, "bleu", "zh") >= 12
