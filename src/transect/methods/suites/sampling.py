"""Judging a stratified sample, and estimating the whole suite from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transect.errors import TransectError
from transect.methods.suites.items import Sample, Suite
from transect.methods.suites.tree import Node
from transect.methods.suites.verdicts import Verdict, Verdicts
from transect.stats.estimate import Estimate
from transect.stats.stratified import Stratum, stratified_order, stratified_share

_FEWEST_EXPECTED_IN_STRATUM = 5


@dataclass(frozen=True)
class SampleEstimate(Estimate):
    """Accuracy on the whole suite. The interval allows for every outcome of the `unknown` items."""

    sampled: int
    unknown: int
    """Items that are open although the sample does not stand in for them."""


def draw_sample(suite: Suite, found: Verdicts | None, budget: int, seed: int) -> Sample:
    """With verdicts, the budget counts distinct open outputs. Without, it counts items."""
    suite.positions()
    open_outputs: dict[str, tuple[str, ...]] | None = None
    frame = list(suite.items)
    if found:
        open_outputs = {}
        for position, output in found.distinct(found.verdicts == Verdict.OPEN):
            item_id = suite.items[position].id
            open_outputs[item_id] = (*open_outputs.get(item_id, ()), output)
        frame = [item for item in frame if item.id in open_outputs]
    chosen, spent = set(), 0
    for turn in stratified_order([item.phenomenon for item in frame], seed):
        spent += len(open_outputs[frame[turn].id]) if open_outputs else 1
        if spent > budget:
            break
        chosen.add(frame[turn].id)
    if frame and not chosen:
        raise TransectError(f"a budget of {budget} does not pay for one item, which takes {spent}.")
    return Sample(tuple(item.id for item in frame if item.id in chosen), open_outputs)


def sample_cost(sample: Sample) -> int:
    outputs = sample.open_outputs
    return sum(len(outputs[item_id]) if outputs else 1 for item_id in sample.chosen)


def estimate_suite(sample: Sample, root: Node, found: Verdicts, system: int) -> SampleEstimate:
    """What was known at the draw counts in full, and the sample stands in for what was open.

    Verdicts that reached other open items later are not used: they were not picked at random.
    """
    items, chosen = found.suite.items, set(sample.chosen)
    verdicts = found.verdicts[system].tolist()
    was_open = [
        sample.open_outputs is None or output in sample.open_outputs.get(item.id, ())
        for item, output in zip(items, found.outputs[system], strict=True)
    ]
    rate = len(chosen) / max(len(sample.open_outputs or items), 1)
    groups = [
        (len(group), Counter(verdicts[at] for at in group if items[at].id in chosen))
        for group in _strata(root, was_open, rate)
    ]
    sampled = sum(counts.total() for _, counts in groups)
    known = Counter(v for v, is_open in zip(verdicts, was_open, strict=True) if not is_open)
    groups.append((known.total(), known))

    def strata(open_credit: float) -> list[Stratum]:
        return [
            Stratum(size, n.total(), n[Verdict.PASSED] + open_credit * n[Verdict.OPEN], size)
            for size, n in groups
        ]

    worst, best = stratified_share(strata(0)), stratified_share(strata(1))
    decided_share = 1 - (best.value - worst.value)
    value = worst.value / decided_share if decided_share > 1e-9 else float("nan")
    unknown = sum(counts[Verdict.OPEN] for _, counts in groups)
    return SampleEstimate(value, worst.low, best.high, sampled, unknown)


def _strata(node: Node, included: Sequence[bool], rate: float) -> Iterator[list[int]]:
    """The finest branches that can expect a few draws. Smaller siblings are pooled."""
    pooled = [at for at in node.own if included[at]]
    large: list[list[int]] = []
    for child in node.children.values():
        members = [at for at in child.items if included[at]]
        if len(members) * rate >= _FEWEST_EXPECTED_IN_STRATUM:
            large += _strata(child, included, rate)
        else:
            pooled += members
    if large and len(pooled) * rate < _FEWEST_EXPECTED_IN_STRATUM:
        min(large, key=len).extend(pooled)
    elif pooled:
        large.append(pooled)
    yield from large
