"""The choices of one coverage study."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from transect.corpus.text import PathLike
from transect.methods.coverage.settings import CoverageSettings

if TYPE_CHECKING:
    from transect.judging.planning import Panel


@dataclass(frozen=True)
class Plan(CoverageSettings):
    """With no `panel`, judgments are read and none are asked for."""

    panel: "Panel | None" = None
    pages: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the campaign's `Settings`."""
    languages: tuple[str, str] | None = None
    folder: PathLike | None = None
