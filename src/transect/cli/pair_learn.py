"""`transect pair learn`"""

from pathlib import Path
from typing import Annotated

import typer

from transect.cli.file_options import reads_files
from transect.cli.options import AsJson, Jobs, Scheduler, Seed, valued
from transect.errors import TransectError


@reads_files
def learn(
    pair: Annotated[str, typer.Argument(metavar="PAIR", help="The pair to improve.")],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="The folder for the new rules.")
    ],
    dictionary: Annotated[
        list[str] | None,
        valued("--dictionary", "FILE", "Two columns, or ECDICT's CSV or JSON. Repeatable."),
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
    columns: Annotated[
        str | None, valued("--columns", "LIST", "A corpus's columns, as reference,source,-.")
    ] = None,
    sources: Annotated[
        list[str] | None, valued("--sources", "DIR", "An Apertium pair's sources. Repeatable.")
    ] = None,
    direction: Annotated[
        str | None, valued("--direction", "SRC-TGT", "Which one, where a folder holds several.")
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(
            "--metric", "-m", metavar="NAME", help="Judges the rules.  [default: BLEU and chrF]"
        ),
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Of finding and mending errors.")
    ] = None,
    most_words: Annotated[
        int, typer.Option(min=1, metavar="N", help="Of the dictionaries, commonest first.")
    ] = 100_000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Learn rules from dictionaries and parallel text, keeping those that help."""
    from transect.authoring.learning.api import learn_rules
    from transect.authoring.learning.document import learned_text
    from transect.corpus.formats import load_test_set
    from transect.report.jsondata import to_json

    if len(source or ()) != len(reference or ()):
        raise TransectError("each -s needs one -r, its translation line by line.")
    aligned = [
        load_test_set(source=text, references=[translation])
        for text, translation in zip(source or (), reference or (), strict=True)
    ]
    learned = learn_rules(
        pair,
        out,
        dictionaries=dictionary or (),
        corpora=[*(corpus or ()), *aligned],
        columns=columns,
        sources=sources or (),
        direction=direction,
        metric=metric,
        rounds=rounds,
        most_words=most_words,
        seed=seed,
        jobs=jobs,
    )
    print(to_json(learned) if as_json else learned_text(learned))
