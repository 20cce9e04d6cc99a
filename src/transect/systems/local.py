"""Systems inside this process: outputs already made, Python functions and Transect's engines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from transect.corpus.text import require_same_length
from transect.errors import TransectError
from transect.parallel import batched, parallel_map
from transect.systems.base import Job, Translator
from transect.systems.options import SystemOptions
from transect.systems.results import Batch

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
        self.outputs: Sequence[str] = _as_texts(outputs, name)
        self._origin = origin or f"system {name}"
        self._description = description or "a list of outputs"

    @property
    def description(self) -> str:
        return self._description

    def check(self, segments: int) -> None:
        require_same_length({"the source": range(segments), self._origin: self.outputs})

    def run(self, job: Job) -> None:
        job.deliver(Batch(dict(enumerate(self.outputs))))


class FunctionSystem(Translator):
    """A function from a list of segments to their outputs. It gets them all unless told."""

    def __init__(
        self, name: str, options: SystemOptions, function: Callable[[list[str]], Iterable[str]]
    ) -> None:
        super().__init__(name, options)
        self._function = function

    @property
    def description(self) -> str:
        return "a Python function"

    def run(self, job: Job) -> None:
        for positions in batched(job.pending, self.options.batch_size or len(job.pending)):
            try:
                returned = self._function([job.sources[at] for at in positions])
            except (AttributeError, TypeError) as error:
                error.add_note(f"System {self.name} is called with a list of segments, not one.")
                raise
            outputs = _as_texts(returned, self.name)
            self.require_count(len(outputs), len(positions))
            job.deliver(Batch(dict(zip(positions, outputs, strict=True))))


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


def _as_texts(outputs: object, name: str) -> Sequence[str]:
    if isinstance(outputs, str | bytes | Mapping | set) or not isinstance(outputs, Iterable):
        kind = type(outputs).__name__
        raise TransectError(f"system {name} must give a list of strings, but gave a {kind}.")
    texts = list(outputs)
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            kind = type(text).__name__
            raise TransectError(f"output {number:,} of system {name} is a {kind}, not a string.")
    return texts
