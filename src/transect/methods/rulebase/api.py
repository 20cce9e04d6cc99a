"""Price a pair's rules, follow its edits, and forecast its growth."""

import math
import os
import tempfile
from collections.abc import Collection, Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import TypeVar, cast

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, normalise, require_same_length
from transect.engine.collection import collection_relaxed
from transect.engine.rules import Engine, RuleNumber
from transect.errors import TransectError
from transect.methods.rulebase import blame as pricing
from transect.methods.rulebase.blame import Blame
from transect.methods.rulebase.changes import Changes, compare_versions
from transect.methods.rulebase.git import check_out
from transect.methods.rulebase.growth import Design, Growth, grow, growth_from_points
from transect.methods.rulebase.orders import Ordering, basic_rules
from transect.methods.rulebase.prediction import LEVEL, Question
from transect.methods.rulebase.sample import Sample
from transect.metrics.catalogue import MetricLike, open_metric

References = Sequence[str] | Sequence[Sequence[str]]
"""One reference translation, or several."""

Item = TypeVar("Item")

MONOLINGUAL = "monolingual"


@collection_relaxed()
def blame(
    pair: PathLike | Engine,
    segments: Sequence[str],
    references: References = (),
    *,
    sources: Sequence[PathLike] = (),
    direction: str | None = None,
    metric: MetricLike = "nist",
    tokenize: str | None = None,
    kinds: Collection[str] = (),
    monolingual: bool = False,
    false_discovery_rate: float = pricing.FALSE_DISCOVERY_RATE,
    pair_translations: int = pricing.PAIR_TRANSLATIONS,
    jobs: int = 1,
) -> Blame:
    """Give each rule its exact gain: the score with it against the score without it.

    `kinds` limits the rules priced. By default they are all but the `monolingual` ones.
    `pair_translations` is the work to spend on looking for interactions.
    """
    if not 0 < false_discovery_rate < 1:
        raise TransectError("the false discovery rate must lie between 0 and 1, as 0.05 does.")
    engine, priced = _engine_and_rules(pair, sources, direction, kinds, monolingual)
    return pricing.blame(
        engine,
        _sample(engine, segments, references, metric, tokenize),
        priced,
        false_discovery_rate=false_discovery_rate,
        pair_translations=pair_translations,
        jobs=jobs,
    )


@collection_relaxed()
def blame_since(
    pair: PathLike,
    revision: str,
    segments: Sequence[str],
    references: References = (),
    *,
    sources: Sequence[PathLike] = (),
    direction: str | None = None,
    metric: MetricLike = "nist",
    tokenize: str | None = None,
) -> Changes:
    """Say which rules added, changed or removed since a git revision moved which segments."""
    sources = _listed(sources)
    new = _engine(pair, sources, direction, monolingual=True)
    can_score = len(references) or not open_metric(metric).needs_references
    sample = _sample(new, segments, references, metric, tokenize) if can_score else None
    places = [Path(place) for place in (pair, *sources) if Path(place).exists()]
    with tempfile.TemporaryDirectory(prefix="transect-") as scratch:
        past = check_out(revision, places, new.rules, Path(scratch))
        try:
            old = _engine(past.copy_of(pair), [past.copy_of(s) for s in sources], direction, True)
            files = past.changed_files, past.not_compared(old.rules, places)
            return compare_versions(old, new, _segments(segments), sample, revision, *files)
        except TransectError as error:
            raise past.in_users_terms(error, new.rules) from None


@collection_relaxed()
def growth(
    pair: PathLike | Engine,
    segments: Sequence[str],
    references: References = (),
    *,
    sources: Sequence[PathLike] = (),
    direction: str | None = None,
    metric: MetricLike = "nist",
    tokenize: str | None = None,
    kinds: Collection[str] = (),
    monolingual: bool = False,
    basic: Collection[str] | None = None,
    basic_words: Collection[str] = (),
    basic_mark: str | None = None,
    steps: int | None = None,
    hold_out: int | None = None,
    order: str | None = None,
    frequency_text: Sequence[str] | None = None,
    orders: int = 0,
    more_rules: Sequence[float] = (),
    target: float | None = None,
    cost_per_rule: float | None = None,
    minutes_per_rule: float | None = None,
    level: float = LEVEL,
    seed: int = 0,
    jobs: int = 1,
) -> Growth:
    """Add a pair's advanced rules to its basic ones in equal steps; score, fit and forecast.

    `basic` lists the ids of the basic rules, and `basic_mark` is text that they hold. Either
    replaces the pair's own choice; the rules for `basic_words` are added to it. `order` is
    `history`, `frequency` or `random`, and `orders` is how many random ones to hold it against.
    """
    question = _question(more_rules, target, cost_per_rule, minutes_per_rule, level)
    if order not in (None, *Ordering):
        raise TransectError(f"unknown order {order!r}. Choose from {', '.join(Ordering)}.")
    if frequency_text is not None and order not in (None, Ordering.FREQUENCY):
        raise TransectError(f"text to count rules on is of no use in {order} order.")
    if (steps is not None and steps < 2) or min(hold_out or 0, orders) < 0:
        raise TransectError("growth needs 2 or more steps, and no count below 0.")
    engine, chosen = _engine_and_rules(pair, sources, direction, kinds, monolingual)
    sample = _sample(engine, segments, references, metric, tokenize)
    words = [normalise(word) for word in _listed(basic_words)]
    always_on = basic_rules(engine, None if basic is None else _listed(basic), words, basic_mark)
    if kinds and basic is None and basic_mark is None and chosen <= always_on:
        always_on = basic_rules(engine, (), words)
    design = Design(
        sorted(chosen - always_on),
        steps,
        hold_out,
        Ordering(order) if order else Ordering.FREQUENCY if frequency_text else None,
        None if frequency_text is None else _segments(frequency_text, "the text to count rules on"),
        orders,
        seed,
    )
    return grow(engine, sample, design, question, jobs)


