"""Scores, checks, reports, suites and coverage."""

from pathlib import Path

import transect as t
from benchmarks.features.feature import FILES, FIXED, HEAVY, LIGHT, SYSTEMS, Feature, german
from transect.cache import cache_directory
from transect.corpus.text import read_segments as lines
from transect.methods.coverage.source_survey import survey_source


def forget_sources():
    survey_source.cache_clear()
    for path in cache_directory("pairs").glob("source-*"):
        path.unlink()


def record_runs():
    for week in range(10):
        system = {"ours": FILES[week % 2]}
        t.evaluate(system, german(), skip="coverage", record=f"week-{week}", history="runs")


def features():
    database = t.load_structure_database
    return [
        Feature("--help", FIXED, "--help", None, "sacrebleu --help"),
        Feature(
            "score",
            LIGHT,
            "score a.de b.de -r de",
            lambda: t.score([lines(name) for name in FILES], lines("de")),
            "sacrebleu de -i a.de b.de -m bleu chrf --paired-bs -f text",
        ),
        Feature(
            "check",
            LIGHT,
            f"check -s en {SYSTEMS} --langs en-de",
            lambda: t.check([lines(name) for name in FILES], lines("en"), langs="en-de"),
        ),
        Feature("check, PO file", LIGHT, "check de.po", lambda: t.check_files("de.po")),
        Feature(
            "evaluate, no coverage",
            LIGHT,
            f"evaluate -s en -r de {SYSTEMS} --skip coverage",
            lambda: t.evaluate(FILES, german(), out="report", skip="coverage"),
        ),
        Feature(
            "evaluate",
            HEAVY,
            f"evaluate -s en -r de {SYSTEMS}",
            lambda: t.evaluate(FILES, german(), out="report"),
            before=forget_sources,
        ),
        Feature(
            "evaluate, again",
            HEAVY,
            f"evaluate -s en -r de {SYSTEMS}",
            lambda: t.evaluate(FILES, german(), out="report"),
            before=lambda: (t.evaluate(FILES, german(), out="report"), survey_source.cache_clear()),
        ),
        Feature(
            "evaluate, project of five test sets",
            HEAVY,
            "evaluate --out reports",
            lambda: t.evaluate_project(out="reports"),
            before=forget_sources,
        ),
        Feature(
            "history, ten runs",
            HEAVY,
            "history runs",
            lambda: t.write_report(t.history("runs"), "runs"),
            before=record_runs,
        ),
        Feature(
            "suite run",
            LIGHT,
            f"suite run suite.csv {SYSTEMS}",
            lambda: t.run_suite("suite.csv", FILES),
        ),
        Feature(
            "suite run english",
            FIXED,
            "suite run english --system suite.de --langs en-de",
            lambda: t.run_suite("english", ["suite.de"], langs="en-de"),
        ),
        Feature(
            "suite sample",
            LIGHT,
            "suite sample suite.csv --budget 8 -o sample.json",
            lambda: t.sample_suite("suite.csv", 8),
        ),
        Feature("suite check", LIGHT, "suite check suite.csv", lambda: t.check_suite("suite.csv")),
        Feature(
            "suite sources", LIGHT, "suite sources suite.csv", lambda: t.load_suite("suite.csv")
        ),
        Feature(
            "suite convert",
            LIGHT,
            "suite convert suite.csv suite.xlsx",
            lambda: t.save_suite(t.load_suite("suite.csv"), "suite.xlsx"),
        ),
        Feature(
            "suite comprehension",
            FIXED,
            f"suite comprehension {Path(__file__).parents[2]}/examples/suite/comprehension.csv",
            lambda: t.comprehension_score(10, 20, 30),
        ),
        Feature(
            "coverage structures",
            HEAVY,
            "coverage structures en",
            lambda: t.find_structures(lines("en")),
        ),
        Feature(
            "coverage build, CoNLL-U",
            LIGHT,
            "coverage build trees.conllu -o one.json",
            lambda: t.save_structure_database(
                t.build_structure_database(Path("trees.conllu")), "one.json"
            ),
        ),
        Feature(
            "coverage build, text",
            HEAVY,
            "coverage build en -o two.json",
            lambda: t.save_structure_database(t.build_structure_database(Path("en")), "two.json"),
        ),
        Feature(
            "coverage merge",
            FIXED,
            "coverage merge one.json two.json -o both.json",
            lambda: database("one.json").merge(database("two.json")),
        ),
        Feature(
            "coverage show",
            LIGHT,
            "coverage show one.json",
            lambda: database("one.json").to_records(),
        ),
        Feature(
            "coverage run",
            HEAVY,
            "coverage run -s en --system pair:eng-spa --db coverage.db --budget 50",
            lambda: t.run_coverage(
                ["pair:eng-spa"], sources=lines("en"), db="coverage.db", budget=50
            ),
        ),
    ]
