"""Plural forms: those that a language needs, and the source form that each is held against."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from transect.corpus.icu import CHOICE, Argument, MessageSyntaxError, parse_message
from transect.corpus.language_tags import parse_tag
from transect.corpus.localisation.units import ONLY_FORM, Form, Text, Unit, plural_form

Counts = Mapping[str, Sequence[int]]
"""Each form's selector, with whole numbers that it serves."""

PIPED = "|"
"""The variable of forms that were written as `one file|%count% files`."""
# Forms for fractions and for exact millions, which few projects write, are not asked for.
_SAMPLED_COUNTS = range(1000)
_ALIKE = {"=0": "zero", "zero": "=0", "=1": "one", "one": "=1", "=2": "two", "two": "=2"}
_INTERVAL = re.compile(r"^\s*(?:\{\d+(?:, ?\d+)*\}|[][]-?\w+, ?[\w*]+[][])")  # {0} or ]1,Inf[
_COUNT = re.compile(r"count|num|%\d*\$?l*[di]\b|\{\{? ?n ?\}", re.IGNORECASE)


def counts_by_rule(rule: Callable[[int], object]) -> dict[str, list[int]]:
    counts = defaultdict(list)
    for count in _SAMPLED_COUNTS:
        counts[str(rule(count))].append(count)
    return dict(counts)


@cache
def counts_in(language: str | None) -> Counts:
    """By the rules of the Unicode CLDR. Empty for a language that it lacks."""
    from babel import Locale, UnknownLocaleError

    try:
        return counts_by_rule(Locale.parse(parse_tag(language or "").language).plural_form)
    except (UnknownLocaleError, ValueError):
        return {}


@cache
def forms_in_gettext(language: str | None) -> int:
    """The fewest plural forms that a language can do with, by gettext's custom or the CLDR's."""
    from babel.messages.plurals import PLURALS

    usual = PLURALS.get(parse_tag(language or "").language)
    if usual and usual[0] <= 2:  # which spares loading the CLDR's data
        return int(usual[0])
    return min(usual[0] if usual else 2, len(counts_in(language)))


def serves_one_count(selector: str, counts: Counts) -> bool:
    """Such a form may spell its number out. French has one form for 0 and 1."""
    if selector.startswith("=") or selector not in counts:
        return selector in _ALIKE or selector.startswith("=")
    return len(set(counts[selector]) - {0}) <= 1


def is_plural(forms: Mapping[Form, Text]) -> bool:
    """Keys such as `has_one` and `reason_other` only look like plural forms."""
    if all(text.key is None for text in forms.values()):
        return ONLY_FORM not in forms
    other = forms.get(plural_form("other"))
    return other is not None and (plural_form("one") in forms or bool(_COUNT.search(other.marked)))


def closest(forms: Mapping[Form, Text], form: Form) -> Text | None:
    """The wording that stands for `form`: its own, or else the one that a program would use."""
    if form in forms or not forms:
        return forms.get(form)

    def likeness(own: Form) -> tuple[int, int]:
        wanted = dict(form)
        score = 0
        for variable, selector in own:
            # A format's own forms, and those of a message, may stand for each other.
            asked = wanted.get(variable, form[-1][1] if form and not variable else "other")
            asked = wanted.get("", asked) if variable not in wanted else asked
            if selector in (asked, _ALIKE.get(asked)):
                score += 2 * (selector != "other") + (selector == asked != "other")
            elif selector != "other":
                score -= 4
        return score, list(forms).index(own)

    return forms[max(forms, key=likeness)]


