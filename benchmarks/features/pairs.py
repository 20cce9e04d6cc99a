"""Translating with rule-based pairs, pricing their rules and building them."""

from pathlib import Path

import transect as t
from benchmarks.features.feature import FIXED, HEAVY, LIGHT, Feature
from transect.corpus.text import read_segments as lines

EU_EN = "eu-en --sources apertium-eu-en -s eu -r eu.en"
BILINGUAL = [
    "apertium-eu-es/apertium-eu-es.eu-es.dix",
    "apertium-eng-spa/apertium-eng-spa.eng-spa.dix",
]
TAGSET = "apertium-eng-spa/apertium-eng-spa.eng.tsx"


def basque():
    return lines("eu"), lines("eu.en")


def features():
    sourced = {"sources": ["apertium-eu-en"]}
    return [
        Feature(
            "translate eng-spa",
            LIGHT,
            "translate eng-spa en",
            lambda: t.translate("eng-spa", lines("en")),
            "apertium -u eng-spa en",
        ),
        Feature(
            "translate eng-cat",
            LIGHT,
            "translate eng-cat en",
            lambda: t.translate("eng-cat", lines("en")),
            "apertium -u eng-cat en",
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
            "growth eng-zho",
            HEAVY,
            "growth eng-zho -s zh.en -r zh",
            lambda: t.growth("eng-zho", lines("zh.en"), lines("zh")),
        ),
        Feature(
            "growth --points",
            HEAVY,
            "growth --points points.csv",
            lambda: t.forecast_growth((n, n**0.5) for n in range(1, len(lines("en")))),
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
            "pair test",
            FIXED,
            "pair test apertium-fra-cat",
            lambda: t.run_pair_tests("apertium-fra-cat"),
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
            "pair learn eng-zho -s zh.en -r zh -o learned",
            lambda: t.learn_rules(
                "eng-zho", "learned", corpora=[t.load_test_set(source="zh.en", references=["zh"])]
            ),
        ),
        Feature(
            "pair learn --patch",
            HEAVY,
            "pair learn apertium-eu-es -s eu -r eu.es --patch learned.patch",
            lambda: t.learn_rules(
                "apertium-eu-es",
                patch="learned.patch",
                corpora=[t.load_test_set(source="eu", references=["eu.es"])],
            ),
        ),
    ]
