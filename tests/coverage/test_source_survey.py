"""An evaluation parses a source once, however often it is run."""

import pytest

import transect
from transect.language.parser import Parser
from transect.language.parser_model import ENGLISH_MODEL, locate_model
from transect.methods.coverage.source_survey import survey_source

SOURCES = ["The cat that we saw has been fed.", "", "Is it raining? Take a coat."]


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    """The segments that reach the parser, with a cache that holds only the model."""
    models = tmp_path / "cache/models"
    models.mkdir(parents=True)
    (models / f"{ENGLISH_MODEL}-3.8").symlink_to(locate_model(ENGLISH_MODEL))
    monkeypatch.setenv("TRANSECT_CACHE", str(models.parent))
    seen, trees = [], Parser.trees
    monkeypatch.setattr(
        Parser, "trees", lambda self, texts: trees(self, seen.extend(texts) or texts)
    )
    return seen


def coverage(sources, out):
    survey_source.cache_clear()  # as in a new process
    result = transect.evaluate({"a": sources}, sources, sources=sources, langs="en-de", out=out)
    return result.to_data()["coverage"]


def test_a_second_run_parses_nothing_and_reports_the_same(parsed, tmp_path):
    assert coverage(SOURCES, tmp_path / "first") == coverage(SOURCES, tmp_path / "second")
    assert parsed == SOURCES


def test_what_is_restored_equals_what_was_surveyed(parsed):
    surveys = [survey_source(tuple(SOURCES), ENGLISH_MODEL, 1, save) for save in (False, True)]
    assert surveys[0] == surveys[1]


def test_an_edited_source_is_parsed_again(parsed, tmp_path):
    edited = [SOURCES[0].replace("has been", "had been"), *SOURCES[1:]]
    coverage(SOURCES, tmp_path / "report")
    coverage(edited, tmp_path / "report")
    assert parsed == SOURCES + edited


def test_a_call_that_writes_no_report_keeps_no_text(parsed, tmp_path):
    coverage(SOURCES, None)
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["models"]
