"""An analyser that keeps only what the bilingual dictionary translates, as after `lt-trim`."""

from collections.abc import Callable
from itertools import islice

from transect.engine.shallow.automaton import Arc, Automaton, State
from transect.engine.shallow.bilingual import Bilingual
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pretransfer import Pretransfer
from transect.engine.shallow.stream import escape, split_lemma, unescape
from transect.engine.shallow.transducer import ENDING, Transducer, forget_paths, symbols_read

_MOST_STEPS = 5_000
_split = Pretransfer().split


def survives_trimming(
    analysis: str, is_translated: Callable[[str], bool], longer: Callable[[str], list[str]]
) -> bool:
    """Of the parts that `+` joins, those before the last need only begin an entry."""
    *earlier, last = _split(analysis)[::2]
    begun = (is_translated(part) or any(map(is_translated, longer(part))) for part in earlier)
    return is_translated(last) and all(begun)


def look_up_for_trimming(bilingual: Automaton) -> Transducer:
    """Unlike look-up, trimming minds capitals."""
    return Transducer(bilingual, fold_case=False)


def translation_test(bilingual: Transducer) -> Callable[[str], bool]:
    """Whether a unit has an entry."""
    look_up = Bilingual(bilingual).look_up
    return Memo[str, bool](lambda unit: look_up(unit) != f"{unit}/@{unit}").__getitem__


def longer_entries(transducer: Transducer) -> Callable[[str], list[str]]:
    """For a unit, the entries that it begins once their `# …` parts are put last.

    They are what the unit would be with more tags, with such a part, or with both.
    """

    def completions(unit: str) -> list[str]:
        lemma, tags = split_lemma(unit)
        node = transducer.root
        for char in unescape(lemma):
            node = (node.get(char) or transducer.extend(node, char))[0]
        found, waiting = [], [(node, "", "")]
        for node, tail, own in islice(waiting, _MOST_STEPS):  # it grows as it goes
            if node[ENDING]:
                found.append(lemma + tail + own)
            for symbol in symbols_read(node):
                if len(symbol) > 1:
                    fits = (own + symbol).startswith(tags) or tags.startswith(own + symbol)
                    step = (tail, own + symbol) if fits else None
                else:
                    step = (tail + escape(symbol), own) if tail or symbol == "#" else None
                if step:
                    waiting.append((transducer.extend(node, symbol)[0], *step))
        return found

    return Memo(completions).__getitem__


class TrimmedAutomaton:
    """Its states carry the analysis so far, which decides whether they are final."""

    def __init__(self, analyser: Automaton, bilingual: Automaton) -> None:
        self.alphabet = analyser.alphabet
        look_up = look_up_for_trimming(bilingual)
        self._parts = analyser, look_up
        self._is_translated, self._longer = translation_test(look_up), longer_entries(look_up)
        self._begin()

    def forget_paths(self) -> None:
        for part in self._parts:
            forget_paths(part)
        self._begin()

    def _begin(self) -> None:
        analyser = self._parts[0]
        self.starts = [(state, "") for state in analyser.starts]
        self._arcs = Memo[State, list[Arc]](lambda state: list(analyser.arcs(state)), 100_000)
        self._final = Memo(analyser.final, 100_000)

    def arcs(self, state: State) -> list[Arc]:
        inner, analysis = state
        return [
            (reads, writes, (target, analysis + written(writes)), weight)
            for reads, writes, target, weight in self._arcs[inner]
        ]

    def final(self, state: State) -> tuple[float, str] | None:
        inner, analysis = state
        ending = self._final[inner]
        survives = ending and survives_trimming(analysis, self._is_translated, self._longer)
        return ending if survives else None


def written(symbol: str) -> str:
    """An automaton's symbol as the stream spells it."""
    return escape(symbol) if len(symbol) == 1 else symbol
