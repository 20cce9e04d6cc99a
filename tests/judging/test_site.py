"""What judges and owners can do over HTTP, on both databases."""

import csv
import io
import json

import pytest

from tests.judging.helpers import DISTINCT_OUTPUTS, SOURCES, SYSTEMS, Judge, fair
from transect import TransectError, campaign_status, export_answers, renew_link
from transect.corpus.tables import read_table
from transect.judging import schema
from transect.web.app import LARGEST_REQUEST


def means(db, campaign=None, metric="human"):
    systems = campaign_status(db, campaign).findings.to_data()["systems"]
    return {system["name"]: system["scores"][metric]["value"] for system in systems}


def test_two_judges_give_a_comparison(campaign):
    judges = campaign(judges=2)
    judges[0].finish()
    judges[1].finish(lambda output: fair(output) - 10, milliseconds=2500)
    assert len(judges.records()) == 2 * DISTINCT_OUTPUTS
    assert {record.seconds for record in judges.records()} == {None, 2.5}
    assert means(judges.db) == pytest.approx({"sturdy": 85, "wobbly": (5 * 15 + 85) / 6})
    agreement = campaign_status(judges.db).tally.agreement
    assert (agreement.tasks, agreement.kappa_kind) == (DISTINCT_OUTPUTS, "Cohen's weighted")


def test_nothing_hidden_reaches_a_judge(campaign):
    references = {"reference": [f"Geheime Vorlage {n}" for n in range(6)]}
    judges = campaign(judges=2, checks=1, references=references, completion_code="C0DE-77")
    seen = judges[0].finish().seen
    for secret in (*SYSTEMS, "Geheime", "expected", judges.made.owner_token, judges[1].path[7:]):
        assert secret not in "".join(seen)
    assert ["C0DE-77" in page for page in seen] == [False] * (len(seen) - 1) + [True]
    assert all("no-store" in page and "no-referrer" in page for page in seen)


def test_tokens_are_stored_only_as_hashes_and_open_only_their_own_pages(campaign):
    judges = campaign(judges=2)
    token, owner = judges.made.links[0].token, judges.made.owner_token
    with judges.store.reading() as connection:
        rows = [connection.execute(t.select()).all() for t in schema.metadata.sorted_tables]
    assert token not in repr(rows) and owner not in repr(rows)
    for path in (f"/owner/{token}", f"/owner/{token}/answers.csv", f"/judge/{owner}", "/judge/0"):
        assert judges.client.get(path).status_code == 404
    assert judges.client.post(f"/owner/{token}/settle", data={"task": 1}).status_code == 404
    judges[0].finish(task=1, judge="judge-2")
    assert {record.judge.name for record in judges.records()} == {"judge-1"}


def test_an_owner_cannot_settle_another_campaign(campaign):
    first, second = campaign(), campaign(scale="yes-no")
    assert second.as_owner("settle", task=1, answer=1).status_code == 400
    assert not first.records()


def test_a_repeat_counts_once_and_an_outdated_page_is_told_so(campaign):
    judges = campaign()
    (judge,) = judges
    judge.post("start")
    following = judge.answer(70)
    assert judge.post("answer", turn=0, answer=70) == following
    assert "out of date" in judge.post("answer", 409, turn=0, answer=10)
    assert [record.answer.value for record in judges.records()] == [70]


def test_undo_goes_back_any_number_of_steps_and_keeps_the_record(campaign):
    judges = campaign()
    (judge,) = judges
    judge.post("start")
    first = judge.output
    judge.answer(10, comment="Zeile 1\r\nZeile\x002")
    judge.answer(20)
    judge.post("undo")
    judge.post("undo", turn=judge.turn - 1)  # a repeat
    assert "Task 2 of 11" in judge.page
    assert "Zeile 1\nZeile\x002</textarea>" in judge.post("undo")
    assert judge.output == first
    judge.answer(30)
    assert "Task 2 of 11" in judge.reload()
    given = [(record.answer.value, record.undone) for record in judges.records()]
    assert given == [(10, True), (20, True), (30, False)]


def test_nothing_is_shown_or_stored_before_consent(campaign):
    judges = campaign(consent="We keep <your> answers.", instructions="اقرأ بعناية")
    (judge,) = judges
    assert "We keep &lt;your&gt; answers." in judge.page and 'dir="rtl">اقرأ بعناية' in judge.page
    assert "consent" in judge.post("start", 400)
    judge.post("answer", 409, answer=50)
    assert judge.output is None and not judges.records()


def test_withdrawal_erases_answers_and_frees_the_place(campaign):
    judges = campaign(judges=["Ana", "Bo"])
    leaving = judges[0].finish(comment="mine")
    assert "You have withdrawn" in leaving.post("withdraw")
    leaving.post("answer", 409, answer=1)
    assert not judges.records()
    with pytest.raises(TransectError, match="Ana has left"):
        renew_link("Ana", judges.db)
    Judge(judges.client, renew_link("Cy", judges.db)).finish()
    assert [record.judge.name for record in judges.records()] == ["Cy"] * DISTINCT_OUTPUTS
    with pytest.raises(TransectError, match="no vacant place"):
        renew_link("Di", judges.db)


