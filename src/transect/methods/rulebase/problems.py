"""Group the rules that lower the score by what they do, and price each group as a whole."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from transect.engine.rules import RuleNumber
from transect.methods.rulebase.effects import Rewording
from transect.methods.rulebase.rescoring import Effect, Rescorer, Switch


@dataclass(frozen=True)
class Group:
    rules: list[RuleNumber]
    """The largest loss first."""
    rewording: Rewording | None
    effect: Effect
    """Of all its rules together."""


def group_rules(
    losing: Sequence[RuleNumber],
    effects: Mapping[RuleNumber, Effect],
    usual: Mapping[RuleNumber, Rewording | None],
    rescorer: Rescorer,
) -> list[Group]:
    """Rules belong together if they make one rewording, or change the same outputs alike."""
    members: dict[Hashable, list[RuleNumber]] = {}
    for rule in losing:
        rewording = usual[rule]
        changes = frozenset((each.segment, each.output) for each in effects[rule].changed)
        members.setdefault(rewording.key if rewording else changes, []).append(rule)
    joint = rescorer.joint_effects([Switch(rules) for rules in members.values() if rules[1:]])
    groups = [
        Group(rules, usual[rules[0]], joint.get(Switch(rules)) or effects[rules[0]])
        for rules in members.values()
    ]
    # Rules that each do harm may still be needed as a set. Then each speaks for itself.
    apart = [rule for group in groups if group.effect.gain >= 0 for rule in group.rules]
    groups = [group for group in groups if group.effect.gain < 0]
    groups += (Group([rule], usual[rule], effects[rule]) for rule in apart)
    return sorted(groups, key=lambda group: group.effect.gain)
