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
    """The options that the command must have, a letter each, with `|` between alternatives.

    `$` is the choice of marks.
    """
    optional: str
    build: Callable[[plain.Setup], Stage]
    traced: str
    """A `TracedStage` in `tracing/`. It is named so that plain translation does not import it."""


# ruff: noqa: E501 - a row a line
# fmt: off
STAGE_KINDS = (
    StageKind("analysis",        "lt-proc",               "",         "acew", plain.analysis,          "analysis:TracedAnalysis"),
    StageKind("grammar",         "cg-proc",               "",         "1gnw", plain.grammar,           "grammar_rules:TracedGrammar"),
    StageKind("tagger",          "apertium-tagger",       "g",        "p",    plain.hmm_tagger,        "choosing:TracedChooser"),
    StageKind("tagger",          "apertium-tagger",       "gx",       "",     plain.perceptron_tagger, "choosing:TracedChooser"),
    StageKind("pretransfer",     "apertium-pretransfer",  "",         "e",    plain.pretransfer,       "traced_stage:TracedPretransfer"),
    StageKind("separable",       "lsx-proc",              "",         "w",    plain.separable,         "separable_entries:TracedSeparable"),
    StageKind("bilingual",       "lt-proc",               "b",        "c",    plain.bilingual,         "lookup:TracedBilingual"),
    StageKind("selection",       "lrx-proc",              "",         "m",    plain.selection,         "selection_votes:TracedSelection"),
    StageKind("anaphora",        "apertium-anaphora",     "",         "",     plain.anaphora,          "antecedents:TracedAnaphora"),
    StageKind("transfer",        "apertium-transfer",     "b|n",      "",     plain.transfer,          "transfer:TracedTransfer"),
    StageKind("interchunk",      "apertium-interchunk",   "",         "",     plain.transfer,          "transfer:TracedTransfer"),
    StageKind("postchunk",       "apertium-postchunk",    "",         "",     plain.transfer,          "transfer:TracedTransfer"),
    StageKind("posttransfer",    "apertium-posttransfer", "",         "",     plain.posttransfer,      "traced_stage:TracedStage"),
    StageKind("generation",      "lt-proc",               "$|g|n",    "cN",   plain.generation,        "lookup:TracedGeneration"),
    StageKind("generation",      "lt-proc",               "$b|gb|nb", "c",    plain.generation,        "lookup:TracedForms"),
    StageKind("intergeneration", "lt-proc",               "x",        "c",    plain.postgeneration,    "postgeneration:TracedPostgeneration"),
    StageKind("postgeneration",  "lt-proc",               "p",        "c",    plain.postgeneration,    "postgeneration:TracedPostgeneration"),
    StageKind("transliteration", "lt-proc",               "t",        "c",    plain.postgeneration,    "postgeneration:TracedPostgeneration"),
)
# fmt: on

TRANSFER_STAGES = ("transfer", "interchunk", "postchunk")


@lru_cache(maxsize=1024)
def stage_kind(command: Command) -> StageKind | None:
    """None for a command that its installed program has to run."""
    if command.needs_word_blanks:
        return None
    for kind in STAGE_KINDS:
        required = map(frozenset, kind.required.split("|"))
        if kind.program == command.program and command.letters - set(kind.optional) in required:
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
