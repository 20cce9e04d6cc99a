"""Campaigns that find the best system, through the site and through sheets."""

import random
import re

import pytest

from tests.judging.helpers import Judge, Judges
from transect import TestSet as Segments
from transect import (
    campaign_status,
    evaluate,
    export_sheets,
    import_sheets,
    new_campaign,
    renew_link,
)
from transect.corpus.tables import read_table, write_table
from transect.errors import TransectError

SIZE = 150


def material(quality, size=SIZE):
    """Outputs that name their system, so that a test's judge knows their worth."""
    sources = [f"Source number {n}." for n in range(size)]
    return {
        "sources": sources,
        "systems": {name: [f"{name} Satz {n}." for n in range(size)] for name in quality},
    }


def opinion(quality, strictness=0, seed=0):
    rng = random.Random(seed)
    return lambda text: round(quality[text.split()[0]] - strictness + rng.uniform(-8, 8))


def take_turns(judges, opinions, turns=10_000):
    for judge in judges:
        judge.post("start")
    for _ in range(turns):
        busy = [pair for pair in zip(judges, opinions, strict=True) if pair[0].output]
        for judge, rate in busy:
            judge.answer(rate(judge.output))
        if not busy:
            return


def test_a_clear_winner_ends_the_study_early_though_one_judge_is_strict(campaign):
    quality = {"poor": 45, "good": 90, "fair": 55}
    judges = campaign(**material(quality), find_best=True, budget=400, judges=2)
    take_turns(judges, [opinion(quality), opinion(quality, strictness=35)])
    found = campaign_status(judges.db).to_data()
    assert found["verdict"]["shortlist"] == ["good"]
    assert {("good", "poor"), ("good", "fair")} <= set(map(tuple, found["verdict"]["better"]))
    assert found["results"]["state"] == "winner"
    assert found["answered"] == found["results"]["judgments"] < 100

    # chrF is all for the poor system, whose outputs are the references. Names need not match.
    given = material(quality)
    systems = {name.upper(): texts for name, texts in given["systems"].items()}
    result = evaluate(
        systems, systems["POOR"], sources=given["sources"], db=judges.db, skip="coverage"
    )
    assert result.ranking.verdict.shortlist[0] == "POOR"
    assert result.to_data()["verdict"]["shortlist"] == ["GOOD"] == result.best_first[:1]
    assert result.findings[0] == "People rate GOOD above the other 2."
    assert "--find-best" not in result.to_text()
    systems["GOOD"] = systems["FAIR"]
    assert not evaluate(systems, sources=given["sources"], db=judges.db, skip="coverage").people


def test_equal_systems_stop_at_the_budget_and_a_restart_loses_nothing(campaign):
    quality = {"one": 80, "two": 80, "poor": 60, "bad": 55}
    judges = campaign(**material(quality), find_best=True, budget=90, judges=2)
    take_turns(judges, [opinion(quality), opinion(quality, 20, 1)], turns=15)
    assert campaign_status(judges.db).findings.state == "running"
    restarted = Judges(judges.db, judges.made)
    take_turns(restarted, [opinion(quality, seed=2), opinion(quality, 20, 3)])
    records = restarted.records()
    restarted.close()
    result = campaign_status(judges.db).findings
    assert result.state == "budget spent" and result.verdict.winner is None
    assert result.leader in ("one", "two")
    assert 88 <= len(records) <= 90
    asked = {name: sum(name in r.task.systems for r in records) for name in quality}
    assert asked["one"] > 1.5 * asked["bad"]
    by_item = {}
    for record in records:
        by_item.setdefault(record.task.item, set()).add(record.judge.name)
    assert all(len(names) == 1 for names in by_item.values())
    assert "No clear winner" in result.to_text()


def test_equal_outputs_are_asked_once_and_a_margin_ends_the_study(campaign):
    given = material({"old": 80})
    old = given["systems"]["old"]
    given["systems"]["new"] = [f"old anders {n}." if n % 5 == 0 else t for n, t in enumerate(old)]
    judges = campaign(**given, find_best=True, budget=200, margin=10)
    take_turns(judges, [opinion({"old": 80})])
    result = campaign_status(judges.db).findings
    assert result.state == "within margin"
    assert all(len(record.task.systems) == 1 for record in judges.records())
    assert len(judges.records()) < 30


@pytest.mark.parametrize("protocol", [{}, {"whole_documents": True, "side_by_side": 2}])
def test_rounds_of_sheets_find_the_winner(tmp_path, protocol):
    quality, db = {"poor": 55, "good": 80, "fair": 60}, tmp_path / "study.db"
    given = material(quality)
    segments = Segments(sources=given["sources"], documents=[f"d{n // 2}" for n in range(SIZE)])
    new_campaign(
        segments, given["systems"], db=db, find_best=True, budget=360, judges=2, **protocol
    )
    rate, sizes = opinion(quality), []
    while sheets := export_sheets(tmp_path / f"round-{len(sizes)}", db, format="csv"):
        again = export_sheets(tmp_path / f"again-{len(sizes)}", db, format="csv")
        assert [sheet.tasks for sheet in again] == [sheet.tasks for sheet in sheets]
        sizes.append(sum(sheet.tasks for sheet in sheets))
        for sheet in sheets:
            rows = read_table(sheet.path, ("task",), exported=True).rows
            filled = [(row["task"], rate(row["translation"])) for row in rows]
            write_table(back := sheet.path.with_suffix(".tsv"), ("task", "answer"), filled)
            import_sheets(back, db)
    assert campaign_status(db).findings.verdict.winner == "good"
    assert len(sizes) > 1 and sum(sizes) < (300 if protocol else 200)


