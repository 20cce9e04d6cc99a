"""MQM's weights, answers and results."""

import csv
import json
from collections import defaultdict
from statistics import fmean

import pytest

import transect
from tests.judging.helpers import DISTINCT_OUTPUTS, fair
from tests.servers import ChatServer
from transect import TransectError, campaign_status
from transect.judging.mqm import MQM, read_typology
from transect.judging.spans import describe_span, encode_spans
from transect.metrics.base import MarkedError
from transect.metrics.mqm import WMT_TYPOLOGY
from transect.studies.error_breakdown import break_down_errors


@pytest.fixture(scope="module")
def ted(data):
    """The errors that Google's professional raters marked, by system and segment."""
    errors = defaultdict(lambda: defaultdict(list))
    with (data / "mqm-ted-ende/mqm_ted_ende.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            own = errors[row["system"]][row["seg_id"]]
            if row["category"] != "No-error":
                own.append((row["category"], row["severity"]))
    return errors


def test_the_default_weights_give_the_published_means(ted):
    def mean(system):
        return fmean(sum(WMT_TYPOLOGY.weight(*e) for e in own) for own in ted[system].values())

    assert [mean("Facebook-AI"), mean("Nemo")] == pytest.approx([1.056, 2.141], abs=0.0005)


def test_categories_are_found_as_people_write_them():
    assert WMT_TYPOLOGY.weight("Non-translation!", "Major") == 25
    assert WMT_TYPOLOGY.weight("fluency / punctuation", "minor") == 0.1
    assert WMT_TYPOLOGY.find("omission") == "Accuracy/Omission"
    assert WMT_TYPOLOGY.find("Accuracy") is None


def marked(ted, systems):
    numbers = {segment: n for n, segment in enumerate(ted[systems[0]], start=1)}
    errors = [
        MarkedError(*error, WMT_TYPOLOGY.weight(*error), system=system, segment=numbers[segment])
        for system in systems
        for segment, own in ted[system].items()
        for error in own
    ]
    return errors, list(numbers.values())


def test_the_breakdown_of_real_annotations_adds_up_and_finds_the_gap(ted):
    systems = ["Facebook-AI", "Nemo"]
    found = break_down_errors(systems, *marked(ted, systems))
    totals = [sum(found.penalties[s, top].penalty.value for top in found.groups) for s in systems]
    assert totals == pytest.approx([1.056, 2.141], abs=0.0005)
    margins = {name: pair for name, (pair,) in found.comparison.pairs.items()}
    assert margins["Accuracy/Mistranslation"].significant
    assert not margins["Fluency/Spelling"].significant
    first = found.to_fix("Nemo")[0]
    with_it = [s for s, own in ted["Nemo"].items() if any(e[0] == first.category for e in own)]
    assert (first.category, len(first.segments)) == ("Accuracy/Mistranslation", len(with_it))


TASK = {"source": "The cat sat.", "output": "Die die Katze, saß", "extra": {}}


def test_errors_typed_into_a_sheet_may_overlap_and_lie_in_the_source():
    typed = "Major grammar: Die die | minor Fluency/Punctuation: , ; neutral Awkward: die\n"
    answer = MQM.read({"answer": typed + "major Omission in source: sat"}, TASK)
    assert answer.value == 10.1
    written = " | ".join(describe_span(span, TASK) for span in answer.detail["spans"])
    assert written.endswith("major Accuracy/Omission in source: sat")
    assert MQM.read({"answer": written}, TASK) == answer
    assert MQM.read({"spans": encode_spans(answer.detail["spans"])}, TASK) == answer
    (missing,) = MQM.read({"answer": "major Omission in source: [missing]"}, TASK).detail["spans"]
    assert (missing["start"], missing["end"], missing.get("side")) == (18, 18, None)
    assert MQM.read({"answer": "None"}, TASK) == MQM.read({"spans": "[]"}, TASK)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"spans": ""}, "or write none"),
        ({"answer": "major: Katze"}, "needs a category"),
        ({"answer": "major Vibes: Katze"}, "no category 'Vibes'"),
        ({"answer": "major Grammar in source: Katze"}, "the source has 'Katze' 0 times"),
        ({"answer": "major Non-translation: Die | minor Grammar: saß"}, "whole segment"),
        ({"spans": '[[0,3,"fatal","Other"]]'}, "not fatal"),
        ({"spans": '[[0,15,"major","Other","source"]]'}, "outside"),
        ({"spans": '[[0,3,"major","Other"],[0,3,"major","Other"]]'}, "twice"),
    ],
)
def test_what_is_no_answer(fields, cause):
    with pytest.raises(TransectError, match=cause):
        MQM.read(fields, TASK)


