"""`transect serve`"""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from transect.cli.options import new_app, valued
from transect.cli.serve_pairs import ORDER, RememberingOrder, pair_choices
from transect.judging.defaults import DEFAULT_DATABASE, DEFAULT_HOST, DEFAULT_PORT

app = new_app()


@app.command(cls=RememberingOrder)
def serve(
    context: typer.Context,
    db: Annotated[
        str | None,
        typer.Option(
            "--db",
            metavar="URL",
            envvar="TRANSECT_DB",
            help=f"A SQLite file, or a postgresql:// URL.  [default: {DEFAULT_DATABASE}]",
        ),
    ] = None,
    pair: Annotated[
        list[str] | None,
        valued("--pair", "PAIR", "Add the translate page and APy's API. Repeatable."),
    ] = None,
    sources: Annotated[
        list[str] | None, valued("--sources", "DIR", "A folder of the pair's sources. Repeatable.")
    ] = None,
    direction: Annotated[
        list[str] | None, valued("--direction", "SRC-TGT", "Where the pair has several.")
    ] = None,
    prefer: Annotated[
        list[str] | None, valued("--prefer", "NAME", "One of the pair's preferences. Repeatable.")
    ] = None,
    corpus: Annotated[
        list[str] | None, valued("--corpus", "FILE", "Source text to compare after each save.")
    ] = None,
    reference: Annotated[
        list[str] | None, valued("--reference", "FILE", "A translation of the corpus. Repeatable.")
    ] = None,
    host: Annotated[
        str, valued("--host", "ADDRESS", "0.0.0.0 lets other machines in.")
    ] = DEFAULT_HOST,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
) -> None:
    """Host the judging pages and the translation API.

    The options from --sources to --reference are for the --pair before them.
    """
    from transect.web import server
    from transect.web.app import create_app

    with ExitStack() as stack:
        store, pairs = None, []
        if db or not pair or Path(DEFAULT_DATABASE).exists():
            from transect.judging.store import open_store

            store = stack.enter_context(open_store(db or DEFAULT_DATABASE))
        listener = stack.enter_context(server.listen(host, port))
        if pair:
            from transect.web.live_pair import LivePair

            typed = {"pair": pair, "sources": sources, "direction": direction, "prefer": prefer}
            typed |= {"corpus": corpus, "reference": reference}
            pairs = list(map(LivePair, pair_choices(context.meta[ORDER], typed)))
        site = create_app(store, pairs)
        print(f"Serving on {server.address_of(listener)}", flush=True)
        if server.is_exposed(listener):
            print(
                "Other machines can connect. Over the internet, put HTTPS in front.",
                file=sys.stderr,
            )
        server.run(site, listener)
