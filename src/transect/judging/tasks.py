"""Tasks, which are what a judge is shown, and the answers to them."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple

Level = Literal["nominal", "ordinal", "interval"]
Shown = Mapping[str, Any]
"""The result of `Task.shown`."""

TITLE = "Judging translations"


class Origin(StrEnum):
    PERSON = "person"
    PATTERN = "pattern"
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class Task:
    """One question about one output. Empty texts are left off the page, the output aside."""

    scale: str
    item: str
    source: str
    output: str
    question: str = ""
    reference: str = ""
    systems: tuple[str, ...] = ()
    """Those that made this output. Never shown."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """JSON that helps to draw the task or read its answer, and is part of its key.

    `marked` lists `[start, end]` of stressed source text. `document` and `line` place the task in
    a document that is judged whole.
    """
    secret: Mapping[str, Any] = field(default_factory=dict)
    """JSON for scoring, such as answer keys. Never shown."""
    expected: tuple[float, float] | None = None
    """Makes this an attention check, passed by any value in this range. Never shown."""
    context: str = ""
    """The source text that comes just before, in its document."""
    numbered: bool = False
    """The item is only a line number, and another test set may hold the sentence elsewhere."""

    @property
    def key(self) -> bytes:
        """Equal for tasks that ask the same thing, whichever system or campaign they came from."""
        extra = json.dumps(dict(self.extra), sort_keys=True) if self.extra else ""
        item = "" if self.numbered else self.item
        asked = self.scale, item, self.source, self.output.strip(), self.question, extra
        # UTF-8 never holds this byte, so no text can pass for two.
        return hashlib.blake2b(b"\xff".join(map(str.encode, asked)), digest_size=16).digest()

    def shown(self) -> dict[str, Any]:
        """Collect the fields that may reach a judge."""
        texts = {"source": self.source, "output": self.output.strip(), "question": self.question}
        aids = {"reference": self.reference, "context": self.context}
        return {**texts, **aids, "extra": dict(self.extra)}

    def hidden(self) -> dict[str, Any]:
        """Collect the fields that only the owner may see."""
        subject = {"item": self.item, "numbered": self.numbered}
        return {**subject, "systems": self.systems, "secret": dict(self.secret)}


@dataclass(frozen=True, slots=True)
class Answer:
    value: float | None
    """None on a scale whose answers are not numbers, and are all in `detail`."""
    detail: Mapping[str, Any] | None = None
    comment: str = ""


class Judgment(NamedTuple):
    """An answer that counts, with what it was about."""

    item: str
    source: str
    question: str
    output: str
    value: float
    origin: Origin
    judge: str = ""
    comment: str = ""
    ruling: bool = False
    """Given by the owner, to settle a disagreement."""


def merge_identical(tasks: Iterable[Task]) -> list[Task]:
    """Merge tasks that ask the same question, and list all their systems in the one left."""
    merged: dict[bytes, Task] = {}
    for task in tasks:
        first = merged.setdefault(key := task.key, task)
        if first is not task:
            systems = tuple(dict.fromkeys((*first.systems, *task.systems)))
            merged[key] = replace(first, systems=systems)
    return list(merged.values())


def source_pieces(shown: Mapping[str, Any]) -> list[tuple[str, bool]]:
    """The source in pieces, each with whether it is marked."""
    source = shown["source"]
    edges = [0, *chain.from_iterable(sorted(shown["extra"].get("marked", ()))), len(source)]
    return [(source[a:b], n % 2 == 1) for n, (a, b) in enumerate(pairwise(edges)) if a < b]


def bracketed_source(shown: Mapping[str, Any]) -> str:
    """The source as plain text, with what is marked in double square brackets."""
    return "".join(f"[[{text}]]" if marked else text for text, marked in source_pieces(shown))
