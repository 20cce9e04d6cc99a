"""gettext's PO and POT files."""

import gettext
import re
from collections.abc import Iterator
from functools import cache

import polib

from transect.corpus.file_options import current_file_options
from transect.corpus.localisation.plurals import Counts, counts_by_rule
from transect.corpus.localisation.units import (
    ONLY_FORM,
    Catalogue,
    Limit,
    Text,
    Unit,
    limit_in,
    plural_form,
)
from transect.corpus.text import read_text
from transect.errors import InputError

# polib ends a line at each of these, so they travel through it as noncharacters.
_LINE_ENDS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_STAND_INS = "".join(chr(0xFDE0 + offset) for offset in range(len(_LINE_ENDS)))
_HIDE, _SHOW = str.maketrans(_LINE_ENDS, _STAND_INS), str.maketrans(_STAND_INS, _LINE_ENDS)
_FORMULA = re.compile(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=\s*([^;]+)")
_ENGLISH_FORMULA = "nplurals=2; plural=n != 1"
_CLOSED = re.compile(r'[^"]*"[^"\\]*(?:\\.[^"\\]*)*"')
# References to the code take a third of polib's time.
_UNNEEDED = re.compile(r"^#[:| ].*", re.MULTILINE)


def read_po(path: str) -> list[Catalogue]:
    declared = polib.detect_encoding(path)
    is_own_choice = (
        declared.lower() not in ("utf-8", "ascii") and not current_file_options().encodings
    )
    text = read_text(path, declared if is_own_choice else None)
    text = text if "\n" in text else text.replace("\r", "\n")
    is_hidden = any(mark in text for mark in _LINE_ENDS)
    places = list(_places(text, path))
    text = _UNNEEDED.sub("", text)
    try:
        entries = polib.pofile(
            f"{text.translate(_HIDE) if is_hidden else text}\n", encoding="utf-8"
        )
    except (OSError, ValueError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise InputError(path, "not valid PO.", int(line[1]) if line else None) from None
    live = [entry for entry in entries if not entry.obsolete]
    if len(places) - len(live) not in (0, 1):
        raise InputError(path, "not valid PO: an entry is not complete.")
    try:
        counts, selectors = _plural_rule(entries.metadata.get("Plural-Forms", ""))
    except (ValueError, ZeroDivisionError) as error:
        raise InputError(path, f"its Plural-Forms header is not valid: {error}.") from None
    units = [
        _unit(entry, lines, selectors, is_hidden)
        for entry, lines in zip(live, places[len(places) - len(live) :], strict=True)
    ]
    # Qt, and Poedit where it is told, name the source language.
    language, source = (entries.metadata.get(name) for name in ("Language", "X-Source-Language"))
    return [
        Catalogue(
            path,
            units,
            language or None,
            source or None,
            is_bilingual=True,
            counts=counts,
            ships_fuzzy=False,
            has_plural_fallback=False,
        )
    ]


def _places(text: str, path: str) -> Iterator[list[int]]:
    """For each entry, the lines of its `msgid` and then of each `msgstr`."""
    lines: list[int] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if line.startswith(("msg", '"')) and not _CLOSED.fullmatch(line):
            raise InputError(path, "not valid PO: a text must stand between two quotes.", number)
        if line.startswith(("msgid ", "msgid\t")):
            if len(lines) == 1:
                raise InputError(path, "not valid PO: this entry has no msgstr.", lines[0])
            if lines:
                yield lines
            lines = [number]
        elif line.startswith("msgstr"):
            lines.append(number)
    if lines:
        yield lines


@cache
def _plural_rule(header: str) -> tuple[Counts, list[str]]:
    """The counts that each form serves, and a selector for each `msgstr[N]`."""
    formula = _FORMULA.search(header) or _FORMULA.search(_ENGLISH_FORMULA)
    assert formula is not None
    by_index = counts_by_rule(gettext.c2py(formula[2].strip()))
    selectors = [f"msgstr[{index}]" for index in range(max(map(int, by_index)) + 1)][:20]
    general = max(by_index, key=lambda index: len(by_index[index]))
    for index, counts in by_index.items():
        if int(index) in range(len(selectors)) and (index == general or 1 in counts):
            selectors[int(index)] = "other" if index == general else "one"
    named = {name: by_index[str(i)] for i, name in enumerate(selectors) if str(i) in by_index}
    return named, selectors


def _unit(entry: polib.POEntry, lines: list[int], selectors: list[str], is_hidden: bool) -> Unit:
    def text(written: str, place: int) -> Text:
        line = lines[min(place, len(lines) - 1)]
        return Text(written.translate(_SHOW) if is_hidden else written, line)

    if entry.msgid_plural:
        singular, plural = text(entry.msgid, 0), text(entry.msgid_plural, 0)
        sources = {plural_form("one"): singular, plural_form("other"): plural}
        texts = {
            plural_form(selectors[index] if index < len(selectors) else f"msgstr[{index}]"): text(
                written, place
            )
            for place, (index, written) in enumerate(entry.msgstr_plural.items(), start=1)
        }
    else:
        sources, texts = {ONLY_FORM: text(entry.msgid, 0)}, {ONLY_FORM: text(entry.msgstr, 1)}
    # Weblate's flags.
    most = next((flag[11:] for flag in entry.flags if flag.startswith("max-length:")), "")
    return Unit(
        text(f"{entry.msgctxt}|{entry.msgid}" if entry.msgctxt else entry.msgid, 0).marked,
        lines[0],
        texts,
        sources,
        is_fuzzy="fuzzy" in entry.flags,
        is_translatable="read-only" not in entry.flags,
        limit=Limit(int(most)) if most.isdecimal() else limit_in(entry.comment),
    )
