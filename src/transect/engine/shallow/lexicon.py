"""The source-language words of a shallow-transfer pair."""

import re
from collections.abc import Sequence

from transect.corpus.text import normalise
from transect.engine.rules import Analysis
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.pretransfer import Pretransfer
from transect.engine.shallow.stream import Stage, readings, split_lemma, unescape

TAG = re.compile(r"<([^>]*)>")
_WORD_CHARACTER = re.compile(r"\w")


class ShallowLexicon:
    def __init__(self, analyser: Stage, bilingual: Stage | None, before: Sequence[Stage]) -> None:
        """`before` are the stages that prepare a tagged unit for bilingual look-up."""
        self._analyser = analyser
        self._bilingual = bilingual
        self._before = before
        self._split = Pretransfer().split
        self._units: Memo[str, list[list[str]]] = Memo(self._analyse)
        self._translates: Memo[str, bool] = Memo(self._has_translation)

    def analyse(self, word: str) -> list[Analysis]:
        """A word such as "etxean" joins several; each analysis is that of the first."""
        units = self._units[word]
        if not units or not all(units):
            return []
        heads = (split_lemma(self._split(reading)[0]) for reading in units[0])
        found = (
            Analysis(unescape(lemma).replace("#", ""), tuple(TAG.findall(tags)))
            for lemma, tags in heads
        )
        return list(dict.fromkeys(found))

    def knows(self, word: str) -> bool:
        units = self._units[word]
        return bool(units) and all(any(self._translates[r] for r in unit) for unit in units)

    def _analyse(self, word: str) -> list[list[str]]:
        """The analyses of each unit that the word is read as; none for an unknown one."""
        units = [readings(unit) for unit in self._analyser(deformat(normalise(word)))[1::2]]
        if units and units[-1][0] == ".":  # the deformatter's own
            units.pop()
        words = [unit for unit in units if _WORD_CHARACTER.search(unit[0])] or units
        return [[a for a in analyses if not a.startswith("*")] for _, *analyses in words]

    def _has_translation(self, analysis: str) -> bool:
        """Endings and clitics are left to the rules, so the first part decides."""
        if self._bilingual is None:
            return True
        stream = ["", analysis, ""]
        for stage in (*self._before, self._bilingual):
            stream = stage(stream)
        return len(stream) > 1 and not [*readings(stream[1]), ""][1].startswith("@")
