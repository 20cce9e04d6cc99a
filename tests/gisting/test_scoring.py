import csv
import json
import random
import statistics
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.pages import follow, open_report
from transect import InputError, TransectError, score_gist
from transect.corpus.tables import write_table
from transect.methods.gisting.answers import Problem, read_answers
from transect.methods.gisting.conditions import Condition
from transect.methods.gisting.synonyms import candidates, read_synonyms

HEADER = "informant,problem,hint,gap,key,answer"
SMALL = [
    HEADER,
    "ana,1,none,1,café, cafe\u0301 ",
    "ana,1,none,2,Haus,haus",
    "ana,2,mt,1,null,null",
    "bo,1,mt,1,café,bar",
    "bo,1,mt,2,Haus,",
    "bo,2,none,1,null,0",
]


def counts(result):
    return {c.hint: (c.gaps, c.exact, c.with_synonyms) for c in result.people.conditions}


def test_the_published_study(transect, data):
    folder = data / "gap-filling-eu-es"
    arguments = folder / "answers.tsv", "--synonyms", folder / "synonyms.tsv", "--json"
    conditions = transect("gist", "score", *arguments).json["conditions"]
    assert [(c["hint"], c["exact"], c["gaps"]) for c in conditions] == [
        *(("none", 127, 540), ("source", 125, 497), ("mt", 204, 497), ("both", 237, 530))
    ]

    rows, pairs = (
        [line.split("\t") for line in (folder / name).read_text().splitlines()[1:]]
        for name in ("answers.tsv", "synonyms.tsv")
    )
    for condition in conditions:
        own = [row for row in rows if row[2] == condition["hint"]]
        assert condition["with_synonyms"] == sum(r[4] == r[5] or r[4:] in pairs for r in own)
        people = {row[0] for row in own}
        rates = [statistics.mean(r[4] == r[5] for r in own if r[0] == name) for name in people]
        assert condition["exact_rate"]["sd"] == pytest.approx(statistics.stdev(rates))


def test_answers_are_normalised_and_trimmed_but_keep_their_case(write):
    answers = write("answers.csv", SMALL)
    assert counts(score_gist(answers)) == {"none": (3, 1, 1), "mt": (3, 1, 1)}
    lenient = score_gist(answers, synonyms=[("Haus", "haus"), ("bar", "café")])
    assert counts(lenient) == {"none": (3, 1, 2), "mt": (3, 1, 1)}


@pytest.mark.parametrize(
    ("lines", "accepted"),
    [
        (["Synonym;Key", "bar;café"], 2),
        (["key,synonym,problem", "café,bar,1"], 2),
        (["key,synonym,problem", "café,bar,2"], 1),
        (["bar\tcafé"], 2),
        (["key,synonym"], 1),
    ],
)
def test_lists_of_synonyms(write, lines, accepted):
    result = score_gist(write("answers.csv", SMALL), synonyms=write("synonyms.txt", lines))
    assert counts(result)["mt"] == (3, 1, accepted)


def test_a_table_scores_the_same_however_it_was_saved(write, tmp_path):
    expected = score_gist(write("answers.csv", SMALL)).to_data()
    rows = [line.replace("none", "No hint").replace("mt", "MT ").split(",")[::-1] for line in SMALL]
    write_table(tmp_path / "saved.xlsx", [name.title() for name in rows[0]], rows[:0:-1])
    text = "Our study\r\n\r\n" + "".join(";".join(row) + "\r\n" for row in rows)
    for path in tmp_path / "saved.xlsx", write("saved.csv", text.encode("utf-16")):
        assert score_gist(path).to_data() == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cy,1,gloss,1,a,b", r"answers.csv:8: the hint must be one of"),
        ("Ana,3,mt,1,a,b", r"answers.csv:8: the informant 'Ana' is almost 'ana'"),
        ("cy,1,mt,1,,b", r"answers.csv:8: the key is missing"),
        ("ana,2,mt,1,null,0", r"answers.csv:8: ana has already filled gap 1 of 2, on line 4"),
    ],
)
def test_a_bad_row_is_named(write, line, message):
    with pytest.raises(InputError, match=message):
        score_gist(write("answers.csv", [*SMALL, line]))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=60) | st.text('a1,\n"mt none%', max_size=60).map(str.encode))
def test_any_bytes_give_a_result_or_a_clear_error(write, content):
    header = f"{HEADER},density,seconds,synonym\n".encode()
    with suppress(TransectError):
        assert all(p.keys for p in read_answers(write("a.csv", header + content)).problems)
    with suppress(TransectError):
        assert all(s.key and s.answer for s in read_synonyms(write("s.csv", content)))


