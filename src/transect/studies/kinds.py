"""The kinds of campaign. Each module makes tasks, and has `findings(store, tally, withheld)`."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from transect.errors import TransectError
from transect.judging.campaigns import Campaign, read_study
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.judging.tasks import Task
from transect.report.result import Result
from transect.systems.results import SystemRun


@dataclass(frozen=True)
class Study:
    kind: str
    """The name of its module here."""
    tasks: Sequence[Task]
    data: Mapping[str, Any]
    languages: tuple[str, str]
    runs: Sequence[SystemRun] = ()
    """Still open to resuming, in case the campaign is refused."""


def findings_of(store: Store, tally: Tally, withheld: Set[str] = frozenset()) -> Result | None:
    """Get a campaign's results from the module of its kind, or None if there are none yet.

    They say nothing of the `withheld` items that could tell which system made an output.
    """
    kind = tally.campaign.kind
    if not kind.isidentifier() or not find_spec(module := f"{__package__}.{kind}"):
        return None
    found: Result | None = import_module(module).findings(store, tally, withheld)
    return found


def stored_study(store: Store, campaign: Campaign, kind: str, version: int) -> Mapping[str, Any]:
    if campaign.kind != kind:
        raise TransectError(f"{campaign.name} was not made from a {kind}.")
    study = read_study(store, campaign)
    if study["version"] > version:
        raise TransectError(f"{campaign.name} was made by a later release. Upgrade Transect.")
    return study
