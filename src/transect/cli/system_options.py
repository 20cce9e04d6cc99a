"""`--system` and the options that go with it, for any command that runs systems."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transect.cli.groups import option_groups
from transect.cli.options import Jobs, Langs, valued
from transect.errors import TransectError
from transect.systems.options import SystemOptions

if TYPE_CHECKING:
    from transect.corpus.formats import Reading
    from transect.corpus.testset import TestSet
    from transect.systems.protocol import System

_SYSTEM_HELP = (
    "A file of outputs, cmd:PROGRAM ARGS, apy:URL, libre:URL, chat:URL#MODEL, model:ID_OR_DIR "
    "or pair:PAIR. Repeatable; the first is the baseline."
)


@dataclass(frozen=True)
class SystemChoice:
    """What the user said about systems."""

    specs: tuple[str, ...] = field(repr=False)  # may hold keys
    options: SystemOptions

    def open(
        self, test_set: "TestSet | None" = None, reading: "Reading | None" = None
    ) -> "list[System]":
        from transect.systems.opening import open_systems

        return open_systems(self.specs, self.options, test_set=test_set, reading=reading)


def _choose(
    system: Annotated[list[str] | None, valued("--system", "[NAME=]SPEC", _SYSTEM_HELP)] = None,
    langs: Langs = None,
    reuse: Annotated[
        bool, typer.Option("--reuse", help="Take the saved outputs of a finished run.")
    ] = False,
    key_env: Annotated[
        list[str] | None,
        valued("--key-env", "[NAME=]VARIABLE", "Environment variable with a service's key."),
    ] = None,
    batch_size: Annotated[
        int | None, valued("--batch-size", "N", "Segments a system gets at once.")
    ] = None,
    concurrency: Annotated[
        int, valued("--concurrency", "N", "Requests in flight to a service.")
    ] = SystemOptions.concurrency,
    timeout: Annotated[
        float | None,
        valued("--timeout", "SECONDS", "Wait for a reply (120) or a command's line (no limit)."),
    ] = None,
    retries: Annotated[
        int, valued("--retries", "N", "Further tries of a request that fails.")
    ] = SystemOptions.retries,
    prompt: Annotated[
        str | None,
        valued("--prompt", "TEMPLATE", "For chat: and model:. Text with {text}, or its file."),
    ] = None,
    temperature: Annotated[
        float | None, valued("--temperature", "T", "For chat:. 0 where the model allows it.")
    ] = None,
    context: Annotated[
        int, valued("--context", "N", "For chat:. Earlier segments of the document to show.")
    ] = 0,
    max_tokens: Annotated[
        int | None, valued("--max-tokens", "N", "For chat: and model:. Longest output.")
    ] = None,
    beam_size: Annotated[
        int | None, valued("--beam-size", "N", "For model:. The default is the model's own.")
    ] = None,
    whole_segments: Annotated[
        bool, typer.Option("--whole-segments", help="For model:. Do not split into sentences.")
    ] = False,
    sources: Annotated[
        list[str] | None,
        valued("--sources", "DIR", "For pair:. A folder of its source files. Repeatable."),
    ] = None,
    direction: Annotated[
        str | None, valued("--direction", "SRC-TGT", "For pair:, where it has several.")
    ] = None,
    jobs: Jobs = 1,
) -> SystemChoice:
    settings = {name: value for name, value in locals().items() if name not in ("system", "langs")}
    if prompt is not None and "{" not in prompt:
        settings["prompt"] = _read_prompt(prompt)
    languages: Any = langs or None  # SystemOptions reads the string
    return SystemChoice(tuple(system or ()), SystemOptions(languages=languages, **settings))


def _read_prompt(path: str) -> str:
    from transect.corpus.text import read_text

    try:
        return read_text(path).strip()
    except TransectError as error:
        raise TransectError(f"{error}\n--prompt takes text with {{text}}, or its file.") from None


takes_systems = option_groups(systems=_choose)
"""Decorates a command, whose `systems: SystemChoice` parameter then stands for all the above."""
