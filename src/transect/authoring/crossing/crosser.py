"""Cross two dictionaries in both directions."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from transect.authoring.crossing.candidates import Chains
from transect.authoring.crossing.choosing import Choice, Chooser
from transect.authoring.crossing.corpus_counts import Text
from transect.authoring.crossing.cross_model import CrossModel
from transect.authoring.crossing.pivot_dictionary import PivotDictionary, read_pivot_dictionaries
from transect.authoring.crossing.result import Crossing
from transect.authoring.dictionaries.language import find_language
from transect.authoring.dictionaries.units import Unit
from transect.corpus.text import require_same_length
from transect.corpus.values import segments_of
from transect.engine.shallow.sources.dix import Dictionary, Entry, Section, Sides
from transect.language.codes import LanguagePair


class Corpora(NamedTuple):
    source: Sequence[str] = ()
    translation: Sequence[str] = ()
    """Of `source`, line for line."""
    target: Sequence[str] = ()

    @classmethod
    def of(
        cls, source: Sequence[str], translation: Sequence[str], target: Sequence[str]
    ) -> "Corpora":
        corpora = cls(*(segments_of(text, "a corpus") for text in (source, translation, target)))
        if corpora.translation:
            require_same_length({"the source text": corpora[0], "its translation": corpora[1]})
        return corpora


class Crosser:
    def __init__(
        self, first: Path, second: Path, languages: LanguagePair, folders: Sequence[Path]
    ) -> None:
        self._languages = languages
        self.inputs = read_pivot_dictionaries(first, second, languages)
        self.monolingual = [
            find_language(each.language or code, each.path, folders)
            for each, code in zip(self.inputs, languages, strict=True)
        ]

    def cross(
        self, corpora: Corpora, model: CrossModel | None = None, fallbacks: bool = True
    ) -> Crossing:
        inputs, found = self.inputs, self.monolingual
        texts = (
            Text(found[0], corpora.source, ()),
            Text(found[1], corpora.translation, corpora.target),
        )

        def direction(start: int, end: int, rules: CrossModel | None) -> list[Choice]:
            source, target = found[start], found[end]
            analyser, generator = source and source.analysed, target and target.generated
            chains = Chains(inputs[start], inputs[end], analyser, generator, rules)
            return Chooser(chains, texts[start], texts[end], fallbacks).choices(missing=not start)

        return Crossing(
            self._languages,
            (inputs[0].path, inputs[1].path),
            (found[0] and found[0].path, found[1] and found[1].path),
            direction(0, 1, model),
            direction(1, 0, model and model.reversed()),
            [f"{each.path}:{line}" for each in inputs for line in each.too_large],
        )

    def from_pivot(self, words: Sequence[Unit]) -> dict[Unit, Unit]:
        """Translations of words of the pivot language itself."""
        entries = [Entry(0, 0, {}, [Sides(str(word), str(word))]) for word in words]
        copying = PivotDictionary(Dictionary("", "", (), [], [Section("", "standard", 0, entries)]))
        target, no_text = self.monolingual[1], Text(None, (), ())
        chains = Chains(copying, self.inputs[1], None, target and target.generated)
        choices = Chooser(chains, no_text, no_text, fallbacks=True).choices(missing=False)
        return {
            c.source: c.target for c in choices if c.source in words and c.target and c.target.tags
        }
