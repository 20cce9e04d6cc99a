"""`transect translate`: text through a rule-based pair."""

import gc
import sys
from collections.abc import Callable, Set
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from transect.cli.file_options import reads_files
from transect.cli.options import Jobs, Scheduler, new_app, valued
from transect.cli.rulebase_options import PAIR_HELP, Direction, Sources
from transect.corpus.text import (
    STANDARD_INPUT,
    display_name,
    open_binary,
    read_text,
    stream_segments,
)
from transect.errors import TransectError

if TYPE_CHECKING:
    from transect.engine.pairs import Pair

app = new_app()


class Format(StrEnum):
    TEXT = "text"
    HTML = "html"


@app.command()
@reads_files
def translate(
    pair: Annotated[str, typer.Argument(metavar="PAIR", help=PAIR_HELP)],
    file: Annotated[
        str, typer.Argument(metavar="[FILE]", help="The default is standard input.")
    ] = STANDARD_INPUT,
    marks: Annotated[
        bool,
        typer.Option(
            "--marks", help="Mark unknown (*), untranslated (@) and uninflected (#) words."
        ),
    ] = False,
    text_format: Annotated[
        Format | None,
        typer.Option("--format", help="The default is html for a file named so, and else text."),
    ] = None,
    first: Annotated[
        str | None,
        valued("--from", "STAGE", "Start with this stage, reading Apertium's stream format."),
    ] = None,
    last: Annotated[
        str | None,
        valued("--to", "STAGE", "Stop after this stage, writing Apertium's stream format."),
    ] = None,
    null_flush: Annotated[
        bool, typer.Option("--null-flush", "-z", help="With --to: end each segment with NUL.")
    ] = False,
    direction: Direction = None,
    sources: Sources = None,
    prefer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Set one of the pair's preferences. Repeatable."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the source words and rules behind each word.")
    ] = False,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help="Leave out the rule at FILE_NAME:LINE. Repeatable."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="With --explain: print JSON.")] = False,
    glossary: Annotated[
        str | None,
        typer.Option(
            metavar="TABLE",
            help="Terms with translations (CSV or XLSX) to override a semantic pair's rules.",
        ),
    ] = None,
    parser: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Another spaCy pipeline for a semantic pair."),
    ] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Translate text with a rule-based pair, line for line."""
    from transect.engine.pairs import load_pair
    from transect.engine.rule_ids import rules_named
    from transect.engine.shallow.pair import ShallowPair
    from transect.engine.streaming import stream_through

    if as_json and not explain:
        raise TransectError("--json is for --explain. A translation is plain text.")
    staged = bool(first or last)
    named_html = file.lower().endswith((".html", ".htm", ".xhtml"))
    is_html = text_format == Format.HTML or (named_html and not text_format)
    if explain + staged + is_html > 1 or (staged and without):
        raise TransectError(
            "HTML, --explain and --from or --to do not go together, nor --without with stages."
        )
    if null_flush and not last:
        raise TransectError("--null-flush is for the stream that --to writes.")
    engine = load_pair(
        pair,
        direction=direction,
        sources=sources or (),
        monolingual=explain or bool(without),
        prefer=prefer or (),
        glossary=glossary,
        parser=parser,
    )
    off = rules_named(engine, without or ())
    if isinstance(engine, ShallowPair) and not (off or explain):
        gc.disable()  # its stages leave no cycles behind, and collecting costs a sixth
    if is_html:
        from transect.engine.markup.translating import translate_page

        sys.stdout.write(translate_page(engine, read_text(file), off, marks, jobs))
        return
    with open_binary(file) as stream:
        batches = stream_segments(stream, display_name(file), allow_nul=True)
        if explain:
            from transect.cli.explaining import print_explanations

            print_explanations(engine, batches, off, marks, as_json)
            return
        function: Callable[[list[str]], list[str]] = partial(_lines, engine, off, marks)
        if staged:
            from transect.engine.shallow.stage_range import FIRST, LAST, StageRange, stream_pieces

            if not isinstance(engine, ShallowPair):
                raise TransectError("--from and --to are for Apertium pairs.")
            function = StageRange(engine, first or FIRST, last or LAST, marks, null_flush)
            if first not in (None, FIRST):
                batches = stream_pieces(batches, display_name(file))
        function([])  # a broken pair is reported before any input is awaited
        for results in stream_through(function, batches, stream, jobs):
            sys.stdout.write("".join(results))
            sys.stdout.flush()


def _lines(pair: "Pair", off: Set[int], marks: bool, segments: list[str]) -> list[str]:
    return [f"{line}\n" for line in pair.translate(segments, off, marks)]
