"""`transect growth`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from transect.cli import options, rulebase_options
from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.results import ReportFolder, show
from transect.corpus.output import require_report_folder
from transect.errors import TransectError
from transect.methods.rulebase.settings import ForecastSettings, GrowthSettings

app = options.new_app()


@app.command()
@reads_files
@writes_files
@option_groups(design=GrowthSettings, question=ForecastSettings)
def growth(
    design: GrowthSettings,
    question: ForecastSettings,
    pair: Annotated[
        str | None, typer.Argument(metavar="[PAIR]", help=rulebase_options.PAIR_HELP)
    ] = None,
    source: options.Source = None,
    reference: options.References = None,
    testset: rulebase_options.TestSetFile = None,
    points: Annotated[
        str | None,
        typer.Option(
            metavar="TABLE_OR_DIR",
            help="In place of a pair: a table of rules and score, or a folder of recorded runs.",
        ),
    ] = None,
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="The scores of --points count errors.")
    ] = False,
    out: ReportFolder = None,
    as_json: options.AsJson = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Measure how the score grows as rules are added, and forecast what more will buy."""
    from transect.methods.rulebase import api
    from transect.methods.rulebase.points import read_points

    require_report_folder(out)
    if points is not None and Path(points).is_dir():
        from transect.evaluation.history.api import history as read_history

        runs = read_history(points, testset=testset)
        result = runs.forecast(str(design.metric) if design.metric else None, **vars(question))
    elif points is not None:
        has_design = replace(design, metric=None, seed=0, jobs=1) != GrowthSettings()
        if has_design or any((pair, source, reference, testset)):
            raise TransectError("--points stands in for a pair, its text, its steps and its order.")
        metric = str(design.metric or "")
        history, column = read_points(points, metric or None)
        result = api.forecast_growth(
            history,
            name=Path(points).name,
            metric=metric or column,
            lower_is_better=lower_is_better,
            **vars(question),
        )
    elif pair is None:
        raise TransectError("name a pair, or give a table of sizes and scores with --points.")
    elif lower_is_better:
        raise TransectError("--lower-is-better is for --points. A metric knows its direction.")
    else:
        if out and design.orders is None:
            design = replace(design, orders=1)
        segments, references = rulebase_options.read_columns(testset, source, reference)
        result = api.growth(pair, segments, references, **vars(design), **vars(question))
    show(result, as_json, out)
