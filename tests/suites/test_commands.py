import csv
import json
import sys

import pytest

from benchmarks.suites import plain_counts
from tests.servers import ChatServer, completion
from tests.suites.helpers import EXAMPLES, suite_of
from transect import TransectError, run_suite, sample_suite
from transect.corpus.tables import read_table, write_table
from transect.methods.suites.accuracy import Tally
from transect.methods.suites.formats.documents import from_document, to_document
from transect.studies.api import export_sheets, import_sheets, new_campaign

SUITE = EXAMPLES / "en-de.csv"
BOTH = ["--system", EXAMPLES / "old.de", "--system", EXAMPLES / "new.de"]


def counts(document):
    return {s["name"]: (s["passed"], s["failed"], s["open"]) for s in document["systems"]}


def answer_all(db, folder, answer):
    """Play a judge who works in a spreadsheet. Returns how many questions there were."""
    export_sheets(folder, db, format="csv")
    (path,) = folder.glob("*.csv")
    table = read_table(path, ["answer"])
    rows = [[answer if k == "answer" else row[k] for k in table.headings] for row in table.rows]
    write_table(path, list(table.headings.values()), rows)
    import_sheets(path, db)
    return len(rows)


def test_run_writes_its_files_and_gates_on_what_broke(transect, tmp_path):
    arguments = ("suite", "run", SUITE, *BOTH, "--out", tmp_path, "--fail-on-broken", "--json")
    document = transect(*arguments, status=1).json
    assert counts(document) == {"old": (5, 6, 1), "new": (7, 2, 3)}
    assert document["systems"][1]["changes"]["broke"] == ["007"]
    assert json.loads((tmp_path / "results.json").read_text()) == document
    with (tmp_path / "verdicts.csv").open(encoding="utf-8-sig") as stream:
        assert [row["verdict"] for row in csv.DictReader(stream)].count("open") == 4


def test_a_gate_with_no_baseline_does_not_pass(transect):
    done = transect("suite", "run", SUITE, *BOTH[:2], "--fail-on-broken", status=2)
    assert "needs a baseline" in done.stderr
    assert "than 20 such items" in " ".join(run_suite(SUITE, BOTH[1::2]).to_text().split())


def test_a_late_refusal_does_not_pay_for_translations_twice(tmp_path):
    suite, db = suite_of({"A": 2}), tmp_path / "store.db"
    with ChatServer() as server:
        live = {"systems": [server.spec], "langs": "en-de", "folder": tmp_path}
        with pytest.raises(TransectError, match="work for only"):
            new_campaign(suite, db=db, judges=9, **live)
        with pytest.raises(TransectError, match="chat:URL#MODEL"):
            run_suite(suite, judge="typo", **live)
        with pytest.raises(TransectError, match="does not pay"):
            sample_suite(suite, 0, **live)
        new_campaign(suite, db=db, **live)
        assert len(server.requests) == 2
        answer_all(db, tmp_path / "sheets", "yes")
        for paid in (4, 6):  # a finished run is never taken again unasked
            with pytest.raises(TransectError, match="nothing to ask"):
                new_campaign(suite, db=db, **live)
            assert len(server.requests) == paid


def test_the_report_can_reuse_the_outputs_that_were_sampled(transect, tmp_path):
    options = {"cwd": tmp_path, "env": {"TRANSECT_CACHE": str(tmp_path / "cache")}}
    with ChatServer() as server:
        live = ("--system", server.spec, "--langs", "en-de")
        sample = ("suite", "sample", SUITE, *live, "--budget", 2, "-o")
        assert ".json" in transect(*sample, "s.csv", status=2, **options).stderr
        assert "--reuse" in transect(*sample, "s.json", **options).stdout
        transect("suite", "run", "s.json", *live, "--reuse", "--out", "report", **options)
        assert len(server.requests) == 12


def test_people_are_not_asked_what_no_answer_could_decide(tmp_path):
    document = to_document(suite_of({"A": 2}))
    document["items"][0]["passed"] = document["items"][0]["failed"] = ["new"]
    new_campaign(from_document(document), {"s": ["new", "new"]}, db=tmp_path / "store.db")
    assert answer_all(tmp_path / "store.db", tmp_path / "sheets", "yes") == 1


def test_a_system_with_nothing_decided_is_named():
    result = run_suite(suite_of({"A": 1}), {"s": ["right"], "placeholder": ["####"]})
    assert "No item is decided for placeholder." in result.to_text()


def test_a_refused_reply_is_named():
    refusal = completion(None, refusal="No.")
    with ChatServer(lambda prompt: refusal if "Sentence 1" in prompt else "right") as server:
        result = run_suite(suite_of({"A": 2}), [server.spec], langs="en-de")
    assert "empty, refused or cut off for mock (item 1)." in result.to_text()


