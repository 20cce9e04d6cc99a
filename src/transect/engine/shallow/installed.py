"""Finding a direction's mode: by its installed name, as a file, or in a pair's folder."""

import os
import sys
from pathlib import Path

from transect.engine.shallow.modes import Mode, read_mode, read_modes_xml
from transect.errors import InputError


def installed_modes() -> dict[str, Path]:
    """By direction. Like `apertium`, this looks in `APERTIUM_DATADIR` alone where that is set."""
    prefixes = (
        "/usr",
        "/usr/local",
        "/opt/local",
        "/opt/homebrew",
        Path.home() / ".local",
        sys.prefix,
    )
    named = os.environ.get("APERTIUM_DATADIR")
    folders = [Path(named)] if named else [Path(p, "share", "apertium") for p in prefixes]
    found = {path.stem: path for folder in folders for path in folder.glob("modes/*.mode")}
    return dict(sorted(found.items()))


def folder_modes(folder: Path) -> dict[str, Mode]:
    """The directions that `modes.xml` offers, or else those of the folder's mode files."""
    if (folder / "modes.xml").is_file():
        return read_modes_xml(folder / "modes.xml")
    return {name: read_mode(path) for name, path in _mode_files(folder).items()}


def mode_in_folder(folder: Path, direction: str | None) -> Mode:
    modes = folder_modes(folder)
    if not modes:
        raise InputError(folder, "this is not a pair's folder: it has no modes.xml or .mode file.")
    if direction in modes:
        return modes[direction]
    if direction is None and len(modes) == 1:
        return next(iter(modes.values()))
    # A built folder also has modes that are not for installing, such as eu-en-tagger.
    if path := _mode_files(folder).get(direction or ""):
        return read_mode(path)
    described = folder / "modes.xml"
    if described.is_file() and direction in (every := read_modes_xml(described, every=True)):
        return every[direction]
    cause = f"it has no direction {direction}" if direction else "it holds several directions"
    raise InputError(folder, f"{cause}. Choose with `direction`: {', '.join(modes)}.")


def _mode_files(folder: Path) -> dict[str, Path]:
    paths = sorted([*folder.glob("*.mode"), *folder.glob("modes/*.mode")])
    return {path.stem: path for path in paths if not path.name.startswith(".")}
