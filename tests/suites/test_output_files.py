"""Files of a suite's outputs that could be misread."""

from pathlib import Path

import pytest

from transect import TransectError, run_suite
from transect.corpus.text import read_segments

EXAMPLES = Path(__file__).parents[2] / "examples/suite"


def test_a_file_that_slips_is_refused(write):
    lines = read_segments(EXAMPLES / "new.de")
    with pytest.raises(TransectError, match=r"From line 1 .* slipped is 1 line early"):
        run_suite(EXAMPLES / "en-de.csv", [write("slipped.de", [*lines[1:], "x"])])


def test_a_column_of_names_is_no_system(write):
    table = write("long.csv", "id,system,hypothesis\n001,mine,Er gab ihr ein Geschenk.\n")
    assert [each.name for each in run_suite(EXAMPLES / "en-de.csv", outputs=table).systems] == [
        "mine"
    ]
