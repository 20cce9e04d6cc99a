"""Patterns that stand for many test sets, and their summary page."""

import json
import random

import pytest

from transect import TransectError, evaluate_project

PAIRS = ("en-de", "en-fr", "en-pt-BR")
PROJECT = """\
reference = "references/{langs}.txt"
systems = "outputs/{system}/{langs}.txt"
baseline-system = "v9"
metrics = "chrf"
fail-if-worse = true
"""


def noisy(references, share, seed):
    chance = random.Random(seed)
    return [
        " ".join("x" if chance.random() < share else word for word in text.split())
        for text in references
    ]


@pytest.fixture
def project(write):
    references = [" ".join(f"w{n}x{k}" for k in range(12)) for n in range(80)]
    for seed, langs in enumerate(PAIRS):
        write(f"references/{langs}.txt", references)
        write(f"outputs/v9/{langs}.txt", noisy(references, 0.2, seed))
        write(f"outputs/v10/{langs}.txt", noisy(references, 0.5 if seed == 1 else 0.2, seed + 9))
    write("outputs/v9/README.txt", "Notes")
    return write("transect.toml", PROJECT).parent


def test_a_pattern_finds_every_pair_and_the_summary_names_the_worse_one(transect, project, page):
    done = transect("evaluate", "--json", "--markdown", "pr.md", cwd=project, status=1)
    assert list(done.json["testsets"]) == list(PAIRS)
    summary = done.json["summary"]
    assert summary == json.loads((project / "transect-report/results.json").read_text())
    worse = [(s["testset"], s["system"], s["worse"]) for s in summary["standings"] if s["worse"]]
    assert worse == [("en-fr", "v10", ["chrF"])]
    assert [failure[:10] for failure in summary["gate_failures"]] == ["en-fr: v10"]
    assert "README.txt" in summary["notes"][0]
    assert "**v10 does worse than v9 on 1 of 3 test sets.**" in (project / "pr.md").read_text()

    page.goto((project / "transect-report/report.html").as_uri())
    page.get_by_role("link", name="en-pt-BR").first.click()
    assert page.url.endswith("/en-pt-BR/report.html") and "Portuguese" in page.title()


def test_the_tests_allow_for_the_number_of_test_sets(project):
    def adjusted(*names):
        found = evaluate_project(project, names)["en-fr"]
        return found.scores.systems[1].scores["chrf"].p_adjusted

    assert adjusted() == pytest.approx(3 * adjusted("en-fr"), rel=1e-9, abs=0)


def test_missing_outputs_fail_a_gate_and_a_missing_baseline_is_named(project):
    (project / "outputs/v10/en-fr.txt").unlink()
    (project / "outputs/v9/en-de.txt").unlink()
    found = evaluate_project(project)
    assert found.gate_failures == ["en-fr: v10 has no outputs."]
    assert "en-de was not gated" in found.to_text()


def test_patterns_work_on_the_command_line_and_with_listed_languages(transect, project):
    files = ["-r", "references/{source}-{target}.txt", "--system", "a=outputs/v9/{langs}.txt"]
    done = transect("evaluate", *files, "--langs", "en-de,en-fr", "--json", cwd=project)
    assert [each["languages"]["target"] for each in done.json["testsets"].values()] == ["de", "fr"]


def test_a_pattern_that_fits_nothing_is_an_error(project):
    with pytest.raises(TransectError, match=r"no file fits absent/\{system\}"):
        evaluate_project(project, system="absent/{system}/{langs}.txt")
    with pytest.raises(TransectError, match="names v8, but no system"):
        evaluate_project(project, baseline_system="v8")
