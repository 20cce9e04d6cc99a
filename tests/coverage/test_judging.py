"""From a budget to verdicts to the report, through real sheets, a real site and a real store."""

import csv
import json

import pytest

import transect as api
from tests.pages import follow, marked, open_report
from tests.servers import ChatServer
from tests.serving import Site
from transect.cli.coverage import next_steps
from transect.judging.campaigns import list_campaigns
from transect.judging.sheets import export_sheets, import_sheets
from transect.judging.store import open_store
from transect.methods.coverage.findings import findings

PASSIVES = ("built", "sent", "studied")


def system(fixed=()):
    """Writes backwards, and spoils the passives that have not been fixed."""

    def translate(segments):
        spoiled = set(PASSIVES) - set(fixed)
        return [s[::-1] + "§" * any(word in s for word in spoiled) for s in segments]

    return translate


def fill(sheet, credit=lambda row: 0 if "§" in row["translation"] else 1):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"answer": credit(row)} for row in rows)
    return rows


@pytest.fixture
def db(tmp_path):
    return tmp_path / "judgments.db"


@pytest.fixture
def answer(db, tmp_path):
    """Fill in the newest campaign's sheet."""

    def newest():
        with open_store(db) as store:
            campaign = list_campaigns(store)[-1]
            [sheet] = export_sheets(store, campaign, tmp_path / campaign.name, ".csv")
            rows = fill(sheet.path)
            import_sheets(store, [sheet.path])
        return rows

    return newest


@pytest.fixture
def run(lines, db):
    return lambda systems, **options: api.run_coverage(systems, sources=lines, db=db, **options)


def test_everything_judged_gives_the_exact_figure(run, answer):
    before = run({"mt": system()})
    assert before.systems[0].grammatical is None
    assert "grammatical coverage is unknown" in before.to_text()
    assert all("[[" in row["source"] for row in answer())
    after = run({"mt": system()})
    found, clauses = after.systems[0].grammatical, after.profile.occurrences
    assert after.judging.campaign is None
    assert found.method_2.low == found.method_2.high == pytest.approx(1 - 3 / clauses)
    assert [each.cost for each in found.failing] == [pytest.approx(1 / clauses)] * 3
    by_class = {each.name: each.method_2.value for each in found.classes}
    assert (by_class["passive-voice"], by_class["active-voice"]) == pytest.approx((0, 1))


def test_a_budget_is_kept_and_can_grow(run, answer):
    assert run({"mt": system()}, budget=8).judging.waiting == 8
    assert run({"mt": system()}, budget=8).judging.campaign is None
    first = answer()
    found = run({"mt": system()}, seed=5).systems[0].grammatical.method_2
    assert found.scored == 8
    assert found.high - found.low > 0.1
    assert run({"mt": system()}, budget=12).judging.waiting == 4
    assert not {row["source"] for row in answer()} & {row["source"] for row in first}


def test_systems_that_agree_share_a_judgment(run, answer):
    systems = {"old": system(), "new": system(PASSIVES)}
    sentences = len(run(systems).trial.sentences)
    assert len(answer()) == sentences + 3
    old, new = (each.grammatical.method_2.value for each in run(systems).systems)
    assert old < new == pytest.approx(1)


def test_changed_outputs_are_asked_again_and_meanwhile_may_be_anything(run, answer):
    run({"mt": system()})
    answer()
    changed = run({"mt": system(["built"])}, judges=3)
    found, clauses = changed.systems[0].grammatical.method_2, changed.profile.occurrences
    assert changed.judging.waiting == changed.systems[0].grades.changed == 1
    assert found.low <= 1 - 3 / clauses + 1e-9
    assert found.high >= 1 - 2 / clauses - 1e-9
    answer()
    settled = run({"mt": system(["built"])}).systems[0].grammatical.method_2
    assert settled.value == pytest.approx(1 - 2 / clauses)


def test_a_new_system_gets_no_figure_from_the_few_outputs_that_it_shares(run, answer, lines, db):
    run({"mt": system()})
    answer()
    expected = run({"mt": system()}).systems[0].grammatical
    other = [output + "!" * (at > 4) for at, output in enumerate(system()(lines))]
    found = api.evaluate({"mt": system(), "other": other}, [lines], sources=lines, db=db).coverage
    assert found.systems[0].grammatical.method_2.value == pytest.approx(expected.method_2.value)
    assert found.systems[1].grammatical is None
    assert "so it has no figure" in found.to_text()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("transect.methods.coverage.trials.cache_directory", tmp_path.joinpath)


