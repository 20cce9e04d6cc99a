"""The disk cache of what is built from a pair's files."""

import hashlib
import marshal
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from transect import __version__
from transect.cache import cache_directory
from transect.corpus.output import replacing
from transect.corpus.text import PathLike, read_bytes
from transect.errors import InputError

Built = TypeVar("Built")

_SLOTS_PER_NAME = 8
_LAST = "last"


def cached(
    path: PathLike,
    purpose: str,
    build: Callable[[bytes], Built],
    content: bytes | None = None,
    keep_content: bool = False,
) -> Built:
    """`build(content of the file)`, which must give plain values or code, as in a `.pyc` file.

    Each file name has a few slots, so neither edits nor copies fill the disk. The cache only
    saves time: if it is damaged or cannot be written, the value is built again.
    `keep_content` is for `last_built`.
    """
    if content is None:
        content = read_bytes(path)
    if (kept := _kept(path, purpose, build, content)) is not None:
        return kept
    built, stamp = build(content), _stamp(content, build)
    serialised = marshal.dumps(built)  # type: ignore[arg-type]
    slots = {str(stamp[0] % _SLOTS_PER_NAME): stamp + _digest(serialised) + serialised}
    for slot, written in (slots | ({_LAST: content} if keep_content else {})).items():
        with suppress(OSError, InputError), replacing(_file(path, purpose, slot)) as draft:
            draft.write_bytes(written)
    return built


def last_built(
    path: PathLike, purpose: str, build: Callable[[bytes], Built]
) -> tuple[bytes, Built] | None:
    """The content from which a file of this name was last built, and the result."""
    with suppress(OSError):
        content = _file(path, purpose, _LAST).read_bytes()
        if (kept := _kept(path, purpose, build, content)) is not None:
            return content, kept
    return None


def _kept(
    path: PathLike, purpose: str, build: Callable[[bytes], Built], content: bytes
) -> Built | None:
    stamp = _stamp(content, build)
    with suppress(OSError):
        kept = memoryview(_file(path, purpose, str(stamp[0] % _SLOTS_PER_NAME)).read_bytes())
        header, payload = kept[: len(stamp) * 3 // 2], kept[len(stamp) * 3 // 2 :]
        if header == stamp + _digest(payload):
            return cast(Built, marshal.loads(payload))
    return None


def _stamp(content: bytes, build: Callable[[bytes], object]) -> bytes:
    return _digest(content) + _digest(_builder_version(build.__module__).encode())


def _file(path: PathLike, purpose: str, slot: str) -> Path:
    name = _digest(os.fsencode(Path(path).name)).hex()
    return cache_directory("pairs") / f"{purpose}-{name}-{slot}"


def _digest(content: bytes | memoryview) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()


@cache
def _builder_version(module: str) -> str:
    """Changes with Python, with Transect, and with any module beside the builder's."""
    folder = Path(sys.modules[module].__file__ or "").parent
    changed = max(file.stat().st_mtime_ns for file in folder.glob("*.py"))
    return f"{sys.implementation.cache_tag} {__version__} {changed}"
