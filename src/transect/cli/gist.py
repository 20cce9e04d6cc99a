"""`transect gist`: measure how much translation helps a reader, by gap filling."""

from pathlib import Path
from typing import Annotated, Any

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.judge import (
    Address,
    CampaignName,
    Database,
    SheetFormat,
    import_,
    page_options,
    say,
    serve_command,
)
from transect.cli.options import AsJson, new_app, valued
from transect.cli.results import show
from transect.cli.system_options import SystemChoice, takes_systems
from transect.errors import TransectError
from transect.evaluation.inputs import TestFiles
from transect.judging.defaults import DEFAULT_ADDRESS, DEFAULT_DATABASE
from transect.methods.gisting.settings import PowerSettings, ScoreSettings, StudySettings

app = new_app()


@app.callback()
def overview() -> None:
    """Measure how much translation helps a reader, by gap filling."""


@app.command(no_args_is_help=True)
@reads_files
@takes_systems
@option_groups(files=TestFiles, settings=StudySettings, pages=page_options)
def make(
    systems: SystemChoice,
    files: TestFiles,
    settings: StudySettings,
    pages: dict[str, Any],
    db: Database = DEFAULT_DATABASE,
    url: Address = DEFAULT_ADDRESS,
    as_json: AsJson = False,
) -> None:
    """Make a study from a parallel text and some systems, and print its links."""
    from transect.cache import cache_directory
    from transect.cli.gist_summaries import new_study_json, new_study_text
    from transect.studies.gist_api import make_gist_study

    made = make_gist_study(
        systems.specs,
        files.load(),
        db=db,
        options=systems.options,
        folder=cache_directory("outputs"),
        **vars(settings),
        **pages,
    )
    text = f"{new_study_text(made, url)}\nNext: {serve_command(db)}"
    say(new_study_json(made, url), text, as_json)


@app.command()
@reads_files
@writes_files
@option_groups(settings=ScoreSettings)
def score(
    settings: ScoreSettings,
    answers: Annotated[
        str | None,
        typer.Argument(metavar="[ANSWERS]", help="A table. The default is the database."),
    ] = None,
    out: Annotated[
        Path | None, valued("--out", "DIR", "Write HTML, JSON, CSV and LaTeX there.")
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print the tables as LaTeX.")] = False,
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    as_json: AsJson = False,
) -> None:
    """Print success under each hint, and the differences with their intervals."""
    from transect.studies.gist_api import score_gist

    if latex and as_json:
        raise TransectError("choose --latex or --json. --out DIR writes both.")
    result = score_gist(answers, db=db, campaign=campaign, out=out, **vars(settings))
    if out:
        typer.echo(f"Wrote {out / 'report.html'}", err=True)
    if latex:
        print(result.to_latex().rstrip())
    else:
        show(result, as_json)


@app.command(no_args_is_help=True)
@reads_files
@option_groups(settings=PowerSettings)
def power(
    difference: Annotated[str, valued("--difference", "POINTS", "Between two hints or systems.")],
    settings: PowerSettings,
    as_json: AsJson = False,
) -> None:
    """Say by simulation how many informants a difference needs."""
    from transect.cli.gist_summaries import power_json, power_text
    from transect.studies.gist_api import gist_power

    found = gist_power(difference, **vars(settings))
    say(power_json(found), power_text(found), as_json)


@app.command(no_args_is_help=True)
@writes_files
def sheets(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    informants: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The default is every free place.")
    ] = None,
    sheet_format: Annotated[SheetFormat, typer.Option("--format")] = SheetFormat.xlsx,
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    as_json: AsJson = False,
) -> None:
    """Write spreadsheets and pages to print, for informants who work offline."""
    from transect.studies.gist_api import gist_sheets

    made = gist_sheets(folder, db, campaign, informants=informants, format=sheet_format)
    pages = folder / "print.html"
    lines = [*(f"{sheet.path}: {sheet.tasks:,} problems" for sheet in made), f"To print: {pages}"]
    say({"sheets": made, "print": pages}, "\n".join(lines), as_json)


app.command("import", no_args_is_help=True)(import_)


@app.command(no_args_is_help=True)
def pilot(
    spec: Annotated[str, typer.Argument(metavar="chat:URL#MODEL")],
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    as_json: AsJson = False,
) -> None:
    """Let a chat model play informant. Its answers are reported apart, as model-labelled."""
    from transect.studies.gist_api import pilot_gist

    done = pilot_gist(spec, db, campaign)
    text = (
        f"Model-labelled problems: {done.answered:,}. With no readable reply: {done.unreadable:,}."
    )
    say(done, text, as_json)


@app.command()
def link(
    informant: Annotated[str | None, typer.Argument(metavar="[INFORMANT]")] = None,
    owner: Annotated[bool, typer.Option("--owner", help="Replace your own link instead.")] = False,
    close: Annotated[bool, typer.Option("--close", help="Let nobody else enrol.")] = False,
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    url: Address = DEFAULT_ADDRESS,
    as_json: AsJson = False,
) -> None:
    """Replace the open link, or one informant's. Those already enrolled can go on."""
    from transect.studies.api import renew_link
    from transect.studies.gist_api import renew_gist_link

    if bool(informant) + owner + close > 1:
        raise TransectError("choose one of an informant, --owner and --close.")
    is_private = informant or owner
    path = (
        renew_link(informant, db, campaign)
        if is_private
        else renew_gist_link(db, campaign, close=close)
    )
    address = path and url.rstrip("/") + path
    say({"link": address}, address or "Enrolment is closed.", as_json)
