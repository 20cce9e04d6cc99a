"""A pair's files inside a pickle, for workers that do not have them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from transect.cache import cache_directory
from transect.corpus.output import replacing
from transect.corpus.text import PathLike, read_bytes
from transect.engine.shallow.modes import Mode

PackedMode = tuple[Mode, dict[str, bytes]]


def pack_files(paths: Iterable[PathLike]) -> dict[str, bytes]:
    return {str(path): read_bytes(path) for path in paths if Path(path).is_file()}


def unpack_files(contents: dict[str, bytes]) -> Path:
    """Write the files into the cache, and return the folder that stands for the root."""
    digest = hashlib.sha256()
    for path, content in sorted(contents.items()):
        digest.update(f"{path}\0{len(content)}\0".encode(errors="surrogateescape") + content)
    root = cache_directory("unpacked") / digest.hexdigest()[:32]
    for path, content in contents.items():
        if not (copy := unpacked_path(root, path)).exists():
            with replacing(copy) as draft:
                draft.write_bytes(content)
    return root


def unpacked_path(root: Path, path: PathLike) -> Path:
    parts = Path(path).parts[bool(Path(path).anchor) :]
    return root.joinpath(*("__" if part == ".." else part for part in parts))


def unpacked_mode(root: Path, mode: Mode) -> Mode:
    commands = (
        command._replace(files=tuple(str(unpacked_path(root, file)) for file in command.files))
        for command in mode.commands
    )
    return mode._replace(commands=tuple(commands))


def pack_mode(mode: Mode) -> PackedMode:
    return mode, pack_files(file for command in mode.commands for file in command.files)
