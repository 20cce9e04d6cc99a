"""Price a pair's rules, follow its edits, and forecast its growth."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, normalise, require_same_length
from transect.corpus.values import segments_of
from transect.engine.collection import collection_relaxed
from transect.engine.pairs import load_pair
from transect.engine.rules import Engine, PartlyRead, RuleNumber
from transect.engine.semantic.statements import LEVELS
from transect.errors import TransectError
from transect.methods.rulebase.blame import price_rules
from transect.methods.rulebase.blame_result import Blame
from transect.methods.rulebase.changes import compare_versions
from transect.methods.rulebase.changes_result import Changes
from transect.methods.rulebase.growth import grow, growth_from_points
from transect.methods.rulebase.growth_result import Growth
from transect.methods.rulebase.orders import basic_rules
from transect.methods.rulebase.past_pair import pair_at
from transect.methods.rulebase.sample import Sample
from transect.methods.rulebase.settings import (
    DEFAULT_METRIC,
    BlameSettings,
    ForecastSettings,
    GrowthSettings,
    PairSettings,
    RuleSettings,
)
from transect.metrics.catalogue import open_metric
from transect.settings import split_settings, takes_settings

References = Sequence[str] | Sequence[Sequence[str]]
"""One reference translation, or several."""

MONOLINGUAL = "monolingual"


@takes_settings(BlameSettings)
@collection_relaxed()
def blame(
    pair: PathLike | Engine, segments: Sequence[str], references: References = (), **settings: Any
) -> Blame:
    """Give each rule its exact gain: the score with it against the score without it."""
    chosen = BlameSettings(**settings)
    engine, priced = _engine_and_rules(pair, chosen)
    sample = _sample(engine, segments, references, chosen)
    return Blame(**vars(price_rules(engine, sample, priced, chosen)))


@takes_settings(PairSettings)
@collection_relaxed()
def blame_since(
    pair: PathLike,
    revision: str,
    segments: Sequence[str],
    references: References = (),
    **settings: Any,
) -> Changes:
    """Say which rules added, changed or removed since a git revision moved which segments."""
    chosen = PairSettings(**settings)
    new = _engine(pair, chosen, monolingual=True)
    can_score = len(references) or not open_metric(chosen.metric or DEFAULT_METRIC).needs_references
    sample = _sample(new, segments, references, chosen) if can_score else None
    unread = new.unread_files() if isinstance(new, PartlyRead) else {}
    with pair_at(revision, pair, new, chosen) as (old, past, places):
        not_compared = past.not_compared(old.rules, places)
        unseen = past.changed_unseen(new.rules, not_compared, unread)
        files = past.changed_files, sorted({*not_compared, *unseen}), unseen
        return compare_versions(old, new, _segments(segments), sample, revision, *files)


@takes_settings(GrowthSettings, ForecastSettings)
@collection_relaxed()
def growth(
    pair: PathLike | Engine, segments: Sequence[str], references: References = (), **settings: Any
) -> Growth:
    """Add a pair's advanced rules to its basic ones in equal steps; score, fit and forecast.

    `basic` or `basic_mark` replaces the pair's own choice of basic rules.
    """
    chosen, question = split_settings(settings, GrowthSettings, ForecastSettings)
    if chosen.frequency_text is not None:
        counted = _segments(chosen.frequency_text, "`frequency_text`")
        chosen = replace(chosen, frequency_text=counted, order="frequency")
    engine, switched = _engine_and_rules(pair, chosen)
    sample = _sample(engine, segments, references, chosen)
    words = [normalise(word) for word in chosen.basic_words]
    ids = [chosen.basic] if isinstance(chosen.basic, str) else chosen.basic
    always_on = basic_rules(engine, ids, words, chosen.basic_mark)
    if chosen.kinds and ids is None and chosen.basic_mark is None and switched <= always_on:
        always_on = basic_rules(engine, (), words)
    return Growth(**vars(grow(engine, sample, sorted(switched - always_on), chosen, question)))


@takes_settings(ForecastSettings)
def forecast_growth(
    points: Iterable[tuple[float, float]],
    *,
    name: str = "system",
    metric: str = "score",
    lower_is_better: bool = False,
    unit: str = "rule",
    **settings: Any,
) -> Growth:
    """Fit and forecast from any system's history of (size, score). Sizes count `unit`s."""
    question = ForecastSettings(**settings)
    return Growth(**vars(growth_from_points(name, metric, points, lower_is_better, question, unit)))


def _engine(pair: PathLike | Engine, settings: PairSettings, monolingual: bool) -> Engine:
    if not isinstance(pair, str | os.PathLike):
        return pair
    return load_pair(
        pair,
        direction=settings.direction,
        sources=settings.sources,
        monolingual=monolingual,
        prefer=settings.prefer,
    )


def _segments(segments: Any, name: str = "the source", blanks: bool = False) -> list[str]:
    normalised = segments_of(segments, name, blanks)
    if not any(map(str.strip, normalised)):
        raise TransectError(f"{name} has no text.")
    return normalised


def _sample(
    engine: Engine, segments: Sequence[str], references: References, settings: PairSettings
) -> Sample:
    metric = open_metric(settings.metric or DEFAULT_METRIC, settings.tokenize)
    if metric.needs_references and not len(references):
        raise TransectError("a score needs a reference translation. Give it with `references`.")
    is_one = any(isinstance(each, str) for each in references)
    columns = {
        f"reference {number}": _segments(each, f"reference {number}", blanks=True)
        for number, each in enumerate([references] if is_one else references, start=1)
    }
    source = _segments(segments)
    require_same_length({"the source": source, **columns})
    source_language, target_language = engine.languages or (None, None)
    test_set = TestSet(
        sources=source,
        references=columns,
        source_language=source_language,
        target_language=target_language,
    )
    return Sample(source, list(columns.values()), metric.prepare(test_set))


def _engine_and_rules(
    pair: PathLike | Engine, settings: RuleSettings
) -> tuple[Engine, frozenset[RuleNumber]]:
    kinds, monolingual = settings.kinds, settings.monolingual
    engine = _engine(pair, settings, monolingual or MONOLINGUAL in kinds)
    present = {rule.kind for rule in engine.rules}
    if not present:
        raise TransectError(
            f"{engine.name} is compiled, so its rules cannot be seen.\n"
            "Name the folder of its sources with `sources`."
        )
    levels = {rule.stage for rule in engine.rules}.intersection(LEVELS) - present
    wanted = set(kinds or present - {MONOLINGUAL}) | ({MONOLINGUAL} if monolingual else set())
    if absent := wanted - present - levels:
        names = ", ".join([*sorted(present), *sorted(levels, key=LEVELS.index)])
        raise TransectError(f"{engine.name} has no {min(absent)} rules. Its kinds: {names}.")
    levels &= wanted
    return engine, frozenset(
        n for n, rule in enumerate(engine.rules) if rule.kind in wanted or rule.stage in levels
    )
