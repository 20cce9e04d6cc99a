"""Find the form of a word whose tags best match tags meant for another language."""

from collections.abc import Set
from typing import NamedTuple

from transect.authoring.dictionaries.features import FEATURE, VALUES, agree, akin, markedness
from transect.authoring.dictionaries.units import Tags
from transect.authoring.dictionaries.vocabulary import Forms

SUBTYPE = "subtype"
"""The tags after the part of speech that are not inflection, as in `det.dem` or `adj.sint.comp`."""
FEATURES = (SUBTYPE, *reversed(VALUES))

_NEAR, _UNSAID_BY_FORM, _UNSAID_BY_RULES, _CONTRARY = 1.0, 1.5, 3.0, 10.0


class Question(NamedTuple):
    feature: str
    branches: tuple[tuple[tuple[str, ...], "Decision"], ...]
    otherwise: "Decision"


Decision = Question | str
"""A leaf is a form's tags, with dots between them."""


def decide(forms: Forms, tags_in_use: Set[str]) -> Decision:
    """The least tree of questions that leads from any tags to the nearest of the forms."""
    described = {form: _features(form) for form in forms}
    asked = [f for f in FEATURES if len({values.get(f) for values in described.values()}) > 1]

    def ask(costs: dict[Tags, float], features: list[str]) -> Decision:
        # No later answer can make up for more than this.
        bound = min(costs.values()) + _CONTRARY * len(features)
        costs = {form: cost for form, cost in costs.items() if cost <= bound}
        if not features or len(costs) == 1:
            return ".".join(min(costs, key=lambda f: (costs[f], markedness(f), len(f), f)))
        feature, *rest = features

        def after(value: str | None) -> Decision:
            added = {f: c + _cost(described[f].get(feature), value) for f, c in costs.items()}
            return ask(added, rest)

        own = sorted({values[feature] for values in described.values() if feature in values})
        answers = [value for value in VALUES.get(feature, ()) if value in tags_in_use] or own
        otherwise, groups = after(None), dict[Decision, list[str]]()
        for value in answers:
            if (decision := after(value)) != otherwise:
                groups.setdefault(decision, []).append(value)
        branches = tuple((tuple(values), decision) for decision, values in groups.items())
        return Question(feature, branches, otherwise) if branches else otherwise

    return ask(dict.fromkeys(forms, 0.0), asked)


def subtype_of(form: Tags) -> str:
    return ".".join(tag for tag in form[1:] if tag not in FEATURE)


def _features(form: Tags) -> dict[str, str]:
    values = {FEATURE[tag]: tag for tag in reversed(form[1:]) if tag in FEATURE}
    subtype = subtype_of(form)
    return {**values, SUBTYPE: subtype} if subtype else values


def _cost(has: str | None, wanted: str | None) -> float:
    if has == wanted:
        return 0
    if has is None:
        return _UNSAID_BY_FORM
    if wanted is None:
        return _UNSAID_BY_RULES
    return _NEAR if agree(has, wanted) or akin(has, wanted) else _CONTRARY
