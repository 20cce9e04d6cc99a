"""Collects the segments of a structured file, in whatever order they come, into a test set."""

from collections import defaultdict
from pathlib import Path
from typing import Literal

from transect.corpus.testset import TestSet
from transect.corpus.text import NO_CHARACTER, PathLike, normalise
from transect.errors import InputError

Role = Literal["source", "reference", "output", "document", "domain", "id"]


class TestSetBuilder:
    __test__ = False

    def __init__(self, path: PathLike) -> None:
        self._path = path
        self._lines: dict[str, int | None] = {}
        self._columns: defaultdict[tuple[Role, str], dict[str, str]] = defaultdict(dict)

    def add(self, role: Role, name: str, segment: str, text: str, line: int | None) -> None:
        column = self._columns[role, name]
        if segment in column and role not in ("document", "domain"):
            raise InputError(self._path, f"a second {role} for segment {segment}.", line)
        if NO_CHARACTER.search(text):
            cause = f"the {role} of segment {segment} holds a NUL, or half of a character."
            raise InputError(self._path, cause, line)
        column[segment] = normalise(text)
        self._lines.setdefault(segment, line)

    def build(
        self,
        source_language: str | None = None,
        target_language: str | None = None,
        keep_ids: bool = True,
    ) -> TestSet:
        if not self._lines:
            raise InputError(self._path, "found no segments.")
        self._require_whole_outputs()
        ids = self._of("id").get("", [])
        return TestSet(
            name=Path(self._path).name,
            sources=self._of("source").get(""),
            references=self._of("reference"),
            outputs=self._of("output"),
            documents=self._of("document").get(""),
            domains=self._of("domain").get(""),
            ids=list(self._lines) if keep_ids else ids if any(ids) else None,
            lines=list(self._lines.values()),
            source_language=source_language,
            target_language=target_language,
        )

    def _of(self, wanted: Role) -> dict[str, list[str]]:
        return {
            name: [column.get(segment, "") for segment in self._lines]
            for (role, name), column in self._columns.items()
            if role == wanted
        }

    def _require_whole_outputs(self) -> None:
        referenced = {
            segment
            for (role, _), column in self._columns.items()
            if role == "reference"
            for segment, text in column.items()
            if text.strip()
        }
        for (role, name), column in self._columns.items():
            if role == "output" and (missing := (referenced or self._lines.keys()) - column.keys()):
                first = next(segment for segment in self._lines if segment in missing)
                cause = (
                    f"system {name} has no output for segment {first} "
                    f"({len(missing):,} missing in all)."
                )
                raise InputError(self._path, cause, self._lines[first])