def test_a_new_link_resumes_and_ends_the_old_one(campaign):
    judges = campaign()
    judges[0].post("start")
    judges[0].answer(5)
    assert "Task 2 of 11" in Judge(judges.client, renew_link("judge-1", judges.db)).page
    judges[0].post("answer", 404, answer=5)
    assert judges.client.get(renew_link(None, judges.db) + "/activity").status_code == 200
    assert judges.client.get(judges.made.owner_path).status_code == 404


def test_bad_requests_store_nothing(campaign):
    judges = campaign(scale="rating-spans")
    (judge,) = judges
    judge.post("start")
    for fields in (
        *({"answer": answer} for answer in ("", "101", "-1", "nan", "1e2", "0.8")),
        *({"spans": spans} for spans in ("[", "[[0,999,1]]", "[[0,1,[]]]", "[" * 9000, "7")),
        {"spans": '[[0,3,"minor"],[2,4,"major"]]'},
        {"turn": "first"},
        {"comment": "x" * 5001},
    ):
        judge.post("answer", 400, **{"answer": 50, **fields})
    post, path = judges.client.post, f"{judge.path}/answer"
    assert post(path, content=b"turn=0&answer=5&comment=%ff").status_code == 400
    assert post(path, content=b"x" * (LARGEST_REQUEST + 1)).status_code == 413
    assert post(path, content=iter([b"x" * LARGEST_REQUEST, b"x"])).status_code == 413
    assert not judges.records()


def test_a_careless_judge_is_set_aside_until_the_owner_says_otherwise(campaign):
    judges = campaign(judges=2, checks=3)
    careful = judges[0]
    careful.post("start")
    while careful.output:
        right = [outputs[SOURCES.index(careful.text_of("source"))] for outputs in SYSTEMS.values()]
        careful.answer(fair(careful.output) if careful.output in right else 0)
    judges[1].finish(lambda _: 100)
    states = [(j.checks_failed, j.counted) for j in campaign_status(judges.db).tally.judges]
    assert states == [(0, True), (3, False)]
    assert means(judges.db)["sturdy"] == 90
    judges.as_owner("count", judge="judge-2", counted=1)
    assert means(judges.db)["sturdy"] == 95


def test_a_ruling_settles_a_disagreement_and_can_be_taken_back(campaign):
    judges = campaign(judges=2, scale="yes-no")
    judges[0].finish(lambda _: "yes")
    judges[1].finish(lambda output: "no" if output == SYSTEMS["wobbly"][0] else "yes")
    before = campaign_status(judges.db).tally
    (dispute,) = before.disagreements
    assert (dispute.task.systems, before.unsettled) == (("wobbly",), 1)
    assert means(judges.db)["wobbly"] == pytest.approx(550 / 6)

    assert judges.as_owner("settle", task=dispute.task_id, answer="no").status_code == 204
    after = campaign_status(judges.db).tally
    assert (after.unsettled, after.settled, after.agreement) == (0, 1, before.agreement)
    assert means(judges.db)["wobbly"] == pytest.approx(500 / 6)
    judges.as_owner("settle", task=dispute.task_id, answer="")
    assert campaign_status(judges.db).tally.unsettled == 1


def test_a_later_campaign_asks_only_what_is_new(campaign):
    campaign()[0].finish()
    with pytest.raises(TransectError, match="nothing to ask"):
        campaign()
    update = ["Der Fluss ist zugefroren.", *SYSTEMS["sturdy"][1:]]
    later = campaign(systems={"old": SYSTEMS["sturdy"], "new": update}, name="later")
    assert later.made.links[0].tasks == 1
    later[0].finish(lambda _: 30)
    assert means(later.db, "later") == pytest.approx({"old": 90, "new": 80})
    assert campaign(ask_again=True).made.links[0].tasks == DISTINCT_OUTPUTS


def test_marked_errors_become_a_penalty(campaign):
    judges = campaign(scale="rating-spans")
    (judge,) = judges
    judge.post("start")
    while judge.output:
        end = len(judge.output)
        spans = [[0, 3, "minor"], [end, end, "major"]] * (fair(judge.output) < 50)
        judge.answer(fair(judge.output), spans=json.dumps(spans))
    assert means(judges.db, metric="error penalty") == {"sturdy": 0, "wobbly": 5}


