"""Parses software strings with each placeholder, such as `{name}` or `%d`, as one word."""

import re
from collections.abc import Sequence

from transect.language.parser import Parser
from transect.language.protected import PRINTF, SIMPLE_BRACES
from transect.language.syntax import Parse

_PLACEHOLDER = re.compile(rf"{SIMPLE_BRACES.pattern}|(?<![\w%]){PRINTF.pattern}")
_COUNT = re.compile(r"%.*[diuf]$|.*(?:count|num|total)|\W*n\W*$", re.IGNORECASE)
# The parser gets a name or a number in its place, of a kind that no text has.
_NAME, _NUMBER = "Zorvak", "9041738"
_STAND_IN = re.compile(rf"{_NAME}|{_NUMBER}")


def parse_around_placeholders(parser: Parser, segments: Sequence[str]) -> list[Parse]:
    held: list[list[str]] = [[] for _ in segments]
    parses = parser.parse(list(map(_hide, segments, held)))
    return [_put_back(*each) if each[1] else each[0] for each in zip(parses, held, strict=True)]


def _hide(segment: str, held: list[str]) -> str:
    def stand_in(match: re.Match[str]) -> str:
        held.append(match[0])
        return _NUMBER if _COUNT.match(match[0]) else _NAME

    if ("{" not in segment and "%" not in segment) or _STAND_IN.search(segment):
        return segment
    return _PLACEHOLDER.sub(stand_in, segment)


def _put_back(parse: Parse, held: list[str]) -> Parse:
    originals = iter(held)
    sentences = []
    for sentence in parse:
        forms = [_STAND_IN.sub(lambda _: next(originals), token.form) for token in sentence]
        sentences.append(
            tuple(
                token if form == token.form else token._replace(form=form, lemma=form)
                for token, form in zip(sentence, forms, strict=True)
            )
        )
    return tuple(sentences)
