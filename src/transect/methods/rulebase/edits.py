"""Match the rules of two versions of a pair, and list the edits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from pathlib import Path

from transect.engine.rule_ids import rules_by_file
from transect.engine.rules import Rule, RuleNumber

_SIMILAR = 0.6
_MOST_COMPARED = 50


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


def _hunks(
    old: Sequence[Rule], new: Sequence[Rule]
) -> Iterator[tuple[list[RuleNumber], list[RuleNumber]]]:
    """The stretches of each file that differ."""
    files: dict[str, tuple[list[RuleNumber], list[RuleNumber]]] = defaultdict(lambda: ([], []))
    paths: dict[str, list[Path]] = defaultdict(list)
    for side, rules in enumerate((old, new)):
        for path, numbers in rules_by_file(rules).items():
            files[Path(path).name][side].extend(numbers)
            paths[Path(path).name].append(Path(path))
    for name, (before, after) in files.items():
        if len(before) == len(after) and _are_copies(paths[name]):
            continue
        old_keys, new_keys = [old[n].key for n in before], [new[n].key for n in after]
        if old_keys != new_keys:
            for tag, i, j, k, m in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
                if tag != "equal":
                    yield before[i:j], after[k:m]


def _are_copies(paths: Sequence[Path]) -> bool:
    if len(set(paths)) != 2 or not all(map(Path.is_file, paths)):
        return False
    return len({path.read_bytes() for path in paths}) == 1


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