def split_forms(unit: Unit, sources: Mapping[Form, Text]) -> tuple[Unit, Mapping[Form, Text]]:
    """A unit and its source, with ICU messages and texts joined by `|` taken apart.

    A translation that is malformed, or whose choices are not the source's, stays whole with its
    source, so that the checks can say what is wrong with it.
    """
    text, source = unit.texts.get(ONLY_FORM), sources.get(ONLY_FORM)
    if text is not None and text.is_blank:
        text = None
    if not any(each and ("{" in each.marked or PIPED in each.marked) for each in (text, source)):
        return unit, sources
    try:
        own, theirs = _choices(text), _choices(source)
    except MessageSyntaxError:
        return unit, sources
    if not own and not theirs:
        if source and _are_forms(_piped(source)):
            return (replace(unit, texts=_piped(text)) if text else unit), _piped(source)
        # A translation may need forms where the source has one text for every count.
        is_counted = source and PIPED not in source.marked and re.search("[%{:]", source.marked)
        if text and is_counted and _are_forms(_piped(text)):
            return replace(unit, texts=_piped(text)), sources
        return unit, sources
    if text and source and theirs and not _are_parallel(own, theirs):
        return unit, sources
    if text:
        plurals = [list(choice.branches) for choice in own if choice.type == "plural"]
        unit = replace(unit, texts=_branches(text, own), plurals=plurals)
    return unit, _branches(source, theirs) if source else sources


def _choices(text: Text | None) -> list[Argument]:
    if text is None or not CHOICE.search(text.marked):
        return []
    return [argument for argument in parse_message(text.marked) if argument.branches]


def _are_parallel(own: Sequence[Argument], theirs: Sequence[Argument]) -> bool:
    """Japanese may drop a plural altogether, but no language renames a variable or a selector."""
    models = {choice.name: choice for choice in theirs}
    for choice in own:
        if (model := models.get(choice.name)) is None:
            return False
        lost = model.branches.keys() - choice.branches.keys()
        if "other" in lost or (lost and choice.type == "select"):
            return False
    return True


def _branches(text: Text, choices: Sequence[Argument]) -> dict[Form, Text]:
    """A whole sentence for each branch, with every other choice at its `other`."""
    message = text.marked

    def within(start: int, end: int) -> Iterator[tuple[Argument, int]]:
        """The outermost choices in a stretch, each with where it ends."""
        for choice in choices:
            if start <= choice.start < end:
                start = (
                    message.index("}", max(stop for _, stop in choice.branches.values()) + 1) + 1
                )
                yield choice, start

    def spelled(start: int, end: int, taken: Mapping[str, str], count: str) -> str:
        pieces = []
        for choice, stop in within(start, end):
            branches = choice.branches
            usual = branches.get("other") or list(branches.values())[-1]
            span = branches.get(taken.get(choice.name, ""), usual)
            inner = count if choice.type == "select" else f"{{{choice.name}}}"
            pieces += [
                message[start : choice.start].replace("#", count),
                spelled(*span, taken, inner),
            ]
            start = stop
        return "".join([*pieces, message[start:end].replace("#", count)])

    def paths(start: int, end: int) -> Iterator[Form]:
        for choice, _ in within(start, end):
            for selector, span in choice.branches.items():
                yield from (((choice.name, selector), *rest) for rest in [*paths(*span)] or [()])

    forms = [*paths(0, len(message))] or [ONLY_FORM]
    return {f: text._replace(marked=spelled(0, len(message), dict(f), "#")) for f in forms}


def _piped(text: Text) -> dict[Form, Text]:
    """As Symfony, Laravel and Vue write plurals. The last form is the general one."""
    *earlier, last = (_INTERVAL.sub("", part).strip() for part in text.marked.split(PIPED))
    selectors = ["one", *(f"form {number}" for number in range(2, len(earlier) + 1))]
    named = [*zip(selectors, earlier, strict=False), ("other", last)]
    return {((PIPED, selector),): text._replace(marked=part) for selector, part in named}


def _are_forms(parts: Mapping[Form, Text]) -> bool:
    """`Home | Shop` is no plural."""
    if len(parts) < 2:
        return False
    one, other = (text.marked[:200] for text in list(parts.values())[-2:])
    return SequenceMatcher(None, one, other).ratio() > 0.5