def annotate(judge, category="Fluency/Grammar", severity="major"):
    judge.post("start")
    while judge.output:
        spans = [[0, 3, severity, category]] if fair(judge.output) < 50 else []
        judge.post("answer", spans=json.dumps(spans))


def test_an_own_typology_has_its_own_weights_and_shares_no_answers(campaign, write):
    annotate(campaign(scale="mqm", name="wmt")[0])
    own = write("own.csv", ["Category;Minor;Critical", "Brand/Tone;0,5;", "Legal;2;12"])
    judges = campaign(scale="mqm", typology=own, name="own")
    assert judges.made.links[0].tasks == DISTINCT_OUTPUTS
    judges[0].post("start")
    assert "can be minor" in judges[0].post("answer", 400, spans='[[0,3,"critical","Brand/Tone"]]')
    annotate(judges[0], "Legal", "critical")
    for name, penalty in ("wmt", 5), ("own", 12):
        results = campaign_status(judges.db, name).to_data()["results"]
        means = [system["scores"]["mqm"]["value"] for system in results["systems"]]
        assert means == pytest.approx([0, penalty * 5 / 6])
        assert results["systems"][0]["scores"]["mqm"]["rank"] == 1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["category,minor", "A,1", "a,2"], r"own\.csv:3: a is listed twice"),
        (["category,minor", "A,-1"], r"own\.csv:2: A needs a weight of 0 or more"),
        (["category,minor", "A,much"], r"own\.csv:2"),
        (["category"], "no categories"),
    ],
)
def test_a_bad_typology_names_its_line(write, rows, cause):
    with pytest.raises(TransectError, match=cause):
        read_typology(write("own.csv", rows))


def test_judges_are_averaged_a_ruling_replaces_them_and_evaluate_says_what_to_fix(campaign):
    sources = [f"Sentence {n}." for n in range(12)]
    systems = {"mt": [f" Satz {n}." for n in range(12)]}
    judges = campaign(sources, systems, scale="mqm", judges=2)
    for judge, severity in zip(judges, ("minor", "major"), strict=True):
        judge.post("start")
        while judge.output:
            spans = [[0, 4, severity, "Accuracy/Mistranslation"], [5, 6, severity, "Other"]]
            judge.post("answer", spans=json.dumps(spans[: 1 + (judge.output == "Satz 3.")]))

    def penalties():
        rows = campaign_status(judges.db).to_data()["results"]["categories"]
        return {row["category"]: (12 * row["penalty"]["value"], row["to_fix"]) for row in rows}

    assert penalties() == {"Accuracy/Mistranslation": (36, True), "Other": (3, False)}
    (dispute,) = campaign_status(judges.db).tally.disagreements
    report = judges.client.get(f"{judges.made.owner_path}/report").text
    assert "Satz 4." in report and "Satz 3." not in report and "Other, m" not in report
    judges.as_owner("settle", task=dispute.task_id, spans="[]")
    assert penalties() == {"Accuracy/Mistranslation": (33, True)}

    result = transect.evaluate(systems, sources=sources, db=judges.db)
    (fix,) = [fix for fix in result.document().fixes if fix.name == "Accuracy/Mistranslation"]
    assert "11 of 12 segments" in fix.evidence and 4 not in fix.segments.segments
    mark = fix.segments.annotations[0]
    assert (
        result.people.findings.texts.outputs["mt"][mark.segment - 1][slice(*mark.in_output[0])]
        == "Satz"
    )


def test_a_models_errors_are_reported_apart_and_exported_scores_rise_with_quality(
    campaign, tmp_path
):
    judges = campaign(scale="mqm")
    annotate(judges[0])
    with ChatServer(lambda _: "Answer: minor Omission: [missing]") as server:
        assert transect.judge_with_model(server.spec, judges.db).answered == DISTINCT_OUTPUTS
    results = campaign_status(judges.db).to_data()["results"]
    (model,) = results["model_labelled"].values()
    assert [s["scores"]["model-labelled"]["value"] for s in model["systems"]] == [1, 1]
    assert {row["category"] for row in results["categories"]} == {"Fluency/Grammar"}
    transect.export_scores(path := tmp_path / "mqm.csv", judges.db)
    scores = {float(line.split(",")[2]) for line in path.read_text().splitlines()[1:]}
    assert scores == {0, -5}
