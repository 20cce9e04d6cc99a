"""The pairs that the site translates with, and the thread on which they run."""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from iso639 import Lang, is_language

from transect.errors import TransectError
from transect.web.live_pair import LivePair

Result = TypeVar("Result")
Direction = tuple[str, str]


_SECONDS_BETWEEN_LOOKS = 0.1


class ServedPairs:
    def __init__(self, pairs: Sequence[LivePair]) -> None:
        self.by_direction: dict[Direction, LivePair] = {}
        for live in pairs:
            source, target = map(_long_code, live.pair.languages or ())
            if self.by_direction.setdefault((source, target), live) is not live:
                raise TransectError(f"two pairs translate {source}-{target}. Serve one.")
        self._by_short_codes = {
            (short_code(source).lower(), short_code(target).lower()): pair
            for (source, target), pair in self.by_direction.items()
        }
        self._thread = ThreadPoolExecutor(1, "translator")  # an engine's memos have no locks

    @property
    def directions(self) -> list[Direction]:
        return list(self.by_direction)

    def find(self, langpair: str) -> LivePair:
        """Find a pair by APy's `eng|spa` or `en|es`. Errors are worded as its clients expect."""
        codes = langpair.split("|")
        if len(codes) != 2:
            raise TransectError("That pair is invalid, use e.g. eng|spa")
        pair = self._by_short_codes.get(
            (short_code(codes[0]).lower(), short_code(codes[1]).lower())
        )
        if pair is None:
            raise TransectError("That pair is not installed")
        return pair

    async def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def follow_saves(self) -> None:
        """Files are polled, which also works on network drives and in containers."""
        watched = [live for live in self.by_direction.values() if live.is_live]
        while watched:
            try:
                is_busy = any([await self.run(live.step) for live in watched])
            except Exception:  # the next save must still be seen
                logging.getLogger(__name__).exception("A pair could not be reloaded.")
                is_busy = False
            await asyncio.sleep(0 if is_busy else _SECONDS_BETWEEN_LOOKS)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


def short_code(code: str) -> str:
    """`eng_US` is `en_US`. Members of a macrolanguage, such as `nob` and `nno`, stay apart."""
    language, *variant = re.split("[-_]", code)
    return "_".join([(is_language(language) and Lang(language).pt1) or language, *variant])


def _long_code(code: str) -> str:
    language, *variant = re.split("[-_]", code)
    return "_".join([(is_language(language) and Lang(language).pt3) or language, *variant])
