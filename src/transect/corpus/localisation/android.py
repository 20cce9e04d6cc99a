"""Android's string resources."""

import re
from collections.abc import Iterator

from lxml import etree

from transect.corpus.code_marks import mark
from transect.corpus.localisation.units import (
    ONLY_FORM,
    Catalogue,
    Limit,
    Text,
    Unit,
    limit_in,
    plural_form,
)
from transect.corpus.text import normalise, unescaped
from transect.corpus.xml import Element, line_of, local_name

_LOCALE = "{http://schemas.android.com/tools}locale"
_REFERENCE = re.compile(r"[@?](?:\*?[\w.]+:)?\w+/[\w.]+|@null")
# Quotes keep the white space between them, and are no part of the text.
_QUOTED_OR_SPACE = re.compile(r'\\.|"((?:[^"\\]|\\.)*)"|([ \t\n]+)', re.DOTALL)


def read_android(root: Element, path: str) -> list[Catalogue]:
    """`root` must have its comments, where limits are stated."""
    units: list[Unit] = []
    comment = ""
    for element in root:
        if isinstance(element, etree._Comment):
            comment = element.text or ""
            continue
        most = element.get("maxLength", "")
        limit = Limit(int(most)) if most.isdecimal() else limit_in(comment)
        is_meant = "false" not in (root.get("translatable"), element.get("translatable"))
        for unit in _units(element):
            is_reference = all(_REFERENCE.fullmatch(text.marked) for text in unit.texts.values())
            unit.limit, unit.is_translatable = limit, is_meant and not is_reference
            units.append(unit)
        comment = ""
    return [Catalogue(path, units, root.get(_LOCALE))]


def _units(element: Element) -> Iterator[Unit]:
    key, product = element.get("name", ""), element.get("product", "default")
    key += "" if product == "default" else f" ({product})"
    items = element.findall("item")
    if element.tag == "string":
        yield Unit(key, line_of(element), {ONLY_FORM: _text(element)})
    elif element.tag == "plurals":
        forms = {plural_form(item.get("quantity", "")): _text(item) for item in items}
        yield Unit(key, line_of(element), forms)
    elif element.tag == "string-array":
        for index, item in enumerate(items):
            yield Unit(f"{key}[{index}]", line_of(item), {ONLY_FORM: _text(item)})


def _text(element: Element) -> Text:
    def spaced(found: re.Match[str]) -> str:
        return " " if found[2] else found[0] if found[1] is None else found[1]

    written = _QUOTED_OR_SPACE.sub(spaced, "".join(_pieces(element)).strip())
    return Text(normalise(unescaped(written)), line_of(element))


def _pieces(element: Element) -> Iterator[str]:
    """<xliff:g> only explains a placeholder to translators. Other tags are styles."""
    yield element.text or ""
    for child in element:
        if not isinstance(child, etree._Comment):
            tag = local_name(child)
            if tag == "g":
                yield from _pieces(child)
            elif len(child) or child.text:
                yield from (mark(f"<{tag}>"), *_pieces(child), mark(f"</{tag}>"))
            else:
                yield mark(f"<{tag}/>", separates=True)
        yield child.tail or ""
