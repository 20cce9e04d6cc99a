"""What `pair learn` adds to an Apertium pair on text that it did not see, and what it costs.

python -m benchmarks.learning_apertium [eu-en eng-spa spa-cat:guide fra-cat:stories ...]

The pairs into Catalan learn from the texts of `benchmarks.catalan_texts`. The cache is cold.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.catalan_texts import LANGUAGES, catalan_text
from benchmarks.texts import NTREX
from benchmarks.timing import TRANSECT, data_folder, time_process
from transect import load_pair
from transect.authoring.learning.corpus import Corpus
from transect.corpus.text import read_segments

NEWS = {"eu-en": ("eu", "en"), "eng-spa": ("en", "es")}
MEASURED = 1000
LEARNED_FROM = 3000


def news(direction):
    """What to learn from, and what to measure on."""
    data = data_folder()
    files = (data / f"ntrex/newstest2019-{NTREX[code]}.txt" for code in NEWS[direction])
    pairs = list(zip(*map(read_segments, files), strict=True))
    learning = pairs[MEASURED:]
    if direction == "eu-en":
        files = (data / f"tatoeba-eng-eus/test.{code}" for code in ("eus", "eng"))
        learning += zip(*map(read_segments, files), strict=True)
    return learning, pairs[:MEASURED]


class Comparison(NamedTuple):
    old: float
    new: float
    better: int
    worse: int


def compare(before, after, targets):
    """chrF of the whole text, and the lines whose own chrF moved."""
    chrf = Corpus(targets, targets, None).measure("chrf")
    old, new = chrf.statistics(before), chrf.statistics(after)
    gains = chrf.score(new) - chrf.score(old)
    totals = (float(chrf.score(each.sum(axis=0))) for each in (old, new))
    return Comparison(*totals, int((gains > 0).sum()), int((gains < 0).sum()))


def learn(direction, lines, scratch):
    """Writes `scratch/pair`, and for a pair into Catalan `scratch/learned.patch`."""
    sources = data_folder() / f"apertium/apertium-{direction}"
    command = [TRANSECT, "pair", "learn", direction, "-o", scratch / "pair", "--sources", sources]
    if direction in LANGUAGES:
        command += ["--patch", scratch / "learned.patch"]
    for option, side in zip(("-s", "-r"), zip(*lines, strict=True), strict=True):
        (scratch / option).write_text("\n".join([*side, ""]), encoding="utf-8")
        command += [option, scratch / option]
    return time_process(command, repeats=1, env={"TRANSECT_CACHE": str(scratch / "cache")})


def before_and_after(direction, texts, scratch):
    old = load_pair(direction, sources=[data_folder() / f"apertium/apertium-{direction}"])
    before = old.translate(texts)
    del old
    return before, load_pair(scratch / "pair", direction=direction).translate(texts)


def measure(run, scratch):
    direction, _, text = run.partition(":")
    if direction in NEWS:
        learning, unseen = news(direction)
    else:
        learning, unseen = catalan_text(text, direction)
    learning, unseen = learning[:LEARNED_FROM], unseen[:MEASURED]
    cost = learn(direction, learning, scratch)
    print(f"{run}: {len(learning)} lines in {cost.cpu:.0f} CPU s and {cost.megabytes:.0f} MB")
    texts, targets = map(list, zip(*unseen, strict=True))
    old, new, better, worse = compare(*before_and_after(direction, texts, scratch), targets)
    print(f"  chrF {old:.2f} to {new:.2f}. Of {len(texts)} lines {better} better, {worse} worse.")


if __name__ == "__main__":
    into_catalan = [f"{each}:{text}" for each in LANGUAGES for text in ("guide", "stories")]
    for run in sys.argv[1:] or [*NEWS, *into_catalan]:
        with TemporaryDirectory() as folder:
            measure(run, Path(folder))
