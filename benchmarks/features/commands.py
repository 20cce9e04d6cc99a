"""Every command, with the API call that does the same work and the peer's command, if any.

They run in order, in a folder from `inputs`, so one may use what an earlier one made.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import transect as t
from transect.corpus.text import read_segments as lines

LIGHT, HEAVY, FIXED = (10, 1000, 10_000), (10, 100, 1000), (10,)


class Feature(NamedTuple):
    name: str
    sizes: tuple[int, ...]
    command: str
    call: Callable[[], object] | None
    peer: str = ""


SYSTEMS = "--system a.de --system b.de"
EU_EN = "eu-en --sources apertium-eu-en -s eu -r eu.en"
BILINGUAL = [
    "apertium-eu-es/apertium-eu-es.eu-es.dix",
    "apertium-eng-spa/apertium-eng-spa.eng-spa.dix",
]
TAGSET = "apertium-eng-spa/apertium-eng-spa.eng.tsx"
FILES = ["a.de", "b.de"]


def basque():
    return lines("eu"), lines("eu.en")


def german():
    return t.load_test_set(source="en", references=["de"])


def features(chat):
    sourced = {"sources": ["apertium-eu-en"]}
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
        ),
        Feature(
            "translate eng-spa",
            LIGHT,
            "translate eng-spa en",
            lambda: t.translate("eng-spa", lines("en")),
            "apertium -u eng-spa en",
        ),
        Feature(
            "translate, HTML",
            HEAVY,
            "translate eng-spa page.html",
            lambda: t.translate_html("eng-spa", Path("page.html").read_text()),
            "apertium -u -f html eng-spa page.html",
        ),
        Feature(
            "translate eng-zho",
            HEAVY,
            "translate eng-zho en",
            lambda: t.translate("eng-zho", lines("en")),
        ),
        Feature(
            "translate --explain",
            HEAVY,
            "translate eu-en eu --sources apertium-eu-en --explain",
            lambda: t.explain("eu-en", lines("eu"), **sourced),
        ),
        Feature("blame", HEAVY, f"blame {EU_EN}", lambda: t.blame("eu-en", *basque(), **sourced)),
        Feature(
            "blame --since",
            HEAVY,
            "blame eu-en --sources edited -s eu -r eu.en --since HEAD",
            lambda: t.blame_since("eu-en", "HEAD", *basque(), sources=["edited"]),
        ),
        Feature(
            "growth", HEAVY, f"growth {EU_EN}", lambda: t.growth("eu-en", *basque(), **sourced)
        ),
        Feature(
            "growth --points",
            HEAVY,
            "growth --points points.csv",
            lambda: t.forecast_growth((n, n**0.5) for n in range(1, len(lines("en")))),
        ),
        Feature(
            "suite run",
            LIGHT,
            f"suite run suite.csv {SYSTEMS}",
            lambda: t.run_suite("suite.csv", FILES),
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
            "judge new",
            LIGHT,
            f"judge new -s en {SYSTEMS} --judges Ana,Bo",
            lambda: t.new_campaign(german(), FILES, judges=["Ana", "Bo"]),
        ),
        Feature(
            "judge export",
            LIGHT,
            "judge export sheets --format csv",
            lambda: t.export_sheets("sheets", format="csv"),
        ),
        Feature("judge import", LIGHT, "judge import filled", lambda: t.import_sheets(["filled"])),
        Feature("judge status", LIGHT, "judge status", t.campaign_status),
        Feature(
            "judge export --answers",
            LIGHT,
            "judge export --answers given.csv --scores scores.csv",
            lambda: (t.export_answers("given.csv"), t.export_scores("scores.csv")),
        ),
        Feature("judge link", LIGHT, "judge link Ana", lambda: t.renew_link("Ana")),
        Feature("judge model", FIXED, f"judge model {chat}", lambda: t.judge_with_model(chat)),
        Feature(
            "gist make",
            LIGHT,
            f"gist make -s en -r de {SYSTEMS} --db gist.db",
            lambda: t.make_gist_study(FILES, german(), db="gist.db"),
        ),
        Feature(
            "gist sheets",
            FIXED,
            "gist sheets gaps --db gist.db",
            lambda: t.gist_sheets("gaps", "gist.db"),
        ),
        Feature(
            "gist import",
            FIXED,
            "gist import gaps --db gist.db",
            lambda: t.import_sheets(["gaps"], "gist.db"),
        ),
        Feature(
            "gist pilot",
            FIXED,
            f"gist pilot {chat} --db gist.db",
            lambda: t.pilot_gist(chat, "gist.db"),
        ),
        Feature("gist link", FIXED, "gist link --db gist.db", lambda: t.renew_gist_link("gist.db")),
        Feature("gist score", LIGHT, "gist score answers.csv", lambda: t.score_gist("answers.csv")),
        Feature("gist power", FIXED, "gist power --difference 15", lambda: t.gist_power(15)),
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
        Feature("pair list", FIXED, "pair list", t.list_pairs, "apertium -l"),
        Feature(
            "pair cross",
            FIXED,
            f"pair cross {' '.join(BILINGUAL)} --langs eu-en -o crossed.dix",
            lambda: t.cross_dictionaries(*BILINGUAL, "eu-en", "crossed.dix"),
        ),
        Feature(
            "pair merge",
            LIGHT,
            "pair merge edited/apertium-eu-en.eu-en.dix words.csv -o merged.dix",
            lambda: t.merge_word_lists(
                "edited/apertium-eu-en.eu-en.dix", ["words.csv"], "merged.dix"
            ),
        ),
        Feature(
            "pair new",
            FIXED,
            "pair new eu-en --from apertium-eu-es --from apertium-eng-spa -o new",
            lambda: t.new_pair("eu-en", "new", pairs=["apertium-eu-es", "apertium-eng-spa"]),
        ),
        Feature(
            "pair check",
            FIXED,
            "pair check eu-en --sources apertium-eu-en --corpus eu",
            lambda: t.check_pair("eu-en", corpus=lines("eu"), **sourced),
        ),
        Feature(
            "pair train",
            HEAVY,
            f"pair train {TAGSET} --pair eng-spa --text en -o new.prob",
            lambda: t.train_tagger(TAGSET, "new.prob", text=["en"], pair="eng-spa"),
        ),
        Feature(
            "pair learn",
            HEAVY,
            "pair learn eng-zho -s en -r zh -o learned",
            lambda: t.learn_rules(
                "eng-zho", "learned", corpora=[t.load_test_set(source="en", references=["zh"])]
            ),
        ),
    ]


def fill_sheets(folder):
    """What the offline judges would do between `judge export` and `judge import`."""
    from transect.corpus.tables import read_table, write_table

    for sheet in (folder / "sheets").glob("*.csv"):
        table = read_table(sheet, ["answer"], exported=True)
        rows = [{**row.cells, "answer": str(row.line % 100)}.values() for row in table.rows]
        write_table(folder / "filled" / sheet.name, list(table.headings.values()), map(list, rows))