def forecast_growth(
    points: Iterable[tuple[float, float]],
    *,
    name: str = "system",
    metric: str = "score",
    lower_is_better: bool = False,
    hold_out: int = 0,
    more_rules: Sequence[float] = (),
    target: float | None = None,
    cost_per_rule: float | None = None,
    minutes_per_rule: float | None = None,
    level: float = LEVEL,
) -> Growth:
    """Fit and forecast from any system's history of (size, score)."""
    question = _question(more_rules, target, cost_per_rule, minutes_per_rule, level)
    if hold_out < 0:
        raise TransectError("the number of points to hold out cannot be negative.")
    return growth_from_points(name, metric, points, hold_out, lower_is_better, question)


def _listed(items: Collection[Item]) -> list[Item]:
    """A lone name or number is a list of one, and never a list of its letters."""
    return cast(list[Item], [items] if isinstance(items, str | os.PathLike | Real) else [*items])


def _engine(
    pair: PathLike | Engine, sources: Sequence[PathLike], direction: str | None, monolingual: bool
) -> Engine:
    if not isinstance(pair, str | os.PathLike):
        return pair
    from transect.engine.pairs import load_pair

    return load_pair(pair, direction=direction, sources=sources, monolingual=monolingual)


def _segments(segments: Sequence[str], name: str = "the source") -> list[str]:
    if isinstance(segments, str | os.PathLike):
        raise TransectError(f"{name} must be a list of segments.")
    normalised = [normalise(segment) for segment in segments]
    if not any(map(str.strip, normalised)):
        raise TransectError(f"{name} has no text.")
    return normalised


def _sample(
    engine: Engine,
    segments: Sequence[str],
    references: References,
    metric: MetricLike,
    tokenize: str | None,
) -> Sample:
    is_one = len(references) and all(isinstance(each, str) for each in references)
    several = [references] if is_one else references
    columns = {"the source": _segments(segments)} | {
        f"reference {number}": _segments(each, f"reference {number}")  # type: ignore[arg-type]
        for number, each in enumerate(several, start=1)
    }
    require_same_length(columns)
    source, *targets = columns.values()
    source_language, target_language = engine.languages or (None, None)
    test_set = TestSet(
        sources=source,
        references=dict(zip(list(columns)[1:], targets, strict=True)),
        source_language=source_language,
        target_language=target_language,
    )
    return Sample(source, targets, open_metric(metric, tokenize).prepare(test_set))


def _engine_and_rules(
    pair: PathLike | Engine,
    sources: Sequence[PathLike],
    direction: str | None,
    kinds: Collection[str],
    monolingual: bool,
) -> tuple[Engine, frozenset[RuleNumber]]:
    kinds = _listed(kinds)
    engine = _engine(pair, _listed(sources), direction, monolingual or MONOLINGUAL in kinds)
    present = {rule.kind for rule in engine.rules}
    if not present:
        raise TransectError(
            f"{engine.name} is compiled, so its rules cannot be seen.\n"
            "Name the folder of its sources with --sources DIR."
        )
    wanted = set(kinds or present - {MONOLINGUAL}) | ({MONOLINGUAL} if monolingual else set())
    if absent := wanted - present:
        raise TransectError(
            f"{engine.name} has no {min(absent)} rules. Its kinds: {', '.join(sorted(present))}."
        )
    return engine, frozenset(n for n, rule in enumerate(engine.rules) if rule.kind in wanted)


def _question(
    more_rules: Sequence[float],
    target: float | None,
    cost: float | None,
    minutes: float | None,
    level: float,
) -> Question:
    more_rules = _listed(more_rules)
    if not 0 < level < 1:
        raise TransectError("the band's level must lie between 0 and 1, as 0.99 does.")
    if not all(0 <= amount < math.inf for amount in (*more_rules, cost or 0, minutes or 0)):
        raise TransectError("numbers of rules, costs and times must be finite and not negative.")
    if target is None and (cost, minutes) != (None, None):
        raise TransectError("a cost or time for each rule needs a score to aim for: give --target.")
    if not math.isfinite(target or 0):
        raise TransectError("the target must be a finite score.")
    return Question(more_rules, target, cost, minutes, level)
