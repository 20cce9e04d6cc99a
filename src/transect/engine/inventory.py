"""The pairs on this machine, and what each needs before it can run."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from transect.engine.semantic.folders import built_in_pairs
from transect.engine.shallow.grammar import loading
from transect.engine.shallow.installed import installed_modes
from transect.engine.shallow.mode_checks import check_command
from transect.engine.shallow.modes import Command, read_mode
from transect.engine.shallow.programs import PROGRAMS
from transect.engine.shallow.stage_table import native_stage, stage_names
from transect.engine.shallow.tagger import perceptron_model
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
        programs = tuple(dict.fromkeys(c.program for c in mode.commands if _starts_program(c)))
    except InputError as error:
        cause = error.cause if Path(error.path) == path else str(error)
        return ListedPair(name, "shallow", str(path), problem=cause)
    missing = {PROGRAMS[program].package for program in programs if not shutil.which(program)}
    stages = tuple(stage_names(mode))
    return ListedPair(name, "shallow", str(path), stages, programs, tuple(sorted(missing)))


def _starts_program(command: Command) -> bool:
    """For a grammar or a perceptron, that depends on what its file holds."""
    stage = native_stage(command)
    if stage == "grammar":
        return loading.needs_program(command.files[0])
    if stage == "tagger" and "x" in command.letters:
        return perceptron_model.needs_program(command.files[0])
    return stage is None
