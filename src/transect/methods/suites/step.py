"""A test suite as part of an evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.language.codes import LanguagePair
from transect.method import Context, Measure, Method
from transect.report.numbers import in_prose
from transect.settings import Database, ModelJudge, Option, Seed, Settings
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.results import SystemRun

if TYPE_CHECKING:
    from transect.methods.suites.items import Suite


@dataclass(frozen=True)
class SuiteStepSettings(Settings):
    suite: Annotated[Any, Option("A suite's file, or english. May be the test set.", "SUITE")] = (
        None
    )
    suite_outputs: Annotated[
        PathLike | None, Option("The suite's outputs, by item id.", "FILE")
    ] = None
    db: Database = None
    judge: ModelJudge = None
    seed: Seed = 0


def suite_test_set(suite: "Suite") -> TestSet:
    ids = [item.id for item in suite.items]
    return TestSet(
        suite.name, suite.sources, ids=ids, source_language=suite.source_language or None
    )


def with_model_translations(
    test_set: TestSet, suite: "Suite", systems: Sequence[System]
) -> TestSet:
    """A suite's own test set, with references if the suite has them in the target language."""
    language = _language(suite, test_set, systems)
    translations = [item.target(language).translation for item in suite.items]
    if not (systems and any(translations)):
        return test_set
    return replace(
        test_set,
        references={f"the model translations of {suite.name}": translations},
        target_language=test_set.target_language or language or None,
    )


def _plan(context: Context, settings: SuiteStepSettings) -> Measure | None:
    """A system's outputs come from the test set where that holds the suite's sentences."""
    if settings.suite is None:
        if settings.suite_outputs is not None:
            raise TransectError("`suite_outputs` needs `suite`.")
        return None
    from transect.methods.suites.api import load_suite
    from transect.methods.suites.formats.outputs import read_outputs
    from transect.methods.suites.patterns import require_sound_patterns

    suite = load_suite(settings.suite)
    suite.positions()
    filed = read_outputs(settings.suite_outputs, suite) if settings.suite_outputs else {}
    require_sound_patterns(suite, _language(suite, context.test_set, context.systems))
    places = _places(suite, context.test_set)
    has_live = any(system.outputs is None for system in context.systems)
    if not (has_live or filed or any(place is not None for place in places)):
        raise TransectError(
            f"the files of outputs translate the test set, not the suite {suite.name}.\n"
            "Name a live system, or give the suite's outputs with `suite_outputs`."
        )
    return lambda: _run(context, replace(settings, suite=suite), places, filed)


def _run(
    context: Context,
    settings: SuiteStepSettings,
    places: Sequence[int | None],
    filed: Mapping[str, Sequence[str | None]],
) -> Any:
    from transect.methods.suites.api import run_suite, translate_suite

    suite, options = settings.suite, SystemOptions(languages=context.test_set.langs)
    texts = {run.name: _outputs_at(run, places) for run in context.runs}
    live = [s for s in context.systems if s.outputs is None and s.name not in filed]
    if live and None in places:
        translated, runs = translate_suite(suite, live, None, options, context.folder)
        context.other_runs += runs
        texts |= translated
    texts |= filed
    absent = [name for name, outputs in texts.items() if all(o is None for o in outputs)]
    if absent:
        context.notes.append(f"The suite leaves out {in_prose(absent)}, for lack of outputs.")
    outputs = {name: outputs for name, outputs in texts.items() if name not in absent}
    judges: dict[str, Any] = {"db": settings.db, "judge": settings.judge, "seed": settings.seed}
    return run_suite(suite, outputs=outputs, options=options, **judges)


def _language(suite: "Suite", test_set: TestSet, systems: Sequence[System]) -> str:
    from transect.methods.suites.languages import choose_language

    languages = LanguagePair(*test_set.langs) if test_set.langs else None
    return choose_language(suite, languages, next(filter(None, (s.outputs for s in systems)), ()))


def _places(suite: "Suite", test_set: TestSet) -> list[int | None]:
    """Where each item's sentence stands in the test set."""
    sources = [source.strip() for source in test_set.sources or ()]
    if sources == suite.sources:
        return list(range(len(sources)))
    place_of = {source: place for place, source in enumerate(sources)}
    return [place_of.get(source) for source in suite.sources]


def _outputs_at(run: SystemRun, places: Sequence[int | None]) -> Sequence[str | None]:
    received = run.received
    return [None if at is None else received[at] for at in places]


SUITE = Method("suite", "Phenomena", SuiteStepSettings, _plan)
