import pytest
from hypothesis import given
from hypothesis import strategies as st

from transect.language.sentences import join_sentences, split_sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Smith paid $3.50 in the U.S. today.", "Was it 😀 enough?", "No!"]),
        ("en", ['He said, "It rains.', 'We stay."', '"Why?" she asked.', "(Nobody knew.)"]),
        ("en", ["1. Open example.com/a.b now.", "It isn't there. 🙂"]),
        ("deu", ["Das ist z.B. gut.", "„Wirklich.“", "Ja."]),
        ("zh-Hant", ["下雨了。", "他說：「我們留下。」", "好嗎？"]),
        ("hi", ["बारिश हो रही है।", "हम रुकेंगे।"]),
        (None, ["12."]),
        ("xx", []),
    ],
)
def test_sentences_are_split_and_joined(language, sentences):
    text = ("" if language == "zh-Hant" else " ").join(sentences)
    assert split_sentences(text, language) == sentences
    assert join_sentences(sentences) == text


@given(st.text(" \n\t.!?。\"'()“”aA1😀中\u2028"))
def test_no_text_is_lost(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


def test_a_long_text_is_split_like_a_short_one():
    sentences = ["Dr. Smith came home.", "Was it late?"] * 1000
    assert split_sentences(" ".join(sentences), "en") == sentences
    assert split_sentences("下雨了。" * 3000, "zh") == ["下雨了。"] * 3000
