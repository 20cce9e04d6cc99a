"""Gap-filling studies: planning, making and scoring them."""

import math
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, display_name, read_text
from transect.corpus.values import Columns, Texts, make_test_set
from transect.errors import TransectError
from transect.judging.defaults import DEFAULT_DATABASE
from transect.methods.gisting.conditions import (
    HINTS,
    cross,
    parse_densities,
    parse_hints,
    parse_share,
)

if TYPE_CHECKING:
    from transect.judging.labelling import Labelled
    from transect.judging.sheets import Sheet
    from transect.methods.gisting.power import Power
    from transect.methods.gisting.study import Study
    from transect.report.gisting.results import GistResult, NewStudy
    from transect.systems.opening import SystemLike
    from transect.systems.options import SystemOptions

Shares = str | float | Iterable[str | float]
_RUNS_FOR_A_GLANCE = 100


@applies_file_options
def make_gist_study(
    systems: "Iterable[SystemLike] | Mapping[str, SystemLike]",
    references: Columns | TestSet,
    *,
    sources: Texts | None = None,
    langs: str | None = None,
    db: PathLike = DEFAULT_DATABASE,
    name: str | None = None,
    informants: int | Sequence[str] | None = None,
    problems: int | None = None,
    sentences: int | None = None,
    hints: str | Iterable[str] = HINTS,
    density: Shares = 0.2,
    gaps: str = "random",
    non_adjacent: bool = False,
    parser: str | None = None,
    analyser: str | None = None,
    stop_words: PathLike | Iterable[str] | None = None,
    instructions: str = "",
    consent: str = "",
    completion_code: str = "",
    interface: str = "en",
    seed: int = 0,
    options: "SystemOptions | None" = None,
    folder: PathLike | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> "NewStudy":
    """Draw sentences, blank words, translate, and store the study. The result holds the links.

    `systems` and `references` are as for `evaluate`, and the rest are the options of `transect
    gist make`. A number of `informants` gives one open link, and names give private ones.
    """
    from transect.judging.campaigns import Settings, create_campaign, list_campaigns
    from transect.judging.enrolment import open_enrolment
    from transect.judging.interface import interface_words
    from transect.judging.planning import Panel
    from transect.judging.store import open_store
    from transect.language.codes import html_language
    from transect.methods.gisting.making import Recipe, make_study, source_sample
    from transect.report.gisting.results import NewStudy
    from transect.systems.opening import open_with_own

    interface_words(interface)  # every refusal comes before any translation is paid for
    names = [] if informants is None or isinstance(informants, int) else Panel(informants).names
    if isinstance(stop_words, str | os.PathLike):
        stop_words = read_text(stop_words).split()
    recipe = Recipe(
        informants if isinstance(informants, int) else len(names) or None,
        *(problems, sentences, parse_hints(hints), parse_densities(density), gaps, non_adjacent),
        *(parser, analyser, None if stop_words is None else list(stop_words), seed),
    )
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
        study = make_study(test_set, opened, recipe, folder)
        settings = Settings(
            *(instructions, consent, completion_code, interface),
            source_language=html_language(source),
            target_language=html_language(target or study.design.target_language),
            source_sample=source_sample(test_set.sources or (), study),
        )
        detectable = _detectable(study)
        made = create_campaign(store, study.plan(settings), names, name)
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


@applies_file_options
def score_gist(
    answers: PathLike | None = None,
    *,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    synonyms: PathLike | Iterable[tuple[str, str]] | None = None,
    ratings: PathLike | None = None,
    leave_out: Collection[str] = (),
    keep_source_readers: bool = False,
    out: PathLike | None = None,
    seed: int = 0,
    encoding: PerFile = None,
    sheet: PerFile = None,
    overwrite: bool = False,
) -> "GistResult":
    """Score a table of answers, or else a study in `db`. With `out`, write the report there.

    `synonyms` is a table, or (key, answer) pairs.
    """
    from transect.judging.gaps import typed_word
    from transect.methods.gisting.answers import read_answers
    from transect.methods.gisting.correlations import read_ratings
    from transect.methods.gisting.synonyms import Synonym, read_synonyms
    from transect.report.gisting.results import GistResult

    if isinstance(synonyms, str | os.PathLike):
        accepted = read_synonyms(synonyms)
    else:
        accepted = {Synonym(typed_word(key), typed_word(answer)) for key, answer in synonyms or ()}
    rated = {Path(ratings).stem: read_ratings(ratings)} if ratings else {}
    left_out = [leave_out] if isinstance(leave_out, str) else leave_out
    if answers is not None:
        given = read_answers(answers).without(left_out)
        result = GistResult.of(Path(display_name(answers)).name, given, accepted, rated, seed=seed)
    else:
        from transect.judging.store import open_store
        from transect.studies.gisting import find_study, stored_result

        with open_store(db) as store:
            found = find_study(store, campaign)
            result = stored_result(
                store, found, accepted, rated, left_out, keep_source_readers, seed
            )
    if not result.groups:
        from transect.report.gisting.findings import caveats

        raise TransectError(
            "\n".join([f"{result.name} has no answers to score.", *caveats(result)])
        )
    for measure in rated:
        if not any(c.measure == measure for scores in result.groups for c in scores.correlations):
            raise TransectError(
                f"{ratings} rates fewer than five of the sentences answered with the MT hint.\n"
                "Its `problem` and `system` columns must be written as in the answers."
            )
    if out is not None:
        from transect.report.gisting.page import write_gist_report

        write_gist_report(result, out)
    return result


@applies_file_options
def gist_power(
    difference: str | float,
    *,
    power: str | float = 0.8,
    baseline: str | float = 0.4,
    systems: int = 1,
    hints: str | Iterable[str] = HINTS,
    density: Shares = 0.2,
    problems: int | None = None,
    sentences: int | None = None,
    gaps_per_problem: float = 2.5,
    pilot: PathLike | None = None,
    runs: int = 1000,
    seed: int = 0,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> "Power":
    """How many informants it takes to find a difference between two hints or systems.

    `pilot` is a table of earlier answers, whose variation then replaces the default.
    """
    from transect.methods.gisting.answers import read_answers
    from transect.methods.gisting.assignment import default_problems
    from transect.methods.gisting.outcomes import mark
    from transect.methods.gisting.power import Scenario, informants_needed, measure_variation

    arms = len(cross(parse_hints(hints), [str(n) for n in range(systems)], [1]))
    densities = len(parse_densities(density))
    problems = problems or default_problems(arms * densities, sentences)
    sizes = problems, sentences or problems, arms, densities
    start = parse_share(baseline, "a baseline")
    scenario = Scenario(*sizes, gaps_per_problem, start, runs=runs, seed=seed)
    if pilot is not None:
        people = [p for p in read_answers(pilot).problems if not p.by_model]
        if len({p.informant for p in people}) <= len({p.condition for p in people}):
            raise TransectError(f"{pilot}: a pilot needs more people than it has conditions.")
        scenario = replace(scenario, variation=measure_variation(mark(people, set())))
    shares = parse_share(difference, "a difference"), parse_share(power, "a power")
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
    from transect.report.gisting.printable import printable_sheets
    from transect.studies.gisting import find_study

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
