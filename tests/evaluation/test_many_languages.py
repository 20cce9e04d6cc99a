"""Patterns that stand for many test sets, and their summary page."""

import json
import random
import shutil

import pytest

from transect import TransectError, evaluate_project
from transect.evaluation.patterns import expand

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


def test_no_other_system_stands_in_for_a_missing_baseline(project):
    shutil.copytree(project / "outputs/v9", project / "outputs/a")
    (project / "outputs/v9/en-fr.txt").unlink()
    found = evaluate_project(project)
    assert not any(standing.worse for standing in found.rows())
    assert "Nothing was compared on en-fr." in found.to_text()


def test_a_slip_is_named_on_the_summary(project, write):
    lines = (project / "outputs/v9/en-de.txt").read_text().splitlines()
    write("outputs/v10/en-de.txt", [*lines[1:], "x"])
    found = evaluate_project(project, fail_if_worse=False)
    assert "en-de: From line 1 " in found.to_text()
    assert [s.testset for s in found.rows() if s.worse] == ["en-fr"]


def test_a_recorded_run_gates_a_project_or_says_why_not(project, write):
    write("transect.toml", f'{PROJECT}source = "source.txt"\nskip = "coverage"')
    write("source.txt", [f"Sentence {number}" for number in range(80)])
    evaluate_project(project, record="old")
    shutil.rmtree(project / "outputs/v9")
    write("references/en-de.txt", (project / "outputs/v10/en-de.txt").read_text())
    found = evaluate_project(project, against="old:v9", baseline_system="v10")
    assert {failure[:10] for failure in found.gate_failures} == {"en-fr: v10"}
    assert "en-de: The references have changed" in found.to_text()
    write("transect.toml", 'reference = "references/en-de.txt"\nsystem = "outputs/v10/en-de.txt"')
    evaluate_project(project, record="unnamed")
    write("transect.toml", PROJECT)
    with pytest.raises(TransectError, match="none of these test sets"):
        evaluate_project(project, against="unnamed", baseline_system="v10")


@pytest.mark.parametrize("joint", ["-", "_", ".", "/"])
def test_names_and_languages_in_one_path(write, joint, monkeypatch):
    for system in ("my-model_v2", "reference"):
        for langs in ("en-pt-BR", "eng_Latn-por_Latn"):
            monkeypatch.chdir(write("root.txt", "").parent)
            write(f"{system}{joint}{langs}.txt", ["a"])
    files = {"reference": [f"reference{joint}{{langs}}.txt"]}
    found = expand({"": {**files, "system": [f"{{system}}{joint}{{langs}}.txt"]}}).test_sets
    assert {name: [s.partition("=")[0] for s in own["system"]] for name, own in found.items()} == {
        "en-pt-BR": ["my-model_v2"],
        "eng_Latn-por_Latn": ["my-model_v2"],
    }


def test_score_takes_patterns_too(transect, project):
    files = ["outputs/{system}/{langs}.txt", "-r", "references/{langs}.txt", "-m", "chrf"]
    found = transect("score", *files, "--json", cwd=project).json["testsets"]
    evaluated = evaluate_project(project)
    for name in PAIRS:
        assert found[name]["systems"] == evaluated[name].to_data()["systems"]
    rows = transect("score", *files, cwd=project).stdout.splitlines()
    assert [row.split()[0] for row in rows if row.startswith("en-") and "*" in row] == ["en-fr"]