def test_case_only_differences_are_proposed_first_and_then_the_commonest():
    typed = ["home", "home", "hut", "House", "", "?", "house", "hóuse", "home", "hut"]
    problems = [Problem(str(n), "1", Condition("mt"), ["house"], [w]) for n, w in enumerate(typed)]
    assert [(c.synonym.answer, c.times, c.difference) for c in candidates(problems)] == [
        *(("House", 1, "case"), ("home", 3, ""), ("hut", 2, ""), ("hóuse", 1, "spelling"))
    ]


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """Three systems, whose outputs keep more or less of the reference, and help in proportion."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("simulated")
    arms = {("none", ""): 0.1, ("mt", "<b>a_1&"): 0.3, ("mt", "=good"): 0.9, ("mt", "mid"): 0.6}
    words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"]
    rows, ratings = [], []
    for sentence in range(24):
        for number, ((hint, system), quality) in enumerate(arms.items()):
            kept = [word if rng.random() < quality else "x" for word in words]
            ratings.append([sentence, system, len(set(kept))])
            for informant in range((number + sentence) % 4, 16, 4):
                rows += [
                    [
                        *(informant, sentence, hint, system, gap, key),
                        key if sentence == 0 or (kept[gap] == key) == (rng.random() < 0.9) else "y",
                        *(10 + number, " ".join(words), " ".join(kept)),
                    ]
                    for gap, key in enumerate(words[:4])
                ]
    headings = "informant problem hint system gap key answer seconds reference translation"
    write_table(folder / "answers.csv", headings.split(), rows)
    write_table(folder / "rated.csv", ["segment", "system", "score"], ratings)
    return score_gist(folder / "answers.csv", ratings=folder / "rated.csv", out=folder), folder


def test_systems_are_compared_with_no_hint_and_with_each_other(simulated):
    scores = simulated[0].people
    assert [c.kind for c in scores.contrasts] == ["gain"] * 3 + ["systems"] * 3
    rates = {c.system or "": c.exact_rate.value for c in scores.systems}
    for c in scores.contrasts:
        assert c.exact.value == pytest.approx(rates[c.system] - rates[c.against_system])
        assert c.exact.low < c.exact.value < c.exact.high
        assert c.exact.p <= c.exact.p_adjusted < 0.05
    assert [c.median_seconds for c in scores.systems] == [10, 11, 12, 13]
    assert (scores.guessable[0].problem, scores.guessable[0].exact) == ("0", 16)
    assert 0.5 < scores.alpha < 0.7  # two answers agree 82% of the time, where chance is half


def test_correlations_match_scipy(simulated):
    result, folder = simulated
    found = {c.measure: c for c in result.people.correlations}
    assert found["chrf"].low > 0.5 and found["ter"].high < -0.5
    assert found["chrf"].system_pearson > 0.9

    with (folder / "rated.csv").open(encoding="utf-8-sig") as table:
        rated = {(a, b.lstrip("'")): int(c) for a, b, c in list(csv.reader(table))[1:] if b}
    right = dict.fromkeys(rated, 0)
    for p in result.answers.problems:
        if p.condition.system:
            right[p.sentence, p.condition.system] += sum(map(str.__eq__, p.keys, p.answers))
    expected = stats.spearmanr(list(rated.values()), list(right.values())).statistic
    assert found["rated"].spearman == pytest.approx(expected)


def test_names_stay_text_in_every_form(simulated):
    folder = simulated[1]
    page, latex = (folder / "report.html").read_text(), (folder / "table.tex").read_text()
    assert "<b>a_1" not in page and "&lt;b&gt;a_1&amp;" in page
    assert r"MT ($<$b$>$a\_1\&)" in latex and latex.isascii()
    assert ",'=good," in (folder / "differences.csv").read_text()
    assert len(json.loads((folder / "results.json").read_text())["systems"]) == 4


def test_a_hint_leads_to_its_sentences_and_what_was_typed(write, page, tmp_path):
    rows = [
        f"{HEADER},reference",
        "ana,7,mt,1,cat,dog,A cat caters.",
        "bo,7,mt,1,cat,dog,A cat caters.",
    ]
    result = score_gist(write("answers.csv", [*rows, "ana,8,none,1,sun,sun,The sun."]))
    open_report(page, result, tmp_path)
    assert follow(page, page.locator(".figure").get_by_role("link", name="MT")) == [1]
    assert page.locator(".remark").all_inner_texts() == ["MT · cat: dog ×2"]
    assert page.locator(".segment mark").all_inner_texts() == ["cat"]
    assert result.to_data()["gap_answers"][0]["answers"] == {"dog": 2}


def test_one_informant_gets_counts_but_no_p_value(write):
    lines = [f"ana,{n},{'mt' if n % 2 else 'none'},1,a,{'a' if n % 2 else 'b'}" for n in range(20)]
    result = score_gist(write("answers.csv", [HEADER, *lines]))
    (contrast,) = result.to_data()["contrasts"]
    assert (contrast["exact"]["raw"], contrast["exact"]["p"]) == (1, None)
    assert "too few answers" in repr(result)


def test_direction_marks_in_a_table_count_no_more_than_on_the_site(write):
    answers = write("a.csv", [HEADER, "ana,1,mt,1,بيت,\u200fبيت", "ana,1,mt,2,\u200fدار,منزل"])
    synonyms = write("s.csv", ["key,synonym", "دار,منزل\u200f"])
    assert counts(score_gist(answers, synonyms=synonyms)) == {"mt": (2, 1, 2)}


@pytest.mark.parametrize(
    ("cells", "cause"), [(",4", "system is missing"), ("A,-4", "cannot take -4 seconds")]
)
def test_a_slip_in_an_optional_column_is_not_scored(write, cells, cause):
    rows = [f"{HEADER},system,seconds", "ana,1,mt,1,x,x,A,4", f"bo,1,mt,1,x,x,{cells}"]
    with pytest.raises(InputError, match=f":3: .*{cause}"):
        score_gist(write("a.csv", rows))


def test_no_difference_is_given_no_direction(write):
    rows = [f"i{i},{p},{('none', 'mt')[(i + p) % 2]},1,x,x" for i in range(4) for p in range(8)]
    assert "success does not differ" in repr(score_gist(write("a.csv", [HEADER, *rows])))
