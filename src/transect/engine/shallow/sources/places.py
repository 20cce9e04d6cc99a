"""Where elements stand in an XML file.

libxml2 reports the line on which a start tag ends, only guesses after line 65,535, and knows no
columns. Rules are named by their place, so the text is searched once it is known to be well formed.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, repeat
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from transect.corpus.text import PathLike, read_bytes
from transect.corpus.xml import Element, parse_xml
from transect.errors import InputError

_NOT_ELEMENTS = re.compile(
    r"<(?:!--.*?-->|!\[CDATA\[.*?\]\]>|\?.*?\?>|!ENTITY(?:[^\"'>]|\"[^\"]*\"|'[^']*')*>)", re.DOTALL
)
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_DECLARATION = re.compile(r"\A<\?xml.*?\?>")
_NOT_NEWLINE = re.compile(".")
_ATTRIBUTES = r"(?:[^\"'>]|\"[^\"]*\"|'[^']*')*?"


class Place(NamedTuple):
    line: int
    column: int
    last_line: int
    text: str


class Document:
    """A file as it was when read. Nothing is parsed until it is needed."""

    def __init__(self, path: PathLike, content: bytes | None = None) -> None:
        self.path = Path(path)
        self.content = read_bytes(path) if content is None else content
        self._starts_by_name: dict[str, tuple[list[int], list[int]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, (self.path, self.content)

    def take_over(self, equal: "Document") -> None:
        """Share the places that were found in a document with the same content."""
        self._starts_by_name = equal._starts_by_name

    def forget_text(self) -> None:
        """Give back the memory of its decoded forms, which is four times that of the file."""
        for name in ("text", "markup"):
            vars(self).pop(name, None)

    def without(self, places: Iterable[Place]) -> "Document":
        """With some elements blanked out, so that all others keep their lines and columns."""
        lines = self.text.split("\n")
        for line, column, last_line, text in places:
            whole = "\n".join(lines[line - 1 : last_line])
            blanked = (
                whole[: column - 1] + _NOT_NEWLINE.sub(" ", text) + whole[column - 1 + len(text) :]
            )
            lines[line - 1 : last_line] = blanked.split("\n")
        return self.with_text("\n".join(lines))

    def with_text(self, text: str) -> "Document":
        return Document(self.path, _DECLARATION.sub("", text).encode())

    def parse(self) -> Element:
        return parse_xml(self.content, self.path)

    @cached_property
    def text(self) -> str:
        declared = _DECLARED_ENCODING.match(self.content)
        encoding = declared[1].decode() if declared else "utf-8"
        text, _ = webencodings.decode(self.content, webencodings.lookup(encoding) or "utf-8")
        return str(text).replace("\r\n", "\n")

    @cached_property
    def markup(self) -> str:
        """The text, with what only looks like an element blanked out."""
        return _NOT_ELEMENTS.sub(lambda match: match[0].replace("<", " "), self.text)

    def contains(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text))

    def lines(self, name: str) -> list[int]:
        """The line on which each element of this name starts, in document order."""
        return self._starts(name)[0]

    def offsets(self, name: str) -> list[int]:
        """Where in the text each element of this name starts."""
        return self._starts(name)[1]

    def place(self, name: str, index: int) -> Place:
        """Where one of those elements stands."""
        lines, offsets = self._starts(name)
        text, depth = "", 0
        for tag in re.compile(rf"<(/?){name}(?=[\s/>]){_ATTRIBUTES}(/?)>").finditer(
            self.markup, offsets[index]
        ):
            depth += -1 if tag[1] else not tag[2]
            if not depth:
                text = self.text[offsets[index] : tag.end()]
                break
        column = offsets[index] - self.text.rfind("\n", 0, offsets[index])
        return Place(lines[index], column, lines[index] + text.count("\n"), text)

    def _starts(self, name: str) -> tuple[list[int], list[int]]:
        """Lines and offsets."""
        if name not in self._starts_by_name:
            offsets = [found.start() for found in re.finditer(rf"<{name}[\s/>]", self.markup)]
            breaks = map(self.markup.count, repeat("\n"), [0, *offsets], offsets)
            self._starts_by_name[name] = list(accumulate(breaks, initial=1))[1:], offsets
        return self._starts_by_name[name]

    def places_by_element(self, root: Element, *names: str) -> dict[Element, Place]:
        """The places of a tree's elements. The tree must be as `parse` gave it."""
        found: dict[Element, Place] = {}
        for name in names:
            elements = list(root.iter(name))
            self.require_placed(name, len(elements))
            found.update((element, self.place(name, n)) for n, element in enumerate(elements))
        return found

    def require_placed(self, name: str, expected: int) -> None:
        if len(self.lines(name)) != expected:
            raise InputError(self.path, f"each <{name}> must be written out in full.")
