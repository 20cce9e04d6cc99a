"""Starting a campaign that spends its judgments on the systems that may still be the best."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import numpy as np

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError
from transect.judging.assignment import add_attention_checks
from transect.judging.campaigns import NewCampaign, Plan, Settings, create_campaign, find_campaign
from transect.judging.dealing import Dealer, RacePlan
from transect.judging.enrolment import open_enrolment
from transect.judging.planning import Panel
from transect.judging.scales import SCALES, score_factor
from transect.judging.store import Store
from transect.judging.tasks import Task, merge_identical
from transect.metrics.catalogue import prepare_metric
from transect.stats.sequential import Floats
from transect.studies.kinds import Study
from transect.studies.settings import CampaignSettings

_SEGMENTS_FOR_HINTS = 1000


def launch_race(
    store: Store,
    test_set: TestSet,
    study: Study,
    panel: Panel,
    pages: Settings,
    settings: CampaignSettings,
) -> NewCampaign:
    """Store the campaign, and deal each place its first unit."""
    tasks, cells = merge_identical(study.tasks), study.data["cells"]
    rng, places, budget = random.Random(panel.seed), len(panel.names), settings.budget or 0
    segments = _units(tasks, cells)
    rng.shuffle(segments)
    units = [list(zip(*(cells[row] for row in rows), strict=True)) for rows in segments]
    costs = [len(set(unit)) * len(unit[0]) for unit in units if len(set(unit)) > 1]
    require_a_race(len(study.runs), costs, budget, places)
    passes = panel.per_task or places
    if len(costs) * passes < places:
        raise TransectError(f"there is work for only {len(costs) * passes} of the {places} judges.")
    worst, best = SCALES[tasks[0].scale].bounds
    require_margin_within(settings.margin, abs(best - worst) * score_factor(tasks[0].scale))

    real, checks = len(tasks), []
    for _ in range(places):
        first = len(tasks)
        pool, drawn = tasks[:real], [[rng.randrange(real)] for _ in range(panel.checks)]
        add_attention_checks(pool, [drawn], panel.checks, rng)
        tasks += pool[real:]
        checks.append(range(first, len(tasks)))
    hints = metric_hints(test_set, {run.name: run.outputs for run in study.runs})
    race = RacePlan(
        *(units, segments, hints.tolist(), budget, settings.margin, passes),
        *(list(map(list, checks)), panel.side_by_side, panel.open_link, panel.seed),
    )
    share = min(budget, sum(costs) * passes) // places + panel.checks
    data = {**study.data, "race": asdict(race)}
    plan = Plan(study.kind, tasks, [()] * places, data, replace(pages, share=share))
    made = create_campaign(
        *(store, plan, () if panel.open_link else panel.names, settings.name),
        fill=lambda connection, campaign: Dealer(connection, campaign.id).begin(connection),
    )
    if panel.open_link:
        return replace(made, open_path=open_enrolment(store, find_campaign(store, made.name)))
    return replace(made, links=[replace(link, tasks=share) for link in made.links])


def _units(tasks: Sequence[Task], cells: Sequence[Sequence[int]]) -> list[list[int]]:
    """Group the rows by document, or take each alone. What recurs is asked about only once."""
    units: dict[str, dict[int, int]] = {}
    for row, (first, *_) in enumerate(cells):
        extra = tasks[first].extra
        name = extra["document"]["source"] if "document" in extra else tasks[first].item
        units.setdefault(name, {}).setdefault(extra.get("line", 0), row)
    return [list(lines.values()) for lines in units.values()]


def require_a_race(systems: int, costs: Sequence[int], budget: int, judges: int = 1) -> None:
    """`costs` are those of the units on which the systems differ."""
    if systems < 2:
        raise TransectError("finding the best needs two systems or more.")
    if not costs:
        raise TransectError("the systems' outputs are all equal, so there is nothing to ask.")
    if budget < (least := max(costs) * judges):
        raise TransectError(
            f"a `budget` of {budget:,} is too small: to show every judge all the systems once "
            f"takes up to {least:,} judgments."
        )


def require_margin_within(margin: float, span: float) -> None:
    if margin >= span:
        raise TransectError(f"`margin` is in points of the scale, so it must be below {span:g}.")


def metric_hints(test_set: TestSet, outputs: Mapping[str, Segments]) -> Floats:
    """Each system's chrF as a standard score, or zeros where there is no reference."""
    if not test_set.references:
        return np.zeros(len(outputs))
    step = -(-len(test_set) // _SEGMENTS_FOR_HINTS)
    chrf = prepare_metric("chrf", [each[::step] for each in test_set.references.values()])
    rows = chrf.system_statistics({name: texts[::step] for name, texts in outputs.items()})
    scores = chrf.score(rows.sum(axis=0))
    return np.asarray((scores - scores.mean()) / (scores.std() or 1))
