"""Check that a mode's commands name known programs, with safe options and their files."""

from transect.engine.shallow.modes import Command, Mode
from transect.engine.shallow.programs import PROGRAMS
from transect.engine.shallow.stage_table import native_stage
from transect.errors import InputError


def check_command(command: Command, mode: Mode) -> None:
    place = mode.path or mode.name
    program = PROGRAMS.get(command.program)
    if program is None:
        cause = f'"{command.program}" is not an Apertium program that Transect knows or starts.'
        raise InputError(place, cause)
    if not command.letters <= {"$", *program.letters}:
        options = " ".join(command.options)
        raise InputError(place, f"Transect does not run {command.program} with {options}.")
    expected = program.files
    if command.program == "apertium-transfer" and not command.letters & {"b", "n"}:
        expected += 1
    # Native transfer stages read the rules' XML alone.
    fewest = min(expected, 1) if native_stage(command) else expected
    if not fewest <= len(command.files) <= expected:
        given = len(command.files)
        raise InputError(place, f"{command.program} takes {expected} file(s) but is given {given}.")
