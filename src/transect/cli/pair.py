"""`transect pair`: list rule-based pairs, and work on them."""

import typer

from transect.cli.options import AsJson, new_app
from transect.cli.pair_building import cross, merge, new
from transect.cli.pair_check import check
from transect.cli.pair_learn import learn
from transect.cli.pair_test import test
from transect.cli.pair_train import train

app = new_app()


@app.callback()
def pair() -> None:
    """List and work on rule-based pairs."""


@app.command("list")
def list_command(as_json: AsJson = False) -> None:
    """Show each direction that can be translated here, and what it needs."""
    from transect.cli.pair_list import pairs_text
    from transect.engine.inventory import list_pairs
    from transect.report.jsondata import to_json

    pairs = list_pairs()
    typer.echo(to_json({"pairs": pairs}) if as_json else pairs_text(pairs))


app.command("learn", no_args_is_help=True)(learn)
app.command("new")(new)
app.command("cross")(cross)
app.command("merge")(merge)
app.command("check")(check)
app.command("test")(test)
app.command("train")(train)
