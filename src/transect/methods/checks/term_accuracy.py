"""The share of required terms that each system used, and the terms that it missed most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from transect.methods.checks.findings import SystemChecks, TermUse
from transect.report.document import Bar, Block, Cell, Column, Quote, Table, Text, linked, numbers
from transect.report.numbers import format_p
from transect.report.segments import Selection
from transect.stats import resampling
from transect.stats.corrections import holm
from transect.stats.estimate import Estimate
from transect.stats.proportions import wilson_interval

_FEWEST_DOCUMENTS = 20
_MISSED_SHOWN = 10


@dataclass(frozen=True)
class MissedTerm:
    source: str
    target: str
    expected: int
    segments: Sequence[int]
    """Where it was missed, from 1."""


@dataclass(frozen=True)
class TermAccuracy:
    expected: int
    found: int
    accuracy: Estimate | None = None
    missed: Sequence[MissedTerm] = ()
    """Most often first."""
    gain: Estimate | None = None
    """Against the first system, as are the p-values."""
    p: float | None = None
    p_adjusted: float | None = None


def term_accuracies(systems: Sequence[SystemChecks]) -> dict[str, TermAccuracy]:
    found = {system.name: _accuracy(system) for system in systems}
    if not (systems and (first := systems[0]).term_uses):
        return found
    paired = [each for each in systems[1:] if each.test_set is first.test_set and each.term_uses]
    tests = [_difference(first, system) for system in paired]
    adjusted = holm([p for _, p in tests]).tolist()
    for system, (gain, p), p_adjusted in zip(paired, tests, adjusted, strict=True):
        found[system.name] = replace(found[system.name], gain=gain, p=p, p_adjusted=p_adjusted)
    return found


def _accuracy(system: SystemChecks) -> TermAccuracy:
    if not (uses := system.term_uses):
        return TermAccuracy(0, 0)
    by_term: dict[tuple[str, str], list[TermUse]] = {}
    for use in uses:
        by_term.setdefault((use.source, use.target), []).append(use)
    missed = [
        MissedTerm(*term, len(own), [use.segment for use in own if not use.found])
        for term, own in by_term.items()
    ]
    missed = sorted((each for each in missed if each.segments), key=lambda m: -len(m.segments))
    found, rows = sum(use.found for use in uses), _rows([system])[:, 0]
    # Terms of one document go right or wrong together. Wilson's interval covers a perfect score.
    low, high = resampling.percentile_interval(_shares(rows), len(rows))
    least, most = wilson_interval(found, len(uses))
    return TermAccuracy(
        len(uses), found, Estimate(found / len(uses), min(low, least), max(high, most)), missed
    )


def _difference(first: SystemChecks, other: SystemChecks) -> tuple[Estimate, float]:
    rows = _rows([first, other])
    totals, drawn = rows.sum(axis=0), _shares(rows)
    gain = float(np.diff(totals[:, 0] / totals[:, 1])[0])
    differing = int((rows[:, 0] != rows[:, 1]).any(axis=1).sum())
    return resampling.paired_difference(gain, drawn[:, 1] - drawn[:, 0], len(rows), differing)


def _rows(systems: Sequence[SystemChecks]) -> resampling.Floats:
    """Terms found and expected, by document (or segment, where those are few) and system."""
    segments = sorted({use.segment for system in systems for use in system.term_uses})
    documents = systems[0].test_set.documents
    labels = [documents[number - 1] or number for number in segments] if documents else []
    units = labels if len(set(labels)) >= _FEWEST_DOCUMENTS else segments
    place = {unit: at for at, unit in enumerate(dict.fromkeys(units))}
    row_of = {number: place[unit] for number, unit in zip(segments, units, strict=True)}
    rows = np.zeros((len(place), len(systems), 2))
    for column, system in enumerate(systems):
        for use in system.term_uses:
            rows[row_of[use.segment], column] += use.found, 1
    return rows


def _shares(rows: resampling.Floats) -> resampling.Floats:
    counts = resampling.bootstrap_counts(len(rows), resampling.FEWEST_RESAMPLES, seed=0)
    (totals,) = resampling.weighted_totals(counts, [rows])
    return np.asarray(totals[..., 0] / np.maximum(totals[..., 1], 1))


def term_tables(systems: Sequence[SystemChecks], texts: Sequence[str]) -> Iterator[Block]:
    """`texts` names each system's segments in the browser."""
    accuracies = term_accuracies(systems)
    is_paired = any(each.gain for each in accuracies.values())
    rows, missed = [], []
    for system, name in zip(systems, texts, strict=True):
        own = accuracies[system.name]
        if not (share := own.accuracy):
            continue
        failing = sorted({number for term in own.missed for number in term.segments})
        where = Selection(f"{system.name}: missed terms", failing, texts=name)
        row: list[Text | Cell | Bar] = [system.name, share.text(1, percent=True)]
        row.append(Bar(100 * share.value, 100 * share.low, 100 * share.high))
        row.append(linked(f"{own.expected - own.found:,} of {own.expected:,}", where, system.name))
        if is_paired:
            gain = own.gain.text(1, percent=True, signed=True) if own.gain else ""
            row += [gain, "" if own.p_adjusted is None else format_p(own.p_adjusted)]
        rows.append(row)
        for term in own.missed:
            where = Selection(f"{system.name} misses {term.target}", term.segments, texts=name)
            count = linked(f"{len(term.segments):,} of {term.expected:,}", where, system.name)
            words = (
                Quote(term.source, system.source_language),
                Quote(term.target, system.target_language),
            )
            missed.append((len(term.segments), [*words, system.name, count]))
    columns = [Column("System"), *numbers("Accuracy (95% interval)"), Column("", minor=True)]
    columns += numbers("Missed", *([f"Against {systems[0].name}", "p"] if is_paired else []))
    if rows:
        yield Table(
            columns,
            rows,
            "Terms",
            "p: paired bootstrap, with Holm's correction." if is_paired else "",
        )
    if missed:
        most = [row for _, row in sorted(missed, key=lambda each: -each[0])]
        headings: list[Column | str] = ["Term", "Should be", "System", *numbers("Missed")]
        yield Table(
            headings, most, "The terms missed most", "", _MISSED_SHOWN, len(most) > _MISSED_SHOWN
        )
