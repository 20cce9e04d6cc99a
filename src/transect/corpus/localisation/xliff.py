"""XLIFF 1.2 and 2, with the segmented dialects of CAT tools."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from transect.corpus.inline_codes import marked_text
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Limit, Text, Unit, limit_in
from transect.corpus.text import normalise
from transect.corpus.xml import XML_LANG, Element, line_of, local_name

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_SIZE_RESTRICTION = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}sizeRestriction"
_INDENT = re.compile(r"[ \t]*\n[ \t\n]*")
# The states of XLIFF itself, Trados and memoQ for a translation that nobody has confirmed.
_UNCONFIRMED = re.compile(r"needs-|\bnew\b|initial|fuzzy|draft|rejected|partially", re.IGNORECASE)


def read_xliff(root: Element, path: str) -> list[Catalogue]:
    """A catalogue for each target language. Keys that several <file>s share get the file's name."""
    found: dict[tuple[str | None, str | None], list[tuple[str, Unit]]] = {}
    for file in root.iter("{*}file"):
        source = file.get("source-language") or root.get("srcLang")
        target = file.get("target-language") or root.get("trgLang")
        target = target or next((each.get(XML_LANG) for each in file.iter("{*}target")), None)
        name = file.get("original") or file.get("id") or ""
        for element in file.iter("{*}trans-unit", "{*}unit"):
            read = _unit_2 if local_name(element) == "unit" else _unit_1
            found.setdefault((source, target), []).extend((name, unit) for unit in read(element))
    return [
        Catalogue(path, _distinct(units), target, source, is_bilingual=True)
        for (source, target), units in found.items()
    ]


def _distinct(units: list[tuple[str, Unit]]) -> list[Unit]:
    files = Counter(key for _, key in {(name, unit.key) for name, unit in units})
    return [replace(u, key=f"{name}/{u.key}") if files[u.key] > 1 else u for name, u in units]


def _unit_1(element: Element) -> Iterator[Unit]:
    source, segmented, target = (
        element.find(f"{{*}}{tag}") for tag in ("source", "seg-source", "target")
    )
    states = [value for name, value in element.attrib.items() if str(name).endswith("}status")]
    states += [] if target is None else [target.get("state", ""), target.get("state-qualifier", "")]
    whole = _unit(element, element.get("id", ""), source, target, " ".join(map(str, states)))
    segments, translated = _segments(segmented), _segments(target)
    # Some tools write the target as one piece, though they segmented the source.
    if not segments or (whole.has_text and not translated):
        yield whole
        return
    confirmations = {each.get("id"): each.get("conf", "") for each in element.iter("{*}seg")}
    for name, segment in segments.items():
        state = confirmations.get(name.replace("_x0020_", " "), "")
        unit = _unit(element, whole.key, segment, translated.get(name), state)
        yield replace(unit, segment=name, is_fuzzy=unit.is_fuzzy or whole.is_fuzzy)


def _segments(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    segments = (mark for mark in marks if mark.get("mtype") == "seg")
    return {mark.get("mid") or str(number): mark for number, mark in enumerate(segments)}


def _unit_2(element: Element) -> Iterator[Unit]:
    segments = element.findall("{*}segment")
    for number, segment in enumerate(segments, start=1):
        key = element.get("id", "")
        if len(segments) > 1:
            key += f"/{segment.get('id') or number}"
        source, target = segment.find("{*}source"), segment.find("{*}target")
        unit = _unit(element, key, source, target, segment.get("state", ""))
        if element.get("translate") == "no" and element.find(".//*[@translate='yes']") is not None:
            unit.is_translatable = True
        yield unit


def _unit(
    element: Element, key: str, source: Element | None, target: Element | None, state: str
) -> Unit:
    around = [element, *element.iterancestors()]
    line = line_of(element if source is None else source)
    return Unit(
        key,
        line,
        {} if target is None else {ONLY_FORM: _text(target, around)},
        {} if source is None else {ONLY_FORM: _text(source, around)},
        is_fuzzy=bool(_UNCONFIRMED.search(state)),
        is_translatable=_inherited(around, "translate") != "no",
        limit=_limit(around),
    )


def _inherited(around: list[Element], attribute: str) -> str:
    return next(filter(None, (each.get(attribute) for each in around)), "")


def _text(element: Element, around: list[Element]) -> Text:
    text = normalise(marked_text(element))
    # Segments are indented even where the file says that its white space counts.
    is_segment = local_name(element) == "mrk"
    if "\n" in text and (is_segment or _inherited([element, *around], _XML_SPACE) != "preserve"):
        text = _INDENT.sub(" ", text)
    return Text(text.strip(), line_of(element))


def _limit(around: list[Element]) -> Limit | None:
    unit = around[0]
    if (most := _inherited(around, "maxbytes")).isdecimal():
        return Limit(int(most), in_bytes=True)
    measure = _inherited(around, "size-unit")
    # With no unit the standard means pixels, but tools that write none mean characters.
    if (most := _inherited(around, "maxwidth")).isdecimal() and measure in ("char", "byte", ""):
        return Limit(int(most), measure == "byte", is_binding=bool(measure)) if int(most) else None
    if (most := unit.get(_SIZE_RESTRICTION, "").rpartition(",")[2].strip()).isdecimal():
        return Limit(int(most))
    notes = unit.iter("{*}note")
    return limit_in(" ".join(note.text or "" for note in notes))
