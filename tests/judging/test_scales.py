"""Reading answers, and the words that judges see."""

import re
from contextlib import suppress
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transect import TransectError
from transect.judging.interface import INTERFACES, interface_words
from transect.judging.scales import COMPREHENSION, GRAMMAR, RATING_WITH_SPANS, YES_NO
from transect.judging.scales import SCALES as EVERY_SCALE
from transect.judging.spans import markable_words, typed_spans
from transect.language.scripts import text_direction
from transect.metrics.mqm import WMT_TYPOLOGY
from transect.web.enrolment_pages import CLOSED, REPLACED, WITHDRAWN

SCALES = YES_NO, COMPREHENSION, GRAMMAR, RATING_WITH_SPANS
TEXT = "the cat saw the other cat"
TASK, SEVERITIES = {"source": "a b", "output": TEXT, "extra": {}}, ["minor", "major"]


@pytest.mark.parametrize(
    ("scale", "typed", "value"),
    [
        (COMPREHENSION, "Middling", 5),
        (COMPREHENSION, "10", 10),
        (COMPREHENSION, "Schlecht", 0),
        (YES_NO, "是", 1),
        (YES_NO, "Sí", 1),
        (GRAMMAR, "0,5", 0.5),
        (RATING_WITH_SPANS, "٨٥", 85),
        (RATING_WITH_SPANS, "７０", 70),
    ],
)
def test_an_answer_as_typed(scale, typed, value):
    assert scale.read({"answer": typed}, TASK).value == value


def test_errors_typed_into_a_sheet():
    spans = typed_spans("Major #2: the; minor: saw\nmajor: [missing]", TASK, SEVERITIES)
    assert [tuple(span.values()) for span in spans] == [
        (12, 15, "major"),
        (8, 11, "minor"),
        (25, 25, "major"),
    ]
    with pytest.raises(TransectError, match=r"'cat' 2 times\. Say which"):
        typed_spans("minor: cat", TASK, SEVERITIES)


pieces = st.sampled_from(["minor", "major", ":", "#", "2", "cat", "|", "[", "]", ",", '"', " "])
noise = st.lists(pieces | st.text(max_size=3)).map("".join)


@given(st.sampled_from(SCALES), noise | st.just("50"), st.sampled_from(["spans", "errors"]), noise)
def test_any_fields_give_an_answer_in_range_or_an_error(scale, answer, field, marks):
    with suppress(TransectError):
        value = scale.read({"answer": answer, field: marks}, TASK).value
        assert scale.bounds[0] <= value <= scale.bounds[1]


def test_words_to_mark():
    text = "Él 👩‍🔬 说话 مَرْحَبًا, 한국어"
    words = [text[start:end] for _, start, end in markable_words(text)]
    assert words == ["Él", "👩‍🔬", "说", "话", "مَرْحَبًا", ",", "한국어"]


def test_direction_follows_most_words():
    assert text_direction("BBC تقول إن الطبيب وصل") == "rtl"
    assert text_direction("The word مرحبا is a greeting") == "ltr"


@pytest.mark.parametrize("language", INTERFACES[1:])
def test_every_phrase_is_translated(language):
    templates = files("transect.web").joinpath("templates").rglob("*.html")
    phrases = {
        p
        for t in templates
        for _, p in re.findall(r"""\bt\((["'])((?:(?!\1).)+)\1\)""", t.read_text())
    }
    for scale in EVERY_SCALE.values():
        phrases |= {scale.title, scale.question, scale.sheet_guidance, *scale.guidance} - {""}
    phrases |= {part for category in WMT_TYPOLOGY.weights for part in category.split("/")}
    phrases |= {*WMT_TYPOLOGY.severities, CLOSED, REPLACED, WITHDRAWN}
    words = interface_words(language)
    assert not phrases - words.keys()
    for english, translated in words.items():
        assert sorted(re.findall("{.*?}", english)) == sorted(re.findall("{.*?}", translated))
