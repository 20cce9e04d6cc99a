"""Campaigns of human judgment: making them, following them, and moving their answers."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.tables import TABLE_SUFFIXES, write_table
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.judging import export, sheets
from transect.judging.campaigns import (
    NewCampaign,
    Settings,
    find_campaign,
    issue_owner_token,
    list_campaigns,
    owner_path,
)
from transect.judging.defaults import DEFAULT_DATABASE
from transect.judging.enrolment import issue_link, open_enrolment
from transect.judging.interface import interface_words
from transect.judging.mqm import read_typology, stored_typology
from transect.judging.planning import NothingToAskError, Panel, launch
from transect.judging.post_editing import POST_EDIT, count_edits
from transect.judging.scales import RATING, YES_NO, ChoiceScale, Scale, find_scale
from transect.judging.store import open_store
from transect.judging.tally import tally
from transect.judging.tasks import Task
from transect.judging.tutorial import read_tutorial
from transect.language.codes import html_language, parse_langs
from transect.settings import takes_settings
from transect.studies.kinds import findings_of
from transect.studies.settings import CampaignSettings
from transect.studies.status import CampaignStatus
from transect.systems.options import SystemOptions
from transect.systems.running import finish_runs

if TYPE_CHECKING:
    from transect.judging.labelling import Labelled
    from transect.methods.suites.api import Systems
    from transect.methods.suites.items import Suite
    from transect.methods.suites.questions import WriteBack


@applies_file_options
@takes_settings(CampaignSettings)
def new_campaign(
    material: "TestSet | Suite | PathLike",
    systems: "Systems" = (),
    *,
    db: PathLike = DEFAULT_DATABASE,
    instructions: str = "",
    consent: str = "",
    completion_code: str = "",
    interface: str = "en",
    langs: str | None = None,
    options: SystemOptions | None = None,
    folder: PathLike | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> NewCampaign:
    """Translate a test set or a suite, and share among judges what is not yet known.

    `material` is a test set from `load_test_set`, or else a suite, its path or `"english"`.
    `instructions` and `consent` are texts for the judges. Translations are saved in `folder` as
    they arrive. The result holds the only copy of the links.
    """
    chosen = CampaignSettings(**settings)
    panel = Panel(**{field.name: getattr(chosen, field.name) for field in fields(Panel)})
    options = options or SystemOptions()
    options = replace(options, languages=parse_langs(langs)) if langs else options
    scale = _scale_for(material, chosen)
    # These may refuse, and so come before any translation is paid for.
    interface_words(interface)
    extra: dict[str, Any] = (
        {"typology": stored_typology(read_typology(chosen.typology))} if chosen.typology else {}
    )
    tutorial = (
        read_tutorial(chosen.tutorial, scale, chosen.question, extra) if chosen.tutorial else ()
    )

    with open_store(db, create=True) as store:
        if any(campaign.name == chosen.name for campaign in list_campaigns(store)):
            raise TransectError(f"{store.name} already has a campaign named {chosen.name!r}.")
        if isinstance(material, TestSet):
            from transect.studies import testset

            material, runs = testset.translate(material, systems, options, folder)
            study = testset.make_study(material, runs, scale, chosen)
        else:
            from transect.studies import suite

            study = suite.make_study(
                store, material, systems, chosen.outputs, scale, chosen.ask_again, options, folder
            )
        source, target = map(html_language, options.languages or study.languages)
        if scale is POST_EDIT:
            extra = {"tokenizer": _tokenizer(target, study.tasks)}
        pages = Settings(instructions, consent, completion_code, interface, source, target)
        pages = replace(pages, tutorial=tutorial)
        tasks = [replace(t, extra={**t.extra, **extra}) if extra else t for t in study.tasks]
        # WMT's raters work from the source alone.
        shown = chosen.show_reference
        if not (isinstance(scale, ChoiceScale) if shown is None else shown):
            tasks = list(map(_without_reference, tasks))
        try:
            if chosen.find_best and isinstance(material, TestSet):
                from transect.studies.find_best import launch_race

                made = launch_race(
                    store, material, replace(study, tasks=tasks), panel, pages, chosen
                )
            else:
                made = launch(store, study.kind, tasks, panel, pages, study.data, chosen.name)
        except NothingToAskError:  # the next run must translate afresh, or it would end here too
            finish_runs(study.runs)
            raise
    # After any other refusal, the mended command does not pay for the translations again.
    finish_runs(study.runs)
    return made


def _scale_for(material: object, chosen: CampaignSettings) -> Scale:
    """Find the scale, and refuse settings that do not suit a test set or a suite."""
    if not isinstance(material, TestSet):
        if chosen.question or chosen.segments:
            raise TransectError("a suite brings its own questions, and `suite sample` shortens it.")
        if chosen.find_best:
            raise TransectError("`find_best` needs a test set: a suite's items are no sample.")
        if chosen.whole_documents:
            raise TransectError("`whole_documents` needs a test set: a suite has no documents.")
        return find_scale(chosen.scale or YES_NO.name)
    if chosen.outputs:
        raise TransectError("`outputs` goes with a suite. For a test set, name each system's file.")
    if chosen.whole_documents and not any(material.documents or ()):
        raise TransectError(
            "`whole_documents` needs to know each segment's document. Give it with `documents`."
        )
    return find_scale(chosen.scale or RATING.name)


def _tokenizer(language: str, tasks: Sequence[Task]) -> str:
    """Choose TER's tokeniser, and run it now, so that a missing extra does not stop a judge."""
    from transect.metrics.tokenizers import choose_tokenizer

    name = choose_tokenizer(None, language, [[task.output for task in tasks]]).name
    count_edits("a", "b", name)
    return name


