"""Faults of a localisation file's units: plural forms that are lacking, and texts too long."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from transect.corpus.code_marks import codes_in
from transect.corpus.icu import PLURAL_CATEGORIES
from transect.corpus.language_tags import parse_tag
from transect.corpus.localisation.pairing import Pair
from transect.corpus.localisation.plurals import (
    PIPED,
    Counts,
    counts_in,
    forms_in_gettext,
    is_plural,
)
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Limit, Text, Unit
from transect.language.protected import BRACES, PRINTF, TAG
from transect.screening.faults import Severity

Problem = tuple[Severity, str]

# A noun stays singular after a number in these, so that `other` alone often reads well.
_NO_AGREEMENT = frozenset("am az bn eu fa fil hu hy ka kk ky mn tk tr uz".split())  # noqa: SIM905
# Subtitlers' guides allow adults 17 to 20 characters a second. These are well past that.
_TOO_FAST, _UNREADABLE = 25, 50
_FEWEST_TIMED = 12


def plural_problems(pair: Pair, catalogue: Catalogue) -> Iterator[Problem]:
    unit, language = pair.unit, catalogue.language
    counts = catalogue.counts or counts_in(language)
    written = [form[0] for form, text in unit.texts.items() if len(form) == 1 and not text.is_blank]
    choices = list(unit.plurals)
    own = [selector for variable, selector in written if not variable]
    # `file_0` is an older style, whose forms only i18next's own table can name.
    is_named = all(s in PLURAL_CATEGORIES for s in own) or catalogue.counts is not None
    if own and is_named and is_plural(pair.sources or unit.texts) and "_ordinal" not in unit.key:
        choices.append(own)
    needed = forms_in_gettext(language)
    # Projects disagree on how many forms Welsh has, but not that Russian has more than English.
    if catalogue.counts and own and len(counts) < min(needed, 3) and _inflects(language):
        yield "error", f"The file's Plural-Forms rule has {len(counts)} of {needed} forms needed."
    elif written and written[0][0] == PIPED and len(written) < needed and len(pair.sources) > 1:
        yield "warning", f"The text has {len(written)} plural forms where {needed} are needed."
    # A source with no singular shows that the count is never 1.
    theirs = {selector for form in pair.sources for _, selector in form}
    never = ["one"] if "other" in theirs and theirs.isdisjoint(("one", "=1")) else []
    for selectors in choices:
        if problem := _lacking_forms([*selectors, *never], counts, catalogue):
            yield problem
            return


def _lacking_forms(
    selectors: Sequence[str], counts: Counts, catalogue: Catalogue
) -> Problem | None:
    exact = {int(s[1:]) for s in selectors if re.fullmatch(r"=\d{1,9}", s)}
    uncovered = {
        form: rest
        for form, served in counts.items()
        if form not in selectors and (rest := [n for n in served if n not in exact])
    }
    if not uncovered:
        return None
    listed = (
        f"“{form}” ({', '.join(map(str, served[:3]))}{', …' if len(served) > 3 else ''})"
        for form, served in uncovered.items()
    )
    # With `=1` written, only 21 and 31 fall to `other`. Hebrew's dual is optional.
    language = parse_tag(catalogue.language or "und").language
    is_slight = language in _NO_AGREEMENT or all(
        exact.intersection(counts[form]) or (language, form) == ("he", "two") for form in uncovered
    )
    is_replaced = catalogue.has_plural_fallback and "other" in selectors
    message = (
        f"The plural lacks the form{'s' if len(uncovered) > 1 else ''} {' and '.join(listed)}."
    )
    return "warning" if is_slight and is_replaced else "error", message


def is_flattened(pair: Pair, catalogue: Catalogue) -> bool:
    """Whether one text stands where the source has plural forms that differ."""
    is_single = list(pair.unit.texts) == [ONLY_FORM]
    selectors = {form[-1][1] for form in pair.sources if form}
    has_forms = {"one", "other"} <= selectors and len({t.marked for t in pair.sources.values()}) > 1
    return is_single and has_forms and _inflects(catalogue.language)


def _inflects(language: str | None) -> bool:
    agrees = parse_tag(language or "und").language not in _NO_AGREEMENT
    return agrees and forms_in_gettext(language) > 1


def misplaced_code_problem(source: Text, text: Text) -> Problem | None:
    """An inline code that is there but wrong, which the check of placeholders does not see."""
    theirs, own = codes_in(source.marked), codes_in(text.marked)
    for code in dict.fromkeys(own):
        # Angular gives a name to every use of the same expression or tag.
        if code in theirs and own.count(code) > theirs.count(code) and code[1:2].islower():
            return "warning", f"The inline code “{code}” is repeated."
        end = f"{code[:-1]}_end}}"
        is_paired = {code, end} <= {*theirs} & {*own} and theirs.index(code) < theirs.index(end)
        if is_paired and own.index(end) < own.index(code):
            return "error", f"The inline code “{code}” is closed before it is opened."
    return None


def changed_codes_problem(source: Text, text: Text) -> Problem | None:
    theirs, own = codes_in(source.marked), codes_in(text.marked)
    if lost := [code for code in theirs if code not in own]:
        return "error", f"The inline code “{lost[0]}” is missing."
    if new := [code for code in own if code not in theirs]:
        return "error", f"The inline code “{new[0]}” is not in the source."
    return None


def length_problem(texts: Sequence[Text], limit: Limit) -> Problem | None:
    """Placeholders count as nothing, so that a text is only reported if it cannot fit."""
    shown = " ".join(text.plain for text in texts)
    for pattern in (BRACES, PRINTF, TAG):
        shown = pattern.sub("", shown)
    size, noun = (len(shown.encode()), "bytes") if limit.in_bytes else (len(shown), "characters")
    if size <= limit.most:
        return None
    severity: Severity = "error" if limit.is_binding else "warning"
    return severity, f"The text has {size:,} {noun}, and its limit is {limit.most:,}."


def speed_problem(subtitle: Unit) -> Problem | None:
    """A Chinese, Japanese or Korean character takes as long to read as two letters."""
    assert subtitle.cue is not None
    text, seconds = subtitle.texts[ONLY_FORM].plain, (subtitle.cue.end - subtitle.cue.start) / 1000
    spelled = [each for each in text if not unicodedata.combining(each)]
    effort = sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spelled)
    if effort < _FEWEST_TIMED or effort <= _TOO_FAST * seconds:
        return None
    severity: Severity = "error" if effort > _UNREADABLE * seconds else "warning"
    return severity, f"Too fast to read: {len(spelled):,} characters in {seconds:.2f} seconds."
