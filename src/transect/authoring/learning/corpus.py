"""The parallel text that rules are learned from, and the part of it that is held out."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from transect.corpus.testset import TestSet
from transect.language.words import WORD_PART
from transect.metrics.base import Metric, Statistics
from transect.metrics.bleu import Bleu
from transect.metrics.catalogue import MetricLike, open_metric
from transect.metrics.chrf import Chrf

_HELD_OUT_SHARE = 0.05
_FEWEST_HELD_OUT = 50
_MOST_HELD_OUT = 1000
_SHARE_REPEATED = 0.8


@dataclass(frozen=True)
class Corpus:
    sources: list[str]
    targets: list[str]
    language: str | None
    """The targets'."""
    bleu_share: float = 0.5
    """Of the score by which rules are judged. The rest is chrF."""
    chosen_metric: Metric | None = None
    """Judges the rules in place of BLEU and chrF."""
    merges_near_repeats: bool = False
    """Whether a sentence that repeats another with a few words changed counts as that one."""

    def __len__(self) -> int:
        return len(self.sources)

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]], language: str | None) -> "Corpus":
        """Without repeats, and without pairs that lack a side."""
        stripped = (
            (" ".join(source.split()), " ".join(target.split())) for source, target in pairs
        )
        whole = list(dict.fromkeys(filter(all, stripped)))
        return cls([source for source, _ in whole], [target for _, target in whole], language)

    @cached_property
    def sentences(self) -> list[int]:
        """A number for each pair's source. Translations of one sentence count once."""
        numbers: dict[str, int] = {}
        sources = _originals(self.sources) if self.merges_near_repeats else self.sources
        return [numbers.setdefault(_letters(source), len(numbers)) for source in sources]

    @cached_property
    def metric(self) -> Metric:
        return self.measure(self.chosen_metric or _BleuAndChrf(self.bleu_share))

    def measure(self, metric: MetricLike) -> Metric:
        test_set = TestSet("", self.sources, {"1": self.targets}, target_language=self.language)
        return open_metric(metric).prepare(test_set)

    def score(self, outputs: Sequence[str]) -> float:
        """Higher is better, whichever way the metric runs."""
        value = float(self.metric.score(self.metric.statistics(outputs).sum(axis=0)))
        return value if self.metric.higher_is_better else -value

    def split(self, seed: int) -> tuple["Corpus", "Corpus"]:
        """What to learn from, and what to hold out. A small corpus is not split."""
        distinct = dict.fromkeys(map(_letters, self.sources))
        count = min(int(_HELD_OUT_SHARE * len(distinct)), _MOST_HELD_OUT)
        shuffled = sorted(distinct, key=lambda text: zlib.crc32(f"{text}{seed}".encode()))
        held = set(shuffled[:count] if count >= _FEWEST_HELD_OUT else ())
        pairs = list(zip(self.sources, self.targets, strict=True))
        training, held_out = (
            Corpus.of(
                (pair for pair in pairs if (_letters(pair[0]) in held) == side), self.language
            )
            for side in (False, True)
        )
        metric = self.chosen_metric
        return replace(training, chosen_metric=metric), replace(held_out, chosen_metric=metric)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _originals(sources: Sequence[str]) -> Iterator[str]:
    """Each sentence without its numbers, or an earlier one that has most of its words."""
    latest_with: dict[tuple[str, str], tuple[str, frozenset[str]]] = {}
    for source in (re.sub(r"\d+", "", each) for each in sources):
        words = WORD_PART.findall(source.casefold())
        own, pairs = frozenset(words), list(pairwise(words))
        earlier = (latest_with[pair] for pair in pairs if pair in latest_with)
        alike = (
            e for e in earlier if len(own & e[1]) >= _SHARE_REPEATED * max(len(own), len(e[1]))
        )
        original = next(alike, (source, own))
        latest_with.update(dict.fromkeys(pairs, original))
        yield original[0]


class _BleuAndChrf(Metric):
    """A mean of BLEU, which alone would reward leaving hard words out, and chrF."""

    name = "mean of BLEU and chrF"

    def __init__(self, bleu_share: float) -> None:
        self._share = bleu_share

    def read(self, test_set: TestSet) -> None:
        self._bleu, self._chrf = Bleu().prepare(test_set), Chrf().prepare(test_set)

    def statistics(
        self, outputs: Sequence[str], segments: Sequence[int] | None = None
    ) -> Statistics:
        return np.hstack([each.statistics(outputs, segments) for each in (self._bleu, self._chrf)])

    def score(self, totals: Statistics) -> Statistics:
        bleu, chrf = totals[..., : Bleu.columns], totals[..., Bleu.columns :]
        return self._share * self._bleu.score(bleu) + (1 - self._share) * self._chrf.score(chrf)
