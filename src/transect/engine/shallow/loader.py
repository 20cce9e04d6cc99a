"""Reading the compiled files that a mode names."""

from typing import TYPE_CHECKING

from transect.engine.shallow.arx import AnaphoraRules, load_anaphora
from transect.engine.shallow.automaton import Automaton
from transect.engine.shallow.dictionary import load_dictionary
from transect.engine.shallow.lexical_selection import SelectionRules, load_selection
from transect.engine.shallow.transfer.stage import Transfer, load_transfer

if TYPE_CHECKING:
    from transect.engine.shallow.grammar.loading import IndexedGrammar


class Loader:
    """One method for each kind of file that has a source. `SourceLoader` reads that instead."""

    def dictionary(self, path: str) -> Automaton:
        return load_dictionary(path)

    def grammar(self, path: str) -> "IndexedGrammar":
        from transect.engine.shallow.grammar.loading import load_compiled

        return load_compiled(path)

    def selection(self, path: str) -> SelectionRules:
        return load_selection(path)

    def transfer(self, path: str, bilingual: bool) -> Transfer:
        return load_transfer(path, bilingual)

    def anaphora(self, path: str) -> AnaphoraRules:
        return load_anaphora(path)
