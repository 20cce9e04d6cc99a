"""Which systems the evidence can call better, and which might be people's first choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from transect.stats.estimate import UNKNOWN, Estimate

CHANCE_TO_CALL = 0.85

Evidence = Literal["people", "unmeasured", "references", "none"]
"""People's ratings; a metric whose agreement with people is not measured here; chrF and the
outputs' lengths, whose agreement is; or nothing, because the files are out of line."""

Doubt = Literal["chance", "people", "errors", "versions"]
"""Why a pair is not called: the lead may be chance; people too often go against such a lead; the
leader has more errors; or the two share most outputs."""


@dataclass(frozen=True)
class PairVerdict:
    """`system` scores at least as high as `against`."""

    system: str
    against: str
    gain: Estimate
    chance: float | None
    """That people would rate `system` higher. None where no such rate has been measured."""
    doubt: Doubt | None

    @property
    def called(self) -> bool:
        return self.doubt is None

    @property
    def chance_text(self) -> str:
        """Rounded down, so that a chance just under the bar does not seem to reach it."""
        return UNKNOWN if self.chance is None else f"{int(100 * self.chance)}%"


@dataclass(frozen=True)
class VersionChanges:
    """Two systems that share most outputs. `system` was given later than `against`."""

    system: str
    against: str
    changed: Sequence[int]
    """Segment numbers from 1, as are the rest."""
    higher: Sequence[int]
    """Those that now score better."""
    lower: Sequence[int]


@dataclass(frozen=True)
class MetricAgreement:
    """How well one metric follows the people who rated this text."""

    metric: str
    pairs: int
    """The pairs of systems that people do not tie."""
    pairs_agreed: int
    clear_pairs: int
    """Those that people's ratings tell apart significantly."""
    clear_pairs_agreed: int
    segments: Estimate | None
    """Of two translations of a segment that people rate apart, how often the metric prefers the
    same one. A tie counts half, so 0.5 is chance."""
    same_first: bool


@dataclass(frozen=True)
class Verdict:
    basis: str
    """The metric, or the ratings, that it rests on."""
    evidence: Evidence
    shortlist: Sequence[str]
    """The systems that people might put first, by score. One is alone if it beats all the rest."""
    better: Sequence[tuple[str, str]]
    """The winner and loser of each pair that is called."""
    pairs: Sequence[PairVerdict] = field(repr=False)
    versions: Sequence[VersionChanges] = field(default=(), repr=False)
    errors: Mapping[str, int] = field(default_factory=dict)
    """For each system, the segments in which the checks found an error."""
    metric_agreement: Sequence[MetricAgreement] = ()
    judgments: int | None = None
    """About how many would settle the shortlist. None for one system, or if as many were made."""
    rated: int = 0
    """The segments that people have rated for every shortlisted system."""
    headline: str = ""
    how_sure: str = ""
    to_settle: str = ""
    """Says what `judgments` would buy. It goes with `judge new --find-best --budget`."""

    @property
    def winner(self) -> str | None:
        return self.shortlist[0] if len(self.shortlist) == 1 and self.better else None

    def pair(self, one: str, other: str) -> PairVerdict:
        return next(pair for pair in self.pairs if {pair.system, pair.against} == {one, other})
