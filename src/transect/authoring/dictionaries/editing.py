"""Changing a dictionary in place. Its layout, comments, encoding and line ends stay as they are."""

import codecs
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from transect.authoring.dictionaries.writing import quoted
from transect.engine.shallow.sources.places import Document
from transect.errors import InputError

_START_TAG = re.compile(r"""<\w+((?:[^"'>]|"[^"]*"|'[^']*')*?)(/?>)""")
_DECLARED = re.compile(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_BYTE_ORDERS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_MARK = "\ufeff"


def edited(
    document: Document,
    attributes: Mapping[int, Mapping[str, str]],
    section: str,
    entries: Sequence[str],
    symbols: Iterable[str],
) -> bytes:
    """With new attributes for some entries, by number, and further entries and symbols."""
    text, encoding, newline = decoded(document)
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    starts[0] = int(text.startswith(_MARK))

    def start_tag(name: str, index: int) -> re.Match[str]:
        place = document.place(name, index)
        found = _START_TAG.match(text, starts[place.line - 1] + place.column - 1)
        assert found
        return found

    def lines(items: Iterable[str], indent: str = "    ") -> str:
        return "".join(f"{newline}{indent}{item}" for item in items)

    edits: list[tuple[int, int, str]] = []
    for number, changes in attributes.items():
        tag = start_tag("e", number)
        edits.append((*tag.span(1), _with_attributes(tag[1], changes)))
    sections = [start_tag("section", n) for n in range(len(document.lines("section")))]
    closing = text.rfind("</dictionary")
    if closing < 0:
        raise InputError(document.path, "this dictionary is empty. Give it a <section>.")
    if defined := lines(f"<sdef n={quoted(symbol)}/>" for symbol in symbols):
        if document.lines("sdef"):
            end = start_tag("sdef", -1).start()
            edits.append((end, end, defined.lstrip() + lines([""])))
        else:
            group = f"<sdefs>{defined}{lines(['</sdefs>'], '  ')}"
            if not document.lines("sdefs"):
                later = [start_tag("pardefs", 0)] if document.lines("pardefs") else sections
                first = later[0].start() if later else closing
                edits.append((first, first, group + lines([""], "  ")))
            elif (tag := start_tag("sdefs", 0))[2] == ">":
                edits.append((tag.end(), tag.end(), defined))
            else:
                edits.append((*tag.span(), group))
    if entries:
        if own := [tag for tag in sections if f"id={quoted(section)}" in tag[1] and tag[2] == ">"]:
            edits.append((own[0].end(), own[0].end(), lines(entries)))
        else:
            opening = f'  <section id={quoted(section)} type="standard">'
            added = f"{opening}{lines(entries)}{newline}  </section>{newline}"
            edits.append((closing, closing, added))
    pieces: list[str] = []
    position = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += (text[position:start], replacement)
        position = end
    return "".join([*pieces, text[position:]]).encode(encoding, "xmlcharrefreplace")


def appended(document: Document, parent: str, lines: Sequence[str], indent: str = "  ") -> bytes:
    """With further lines at the end of the last element of this name."""
    text, encoding, newline = decoded(document)
    text = re.sub(rf"<{parent}([^<>]*)/>", rf"<{parent}\1></{parent}>", text)
    end = [*re.finditer(rf"<!--.*?-->|(</{parent}\s*>)", text, re.S)]
    place = max(found.start() for found in end if found[1])
    start = text.rfind("\n", 0, place) + 1
    place = place if text[start:place].strip() else start  # the end tag keeps its indent
    added = "".join(f"{indent}{line}{newline}" for line in lines)
    return (text[:place] + added + text[place:]).encode(encoding, "xmlcharrefreplace")


def decoded(document: Document) -> tuple[str, str, str]:
    """The text, its encoding and its line end."""
    declared = _DECLARED.match(document.content)
    encoding = _BYTE_ORDERS.get(document.content[:2], declared[1].decode() if declared else "utf-8")
    text = document.content.decode(encoding)
    return text, encoding, "\r\n" if "\r\n" in text else "\n"


def _with_attributes(written: str, changes: Mapping[str, str]) -> str:
    pairs = re.findall(r"""(\s+([\w:-]+)\s*=\s*(?:"[^"]*"|'[^']*'))""", written)
    kept = "".join(whole for whole, name in pairs if name not in changes)
    return kept + "".join(f" {name}={quoted(value)}" for name, value in changes.items())
