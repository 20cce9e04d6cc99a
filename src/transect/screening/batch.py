"""What a check is given: some sources, and what is known of the whole test set."""

from collections.abc import Sequence
from dataclasses import dataclass

from transect.screening.column import Column
from transect.screening.profile import Profile


@dataclass(frozen=True)
class Batch:
    sources: Column
    references: Sequence[Column]
    profile: Profile
    encoder_model: str | None = None

    def references_at(self, at: int) -> list[str]:
        """The segment's references that are not blank."""
        return [column[at] for column in self.references if column[at].strip()]
