"""What `pair learn` adds to an Apertium pair on text that it did not see, and what it costs.

python -m benchmarks.learning_apertium [eu-en eng-spa spa-cat eng-cat fra-cat]

The pairs into Catalan need GNOME's help (Debian's gnome-user-docs), in /usr/share/help or in the
folder that GNOME_HELP names.
"""

import os
import sys
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

from benchmarks.texts import NTREX
from benchmarks.timing import TRANSECT, data_folder, time_process
from transect import load_pair
from transect.authoring.learning.corpus import Corpus
from transect.corpus.text import read_segments

NEWS = {"eu-en": ("eu", "en"), "eng-spa": ("en", "es")}
HELP = {"spa-cat": ("es", "ca"), "eng-cat": ("C", "ca"), "fra-cat": ("fr", "ca")}
MEASURED = 1000
LEARNED_FROM = 1000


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


def paragraphs(language, page):
    root = etree.parse(Path(os.environ.get("GNOME_HELP", "/usr/share/help"), language, page))
    found = root.iter("{*}p", "{*}desc", "{*}title")
    return [" ".join("".join(each.itertext()).split()) for each in found]


def gnome_help(direction):
    """Its translated paragraphs, split by page. None is on both sides."""
    home = Path(os.environ.get("GNOME_HELP", "/usr/share/help"), "C")
    parts, seen = ([], []), set()
    for page in sorted(path.relative_to(home) for path in home.glob("gnome-help/*.page")):
        texts = [paragraphs(language, page) for language in ("C", *HELP[direction])]
        for english, source, target in zip(*texts) if len(set(map(len, texts))) == 1 else ():  # noqa: B905
            is_translated = target != english and (source != english or direction == "eng-cat")
            if is_translated and source not in seen and 4 <= len(source.split()) <= 60:
                seen.add(source)
                parts[zlib.crc32(page.name.encode()) % 2].append((source, target))
    return parts[0][:LEARNED_FROM], parts[1][:MEASURED]


def compare(before, after, targets):
    """chrF of the whole text, and of each line that changed."""
    chrf = Corpus(targets, targets, None).measure("chrf")
    old, new = chrf.statistics(before), chrf.statistics(after)
    gains = chrf.score(new) - chrf.score(old)
    changed = sum(one != other for one, other in zip(before, after, strict=True))
    return (
        f"chrF {chrf.score(old.sum(axis=0)):.2f} to {chrf.score(new.sum(axis=0)):.2f}. "
        f"Of {len(targets)} lines {changed} change: {(gains > 0).sum()} better, "
        f"{(gains < 0).sum()} worse."
    )


def measure(direction, scratch):
    sources, out = data_folder() / f"apertium/apertium-{direction}", scratch / "pair"
    learning, unseen = news(direction) if direction in NEWS else gnome_help(direction)
    command = [TRANSECT, "pair", "learn", direction, "-o", out, "--sources", sources]
    if direction in HELP:
        command += ["--patch", scratch / "learned.patch"]
    for option, lines in zip(("-s", "-r"), zip(*learning, strict=True), strict=True):
        (scratch / option).write_text("\n".join([*lines, ""]), encoding="utf-8")
        command += [option, scratch / option]
    cost = time_process(command, repeats=1)
    print(f"{direction}: {len(learning)} lines in {cost.cpu:.0f} CPU s and {cost.megabytes:.0f} MB")
    texts, targets = map(list, zip(*unseen, strict=True))
    before = load_pair(direction, sources=[sources]).translate(texts)
    after = load_pair(out, direction=direction).translate(texts)
    print(" ", compare(before, after, targets))


if __name__ == "__main__":
    for direction in sys.argv[1:] or [*NEWS, *HELP]:
        with TemporaryDirectory() as folder:
            measure(direction, Path(folder))
