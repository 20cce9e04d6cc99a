"""The public data that the checks are measured on, split once into two halves.

Documents go to a half by the CRC of their name, so that a source is in the same half in every
test set. Thresholds and phrases were set on `development` alone.
"""

import csv
import zlib
from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

import transect
from benchmarks.timing import data_folder
from transect.corpus.text import read_segments

PARTS = ("development", "held-out")
NTREX = {"arb": "ar", "deu": "de", "eus": "eu", "kor": "ko", "spa": "es", "zho-CN": "zh"}


@dataclass
class Corpus:
    name: str
    langs: str
    lines: list[int]
    """Each segment's line in its file, from 1."""
    sources: list[str]
    outputs: dict[str, list[str]]

    def check(self, **settings):
        return transect.check(self.outputs, self.sources, langs=self.langs, **settings)


def _corpus(name, langs, part, source, outputs, documents=None):
    sources = read_segments(source)
    # Without documents, a block of 20 lines stands for one.
    names = read_segments(documents) if documents else [str(n // 20) for n in range(len(sources))]
    halves = (zlib.crc32(each.split("\t")[-1].encode()) % 2 for each in names)
    kept = [
        at for at, half in enumerate(halves) if PARTS[half] == part and "CANARY" not in sources[at]
    ]
    columns = {system: read_segments(path) for system, path in outputs.items()}
    return Corpus(
        name,
        langs,
        [at + 1 for at in kept],
        [sources[at] for at in kept],
        {system: [column[at] for at in kept] for system, column in columns.items()},
    )


def ntrex(part):
    folder = data_folder() / "ntrex"
    source, documents = folder / "newstest2019-src.eng.txt", folder / "DOCUMENT_IDS.tsv"
    for code, language in NTREX.items():
        outputs = {"human": folder / f"newstest2019-ref.{code}.txt"}
        yield _corpus(f"NTREX en-{language}", f"en-{language}", part, source, outputs, documents)


def human_translations(part):
    yield from ntrex(part)
    for pair in ("en-de", "de-en", "en-zh", "en-ja"):
        folder = data_folder() / "wmt22/txt"
        (source,) = folder.glob(f"sources/*.{pair}.*")
        references = {path.name: path for path in sorted(folder.glob(f"references/*.{pair}.*"))}
        yield _corpus(f"WMT22 {pair}", pair, part, source, references)
    for name in (
        "wmt24/en-cs",
        "wmt24/en-es",
        "rated/wmt24.en-hi",
        "rated/wmt23.zh-en",
        "rated/ranked23.cs-uk",
    ):
        yield wmt(name, part, human=True)


def wmt(name, part, human=False):
    folder = data_folder() / name
    outputs = {path.stem: path for path in sorted(folder.glob("systems/*.txt"))}
    outputs = {"human": folder / "reference.txt"} if human else outputs
    documents = next(folder.glob("documents.*"), None)
    return _corpus(name, name[-5:], part, folder / "source.txt", outputs, documents)


def ratings(name):
    """People's mean score of each (system, line), and those in which they marked a major error."""
    scores = defaultdict(list)
    for row in _rows(data_folder() / name / "human.tsv"):
        scores[row["system"], int(row["segment"])].append(float(row["score"]))
    errors = _rows(data_folder() / name / "errors.tsv")
    major = {(row["system"], int(row["segment"])) for row in errors if row["severity"] == "major"}
    return {key: mean(values) for key, values in scores.items()}, major


def _rows(path):
    return csv.DictReader(read_segments(path), delimiter="\t", quoting=csv.QUOTE_NONE)


def hallucinations(part):
    """The outputs, and whether translators marked repetition, omission or unsupported content."""
    with (data_folder() / "hallucinations/de-en.csv").open(encoding="utf-8", newline="") as stream:
        rows = [
            row
            for row in csv.DictReader(stream)
            if PARTS[zlib.crc32(row["src"].encode()) % 2] == part
        ]
    labels = ("repetitions", "omission", "strong-unsupport", "full-unsupport")
    outputs = {"mt": [row["mt"] for row in rows]}
    corpus = Corpus("hallucinations", "de-en", [], [row["src"] for row in rows], outputs)
    return corpus, [any(row[label] == "1" for label in labels) for row in rows]
