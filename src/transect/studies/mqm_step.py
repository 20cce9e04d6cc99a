"""People's MQM annotations as part of an evaluation, where the store has them for its outputs."""

from dataclasses import dataclass

from transect.method import Context, Measure, Method
from transect.report.result import Result
from transect.settings import Database, Settings


@dataclass(frozen=True)
class MqmStepSettings(Settings):
    db: Database = None


def _plan(context: Context, settings: MqmStepSettings) -> Measure | None:
    if (db := settings.db) is None or context.test_set.sources is None:
        return None

    def measure() -> Result | None:
        from transect.studies.stored_mqm import stored_mqm

        return stored_mqm(db, context.test_set, context.outputs)

    return measure


MQM_ERRORS = Method("mqm", "MQM", MqmStepSettings, _plan)
