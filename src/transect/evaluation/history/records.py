"""Runs as they are stored: a folder for each run, with a file for each of its test sets."""

import gzip
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from transect.corpus.output import replacing
from transect.corpus.testset import Segments, TestSet
from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.report.jsondata import plain

FORMAT_VERSION = 1
DEFAULT_HISTORY = "transect-history"
_ENDING = ".json.gz"


@dataclass(frozen=True)
class RecordedSystem:
    name: str
    outputs: Segments
    size: float | None
    size_unit: str
    """`rule` for a pair's own count, or `unit` for what the user counts."""
    segment_scores: Mapping[str, Sequence[float | None]]
    errors: Mapping[str, Sequence[int]] | None
    """By kind, the segments that have one, from 1. None if it was not checked."""
    suite_outputs: Sequence[str | None] = ()
    suite_passes: Sequence[bool | None] = ()
    """None where an item is still open."""
    failures: Sequence[Sequence[Any]] = ()
    """Of a live system: each one's position, kind and detail."""
    file_faults: Sequence[Sequence[Any]] = ()
    """What only a localisation file showed: position, kind, severity and message."""


@dataclass(frozen=True)
class RecordedMetric:
    name: str
    signature: str
    higher_is_better: bool
    is_mean: bool
    """Whether it is the mean of `segment_scores`. Any other is computed again from the outputs."""


@dataclass(frozen=True)
class Record:
    """One run on one test set."""

    run: str
    testset: str
    recorded: str
    """ISO 8601, in UTC."""
    languages: Sequence[str | None]
    sources: Segments | None
    references: Sequence[Segments]
    documents: Segments | None
    tokenize: str | None
    metrics: Sequence[RecordedMetric]
    """The one that ranked the systems comes first."""
    systems: Sequence[RecordedSystem]
    suite_sources: Segments = ()
    suite_phenomena: Sequence[Sequence[str]] = field(default=())
    checks: str = ""
    """Differs between two runs whose errors were looked for in different ways."""
    format_version: int = FORMAT_VERSION

    @property
    def test_set(self) -> TestSet:
        references = {str(number): each for number, each in enumerate(self.references, start=1)}
        source, target = self.languages
        return TestSet(
            self.testset,
            self.sources,
            references,
            documents=self.documents,
            source_language=source,
            target_language=target,
        )


def record_path(history: PathLike, run: str, test_set: str) -> Path:
    if not run.strip(". "):
        raise TransectError(f"{run!r} cannot name a run.")
    return Path(history, quote(run, safe=" +"), quote(test_set or "testset", safe=" +") + _ENDING)


def write_record(record: Record, history: PathLike) -> None:
    text = json.dumps(plain(record), ensure_ascii=False)
    with replacing(record_path(history, record.run, record.testset)) as draft:
        draft.write_bytes(gzip.compress(text.encode(), compresslevel=4, mtime=0))


def read_record(path: Path) -> Record:
    try:
        fields = json.loads(gzip.decompress(path.read_bytes()))
        if fields["format_version"] > FORMAT_VERSION:
            raise InputError(path, "was recorded by a later release. Upgrade Transect.")
        fields["metrics"] = [RecordedMetric(**each) for each in fields["metrics"]]
        fields["systems"] = [RecordedSystem(**each) for each in fields["systems"]]
        datetime.fromisoformat(fields["recorded"])
        return Record(**fields)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise InputError(path, f"is damaged, or is no recorded run: {error}.") from None


def record_files(history: PathLike) -> list[Path]:
    """Raises if there are none."""
    files = sorted(f for f in Path(history).glob(f"*/*{_ENDING}") if not f.name.startswith("."))
    if not files:
        raise InputError(history, "holds no runs. `transect evaluate --record NAME` records one.")
    return files
