"""Which rules are basic, and the order in which the others are added."""

from collections import Counter
from collections.abc import Collection, Sequence
from enum import StrEnum
from pathlib import Path

import numpy as np

from transect.engine.rule_ids import rules_named
from transect.engine.rules import Engine, PreparedText, Rule, RuleNumber
from transect.engine.semantic.folders import built_in_pairs
from transect.errors import TransectError
from transect.methods.rulebase.git import written_at
from transect.methods.rulebase.rescoring import translate_all

# An import of nearly everything at once says nothing about the order in which people work.
_LARGEST_COMMIT_SHARE = 0.8


class Ordering(StrEnum):
    HISTORY = "history"
    FREQUENCY = "frequency"
    RANDOM = "random"


def basic_rules(
    engine: Engine,
    ids: Collection[str] | None = None,
    words: Collection[str] = (),
    mark: str | None = None,
) -> set[RuleNumber]:
    """Those listed or marked, or else those that the pair holds basic; and those for `words`."""
    rules = engine.rules
    if ids is None and mark is None:
        basic = {number for number, rule in enumerate(rules) if rule.basic}
    else:
        known = {rule.id: number for number, rule in enumerate(rules)}
        listed = {known[each] for each in ids or () if each in known}
        listed |= rules_named(engine, (each for each in ids or () if each not in known))
        marked = {n for n, rule in enumerate(rules) if mark is not None and mark in rule.text}
        if mark is not None and not marked:
            raise TransectError(f"no rule of {engine.name} holds the mark {mark!r}.")
        basic = marked | listed
    if words:
        # The pair finds the lemma of an inflected word.
        text = engine.prepare(list(words))
        applied = {n for each in translate_all(text, range(len(words))) for n in each.applied}
        lemmas = {word.casefold() for word in words} | {
            rules[n].headword.casefold() for n in applied
        }
        basic |= applied
        basic |= {n for n, r in enumerate(rules) if r.headword and r.headword.casefold() in lemmas}
    return basic


def history_order(
    rules: Sequence[Rule], advanced: Sequence[RuleNumber], insist: bool
) -> list[RuleNumber] | None:
    """By commit, then by place. None where git has too little to say, unless one insists."""
    folders = {Path(path).parent for path in {rules[rule].path for rule in advanced}}
    if not insist and not folders.isdisjoint(built_in_pairs().values()):
        return None  # an installed copy has no history, and must give the same curve
    dates = written_at(rules, advanced)
    largest = max(Counter(dates.values()).values())
    if insist and largest == len(advanced):
        raise TransectError(
            "git has no history of these rules: all came in one commit, or in none.\n"
            'Fetch the full history (git fetch --unshallow), or use `order="frequency"`.'
        )
    if not insist and largest > _LARGEST_COMMIT_SHARE * len(advanced):
        return None
    return sorted(advanced, key=lambda rule: (dates[rule], rule))


def frequency_order(
    text: PreparedText,
    segment_count: int,
    advanced: Sequence[RuleNumber],
    seed: int,
    is_test_set: bool,
) -> list[RuleNumber]:
    """By the number of segments that depend on each rule. Ties fall at random.

    A rule need not fire to matter: a rare Apertium entry can, by its letters, decide which
    translation of a common word comes first. Among the rare rules it would make a false leap.

    On the test set one segment is left out of each count. Otherwise all the rules that help there
    would come before all that do not, and the last steps would promise no further gain.
    """
    uses: Counter[RuleNumber] = Counter()
    for translation in translate_all(text, range(segment_count)):
        uses.update(translation.consulted)
    return sorted(random_order(advanced, seed), key=lambda rule: -max(uses[rule] - is_test_set, 0))


def random_order(advanced: Sequence[RuleNumber], seed: int, draw: int = 0) -> list[RuleNumber]:
    order: list[RuleNumber] = np.random.default_rng([seed, draw]).permutation(advanced).tolist()
    return order
