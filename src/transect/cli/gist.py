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
from transect.cli.options import AsJson, Seed, new_app, valued
from transect.cli.system_options import SystemChoice, takes_systems
from transect.errors import TransectError
from transect.evaluation.inputs import TestFiles
from transect.judging.defaults import DEFAULT_ADDRESS, DEFAULT_DATABASE

app = new_app()


@app.callback()
def overview() -> None:
    """Measure how much translation helps a reader, by gap filling."""


def _design_options(
    hints: Annotated[
        str, valued("--hints", "LIST", "Any of none, source, mt and both.")
    ] = "none,source,mt,both",
    density: Annotated[
        list[str] | None,
        valued("--density", "PERCENT", "Of content words to blank. Several: 10,20.  [default: 20]"),
    ] = None,
    problems: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="For each informant.  [default: 32]")
    ] = None,
    sentences: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="In the study: a multiple of the problems."),
    ] = None,
    seed: Seed = 0,
) -> dict[str, Any]:
    return {name: value for name, value in locals().items() if value is not None}


def _gap_options(
    gaps: Annotated[
        str,
        valued("--gaps", "HOW", "random, or the hardest to guess by frequency or model:ID_OR_DIR."),
    ] = "random",
    non_adjacent: Annotated[
        bool, typer.Option("--non-adjacent", help="Leave a word between any two gaps.")
    ] = False,
    parser: Annotated[
        str | None, valued("--parser", "MODEL", "A spaCy model of the references' language.")
    ] = None,
    analyser: Annotated[
        str | None, valued("--analyser", "PAIR", "A pair from the references' language.")
    ] = None,
    stop_words: Annotated[
        str | None, valued("--stop-words", "FILE", "The words never to blank, one a line.")
    ] = None,
) -> dict[str, Any]:
    return dict(locals())


@app.command(no_args_is_help=True)
@reads_files
@takes_systems
@option_groups(files=TestFiles, design=_design_options, gapping=_gap_options, pages=page_options)
def make(
    systems: SystemChoice,
    files: TestFiles,
    design: dict[str, Any],
    gapping: dict[str, Any],
    pages: dict[str, Any],
    informants: Annotated[
        str | None,
        valued(
            "--informants",
            "N|NAMES",
            "Places behind one open link, or names with commas for private links.  [default: 24]",
        ),
    ] = None,
    name: Annotated[str | None, valued("--name", "NAME", "The study's name.")] = None,
    db: Database = DEFAULT_DATABASE,
    url: Address = DEFAULT_ADDRESS,
    as_json: AsJson = False,
) -> None:
    """Make a study from a parallel text and some systems, and print its links."""
    from transect.cache import cache_directory
    from transect.report.gisting.data import new_study_json
    from transect.report.gisting.text import new_study_text
    from transect.studies.gist_api import make_gist_study

    made = make_gist_study(
        systems.specs,
        files.load(),
        db=db,
        name=name,
        informants=_informants(informants),
        options=systems.options,
        folder=cache_directory("outputs"),
        **design,
        **gapping,
        **pages,
    )
    text = f"{new_study_text(made, url)}\nNext: {serve_command(db)}"
    say(new_study_json(made, url), text, as_json)


def _informants(given: str | None) -> int | list[str] | None:
    if given is None:
        return None
    if given.strip().lstrip("-").isdecimal():
        return int(given)
    return [name.strip() for name in given.split(",")]


@app.command()
@reads_files
@writes_files
def score(
    answers: Annotated[
        str | None,
        typer.Argument(metavar="[ANSWERS]", help="A table. The default is the database."),
    ] = None,
    synonyms: Annotated[
        str | None, valued("--synonyms", "TABLE", "With the columns key and synonym.")
    ] = None,
    ratings: Annotated[
        str | None, valued("--ratings", "TABLE", "With the columns problem, system and score.")
    ] = None,
    leave_out: Annotated[
        list[str] | None, valued("--leave-out", "NAME", "An informant. Repeatable.")
    ] = None,
    keep_source_readers: Annotated[
        bool, typer.Option("--keep-source-readers", help="Count those who read the source too.")
    ] = False,
    out: Annotated[
        Path | None, valued("--out", "DIR", "Write HTML, JSON, CSV and LaTeX there.")
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print the tables as LaTeX.")] = False,
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Print success under each hint, and the differences with their intervals."""
    from transect.report.gisting.data import result_json
    from transect.report.gisting.latex import result_latex
    from transect.report.gisting.text import result_text
    from transect.studies.gist_api import score_gist

    if latex and as_json:
        raise TransectError("choose --latex or --json. --out DIR writes both.")
    if answers and campaign:
        raise TransectError("give either a table of answers or --campaign.")
    result = score_gist(
        answers,
        db=db,
        campaign=campaign,
        synonyms=synonyms,
        ratings=ratings,
        leave_out=leave_out or (),
        keep_source_readers=keep_source_readers,
        out=out,
        seed=seed,
    )
    report = f"\n\nReport: {out / 'report.html'}" if out else ""
    text = result_latex(result).rstrip() if latex else result_text(result) + report
    say(result_json(result), text, as_json)


@app.command(no_args_is_help=True)
@reads_files
@option_groups(design=_design_options)
def power(
    difference: Annotated[str, valued("--difference", "POINTS", "Between two hints or systems.")],
    design: dict[str, Any],
    wanted: Annotated[str, valued("--power", "PERCENT", "How often to find it.")] = "80",
    baseline: Annotated[str, valued("--baseline", "PERCENT", "The lower of the two rates.")] = "40",
    systems: Annotated[int, typer.Option(min=1, metavar="N", help="In the study.")] = 1,
    gaps_per_problem: Annotated[float, typer.Option(min=1, max=60, metavar="MEAN")] = 2.5,
    pilot: Annotated[
        str | None, valued("--pilot", "ANSWERS", "Measure how people vary from these answers.")
    ] = None,
    runs: Annotated[int, typer.Option(min=100, metavar="N", help="Studies to simulate.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Say by simulation how many informants a difference needs."""
    from transect.report.gisting.data import power_json
    from transect.report.gisting.text import power_text
    from transect.studies.gist_api import gist_power

    found = gist_power(
        difference,
        power=wanted,
        baseline=baseline,
        systems=systems,
        gaps_per_problem=gaps_per_problem,
        pilot=pilot,
        runs=runs,
        **design,
    )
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
