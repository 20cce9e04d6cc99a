"""The inline codes of TMX and XLIFF."""

import re
from collections.abc import Iterator

from transect.corpus.code_marks import mark
from transect.corpus.xml import Element, local_name

_ANGULAR_NAME = re.compile(r"[A-Z][A-Z0-9_]+")
_ANGULAR_STYLE = re.compile(r"(START|CLOSE)_(BOLD|ITALIC|UNDERLINED|EMPHASISED|LINK|TAG_S)")
# Their content is the original file's own markup, apart from any <sub>.
_STANDALONE = ("ph", "x", "ut", "it")
_OPENING, _CLOSING = ("bpt", "bx", "sc"), ("ept", "ex", "ec")
_WRAPPING = ("g", "pc")
_BREAK = re.compile(r"</?(?:p|br|div|li|t[dhr]|h\d|hr)\b|\\(?:par|line|tab|cell)\b", re.IGNORECASE)


def marked_text(element: Element | None) -> str:
    if element is None:
        return ""
    return "".join(_pieces(element)) if len(element) else element.text or ""


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        kind = local_name(child) if isinstance(child.tag, str) else None  # else it is a comment
        if kind in (*_STANDALONE, *_OPENING, *_CLOSING):
            name = _name(child, "x" if kind in _STANDALONE else "g")
            separates = kind in _STANDALONE[:3] or bool(_BREAK.search(child.text or ""))
            separates = separates and not _ANGULAR_STYLE.match(name)
            yield mark(f"{{{name}_end}}" if kind in _CLOSING else f"{{{name}}}", separates)
            for flow in child.iterchildren("{*}sub"):  # a footnote, or a picture's description
                yield from (mark("", True), *_pieces(flow), mark("", True))
        elif kind in _WRAPPING:
            name = _name(child, "g")
            yield from (mark(f"{{{name}}}"), *_pieces(child), mark(f"{{{name}_end}}"))
        elif kind == "cp" and re.fullmatch("0*1?[0-9a-fA-F]", child.get("hex", "")):
            yield chr(int(child.get("hex", ""), 16) or 0x20)  # a control character
        elif kind == "br":
            yield mark("<br/>", True)
        elif kind and child.get("mtype") != "x-sdl-deleted":
            yield from _pieces(child)
        yield child.tail or ""


def _name(code: Element, prefix: str) -> str:
    """What pairs a code with its counterpart in the translation."""
    # Angular numbers XLIFF 2's codes in the order of each text, and names them in `equiv`.
    names = filter(_ANGULAR_NAME.fullmatch, (code.get("equiv", ""), code.get("equivStart", "")))
    given = (code.get(attribute) for attribute in ("copyOf", "x", "startRef", "id", "i"))
    name = re.sub(r"\W", "_", next(filter(None, (*names, *given)), ""))
    return name if name[:1].isalpha() else f"{prefix}{name}"
