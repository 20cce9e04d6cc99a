"""Progress of long work. Nothing is drawn unless the command line asks for it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]

_wanted = ContextVar("progress_wanted", default=False)


def show_progress() -> None:
    """Draw bars from now on, if standard error is a terminal."""
    _wanted.set(sys.stderr.isatty())


def notify(message: str) -> None:
    """Say why work waits, or what it will cost: on standard error, unless logging is set up."""
    import logging

    logging.getLogger("transect").warning("%s", message)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Advance]:
    """Yield a function to call, from any thread, with each amount of work done."""
    if not _wanted.get():
        yield lambda _amount: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    outer = _wanted.set(False)  # a step's own bar would fight this one for the line
    try:
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(escape(label), total=total)
            yield lambda amount: bar.advance(task, amount)
    finally:
        _wanted.reset(outer)
