import pytest

from transect import TransectError

SMALL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SOURCES = ["The museum opens its new wing to visitors early next spring."] * 2
OUTPUTS = [
    "Das Museum öffnet seinen neuen Flügel im nächsten Frühjahr für Besucher.",
    "Der Minister lehnte gestern jede Erhöhung der Steuern auf Benzin ab.",
]


def test_it_finds_fluent_text_that_says_something_else(kinds):
    assert kinds(SOURCES[1], OUTPUTS[1]) == []
    assert kinds(SOURCES[0], OUTPUTS[0], encoder=SMALL) == []
    assert kinds(SOURCES[1], OUTPUTS[1], encoder=SMALL) == ["error addition"]


def test_a_missing_model_is_named(kinds):
    with pytest.raises(TransectError, match="no/such/folder is no folder"):
        kinds(SOURCES[0], OUTPUTS[0], encoder="no/such/folder")


@pytest.mark.accept
def test_the_bare_flag_takes_the_default_model(transect, write):
    files = ["-s", write("en.txt", SOURCES), "--system", write("de.txt", OUTPUTS)]
    found = transect("check", *files, "--encoder", "--json", status=1).json["systems"][0]
    assert (found["findings"][0]["segment"], found["findings"][0]["kind"]) == (2, "addition")
