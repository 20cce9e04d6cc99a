"""People's ratings as part of an evaluation, where the store has a campaign on its outputs."""

from dataclasses import dataclass

from transect.method import Context, Measure, Method
from transect.report.result import Result
from transect.settings import Database, Settings


@dataclass(frozen=True)
class PeopleSettings(Settings):
    db: Database = None


def _plan(context: Context, settings: PeopleSettings) -> Measure | None:
    if (db := settings.db) is None or context.test_set.sources is None:
        return None

    def measure() -> Result | None:
        from transect.studies.stored_ratings import stored_ratings

        return stored_ratings(db, context)

    return measure


PEOPLE = Method("people", "People", PeopleSettings, _plan)
