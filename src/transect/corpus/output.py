"""Writing files whole, and never over an input or over a file that Transect did not write.

The digest of each file written is noted in the cache. A file that has changed since, such as a
sheet that a judge has filled in, is no longer Transect's to replace.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from transect.cache import cache_directory, cache_root
from transect.corpus.file_options import current_file_options
from transect.corpus.text import PathLike
from transect.errors import InputError

_REMEDY = "Choose another name, or add `overwrite=True`."
_REPORT_TITLE = " · Transect</title>".encode()
_REPORT_FILES = ("report.html", "results.json")


def require_replaceable(paths: Iterable[PathLike | None]) -> None:
    """Refuse what `replacing` would refuse, before any long work is done."""
    options = current_file_options()
    if options.overwrite:
        return
    for path in filter(None, paths):
        target = Path(path).resolve()
        if not target.is_file() or _is_cached(target):
            continue
        if target in options.inputs:
            raise InputError(path, f"is an input too, and would be replaced. {_REMEDY}")
        if not target.stat().st_size:
            continue
        if not (note := _note_of(target)).is_file():
            raise InputError(path, f"already exists, and is not known as Transect's. {_REMEDY}")
        if note.read_text() != _digest(target):
            raise InputError(path, f"has been changed since Transect wrote it. {_REMEDY}")


def require_new(paths: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """For dictionaries and models, which take long to make: Transect's own are kept too."""
    read = {Path(path).resolve() for path in filter(None, inputs)}
    for path in map(Path, filter(None, paths)):
        if path.resolve() in read:
            raise InputError(path, "is an input too. Choose another name for the output.")
        if path.is_file() and path.stat().st_size and not current_file_options().overwrite:
            raise InputError(path, f"already exists. {_REMEDY}")


def require_report_folder(folder: PathLike | None, *others: PathLike) -> None:
    """`require_replaceable` for a report, its results and the `others` in the same folder.

    A report from another machine or an earlier release is known by its page's title.
    """
    if folder is None:
        return
    paths = [Path(folder, name) for name in (*_REPORT_FILES, *others)]
    page = paths[0].resolve()
    if page.is_file() and not _note_of(page).exists() and _REPORT_TITLE in page.read_bytes():
        # What was saved more than a minute after the page is somebody's later work.
        made = page.stat().st_mtime + 60
        for path in paths:
            if path.is_file() and path.stat().st_mtime <= made:
                _note_as_written(path.resolve())
    require_replaceable(paths)


@contextmanager
def replacing(path: PathLike, in_place: bool = False) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block succeeds.

    `in_place` is for a file that the user asked to have changed, such as a dictionary to add to.
    """
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
    try:
        if target.exists() and not target.is_file():  # a device or a pipe cannot be replaced
            yield Path(path)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if target.exists():
                if not in_place:
                    require_replaceable([path])
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}.") from None
    if not in_place and not _is_cached(target):
        _note_as_written(target)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_texts(texts: Mapping[PathLike, str]) -> None:
    """Files that belong together: none is replaced until all are written."""
    require_replaceable(texts)
    with ExitStack() as stack:
        for path, text in texts.items():
            stack.enter_context(replacing(path)).write_text(text, encoding="utf-8", newline="\n")


def _is_cached(target: Path) -> bool:
    return target.is_relative_to(cache_root().resolve())


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _note_of(target: Path) -> Path:
    return cache_root() / "written-1" / hashlib.sha256(os.fsencode(target)).hexdigest()


def _note_as_written(target: Path) -> None:
    with suppress(OSError):  # without the note, the file is only better protected
        note = _note_of(target)
        cache_directory(note.parent.name)
        note.write_text(_digest(target))
