"""`--encoding`, `--sheet` and `--overwrite`, for every command that reads or writes files."""

import functools
import inspect
from typing import Any

from transect.cli.groups import Command, option_groups, with_parameters
from transect.corpus.file_options import FileReading, FileWriting, file_options
from transect.settings import Settings


def reads_files(command: Command) -> Command:
    """Give a command `--encoding` and `--sheet`. Put it above any `option_groups`."""
    return _with_options(command, FileReading)


def writes_files(command: Command) -> Command:
    """Give a command `--overwrite`. Put it above any `option_groups`."""
    return _with_options(command, FileWriting)


def _with_options(command: Command, settings: type[Settings]) -> Command:
    @functools.wraps(command)
    def run(file_settings: Settings, **arguments: Any) -> None:
        with file_options(**vars(file_settings)):
            command(**arguments)

    with_parameters(run, list(inspect.signature(command).parameters.values()))
    return option_groups(file_settings=settings)(run)
