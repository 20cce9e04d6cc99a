"""A test suite as part of an evaluation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.evaluation.result import Evaluation
from transect.language.codes import LanguagePair
from transect.report.numbers import in_prose
from transect.systems.local import OutputsSystem
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.results import SystemRun

if TYPE_CHECKING:
    from transect.methods.suites.items import Suite
    from transect.methods.suites.results import SuiteResult


def suite_test_set(suite: "Suite") -> TestSet:
    ids = [item.id for item in suite.items]
    return TestSet(
        suite.name, suite.sources, ids=ids, source_language=suite.source_language or None
    )


class SuiteStep:
    """A system's outputs come from the test set where that holds the suite's sentences."""

    def __init__(self, suite: "PathLike | Suite", outputs: PathLike | None) -> None:
        from transect.methods.suites.api import load_suite
        from transect.methods.suites.formats.outputs import read_outputs

        self.suite = load_suite(suite)
        self.suite.positions()
        self.filed = read_outputs(outputs, self.suite) if outputs else {}
        self.notes: list[str] = []
        self.runs: list[SystemRun] = []

    def check(self, test_set: TestSet, systems: Sequence[System], is_own: bool) -> TestSet:
        """Find faults before any system is paid. The suite's own test set gets its references."""
        from transect.methods.suites.languages import choose_language
        from transect.methods.suites.patterns import require_sound_patterns

        files = [system for system in systems if isinstance(system, OutputsSystem)]
        languages = LanguagePair(*test_set.langs) if test_set.langs else None
        language = choose_language(self.suite, languages, files[0].outputs if files else ())
        require_sound_patterns(self.suite, language)
        if not systems and not self.filed:
            raise TransectError("name at least one system, as in --system outputs.txt.")
        is_shared = any(place is not None for place in self._places(test_set))
        if len(files) == len(systems) and not is_shared and not self.filed:
            raise TransectError(
                f"the files of outputs translate the test set, not the suite {self.suite.name}.\n"
                "Name a live system, or give the suite's outputs with --suite-outputs FILE."
            )
        translations = [item.target(language).translation for item in self.suite.items]
        if not (is_own and systems and any(translations)):
            return test_set
        return replace(
            test_set,
            references={f"the model translations of {self.suite.name}": translations},
            target_language=test_set.target_language or language or None,
        )

    def run(
        self,
        evaluation: Evaluation,
        systems: Sequence[System],
        db: PathLike | None,
        judge: str | None,
        seed: int,
        folder: PathLike | None,
    ) -> "SuiteResult":
        from transect.methods.suites.api import run_suite, translate_suite

        options = SystemOptions(languages=evaluation.test_set.langs)
        places = self._places(evaluation.test_set)
        texts = {run.name: _outputs_at(run, places) for run in evaluation.runs}
        live = [s for s in systems if not isinstance(s, OutputsSystem) and s.name not in self.filed]
        if live and None in places:
            translated, self.runs = translate_suite(self.suite, live, None, options, folder)
            texts |= translated
        texts |= self.filed
        absent = [name for name, outputs in texts.items() if all(o is None for o in outputs)]
        if absent:
            self.notes.append(
                f"The suite leaves out {in_prose(absent)}, for lack of outputs. "
                "Give them with --suite-outputs."
            )
        outputs = {name: outputs for name, outputs in texts.items() if name not in absent}
        return run_suite(
            self.suite, outputs=outputs, db=db, judge=judge, seed=seed, options=options
        )

    def _places(self, test_set: TestSet) -> list[int | None]:
        """Where each item's sentence stands in the test set."""
        sources = [source.strip() for source in test_set.sources or ()]
        if sources == self.suite.sources:
            return list(range(len(sources)))
        place_of = {source: place for place, source in enumerate(sources)}
        return [place_of.get(source) for source in self.suite.sources]


def _outputs_at(run: SystemRun, places: Sequence[int | None]) -> Sequence[str | None]:
    received = run.received
    return [None if at is None else received[at] for at in places]
