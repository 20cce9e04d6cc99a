"""The pairs on this machine, and what each needs before it can run."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from transect.engine.semantic.folders import built_in_pairs
from transect.engine.shallow.installed import installed_modes
from transect.engine.shallow.mode_checks import check_command, packages_needed
from transect.engine.shallow.modes import read_mode
from transect.engine.shallow.stage_table import stage_names
from transect.errors import InputError


@dataclass(frozen=True, slots=True)
class ListedPair:
    name: str
    engine: str
    """`shallow` or `semantic`."""
    path: str
    stages: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    """Installed programs that it starts. Transect runs the other stages itself."""
    missing_packages: tuple[str, ...] = ()
    """The Debian packages of those programs that are not installed."""
    problem: str | None = None


def list_pairs() -> list[ListedPair]:
    """Every direction that `load_pair` opens by name."""
    built_in = [ListedPair(name, "semantic", str(path)) for name, path in built_in_pairs().items()]
    return built_in + [_installed_pair(name, path) for name, path in installed_modes().items()]


def _installed_pair(name: str, path: Path) -> ListedPair:
    try:
        mode = read_mode(path)
        for command in mode.commands:
            check_command(command, mode)
            if command.files and not Path(command.files[0]).is_file():
                raise InputError(path, f"{command.files[0]} is missing.")
    except InputError as error:
        return ListedPair(name, "shallow", str(path), problem=error.cause)
    packages = packages_needed(mode)
    missing = {package or "" for program, package in packages.items() if not shutil.which(program)}
    stages = tuple(stage_names(mode))
    return ListedPair(name, "shallow", str(path), stages, tuple(packages), tuple(sorted(missing)))
