"""From a mode to the stages that do its work."""

from typing import NamedTuple

from transect.engine.shallow.builders import Setup, installed_program
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.mode_checks import check_command
from transect.engine.shallow.modes import Command, Mode
from transect.engine.shallow.stage_table import stage_kind, stage_names
from transect.engine.shallow.stream import Stage, Stream


class NamedStage(NamedTuple):
    name: str
    command: Command
    run: Stage

    def run_all(self, streams: list[Stream]) -> list[Stream]:
        """A stage that is faster on many segments at once has a `run_all` method of its own."""
        at_once = getattr(self.run, "run_all", None)
        return at_once(streams) if at_once else list(map(self.run, streams))


def build_stage(mode: Mode, index: int, loader: Loader, marks: bool = False) -> NamedStage:
    command = mode.commands[index]
    check_command(command, mode)
    setup = Setup(command, loader, marks, mode.preferences)
    build = kind.build if (kind := stage_kind(command)) else installed_program
    return NamedStage(stage_names(mode)[index], command, build(setup))
