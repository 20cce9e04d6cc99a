"""Test sentences: short examples of each structure, in words that every system knows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

import numpy as np

from transect.methods.coverage.database import Database, Word
from transect.methods.coverage.translations import Translations
from transect.methods.coverage.unfolding import Spans
from transect.stats.assisted import Floats

_WEIGHT_A_SENTENCE = 0.005
"""A common structure gets more sentences, so that no one verdict decides much of the result."""


@dataclass(frozen=True, slots=True)
class TestSentence:
    __test__ = False  # pytest would collect it by its name

    structure: str
    text: str
    marked: Spans
    original: str = ""
    """The corpus's sentence, if words were substituted in it."""
    words: tuple[Word, ...] = ()

    @property
    def item(self) -> str:
        """Its name in the store of judgments."""
        return f"{self.structure} @{','.join(f'{start}-{end}' for start, end in self.marked)}"


def free_signals(sentences: Sequence[TestSentence], chrf: Mapping[str, float]) -> list[Floats]:
    """A longer sentence, or one whose segment has a lower chrF, tends to fail more."""
    signals = [np.log([len(each.text) for each in sentences])]
    if chrf:
        usual = fmean(chrf.values())
        signals.append(np.array([chrf.get(s.original or s.text, usual) for s in sentences]))
    return signals


def sentences_wanted(database: Database, each: int | None) -> dict[str, int]:
    weights = database.weights().items()
    return {text: each or 1 + int(weight / _WEIGHT_A_SENTENCE) for text, weight in weights}


def candidates_of(
    database: Database, earlier: Sequence[TestSentence]
) -> dict[str, list[TestSentence]]:
    """Each structure's examples, the best first. `earlier` ones lead, to keep their verdicts."""
    examples = (
        TestSentence(structure, example.text, example.marked, words=example.words)
        for structure, entry in database.structures.items()
        for example in entry.examples
    )
    found: dict[str, dict[tuple[str, Spans], TestSentence]] = defaultdict(dict)
    for each in (*earlier, *examples):
        found[each.structure].setdefault((each.text, each.marked), each)
    return {structure: list(sentences.values()) for structure, sentences in found.items()}


def choose_examples(
    wanted: Mapping[str, int],
    examples: Mapping[str, Sequence[TestSentence]],
    translations: Translations,
) -> tuple[dict[str, list[TestSentence]], dict[str, set[str]]]:
    """Each structure's shortest examples free of lexical failures, and the failures met on the way.

    Examples are tried in growing rounds, since each one may cost a request.
    """
    failures: dict[str, set[str]] = {}
    chosen: dict[str, list[TestSentence]] = {structure: [] for structure in wanted}
    untried = {structure: iter(examples.get(structure, ())) for structure in wanted}
    factor = 1
    while candidates := [
        (structure, example)
        for structure, count in wanted.items()
        for example in islice(untried[structure], factor * (count - len(chosen[structure])))
    ]:
        new = {e.text: e.words for _, e in candidates if e.text not in failures}
        failures |= translations.lexical_failures(new)
        for structure, example in candidates:
            if not failures[example.text] and len(chosen[structure]) < wanted[structure]:
                chosen[structure].append(example)
        factor *= 3
    return chosen, failures
