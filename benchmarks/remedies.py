"""Whether the edits that `blame` proposes for eu-en on news gain on other text too.

python -m benchmarks.remedies
"""

import shutil
import tempfile
from pathlib import Path

import transect
from benchmarks.timing import data_folder
from transect.corpus.text import read_segments
from transect.engine.rule_ids import rules_named
from transect.engine.shallow.sources.places import Document
from transect.metrics.catalogue import prepare_metric

NEWS_FOR_BLAME = 1200
"""The rest of NTREX is of other documents, and is held out."""


def make_edit(remedy, rules):
    path = Path(remedy.file)
    path.chmod(0o644)
    old = rules[remedy.replaces].text if remedy.replaces else "</rules>"
    document = Document(path)
    assert old in document.text
    new = remedy.text if remedy.replaces else remedy.text + old
    path.write_bytes(document.with_text(document.text.replace(old, new, 1)).content)


def scores(outputs, references):
    metrics = (prepare_metric(name, [references]) for name in ("nist", "bleu", "chrf"))
    return " ".join(f"{m.name} {m.score(m.statistics(outputs).sum(axis=0)):.4f}" for m in metrics)


def main():
    data = data_folder()
    news = [read_segments(data / f"ntrex/newstest2019-{n}.txt") for n in ("ref.eus", "src.eng")]
    others = {
        "other news": [side[NEWS_FOR_BLAME:] for side in news],
        "Tatoeba": [read_segments(data / f"tatoeba-eng-eus/test.{n}") for n in ("eus", "eng")],
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(data / "apertium/apertium-eu-en", Path(scratch, "eu-en"))
        seen = (side[:NEWS_FOR_BLAME] for side in news)
        found = transect.blame("eu-en", *seen, sources=[folder], pair_translations=0)
        print(found.to_text(top=8))
        rules = {rule.id: rule for rule in found.rules}
        tried = found.problems[:10]

        def measure(name, without=()):
            pair = transect.load_pair("eu-en", sources=[folder])
            for text, (sources, references) in others.items():
                outputs = pair.translate(sources, rules_named(pair, without))
                print(f"{name}, on {text}: {scores(outputs, references)}")

        measure("As it is")
        measure("Without the ten problems' rules", [n for each in tried for n in each.rules])
        for remedy in (each.remedies[0] for each in tried if each.remedies):
            print(remedy.replaces, remedy.advice, f"{remedy.gain:+.4f}")
            make_edit(remedy, rules)
        measure("With the edits")


if __name__ == "__main__":
    main()
