"""`transect pair test`: a pair's regression tests, run from source."""

from typing import Annotated

import typer

from transect.authoring.regression.settings import RegressionSettings
from transect.cli.groups import option_groups
from transect.cli.options import CHECK_FAILED, AsJson
from transect.cli.results import show


@option_groups(settings=RegressionSettings)
def test(
    settings: RegressionSettings,
    pair: Annotated[str, typer.Argument(metavar="PAIR", help="A pair's folder.")] = ".",
    threshold: Annotated[
        float,
        typer.Option(
            min=0, max=100, metavar="PERCENT", envvar="AP_REGTEST_MIN", help="Tests that must pass."
        ),
    ] = 100,
    as_json: AsJson = False,
) -> None:
    """Run a pair's apertium-regtest tests, with no build. Exits with 1 if any fails."""
    from transect.authoring.regression.api import run_pair_tests

    result = run_pair_tests(pair, **vars(settings))
    show(result, as_json)
    if result.share_passed < threshold:
        raise typer.Exit(CHECK_FAILED)
