"""How a method takes part in an evaluation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.corpus.testset import Segments, TestSet
from transect.metrics.base import Metric
from transect.report.result import Result
from transect.settings import Settings
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.results import SystemRun

if TYPE_CHECKING:
    from transect.engine.missing_words import MissingWord


@dataclass
class Context:
    """What an evaluation's methods share. Each may add to it, for the report or for later ones."""

    test_set: TestSet
    systems: Sequence[System]
    options: SystemOptions
    folder: Path | None
    """Where live systems' outputs are saved as they arrive."""
    runs: Sequence[SystemRun] = ()
    """On the test set. Empty until every method has planned."""
    other_runs: list[SystemRun] = field(default_factory=list)
    """On other sentences. They stay open to resuming until the report is written."""
    errors: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)
    """The kinds of error in each output, by system and segment."""
    recorded_faults: Mapping[str, Sequence[Sequence[Any]]] = field(default_factory=dict)
    """For a recorded system, what only its file showed: position, kind, severity and message."""
    metric: Metric | None = None
    """The one that ranks the systems."""
    measurements: Mapping[str, Any] = field(default_factory=dict)
    """Each metric's `Measurement`, by name."""
    verdict: Any = None
    """The `Verdict` of the best evidence so far."""
    best_first: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)
    """What was left out, and why."""
    words_to_add: "dict[str, Sequence[MissingWord]]" = field(default_factory=dict)
    """Of each pair, once they have been found."""
    gate_failures: list[str] = field(default_factory=list)

    @property
    def outputs(self) -> dict[str, Segments]:
        return {run.name: run.outputs for run in self.runs}


Measure = Callable[[], Result | None]


@dataclass(frozen=True)
class Method:
    name: str
    """Its key in `results.json`, and its attribute of an `Evaluation`."""
    title: str
    """Of its view in the report."""
    settings: type[Settings]
    plan: Callable[[Context, Any], Measure | None]
    """Checks the settings before any system is paid. It returns what to call once they have run,
    or None if the inputs do not allow the method."""
    optional: bool = False
    """Whether `skip` may name it."""
    absent: Any = None
    """Its result where it did not run."""
