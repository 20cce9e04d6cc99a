"""The speed of `suite run`, and how often the intervals of `suite sample` hold the truth.

`patterns LANGUAGE SYSTEM...` measures the `english` suite's patterns on systems or their outputs.
"""

import json
import random
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import TRANSECT, data_folder, time_process
from transect import load_suite, run_suite
from transect.judging.tasks import Judgment, Origin
from transect.methods.suites.items import Item, Suite, Target
from transect.methods.suites.sampling import draw_sample, estimate_suite
from transect.methods.suites.tree import grow_tree
from transect.methods.suites.verdicts import Verdict, decide_all

# Leaves, items in each, mean accuracy, the share that patterns decide, and the budget.
SAMPLE_DESIGNS = [
    (34, 12, 0.6, 0.0, 50),
    (34, 12, 0.95, 0.0, 30),
    (34, 12, 0.7, 0.7, 40),
    (34, 12, 0.5, 0.0, 300),
    (4, 100, 0.3, 0.0, 60),
    (100, 5, 0.85, 0.3, 100),
]
_COPIES_IN_LARGE_SUITE = 10
_VERDICTS_TO_READ = 80
_WORDINGS = Path(__file__).parents[1] / "tests" / "suites" / "wordings.tsv"


@dataclass(frozen=True)
class Coverage:
    covered: float
    bias: float
    width: float


def sample_coverage(leaves, size, accuracy, decided, budget, draws):
    """Judge many samples of one suite whose truth is known. Patterns decide only right outputs."""
    chance = random.Random(0)
    rates = [chance.betavariate(3 * accuracy, 3 * (1 - accuracy)) for _ in range(leaves)]
    places = [(f"group {leaf % 4}", f"leaf {leaf}") for leaf in range(leaves) for _ in range(size)]
    targets = {"": Target(pass_pattern="known")}
    items = tuple(Item(str(n), place, "Text.", targets=targets) for n, place in enumerate(places))
    truth = [chance.random() < rate for rate in rates for _ in range(size)]
    outputs = ["known" if right and chance.random() < decided else "new" for right in truth]
    suite, root, real = Suite("simulated", items), grow_tree(items), statistics.mean(truth)
    before = decide_all(suite, "", {"system": outputs})
    estimates = []
    for seed in range(draws):
        sample = draw_sample(suite, before, budget, seed)
        answers = [
            Judgment(str(n), "Text.", items[n].asked, "new", truth[n], Origin.PERSON)
            for n in map(int, sample.chosen)
        ]
        after = decide_all(suite, "", {"system": outputs}, answers)
        estimates.append(estimate_suite(sample, root, after, 0))
    return Coverage(
        statistics.mean(e.low <= real <= e.high for e in estimates),
        statistics.mean(e.value - real for e in estimates),
        statistics.mean(e.high - e.low for e in estimates),
    )


def plain_counts(suite, outputs):
    """Passed, failed and open outputs on DFKI's files, with no code of Transect's."""
    items = {item["id"]: item for item in json.loads(suite.read_bytes())["items"]}
    signs = ("positive", "negative")
    decided = {}
    for record in map(json.loads, outputs.read_bytes().splitlines()):
        item = items[record["id"]]
        for name, output in record["outputs"].items():
            text, patterns = output.strip(), [item[f"{sign}_regex"] for sign in signs]
            evidence = [text in map(str.strip, item[f"{sign}_tokens"]) for sign in signs]
            if not any(evidence):
                evidence = [bool(pattern and re.search(pattern, text)) for pattern in patterns]
            decided.setdefault(name, []).append(evidence)
    counts = {n: (e.count([True, False]), e.count([False, True])) for n, e in decided.items()}
    return {name: (*pair, len(items) - sum(pair)) for name, pair in counts.items()}


def _enlarged(suite, outputs, folder):
    """Each copy's outputs differ, so that the patterns have to decide them."""
    copies = range(_COPIES_IN_LARGE_SUITE)
    items = json.loads(suite.read_bytes())["items"]
    records = list(map(json.loads, outputs.read_bytes().splitlines()))
    suite, outputs = folder / "items.json", folder / "outputs.jsonl"
    suite.write_text(json.dumps([{**i, "id": f"{i['id']}-{n}"} for n in copies for i in items]))
    with outputs.open("w") as stream:
        for n in copies:
            for record in records:
                texts = {name: text + "." * n for name, text in record["outputs"].items()}
                print(json.dumps({"id": f"{record['id']}-{n}", "outputs": texts}), file=stream)
    return suite, outputs


