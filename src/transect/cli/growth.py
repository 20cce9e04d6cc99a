"""`transect growth`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from transect.cli import options, rulebase_options
from transect.cli.file_options import reads_files, writes_files
from transect.corpus.output import require_report_folder
from transect.corpus.text import read_segments
from transect.errors import InputError, TransectError

app = options.new_app()


@app.command()
@reads_files
@writes_files
def growth(
    pair: Annotated[
        str | None, typer.Argument(metavar="[PAIR]", help=rulebase_options.PAIR_HELP)
    ] = None,
    source: options.Source = None,
    reference: options.References = None,
    testset: rulebase_options.TestSetFile = None,
    sources: rulebase_options.Sources = None,
    direction: rulebase_options.Direction = None,
    points: Annotated[
        str | None,
        typer.Option(metavar="TABLE", help="In place of a pair: a table of rules and score."),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(
            "--metric",
            "-m",
            metavar="NAME",
            help="nist (the default), bleu, chrf, chrf++ or ter; or a column of --points.",
        ),
    ] = None,
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="The scores of --points count errors.")
    ] = False,
    tokenize: options.Tokenize = None,
    steps: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Steps to fit the line on. Default: 66.")
    ] = None,
    hold_out: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Last steps, to check the forecast. Default: 18; 0 for --points.",
        ),
    ] = None,
    order: Annotated[
        str | None,
        typer.Option(
            metavar="history|frequency|random",
            help="Default: history if git has it, else frequency.",
        ),
    ] = None,
    frequency_text: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Source text, other than the test set, to count rules on."
        ),
    ] = None,
    orders: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="Random orders to compare with. Default: 0, or 1 with --out."
        ),
    ] = None,
    basic: Annotated[
        str | None, typer.Option(metavar="FILE", help="The ids of the basic rules, one a line.")
    ] = None,
    basic_words: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Words whose rules are basic too, one a line."),
    ] = None,
    basic_mark: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The basic rules are those that hold this text."),
    ] = None,
    kind: rulebase_options.Kinds = None,
    monolingual: rulebase_options.Monolingual = False,
    more: Annotated[
        list[float] | None,
        typer.Option(metavar="RULES", help="Forecast what this many more rules buy. Repeatable."),
    ] = None,
    target: Annotated[
        float | None, typer.Option(metavar="SCORE", help="Say what it takes to reach this score.")
    ] = None,
    cost_per_rule: Annotated[
        float | None, typer.Option(metavar="MONEY", help="For --target, in any currency.")
    ] = None,
    minutes_per_rule: Annotated[
        float | None, typer.Option(metavar="N", help="For --target. A day has 8 hours.")
    ] = None,
    level: Annotated[float, typer.Option(metavar="SHARE", help="Level of the bands.")] = 0.99,
    out: rulebase_options.ReportFolder = None,
    as_json: options.AsJson = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
) -> None:
    """Measure how the score grows as rules are added, and forecast what more will buy."""
    from transect.methods.rulebase import api as rulebase
    from transect.methods.rulebase.growth_document import growth_page, growth_text
    from transect.metrics.catalogue import open_metric
    from transect.report.jsondata import to_json

    require_report_folder(out)
    question: dict[str, Any] = {
        "more_rules": more or (),
        "target": target,
        "cost_per_rule": cost_per_rule,
        "minutes_per_rule": minutes_per_rule,
        "level": level,
    }
    if points is not None:
        from transect.methods.rulebase.points import read_points

        material = pair, sources, direction, source, reference, testset, tokenize, frequency_text
        design = steps, order, orders, basic, basic_words, basic_mark, kind, monolingual
        if any((*material, *design)):
            raise TransectError("--points stands in for a pair, its text, its steps and its order.")
        history, column = read_points(points, metric)
        result = rulebase.forecast_growth(
            history,
            name=Path(points).name,
            metric=metric or column,
            lower_is_better=lower_is_better,
            hold_out=hold_out or 0,
            **question,
        )
    else:
        if pair is None:
            raise TransectError("name a pair, or give a table of sizes and scores with --points.")
        if lower_is_better:
            raise TransectError("--lower-is-better is for --points. A metric knows its direction.")
        segments, references = rulebase_options.read_columns(testset, source, reference)
        if not references and open_metric(metric or "nist").needs_references:
            raise TransectError("a score needs a reference translation. Give it with -r FILE.")
        result = rulebase.growth(
            pair,
            segments,
            references,
            sources=sources or (),
            direction=direction,
            metric=metric or "nist",
            tokenize=tokenize,
            kinds=kind or (),
            monolingual=monolingual,
            basic=None if basic is None else _read_list(basic),
            basic_words=() if basic_words is None else _read_list(basic_words),
            basic_mark=basic_mark,
            steps=steps,
            hold_out=hold_out,
            order=order,
            frequency_text=read_segments(frequency_text) if frequency_text else None,
            orders=int(out is not None) if orders is None else orders,
            seed=seed,
            jobs=jobs,
            **question,
        )
    if out:
        rulebase_options.write_report(out, growth_page(result), result)
    print(to_json(result) if as_json else growth_text(result))


def _read_list(path: str) -> list[str]:
    items = [line.strip() for line in read_segments(path) if line.strip()]
    if not items:
        raise InputError(path, "lists nothing.")
    return items
