"""Prefix paradigms in a `.metadix`, as apertium-cat's build puts them in front of entries."""

import re
from collections.abc import Container
from dataclasses import replace

from transect.engine.shallow.sources.dix import Call, Dictionary, Entry, Sides

_PARADIGM = re.compile(r"prefixes_(\w+)")
_FIRST_TAG = re.compile(r"(?<!\\)<([^>]*)>")


def with_prefixes(dictionary: Dictionary) -> Dictionary:
    """`prefixes_n` goes before each one-word noun of the main section, and so on."""
    named = (_PARADIGM.fullmatch(paradigm.name) for paradigm in dictionary.paradigms)
    classes = {found[1] for found in named if found}
    if not classes or not str(dictionary.path).endswith(".metadix"):
        return dictionary
    sections = [
        replace(section, entries=[_prefixed(entry, classes) for entry in section.entries])
        if section.name == "main"
        else section
        for section in dictionary.sections
    ]
    return replace(dictionary, sections=sections)


def _prefixed(entry: Entry, classes: Container[str]) -> Entry:
    sides = [part for part in entry.parts if type(part) is Sides]
    # An <i> has equal sides, and a space in one does not count.
    pair = next((part for part in sides if part.left != part.right), None)
    if pair and " " in pair.left + pair.right:
        return entry
    if call := next((part for part in entry.parts if type(part) is Call), None):
        word_class = call.paradigm.rpartition("__")[2]
    else:
        tag = _FIRST_TAG.search((pair or sides[0]).right) if sides else None
        word_class = tag[1] if tag else ""
    if word_class not in classes:
        return entry
    return entry._replace(parts=[Call(f"prefixes_{word_class}"), *entry.parts])
