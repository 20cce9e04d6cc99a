"""How systems are opened and run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from transect.errors import TransectError

_LEAST = {"batch_size": 1, "concurrency": 1, "retries": 0, "context": 0, "max_tokens": 1, "jobs": 1}


@dataclass(frozen=True)
class SystemOptions:
    """`None` leaves the choice to each kind of system."""

    languages: tuple[str, str] | None = None
    """Source and target code."""
    batch_size: int | None = None
    concurrency: int = 4
    """Requests in flight to a service."""
    timeout: float | None = None
    """Seconds to wait for a service's reply or a command's next line."""
    retries: int = 3
    prompt: str | None = None
    """A template with `{text}`, and perhaps `{source_language}`, `{target_language}` and
    `{context}`."""
    temperature: float | None = None
    context: int = 0
    """How many earlier source segments of its document a chat model sees."""
    max_tokens: int | None = None
    beam_size: int | None = None
    key_env: Sequence[str] = ()
    """Environment variables that hold keys, each as `VARIABLE` or `SYSTEM_NAME=VARIABLE`."""
    reuse: bool = False
    """Take the outputs of a finished run of the same configuration."""
    sources: Sequence[str] = ()
    """Folders with a pair's source files."""
    direction: str | None = None
    jobs: int = 1
    whole_segments: bool = False
    """Give a `model:` each segment whole, and not sentence by sentence."""

    def __post_init__(self) -> None:
        for name in ("key_env", "sources"):
            given = getattr(self, name) or ()
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        if isinstance(languages := getattr(self, "languages"), str):  # noqa: B009
            from transect.language.codes import parse_langs

            object.__setattr__(self, "languages", parse_langs(languages))
        for name, least in {**_LEAST, "beam_size": 1, "temperature": 0}.items():
            if (value := getattr(self, name)) is not None and not least <= value < math.inf:
                raise TransectError(f"--{name.replace('_', '-')} must be {least} or more.")
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise TransectError("--timeout must be a number of seconds above 0.")

    def require_languages(self, system: str) -> tuple[str, str]:
        if self.languages is None:
            raise TransectError(f"{system} must be told the languages, as in --langs en-de.")
        return self.languages
