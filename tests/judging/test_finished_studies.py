"""Other tools' studies: imported, used as scores or as a test set, and exported again."""

import json
from pathlib import Path

import pytest

import transect
from transect.corpus.rated import read_finished_study
from transect.corpus.rated.ratings import Mark
from transect.corpus.text import read_segments
from transect.errors import InputError

HEADER = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity"
MQM = [
    HEADER,
    'a\td\t1\t11\tr1\t"Hi" you\t"Hallo" <v>du</v>\tFluency/Punctuation\tminor',
    'a\td\t1\t11\tr1\t"Hi" <v>you</v>\t"Hallo" du\tAccuracy/Omission\tmajor',
    'a\td\t1\t11\tr2\t"Hi" you\t"Hallo" du\tFound\tHOTW-test',
    'b\td\t1\t11\tr1\t"Hi" you\t"Hallo" du\tNo-error\tNo-error',
    'b\td\t1\t11\tr2\t"Hi" you\t"Hallo" du\tSource issue\tminor',
    "a\td\t2\t15\tr1\tSum\t=1+1\tNo-error\tNo-error",
    "b\td\t2\t15\tr1\tSum\t<v>Quark</v>\tNon-translation!\tmajor",
]


def means(results, metric):
    return {each["name"]: round(each["scores"][metric]["value"], 3) for each in results["systems"]}


def imported(path, db, **options):
    transect.import_study(path, db, **options)
    return transect.campaign_status(db).to_data()["results"]


def test_googles_layout_survives_import_and_export(write, tmp_path):
    path, db, again = write("mqm.tsv", MQM), tmp_path / "a.db", tmp_path / "again.tsv"
    assert means(imported(path, db), "mqm") == {"a": 1.275, "b": 12.5}
    assert transect.export_mqm(again, db) == 6
    assert "\t=1+1" not in again.read_text()

    def contents(file):
        rated = read_finished_study(file)
        return sorted((r.system, r.rater, r.source, r.output, r.marks) for r in rated)

    assert contents(again) == contents(path)
    assert Mark("major", "Accuracy/Omission", 5, 8, in_source=True) in contents(again)[0][-1]


