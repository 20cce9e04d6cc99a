"""Coverage as part of an evaluation."""

from dataclasses import dataclass
from typing import Any

from transect.errors import DownloadError
from transect.method import Context, Measure, Method
from transect.methods.coverage.settings import ParserName
from transect.settings import Database, Jobs, ModelJudge, Seed, Settings


@dataclass(frozen=True)
class CoverageStepSettings(Settings):
    parser: ParserName = None
    db: Database = None
    judge: ModelJudge = None
    seed: Seed = 0
    jobs: Jobs = 1


def _plan(context: Context, settings: CoverageStepSettings) -> Measure | None:
    def measure() -> Any:
        from transect.language.parser_model import NoParserError
        from transect.methods.coverage.result import Coverage
        from transect.methods.coverage.study import cover_test_set

        inputs = context.test_set, context.systems, context.runs, context.words_to_add
        try:
            found = cover_test_set(*inputs, folder=context.folder, **vars(settings))
        except (DownloadError, NoParserError) as error:  # the rest needs no parser
            context.notes.append(f"Coverage was not measured: {' '.join(str(error).splitlines())}")
            return None
        return found and Coverage(**vars(found))

    return measure if context.systems and context.test_set.sources else None


COVERAGE = Method("coverage", "Coverage", CoverageStepSettings, _plan, optional=True)
