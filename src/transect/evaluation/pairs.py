"""What an evaluation can say of a rule-based pair alone: its rules' worth and its missing words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse, islice
from typing import TYPE_CHECKING, TypeGuard

import regex

from transect.corpus.testset import TestSet
from transect.evaluation.result import Evaluation
from transect.methods.comparison.scoring import Scoring
from transect.metrics.catalogue import METRICS
from transect.systems.local import PairSystem
from transect.systems.protocol import System

if TYPE_CHECKING:
    from transect.methods.rulebase.blame import Blame

# Names need no entry, and a piece of a contraction or a compound is no word.
_SMALL_WORD = regex.compile(r"(?<![\w'’@/.-])[\p{Ll}\p{Lo}][\p{L}\p{M}]+(?![\w'’@-]|[.:]\S)")
_WORDS_KEPT = 50


def has_rules(system: System) -> TypeGuard[PairSystem]:
    return isinstance(system, PairSystem) and bool(system.engine.rules)


def lacks_sources(system: System) -> bool:
    """A compiled pair shows its transfer rules, and none of its dictionaries' entries."""
    return isinstance(system, PairSystem) and all(r.kind == "transfer" for r in system.engine.rules)


def price_rules(
    evaluation: Evaluation, pairs: Iterable[PairSystem], scoring: Scoring
) -> "dict[str, Blame]":
    test_set, ranking = evaluation.test_set, evaluation.ranking
    priced = {}
    for pair in pairs:
        from transect.methods.rulebase.api import blame

        priced[pair.name] = blame(
            pair.engine,
            test_set.sources or (),
            list(test_set.references.values()),
            metric=ranking.lead if ranking and ranking.lead in METRICS else "chrf",
            tokenize=scoring.tokenize,
            jobs=scoring.jobs,
        )
    return priced


def unknown_words(test_set: TestSet, systems: Sequence[System]) -> dict[str, list[str]]:
    """By each pair's own analyser, so that it works in languages that have no parser."""
    lexicons = {
        system.name: knows
        for system in systems
        if isinstance(system, PairSystem) and (knows := getattr(system.engine, "knows", None))
    }
    texts = (test_set.sources or ()) if lexicons else ()
    counts = Counter(word for text in texts for word in _SMALL_WORD.findall(text))
    words = [word for word, _ in counts.most_common()]
    return {
        name: list(islice(filterfalse(knows, words), _WORDS_KEPT))
        for name, knows in lexicons.items()
    }
