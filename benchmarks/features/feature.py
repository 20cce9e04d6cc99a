"""A command, with the API call that does the same work and the peer's command, if any."""

from collections.abc import Callable
from typing import NamedTuple

import transect as t

LIGHT, HEAVY, FIXED = (10, 1000, 10_000), (10, 100, 1000), (10,)
SYSTEMS = "--system a.de --system b.de"
FILES = ["a.de", "b.de"]


class Feature(NamedTuple):
    name: str
    sizes: tuple[int, ...]
    command: str
    call: Callable[[], object] | None
    peer: str = ""
    before: Callable[[], object] = lambda: None
    """Runs untimed, in the same folder."""


def german():
    return t.load_test_set(source="en", references=["de"])