def test_a_model_judge_is_labelled_and_never_taken_for_people(run, answer, lines):
    with ChatServer(lambda prompt: f"Answer: {0 if '§' in prompt else 1}") as server:
        alone = api.run_coverage({"mt": system()}, sources=lines, judge=server.spec)
        run({"mt": system()}, budget=12)
        answer()
        both = run({"mt": system()}, judge=server.spec).systems[0]
    assert alone.systems[0].grammatical is None
    assert "model-labelled estimate" in alone.to_text()
    assert both.model_labelled.method_2.value == pytest.approx(1 - 3 / alone.profile.occurrences)
    assert both.grammatical.method_2.scored == 12


def test_reference_scores_are_not_called_coverage(lines):
    found = api.run_coverage({"mt": system()}, sources=lines, references=[system(PASSIVES)(lines)])
    scores = found.systems[0].reference_scores
    assert scores["passive-voice"] < scores["active-voice"] == 100
    assert "A reference score is not grammatical coverage" in found.to_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"budget": 5}, "need a store"),
        ({"langs": "de-en"}, "translate from German"),
        ({"langs": "de-en", "parser": "en_core_web_sm"}, "translate from German"),
    ],
)
def test_misuse_is_explained(lines, options, cause):
    with pytest.raises(api.TransectError, match=cause):
        api.run_coverage({"mt": system()}, sources=lines, **options)


def test_a_judge_answers_on_the_site(run, db, page, transect):
    campaign = run({"mt": system()}, budget=2).judging.campaign
    with Site("--db", db) as site:
        page.goto(site.url + campaign.links[0].path)
        page.get_by_role("button", name="Start").click()
        for number in (1, 2):
            page.get_by_text(f"Task {number} of 2").wait_for()
            assert page.locator("#source mark").first.inner_text()
            page.get_by_role("button", name="Roughly").click()
        page.get_by_text("Task 2 of 2").wait_for(state="detached")
        page.goto(site.url + campaign.owner_path)
        page.get_by_role("heading", name="Grammatical coverage").wait_for()
    assert run({"mt": system()}).systems[0].grammatical.method_2.value == pytest.approx(0.5)
    assert "Method II" in transect("judge", "status", "--db", db).stdout


def test_users_text_stays_text_in_the_page(tmp_path, page):
    text = ["The dog saw the <script>alert(1)</script> tag."]
    open_report(
        page, api.run_coverage({"<i>mt": ["x"]}, sources=text), tmp_path, "coverage-structures"
    )
    assert page.locator("main script:not(#segment-data), main i").count() == 0
    assert text[0] in page.inner_text("main")


@pytest.mark.accept
def test_evaluate_on_ntrex_shows_coverage_once_judged(transect, data, db, tmp_path):
    source, reference = (data / f"ntrex/newstest2019-{n}.txt" for n in ("src.eng", "ref.spa"))
    study = "-s", source, "-r", reference, "--system", "pair:eng-spa", "--db", db
    transect("coverage", "run", *study, "--budget", 100)
    transect("judge", "export", tmp_path / "sheets", "--format", "csv", "--db", db)
    [sheet] = (tmp_path / "sheets").glob("*.csv")
    assert len(fill(sheet, lambda row: 0.5)) == 100
    transect("judge", "import", sheet, "--db", db)
    transect("evaluate", *study, "--out", tmp_path / "out")
    found = json.loads((tmp_path / "out/results.json").read_text())["coverage"]["systems"][0]
    assert found["lexical"]["coverage"]["value"] > 0.95
    assert found["grammatical"]["method_2"]["value"] == pytest.approx(0.5)
    assert found["grammatical"]["method_2"]["scored"] == 100
    report = (tmp_path / "out/report.html").read_text()
    assert all(words in report for words in ("Lexical coverage", "Good-Turing", "Method II"))


