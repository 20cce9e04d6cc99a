"""Creating a campaign from tasks: skip what is already answered, and share out the rest."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from transect.errors import TransectError
from transect.judging.assignment import Unit, add_attention_checks, assign_pages, group_into_units
from transect.judging.campaigns import (
    NewCampaign,
    Plan,
    Settings,
    create_campaign,
    find_campaign,
    require_distinct_names,
)
from transect.judging.enrolment import open_enrolment
from transect.judging.records import judged_keys
from transect.judging.store import Store
from transect.judging.tasks import Task, merge_identical

_UNITS_FOR_A_BRIDGE = 4
_FEWEST_BRIDGES = 10


class NothingToAskError(TransectError):
    def __str__(self) -> str:
        return (
            "there is nothing to ask: every output is decided, or has been judged already.\n"
            "Settle disagreements on the owner's page, or pass `ask_again=True`."
        )


@dataclass(frozen=True)
class Panel:
    """Who judges, and how much."""

    judges: int | Sequence[str] = 1
    """How many, or their names."""
    per_task: int | None = None
    """Judges for each task. The default is two, where there are two."""
    checks: int = 0
    """Attention checks for each judge."""
    ask_again: bool = False
    seed: int = 0
    open_link: bool = False
    """The judges are not known yet, and take their places through one link."""
    side_by_side: int = 1
    """The most translations of one source that a page shows."""

    def __post_init__(self) -> None:
        names = self.names
        if not names or not all(name.strip() and name.isprintable() for name in names):
            raise TransectError("a campaign needs at least one judge, and each judge a name.")
        require_distinct_names(names)
        if self.checks < 0:
            raise TransectError(f"the number of checks must be 0 or more, not {self.checks}.")
        if self.side_by_side < 1:
            raise TransectError(f"side_by_side must be 1 or more, not {self.side_by_side}.")
        if self.open_link and not isinstance(self.judges, int):
            raise TransectError("with an open link, give the number of judges, not their names.")
        if self.per_task is not None and not 1 <= self.per_task <= len(names):
            raise TransectError(
                f"{self.per_task} judges cannot take each task: the campaign has {len(names)}."
            )

    @property
    def names(self) -> list[str]:
        if isinstance(self.judges, int):
            return [f"judge-{number + 1}" for number in range(self.judges)]
        return [self.judges] if isinstance(self.judges, str) else list(self.judges)


def launch(
    store: Store,
    kind: str,
    tasks: Sequence[Task],
    panel: Panel,
    settings: Settings,
    study: Mapping[str, Any],
    name: str | None = None,
) -> NewCampaign:
    """Make a campaign of tasks on one scale. It holds `merge_identical(tasks)`, in that order."""
    distinct = merge_identical(tasks)
    known = judged_keys(store, distinct[0].scale) if distinct and not panel.ask_again else ()
    wanted = _unanswered(distinct, known, panel.side_by_side > 1)
    if not wanted:
        raise NothingToAskError

    names, rng = panel.names, random.Random(panel.seed)
    if known and kind == "testset":
        by_others = set(known) - judged_keys(store, distinct[0].scale, names)
        wanted = _with_bridges(distinct, wanted, by_others, rng)
    per_task = panel.per_task or min(2, len(names))
    places = assign_pages(wanted, len(names), per_task, rng, panel.side_by_side)
    if not all(places):
        raise TransectError(
            f"there is work for only {sum(map(bool, places))} of the {len(names)} judges. "
            "Ask fewer, or raise `per_task`."
        )
    add_attention_checks(distinct, places, panel.checks, rng, panel.side_by_side > 1)
    plan = Plan(kind, distinct, places, study, settings)
    if not panel.open_link:
        return create_campaign(store, plan, names, name)
    made = create_campaign(store, plan, (), name)
    return replace(made, open_path=open_enrolment(store, find_campaign(store, made.name)))


def _unanswered(tasks: Sequence[Task], known: Collection[bytes], together: bool) -> list[Unit]:
    """List what is still to be judged. A document is asked whole, and so is a comparison."""
    units: list[Unit] = []
    for unit in group_into_units(tasks, range(len(tasks))):
        new = [own for own in unit if not known or any(tasks[n].key not in known for n in own)]
        if new:
            units.append(unit if together else new)
    return units


def _with_bridges(
    tasks: Sequence[Task], wanted: Sequence[Unit], by_others: Collection[bytes], rng: random.Random
) -> list[Unit]:
    """Ask again some outputs that other people judged, which shows who is the stricter.

    Without them, a new system's strict judge could not be told from a poor system.
    """
    units, bridges = list(wanted), []
    place = {own[0]: at for at, unit in enumerate(wanted) for own in unit}
    for unit in group_into_units(tasks, range(len(tasks))):
        asked = [place[own[0]] for own in unit if own[0] in place]
        old = [own for own in unit if own[0] not in place and tasks[own[0]].key in by_others]
        if asked and old:
            bridges.append((asked[0], rng.choice(old)))
    if len(bridges) >= _FEWEST_BRIDGES * _UNITS_FOR_A_BRIDGE:
        for at, own in rng.sample(bridges, len(bridges) // _UNITS_FOR_A_BRIDGE):
            units[at] = [*units[at], own]
    return units
