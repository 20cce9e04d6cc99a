"""A pair's stages, read from their sources."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from transect.engine.shallow.arx import AnaphoraRules, load_anaphora
from transect.engine.shallow.automaton import Automaton
from transect.engine.shallow.grammar.loading import IndexedGrammar, load_source
from transect.engine.shallow.lexical_selection import SelectionRules
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.sources.automaton import SourceAutomaton
from transect.engine.shallow.sources.compiling import load_table
from transect.engine.shallow.sources.lrx import SelectionRule, read_selection_rules
from transect.engine.shallow.sources.lrx_automata import selection_automata
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.supplement import Supplemented
from transect.engine.shallow.sources.trimming import TrimmedAutomaton
from transect.engine.shallow.sources.unread import Unread
from transect.engine.shallow.sources.variants import Build
from transect.engine.shallow.transfer.stage import Transfer, load_transfer


class Source(NamedTuple):
    document: Document
    build: Build = Build()
    equivalents: Mapping[str, str] = {}
    trimmed: bool = False
    """An analyser that keeps only what the bilingual dictionary translates."""
    included: Mapping[Path, bytes] = {}
    """The files that a grammar includes."""


class SourceLoader(Loader):
    """It holds the sources' contents, so later edits do not reach it, and it pickles whole."""

    def __init__(
        self,
        sources: Mapping[str, Source],
        bilingual: str = "",
        monolingual: bool = False,
        supplements: Mapping[str, Source] | None = None,
    ) -> None:
        """`sources` and `supplements` go by the compiled files that they replace or add to."""
        self.supplements = supplements or {}
        self._sources = sources
        self._bilingual = bilingual
        self.monolingual = monolingual
        """Whether the entries of the monolingual dictionaries count as rules."""
        self.unread = Unread()
        """This stays on the machine that has the files."""
        self._automata: dict[str, SourceAutomaton] = {}
        self._selection_rules: dict[str, list[SelectionRule]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return SourceLoader, (self._sources, self._bilingual, self.monolingual, self.supplements)

    def source(self, path: str) -> Source | None:
        return self._sources.get(Path(path).name)

    def with_documents(self, documents: Mapping[str, Document]) -> "SourceLoader":
        """A loader that reads these in place of the sources of some compiled files."""
        sources = dict(self._sources)
        for name, document in documents.items():
            sources[name] = sources.get(name, Source(document))._replace(document=document)
        return SourceLoader(sources, self._bilingual, self.monolingual, self.supplements)

    def take_over(self, other: "SourceLoader") -> set[str]:
        """Share what the other has made of equal sources. Returns their names."""
        same = set()
        for name, own in self._sources.items():
            theirs = other._sources.get(name)
            if theirs and (own[1:], own.document.content) == (theirs[1:], theirs.document.content):
                own.document.take_over(theirs.document)
                same.add(name)
        self._automata |= {name: made for name, made in other._automata.items() if name in same}
        self._selection_rules |= {n: r for n, r in other._selection_rules.items() if n in same}
        return same

    def loading_alike(self, same: set[str]) -> set[str]:
        """A trimmed analyser also depends on the bilingual dictionary."""
        is_trimmed_alike = Path(self._bilingual).name in same
        return {name for name in same if is_trimmed_alike or not self._sources[name].trimmed}

    def automaton(self, path: str) -> SourceAutomaton:
        if path not in self._automata:
            document, build, equivalents, *_ = self._sources[Path(path).name]
            self._automata[path] = SourceAutomaton(load_table(document, build), equivalents)
        return self._automata[path]

    def selection_rules(self, path: str) -> list[SelectionRule]:
        if path not in self._selection_rules:
            document = self._sources[Path(path).name].document
            self._selection_rules[path] = read_selection_rules(document)
        return self._selection_rules[path]

    def dictionary(self, path: str) -> Automaton:
        source = self.source(path)
        if added := self.supplements.get(Path(path).name):
            entries = SourceAutomaton(load_table(added.document, added.build), {})
            return Supplemented(super().dictionary(path), entries)
        if source is None:
            return super().dictionary(path)
        if source.trimmed and self._bilingual:
            return TrimmedAutomaton(self.automaton(path), self.dictionary(self._bilingual))
        return self.automaton(path)

    def grammar(self, path: str) -> IndexedGrammar:
        source = self.source(path)
        if source is None:
            return super().grammar(path)
        return load_source({source.document.path: source.document.content, **source.included})

    def selection(self, path: str) -> SelectionRules:
        source = self.source(path)
        if source is None:
            return super().selection(path)
        return selection_automata(self.selection_rules(path))

    def transfer(self, path: str, bilingual: bool) -> Transfer:
        source = self.source(path)
        if source is None:
            return super().transfer(path, bilingual)
        return load_transfer(source.document.path, bilingual, source.document.content)

    def anaphora(self, path: str) -> AnaphoraRules:
        source = self.source(path)
        if source is None:
            return super().anaphora(path)
        return load_anaphora(source.document.path, source.document.content)
