"""printf formats, braces, variables and ICU messages that were lost, translated or malformed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transect.corpus.icu import CHOICE, Argument, MessageSyntaxError, parse_message
from transect.language.protected import BRACES, PERCENTAGE, PRINTF, URL, VARIABLE, blank
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Fault, Range, Severity, quoted

_PERCENT_FIRST = ("tr", "eu", "az", "ku", "fa", "ar")
# A date format is rewritten for each language, with other codes.
_DATE_FORMAT = re.compile(r"%-?[YyBbAaHIMmpZ](?![A-Za-z_%])|%[YHIM]%")
_BRACE_NAME = re.compile(r"[$%#]?\{+[-~]?\s*([#/]?[\w.$\[\]-]*)\s*(?:[:,!|][^{}]*)?\}+")
_QUOTED_WORDS = re.compile(r"'[^']*'|\"[^\"]*\"|\s")
_COUNT = re.compile(r"%(?:\d+\$)?[\d.]*\w{0,2}[diu]$|count|num|^\W*n\W*s?$|limit|total", re.I)
# What is left of a placeholder after a system has put spaces or other letters into it.
_WRECK = re.compile(
    r"[%％]\s?(?:\d\s?\$\s?\w|[(（]\s?[^()（）]{1,30}[)）]\s?[sd]?|[^\W\d](?!\w)|@)"
    r"|[{｛]+[^{}｛｝]{0,30}[}｝]+|\{+\w*|\w*\}+"
)


class _Placeholder(NamedTuple):
    key: str
    """Equal for two placeholders that take the same value in the same way."""
    text: str
    span: Range
    is_certain: bool = True
    """False for what could be ordinary text, or an expression that translators rewrite."""
    is_numbered: bool = False
    """True where only its turn says which value it takes, as with `%s` and `{}`."""


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    sources = batch.sources
    for at in sources.containing("%{$") | outputs.containing("%{"):
        source, output = sources[at], outputs[at]
        if not source or source == output:
            continue
        if arguments := sources.once(_icu_arguments, at):
            yield from _compare_messages(at, source, arguments, output)
            continue
        is_date = bool(_DATE_FORMAT.search(source))
        percent_first = batch.profile.source_language in _PERCENT_FIRST
        wanted = sources.once(_placeholders, at, is_date, percent_first)
        has_bare_numbers = any(PERCENTAGE.fullmatch(each.text) for each in wanted)
        given = _placeholders(outputs, at, is_date, not has_bare_numbers)
        if CHOICE.search(output):  # a translation may need a plural where the source has none
            given = [each for each in given if each.text.startswith("%")]
            try:
                given += [_of_argument(argument, output) for argument in parse_message(output)]
            except MessageSyntaxError as error:
                yield _malformed(at, error)
                continue
        is_plural = at in outputs.plural_forms
        faults = list(_compare(at, wanted, given, output, is_plural))
        yield from faults or _stray_braces(at, source, output, wanted)


def _placeholders(column: Column, at: int, is_date: bool, percentages: bool) -> list[_Placeholder]:
    text, found = column[at], []
    if "{" in text:
        for turn, match in enumerate(BRACES.finditer(text)):
            found.append(_of_braces(match, turn))
        text = BRACES.sub(blank, text)
    if "://" in text:
        text = URL.sub(lambda url: re.sub("%[0-9A-Fa-f]{2}", blank, url[0]), text)
    if "%" in text and not is_date:
        turn = 0
        for match in PRINTF.finditer(text):
            if _is_per_cent_sign(match, percentages):
                continue
            is_numbered = bool(match["type"]) and not any(match.group("number", "name", "symbol"))
            turn += is_numbered
            label = match["name"] or match["symbol"] or match["number"] or turn
            key = f"%{label}:{match['type'].replace('i', 'd')}" if match["type"] else match[0]
            found.append(_Placeholder(key, match[0], match.span(), True, is_numbered))
        text = PRINTF.sub(blank, text)
    if "$" in text:
        found += [
            _Placeholder(match[0], match[0], match.span(), _is_certain(match[0]))
            for match in VARIABLE.finditer(text)
        ]
    return sorted(found, key=lambda each: each.span)


def _is_certain(variable: str) -> bool:
    """`$USD` may be text, and translators spell out i18next's `$t(key)` to inflect it."""
    return not variable.startswith("$t(") and (not variable.isupper() or "_" in variable)


def _of_braces(match: re.Match[str], turn: int) -> _Placeholder:
    text = match[0]
    if not (named := _BRACE_NAME.fullmatch(text)):
        is_expression = text.startswith(("$", "{{", "{%"))
        key = _QUOTED_WORDS.sub("", text) if is_expression else "{words}"
        # A template's statement, such as {% if user %}, has nothing to translate outside quotes.
        return _Placeholder(key, text, match.span(), is_certain=text.startswith("{%"))
    opening = text[: text.rindex("{") + 1]
    return _Placeholder(f"{opening}{named[1] or turn}", text, match.span(), True, not named[1])


def _of_argument(argument: Argument, text: str) -> _Placeholder:
    span = argument.start, argument.end
    return _Placeholder(f"{{{argument.name}", text[slice(*span)], span)