def time_runs(scratch):
    folder = data_folder() / "dfki-testsuite" / "en-de"
    suite, outputs = folder / "items.json", folder / "outputs-wmt21.jsonl"
    large_suite, large_outputs = _enlarged(suite, outputs, scratch)
    korean = scratch / "model.ko"
    lines = [item.targets["ko"].translation for item in load_suite("english").items]
    korean.write_text("\n".join(lines), encoding="utf-8")
    run = [TRANSECT, "suite", "run", "--json"]
    call = "import sys, transect; transect.run_suite(sys.argv[1], outputs=sys.argv[2])"
    commands = {
        "DFKI, 19 systems": [*run, suite, "--outputs", outputs],
        "The same from Python": [sys.executable, "-c", call, suite, outputs],
        "The same with the report": [*run, suite, "--outputs", outputs, "--out", scratch / "out"],
        "Ten times as many items": [*run, large_suite, "--outputs", large_outputs],
        "english, 1 system": [*run, "english", "--system", korean],
    }
    for name, command in commands.items():
        cost = time_process(command)
        print(f"{name:26} {cost.cpu:5.2f} s CPU {cost.wall:6.2f} s wall {cost.megabytes:5.0f} MB")


def _shuffled(text, language, chance, keeps_the_end):
    """Chinese is cut into ones or pairs of characters. One word alone has no other order."""
    end = re.search(r"\W*$", text)[0] if keeps_the_end else ""
    body = text.removesuffix(end)
    words = re.findall(chance.choice([".", "..?"]), body) if language == "zh" else body.split()
    if len(set(words)) < 2:
        return None
    while (mixed := chance.sample(words, len(words))) == words:
        pass
    return ("" if language == "zh" else " ").join(mixed) + end


def other_wordings(language):
    """A right translation other than the model's, for the items that have one in the tests."""
    rows = (row.split("\t") for row in _WORDINGS.read_text("utf-8").splitlines())
    right = {item: text for item, *kind, text in rows if kind == [language, "right"]}
    return [right.get(item.id) for item in load_suite("english").items]


def shuffled_verdicts(language, draws, keeps_the_end=False, texts=None):
    """Verdicts on the `english` suite's model translations, or `texts`, shuffled. A row a draw."""
    suite, chance = load_suite("english"), random.Random(1)
    texts = texts or [item.targets[language].translation for item in suite.items]
    outputs = {
        str(draw): [text and _shuffled(text, language, chance, keeps_the_end) for text in texts]
        for draw in range(draws)
    }
    return decide_all(suite, language, outputs).verdicts


def _shares(verdicts):
    return ", ".join(f"{(verdicts == each).mean():.1%} {each.name.lower()}" for each in Verdict)


def measure_patterns(language, *systems):
    """Shuffled translations' verdicts, then each system's, with a random sample for you to read."""
    items = load_suite("english").items
    about_order = [item.is_about_order for item in items]
    for keeps_the_end in (False, True):
        found = shuffled_verdicts(language, 5, keeps_the_end)
        print("Shuffled, with the full stop kept last" if keeps_the_end else "Shuffled")
        print(f"  all items: {_shares(found)}\n  about order: {_shares(found[:, about_order])}")
    others = other_wordings(language)
    found = shuffled_verdicts(language, 5, True, others)
    has_one = [is_order and bool(text) for is_order, text in zip(about_order, others, strict=True)]
    print(f"  about order, other wordings: {_shares(found[:, has_one])}")
    if not systems:
        return
    found = run_suite("english", systems, langs=f"en-{language}").verdicts
    for name, verdicts, outputs in zip(found.systems, found.verdicts, found.outputs, strict=True):
        print(f"{name}: {_shares(verdicts)}")
        decided = [at for at, verdict in enumerate(verdicts) if verdict != Verdict.OPEN]
        for at in random.Random(name).sample(decided, min(_VERDICTS_TO_READ, len(decided))):
            item, verdict = items[at], Verdict(verdicts[at]).name
            print(f"  {item.id} {item.source} {item.question} {verdict}: {outputs[at]}")


def main():
    if sys.argv[1:2] == ["patterns"]:
        measure_patterns(*sys.argv[2:])
        return
    with tempfile.TemporaryDirectory() as scratch:
        time_runs(Path(scratch))
    for design in SAMPLE_DESIGNS:
        found = sample_coverage(*design, draws=1000)
        print(
            design, f"covered {found.covered:.1%}, bias {found.bias:+.3f}, width {found.width:.3f}"
        )


if __name__ == "__main__":
    main()
