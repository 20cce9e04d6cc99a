"""`history`: how scores, errors and phenomena moved over the recorded runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.evaluation.history.records import DEFAULT_HISTORY, read_record, record_files
from transect.evaluation.history.result import History
from transect.evaluation.history.trends import follow_runs
from transect.report.numbers import in_prose
from transect.settings import Option, Settings, require_known, takes_settings


@dataclass(frozen=True)
class HistorySettings(Settings):
    testset: Annotated[Sequence[str], Option("Only this test set. Repeatable.", "NAME")] = ()
    system: Annotated[Sequence[str], Option("Only this system. Repeatable.", "NAME")] = ()
    last: Annotated[int | None, Option("Only so many of the latest runs.", "N", least=1)] = None


@takes_settings(HistorySettings)
def history(folder: PathLike = DEFAULT_HISTORY, **settings: Any) -> History:
    """Follow the runs that `evaluate(record=NAME)` kept, and find where something got worse."""
    require_known(settings, HistorySettings)
    chosen = HistorySettings(**settings)
    records = sorted(map(read_record, record_files(folder)), key=lambda record: record.recorded)
    _require_present(folder, "test set", chosen.testset, [each.testset for each in records])
    _require_present(folder, "system", chosen.system, [s.name for r in records for s in r.systems])
    if chosen.testset:
        records = [record for record in records if record.testset in chosen.testset]
    if chosen.system:
        kept = (
            replace(r, systems=[s for s in r.systems if s.name in chosen.system]) for r in records
        )
        records = [record for record in kept if record.systems]
    if not records:
        raise InputError(folder, "has no run of that system on that test set.")
    runs = list(dict.fromkeys(record.run for record in records))[-(chosen.last or 0) :]
    in_order = sorted((r for r in records if r.run in runs), key=lambda r: runs.index(r.run))
    return History(runs, follow_runs(in_order))


def _require_present(folder: PathLike, noun: str, wanted: Sequence[str], names: list[str]) -> None:
    if absent := [name for name in wanted if name not in names]:
        known = in_prose([name or "one with no name" for name in dict.fromkeys(names)], most=10)
        raise InputError(folder, f"has no {noun} {absent[0]}. It has {known}.")