def test_a_models_label_is_paid_for_once(run, lines, tmp_path, monkeypatch):
    def reply(prompt):
        return "No idea" if len(server.requests) == 1 else f"Answer: {0 if '§' in prompt else 1}"

    def requests_for(study):
        before = len(server.requests)
        found = study().systems[0].model_labelled.method_2
        return len(server.requests) - before, found.scored

    def in_folder(fixed=()):
        systems = {"mt": system(fixed)}
        return api.run_coverage(systems, sources=lines, judge=server.spec, folder=tmp_path / "out")

    monkeypatch.setattr("transect.remote.judge._CONCURRENCY", 1)
    with ChatServer(reply) as server:
        total, labelled = requests_for(in_folder)
        assert labelled == total - 1
        assert requests_for(in_folder) == (1, total)
        assert requests_for(in_folder) == (0, total)
        assert requests_for(lambda: in_folder(["built"])) == (1, total)
        assert in_folder(PASSIVES).systems[0].model_labelled.method_2.value == pytest.approx(1)
        assert requests_for(lambda: run({"mt": system()}, judge=server.spec)) == (0, total)


def test_the_next_step_is_one_that_can_be_taken(run, answer, lines):
    starved = run({"mt": system(), "copy": lines})
    assert "copy knows the fewest" in starved.to_text()
    assert "a file of outputs (copy) cannot translate" in starved.to_text()
    assert "nothing to judge" in next_steps(starved, "")
    for budget, advice in (5, "A larger --budget"), (500, "Every test sentence has been judged"):
        run({"mt": system()}, budget=budget)
        answer()
        assert advice in next_steps(run({"mt": system()}, budget=budget), "")


def test_findings_are_never_blank_nor_a_range_of_one_value(lines):
    assert len(findings(api.run_coverage({"mt": ["12"]}, sources=["12"]))) == 1
    with ChatServer(lambda prompt: "Answer: 1") as server:
        same = api.run_coverage(dict.fromkeys("abcd", system()), sources=lines, judge=server.spec)
    assert findings(same)[0] == (
        "The model-labelled estimate of grammatical coverage is 100.0% for a, b, c and d."
    )


def test_a_misspelt_option_is_not_ignored(lines):
    with pytest.raises(TypeError, match="reference"):
        api.run_coverage({"mt": system()}, sources=lines, reference=lines)


def test_the_table_of_classes_fits_a_desktop_and_a_phone(run, answer, lines, tmp_path, page):
    systems = {"old": system(), "a-neural-system-with-a-long-name": system(PASSIVES)}
    run(systems, budget=12)
    answer()
    result = run(systems, references=[lines])
    open_report(page, result, tmp_path, "coverage-classes")
    page.set_viewport_size({"width": 1280, "height": 800})
    table = page.locator("#coverage-classes .scroll").first
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_class_a_structure_and_a_word_lead_to_their_own_segments(page, tmp_path):
    sources = ["  The house was built by a zorb.", "She sleeps.", "The zorb was sent by him."]
    outputs = ["房子是 zorb 建的。", "她睡觉。", "zorb 被他送走了。"]
    result = api.run_coverage({"mt": outputs}, sources=sources, langs="en-zh")
    open_report(page, result, tmp_path)
    assert follow(page, page.locator(".fixes").get_by_role("link", name="zorb")) == [1, 3]
    assert marked(page) == {"zorb"}
    assert result.to_data()["systems"][0]["lexical"]["missing"][0]["lines"] == [1, 3]
    page.get_by_role("link", name="Classes").click()
    assert follow(page, page.get_by_role("link", name="Passive voice")) == [1, 3]
    assert page.locator(".segment mark").first.inner_text().startswith("The house was built")
    page.get_by_role("link", name="Structures", exact=True).click()
    assert follow(page, page.locator("tr", has_text="She sleeps.").get_by_role("link")) == [2]


def test_a_structure_is_named_to_fix_only_if_it_failed_twice(page, tmp_path, db, answer):
    lines = ["The house was built.", "The letter was sent.", "It has been studied.", "She sleeps."]
    for _ in range(2):
        result = api.run_coverage({"mt": system()}, sources=lines, db=db, per_structure=2)
        if result.judging.campaign:
            answer()
    assert len(result.systems[0].grammatical.failing) == 2
    (fix,) = result.document().fixes
    assert fix.evidence == "faulty in 2 of 2 judged; costs 50.0% of the text"
    open_report(page, result, tmp_path)
    shown = follow(page, page.locator(".fixes a"))
    assert {result.to_data()["test_sentences"][n - 1]["text"] for n in shown} == set(lines[:2])
    assert page.locator(".remark.bad").count() == 2
