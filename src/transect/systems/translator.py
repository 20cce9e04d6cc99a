"""The base of every kind of system that Transect opens."""

from collections.abc import Sequence

from transect.systems.base import BatchSystem
from transect.systems.running import run_system


class Translator(BatchSystem):
    """A `BatchSystem` that is a `System` too."""

    def translate(self, segments: Sequence[str]) -> list[str]:
        return list(run_system(self, segments).outputs)
