import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import transect as api
from transect import TransectError

SOURCES = ["It costs $50.", "Hello, {name}!", "=1+1 is 100% right", "Good morning."]
OUTPUTS = ["Es kostet 15 $.", "Hallo, {Name}!", "=1+1 ist völlig richtig", "Guten Morgen."]


@pytest.fixture
def check(transect, write, tmp_path):
    write("en.txt", SOURCES)
    write("de.txt", OUTPUTS)
    files = ["-s", "en.txt", "--system", "de.txt", "--langs", "en-de"]
    return lambda *more, status=1: transect("check", *files, *more, status=status, cwd=tmp_path)


def test_people_see_the_place_and_the_marked_words(check):
    printed = check().stdout
    assert "de.txt:1: error [number] The amount “$50” became “15 $”.\n" in printed
    assert "  source: It costs ⟦$50⟧.\n  output: Es kostet ⟦15 $⟧.\n" in printed
    assert printed.endswith("2 errors and 1 warning in 4 translations.\n")


def test_json(check):
    [system] = check("--json").json["systems"]
    assert (system["name"], system["checked"]) == ("de", 4)
    assert (system["terms"]["expected"], system["terms"]["found"]) == (0, 0)
    assert system["per_1000"]["any"]["value"] == 500
    first = system["findings"][0]
    assert [first[key] for key in ("segment", "id", "kind", "severity")] == [
        1,
        None,
        "number",
        "error",
    ]
    assert first["spans"][0] == {"side": "source", "start": 9, "end": 12, "text": "$50"}


def test_the_table_junit_and_annotations(check, tmp_path):
    printed = check("--table", "t.csv", "--junit", "j.xml", "--github").stdout.splitlines()
    assert printed[0].startswith(
        "::error file=de.txt,line=1,title=number%3A de.txt%3A1::The amount"
    )
    assert printed[2].startswith("::warning ") and "⟦100⟧%25 right%0Aoutput" in printed[2]
    assert not any("not shown" in line for line in printed)

    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [row["marked_in_source"] for row in rows] == ["$50", "{name}", "100"]
    assert rows[2]["source"].startswith("'=")

    suite = etree.parse(tmp_path / "j.xml").find("testsuite")
    assert (suite.get("failures"), len(suite)) == ("2", int(suite.get("tests")))
    assert [each.get("type") for each in suite.iter("failure")] == ["number", "placeholder"]


def test_kinds_can_be_switched_off_or_regraded(check):
    found = check("--severity", "number=off,placeholder=warning", "--json", status=0).json
    assert [f["kind"] for f in found["systems"][0]["findings"]] == ["placeholder"]
    assert found["notes"] == ["Switched off: number."]
    assert "--severity names 'numbers'" in check("--severity", "numbers=off", status=2).stderr


def test_with_a_baseline_only_new_findings_fail(check, write):
    assert "--update-baseline" in check("--baseline", "ok.json", status=2).stderr
    check("--baseline", "ok.json", "--update-baseline", status=0)
    # Lines move, an unmarked word changes, and one wrong amount becomes another.
    write("en.txt", ["Bye.", *SOURCES])
    write("de.txt", ["Tschüss.", "Es kostet 16 $.", "Hi, {Name}!", *OUTPUTS[2:]])
    [system] = check("--baseline", "ok.json", "--json").json["systems"]
    assert (system["accepted"], [f["segment"] for f in system["findings"]]) == (2, [2])


def test_one_systems_baseline_does_not_excuse_another(tmp_path):
    path = tmp_path / "ok.json"
    api.check({"a": OUTPUTS, "b": SOURCES}, SOURCES, baseline=path, update_baseline=True)
    checks = api.check({"a": OUTPUTS, "b": OUTPUTS}, SOURCES, baseline=path)
    assert [bool(system.errors) for system in checks.systems] == [False, True]


def test_a_file_that_is_no_baseline_is_never_replaced(write):
    path = write("package.json", json.dumps({"name": "app"}))
    with pytest.raises(TransectError, match="is not a baseline"):
        api.check(OUTPUTS, SOURCES, baseline=path, update_baseline=True)
    assert json.loads(path.read_text()) == {"name": "app"}


def test_a_live_system_is_run_and_checked():
    checks = api.check(sources=SOURCES, systems={"live": lambda _: OUTPUTS}, langs="en-de")
    assert [finding.kind for finding in checks.by_name["live"].errors] == ["number", "placeholder"]


def test_processes_find_the_same():
    one, two = (api.check(OUTPUTS * 600, SOURCES * 600, langs="en-de", jobs=n) for n in (1, 2))
    assert one == two and len(two.systems[0].errors) == 1200


_PIECES = st.lists(
    st.sampled_from(
        [*"{}<>%$@&`*/:.,!1905 \n\x07İß万。“", "plural", "{n, plural,", "pm", " ab ", "Note"]
    )
    | st.characters(codec="utf-8"),
    max_size=25,
).map("".join)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(_PIECES, _PIECES, _PIECES), min_size=1, max_size=12),
    st.sampled_from(["en-de", "zh-en", None]),
)
def test_any_text_gives_spans_within_it_and_a_message_on_one_line(rows, langs):
    sources, outputs, references = map(list, zip(*rows, strict=True))
    checks = api.check(outputs, sources, references={"r": references}, langs=langs)
    for finding in checks.systems[0].findings:
        assert "\n" not in finding.message
        assert all(0 <= s.start < s.end <= len(getattr(finding, s.side)) for s in finding.spans)
    assert checks.to_text()
