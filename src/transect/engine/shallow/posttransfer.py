"""Posttransfer: each run of spaces becomes one."""

import re

from transect.engine.shallow.stream import Stream

_SPACES = re.compile("  +")


def single_spaced(stream: Stream) -> Stream:
    return [_SPACES.sub(" ", part) for part in stream] if "  " in "^".join(stream) else stream