def _is_per_cent_sign(match: re.Match[str], percentages: bool) -> bool:
    """As in `100%ig`, `5 %ige` and Basque's `%5eko`."""
    if match[0] == "%%" or (percentages and PERCENTAGE.fullmatch(match[0])):
        return True
    before = match.string[max(0, match.start() - 3) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    follows_number = before.rstrip()[-1:].isdigit() and "%" not in before
    return follows_number and after.isalpha() and after.islower() and len(match[0]) <= 3


def _compare(
    at: int,
    wanted: Sequence[_Placeholder],
    given: Sequence[_Placeholder],
    output: str,
    is_plural: bool = False,
) -> Iterator[Fault]:
    wanted_keys, given_keys = {each.key for each in wanted}, {each.key for each in given}
    lost = list({each.key: each for each in wanted if each.key not in given_keys}.values())
    new = list({each.key: each for each in given if each.key not in wanted_keys}.values())
    if (lost or new) and all(each.is_numbered for each in (*lost, *new)):
        # When one of several goes missing, those after it only seem to have changed.
        lost, new = _unmatched(wanted, given), _unmatched(given, wanted)
        if not lost and not new:
            message = "The placeholders changed order, so each gets another's value. Number them."
            spans = [[each.span for each in side if each.is_numbered] for side in (wanted, given)]
            yield Fault(at, "placeholder", "error", message, spans[0], spans[1])
            return
    if is_plural and len(lost) + len(new) == 1:
        # "One file" needs no count, and a language's "one" form may serve 21 and 31 too.
        odd = (*lost, *new)[0]
        if _COUNT.search(odd.text) or (
            max(len(wanted), len(given)) == 1 and not _wreck(output, given)
        ):
            return
    for each in lost:
        other = new.pop(0) if new else None
        span = other.span if other else _wreck(output, given)
        became = f"became {quoted(output[slice(*span)])}" if span else "is missing"
        message = f"The placeholder {quoted(each.text)} {became}."
        severity: Severity = "error" if each.is_certain else "warning"
        yield Fault(at, "placeholder", severity, message, [each.span], [span] if span else [])
    for each in new:
        if each.is_certain:
            message = f"The placeholder {quoted(each.text)} is not in the source."
            yield Fault(at, "placeholder", "error", message, (), [each.span])


def _unmatched(these: Sequence[_Placeholder], those: Sequence[_Placeholder]) -> list[_Placeholder]:
    """Matched by their type alone, in any order."""

    def type_of(each: _Placeholder) -> str:
        return each.key.partition(":")[2] if each.text.startswith("%") else each.text

    spare, unmatched = list(map(type_of, those)), []
    for each in these:
        if type_of(each) in spare:
            spare.remove(type_of(each))
        else:
            unmatched.append(each)
    return unmatched


def _wreck(output: str, given: Sequence[_Placeholder]) -> Range | None:
    starts = {each.span[0] + shift for each in given for shift in (0, 1)}
    return next((m.span() for m in _WRECK.finditer(output) if m.start() not in starts), None)


def _stray_braces(
    at: int, source: str, output: str, wanted: Sequence[_Placeholder]
) -> Iterator[Fault]:
    has_braces = any("{" in each.text and each.is_certain for each in wanted)
    if has_braces and _imbalance(output) != _imbalance(source):
        stray = re.search("[{}]", BRACES.sub(blank, output))
        spans = [stray.span()] if stray else []
        yield Fault(at, "placeholder", "error", "The braces do not balance.", (), spans)


def _imbalance(text: str) -> int:
    return text.count("{") - text.count("}")


def _icu_arguments(column: Column, at: int) -> list[Argument]:
    """Empty unless the text is a valid ICU message with a plural or a selection."""
    try:
        return parse_message(column[at]) if CHOICE.search(column[at]) else []
    except MessageSyntaxError:
        return []


def _compare_messages(
    at: int, source: str, wanted: Sequence[Argument], output: str
) -> Iterator[Fault]:
    try:
        given = parse_message(output)
    except MessageSyntaxError as error:
        yield _malformed(at, error)
        return
    yield from _compare(
        at,
        [_of_argument(argument, source) for argument in wanted],
        [_of_argument(argument, output) for argument in given],
        output,
    )
    models = {argument.name: argument for argument in wanted if argument.branches}
    for argument in given:
        model = models.get(argument.name) if argument.branches else None
        if model and (cause := _branch_fault(source, model, output, argument)):
            spans = [(model.start, model.end)], [(argument.start, argument.end)]
            yield Fault(at, "placeholder", "error", cause, *spans)


def _branch_fault(source: str, model: Argument, output: str, argument: Argument) -> str | None:
    name = quoted(argument.name)
    if "other" in model.branches and "other" not in argument.branches:
        return f"The message's choice on {name} has no “other” branch."
    if argument.type == "select":
        lost = [selector for selector in model.branches if selector not in argument.branches]
        new = [selector for selector in argument.branches if selector not in model.branches]
        return f"The selector {quoted(lost[0])} became {quoted(new[0])}." if lost and new else None
    if "other" in model.branches:
        count = re.compile(rf"#|\{{\s*{re.escape(argument.name)}\b")
        had = count.search(source, *model.branches["other"])
        if had and not count.search(output, *argument.branches["other"]):
            return f"The “other” branch no longer shows the count {name}."
    return None


def _malformed(at: int, error: MessageSyntaxError) -> Fault:
    message = f"The ICU message is malformed: {error}."
    return Fault(at, "placeholder", "error", message, (), [(error.start, error.end)])
