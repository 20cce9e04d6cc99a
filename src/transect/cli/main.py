"""The `transect` command: finds the subcommand, and turns errors into exit statuses."""

import gc
import importlib
import io
import os
import sys
from typing import Annotated

import typer

from transect import __version__
from transect.cli.flags import learn_flags, with_bare_values, with_flags
from transect.engine.collection import (
    ALLOCATIONS_BETWEEN_COLLECTIONS,
    YOUNG_COLLECTIONS_BETWEEN_OTHERS,
)
from transect.errors import TransectError
from transect.progress import show_progress

# Each command is the `app` of the module of its name. Only the one called is imported.
COMMANDS = {
    "evaluate": "Compare systems and write a report.",
    "score": "Print scores, intervals and p-values for outputs already made.",
    "check": "Find the errors that block a release, with no reference.",
    "history": "Chart recorded runs, and find where something got worse.",
    "translate": "Translate text with a rule-based pair.",
    "pair": "List and work on rule-based pairs.",
    "blame": "Price every rule of a pair.",
    "growth": "Measure and forecast how quality grows with rules.",
    "suite": "Test systems by linguistic phenomenon.",
    "judge": "Collect people's judgments.",
    "serve": "Host the judging pages and the translation API.",
    "gist": "Measure how much translation helps a reader, by gap filling.",
    "coverage": "Measure how much of a corpus's grammar and vocabulary a system handles.",
}

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Our matrices are small: OpenBLAS's idle threads would cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, YOUNG_COLLECTIONS_BETWEEN_OTHERS)
    show_progress()
    try:
        try:
            _dispatch(sys.argv[1:])
        except SystemExit as leaving:
            if isinstance(leaving.__context__, BrokenPipeError):  # Typer says 1, as a gate does
                raise leaving.__context__ from None
            raise
        finally:
            gc.freeze()  # spares the interpreter a last walk through every object
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _discard_unwritten_output()
        sys.exit(CLOSED_PIPE)
    except (TransectError, OSError, MemoryError) as error:
        print(f"error: {_explain(error)}", file=sys.stderr)
        _discard_unwritten_output()
        sys.exit(BAD_INPUT)


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "this machine has too little memory for that input."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return with_flags(str(error))


def _discard_unwritten_output() -> None:
    """Python would try to write it again on its way out, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(arguments: list[str]) -> None:
    if arguments and arguments[0] in COMMANDS:
        name, *rest = arguments
        app = importlib.import_module(f"transect.cli.{name}").app
        command = typer.main.get_command(app)
        learn_flags(command, rest)
        command(with_bare_values(command, rest), prog_name=f"transect {name}")
    else:
        typer.main.get_command(_overview())(arguments, prog_name="transect")


def _overview() -> typer.Typer:
    """An app that only lists the commands."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, no_args_is_help=True)
    for name, summary in COMMANDS.items():
        app.command(name, help=summary, short_help=summary)(lambda: None)

    @app.callback(invoke_without_command=True)
    def overview(
        version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    ) -> None:
        """Find out what a machine translation system can and cannot translate."""
        if version:
            print(f"transect {__version__}")

    return app
