"""The edits that are tried in an Apertium pair."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from transect.engine.rules import RuleNumber
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.transfer.program import POSTCHUNK, TRANSFER
from transect.methods.rulebase.remedies.candidates import Candidate, Case, RevisedText
from transect.methods.rulebase.remedies.chunks import chunk_exceptions
from transect.methods.rulebase.remedies.patterns import (
    grammar_exceptions,
    transfer_exceptions,
    transfer_stage,
)
from transect.methods.rulebase.remedies.revised_pair import revise, stage_source
from transect.methods.rulebase.remedies.translations import Translations


class ShallowEditor:
    def __init__(self, pair: ShallowPair, sources: Sequence[str]) -> None:
        self._pair, self._sources = pair, sources
        self._translations = Translations(pair)

    def candidates(self, number: RuleNumber, cases: Sequence[Case]) -> Iterator[Candidate]:
        pair, rule = self._pair, self._pair.rules[number]
        if rule.kind in ("bilingual", "selection"):
            yield from self._translations.candidates(number, cases)
        elif rule.kind == "transfer":
            if (level := transfer_stage(pair, number).level) == TRANSFER:
                yield from transfer_exceptions(pair, number, cases)
            else:
                yield from chunk_exceptions(pair, number, cases, level == POSTCHUNK)
        elif rule.kind == "grammar" and Path(rule.path).suffix != ".bin":
            yield from grammar_exceptions(pair, number, cases)

    def revised(self, candidates: Iterable[Candidate]) -> RevisedText:
        pair, added, switches = revise(self._pair, candidates)
        text = pair.prepare(self._sources, added.union(*switches.values()))
        return RevisedText(text, added, switches)

    def file_for_new_rules(self) -> str:
        return str(stage_source(self._pair, "selection")[1].path)
