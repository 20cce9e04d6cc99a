"""`transect blame`"""

from collections.abc import Sequence
from typing import Annotated

import typer

from transect.cli import options, rulebase_options
from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.results import ReportFolder, show
from transect.corpus.output import require_report_folder
from transect.engine.rules import COMPILED_KINDS
from transect.errors import TransectError
from transect.methods.rulebase.settings import BlameSettings, PairSettings

app = options.new_app()


@app.command()
@reads_files
@writes_files
@option_groups(settings=BlameSettings)
def blame(
    pair: Annotated[str, typer.Argument(metavar="PAIR", help=rulebase_options.PAIR_HELP)],
    settings: BlameSettings,
    source: options.Source = None,
    reference: options.References = None,
    testset: rulebase_options.TestSetFile = None,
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
    out: ReportFolder = None,
    as_json: options.AsJson = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Price every rule of a pair: the score with it, against the score without it.

    With no text, the pair's tests that have gold outputs are the text.
    """
    from transect.authoring.regression.corpora import has_tests
    from transect.authoring.regression.sentences import gold_outputs
    from transect.methods.rulebase import api

    require_report_folder(out, *(["rules.csv"] if since is None else []))
    text: tuple[Sequence[str], Sequence[Sequence[str]]]
    if not (testset or source or reference) and has_tests(pair):
        text = gold_outputs(pair, direction=settings.direction)
    else:
        text = rulebase_options.read_columns(testset, source, reference)
    is_gate = gate or tolerance is not None
    if since is None:
        if is_gate:
            raise TransectError("a gate compares two versions. Name the earlier one with --since.")
        result = api.blame(pair, *text, **vars(settings))
        if set(result.kinds) <= COMPILED_KINDS and not settings.kinds and not settings.sources:
            hint = "To price dictionary entries too, give their source: --sources DIR."
            typer.echo(hint, err=True)
        if out:
            result.write_table(out / "rules.csv")
        show(result, as_json, out, top=top)
        return

    if settings.kinds or settings.monolingual:
        raise TransectError("--since follows rules of every kind. Leave out the choice of kinds.")
    changes = api.blame_since(pair, since, *text, **vars(PairSettings.taken_from(vars(settings))))
    if tolerance is not None and changes.metric is None:
        raise TransectError("--tolerance needs a reference translation. Give it with -r FILE.")
    show(changes, as_json, out, top=top)
    if is_gate and (cause := changes.failure(tolerance or 0)):
        typer.echo(f"The gate failed: {cause}.", err=True)
        raise typer.Exit(options.CHECK_FAILED)
