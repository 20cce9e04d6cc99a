"""What a check is given: some sources, and what is known of the whole test set."""

from collections.abc import Sequence
from dataclasses import dataclass

from transect.methods.checks.column import Column
from transect.methods.checks.profile import Profile
from transect.methods.checks.settings import FindingSettings


@dataclass(frozen=True)
class Batch:
    sources: Column
    references: Sequence[Column]
    profile: Profile
    settings: FindingSettings

    def references_at(self, at: int) -> list[str]:
        """The segment's references that are not blank."""
        return [column[at] for column in self.references if column[at].strip()]