def test_the_owners_download_is_anonymous(campaign):
    judges = campaign(judges=["Ana Lopez", "Bo Chen"], systems={"=cmd": ["=1+1"] * 6})
    for judge in judges:
        judge.finish(comment="Write to ana@example.org")
    table = judges.client.get(f"{judges.made.owner_path}/answers.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert sorted(row["judge"] for row in rows) == ["person-1"] * 6 + ["person-2"] * 6
    assert {(row["systems"], row["translation"]) for row in rows} == {("'=cmd", "'=1+1")}
    assert not {"comment", "time"} & rows[0].keys() and "Ana" not in table


def test_an_open_link_seats_a_crowd_and_a_careless_judges_place_is_given_again(campaign):
    judges = campaign(judges=2, checks=2, open_link=True)
    assert (judges.made.links, campaign_status(judges.db).tally.vacant) == ([], 2)

    first, _ = join(judges), join(judges)
    join(judges, 409)
    first.finish(lambda _: 100)
    join(judges)
    assert [judge.counted for judge in campaign_status(judges.db).tally.judges] == [
        False,
        True,
        True,
    ]


def test_context_comes_from_the_same_document(campaign):
    sources, documents = ["A.", "B.", "C.", "Yes.", "D.", "Yes.", "E."], list("1111222")
    judges = campaign(sources, {"copy": sources}, documents=documents)
    (judge,), shown = judges, {}
    judge.post("start")
    while judge.output:
        shown[judge.output] = judge.text_of("context")
        judge.answer(50)
    assert shown == {
        "A.": None,
        "B.": "A.",
        "C.": "A.\nB.",
        "Yes.": None,
        "D.": None,
        "E.": "D.\nYes.",
    }


def test_a_late_request_does_not_overwrite_its_correction(campaign):
    judges = campaign()
    (judge,) = judges
    judge.post("start")
    for attempt, value in (1, 85), (3, 20), (2, 50), (3, 20):
        assert "Task 2" in judge.post("answer", turn=0, tab="a", attempt=attempt, answer=value)
    judge.post("answer", 409, turn=0, tab="another", attempt=9, answer=1)
    judge.post("retract", tab="a", attempt=5)
    judge.post("answer", turn=judge.turn - 1, tab="a", attempt=4, answer=1)
    assert [(r.answer.value, r.undone) for r in judges.records()] == [(85, True), (20, False)]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_exported_offsets_point_at_the_marked_words(campaign, tmp_path, suffix):
    outputs = ["- Guten Tag", "=Guten Tag", "+Guten Tag", "@Guten Tag", "'- Guten", "Ja, Guten"]
    judges = campaign(systems={"mt": outputs}, scale="rating-spans")
    (judge,) = judges
    judge.post("start")
    while judge.output:
        start = judge.output.index("Guten")
        judge.answer(50, spans=json.dumps([[start, start + 5, "minor"]]))
    export_answers(path := tmp_path / f"answers{suffix}", judges.db)
    rows = read_table(path, ["translation"]).rows
    assert len(rows) == 6
    for row in rows:
        (span,) = json.loads(row["detail"])["spans"]
        assert row["translation"][span["start"] : span["end"]] == span["text"] == "Guten"
        assert row["errors"] == "minor: Guten"


def join(judges, status=200):
    judges.client.cookies.clear()
    judges.client.get(judges.made.open_path)
    reply = judges.client.post(judges.made.open_path)
    assert reply.status_code == status
    return Judge(judges.client, reply.url.path)


def test_a_place_is_kept_until_over_a_third_of_all_its_checks_are_failed(campaign):
    judges = campaign(checks=6, open_link=True)
    judge, states = join(judges), {}
    judge.post("start")
    while 3 not in states:
        judge.answer(100)
        tally = campaign_status(judges.db).tally
        states[tally.judges[0].checks_failed] = tally.judges[0].counted, tally.vacant
        if tally.judges[0].counted:
            join(judges, 409)
    assert [states[failed] for failed in (1, 2, 3)] == [(True, 0), (True, 0), (False, 1)]
    assert "0 of 17 answers are in" in str(campaign_status(judges.db))
    join(judges).post("start")
    assert "0 of 17 answers are in" in str(campaign_status(judges.db))


def test_another_studys_cookie_or_a_replaced_link_offers_nothing_to_continue(campaign):
    judges = campaign(judges=2, open_link=True)
    link = judges.made.open_path
    judges.client.cookies.set("ticket-1", "a" * 40)
    assert "Continue" not in judges.client.get(link).text
    join(judges)
    assert "Continue" in judges.client.get(link).text
    renew_link("informant-1", judges.db)
    assert "Continue" not in judges.client.get(link).text
    assert judges.client.post(link).status_code == 409
    assert len(campaign_status(judges.db).tally.judges) == 1


def test_progress_says_when_reused_answers_are_gone(campaign):
    (earlier,) = campaign(systems={"old": SYSTEMS["sturdy"]})
    earlier.finish()
    db = campaign(name="later").db
    assert "Earlier campaigns answered 6 more tasks" in str(campaign_status(db, "later"))
    earlier.post("withdraw")
    status = campaign_status(db, "later")
    assert "Earlier campaigns" not in str(status) and status.tally.orphaned == 6
