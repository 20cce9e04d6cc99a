"""Text with formatting codes inside it, as TMX and XLIFF hold it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from transect.corpus.xml import Element, local_name

# Their content is the original file's own markup, apart from any <sub>.
_STANDALONE = ("ph", "x", "ut", "it")
_OPENING, _CLOSING = ("bpt", "bx", "sc"), ("ept", "ex", "ec")
_WRAPPING = ("g", "pc")
_BREAK = re.compile(r"</?(?:p|br|div|li|t[dhr]|h\d|hr)\b|\\(?:par|line|tab|cell)\b", re.IGNORECASE)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}。、！？，"
_WORD_END = regex.compile(rf"[[\w.,;:!?]--[{_UNSPACED}]]", regex.V1)
_WORD_START = regex.compile(rf"[\w--[{_UNSPACED}]]", regex.V1)


class Code(NamedTuple):
    tag: str
    """As the checks see it."""
    separates: bool
    """Whether it stands between two words, as a line break does and bold type does not."""


Pieces = list[str | Code]


def pieces_of(element: Element | None) -> Pieces:
    return [] if element is None else list(_pieces(element))


def with_codes(pieces: Pieces) -> str:
    return "".join(piece if isinstance(piece, str) else piece.tag for piece in pieces)


def without_codes(pieces: Pieces) -> str:
    """The text alone, with one space where a code stood between words."""
    text, follows_code, is_separated = "", False, False
    for piece in pieces:
        if isinstance(piece, Code):
            follows_code, is_separated = True, is_separated or piece.separates
        elif piece:
            if follows_code and (not text or text.endswith(" ")):
                piece = piece.lstrip(" ")
            elif is_separated and _WORD_END.match(text[-1:]) and _WORD_START.match(piece):
                text += " "
            text += piece
            follows_code, is_separated = not piece, False
    return text.rstrip(" ") if follows_code else text


def _pieces(element: Element) -> Iterator[str | Code]:
    yield element.text or ""
    for child in element:
        kind = local_name(child)
        if kind in (*_STANDALONE, *_OPENING, *_CLOSING):
            separates = kind in _STANDALONE[:3] or bool(_BREAK.search(child.text or ""))
            yield Code(f'<x id="{_name(child, kind)}"/>', separates)
            for flow in child.iterchildren("{*}sub"):  # a footnote, or a picture's description
                yield from (Code("", True), *_pieces(flow), Code("", True))
        elif kind in _WRAPPING:
            opening = Code(f'<g id="{_name(child, kind)}">', False)
            yield from (opening, *_pieces(child), Code("</g>", False))
        elif kind == "cp" and re.fullmatch("0*1?[0-9a-fA-F]", child.get("hex", "")):
            yield chr(int(child.get("hex", ""), 16) or 0x20)  # a control character
        elif kind == "br":
            yield Code("<br/>", True)
        elif child.get("mtype") != "x-sdl-deleted":
            yield from _pieces(child)
        yield child.tail or ""


def _name(code: Element, kind: str) -> str:
    """What pairs a code with its counterpart in the translation."""
    # Angular numbers XLIFF 2's codes in the order of each text, and names them in `equiv`.
    is_named = re.compile(r"[A-Z][A-Z0-9_]+").fullmatch
    names = [
        name for name in (code.get("equiv"), code.get("equivStart")) if name and is_named(name)
    ]
    given = (code.get(attribute) for attribute in ("copyOf", "x", "startRef", "id", "i"))
    name = re.sub(r"[^\w.:-]", "_", next(filter(None, (*names, *given)), ""))
    return f"{name}-end" if kind in _CLOSING else name
