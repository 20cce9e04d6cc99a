"""Debian's pairs beside one Apertium process for each segment."""

import unicodedata

import pytest

from benchmarks.oracle import NEWER_PAIRS, agreement, runnable_directions, source_agreement
from benchmarks.texts import source_text
from transect.corpus.text import read_segments

MAIN = ["eu-en", "eu-es", "eng-spa", "spa-eng"]


@pytest.mark.parametrize("direction", ["eu-en", "eng-spa"])
def test_ntrex(installed, data, direction):
    expected = read_segments(data / "apertium" / "expected" / f"ntrex.{direction}.txt")
    assert installed(direction).translate(source_text(direction, 1997)[0]) == expected


@pytest.mark.parametrize("direction", MAIN)
def test_with_marks(installed, run, data, direction):
    (segment,), _ = source_text(direction, 1, skip=7)
    expected = run("apertium", direction, stdin=segment + "\n")
    assert installed(direction).translate([segment], marks=True) == [expected[:-1]]


def test_where_apertium_loses_or_moves_text(installed):
    english, basque = installed("eng-spa"), installed("eu-es")
    assert "Negó" in english.translate(["It is known.", "Zorblat denied the report."])[1]
    assert english.translate(["red", "car"]) == ["Rojo", "Automovilístico"]
    assert english.translate(["red\0car"]) == english.translate(["red car"])
    assert basque.translate(["aa bb@cc", "Hau etxea"])[1:] == basque.translate(["Hau etxea"])
    decomposed = unicodedata.normalize("NFD", "canción")
    assert installed("spa-eng").translate([decomposed], marks=True) == ["Song"]


@pytest.mark.accept
@pytest.mark.parametrize("marks", [False, True])
@pytest.mark.parametrize("direction", MAIN)
def test_main_directions(installed, data, direction, marks):
    installed(direction)
    assert len(agreement(direction, source_text(direction, 1997)[0], marks).differences) <= 1


@pytest.mark.accept
def test_most_of_debians_directions_match_with_no_program(data):
    found = (agreement(d, source_text(d, 200, 200)[0], alone=1) for d in runnable_directions())
    assert sum(not each.needs_programs and len(each.differences) <= 1 for each in found) >= 110


@pytest.mark.parametrize(
    ("direction", "lines"),
    [("fra-cat", 40), *(pytest.param(d, 1997, marks=pytest.mark.accept) for d in NEWER_PAIRS)],
)
def test_newer_pairs_from_source(installed, data, direction, lines):
    installed(direction)
    found = source_agreement(direction, source_text(direction, lines)[0])
    assert len(found.differences) <= 0.005 * lines
