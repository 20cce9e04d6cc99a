"""Run a Python function that translates a list of segments."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from transect.errors import TransectError
from transect.parallel import batched
from transect.systems.base import BatchSystem, Job
from transect.systems.options import SystemOptions
from transect.systems.results import Batch


class BatchedFunction(BatchSystem):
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
            outputs = as_texts(returned, self.name)
            self.require_count(len(outputs), len(positions))
            job.deliver(Batch(dict(zip(positions, outputs, strict=True))))


def as_texts(outputs: object, name: str) -> Sequence[str]:
    if isinstance(outputs, str | bytes | Mapping | set) or not isinstance(outputs, Iterable):
        kind = type(outputs).__name__
        raise TransectError(f"system {name} must give a list of strings, but gave a {kind}.")
    texts = list(outputs)
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            kind = type(text).__name__
            raise TransectError(f"output {number:,} of system {name} is a {kind}, not a string.")
    return texts
