"""Whole documents, side by side, post-editing and the tutorial, over HTTP and on sheets."""

from collections import Counter

import lxml.html
import pytest
import sacrebleu

import transect
from tests.judging.helpers import SOURCES, SYSTEMS, fair
from transect import TransectError, campaign_status, export_sheets, import_sheets
from transect.corpus.tables import read_table, write_table

DOCUMENTS = list("aaabbb")


def rows(judge):
    """The page as a list of rows, each with its translations."""
    page = lxml.html.fromstring(judge.page)
    return [[o.text_content() for o in r.find_class("output")] for r in page.find_class("row")]


def answer_page(judge, opinion=fair, **more):
    outputs = [output for row in rows(judge) for output in row]
    fields = {f"{n}.answer" if n else "answer": opinion(text) for n, text in enumerate(outputs)}
    return judge.post("answers", **fields, **more)


def work(judge, opinion=fair):
    judge.post("start")
    pages = []
    while rows(judge):
        pages.append(rows(judge))
        answer_page(judge, opinion)
    return pages


def means(judges, metric="human"):
    systems = campaign_status(judges.db, judges.made.name).to_data()["results"]["systems"]
    return [system["scores"][metric]["value"] for system in systems]


def test_a_document_is_one_page_of_one_system_in_order(campaign):
    systems = {**SYSTEMS, "twin": [*SYSTEMS["sturdy"][:3], *SYSTEMS["wobbly"][3:]]}
    judges = campaign(systems=systems, documents=DOCUMENTS, whole_documents=True)
    pages = [[output for (output,) in page] for page in work(judges[0])]
    expected = [
        [text.strip() for text in own[n : n + 3]] for own in SYSTEMS.values() for n in (0, 3)
    ]
    assert sorted(pages) == sorted(expected)
    assert means(judges) == pytest.approx([90, (5 * 20 + 90) / 6, (4 * 90 + 2 * 20) / 6])

    changed = {"new": ["Ein anderer Anfang.", *SYSTEMS["sturdy"][1:]]}
    later = campaign(systems=changed, documents=DOCUMENTS, whole_documents=True)
    assert later.made.links[0].tasks == 3


def test_a_page_is_saved_undone_and_corrected_whole(campaign):
    judges = campaign(documents=DOCUMENTS, whole_documents=True, segments=2)
    (judge,) = judges
    assert judges.made.links[0].tasks == 6
    judge.post("start")
    judge.post("answers", 400, answer=50, **{"1.answer": 50})
    judge.post("answers", 400, answer=50, **{"1.answer": 50, "2.answer": 500})
    assert not judges.records()
    first = judge.page
    for attempt, value in (1, 10), (2, 20), (1, 10):
        judge.page = first
        answer_page(judge, lambda _, value=value: value, turn=0, tab="t", attempt=attempt)
    assert [r.answer.value for r in judges.records() if not r.undone] == [20] * 3
    assert judge.post("undo").count('value="20"') == 3
    assert campaign_status(judges.db).tally.answered == 0


def test_a_sheet_may_answer_part_of_a_page(campaign, tmp_path):
    judges = campaign(documents=DOCUMENTS, whole_documents=True)
    (sheet,) = export_sheets(tmp_path / "sheets", judges.db)
    table = read_table(sheet.path, ["task"]).rows
    assert [row["page"] for row in table[:4]] == ["1", "1", "1", "4"]
    write_table(tmp_path / "back.csv", ["task", "answer"], [[table[0]["task"], 77]])
    import_sheets(tmp_path / "back.csv", judges.db)
    assert 'value="77"' in judges[0].post("start")
    assert len(work(judges[0])) == 4
    assert campaign_status(judges.db).tally.answered == 12


def test_side_by_side_is_blind_and_in_random_order(campaign):
    sources = [f"Source {n}" for n in range(60)]
    systems = {f"secret-{s}": [f"{s} {n}" for n in range(60)] for s in "abc"}
    judges = campaign(sources, systems, side_by_side=3)
    pages = work(judges[0], lambda output: 10 * (1 + "abc".index(output[0])))
    assert all(len({text[2:] for text in row}) == 1 for (row,) in pages)
    orders = Counter("".join(text[0] for text in row) for (row,) in pages)
    assert len(orders) == 6 and max(orders.values()) < 20
    assert "secret" not in "".join(judges[0].seen)
    assert means(judges) == [10, 20, 30]


def test_documents_side_by_side_keep_their_columns_and_checks_stay_out_of_them(campaign):
    judges = campaign(documents=DOCUMENTS, whole_documents=True, side_by_side=2, checks=1)
    check, *pages = sorted(work(judges[0]), key=len)
    assert len(check) == 1
    for page in pages:
        assert sorted(sum(map(fair, column)) for column in zip(*page, strict=True))[1] == 270


