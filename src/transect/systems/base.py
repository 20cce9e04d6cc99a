"""What `run_system` needs of each kind of system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from transect.corpus.terms import Term
from transect.errors import TransectError
from transect.plurals import counted
from transect.systems.options import SystemOptions
from transect.systems.results import Batch

if TYPE_CHECKING:
    from transect.engine.rules import Engine


@dataclass(frozen=True)
class Job:
    sources: Sequence[str]
    documents: Sequence[str] | None
    pending: Sequence[int]
    """The positions that still need an output, in order."""
    saved: Mapping[int, str]
    """Outputs from an earlier attempt."""
    deliver: Callable[[Batch], None]
    """Saves a batch. Any thread may call it."""
    terms: Sequence[Sequence[Term]] | None = None


class BatchSystem(ABC):
    """A system that hands over its outputs as they arrive."""

    repeat = 0
    """How many systems of the same run have the same spec. Each has its own saved outputs."""

    takes_terms = False
    """Whether it is told each segment's terms."""

    outputs: Sequence[str] | None = None
    engine: "Engine | None" = None
    spec: str | None = None

    def __init__(self, name: str, options: SystemOptions) -> None:
        self.name = name
        self.options = options

    def __repr__(self) -> str:
        return f"<System {self.name!r}: {self.description}>"

    @property
    @abstractmethod
    def description(self) -> str:
        """Safe to publish."""

    def configuration(self, documents: Sequence[str] | None) -> object:
        """All that decides the outputs besides the source, as JSON. `None` saves nothing."""
        return None

    def check(self, segments: int) -> None:  # noqa: B027
        """Raise what can be found wrong at no cost, before any system of a run is paid."""

    @abstractmethod
    def run(self, job: Job) -> None:
        """Deliver an output or a failure for every pending segment."""

    def require_count(self, returned: int, sent: int) -> None:
        if returned != sent:
            raise TransectError(
                f"system {self.name} returned {counted(returned, 'line')} "
                f"for {counted(sent, 'segment')}.\n"
                "It must give one line for each segment, empty lines included."
            )
