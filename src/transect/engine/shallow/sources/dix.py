"""Dictionaries (`.dix`, `.metadix`) and character equivalences (`.acx`) as plain values.

A side of an entry is written as in Apertium's stream: `take<vblex># out`. A literal `<`, `>` or
backslash follows a backslash. Only the file's form is checked here, so that a checker can go on to
list every undefined symbol and paradigm.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from lxml import etree

from transect.corpus.text import PathLike, normalise
from transect.corpus.xml import Element, line_of, read_xml
from transect.engine.shallow.sources.places import Document
from transect.errors import InputError

SECTION_TYPES = ("standard", "inconditional", "postblank", "preblank")
_RESTRICTIONS = ("", "LR", "RL")
PARAMETER = "\x03"
"""Stands for a metadix's `<prm/>` or `<sa/>` in a side."""


class Sides(NamedTuple):
    """`<p>`, `<i>` or `<ig>`."""

    left: str
    right: str


class Call(NamedTuple):
    """`<par>`."""

    paradigm: str
    argument: str = ""
    """What replaces `PARAMETER` in the paradigm: text for `prm`, a tag for `sa`."""


class Pattern(NamedTuple):
    """`<re>`."""

    expression: str


Part = Sides | Call | Pattern


class Entry(NamedTuple):
    number: int
    """Its position among all the file's entries."""
    line: int
    attributes: Mapping[str, str]
    parts: list[Part]


@dataclass(frozen=True, slots=True)
class Paradigm:
    name: str
    line: int
    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    type: str
    line: int
    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Dictionary:
    path: PathLike
    alphabet: str
    symbols: tuple[str, ...]
    paradigms: list[Paradigm]
    sections: list[Section]
    separable: bool = False
    """Whether its entries match runs of units, with wildcards, as those of a `.lsx` file do."""

    def entries(self) -> Iterator[Entry]:
        for paradigm in self.paradigms:
            yield from paradigm.entries
        for section in self.sections:
            yield from section.entries


def read_dictionary(path: PathLike) -> Dictionary:
    return parse_dictionary(Document(path))


def parse_dictionary(document: Document) -> Dictionary:
    root, path = document.parse(), document.path
    if root.tag != "dictionary":
        raise InputError(path, f"expected <dictionary>, found <{root.tag}>.", line_of(root))
    _unwrap_groups(root)
    separable = root.get("type") in ("separable", "sequential")
    reader = _EntryReader(document, separable)
    paradigms, sections = [], []
    groups = {name: iter(document.lines(name)) for name in ("pardef", "section")}
    for element in root.xpath("*[not(self::pardefs)] | pardefs/*"):  # type: ignore[union-attr]
        assert isinstance(element, Element)
        if element.tag in ("alphabet", "sdefs"):
            for stray in element.iter("e", "pardef", "section"):
                cause = f"<{stray.tag}> does not belong inside <{element.tag}>."
                raise InputError(path, cause, line_of(stray))
            continue
        if element.tag not in groups:
            raise InputError(path, f"<{element.tag}> does not belong here.", line_of(element))
        line = next(groups[element.tag])
        if element.tag == "pardef":
            paradigms.append(Paradigm(normalise(element.get("n", "")), line, reader.read(element)))
        elif (kind := element.get("type", "")) in SECTION_TYPES:
            sections.append(Section(element.get("id", ""), kind, line, reader.read(element)))
        else:
            raise InputError(path, f"a section's type is one of {', '.join(SECTION_TYPES)}.", line)
    if path.suffix == ".metadix":
        _resolve_copies(paradigms, sections)
    symbols = tuple(normalise(symbol.get("n", "")) for symbol in root.iterfind("sdefs/sdef"))
    if separable:
        symbols += tuple(tag[1:-1] for tag in _WILDCARDS.values())
    alphabet = normalise(root.findtext("alphabet") or "")
    return Dictionary(path, alphabet, symbols, paradigms, sections, separable)


