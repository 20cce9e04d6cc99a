"""Systems inside this process: outputs already made, Python functions and Transect's engines."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from transect.corpus.text import require_same_length
from transect.parallel import batched, parallel_map
from transect.systems.base import Job
from transect.systems.functions import BatchedFunction, as_texts
from transect.systems.options import SystemOptions
from transect.systems.results import Batch
from transect.systems.translator import Translator

if TYPE_CHECKING:
    from transect.engine.rules import Engine

_PAIR_BATCH = 200


class OutputsSystem(Translator):
    outputs: Sequence[str]

    def __init__(
        self,
        name: str,
        outputs: Iterable[str],
        origin: str = "",
        description: str = "",
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(name, SystemOptions())
        self.notes = notes
        self.outputs: Sequence[str] = as_texts(outputs, name)
        self._origin = origin or f"system {name}"
        self._description = description or "a list of outputs"

    @property
    def description(self) -> str:
        return self._description

    def check(self, segments: int) -> None:
        require_same_length({"the source": range(segments), self._origin: self.outputs})

    def run(self, job: Job) -> None:
        job.deliver(Batch(dict(enumerate(self.outputs))))


class FunctionSystem(BatchedFunction, Translator):
    """A user's function as a system."""


class PairSystem(Translator):
    """Its outputs cost nothing and its rules may be edited at any time, so none are saved."""

    engine: "Engine"

    def __init__(self, name: str, options: SystemOptions, engine: "Engine") -> None:
        super().__init__(name, options)
        self.engine: Engine = engine

    @property
    def description(self) -> str:
        return f"pair {self.engine.name}" + (", from source files" if self.options.sources else "")

    def run(self, job: Job) -> None:
        batches = list(batched(job.pending, self.options.batch_size or _PAIR_BATCH))
        texts = ([job.sources[at].replace("\n", " ") for at in batch] for batch in batches)
        jobs = min(self.options.jobs, len(batches))
        translated = parallel_map(self.engine.translate, texts, jobs)
        for positions, outputs in zip(batches, translated, strict=True):
            job.deliver(Batch(dict(zip(positions, outputs, strict=True))))
