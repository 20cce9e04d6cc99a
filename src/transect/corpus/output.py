"""Writing files whole, and never over an input or over a file that Transect did not write.

The name and digest of each file written are noted in the cache. A file that has changed since, such
as a sheet that a judge has filled in, is no longer Transect's to replace. Pages and summaries also
end in a seal, by which they and the files beside them are known on any machine.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from transect.cache import cache_directory, cache_root
from transect.corpus.file_options import current_file_options
from transect.corpus.text import PathLike
from transect.errors import InputError

_REMEDY = "Choose another name, or add `overwrite=True`."
_REPORT_TITLE = " · Transect</title>".encode()
_SEAL = re.compile(rb"<!-- Transect wrote: ([0-9a-f ]+) -->\s*\Z")
_SEALED_SUFFIXES = (".html", ".md", ".xml")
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
        if target.stat().st_size and not _is_own(target):
            cause = "already exists, and is not known as Transect's or has been changed since."
            raise InputError(path, f"{cause} {_REMEDY}")


def require_new(paths: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """For dictionaries and models, which take long to make: Transect's own are kept too."""
    read = {Path(path).resolve() for path in filter(None, inputs)}
    for path in map(Path, filter(None, paths)):
        if path.resolve() in read:
            raise InputError(path, "is an input too. Choose another name for the output.")
        if path.is_file() and path.stat().st_size and not current_file_options().overwrite:
            raise InputError(path, f"already exists. {_REMEDY}")


def require_report_folder(folder: PathLike | None, *others: PathLike) -> None:
    """`require_replaceable` for a report, its results and the `others` in the same folder."""
    if folder is None:
        return
    paths = [Path(folder, name) for name in (*_REPORT_FILES, *others)]
    if (page := paths[0]).is_file():
        present = [path.resolve() for path in paths if path.is_file()]
        if digests := _seal_of(page):
            present = [path for path in present if _digest(path) in digests]
        elif (
            _REPORT_TITLE in (content := page.read_bytes())
            and b"<!-- Transect wrote" not in content
        ):
            # An earlier release's. What was saved over a minute after it is somebody's later work.
            made = page.stat().st_mtime + 60
            present = [path for path in present if path.stat().st_mtime <= made]
        else:
            present = []
        for path in present:
            _note_as_written(path)
    require_replaceable(paths)


def sealed(text: str, beside: Iterable[str] = (), folder: PathLike | None = None) -> str:
    """HTML, Markdown or XML with a closing comment that holds its digest.

    The comment also vouches for the texts `beside` it, and for what has been written in `folder`.
    """
    text = text if text.endswith("\n") else f"{text}\n"
    digests = [_digest_of([each.encode()]) for each in (text, *beside)]
    if folder is not None:
        written, root = current_file_options().written, Path(folder).resolve()
        digests += [digest for path, digest in written.items() if path.is_relative_to(root)]
    return f"{text}<!-- Transect wrote: {' '.join(digests)} -->\n"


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
                    if _digest(draft) == _digest(target):  # nothing can be lost
                        _note_as_written(target)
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


def _is_own(target: Path) -> bool:
    # With a cache that cannot be written, what this run has seen to be its own is still known.
    digest = _digest(target)
    is_known = current_file_options().written.get(target) == digest
    return is_known or _note_of(target, digest).exists() or bool(_seal_of(target))


def _is_cached(target: Path) -> bool:
    return target.is_relative_to(cache_root().resolve())


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return _digest_of(iter(lambda: stream.read(1 << 20), b""))


def _digest_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk.replace(b"\r", b""))  # Git may change the line endings
    return digest.hexdigest()[:32]


def _seal_of(path: Path) -> list[str]:
    """The digests in the file's seal, if it has one and is as it was then."""
    content = path.read_bytes() if path.suffix.lower() in _SEALED_SUFFIXES else b""
    if not (seal := _SEAL.search(content)):
        return []
    digests = seal[1].decode().split()
    return digests if digests[:1] == [_digest_of([content[: seal.start()]])] else []


def _note_of(target: Path, digest: str) -> Path:
    """By name and content, so that it holds when the folder is moved."""
    key = os.fsencode(f"{digest} {target.name}")
    return cache_root() / "written-2" / hashlib.sha256(key).hexdigest()


def _note_as_written(target: Path) -> None:
    with suppress(OSError):  # without the note, the file is only better protected
        digest = current_file_options().written[target] = _digest(target)
        note = _note_of(target, digest)
        cache_directory(note.parent.name)
        note.touch()
