"""Options that mean the same in every command."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

CHECK_FAILED = 1


def _join_cluster(context: typer.Context, address: str | None) -> str | None:
    """The connection lasts as long as the command, which need do nothing more about it."""
    if address is not None:
        from transect.parallel import cluster

        context.with_resource(cluster(address))
    return address


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Jobs = Annotated[int, typer.Option("--jobs", min=1, help="Processes to use.")]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        callback=_join_cluster,
        help="Use the workers of this Dask scheduler, in place of --jobs.",
    ),
]
Source = Annotated[
    str | None,
    typer.Option("--source", "-s", metavar="FILE", help="Source text, one segment a line."),
]
References = Annotated[
    list[str] | None,
    typer.Option("--reference", "-r", metavar="FILE", help="A reference translation. Repeatable."),
]


def valued(flag: str, metavar: str, help_text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help_text)


def new_app() -> typer.Typer:
    """Plain help text, which appears sooner than Rich's and keeps square brackets."""
    return typer.Typer(add_completion=False, rich_markup_mode=None, no_args_is_help=True)


def exit_if_failed(failures: Sequence[str]) -> None:
    for failure in failures:
        print(f"check failed: {failure}", file=sys.stderr)
    if failures:
        raise typer.Exit(CHECK_FAILED)
