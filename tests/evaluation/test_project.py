"""`transect.toml`"""

import json

import pytest

from transect import evaluate_project

RIGHT = ["Der Hund schläft im Garten.", "Es regnet den ganzen Tag."]
WRONG = ["Ein Hund ist da.", "Heute Regen."]
PROJECT = """\
langs = "en-de"
metrics = ["chrf", "ter"]

[systems]
old = "old/{testset}.de"

[testsets.news]
reference = "news.de"

[testsets.chat]
references = ["chat.de"]
fail_below = 90
systems.new = "chat.de"
"""


@pytest.fixture
def project(write):
    for name in ("news", "chat"):
        write(f"{name}.de", RIGHT)
    write("old/news.de", RIGHT)
    write("old/chat.de", WRONG)
    return write("transect.toml", PROJECT).parent


def test_every_test_set_runs_with_shared_and_own_settings(transect, project):
    done = transect("evaluate", "--json", cwd=project, status=1)
    news, chat = done.json["testsets"].values()
    assert [(s["name"], s["scores"]["ter"]["value"]) for s in news["systems"]] == [("old", 0)]
    assert [system["name"] for system in chat["systems"]] == ["old", "new"]
    assert "check failed: chat: old" in done.stderr
    assert json.loads((project / "transect-report/chat/results.json").read_text()) == chat


def test_typed_options_win_and_one_test_set_can_be_named(transect, project):
    done = transect("evaluate", "news", "-m", "bleu", "--out", "here", cwd=project)
    assert "BLEU" in done.stdout and "TER" not in done.stdout
    assert [path.name for path in (project / "here").iterdir()] == ["news"]


def test_a_project_of_one_test_set_saved_by_notepad(transect, write):
    write("ref.de", RIGHT)
    text = 'reference = "ref.de"\r\nsystem = "ref.de"\r\nfail-if-worse = false\r\n'
    folder = write("transect.toml", text.encode("utf-8-sig")).parent
    (system,) = transect("evaluate", "--json", cwd=folder).json["systems"]
    assert system["scores"]["chrf"]["value"] == 100
    assert (folder / "transect-report/report.html").exists()


def test_a_named_test_set_leaves_the_project_alone(transect, project):
    (project / "transect.toml").write_text("not TOML at all")
    transect("evaluate", "-r", "news.de", "--system", "news.de", cwd=project)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('seed = 1\nrefrence = "a"', "transect.toml:2: unknown setting refrence. Did you mean ref"),
        ('\n\njobs = "many"', "transect.toml:3: jobs:"),
        ('source = ["a", "b"]', "transect.toml:1: source takes one value"),
        ("[systems]\nold = 3", "transect.toml:2: system old must be text"),
        ('[testsets."../up"]', "transect.toml:1: a test set's name"),
        ("format = 2", "reads format 1"),
        ("langs = en-de", "line 1"),
    ],
)
def test_a_fault_names_its_line(transect, write, text, message):
    folder = write("transect.toml", text).parent
    assert message in transect("evaluate", cwd=folder, status=2).stderr


def test_python_runs_a_project_from_any_folder(project, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    found = evaluate_project(project, metrics="chrf", out=out)
    assert found["news"].scores.systems[0].scores["chrf"].value == 100
    assert list(found["chat"].scores.signatures) == ["chrf"] and found["chat"].gate_failures
    assert (out / "chat/report.html").exists()