def test_ratings_find_their_segments_by_source(write):
    path, outputs = write("x.tsv", MQM), {"a": ["=1+1", "?", "x"], "b": ["Quark", "?", "x"]}
    scores = transect.score(
        outputs, sources=["Sum", "Not rated", '"Hi" you'], segment_scores={"x": path}
    )
    assert means(scores.to_data(), "x") == {"a": 1.275, "b": 12.5}
    assert scores.ranking("x")[0].name == "a"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a\td\t3\t16\tr1\tS\tT\tOther\tdreadful", r"x\.tsv:9: .*not 'dreadful'"),
        ("a\td\t3\tlast\tr1\tS\tT\tOther\tminor", r"x\.tsv:9: expected a number"),
        ("a\te\t3\t11\tr1\tS\tT\tOther\tminor", r"x\.tsv:9: segment 11 is in both"),
        ("a\td\t3\t16\t\tS\tT\tOther\tminor", r"x\.tsv:9: this row has no rater"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(write, tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        transect.import_study(write("x.tsv", [*MQM, row]), tmp_path / "a.db")
    assert not (tmp_path / "a.db").exists()


def test_the_ted_study_gives_its_published_means(data, tmp_path):
    path = data / "mqm-ted-ende/mqm_ted_ende.tsv"
    published = {"Facebook-AI": 1.056, "Nemo": 2.141}
    assert published.items() <= means(imported(path, tmp_path / "a.db"), "mqm").items()
    test_set = transect.load_test_set(path)
    assert (len(test_set), len(test_set.outputs), list(test_set.references)) == (529, 13, ["ref"])
    folder = data / "rated/ted21.en-de"
    test_set = transect.load_test_set(source=folder / "source.txt")
    systems = {name: read_segments(folder / f"systems/{name}.txt") for name in published}
    scores = transect.score(systems, test_set, segment_scores={"mqm": path})
    assert means(scores.to_data(), "mqm") == published


def test_appraises_controls_are_left_out_and_a_correction_counts(write, tmp_path):
    span = (
        '"[{""start_i"":2,""end_i"":4,""severity"":""major""},'
        '{""start_i"":""missing"",""end_i"":""missing"",""severity"":""minor""}]"'
    )
    rows = [
        "r1,ende-tutorial1,1000001,TGT,eng,ces,0,ende-tutorial1,False,[],1,1",
        f"r1,a,0,TGT,eng,ces,70,doc,False,{span},9,9",
        "r1,a,0,TGT,eng,ces,10,doc,False,[],2,2",
        "r1,a,0,BAD,eng,ces,0,doc#bad,False,[],3,3",
        "r1,a,1,TGT,eng,ces,0,doc#dup,False,[],4,4",
        "r1,a,2,TGT,eng,ces,90,doc,False,[],5,5",
        "r2,a,2,TGT,eng,hin,5,doc,False,[],5,5",
    ]
    path = write("esa.csv", rows)
    with pytest.raises(InputError, match="Choose one with `langs`"):
        transect.import_study(path, tmp_path / "a.db")
    results = imported(path, tmp_path / "a.db", langs="en-cs")
    assert (means(results, "human"), means(results, "error penalty")) == ({"a": 80}, {"a": 3})
    scores = transect.score(
        {"a": list("xyz")}, sources=list("uvw"), langs="en-cs", segment_scores={"e": path}
    )
    assert means(scores.to_data(), "e") == {"a": 80}


def test_wmts_sample_of_appraise_matches_the_published_ratings(data):
    ratings = read_finished_study(data / "wmt24/appraise-esa-sample.en-cs.csv")
    lines = (data / "rated/wmt24.en-cs/human.tsv").read_text().splitlines()[1:]
    published = {(s, rater, float(x)) for s, _, rater, x in (line.split("\t") for line in lines)}
    ours = {(r.system, r.rater, r.score) for r in ratings if r.system != "refA"}
    assert len(ours) > 100 and ours <= published


def pearmut_entry(user, scores, number=0, **item):
    spans = [{"start_i": 0, "end_i": 1, "severity": "Major", "category": "Accuracy/Addition"}]
    return {
        "annotation": [
            {
                "a": {"score": scores[0], "error_spans": []},
                "b": {"score": scores[1], "error_spans": spans},
            }
        ],
        "item": [{"src": f"Source {number}", "tgt": {"a": "Gut", "b": "Na gut"}, **item}],
        "user_id": user,
        "item_i": number,
    }


@pytest.mark.parametrize("name", ["log.jsonl", "annotations.json"])
def test_pearmuts_resets_tutorials_and_checks_are_left_out(write, tmp_path, name):
    log = [
        pearmut_entry("u", (0, 0), 5),
        {"user_id": "u", "item_i": None, "annotation": "__RESET__"},
        pearmut_entry("u", (1, 1), "welcome_0"),
        pearmut_entry("u", (2, 2), 3, validation={"a": {"score": [0, 9]}}),
        pearmut_entry("u", (90, 40), 0),
        pearmut_entry("u", (80, 30), 1),
    ]
    path = write(name, [*map(json.dumps, log)] if name.endswith("l") else [json.dumps({"c": log})])
    assert means(imported(path, tmp_path / "a.db"), "human") == {"a": 85, "b": 35}
    assert means(imported(path, tmp_path / "b.db", scale="mqm"), "mqm") == {"a": 0, "b": 5}
    assert read_finished_study(path)[1].marks == [Mark("major", "Accuracy/Addition", 0, 2)]
    assert transect.load_test_set(path).outputs["b"] == ["Na gut", "Na gut"]


def test_an_export_keeps_the_segments_numbers(write, tmp_path):
    transect.import_study(write("mqm.tsv", MQM), db := tmp_path / "a.db")
    transect.export_mqm(again := tmp_path / "again.tsv", db)
    assert {rating.segment for rating in read_finished_study(again)} == {11, 15}


def test_a_poor_system_that_was_rated_less_moves_no_other_score(write, tmp_path):
    rows = [f"good\td\t{n}\t{n}\tr\tS{n}\tGut\tNo-error\tNo-error" for n in range(20)]
    rows += [f"poor\td\t{n}\t{n}\tr\tS{n}\t<v>Arg</v>\tOther\tmajor" for n in range(10)]
    found = means(imported(write("mqm.tsv", [HEADER, *rows]), tmp_path / "a.db"), "adjusted mqm")
    assert found == pytest.approx({"good": 0, "poor": 5}, abs=1e-3)


def test_a_log_that_pearmut_itself_wrote(tmp_path):
    """Its page was filled in by a script. One sentence is in two documents, and has no id."""
    path = Path(__file__).with_name("pearmut-1.1.6.jsonl")
    ratings = read_finished_study(path)
    assert [r.output[m.start : m.end] for r in ratings for m in r.marks] == ["Flus", "."]
    assert means(imported(path, tmp_path / "a.db"), "human") == {"a": 52.5, "b": 68.75}
    penalties = means(imported(path, tmp_path / "b.db", scale="mqm"), "mqm")
    assert penalties == pytest.approx({"a": 5 / 4, "b": 0.1 / 4})


def test_the_commands_take_a_study_with_nothing_else(write, tmp_path, transect):
    path, db = write("mqm.tsv", MQM), tmp_path / "a.db"
    assert "6 ratings of 2 systems" in transect("judge", "import", path, "--db", db).stdout
    replayed = transect("judge", "replay", path, "--budget", "4", "--runs", "7", "--json")
    found = json.loads(replayed.stdout)
    assert found["picks"] == found["even"]["picks"] == {"a": 7, "b": 0}
