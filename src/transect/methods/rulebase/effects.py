"""Name what a rule does to the output, so that rules which do the same can be read as one."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

ARROW = " -> "
_TOKEN = re.compile(r"\d+(?:[:.,'’]\d+)*|[^\W\d\u2e80-\u9fff]+|\S")
_DIGITS = re.compile(r"\d+")
_MOST_COMPARED = 60


class Rewording(NamedTuple):
    without: str
    with_rule: str

    @property
    def key(self) -> tuple[str, ...]:
        """Blind to capitals, spaces and the numbers' values: 9:30 -> 9.30 is 12:00 -> 12.00."""
        sides = [_DIGITS.sub("0", "".join(side.split())).casefold() for side in self]
        return tuple(self if sides[0] == sides[1] else sides)

    def __str__(self) -> str:
        return ARROW.join(self).strip()


def rewordings(without: str, with_rule: str) -> list[Rewording]:
    """The stretches in which two outputs differ by more than their order."""
    old, new = (list(_TOKEN.finditer(text)) for text in (without, with_rule))
    matcher = SequenceMatcher(None, [t[0] for t in old], [t[0] for t in new], autojunk=False)
    edits = [spans for edit, *spans in matcher.get_opcodes() if edit != "equal"]
    # Words that only move are taken out in one place and put in at another.
    moved = {t[0] for i, j, _, _ in edits for t in old[i:j]}
    moved &= {t[0] for _, _, k, m in edits for t in new[k:m]}
    found = []
    for i, j, k, m in edits:
        if not all(token[0] in moved for token in (*old[i:j], *new[k:m])):
            # A word that comes or goes is told with the one before it, as in "per -> per a".
            before = 1 if i and (i == j or k == m) else 0
            found.append(Rewording(_spanned(old[i - before : j]), _spanned(new[k - before : m])))
    return found


def usual_rewording(outputs: list[tuple[str, str]]) -> Rewording | None:
    """The one that more than half of these outputs show, each without a rule and with it."""
    compared = outputs[:: 1 + len(outputs) // _MOST_COMPARED]
    counts: Counter[tuple[str, ...]] = Counter()
    first: dict[tuple[str, ...], Rewording] = {}
    for found in (rewordings(*each) for each in compared):
        counts.update(list(dict.fromkeys(each.key for each in found)))
        first = {each.key: each for each in found} | first
    return next((first[key] for key, n in counts.most_common(1) if 2 * n > len(compared)), None)


def is_borne_out(without: str, with_rule: str, reference: str) -> bool:
    """Whether the reference has a stretch that the rule changes, and the words beside it.

    A right rule can lose by chance: it makes `un` agree with a noun that the reference replaced.
    """
    old, new, wanted = (_TOKEN.findall(text.casefold()) for text in (without, with_rule, reference))
    whole = f" {' '.join(wanted)} "
    for edit, i, j, _, _ in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        around = old[max(i - 1, 0) : j + 1]
        has_neighbours = {*filter(str.isalnum, around)} <= {*wanted}
        if edit != "equal" and has_neighbours and f" {' '.join(old[i:j] or around)} " in whole:
            return True
    return old == new  # they differ in capitals or spaces


def _spanned(tokens: Iterable[re.Match[str]]) -> str:
    found = list(tokens)
    return found[0].string[found[0].start() : found[-1].end()] if found else ""
