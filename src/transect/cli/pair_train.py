"""`transect pair train`: a part-of-speech tagger from tagged or raw text."""

from typing import Annotated

import typer

from transect.authoring.settings import (
    TaggerSettings,
)
from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson
from transect.cli.results import show


@reads_files
@writes_files
@option_groups(settings=TaggerSettings)
def train(
    tagset: Annotated[str, typer.Argument(metavar="TSX", help="The tagger's definition.")],
    output: Annotated[str, typer.Option("--out", "-o", metavar="OUT.prob", help="The model.")],
    settings: TaggerSettings,
    as_json: AsJson = False,
) -> None:
    """Train a pair's part-of-speech tagger."""
    from transect.authoring.tagging.api import train_tagger

    show(train_tagger(tagset, output, **vars(settings)), as_json)
