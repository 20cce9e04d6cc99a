import re

import pytest

from tests.gisting.informants import keys_by_text
from transect import InputError, gist_sheets, import_sheets, score_gist
from transect.corpus.tables import read_table, write_table
from transect.judging.language_background import SHEET_QUESTION


def fill(path, study, change=lambda number, row: None):
    table = read_table(path, ["task"], exported=True)
    rows = [{heading: row[key] for key, heading in table.headings.items()} for row in table.rows]
    for number, row in enumerate(rows):
        keys = keys_by_text(study)[re.sub(r"__\(\d\)__", "", row["sentence"])]
        row |= {f"answer {gap}": key for gap, key in enumerate(keys, start=1)}
        change(number, row)
    write_table(path, list(rows[0]), [list(row.values()) for row in rows])


@pytest.mark.parametrize("format", ["xlsx", "csv"])
def test_the_round_trip(make, db, tmp_path, transect, format):
    study, folder = make(density=50).study, tmp_path / "sheets"
    transect("gist", "sheets", folder, "--db", db, "--format", format)
    sheets = sorted(folder.glob(f"*.{format}"))
    printed = (folder / "print.html").read_text()
    gaps = sum(len(sentence.gapped[0].keys) for sentence in study.sentences)
    assert (len(sheets), printed.count("<article>"), printed.count('class="gap"')) == (
        4,
        4,
        4 * gaps,
    )

    def skip_one_and_stop_early(number, row):
        if number in (2, 6, 7):
            row |= {name: "" for name in row if name.startswith("answer")}

    fill(sheets[0], study)
    fill(sheets[1], study, lambda number, row: row.update({"answer 1": ""} if number == 7 else {}))
    fill(sheets[2], study, skip_one_and_stop_early)
    fill(sheets[3], study, lambda number, row: row.update({SHEET_QUESTION: "Yes" * (number == 0)}))
    assert transect("gist", "import", folder, "--db", db, "--json").json["added"] == 29

    result = score_gist(db=db)
    assert result.answers.left_out == {"informant-4": "reads the source language"}
    problems = result.answers.problems
    assert len(problems) == 8 + 8 + 6
    assert sum(problem.answers == problem.keys for problem in problems) == 8 + 7 + 5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sentence": "Another __(1)__ sentence"}, "a column sorted alone"),
        ({"answer 1": "eins, zwei", "answer 2": ""}, "Give each its own column"),
        ({"answer 3": "drei"}, "is given for gap 3, but there are 2"),
        ({SHEET_QUESTION: "a little"}, "with yes or no"),
    ],
)
def test_a_doubtful_row_stops_the_import(make, db, tmp_path, change, message):
    study = make(density=60, problems=12).study
    (sheet,) = gist_sheets(tmp_path / "sheets", db, informants=1)
    fill(sheet.path, study, lambda _, row: row.update({} if row["answer 3"] else change))
    with pytest.raises(InputError, match=rf"informant-1.xlsx:\d+: (?s:.*){message}"):
        import_sheets(sheet.path, db)


def test_sheets_that_cannot_be_written_take_no_place(make, db, write, tmp_path):
    make()
    write("used/informant-2.xlsx", "someone's answers")
    with pytest.raises(InputError, match="exists already"):
        gist_sheets(tmp_path / "used", db)
    assert len(gist_sheets(tmp_path / "new", db, informants=4)) == 4


def test_named_informants_get_their_own_sheets(make, db, tmp_path):
    made = make(informants=["ana", "bo"])
    assert made.join_path is None and len(made.campaign.links) == 2
    assert [sheet.judge for sheet in gist_sheets(tmp_path / "sheets", db)] == ["ana", "bo"]