def test_post_editing_is_scored_by_ter_and_time(campaign):
    judges = campaign(scale="post-edit", langs="en-de")
    (judge,) = judges
    judge.post("start")
    while judge.output:
        edited = SYSTEMS["sturdy"][SOURCES.index(judge.text_of("source"))]
        judge.post("answer", 400, edited=" ")
        judge.post("answer", edited=edited, milliseconds=2000 if edited == judge.output else 8000)
    expected = sacrebleu.corpus_ter(SYSTEMS["wobbly"], [SYSTEMS["sturdy"]]).score
    assert means(judges, "human TER") == pytest.approx([0, expected])
    assert means(judges, "seconds") == pytest.approx([2, 7])
    with pytest.raises(TransectError, match="a model cannot"):
        transect.judge_with_model("chat:http://127.0.0.1:9/v1#none", judges.db)


def test_post_edits_of_chinese_on_a_sheet(campaign, tmp_path):
    judges = campaign(["A cat.", "A dog."], {"mt": ["一只狗。", "一条狗。"]}, scale="post-edit")
    (sheet,) = export_sheets(tmp_path / "sheets", judges.db)
    answers = {"A cat.": "一只猫。", "A dog.": "OK"}
    filled = [[r["task"], answers[r["source"]]] for r in read_table(sheet.path, ["task"]).rows]
    write_table(tmp_path / "back.csv", ["task", "answer"], filled)
    import_sheets(tmp_path / "back.csv", judges.db)
    assert means(judges, "human TER") == [12.5]
    assert "Time is not compared" in str(campaign_status(judges.db))


RATING_TUTORIAL = [
    "source,translation,answer,errors,explanation",
    "Good night.,Guten Appetit.,0 to 30,major: Appetit,This is about food.",
    "Thank you.,Danke.,80-100,,",
]


def test_no_task_is_shown_or_taken_until_the_tutorial_is_passed(campaign, write):
    judges = campaign(scale="rating-spans", tutorial=write("tutorial.csv", RATING_TUTORIAL))
    (judge,) = judges
    assert "food" not in judge.post("start") and "0 to 30" not in judge.page
    judge.post("answer", 409, answer=50, spans="[]")
    for answer, spans in (90, '[[6,13,"major"]]'), (10, "[]"), (10, '[[6,13,"minor"]]'):
        assert "This is about food." in judge.post("practise", step=0, answer=answer, spans=spans)
    assert campaign_status(judges.db).rows()[0]["state"] == "in the tutorial"
    for _ in range(2):  # a repeat passes no further step
        assert "Practice 2" in judge.post("practise", step=0, answer=10, spans='[[0,13,"major"]]')
    assert "Task 1 of 11" in judge.post("practise", step=1, answer=80, spans="[]")
    assert not judges.records()
    assert campaign_status(judges.db).rows()[0]["tutorial_misses"] == 3


def test_a_sheet_is_refused_until_its_practice_rows_are_right(campaign, write, tmp_path):
    tutorial = write("t.csv", ["source,translation,answer", "Good night.,Guten Appetit.,no"])
    judges = campaign(scale="yes-no", tutorial=tutorial)
    (sheet,) = export_sheets(tmp_path / "sheets", judges.db)
    practice, task, *_ = (row["task"] for row in read_table(sheet.path, ["task"]).rows)

    def send(answer):
        write_table(
            path := tmp_path / "back.csv", ["task", "answer"], [[practice, answer], [task, 1]]
        )
        return import_sheets(path, judges.db)

    with pytest.raises(TransectError, match=r"back\.csv:3: .*must pass the tutorial first"):
        send("")
    with pytest.raises(TransectError, match=r"back\.csv:2: .*expected answer here is 'no'"):
        send("yes")
    assert send("no").added == 1
    assert "Task 2 of 11" in judges[0].post("start")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"whole_documents": True}, "each segment's document"),
        ({"typology": "own.csv"}, "goes with"),
        ({"scale": "post-edit", "side_by_side": 2}, "could copy"),
        ({"tutorial": ["source,translation,answer", "a,b,50"]}, r"t\.csv:2: .*`0 to 30`"),
    ],
)
def test_settings_that_cannot_work_are_refused(write, tmp_path, options, cause):
    if "tutorial" in options:
        options = {"tutorial": write("t.csv", options["tutorial"])}
    with pytest.raises(TransectError, match=cause):
        transect.new_campaign(
            transect.TestSet(sources=SOURCES), SYSTEMS, db=tmp_path / "x.db", **options
        )
    assert not (tmp_path / "x.db").exists()
