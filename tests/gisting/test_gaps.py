from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.sizes import short_and_long
from transect import TransectError, load_pair
from transect.language.conllu import read_conllu
from transect.language.parser import Parser
from transect.methods.gisting import words
from transect.methods.gisting.gaps import by_rarity, choose_gaps, cut, gap_count, room_apart
from transect.methods.gisting.words import Word


def content(finder, text):
    return [text[word.start : word.end] for word in finder.find([text])[0] if word.is_content]


def listed(language):
    return words.by_stop_words(language, *words.default_stop_words([], language))


@given(st.lists(st.booleans(), min_size=1, max_size=40), st.integers(0, 99), st.booleans())
def test_gaps_are_the_right_number_of_content_words_and_nest(classes, seed, apart):
    text = " ".join(f"{n:02}" for n in range(len(classes)))
    found = [Word(3 * n, 3 * n + 2, is_content) for n, is_content in enumerate(classes)]
    densities, positions = [0.1, 0.3, 0.5], {n for n, each in enumerate(classes) if each}
    assume(positions and (not apart or gap_count(len(positions), 0.5) <= room_apart(positions)))

    chosen = choose_gaps(text, found, densities, seed, apart=apart)
    assert chosen == choose_gaps(text, found, densities, seed, apart=apart)
    assert set(chosen[0]) <= set(chosen[1]) <= set(chosen[2])
    for gaps, density in zip(chosen, densities, strict=True):
        assert len(gaps) == 1 or abs(len(gaps) - density * len(positions)) <= 0.5 + 1e-9
        assert gaps and all(gap.is_content for gap in gaps)
        assert not apart or all(b.start - a.end > 1 for a, b in pairwise(gaps))
        pieces, keys = cut(text, gaps)
        assert "".join(a + b for a, b in zip(pieces, [*keys, ""], strict=True)) == text


def test_random_gaps_favour_no_word():
    found = [Word(n, n + 1, True) for n in range(5)]
    counts = Counter(choose_gaps("abcde", found, [0.2], seed)[0][0] for seed in range(2000))
    assert all(340 < counts[word] < 460 for word in found)


def test_the_rarest_words_go_first():
    text, corpus = "Dogs chase zebras", ["Dogs chase cats.", "dogs chase balls!", "Zebras"]
    found = listed("de").find([text])[0]
    rarity = by_rarity(words.count_words(corpus, "en"))
    assert {cut(text, choose_gaps(text, found, [0.2], s, rarity)[0])[1][0] for s in range(9)} == {
        "zebras"
    }


def test_english_goes_by_parts_of_speech():
    text = "Anna's well-known can of beans didn't cost 5 dollars at www.example.org, we can say."
    assert content(words.by_parser("en", Parser()), text) == [
        *("Anna", "well-known", "can", "beans", "cost", "dollars", "say")
    ]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "他们在北京的大学学习历史。", ["北京", "大学", "学习", "历史"]),
        ("ja", "彼は東京の大学で歴史を勉強している。", ["東京", "大学", "歴史", "勉強"]),
    ],
)
def test_chinese_and_japanese_are_cut_into_words(language, text, expected):
    assert words.guess_language([text]) == language
    assert content(words.by_segmenter(language), text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’hôpital d'Évry ferme en 2020.", ["hôpital", "Évry", "ferme"]),
        ("ar", "ذهب الطالبُ إلى المدرسة، في الصباح.", ["ذهب", "الطالبُ", "المدرسة", "الصباح"]),
        ("hi", "किताब मेज़ पर है।", ["किताब", "मेज़"]),
    ],
)
def test_stop_words_serve_other_languages(language, text, expected):
    assert content(listed(language), text) == expected


def test_a_pairs_analyser_knows_what_a_stop_list_gets_wrong(program):
    program("apertium")
    text, stop_words = "El trabajo de Zxqvy lleva tiempo.", words.default_stop_words([], "es")[1]
    finder = words.by_analyser("es", "spa-eng", load_pair("spa-eng"), stop_words)
    assert content(finder, text) == ["trabajo", "Zxqvy", "lleva", "tiempo"]
    assert content(listed("es"), text) == ["Zxqvy"]


def test_a_language_with_no_list_loses_its_commonest_words():
    texts = ["Mae y ci yn rhedeg", "Mae y gath yn cysgu", "Mae y plant yn canu heddiw eto nawr"]
    basis, stop_words = words.default_stop_words(texts, "cy")
    assert (stop_words, "2 commonest" in basis) == ({"mae", "y"}, True)


def test_text_that_cannot_be_cut_is_refused():
    with pytest.raises(TransectError, match="cannot cut Thai"):
        words.require_word_boundaries(["ฉันชอบกินข้าวผัดกับไก่ทอดทุกวัน"])


@given(st.text(), st.sampled_from(["zh", "ja", "de"]))
def test_any_text_gives_words_in_order(text, language):
    finder = listed(language) if language == "de" else words.by_segmenter(language)
    edges = [edge for word in finder.find([text])[0] for edge in (word.start, word.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@short_and_long(
    "language, treebank, count, precision",
    ("en", "UD_English-PUD/en_pud", 50, 0.95),
    ("en", "UD_English-PUD/en_pud", None, 0.97),
    ("zh", "UD_Chinese-PUD/zh_pud", None, 0.85),
)
def test_content_words_agree_with_a_treebank(data, language, treebank, count, precision):
    finder = words.by_parser("en", Parser()) if language == "en" else words.by_segmenter("zh")
    right = total = 0
    for sentence in list(read_conllu(data / f"ud/{treebank}-ud-test.conllu"))[:count]:
        tokens = zip(sentence.pos, sentence.forms, sentence.spaces, strict=True)
        tags = [pos for pos, form, space in tokens for _ in form + space]
        for word in finder.find([sentence.text])[0]:
            total += word.is_content
            right += word.is_content and bool(
                {"NOUN", "PROPN", "VERB", "ADJ", "ADV"} & set(tags[word.start : word.end])
            )
    print(f"{language}: {right:,} of {total:,} are open-class")
    assert right / total > precision


@pytest.mark.accept
@pytest.mark.parametrize("model", ["distilbert/distilbert-base-uncased", "distilbert/distilgpt2"])
def test_a_language_model_blanks_what_it_cannot_guess(model):
    from transect.methods.gisting.surprisal import by_language_model

    text = "The president of the United States ate a trombone."
    found = listed("en").find([text])[0]
    (gaps,) = choose_gaps(text, found, [0.4], 0, by_language_model(model))
    assert cut(text, gaps)[1] == ["ate", "trombone"]


def test_a_language_with_few_stop_words_is_still_recognised():
    arabic = [
        "ذهب الطالب الجديد إلى المدرسة الكبيرة صباحا",
        "قرأت البنت كتابا طويلا عن تاريخ المدينة",
    ]
    assert words.guess_language([*arabic, "هذا القطار السريع الذي وصل متأخرا"]) == "ar"
    assert words.guess_language(["Zorblat vimmik quandor plesh"]) == ""


def test_a_soft_hyphen_does_not_leave_half_a_word_to_blank():
    finder = words.by_stop_words("de", "", {"das"})
    assert content(finder, "Das Kranken\u00adhaus schließt.") == ["schließt"]
