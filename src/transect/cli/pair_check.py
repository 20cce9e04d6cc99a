"""`transect pair check`: the faults in a pair's dictionaries and rules."""

from typing import Annotated

import typer

from transect.cli.file_options import reads_files
from transect.cli.options import CHECK_FAILED, AsJson, valued
from transect.cli.rulebase_options import Direction, Sources
from transect.corpus.formats.plain import read_plain


@reads_files
def check(
    pair: Annotated[
        str, typer.Argument(metavar="PAIR", help="A pair's folder, or a direction with --sources.")
    ],
    corpus: Annotated[
        list[str] | None,
        valued("--corpus", "FILE", "Source text, to rank findings by frequency. Repeatable."),
    ] = None,
    most: Annotated[
        int, typer.Option("--most", min=0, help="Findings shown of each kind; 0 shows all.")
    ] = 10,
    direction: Direction = None,
    sources: Sources = None,
    as_json: AsJson = False,
) -> None:
    """Find the faults in an Apertium pair. Exits with 1 if it has any."""
    from transect.authoring.api import check_pair
    from transect.authoring.document import check_json, check_text
    from transect.report.jsondata import to_json

    text = [line for path in corpus for line in read_plain(path)] if corpus else None
    result = check_pair(pair, direction=direction, sources=sources or (), corpus=text)
    typer.echo(to_json(check_json(result)) if as_json else check_text(result, most))
    if result.faults:
        raise typer.Exit(CHECK_FAILED)