def test_mqm_puts_the_lowest_penalty_first(campaign):
    judges = campaign(**material(["bad", "good"]), find_best=True, budget=20, scale="mqm")
    error = "major Accuracy/Mistranslation: Satz"
    take_turns(judges, [lambda text: error if text.startswith("bad") else "none"])
    status = campaign_status(judges.db)
    assert status.findings.leader == "good"
    assert status.findings.systems[1].behind.value == 5
    assert "good" in status.to_html()


def test_post_editing_puts_the_fewest_edits_first(campaign):
    judges = campaign(**material(["bad", "good"]), find_best=True, budget=8, scale="post-edit")
    judges[0].post("start")
    while draft := re.search(r"(?:bad|good) (Satz \d+\.)", judges[0].page):
        judges[0].answer(f"good {draft[1]}")
    result = campaign_status(judges.db).findings
    assert (result.leader, result.judgments) == ("good", 8)
    assert round(result.systems[1].behind.value) == 33  # one edit in three words


def test_a_judge_who_fails_the_checks_is_dealt_no_more_and_counts_for_nothing(campaign):
    judges = campaign(*unrelated_texts(), find_best=True, budget=60, checks=2)
    take_turns(judges, [lambda _: 100])
    status = campaign_status(judges.db)
    assert status.to_data()["verdict"]["shortlist"] == ["one", "two"]
    assert "no outputs have been compared" in status.to_text()
    assert status.tally.judges[0].answered < 15


def unrelated_texts(size=40):
    rng = random.Random(0)
    sources, one, two = ([rng.randbytes(12).hex() for _ in range(size)] for _ in range(3))
    return sources, {"one": one, "two": two}


def is_check(judge, sources, systems):
    line = sources.index(judge.text_of("source"))
    return all(judge.output != outputs[line] for outputs in systems.values())


def test_one_missed_check_of_six_gives_no_place_away(campaign):
    given = unrelated_texts()
    (judge,) = judges = campaign(*given, find_best=True, budget=60, checks=6)
    judge.post("start")
    while not is_check(judge, *given):
        judge.answer(50)
    judge.answer(100)
    status = campaign_status(judges.db).to_data()
    assert (status["vacant"], status["judges"][0]["state"]) == (0, "judging")


def test_an_early_end_does_not_let_a_careless_judge_off_the_checks(campaign):
    sources, systems = unrelated_texts(200)
    judges = campaign(sources, systems, find_best=True, budget=400, checks=6)
    judges[0].post("start")
    while (judge := judges[0]).output:
        judge.answer(100 * (judge.output in systems["one"] or is_check(judge, sources, systems)))
    status = campaign_status(judges.db).to_data()
    assert status["judges"][0]["state"] == "set aside" and not status["verdict"]["better"]
    assert status["judges"][0]["checks_answered"] == 6 and status["judges"][0]["answered"] < 50


def test_a_judge_who_stops_and_one_who_withdraws_hold_nobody_up(campaign):
    quality, names = {"one": 80, "two": 80, "poor": 60}, ["Ana", "Bo", "Cy", "Di"]
    ana, bo, cy, di = judges = campaign(
        **material(quality), find_best=True, budget=90, judges=names
    )
    rate = opinion(quality)
    take_turns(judges, [rate] * 4, turns=6)
    ana.post("undo")
    ana.post("undo")
    di.post("withdraw")
    take_turns([ana, bo], [rate] * 2)
    assert "Finished" in ana.page and "Finished" in bo.page
    status = campaign_status(judges.db)
    assert status.findings.state == "waiting"
    assert "missing from Cy and 1 vacant place" in status.to_text()

    cy.finish(rate)
    Judge(judges.client, renew_link("Ed", judges.db)).finish(rate)
    assert campaign_status(judges.db).findings.state == "budget spent"
    assert 88 <= sum(not record.undone for record in judges.records()) <= 90


def test_a_judge_who_does_anothers_share_is_told_how_much_is_left(campaign):
    quality = {"one": 80, "two": 80}
    fast, _ = campaign(**material(quality), find_best=True, budget=20, judges=2)
    take_turns([fast], [opinion(quality)], turns=10)
    assert "Task 11 of 18" in fast.page
    take_turns([fast], [opinion(quality)], turns=8)
    assert "Finished" in fast.page


def test_a_crowd_shares_the_budget_equally(campaign):
    quality = {"one": 80, "two": 80}
    judges = campaign(**material(quality), find_best=True, budget=24, judges=2, open_link=True)
    Judge(judges.client, renew_link("Ana", judges.db)).finish(opinion(quality))
    assert len(judges.records()) == 12


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"find_best": True}, "needs a `budget`"),
        ({"budget": 50}, "go with `find_best`"),
        ({"find_best": True, "budget": 3, "judges": 2}, "takes up to 4 judgments"),
        ({"find_best": True, "budget": 50, "margin": 100}, "below 100"),
        ({"find_best": True, "budget": 50, "systems": {"a": ["x"] * 6}}, "two systems"),
        ({"find_best": True, "budget": 9, "systems": dict.fromkeys("ab", ["x"] * 6)}, "all equal"),
    ],
)
def test_a_race_that_cannot_be_run_is_refused(campaign, options, cause):
    with pytest.raises(TransectError, match=cause):
        campaign(**options)
