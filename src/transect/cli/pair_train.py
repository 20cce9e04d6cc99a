"""`transect pair train`: a part-of-speech tagger from tagged or raw text."""

from typing import Annotated

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.options import AsJson, valued
from transect.cli.rulebase_options import Direction, Sources


@reads_files
@writes_files
def train(
    tagset: Annotated[str, typer.Argument(metavar="TSX", help="The tagger's definition.")],
    output: Annotated[str, typer.Option("--out", "-o", metavar="OUT.prob", help="The model.")],
    tagged: Annotated[
        str | None, valued("--tagged", "FILE", "Text with words as in ^dogs/dog<n><pl>$.")
    ] = None,
    untagged: Annotated[
        str | None, valued("--untagged", "FILE", "The tagged text with all its analyses.")
    ] = None,
    text: Annotated[
        list[str] | None, valued("--text", "FILE", "Raw text, plain or analysed. Repeatable.")
    ] = None,
    words: Annotated[
        list[str] | None,
        valued("--words", "FILE", "Further words whose ambiguities the model should list."),
    ] = None,
    test: Annotated[
        str | None, valued("--test", "FILE", "Other tagged text, to measure accuracy on.")
    ] = None,
    pair: Annotated[
        str | None,
        valued("--pair", "PAIR", "Whose analyser to use. The default is the TSX file's folder."),
    ] = None,
    iterations: Annotated[
        int | None, typer.Option("--iterations", min=0, help="Passes over raw text.  [default: 8]")
    ] = None,
    direction: Direction = None,
    sources: Sources = None,
    as_json: AsJson = False,
) -> None:
    """Train a pair's part-of-speech tagger."""
    from transect.authoring.api import train_tagger
    from transect.authoring.document import training_text
    from transect.report.jsondata import to_json

    result = train_tagger(
        tagset,
        output,
        tagged=tagged,
        untagged=untagged,
        text=text or (),
        words=words or (),
        test=test,
        pair=pair,
        direction=direction,
        sources=sources or (),
        iterations=iterations,
    )
    typer.echo(to_json(result) if as_json else training_text(result))
