"""What `blame` and `growth` take alike."""

from collections.abc import Sequence
from typing import Annotated

import typer

from transect.errors import TransectError

PAIR_HELP = "A built-in pair, an installed Apertium direction, a .mode file or a pair's folder."

Sources = Annotated[
    list[str] | None,
    typer.Option("--sources", metavar="DIR", help="A folder of the pair's sources. Repeatable."),
]
Direction = Annotated[
    str | None,
    typer.Option("--direction", metavar="SRC-TGT", help="Which one, where a folder holds several."),
]
TestSetFile = Annotated[
    str | None,
    typer.Option("--testset", metavar="FILE", help="Source and references in one file."),
]


def read_columns(
    testset: str | None, source: str | None, references: Sequence[str] | None
) -> tuple[Sequence[str], list[Sequence[str]]]:
    """The source segments, and those of each reference."""
    from transect.corpus.formats import load_test_set

    found = load_test_set(testset, source=source, references=references or ())
    if found.sources is None:
        raise TransectError("the pair needs text to translate. Give it with -s FILE.")
    return found.sources, list(found.references.values())
