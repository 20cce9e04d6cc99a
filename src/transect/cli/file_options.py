"""`--encoding`, `--sheet` and `--overwrite`, for every command that reads or writes files."""

import functools
import inspect
from typing import Annotated, Any

import typer

from transect.cli.groups import Command
from transect.cli.options import valued
from transect.corpus.file_options import file_options

_Encoding = Annotated[
    list[str] | None,
    valued(
        "--encoding",
        "[FILE=]NAME",
        "For text that is not UTF-8, as in win.de=cp1252 or '*.ru=cp1251'. Repeatable.",
    ),
]
_Sheet = Annotated[
    list[str] | None,
    valued("--sheet", "[FILE=]NAME", "The sheet to read, where a workbook has several."),
]
_Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Replace even an input, or a file that is not Transect's."),
]


def reads_files(command: Command) -> Command:
    """Give a command `--encoding` and `--sheet`. Put it above any `option_groups`."""
    return _with_options(command, encoding=(_Encoding, None), sheet=(_Sheet, None))


def writes_files(command: Command) -> Command:
    """Give a command `--overwrite`. Put it above any `option_groups`."""
    return _with_options(command, overwrite=(_Overwrite, False))


def _with_options(command: Command, **options: tuple[Any, Any]) -> Command:
    """`options` has the annotation and the default for each parameter of `file_options`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        with file_options(**{name: arguments.pop(name) for name in options}):
            command(**arguments)

    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
        for name, (kind, default) in options.items()
    ]
    parameters = [*inspect.signature(command).parameters.values(), *added]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
