"""The stages that Transect runs itself: each one's command, plain form and traced form."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from transect.engine.shallow import builders as plain
from transect.engine.shallow.modes import Command, Mode
from transect.engine.shallow.stream import Stage


class StageKind(NamedTuple):
    name: str
    program: str
    required: str
    """The options that the command must have, a letter each. `$` is the choice of marks."""
    optional: str
    build: Callable[[plain.Setup], Stage]
    traced: str
    """A `TracedStage` in `tracing/`. It is named so that plain translation does not import it."""


# ruff: noqa: E501 - a row a line
# fmt: off
STAGE_KINDS = tuple(StageKind(*row) for row in (
    ("analysis",       "lt-proc",              "",  "acew", plain.analysis,       "analysis:TracedAnalysis"),
    ("tagger",         "apertium-tagger",      "g", "p",    plain.hmm_tagger,     "traced_stage:TracedStage"),
    ("pretransfer",    "apertium-pretransfer", "",  "e",    plain.pretransfer,    "traced_stage:TracedPretransfer"),
    ("bilingual",      "lt-proc",              "b", "c",    plain.bilingual,      "lookup:TracedBilingual"),
    ("selection",      "lrx-proc",             "",  "m",    plain.selection,      "selection_votes:TracedSelection"),
    ("transfer",       "apertium-transfer",    "b", "",     plain.transfer,       "transfer:TracedTransfer"),
    ("transfer",       "apertium-transfer",    "n", "",     plain.transfer,       "transfer:TracedTransfer"),
    ("interchunk",     "apertium-interchunk",  "",  "",     plain.transfer,       "transfer:TracedTransfer"),
    ("postchunk",      "apertium-postchunk",   "",  "",     plain.transfer,       "transfer:TracedTransfer"),
    ("generation",     "lt-proc",              "$", "c",    plain.generation,     "lookup:TracedGeneration"),
    ("generation",     "lt-proc",              "g", "c",    plain.generation,     "lookup:TracedGeneration"),
    ("generation",     "lt-proc",              "n", "c",    plain.generation,     "lookup:TracedGeneration"),
    ("postgeneration", "lt-proc",              "p", "c",    plain.postgeneration, "postgeneration:TracedPostgeneration"),
))
# fmt: on

TRANSFER_STAGES = ("transfer", "interchunk", "postchunk")


@lru_cache(maxsize=1024)
def stage_kind(command: Command) -> StageKind | None:
    """None for a command that its installed program has to run."""
    for kind in STAGE_KINDS:
        allowed = set(kind.required + kind.optional)
        if kind.program == command.program and set(kind.required) <= command.letters <= allowed:
            return kind
    return None


def native_stage(command: Command) -> str | None:
    """The name of the native stage that does this command's work, if there is one."""
    kind = stage_kind(command)
    return kind.name if kind else None


def stage_names(mode: Mode) -> list[str]:
    return numbered([native_stage(c) or c.program.removeprefix("apertium-") for c in mode.commands])


def numbered(names: list[str]) -> list[str]:
    """A name that comes again is numbered from its second time on, as in `transfer-2`."""
    counts = [names[: index + 1].count(name) for index, name in enumerate(names)]
    return [f"{name}-{n}" if n > 1 else name for name, n in zip(names, counts, strict=True)]
