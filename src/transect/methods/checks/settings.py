"""The choices that a user has about the checks."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from transect.errors import TransectError
from transect.screening.faults import KINDS
from transect.settings import Jobs, Option, Settings

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
LEVELS = ("error", "warning", "off")


def _levels(typed: str | Sequence[str] | Mapping[str, str]) -> dict[str, str]:
    if isinstance(typed, Mapping):
        return dict(typed)
    entries = (typed if isinstance(typed, str) else ",".join(typed)).replace(",", " ").split()
    if bare := [entry for entry in entries if "=" not in entry]:
        raise TransectError(f"`severity` takes KIND=LEVEL, as in number=off, not {bare[0]!r}.")
    return dict(entry.split("=", 1) for entry in entries)


@dataclass(frozen=True)
class FindingSettings(Settings):
    """What is looked for, by `check` and by `evaluate`."""

    severity: Annotated[
        Mapping[str, str],
        Option("Make a kind of finding error, warning or off.", "KIND=LEVEL", parse=_levels),
    ] = field(default_factory=dict)
    encoder: Annotated[
        str | os.PathLike[str] | bool | None,
        Option(
            "Also compare meanings, with LaBSE or with this multilingual sentence encoder.",
            "[MODEL]",
        ),
    ] = None
    glossary: Annotated[
        str | os.PathLike[str] | None, Option("Terms to use, as TBX or a table.", "FILE")
    ] = None
    jobs: Jobs = 1

    @property
    def encoder_model(self) -> str | None:
        """A name on Hugging Face, or a folder."""
        named = str(self.encoder or False)
        return {"true": DEFAULT_ENCODER, "false": None}.get(named.lower(), named)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "severity", _levels(self.severity))
        for kind, level in self.severity.items():
            if kind not in KINDS:
                raise TransectError(f"`severity` names {kind!r}. The kinds are {', '.join(KINDS)}.")
            if level not in LEVELS:
                raise TransectError(
                    f"`severity` of {kind} is error, warning or off, not {level!r}."
                )


@dataclass(frozen=True)
class CheckSettings(FindingSettings):
    baseline: Annotated[
        str | os.PathLike[str] | None,
        Option("Accepted findings, which are counted but do not fail.", "FILE"),
    ] = None
    update_baseline: Annotated[
        bool, Option("Accept today's findings, by writing them to the baseline.")
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.update_baseline and self.baseline is None:
            raise TransectError("`update_baseline` needs `baseline`, the file to write.")
