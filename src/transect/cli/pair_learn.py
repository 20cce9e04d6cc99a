"""`transect pair learn`"""

from pathlib import Path
from typing import Annotated

import typer

from transect.authoring.settings import (
    LearningSettings,
)
from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, Scheduler, valued
from transect.cli.results import show
from transect.errors import TransectError


@reads_files
@writes_files
@option_groups(settings=LearningSettings)
def learn(
    pair: Annotated[str, typer.Argument(metavar="PAIR", help="The pair to improve.")],
    settings: LearningSettings,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="The folder for the new rules."),
    ] = None,
    patch: Annotated[
        Path | None, valued("--patch", "FILE", "Write an Apertium pair's new lines as a diff.")
    ] = None,
    corpus: Annotated[
        list[str] | None,
        valued("--corpus", "FILE", "Parallel text as a table, JSON Lines or TMX. Repeatable."),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option("--source", "-s", metavar="FILE", help="Plain text, with an -r. Repeatable."),
    ] = None,
    reference: Annotated[
        list[str] | None,
        typer.Option("--reference", "-r", metavar="FILE", help="The translation of each -s."),
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Learn rules from dictionaries and parallel text, keeping those that help."""
    from transect.authoring.learning.api import learn_rules
    from transect.corpus.formats import load_test_set

    if len(source or ()) != len(reference or ()):
        raise TransectError("each -s needs one -r, its translation line by line.")
    aligned = [
        load_test_set(source=text, references=[translation])
        for text, translation in zip(source or (), reference or (), strict=True)
    ]
    corpora = [*(corpus or ()), *aligned]
    show(learn_rules(pair, out, patch=patch, corpora=corpora, **vars(settings)), as_json)
