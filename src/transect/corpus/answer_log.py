"""Answers that cost money or minutes, kept on disk so that none is paid for twice."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from transect.cache import cache_directory
from transect.errors import InputError

_FORMAT = "transect-answers"
_VERSION = 1


def digest(value: object) -> str:
    """A key for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


class AnswerLog:
    """One model's answers by key, in an append-only file of JSON lines.

    Threads and processes may share it. A crash costs at most the line being written.
    """

    def __init__(self, label: str, identity: object) -> None:
        folder = Path(os.environ.get("TRANSECT_ANSWERS") or cache_directory("answers"))
        name = re.sub(r"[^A-Za-z0-9_-]+", "-", label)[:60]
        self.path = folder / f"{name}.{digest(identity)[:16]}.jsonl"
        self.answers: dict[str, Any] = {}
        self._lock = threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.path.open("a+b") as file:  # fails now, before anything is paid for
                file.seek(0)
                lines = file.readlines()
        except OSError as error:
            raise InputError(self.path, f"cannot be written: {error.strerror}.") from None
        for number, line in enumerate(lines, start=1):
            with suppress(ValueError):  # torn by a crash: those answers are asked for again
                self._take(json.loads(line), number)
        if not lines:
            self._append({"format": _FORMAT, "version": _VERSION})

    def save(self, answers: Mapping[str, Any]) -> None:
        with self._lock:
            self._append(answers)
            self.answers.update(answers)

    def _take(self, record: object, line: int) -> None:
        if not isinstance(record, dict):
            raise InputError(self.path, "this is no record of answers. Delete the line.", line)
        if "format" not in record:
            self.answers.update(record)
        elif record.get("version") != _VERSION:
            cause = f"has format version {record.get('version')}; this Transect reads {_VERSION}."
            raise InputError(self.path, f"{cause} Upgrade Transect.", line)

    def _append(self, record: Mapping[str, Any]) -> None:
        # The newline comes first, so that a torn line does not swallow this one.
        with self.path.open("ab", buffering=0) as file:
            file.write(f"\n{json.dumps(record)}".encode())
