"""How systems are opened and run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from transect.corpus.text import read_text
from transect.errors import TransectError
from transect.settings import Jobs, Option, Settings


def _template(text_or_file: str) -> str:
    try:
        return text_or_file if "{" in text_or_file else read_text(text_or_file).strip()
    except TransectError as error:
        raise TransectError(f"{error}\n`prompt` takes text with {{text}}, or its file.") from None


@dataclass(frozen=True)
class SystemOptions(Settings):
    """`None` leaves the choice to each kind of system."""

    languages: tuple[str, str] | None = None
    """Source and target code."""
    batch_size: Annotated[int | None, Option("Segments a system gets at once.", "N", least=1)] = (
        None
    )
    concurrency: Annotated[int, Option("Requests in flight to a service.", "N", least=1)] = 4
    timeout: Annotated[
        float | None,
        Option("Wait for a reply (120) or a command's line (no limit).", "SECONDS", above=0),
    ] = None
    retries: Annotated[int, Option("Further tries of a request that fails.", "N", least=0)] = 3
    prompt: Annotated[
        str | None,
        Option("For chat: and model:. Text with {text}, or its file.", "TEMPLATE", parse=_template),
    ] = None
    """It may also have `{source_language}`, `{target_language}`, `{context}` and `{terms}`."""
    temperature: Annotated[
        float | None, Option("For chat:. 0 where the model allows it.", "T", least=0)
    ] = None
    context: Annotated[
        int, Option("For chat:. Earlier segments of the document to show.", "N", least=0)
    ] = 0
    give_terms: Annotated[bool, Option("For chat:. Put each segment's terms in its prompt.")] = (
        False
    )
    max_tokens: Annotated[
        int | None, Option("For chat: and model:. Longest output.", "N", least=1)
    ] = None
    beam_size: Annotated[
        int | None, Option("For model:. The default is the model's own.", "N", least=1)
    ] = None
    whole_segments: Annotated[bool, Option("For model:. Do not split into sentences.")] = False
    key_env: Annotated[
        Sequence[str], Option("Environment variable with a service's key.", "[NAME=]VARIABLE")
    ] = ()
    reuse: Annotated[bool, Option("Take the saved outputs of a finished run.")] = False
    sources: Annotated[
        Sequence[str], Option("For pair:. A folder of its source files. Repeatable.", "DIR")
    ] = ()
    direction: Annotated[str | None, Option("For pair:, where it has several.", "SRC-TGT")] = None
    jobs: Jobs = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(languages := getattr(self, "languages"), str):  # noqa: B009
            from transect.language.codes import parse_langs

            object.__setattr__(self, "languages", parse_langs(languages))

    def require_languages(self, system: str) -> tuple[str, str]:
        if self.languages is None:
            raise TransectError(f'{system} must be told the languages, as in `langs="en-de"`.')
        return self.languages
