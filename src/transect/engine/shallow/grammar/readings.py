"""Readings, and how `cg-proc` reads them from a unit and writes them back."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import readings, unescape

RANK_STEP = 1000

_TOKEN = re.compile(r"<((?:\\.|[^\\>])*)>|\\?(\+)|(\\.|[^\\<+]+|.)", re.S)
_BEFORE_TAGS = re.compile(r"(?:[^\\<]|\\.)*", re.S)
_RESERVED = re.compile(r"[\^$/\\\[\]{}<>]")
_RESERVED_WITH_AT = re.compile(r"[\^$/\\\[\]{}<>@]")
_TAGS_ONLY = re.compile(r"(?:<[^\\<>]+>)*")


class Part(NamedTuple):
    """One of the pieces that `+` joins."""

    lemma: str
    tags: tuple[str, ...]
    mapped: bool = False


class Format(NamedTuple):
    """What the options ask of the output."""

    form_case: bool = False
    first_only: bool = False
    hide_form: bool = False
    as_text: bool = False


def _tag_tuple(text: str) -> tuple[str, ...] | None:
    if not _TAGS_ONLY.fullmatch(text):
        return None
    return tuple(text[1:-1].split("><")) if text else ()


_tags_in: Memo[str, tuple[str, ...] | None] = Memo(_tag_tuple)
_written_tags: Memo[tuple[str, ...], str] = Memo(
    lambda tags: "".join(tag if tag.startswith("+") else f"<{tag}>" for tag in tags)
)


def read_unit(unit: str) -> tuple[str, tuple[str, ...], list[str]]:
    """The word form, the tags that follow it after bilingual look-up, and the analyses."""
    head, *analyses = readings(unit)
    if "<" not in head:
        return unescape(head), (), analyses
    form = _BEFORE_TAGS.findall(head)[0]
    static, before = [], ""
    for tag, plus, text in _TOKEN.findall(head, len(form)):
        if plus or text:
            before += plus or text
        else:
            static.append(unescape(before + tag))
            before = ""
    return unescape(form), tuple(static), analyses


def read_parts(analysis: str) -> list[Part]:
    """In the order written. Text after a part's tags joins its lemma."""
    lemma, bracket, rest = analysis.partition("<")
    if "+" not in lemma and "\\" not in lemma and (tags := _tags_in[bracket + rest]) is not None:
        return [Part(lemma, tags)]
    parts = [Part("", ())]
    for tag, plus, text in _TOKEN.findall(analysis):
        lemma, tags, *_ = parts[-1]
        if plus:
            parts.append(Part("", ()))
        else:
            parts[-1] = Part(lemma + unescape(text), tags if text else (*tags, unescape(tag)))
    return parts


def write_unit(
    form: str, static: tuple[str, ...], analyses: Iterable[Sequence[Part]], options: Format
) -> str:
    reserved = _RESERVED_WITH_AT if form.startswith("@") else _RESERVED
    written = [] if options.hide_form else [_escaped(form, reserved) + _bracketed(static)]
    recasing = options.form_case and not form.islower()
    for parts in analyses:
        texts = []
        for lemma, tags, _ in _recased(parts, form) if recasing else parts:
            text = lemma if lemma.isalpha() else _escaped(lemma, reserved)
            if options.as_text:
                texts.append("#" + text[1:] if text.startswith("@") else text)
            else:
                texts.append(text + _written_tags[tags])
        written.append("+".join(texts))
    return "/".join(written)


def _bracketed(tags: tuple[str, ...]) -> str:
    return f"<{'><'.join(tags)}>" if tags else ""


def _escaped(text: str, reserved: re.Pattern[str]) -> str:
    return reserved.sub(r"\\\g<0>", text) if reserved.search(text) else text


def _recased(parts: Sequence[Part], form: str) -> Sequence[Part]:
    letters = [char for char in form if char.isalpha()]
    if len(letters) > 1 and all(map(str.isupper, letters)):
        return [part._replace(lemma=part.lemma.upper()) for part in parts]
    lemma = parts[0].lemma
    at = next((at for at, char in enumerate(lemma) if char.islower()), len(form))
    if not form[at : at + 1].isupper():
        return parts
    capital = lemma[at].upper()
    capitalised = lemma[:at] + (capital if len(capital) == 1 else lemma[at]) + lemma[at + 1 :]
    return [parts[0]._replace(lemma=capitalised), *parts[1:]]
