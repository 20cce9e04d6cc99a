"""`transect pair check`: the faults in a pair's dictionaries and rules."""

from typing import Annotated

import typer

from transect.authoring.settings import PairCheckSettings
from transect.cli.file_options import reads_files
from transect.cli.groups import option_groups
from transect.cli.options import CHECK_FAILED, AsJson, valued
from transect.cli.results import show
from transect.corpus.formats.plain import read_plain


@reads_files
@option_groups(settings=PairCheckSettings)
def check(
    settings: PairCheckSettings,
    pair: Annotated[
        str, typer.Argument(metavar="PAIR", help="A pair's folder, or a direction with --sources.")
    ],
    corpus: Annotated[
        list[str] | None,
        valued("--corpus", "FILE", "Source text: ranks findings, lists words to add. Repeatable."),
    ] = None,
    most: Annotated[
        int, typer.Option("--most", min=0, help="Findings shown of each kind; 0 shows all.")
    ] = 10,
    as_json: AsJson = False,
) -> None:
    """Find the faults in a pair. Exits with 1 if it has any; warnings do not count."""
    from transect.authoring.checking.api import check_pair

    text = [line for path in corpus for line in read_plain(path)] if corpus else None
    result = check_pair(pair, corpus=text, **vars(settings))
    show(result, as_json, top=most or len(result.findings) + len(result.words_to_add))
    if result.faults:
        raise typer.Exit(CHECK_FAILED)
