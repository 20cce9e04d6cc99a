"""The test sets whose systems people have rated."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import data_folder
from transect import TestSet
from transect.corpus.text import read_segments


@dataclass(frozen=True)
class RatedSet:
    test_set: TestSet
    """With every rated system's outputs."""
    means: dict[str, float]
    """People's score for each system. Higher is better."""

    @property
    def first(self):
        return max(self.means, key=self.means.get)


def rated_sets():
    return [*map(rated_set, sorted((data_folder() / "rated").iterdir())), _wmt22()]


def rated_set(folder: Path):
    rows = [line.split("\t") for line in read_segments(folder / "means.tsv")[1:]]
    means = {system: float(score) for system, score in rows}
    source, target = folder.name.split(".")[1].split("-")
    documents = folder / "documents.txt"
    test_set = TestSet(
        folder.name,
        read_segments(folder / "source.txt"),
        {"reference": read_segments(folder / "reference.txt")},
        {system: read_segments(folder / "systems" / f"{system}.txt") for system in means},
        documents=read_segments(documents) if documents.exists() else None,
        source_language=source,
        target_language=target,
    )
    return RatedSet(test_set, means)


def _wmt22():
    """WMT ranked by the mean of each rater's standardised scores."""
    folder = data_folder() / "wmt22"
    table = read_segments(folder / "humaneval/DA/newstest2022-toen/ad-sys-scores-de-en.csv")
    scores = {row[3].rpartition(".")[0]: float(row[1]) for row in map(str.split, table[1:])}
    files = {s: folder / f"txt/system-outputs/generaltest2022.de-en.hyp.{s}.en" for s in scores}
    outputs = {system: read_segments(path) for system, path in files.items() if path.exists()}
    test_set = TestSet(
        "wmt22.de-en",
        read_segments(folder / "txt/sources/generaltest2022.de-en.src.de"),
        {"A": read_segments(folder / "txt/references/generaltest2022.de-en.ref.A.en")},
        outputs,
        source_language="de",
        target_language="en",
    )
    return RatedSet(test_set, {system: scores[system] for system in outputs})
