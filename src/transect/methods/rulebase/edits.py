"""Match the rules of two versions of a pair, and list the edits."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import takewhile
from operator import eq
from pathlib import Path

from transect.engine.rule_ids import Indexed, rules_by_file
from transect.engine.rules import Rule, RuleNumber

_SIMILAR = 0.6
_MOST_COMPARED = 50

_Hunk = tuple[list[RuleNumber], list[RuleNumber]]


class Change(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    REORDERED = "reordered"


@dataclass(frozen=True, slots=True)
class Edit:
    change: Change
    old: RuleNumber | None
    new: RuleNumber | None


def find_edits(old: Sequence[Rule], new: Sequence[Rule]) -> list[Edit]:
    hunks = list(_hunks(old, new))
    unplaced: dict[str, list[RuleNumber]] = defaultdict(list)
    for before, _ in hunks:
        for number in before:
            unplaced[old[number].key].append(number)
    reordered = {
        number: unplaced[new[number].key].pop()
        for _, after in hunks
        for number in after
        if unplaced[new[number].key]
    }
    edits = [Edit(Change.REORDERED, before, after) for after, before in reordered.items()]
    moved_away = set(reordered.values())
    for before, after in hunks:
        gone: dict[tuple[str, str], list[RuleNumber]] = defaultdict(list)
        for number in before:
            if number not in moved_away:
                gone[old[number].kind, old[number].headword].append(number)
        for number in after:
            if number not in reordered:
                rule = new[number]
                earlier = _take_earlier_form(rule, gone[rule.kind, rule.headword], old)
                edits.append(
                    Edit(Change.ADDED if earlier is None else Change.CHANGED, earlier, number)
                )
        edits += [Edit(Change.REMOVED, number, None) for left in gone.values() for number in left]
    return edits


def _hunks(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[_Hunk]:
    """The stretches of each file that differ."""
    files: dict[str, _Hunk] = defaultdict(lambda: ([], []))
    paths: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, rules in enumerate((old, new)):
        for path, numbers in rules_by_file(rules).items():
            files[Path(path).name][side].extend(numbers)
            paths[Path(path).name][side].append(path)
    for name, whole in files.items():
        then, now = map(_layout, (old, new), paths[name])
        if then and now and then == now:
            continue
        # Describing each entry of a large dictionary takes seconds, so their text is tried first.
        rough = _differing(whole, _texts(*then), _texts(*now)) if then and now else [whole]
        for before, after in rough:
            keys = [old[n].key for n in before], [new[n].key for n in after]
            yield from _differing((before, after), *keys)


def _layout(rules: Sequence[Rule], paths: list[str]) -> tuple[bytes, Sequence[int]] | None:
    return rules.layout(paths[0]) if len(paths) == 1 and isinstance(rules, Indexed) else None


def _texts(content: bytes, starts: Sequence[int]) -> list[bytes]:
    """For each rule, its lines up to and including the one on which a later rule starts."""
    lines = content.split(b"\n")
    distinct = sorted(set(starts))
    ends = dict(zip(distinct, [*distinct[1:], len(lines)], strict=False))
    return [b"".join(lines[start - 1 : ends[start]]) for start in starts]


def _differing(hunk: _Hunk, old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[_Hunk]:
    """The parts of the hunk in which its rules' values differ."""
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    before, after = (numbers[head:] for numbers in hunk)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag != "equal":
            yield before[i:j], after[k:m]


def _shared_length(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _take_earlier_form(
    rule: Rule, candidates: list[RuleNumber], old: Sequence[Rule]
) -> RuleNumber | None:
    """Of the rules that stood in this place, for the same word, the most similar."""
    words = rule.text.split()
    likeness = {
        number: SequenceMatcher(None, old[number].text.split(), words).quick_ratio()
        for number in candidates[:_MOST_COMPARED]
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    if best is None or (not rule.headword and likeness[best] < _SIMILAR):
        return None
    candidates.remove(best)
    return best
