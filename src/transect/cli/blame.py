"""`transect blame`"""

from typing import Annotated, Any

import typer

from transect.cli import options, rulebase_options
from transect.cli.file_options import reads_files, writes_files
from transect.corpus.output import require_report_folder
from transect.errors import TransectError

app = options.new_app()


@app.command()
@reads_files
@writes_files
def blame(
    pair: Annotated[str, typer.Argument(metavar="PAIR", help=rulebase_options.PAIR_HELP)],
    source: options.Source = None,
    reference: options.References = None,
    testset: rulebase_options.TestSetFile = None,
    sources: rulebase_options.Sources = None,
    direction: rulebase_options.Direction = None,
    metric: Annotated[
        str, typer.Option("--metric", "-m", metavar="NAME", help="nist, bleu, chrf, chrf++ or ter.")
    ] = "nist",
    tokenize: options.Tokenize = None,
    kind: rulebase_options.Kinds = None,
    monolingual: rulebase_options.Monolingual = False,
    fdr: Annotated[
        float, typer.Option(metavar="RATE", help="False discovery rate of the harmful rules.")
    ] = 0.05,
    pair_translations: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="Translations to spend on finding interactions."),
    ] = 5000,
    since: Annotated[
        str | None,
        typer.Option(metavar="GIT_REV", help="Say instead what the edits since then have moved."),
    ] = None,
    gate: Annotated[
        bool,
        typer.Option(
            "--gate",
            help="With --since: exit with 1 if the score got worse or, with no reference, "
            "if any output changed.",
        ),
    ] = False,
    tolerance: Annotated[
        float | None, typer.Option(min=0, metavar="POINTS", help="The loss that --gate allows.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, metavar="N", help="Rows to print of each list.")] = 10,
    out: rulebase_options.ReportFolder = None,
    as_json: options.AsJson = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
) -> None:
    """Price every rule of a pair: the score with it, against the score without it."""
    from transect.methods.rulebase import api as rulebase
    from transect.metrics.catalogue import open_metric
    from transect.report.jsondata import to_json

    require_report_folder(out, *(["rules.csv"] if since is None else []))
    segments, references = rulebase_options.read_columns(testset, source, reference)
    if since is None and (gate or tolerance is not None):
        raise TransectError("a gate compares two versions. Name the earlier one with --since.")
    needs_score = since is None or tolerance is not None
    if not references and needs_score and open_metric(metric).needs_references:
        raise TransectError("a score needs a reference translation. Give it with -r FILE.")

    scoring: dict[str, Any] = {
        "sources": sources or (),
        "direction": direction,
        "metric": metric,
        "tokenize": tokenize,
    }
    if since is not None:
        from transect.methods.rulebase.changes_document import changes_page, changes_text

        if kind or monolingual:
            raise TransectError(
                "--since follows rules of every kind. Leave out the choice of kinds."
            )
        changes = rulebase.blame_since(pair, since, segments, references, **scoring)
        if out:
            rulebase_options.write_report(out, changes_page(changes), changes)
        print(to_json(changes) if as_json else changes_text(changes, top))
        if (gate or tolerance is not None) and not changes.passes(tolerance or 0):
            cause = "the score got worse" if changes.metric else "outputs have changed"
            typer.echo(f"The gate failed: {cause}.", err=True)
            raise typer.Exit(options.CHECK_FAILED)
        return

    from transect.methods.rulebase.blame_document import blame_page, blame_text, write_rule_table

    result = rulebase.blame(
        pair,
        segments,
        references,
        kinds=kind or (),
        monolingual=monolingual,
        false_discovery_rate=fdr,
        pair_translations=pair_translations,
        jobs=jobs,
        **scoring,
    )
    if list(result.kinds) == ["transfer"] and not kind and not sources:
        typer.echo("To price dictionary entries too, give their source: --sources DIR.", err=True)
    if out:
        write_rule_table(out / "rules.csv", result)
        rulebase_options.write_report(out, blame_page(result), result)
    print(to_json(result) if as_json else blame_text(result, top))
