"""The pairs that the site translates with, and the thread on which they run."""

import asyncio
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from iso639 import Lang, is_language

from transect.engine.pairs import Pair
from transect.errors import TransectError

Result = TypeVar("Result")
Direction = tuple[str, str]


class ServedPairs:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.by_direction: dict[Direction, Pair] = {}
        for pair in pairs:
            if not pair.languages:
                raise TransectError(f"the name {pair.name} does not tell the pair's languages.")
            direction = _long_code(pair.languages.source), _long_code(pair.languages.target)
            if self.by_direction.setdefault(direction, pair) is not pair:
                raise TransectError(f"two pairs translate {'-'.join(direction)}. Serve one.")
        self._by_short_codes = {
            (short_code(source).lower(), short_code(target).lower()): pair
            for (source, target), pair in self.by_direction.items()
        }
        self._thread = ThreadPoolExecutor(1, "translator")  # an engine's memos have no locks

    @property
    def directions(self) -> list[Direction]:
        return list(self.by_direction)

    def find(self, langpair: str) -> Pair:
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

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


def short_code(code: str) -> str:
    """`eng_US` is `en_US`. Members of a macrolanguage, such as `nob` and `nno`, stay apart."""
    language, *variant = re.split("[-_]", code)
    return "_".join([(is_language(language) and Lang(language).pt1) or language, *variant])


def _long_code(code: str) -> str:
    language, *variant = re.split("[-_]", code)
    return "_".join([(is_language(language) and Lang(language).pt3) or language, *variant])
