"""`transect judge`: collect people's judgments."""

import dataclasses
import os
import re
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import AsJson, new_app, valued
from transect.cli.results import ReportFolder, show
from transect.cli.system_options import SystemChoice, takes_systems
from transect.errors import TransectError
from transect.evaluation.inputs import TestFiles
from transect.judging.defaults import DEFAULT_ADDRESS, DEFAULT_DATABASE
from transect.studies.settings import CampaignSettings, ReplaySettings

app = new_app()

Database = Annotated[
    str,
    typer.Option(
        "--db", metavar="URL", envvar="TRANSECT_DB", help="A SQLite file, or a postgresql:// URL."
    ),
]
CampaignName = Annotated[
    str | None, valued("--campaign", "NAME", "Needed where the database has several.")
]


def _site_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise TransectError(f"--url must be a whole address, as in https://example.org, not {url}.")
    return url


Address = Annotated[
    str,
    typer.Option(
        "--url", metavar="URL", callback=_site_address, help="Where judges will reach `serve`."
    ),
]


class SheetFormat(StrEnum):
    xlsx = "xlsx"
    csv = "csv"
    tsv = "tsv"


@app.callback()
def overview() -> None:
    """Collect people's judgments."""


def page_options(
    instructions: Annotated[
        str | None, valued("--instructions", "FILE", "Your own instructions, in any language.")
    ] = None,
    consent: Annotated[
        str | None, valued("--consent", "FILE", "A text that judges must agree to first.")
    ] = None,
    completion_code: Annotated[
        str, valued("--completion-code", "CODE", "Shown on finishing, for a crowd platform.")
    ] = "",
    interface: Annotated[
        str, valued("--interface", "CODE", "The judges' pages: en, ar, de, es, fr, ko or zh.")
    ] = "en",
) -> dict[str, Any]:
    """The fields of `Settings` that users choose."""
    from transect.corpus.text import read_text

    texts = {}
    for name, path in (("instructions", instructions), ("consent", consent)):
        texts[name] = read_text(path).strip() if path else ""
        if path and not texts[name]:
            raise TransectError(f"{path}: the file for --{name} is empty.")
    return {**texts, "completion_code": completion_code, "interface": interface}


@app.command(no_args_is_help=True)
@reads_files
@takes_systems
@option_groups(files=TestFiles, settings=CampaignSettings, pages=page_options)
def new(
    systems: SystemChoice,
    files: TestFiles,
    settings: CampaignSettings,
    pages: dict[str, Any],
    suite: Annotated[
        str | None, valued("--suite", "SUITE", "A suite, a sample of one, or english.")
    ] = None,
    db: Database = DEFAULT_DATABASE,
    url: Address = DEFAULT_ADDRESS,
    as_json: AsJson = False,
) -> None:
    """Make a campaign, and print a private link for each judge."""
    from transect.cache import cache_directory
    from transect.report.jsondata import to_json
    from transect.studies.api import new_campaign
    from transect.studies.status import links_json, links_text

    files = files if suite else files.with_source_in(systems.specs)
    if bool(suite) == bool(files.testset or files.source or files.reference):
        raise TransectError("give either --suite, or a test set with -s, -r or --testset.")
    made = new_campaign(
        suite or files.load(),
        systems.specs,
        db=db,
        options=systems.options,
        folder=cache_directory("outputs"),
        **vars(settings),
        **pages,
    )
    if as_json:
        print(to_json(links_json(made, url)))
        return
    print(f"{links_text(made, url)}\nNext: {serve_command(db)}")


def serve_command(db: str) -> str:
    return f"transect serve{_db_option(db)}"


def _db_option(db: str) -> str:
    given = "URL" if "://" in db else shlex.quote(db)  # a URL may hold a password
    is_implied = db == os.environ.get("TRANSECT_DB", DEFAULT_DATABASE)
    return "" if is_implied else f" --db {given}"


