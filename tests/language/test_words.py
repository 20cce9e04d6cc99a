import pytest

from transect.language.words import COMMON_WORD, WORD, WORD_PART, whole_words


def test_a_word_keeps_its_vowel_signs_hyphens_and_apostrophes():
    text = "किताब, well-known l’eau 3"
    assert WORD.findall(text) == ["किताब", "well-known", "l’eau", "3"]
    assert WORD_PART.findall(text) == ["किताब", "well", "known", "l", "eau", "3"]
    assert COMMON_WORD.findall("Ana saw BBC-ek at a.org, didn't she?") == ["saw", "at", "she"]


@pytest.mark.parametrize(
    ("text", "spans"), [("Du, Duell und Du", [(0, 2), (14, 16)]), ("是Du的", [(1, 3)]), ("", [])]
)
def test_a_word_is_not_found_inside_another(text, spans):
    assert whole_words(text, "Du") == spans
