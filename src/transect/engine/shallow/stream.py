"""What passes between stages, and its written form: Apertium's stream format."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

Stream = list[str]
"""Blank, unit, blank, ..., blank. A unit has no `^` and `$`; plain text is one blank."""

Stage = Callable[[Stream], Stream]
"""A stage never changes the stream that it is given."""

RESERVED = "[]{}^$/\\@<>"
SUPERBLANK = r"\[(?:[^\\\]]++|\\.)*+\]"
_CHUNK_BODY = rf"\{{(?:[^\\}}\[]++|\\.|\}}(?!\$)|{SUPERBLANK}|\[)*+\}}"
_BLANK_AND_UNIT = re.compile(
    rf"((?:[^\\^\[]++|\\.|{SUPERBLANK})*+)\^((?:[^\\${{]++|\\.|{_CHUNK_BODY}|\{{)*+)\$", re.S
)
_SIMPLE_STREAM = re.compile(r"[^\\^$\[]*+(?:\^[^\\^${]*+\$[^\\^$\[]*+)*+")
_RESERVED = re.compile(f"[{re.escape(RESERVED)}]")
_ESCAPED = re.compile(r"\\(.)", re.S)
_SYMBOL = re.compile(r"\\(.)|(<[^>]*>|.)", re.S)
_BETWEEN_SPACES = re.compile(rf" ((?:[^ \\\[]++|\\.|{SUPERBLANK}|[\\\[])*+)", re.S)
_PROTECTED_SPACE = re.compile(r"\\|\[[^\] ]*+ ")
_READING = re.compile(r"(?:^|/)((?:[^\\/]|\\.)*)", re.S)
_LEMMA = re.compile(r"(?:[^\\<]|\\.)*", re.S)


def parse_stream(text: str) -> Stream:
    if _SIMPLE_STREAM.fullmatch(text):
        return text.replace("$", "^").split("^")
    stream: Stream = []
    position = 0
    while found := _BLANK_AND_UNIT.match(text, position):
        stream += found.groups()
        position = found.end()
    stream.append(text[position:])
    return stream


def write_stream(stream: Stream) -> str:
    if len(stream) == 1:
        return stream[0]
    parts = stream.copy()
    parts[1::2] = [f"^{unit}$" for unit in stream[1::2]]
    return "".join(parts)


def map_units(stream: Stream, function: Callable[[str], str]) -> Stream:
    mapped = stream.copy()
    mapped[1::2] = map(function, stream[1::2])
    return mapped


def units_in(streams: Iterable[Stream]) -> Iterator[str]:
    return chain.from_iterable(stream[1::2] for stream in streams)


def escape(text: str) -> str:
    if text.isalpha() or not _RESERVED.search(text):
        return text
    return _RESERVED.sub(r"\\\g<0>", text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "\\" in text else text


def readings(unit: str) -> list[str]:
    """The parts between slashes: a surface form and its analyses, or a source and its targets."""
    return _READING.findall(unit) if "\\" in unit else unit.split("/")


def split_lemma(reading: str) -> tuple[str, str]:
    """What comes before the first tag, and the rest."""
    if "\\" in reading:
        lemma = _LEMMA.findall(reading)[0]
        return lemma, reading[len(lemma) :]
    lemma, bracket, rest = reading.partition("<")
    return lemma, bracket + rest


def symbols(reading: str) -> list[str]:
    """Characters without their backslashes, and whole tags."""
    return [escaped or plain for escaped, plain in _SYMBOL.findall(reading)]


def split_at_spaces(text: str) -> list[str]:
    """Not at those within superblanks, or after a backslash."""
    if _PROTECTED_SPACE.search(text):
        return _BETWEEN_SPACES.findall(" " + text)
    return text.split(" ")