def test_python_values_that_are_no_suite_or_no_text():
    result = run_suite(suite_of({"A": 2}), outputs={"s": ["right", float("nan")]})
    assert result.systems[0].tally == Tally(1, 0, 1)
    with pytest.raises(TransectError, match="segment 2 of s is a int"):
        run_suite(suite_of({"A": 2}), outputs={"s": ["right", 7]})
    with pytest.raises(TransectError, match="not a list"):
        run_suite(["One.", "Two."], {"s": ["right", "right"]})


def test_a_live_system_translates_the_sources(transect):
    spec = f"cmd:{sys.executable} -c \"import sys; [print('Geschenk') for _ in sys.stdin]\""
    assert "1 of 1 decided" in transect("suite", "run", SUITE, "--system", spec).stdout


def test_outputs_of_another_length_are_refused(transect, write):
    done = transect("suite", "run", SUITE, "--system", write("short.de", ["eins"]), status=2)
    assert "short" in done.stderr
    assert "12" in done.stderr


def test_check_names_the_line_and_fails(transect, write):
    path = write("s.csv", ["id,phenomenon,source,pass", "1,A,One.,eins", "2,A,Two.,(zwei"])
    assert f"{path}:3: error: broken pattern" in transect("suite", "check", path, status=1).stdout


def test_table_2_from_the_command_line(transect):
    done = transect("suite", "comprehension", EXAMPLES / "comprehension.csv", "--json")
    means = {system["name"]: round(system["mean"], 2) for system in done.json["systems"]}
    assert means == {"System A": 2.79, "System B": 4.28}


def test_a_judged_sample_estimates_the_suite(transect, tmp_path):
    sample, db = tmp_path / "sample.json", tmp_path / "store.db"
    transect("suite", "sample", SUITE, *BOTH, "--budget", 2, "-o", sample)
    new_campaign(sample, BOTH[1::2], db=db)
    assert answer_all(db, tmp_path / "sheets", "yes") == 2
    new = transect("suite", "run", sample, *BOTH, "--db", db, "--json").json["systems"][1]
    assert (new["passed"], new["open"], new["basis"]["person"]) == (9, 1, 2)
    assert new["estimate"]["value"] == pytest.approx(10 / 12)
    assert new["estimate"]["low"] < 9 / 12


def test_judgments_serve_any_system_that_makes_the_same_output(tmp_path):
    suite, db = suite_of({"A": 2}), tmp_path / "store.db"
    new_campaign(suite, {"first": ["new", "right"]}, db=db)
    answer_all(db, tmp_path / "sheets", "no")
    assert run_suite(suite, {"later": [" new ", "new"]}, db=db).systems[0].tally == Tally(0, 1, 1)


def test_comprehension_comes_from_the_store(tmp_path):
    suite, db, systems = suite_of({"A": 2}), tmp_path / "store.db", {"s": ["right", "wrong"]}
    new_campaign(suite, systems, db=db, scale="comprehension")
    answer_all(db, tmp_path / "sheets", "middling")
    score = run_suite(suite, systems, db=db).systems[0].comprehension
    assert (score.middling, score.mean, score.pairs) == (2, 5, 2)


def test_a_models_labels_are_kept_apart_and_compared_with_people():
    document = to_document(suite_of({"A": 5}))
    document["items"][0]["passed"] = document["items"][1]["failed"] = ["judged"]
    outputs = {"s": ["judged", "judged", "right", "new", "puzzling"]}
    with ChatServer(lambda prompt: "Hmm." if "puzzling" in prompt else "Answer: yes") as server:
        result = run_suite(from_document(document), outputs, judge=server.spec)
    assert result.systems[0].tally == Tally(2, 1, 2)
    assert result.systems[0].model_labelled == Tally(1, 0, 1)
    assert (result.model.compared, result.model.agreement) == (2, 0.5)
    assert "model-labelled" in result.to_text()


def test_a_model_that_answers_nothing_is_reported():
    with ChatServer(lambda prompt: "Hmm.") as server:
        result = run_suite(suite_of({"A": 1}), {"s": ["new"]}, judge=server.spec)
    assert result.systems[0].model_labelled == Tally(0, 0, 1)


@pytest.mark.parametrize("year", [21, 22])
def test_dfkis_suite_agrees_with_a_plain_script(transect, data, year):
    folder = data / "dfki-testsuite" / "en-de"
    suite, outputs = folder / "items.json", folder / f"outputs-wmt{year}.jsonl"
    document = transect("suite", "run", suite, "--outputs", outputs, "--json").json
    assert document["items"] == 2324
    assert counts(document) == plain_counts(suite, outputs)
