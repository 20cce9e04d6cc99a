"""Gap-filling studies: planning, making and scoring them."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, display_name
from transect.corpus.values import Columns, Texts
from transect.errors import TransectError
from transect.given_test_set import make_test_set
from transect.judging.defaults import DEFAULT_DATABASE
from transect.methods.gisting.conditions import (
    cross,
    parse_share,
)
from transect.methods.gisting.settings import PowerSettings, ScoreSettings, StudySettings
from transect.settings import takes_settings

if TYPE_CHECKING:
    from transect.judging.labelling import Labelled
    from transect.judging.sheets import Sheet
    from transect.methods.gisting.power import Power
    from transect.methods.gisting.result import GistResult
    from transect.methods.gisting.study import Study
    from transect.studies.new_gist_study import NewStudy
    from transect.systems.opening import SystemLike
    from transect.systems.options import SystemOptions

_RUNS_FOR_A_GLANCE = 100


@takes_settings(StudySettings)
@applies_file_options
def make_gist_study(
    systems: "Iterable[SystemLike] | Mapping[str, SystemLike]",
    references: Columns | TestSet,
    *,
    sources: Texts | None = None,
    langs: str | None = None,
    db: PathLike = DEFAULT_DATABASE,
    instructions: str = "",
    consent: str = "",
    completion_code: str = "",
    interface: str = "en",
    options: "SystemOptions | None" = None,
    folder: PathLike | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> "NewStudy":
    """Draw sentences, blank words, translate, and store the study. The result holds the links.

    `systems` and `references` are as for `evaluate`.
    """
    from transect.judging.campaigns import Settings, create_campaign, list_campaigns
    from transect.judging.enrolment import open_enrolment
    from transect.judging.interface import interface_words
    from transect.judging.planning import Panel
    from transect.judging.store import open_store
    from transect.language.codes import html_language
    from transect.methods.gisting.making import make_study, source_sample
    from transect.studies.new_gist_study import NewStudy
    from transect.systems.opening import open_with_own

    interface_words(interface)  # every refusal comes before any translation is paid for
    chosen = StudySettings(**settings)
    name, informants = chosen.name, chosen.informants
    names = [] if informants is None or isinstance(informants, int) else Panel(informants).names
    test_set = references
    if not isinstance(test_set, TestSet) or sources is not None or langs:
        test_set = make_test_set(references, sources, None, None, langs)
    opened = open_with_own(systems, options, test_set)
    of_pairs = [system.engine.languages for system in opened if system.engine is not None]
    known = [test_set.langs, options.languages if options else None, *of_pairs]
    source, target = next(filter(None, known), ("", test_set.target_language or ""))
    test_set = replace(test_set, target_language=target)

    with open_store(db, create=True) as store:
        if any(campaign.name == name for campaign in list_campaigns(store)):
            raise TransectError(f"{store.name} already has a campaign named {name!r}.")
        study = make_study(test_set, opened, chosen, folder)
        pages = Settings(
            *(instructions, consent, completion_code, interface),
            source_language=html_language(source),
            target_language=html_language(target or study.design.target_language),
            source_sample=source_sample(test_set.sources or (), study),
        )
        detectable = _detectable(study)
        made = create_campaign(store, study.plan(pages), names, name)
        (campaign,) = (each for each in list_campaigns(store) if each.name == made.name)
        return NewStudy(study, made, None if names else open_enrolment(store, campaign), detectable)


def _detectable(study: "Study") -> float:
    from transect.methods.gisting.power import MOST_INFORMANTS, Scenario, detectable_difference

    design, densities = study.design, study.densities
    arms = len(design.conditions) // len(densities)
    if min(arms, design.problems, design.informants) < 2 or design.informants > MOST_INFORMANTS:
        return math.nan
    gaps = sum(density.gaps for density in densities) / len(densities) / len(study.sentences)
    sizes = design.problems, len(study.sentences), arms, len(densities)
    scenario = Scenario(*sizes, gaps, runs=_RUNS_FOR_A_GLANCE, seed=design.seed)
    return detectable_difference(scenario, design.informants)


@takes_settings(ScoreSettings)
@applies_file_options
def score_gist(
    answers: PathLike | None = None,
    *,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    out: PathLike | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    overwrite: bool = False,
    **settings: Any,
) -> "GistResult":
    """Score a table of answers, or else a study in `db`. With `out`, write the report there.

    `synonyms` is a table, or (key, answer) pairs.
    """
    from transect.judging.gaps import typed_word
    from transect.methods.gisting.answers import read_answers
    from transect.methods.gisting.correlations import read_ratings
    from transect.methods.gisting.result import GistResult
    from transect.methods.gisting.synonyms import Synonym, read_synonyms

    chosen = ScoreSettings(**settings)
    synonyms, ratings, left_out, seed = (
        chosen.synonyms,
        chosen.ratings,
        chosen.leave_out,
        chosen.seed,
    )
    if answers and campaign:
        raise TransectError("give either a table of answers or `campaign`.")
    if isinstance(synonyms, str | os.PathLike):
        accepted = read_synonyms(synonyms)
    else:
        accepted = {Synonym(typed_word(key), typed_word(answer)) for key, answer in synonyms or ()}
    rated = {Path(ratings).stem: read_ratings(ratings)} if ratings else {}
    if answers is not None:
        given = read_answers(answers).without(left_out)
        result = GistResult.of(Path(display_name(answers)).name, given, accepted, rated, seed=seed)
    else:
        from transect.judging.store import open_store
        from transect.studies.gisting import find_study, stored_result

        with open_store(db) as store:
            found = find_study(store, campaign)
            result = stored_result(
                store, found, accepted, rated, left_out, chosen.keep_source_readers, seed
            )
    if not result.groups:
        from transect.methods.gisting.findings import caveats

        raise TransectError(
            "\n".join([f"{result.name} has no answers to score.", *caveats(result.answers, 0)])
        )
    for measure in rated:
        if not any(c.measure == measure for scores in result.groups for c in scores.correlations):
            raise TransectError(
                f"{ratings} rates fewer than five of the sentences answered with the MT hint.\n"
                "Its `problem` and `system` columns must be written as in the answers."
            )
    if out is not None:
        result.write_folder(out)
    return result


@takes_settings(PowerSettings)
@applies_file_options
def gist_power(
    difference: str | float,
    *,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> "Power":
    """How many informants it takes to find a difference between two hints or systems."""
    from transect.methods.gisting.answers import read_answers
    from transect.methods.gisting.assignment import default_problems
    from transect.methods.gisting.outcomes import mark
    from transect.methods.gisting.power import Scenario, informants_needed, measure_variation

    chosen = PowerSettings(**settings)
    arms = len(cross(list(chosen.hints), [str(n) for n in range(chosen.systems)], [1]))
    densities = len(chosen.densities)
    problems = chosen.problems or default_problems(arms * densities, chosen.sentences)
    sizes = problems, chosen.sentences or problems, arms, densities, chosen.gaps_per_problem
    start = parse_share(chosen.baseline, "a baseline")
    scenario = Scenario(*sizes, start, runs=chosen.runs, seed=chosen.seed)
    if (pilot := chosen.pilot) is not None:
        people = [p for p in read_answers(pilot).problems if not p.by_model]
        if len({p.informant for p in people}) <= len({p.condition for p in people}):
            raise TransectError(f"{pilot}: a pilot needs more people than it has conditions.")
        scenario = replace(scenario, variation=measure_variation(mark(people, set())))
    shares = parse_share(difference, "a difference"), parse_share(chosen.power, "a power")
    return informants_needed(scenario, *shares)


@applies_file_options
def gist_sheets(
    folder: PathLike,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    *,
    informants: int | None = None,
    format: str = "xlsx",
    overwrite: bool = False,
) -> "list[Sheet]":
    """Write a spreadsheet for each informant who works offline, and `print.html` for paper.

    They take that many free places, or all of them. With none free, the sheets are those of the
    informants already seated. `import_sheets` takes the answers back.
    """
    from transect.corpus.output import write_text
    from transect.judging.enrolment import reserving
    from transect.judging.sheets import export_sheets, unanswered_tasks
    from transect.judging.store import open_store
    from transect.studies.gisting import find_study
    from transect.studies.printable_sheets import printable_sheets

    with open_store(db) as store:
        found = find_study(store, campaign)
        with reserving(store, found, informants) as names:
            sheets = export_sheets(store, found, folder, f".{format}", names)
            tasks = {sheet.judge: unanswered_tasks(store, found, sheet.judge) for sheet in sheets}
            write_text(Path(folder, "print.html"), printable_sheets(tasks, found.settings))
    return sheets


def pilot_gist(
    spec: str, db: PathLike = DEFAULT_DATABASE, campaign: str | None = None
) -> "Labelled":
    """Let `chat:URL#MODEL` fill every problem. It takes no place, and is scored apart."""
    from transect.judging.labelling import label_campaign
    from transect.judging.store import open_store
    from transect.studies.gisting import find_study

    with open_store(db) as store:
        return label_campaign(store, find_study(store, campaign), spec)


def renew_gist_link(
    db: PathLike = DEFAULT_DATABASE, campaign: str | None = None, *, close: bool = False
) -> str | None:
    """The path of a new open link, or none with `close`. Those already enrolled can go on."""
    from transect.judging.enrolment import close_enrolment, open_enrolment
    from transect.judging.store import open_store
    from transect.studies.gisting import find_study

    with open_store(db) as store:
        found = find_study(store, campaign)
        if not close:
            return open_enrolment(store, found)
        close_enrolment(store, found)
    return None