def campaign_status(db: PathLike = DEFAULT_DATABASE, campaign: str | None = None) -> CampaignStatus:
    """Progress, agreement, disagreements and results. Name the campaign if there are several."""
    with open_store(db) as store:
        counts = tally(store, find_campaign(store, campaign))
        return CampaignStatus(counts, findings_of(store, counts))


@applies_file_options
def export_sheets(
    folder: PathLike,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    *,
    judges: Sequence[str] = (),
    format: str = "xlsx",
    overwrite: bool = False,
) -> list[sheets.Sheet]:
    """Write each judge's unanswered tasks as a spreadsheet: `xlsx`, `csv` or `tsv`."""
    with open_store(db) as store:
        found = find_campaign(store, campaign)
        return sheets.export_sheets(store, found, folder, f".{format}", judges)


@applies_file_options
def import_sheets(
    paths: PathLike | Sequence[PathLike],
    db: PathLike = DEFAULT_DATABASE,
    *,
    replace: bool = False,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> sheets.Imported:
    """Take in filled sheets, or folders of them: all their answers, or none."""
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        # Spreadsheet programs leave lock files beside a sheet that is open.
        inside = sorted(path.glob("[!.~]*")) if path.is_dir() else []
        files += [file for file in inside if file.suffix.lower() in TABLE_SUFFIXES] or [path]
    with open_store(db) as store:
        return sheets.import_sheets(store, files, replace)


@applies_file_options
def export_answers(
    path: PathLike,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    *,
    anonymous: bool = False,
    overwrite: bool = False,
) -> int:
    """Write every answer as a table, and return how many there are."""
    with open_store(db) as store:
        return export.export_answers(store, find_campaign(store, campaign), path, anonymous)


@applies_file_options
def export_scores(
    path: PathLike,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    *,
    overwrite: bool = False,
) -> int:
    """Write a test set's human scores for `--segment-scores`, and return how many there are."""
    from transect.studies.testset import segment_scores

    with open_store(db) as store:
        rows = segment_scores(store, tally(store, find_campaign(store, campaign)))
    write_table(path, ("system", "segment", "score"), rows)
    return len(rows)


@applies_file_options
def export_suite(
    path: PathLike,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    *,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> "WriteBack":
    """Add the outputs that people agree on to the suite at `path`, or to a new copy there."""
    from transect.studies.suite import write_judged_suite

    with open_store(db) as store:
        return write_judged_suite(store, find_campaign(store, campaign), path)


def judge_with_model(
    spec: str, db: PathLike = DEFAULT_DATABASE, campaign: str | None = None
) -> "Labelled":
    """Let `chat:URL#MODEL` answer a campaign's tasks. Its answers are reported apart."""
    from transect.judging.labelling import label_campaign

    with open_store(db) as store:
        return label_campaign(store, find_campaign(store, campaign), spec)


def renew_link(
    judge: str | None, db: PathLike = DEFAULT_DATABASE, campaign: str | None = None
) -> str:
    """The path of a new link for a judge, or with None for the owner. The old one stops working.

    A new name takes the place of a judge who has withdrawn.
    """
    with open_store(db) as store:
        found = find_campaign(store, campaign)
        if judge is None:
            return owner_path(issue_owner_token(store, found))
        return issue_link(store, found, judge).path


def renew_open_link(db: PathLike = DEFAULT_DATABASE, campaign: str | None = None) -> str:
    """The path of a new link that gives free places to whoever comes. Any old one stops working."""
    with open_store(db) as store:
        return open_enrolment(store, find_campaign(store, campaign))


def _without_reference(task: Task) -> Task:
    if not task.source:
        return task
    return replace(task, reference="", secret={**task.secret, "reference": task.reference})
