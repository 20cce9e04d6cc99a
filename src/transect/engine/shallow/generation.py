"""Morphological generation: units into words."""

import re

from transect.engine.shallow.bilingual import Bilingual, symbols_after_lemma
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import (
    Stream,
    escape,
    map_units,
    split_lemma,
    unescape,
    units_in,
)
from transect.engine.shallow.transducer import Transducer

_STRAY = re.compile(r"(\\.|<[^>]*>)|[{}^$/@\[\]>]", re.S)


class Generator:
    def __init__(
        self, transducer: Transducer, marks: bool = False, most: int | None = None
    ) -> None:
        """Of several forms, the first `most` are written."""
        self._most = most
        self._transducer, self.forget_paths = transducer, transducer.forget_paths
        self._marks = marks
        self._forms: Memo[str, str] = Memo(self.generate)

    def __call__(self, stream: Stream) -> Stream:
        return ["".join(map_units(stream, self._forms.__getitem__))]

    def run_all(self, streams: list[Stream]) -> list[Stream]:
        self._forms.foresee(units_in(streams))
        return list(map(self, streams))

    def generate(self, unit: str) -> str:
        """Marks are `*` for no analysis, `@` for no translation and `#` for no form."""
        if unit.startswith(("*", "%", "\\*", "\\%")):
            return escape(unescape(unit)[not self._marks :])
        if unit.startswith("="):  # Apertium copies this mark and reads on
            word = unit.lstrip("=")
            return unit[: len(unit) - len(word)] + ("" if word[:1] == "<" else self.generate(word))
        lemma, rest = split_lemma(unit)
        lemma = unescape(lemma)
        if lemma == "@":  # the sign itself, which Apertium would take for a mark and drop
            return escape(lemma)
        if lemma.startswith("@"):
            return escape(lemma if self._marks else lemma[1:])
        read = [*lemma, *symbols_after_lemma[rest]]
        if forms := self._transducer.results(read, lemma[:1].isupper(), lemma[1:2].isupper()):
            return "/".join(forms[: self._most])
        return ("#" if self._marks and unit else "") + escape(lemma or rest)


class FormLister(Bilingual):
    """Generation that keeps each unit and lists its forms, for a grammar to choose among."""

    def __init__(self, transducer: Transducer, marks: bool = False) -> None:
        super().__init__(transducer)
        self._marks = marks
        self.generate = Generator(transducer, marks).generate

    def look_up(self, unit: str) -> str:
        unit = _STRAY.sub(lambda found: found[1] or f"\\{found[0]}", unit.lstrip())
        if unit.startswith("*") and not self._marks:
            return f"{unit}/{unit[1:]}"
        return super().look_up(unit)