@app.command(no_args_is_help=True)
@reads_files
@writes_files
@takes_systems
@option_groups(files=TestFiles, settings=ReplaySettings)
def replay(
    ratings: Annotated[
        str, typer.Argument(metavar="RATINGS", help="Any file that --segment-scores takes.")
    ],
    systems: SystemChoice,
    files: TestFiles,
    settings: ReplaySettings,
    out: ReportFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show what --find-best would have found in a finished study, beside an even spread."""
    from transect.studies import replay as replaying

    # A study in Google's or Pearmut's layout holds its own texts.
    test_set = (files if files.arguments else dataclasses.replace(files, testset=ratings)).load()
    options = systems.options
    found = replaying.replay(ratings, test_set, systems.specs, options=options, **vars(settings))
    show(found, as_json, out)


@app.command()
@writes_files
def status(
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    out: ReportFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show progress, agreement and results."""
    from transect.studies.api import campaign_status

    show(campaign_status(db, campaign), as_json, out)


@app.command(no_args_is_help=True)
@reads_files
@writes_files
def export(
    sheets: Annotated[
        str | None, typer.Argument(metavar="[DIR]", help="Write each judge's sheet here.")
    ] = None,
    judge: Annotated[
        list[str] | None, valued("--judge", "NAME", "Only this judge's sheet. Repeatable.")
    ] = None,
    sheet_format: Annotated[
        SheetFormat, typer.Option("--format", help="Of the sheets.")
    ] = SheetFormat.xlsx,
    answers: Annotated[str | None, valued("--answers", "TABLE", "Write every answer.")] = None,
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Leave out names, comments and clock times.")
    ] = False,
    scores: Annotated[
        str | None, valued("--scores", "TABLE", "Write scores for --segment-scores.")
    ] = None,
    suite: Annotated[
        str | None, valued("--suite", "FILE", "Write the judged outputs into this suite.")
    ] = None,
    mqm: Annotated[
        str | None, valued("--mqm", "TSV", "Write the MQM annotations in Google's layout.")
    ] = None,
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    as_json: AsJson = False,
) -> None:
    """Write sheets for offline judges, the answers, the scores or the judged suite."""
    from transect.corpus.tables import TABLE_SUFFIXES
    from transect.report.numbers import counted
    from transect.studies import api as judging

    if anonymous and not answers:
        raise TransectError("--anonymous goes with --answers TABLE.")
    if not (sheets or answers or scores or suite or mqm):
        raise TransectError(
            "name a folder for the sheets, or --answers, --scores, --mqm or --suite."
        )
    if sheets and Path(sheets).suffix.lower() in TABLE_SUFFIXES:
        raise TransectError(
            f"each judge gets a sheet of their own, so name a folder, not {sheets}.\n"
            f"For the answers so far, use --answers {sheets}."
        )
    written: dict[str, Any] = {}
    lines = []
    if sheets:
        made = judging.export_sheets(sheets, db, campaign, judges=judge or (), format=sheet_format)
        written["sheets"] = made
        listed = [f"{s.path}: {counted(s.tasks, 'task')} for {s.judge}" for s in made]
        lines += listed or ["No task is left."]
    if answers:
        written["answers"] = judging.export_answers(answers, db, campaign, anonymous=anonymous)
        lines.append(f"{answers}: {counted(written['answers'], 'answer')}")
    if scores:
        written["scores"] = judging.export_scores(scores, db, campaign)
        lines.append(f"{scores}: {counted(written['scores'], 'score')}")
    if mqm:
        from transect.studies.finished import export_mqm

        written["mqm"] = export_mqm(mqm, db, campaign)
        lines.append(f"{mqm}: {counted(written['mqm'], 'rating')}")
    if suite:
        back = judging.export_suite(suite, db, campaign)
        written["suite"] = {"added": back.added, "contested": back.contested}
        added = counted(back.added, "output")
        lines.append(f"{suite}: {added} added, {back.contested:,} left as contested")
        if back.earlier_copy:
            written["suite"]["earlier_copy"] = str(back.earlier_copy)
            lines.append(f"The file as it was: {back.earlier_copy}")
    say(written, "\n".join(lines), as_json)


@app.command("import", no_args_is_help=True)
@reads_files
def import_(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Sheets or folders of them; or Google's MQM, Appraise's ESA or Pearmut's files.",
        ),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Let a sheet overrule its judge's earlier answers.")
    ] = False,
    name: Annotated[str | None, valued("--name", "NAME", "For a study: its campaign's.")] = None,
    scale: Annotated[
        str | None, valued("--scale", "mqm", "For a study: score by its errors' categories.")
    ] = None,
    langs: Annotated[
        str | None, valued("--langs", "SRC-TGT", "For a study: its languages, or which to take.")
    ] = None,
    db: Database = DEFAULT_DATABASE,
    as_json: AsJson = False,
) -> None:
    """Take in filled sheets, or another tool's finished study: all the answers, or none."""
    from transect.corpus.rated import is_finished_study
    from transect.studies.api import import_sheets
    from transect.studies.finished import import_study

    if name or scale or langs or any(map(is_finished_study, files)):
        study = import_study(files, db, name=name, scale=scale, langs=langs)
        status = f"transect judge status --campaign {shlex.quote(study.campaign)}{_db_option(db)}"
        say(study, f"{study}\nNext: {status}", as_json)
        return
    done = import_sheets(files, db, replace=replace)
    say(
        done,
        f"Answers added: {done.added:,}. Replaced: {done.replaced:,}. "
        f"Already there: {done.unchanged:,}. Left blank: {done.blank:,}.",
        as_json,
    )


@app.command(no_args_is_help=True)
def model(
    spec: Annotated[str, typer.Argument(metavar="chat:URL#MODEL")],
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    as_json: AsJson = False,
) -> None:
    """Let a chat model answer too. Its answers are reported apart, as model-labelled."""
    from transect.studies.api import judge_with_model

    done = judge_with_model(spec, db, campaign)
    text = f"Model-labelled: {done.answered:,}. With no readable reply: {done.unreadable:,}."
    say(done, text, as_json)


@app.command(no_args_is_help=True)
def link(
    judge: Annotated[str | None, typer.Argument(metavar="[JUDGE]")] = None,
    owner: Annotated[bool, typer.Option("--owner", help="Replace your own link.")] = False,
    open_link: Annotated[
        bool, typer.Option("--open", help="Make one link that fills the free places.")
    ] = False,
    campaign: CampaignName = None,
    db: Database = DEFAULT_DATABASE,
    url: Address = DEFAULT_ADDRESS,
    as_json: AsJson = False,
) -> None:
    """Replace a lost link, or give a withdrawn judge's place to a new name."""
    from transect.studies.api import renew_link, renew_open_link

    if bool(judge) + owner + open_link != 1:
        raise TransectError("name one judge, or pass --owner or --open.")
    path = renew_open_link(db, campaign) if open_link else renew_link(judge, db, campaign)
    address = url.rstrip("/") + path
    say({"link": address}, address, as_json)


def say(data: object, text: str, as_json: bool) -> None:
    from transect.report.jsondata import to_json

    print(to_json(data) if as_json else text)
