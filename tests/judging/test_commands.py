"""`judge` and `serve` from the command line."""

import socket

import pytest

from tests.judging.helpers import SOURCES, SYSTEMS, fair, suite_rows
from transect.corpus.tables import read_table, write_table


@pytest.fixture
def run(transect, write, tmp_path):
    """Runs a command in a folder that holds the test set."""
    write("source.en", SOURCES)
    write("suite.csv", suite_rows())
    for name, lines in SYSTEMS.items():
        write(f"{name}.de", lines)
    return lambda command, **options: transect(*command.split(), cwd=tmp_path, **options)


BOTH = "--system sturdy.de --system wobbly.de"


def fill(path, opinion):
    rows = read_table(path, ["task"]).rows
    write_table(path, ["task", "answer"], [[r["task"], opinion(r["translation"])] for r in rows])


def test_human_scores_compare_like_a_metric(run, tmp_path):
    assert "Next: transect serve" in run(f"judge new -s source.en {BOTH}").stdout
    run("judge export sheets")
    fill(tmp_path / "sheets/judge-1.xlsx", lambda output: fair(output) + len(output) % 7)
    assert run("judge import sheets --json").json["added"] == 11
    run("judge export --scores human.csv")
    own = run("judge status --json").json["results"]["systems"]
    scored = run("score sturdy.de wobbly.de -r sturdy.de -m chrf --segment-scores human.csv --json")
    among_more_metrics = {"p_adjusted": None}
    assert [s["scores"]["human"] | among_more_metrics for s in scored.json["systems"]] == [
        s["scores"]["human"] | among_more_metrics for s in own
    ]


def test_sheets_for_an_open_campaign_need_a_judge(run):
    run(f"judge new -s source.en {BOTH} --open")
    assert "judge link NAME" in run("judge export sheets", status=2).stderr
    run("judge link Ana")
    assert "11 tasks for Ana" in run("judge export sheets").stdout


def test_status_says_why_answers_do_not_count(run, tmp_path):
    run(f"judge new -s source.en {BOTH} --checks 1")
    run("judge export sheets")
    fill(tmp_path / "sheets/judge-1.xlsx", lambda output: 100)
    run("judge import sheets")
    assert "Set aside, and in no result: judge-1." in run("judge status").stdout


def test_a_sentence_that_has_moved_is_not_asked_again(run, write, tmp_path):
    run(f"judge new -s source.en {BOTH}")
    run("judge export first")
    fill(tmp_path / "first/judge-1.xlsx", fair)
    run("judge import first")
    write("source.en", ["A new first line.", *SOURCES])
    for name, lines in SYSTEMS.items():
        write(f"{name}.de", ["Eine neue erste Zeile.", *lines])
    run(f"judge new -s source.en {BOTH} --name later")
    assert ": 1 task for" in run("judge export second --campaign later").stdout
    results = run("judge status --campaign later --out report --json").json["results"]
    means = [system["scores"]["human"]["value"] for system in results["systems"]]
    assert means == pytest.approx([90, (5 * 20 + 90) / 6])
    assert (tmp_path / "report/report.html").exists()


def test_judged_outputs_go_back_into_the_suite(run, tmp_path):
    run(f"judge new --suite suite.csv {BOTH} --langs en-de")
    run("judge export sheets --format csv")
    fill(tmp_path / "sheets/judge-1.csv", lambda output: "yes" if fair(output) > 50 else "no")
    run("judge import sheets")
    before = b"My own title\n" + (tmp_path / "suite.csv").read_bytes()
    (tmp_path / "suite.csv").write_bytes(before)
    for added in (10, 0):
        assert run("judge export --suite suite.csv --json").json["suite"]["added"] == added
    assert [path.read_bytes() for path in tmp_path.glob("suite.old-*")] == [before]
    (tmp_path / "transect.db").unlink()
    systems = run(f"suite run suite.csv {BOTH} --json").json["systems"]
    assert [(s["passed"], s["failed"], s["open"]) for s in systems] == [(6, 0, 0), (1, 5, 0)]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"judge new -s source.en {BOTH} --judges 2 --per-task 3", "the campaign has 2"),
        (f"judge new -s source.en {BOTH} --scale stars", "there is no scale 'stars'"),
        (f"judge new -s source.en {BOTH} --url example.org", "https://"),
        (f"judge new -s source.en {BOTH} --judges Ana,Ana", "the same name, Ana"),
        ("judge export sheets --anonymous", "goes with --answers"),
        ("serve", "there is no campaign"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_database(run, tmp_path, command, cause):
    assert cause in run(command, status=2).stderr
    assert not list(tmp_path.glob("*.db"))


def test_a_port_that_is_taken(run):
    run(f"judge new -s source.en {BOTH}")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in run(f"serve --port {taken.getsockname()[1]}", status=2).stderr