def read_equivalents(path: PathLike) -> dict[str, str]:
    """For each character, the others that an analyser accepts in its place."""
    root = read_xml(path)
    if root.tag != "analysis-chars":
        raise InputError(path, f"expected <analysis-chars>, found <{root.tag}>.", line_of(root))
    for element in root.iter("char", "equiv-char"):
        if len(element.get("value", "")) != 1:
            raise InputError(path, "`value` must be one character.", line_of(element))
    equivalents: dict[str, str] = {}
    for char in root.iter("char"):
        value = char.get("value", "")
        others = "".join(other.get("value", "") for other in char)
        equivalents[value] = equivalents.get(value, "") + others
    return equivalents


def _resolve_copies(paradigms: list[Paradigm], sections: list[Section]) -> None:
    """Expansion names the copy of `P` for the value `x` as `P__x`, and entries may call it so."""
    defined = {paradigm.name for paradigm in paradigms}
    for parts in (entry.parts for section in sections for entry in section.entries):
        for place, part in enumerate(parts):
            if type(part) is Call and part.paradigm not in defined:
                original, _, value = part.paradigm.rpartition("__")
                if original in defined:
                    parts[place] = Call(original, value)


def _unwrap_groups(root: Element) -> None:
    """A metadix's `<group>` lends its attributes to the entries inside."""
    for group in root.iter("group"):
        for entry in group.iter("e"):
            entry.attrib.update({**dict(group.attrib), **dict(entry.attrib)})
    etree.strip_tags(root, "group")


# Walking a million elements in Python takes seconds. libxml2 writes them back in one spelling, in
# which whole-text replacements turn the inside of each side into stream notation. Markup's own
# brackets first become two characters that XML cannot hold.
_OPEN, _CLOSE = "\x01", "\x02"
_INLINE = {"b": " ", "j": "+", "a": "~", "m": "", "prm": PARAMETER, "sa": PARAMETER}
_WILDCARDS = {
    "w": "<ANY_CHAR>",
    "t": "<ANY_TAG>",
    "d": "<$>",
    'd space="yes"': "<$_>",
    'd space="no"': "<$->",
}
_TO_STREAM = (
    ("\\", "\\\\"),
    ("<", _OPEN),
    (">", _CLOSE),
    (f'{_OPEN}s n="', "<"),
    (f'"/{_CLOSE}', ">"),
    *((f"{_OPEN}{name}/{_CLOSE}", text) for name, text in _INLINE.items()),
    (f"{_OPEN}g{_CLOSE}", "#"),
    (f"{_OPEN}g/{_CLOSE}", "#"),
    (f"{_OPEN}/g{_CLOSE}", ""),
)
_ENTITIES = (("&lt;", "\\<"), ("&gt;", "\\>"), ("&#13;", "\r"), ("&amp;", "&"))
_SIDE = r"⟦{0}(?: [^⟧>]*)?(?:⟧([^⟦]*)⟦/{0}⟧|/⟧|>)"
_TOKEN = re.compile(
    "|".join(
        (
            r"(⟦e)((?: [^⟧]*)?)⟧",
            rf"(⟦p)⟧\s*{_SIDE.format('l')}\s*{_SIDE.format('r')}\s*⟦/p⟧",
            r"(⟦par) ((?:\\.|[^>⟧])*)>",
            r"⟦(i|ig|re)(?:⟧([^⟦]*)⟦/(?:i|ig|re)⟧|/⟧)",
            r"⟦/e⟧",
            r"(\S[^\n]*)",
        )
    )
    .replace("⟦", _OPEN)
    .replace("⟧", _CLOSE)
)
_ATTRIBUTE = re.compile(r'([\w:-]+)="([^"]*)')
_ESCAPED = re.compile(r"\\(.)")


class _Attributes(dict[str, Mapping[str, str]]):
    def __missing__(self, text: str) -> Mapping[str, str]:
        found = _ATTRIBUTE.findall(text)
        if "\\" in text or "&" in text:
            found = [(name, _literal(value).replace("&quot;", '"')) for name, value in found]
        attributes = self[text] = MappingProxyType(dict(found))
        return attributes


