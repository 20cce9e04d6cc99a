"""Judging and gap filling."""

from pathlib import Path

import transect as t
from benchmarks.features.feature import FILES, FIXED, LIGHT, SYSTEMS, Feature, german
from transect.corpus.tables import read_table, write_table


def fill_sheets():
    """What the offline judges would do between `judge export` and `judge import`."""
    for sheet in Path("sheets").glob("*.csv"):
        table = read_table(sheet, ["answer"], exported=True)
        rows = [{**row.cells, "answer": str(row.line % 100)}.values() for row in table.rows]
        write_table(Path("filled", sheet.name), list(table.headings.values()), map(list, rows))


def features(chat):
    return [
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
        Feature(
            "judge import",
            LIGHT,
            "judge import filled",
            lambda: t.import_sheets(["filled"]),
            before=fill_sheets,
        ),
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
            "judge new --find-best",
            LIGHT,
            f"judge new -s en -r de {SYSTEMS} --find-best --budget 16 --db best.db",
            lambda: t.new_campaign(german(), FILES, find_best=True, budget=16, db="best.db"),
        ),
        Feature(
            "judge replay",
            LIGHT,
            f"judge replay ratings.tsv -s en -r de {SYSTEMS}",
            lambda: t.replay("ratings.tsv", german(), FILES),
        ),
        Feature(
            "judge import, MQM study",
            LIGHT,
            "judge import mqm.tsv --db mqm.db",
            lambda: t.import_study("mqm.tsv", "mqm.db"),
        ),
        Feature(
            "judge export --mqm",
            LIGHT,
            "judge export --mqm marked.tsv --db mqm.db",
            lambda: t.export_mqm("marked.tsv", "mqm.db"),
        ),
        Feature(
            "judge new --suite",
            LIGHT,
            f"judge new --suite suite.csv {SYSTEMS} --open --db suite.db",
            lambda: t.new_campaign(t.load_suite("suite.csv"), FILES, open_link=True, db="suite.db"),
        ),
        Feature(
            "judge export --suite",
            LIGHT,
            "judge export --suite suite.csv --db suite.db",
            lambda: t.export_suite("suite.csv", "suite.db"),
        ),
        Feature(
            "judge link, open",
            FIXED,
            "judge link --open --db suite.db",
            lambda: t.renew_open_link("suite.db"),
        ),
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
    ]
