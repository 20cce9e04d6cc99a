"""What to fix first, gathered from every method of an evaluation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from transect.report.document import FIXES_IN_FRONT, Fix, Table, linked, plain_text

_LEADERS = 3
_OF_A_KIND = 5
_FEW = 5


def gather_fixes(by_method: Iterable[Sequence[Fix]], best_first: Sequence[str]) -> list[Fix]:
    """The best system's first. The first method to name a kind for a system speaks for it."""
    groups: dict[tuple[str | None, str], list[Fix]] = {}
    for fixes in by_method:
        earlier = set(groups)
        for fix in fixes:
            if (fix.system, fix.kind) not in earlier:
                groups.setdefault((fix.system, fix.kind), []).append(fix)
    ranks: dict[str | None, int] = {name: rank for rank, name in enumerate(best_first)}
    keys = sorted(groups, key=lambda key: ranks.get(key[0], len(ranks)))
    return [fix for key in keys for fix in groups[key][:_OF_A_KIND]]


def front_fixes(
    fixes: Sequence[Fix], best_first: Sequence[str], shortlist: Sequence[str]
) -> list[Fix]:
    """Three for the first screen, and then the rest of the first system that has more.

    What blocks the release of a leading or shortlisted system comes first, commonest first, and
    then one of each kind.
    """
    candidates = {*best_first[:_LEADERS], *shortlist}
    systems = list(dict.fromkeys(fix.system for fix in fixes))
    seen: Counter[tuple[str | None, str]] = Counter()
    urgency = []
    for fix in fixes:
        blocks = fix.blocking and fix.system in candidates
        # In rough steps, so that a few more segments do not outweigh a better system.
        size = (len(fix.segments.segments) // _FEW).bit_length() if blocks and fix.segments else 0
        urgency.append((not blocks, -size, systems.index(fix.system), seen[fix.system, fix.kind]))
        seen[fix.system, fix.kind] += 1
    front = sorted(range(len(fixes)), key=urgency.__getitem__)[:FIXES_IN_FRONT]
    left = [fix for at, fix in enumerate(fixes) if at not in front]
    rest = [fix for fix in left if fix.system == left[0].system]
    if len(best_first) < 2:
        return [*(fixes[at] for at in front), *rest]
    named = (
        replace(f, evidence=[f"{f.system}: ", f.evidence]) for f in map(fixes.__getitem__, front)
    )
    return [*named, *(replace(fix, kind=f"{fix.kind} of {fix.system}") for fix in rest)]


def fix_table(fixes: Sequence[Fix]) -> Table:
    rows = [
        [fix.system or "", fix.kind, linked(fix.name, fix.segments, fix.system), fix.evidence]
        for fix in fixes
    ]
    return Table(["System", "Kind", "What", "Evidence"], rows, first=40, searchable=len(rows) > 20)


def fix_data(fixes: Sequence[Fix]) -> dict[str, dict[str, list[Any]]]:
    """By system, and then by kind."""
    data: dict[str, dict[str, list[Any]]] = {}
    for fix in fixes:
        data.setdefault(fix.system or "", {}).setdefault(fix.kind.lower(), []).append(
            {
                "name": plain_text(fix.name),
                "evidence": plain_text(fix.evidence),
                "segments": list(fix.segments.segments) if fix.segments else [],
            }
        )
    return data
