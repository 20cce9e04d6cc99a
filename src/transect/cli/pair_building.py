"""`transect pair cross`, `pair merge` and `pair new`: making a pair from what exists."""

from typing import Annotated, Any

import typer

from transect.authoring.settings import (
    CrossSettings,
    MergeSettings,
)
from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, valued
from transect.cli.results import show
from transect.corpus.formats.plain import read_plain
from transect.corpus.text import require_same_length
from transect.errors import TransectError


def crossing_texts(
    source: Annotated[
        str | None,
        typer.Option(
            "--source", "-s", metavar="FILE", help="Source text, to rank the review sheet."
        ),
    ] = None,
    reference: Annotated[
        str | None,
        typer.Option("--reference", "-r", metavar="FILE", help="Its translation, line for line."),
    ] = None,
    corpus: Annotated[
        list[str] | None, valued("--corpus", "FILE", "Target-language text. Repeatable.")
    ] = None,
) -> dict[str, Any]:
    if reference and not source:
        raise TransectError("--reference needs --source. For target text alone, use --corpus.")
    texts = {path: read_plain(path) for path in (source, reference) if path}
    if reference:
        require_same_length(texts)
    return {
        "source_text": texts.get(source or "", ()),
        "translation": texts.get(reference or "", ()),
        "target_text": [line for path in corpus or () for line in read_plain(path)],
    }


@reads_files
@writes_files
@option_groups(texts=crossing_texts, settings=CrossSettings)
def cross(
    first: Annotated[str, typer.Argument(metavar="A.dix", help="Source language and pivot.")],
    second: Annotated[str, typer.Argument(metavar="B.dix", help="Pivot and target language.")],
    langs: Annotated[str, valued("--langs", "SRC-TGT", "The new languages, as in eu-en.")],
    output: Annotated[str, typer.Option("--out", "-o", metavar="OUT.dix", help="The new file.")],
    texts: dict[str, Any],
    settings: CrossSettings,
    review: Annotated[
        str | None, valued("--review", "TABLE", "Write doubtful entries to .xlsx, .csv or .tsv.")
    ] = None,
    no_fallbacks: Annotated[
        bool, typer.Option("--no-fallbacks", help="Write only plain chains of two entries.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Join two bilingual dictionaries through their shared language."""
    from transect.authoring.crossing.api import cross_dictionaries
    from transect.report.jsondata import to_json

    options = {"review": review, "fallbacks": not no_fallbacks, **texts, **vars(settings)}
    crossing = cross_dictionaries(first, second, langs, output, **options)
    if as_json:
        typer.echo(to_json({"output": output, "review": review, **crossing.to_data()}))
        return
    sheet = f" and {review}." if review else ". --review FILE.xlsx lists the doubtful entries."
    typer.echo(f"{crossing.to_text()}\nWrote {output}{sheet}")


@reads_files
@writes_files
@option_groups(settings=MergeSettings)
def merge(
    settings: MergeSettings,
    dictionary: Annotated[str, typer.Argument(metavar="DIX", help="A bilingual dictionary.")],
    lists: Annotated[
        list[str],
        typer.Argument(metavar="LIST...", help="Review sheets, word lists or .dix files."),
    ],
    output: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="OUT.dix", help="The default is DIX itself."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Put a corrected review sheet, or any word list, into a dictionary."""
    from transect.authoring.crossing.api import merge_word_lists

    show(merge_word_lists(dictionary, lists, output, **vars(settings)), as_json)


@reads_files
@option_groups(texts=crossing_texts, settings=CrossSettings)
def new(
    langs: Annotated[str, typer.Argument(metavar="SRC-TGT", help="The languages, as in eu-en.")],
    texts: dict[str, Any],
    settings: CrossSettings,
    pairs: Annotated[
        list[str] | None,
        valued("--from", "DIR", "A pair's sources. Give two that share a language, or none."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="DIR", help="The default is apertium-SRC-TGT."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a working pair, empty or assembled from two others."""
    from transect.authoring.assembly.api import new_pair

    show(new_pair(langs, output, pairs=pairs or (), **texts, **vars(settings)), as_json)
