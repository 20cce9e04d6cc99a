"""What the methods know of a translator."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from transect.engine.rules import Engine


class Translates(Protocol):
    """All that a user's own object needs. `open_systems` makes a `System` of it."""

    @property
    def name(self) -> str: ...

    def translate(self, segments: Sequence[str]) -> list[str]:
        """One output for each segment."""


class System(Translates, Protocol):
    """A system may use neighbouring segments as context: never assume that it does not."""

    @property
    def outputs(self) -> Sequence[str] | None:
        """Its outputs, if they were made beforehand. It can then translate no other text."""

    @property
    def engine(self) -> "Engine | None":
        """The engine that lists and switches its rules, if it is a pair."""

    @property
    def spec(self) -> str | None:
        """What names it on a command line, where that can hold no key."""

    def check(self, segments: int) -> None:
        """Raise what can be found wrong at no cost, before any system of a run is paid."""