class _EntryReader:
    def __init__(self, document: Document, separable: bool) -> None:
        self._document, self._separable = document, separable
        self._lines = document.lines("e")
        self._count = 0
        self._attributes = _Attributes()

    def read(self, group: Element) -> list[Entry]:
        entries: list[Entry] = []
        parts: list[Part] = []
        attributes, lines, new = self._attributes, self._lines, tuple.__new__
        for token in _TOKEN.findall(_stream_notation(group, self._separable)):
            is_entry, written, is_pair, left, right, is_call, call, name, text, stray = token
            if is_pair:
                parts.append(new(Sides, (left, right)))
            elif is_entry:
                number, parts = self._count + len(entries), []
                if number >= len(lines):
                    self._document.require_placed("e", number + 1)
                entries.append(new(Entry, (number, lines[number], attributes[written], parts)))
            elif is_call:
                found = attributes[call]
                tag = f"<{found['sa']}>" if "sa" in found else ""
                parts.append(Call(found.get("n", ""), found.get("prm", tag)))
            elif name == "re":
                parts.append(Pattern(_literal(text)))
            elif name:
                parts.append(new(Sides, (text, f"#{text}" if name == "ig" else text)))
            elif stray:
                raise self._fault(group, stray, len(entries))
        if len(entries) != len(group):
            raise self._fault(group, "", 0)
        self._count += len(entries)
        if any(found.get("r", "") not in _RESTRICTIONS for found in attributes.values()):
            entry = next(e for e in entries if e.attributes.get("r", "") not in _RESTRICTIONS)
            raise InputError(self._document.path, '`r` must be "LR" or "RL".', entry.line)
        return entries

    def _fault(self, group: Element, stray: str, entries_read: int) -> InputError:
        wildcards = _WILDCARDS if self._separable else {}
        allowed = {
            "pardef": ("e",),
            "section": ("e",),
            "e": ("p", "i", "ig", "par", "re"),
            "p": ("l", "r"),
            **dict.fromkeys(("l", "r", "i", "ig", "g"), (*_INLINE, "s", "g", *wildcards)),
        }
        for element in group.iterdescendants():
            parent = element.getparent()
            assert parent is not None
            if element.tag not in allowed.get(parent.tag, ()):
                cause = f"<{element.tag}> does not belong inside <{parent.tag}>."
            elif element.tag == "p" and [side.tag for side in element] != ["l", "r"]:
                cause = "<p> needs one <l> and then one <r>."
            elif element.tag in ("s", "par") and "n" not in element.attrib:
                cause = f'<{element.tag}> needs a name, as in n="x".'
            elif element.tag == "e" and not len(element):
                cause = "this entry is empty."
            else:
                continue
            entry = next(element.iterancestors("e"), element)
            number = self._count + len(list(entry.itersiblings("e", preceding=True)))
            line = self._lines[number] if entry.tag == "e" else line_of(element)
            return InputError(self._document.path, cause, line)
        line = self._lines[self._count + entries_read - 1] if entries_read else line_of(group)
        shown = stray.replace(_OPEN, "<").replace(_CLOSE, ">")[:40]
        return InputError(
            self._document.path, f"text out of place in or after this entry: {shown}", line
        )


def _stream_notation(group: Element, separable: bool) -> str:
    text = etree.tostring(group, encoding="unicode", with_tail=False)
    text = text[text.index(">") + 1 : text.rindex("<")]
    for element, tag in _WILDCARDS.items() if separable else ():
        text = text.replace(f"<{element}/>", f'<s n="{tag[1:-1]}"/>')
    for old, new in _TO_STREAM:
        text = text.replace(old, new)
    if "&" in text:
        for old, new in _ENTITIES:
            text = text.replace(old, new)
    return normalise(text)


def _literal(text: str) -> str:
    return _ESCAPED.sub(r"\1", text)
