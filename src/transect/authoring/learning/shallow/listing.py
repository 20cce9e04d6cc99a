"""Which words a bilingual dictionary and the user's word lists pair, in either direction."""

from collections.abc import Iterable

from transect.authoring.dictionaries.units import Tags, parse_unit
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.engine.shallow.sources.dix import Sides, parse_dictionary
from transect.engine.shallow.sources.loader import Source
from transect.engine.shallow.sources.variants import VARIETY_ATTRIBUTES


class Listing:
    """Translations are in small letters. Tuples take a quarter of the memory that sets would."""

    def __init__(self, bilingual: Source | None) -> None:
        self.words: dict[tuple[str, str], None] = {}
        """The dictionary's source lemmas, each with its part of speech."""
        self.varying: set[str] = set()
        """Those whose translation depends on the variety."""
        self._translations: dict[str, tuple[tuple[str, Tags], ...]] = {}
        self._sources: dict[str, tuple[str, ...]] = {}
        if bilingual:
            self._read(bilingual)
            release_freed_memory()

    def _read(self, bilingual: Source) -> None:
        for section in parse_dictionary(bilingual.document).sections:
            for entry in section.entries:
                if entry.parts and isinstance(sides := entry.parts[0], Sides):
                    source, target = map(parse_unit, sides[:: -1 if bilingual.build.reverse else 1])
                    self.words[source.lemma, source.pos] = None
                    self.add(source.lemma, [target.lemma], source.tags)
                    if not VARIETY_ATTRIBUTES.isdisjoint(entry.attributes):
                        self.varying.add(source.lemma)

    def add(self, word: str, translations: Iterable[str], tags: Tags = ()) -> None:
        for each in map(str.lower, translations):
            self._translations[word] = (*self._translations.get(word, ()), (each, tags))
            self._sources[each] = (*self.sources(each), word)

    def translations(self, word: str, tags: Tags = ()) -> set[str]:
        """With `tags`, not those of a word of another class or gender that is spelt the same."""
        entries = self._translations.get(word, ())
        return {each for each, own in entries if own[: len(tags)] == tags[: len(own)]}

    def glosses(self, word: str) -> set[str]:
        """Its translations in the user's word lists, which have no tags."""
        return {each for each, tags in self._translations.get(word, ()) if not tags}

    def sources(self, translation: str) -> tuple[str, ...]:
        return self._sources.get(translation.lower(), ())
