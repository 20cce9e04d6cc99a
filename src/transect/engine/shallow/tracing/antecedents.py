"""Anaphora resolution with parameters and markables off."""

from collections.abc import Hashable, Iterable, Sequence
from typing import cast

from transect.engine.shallow.anaphora import Anaphora, with_antecedents
from transect.engine.shallow.sources.places import Document, Place
from transect.engine.shallow.stream import Stage, Stream
from transect.engine.shallow.tracing.alignment import Lineage
from transect.engine.shallow.tracing.catalogue import RuleFile, element_digest
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, TracedStage


class AnaphoraFile(RuleFile):
    kind = "anaphora"

    def __init__(self, document: Document, stage: str) -> None:
        places = document.places_by_element(document.parse(), "def-parameter", "markable")
        self._written = sorted(places.items(), key=lambda item: item[1])
        self._indexes = [self._written.index(item) for item in places.items()]
        super().__init__(document, stage, len(places))

    def indexes(self) -> Sequence[int]:
        return self._indexes

    def _lines(self) -> Sequence[int]:
        return [place.line for _, place in self._written]

    def _place(self, index: int) -> Place:
        return self._written[index][1]

    def _contents(self) -> Iterable[tuple[int, Hashable]]:
        return enumerate(element_digest(element) for element, _ in self._written)

    def _describe(self, index: int) -> tuple[str, str, str, bool]:
        element = self._written[index][0]
        scores = "".join(f" scores {score.get('n')}" for score in element.iter("score"))
        what = "markable" if element.tag == "markable" else "anaphor"
        return element_digest(element), f"{what} {element.get('n', '')}{scores}", "", True


class TracedAnaphora(TracedStage):
    @classmethod
    def rule_file(cls, rules: StageRules) -> RuleFile | None:
        """Where no anaphor is defined, the markables can do nothing."""
        if not rules.loader.anaphora(rules.path).parameters:
            return None
        document = rules.source.document if rules.source else Document(rules.path)
        return AnaphoraFile(document, rules.name)

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        return cls(cast(Anaphora, plain), rules)

    def __init__(self, anaphora: Anaphora, rules: StageRules) -> None:
        super().__init__(anaphora, rules.numbers)
        self._anaphora, self._written = anaphora, rules.written

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        written = self._written
        found = list(self._anaphora.resolve(stream[1::2], lambda n: switches.is_on(written[n])))
        by_unit = {each.anaphor: tuple(written[n] for n in each.rules) for each in found}
        applied = [rule for rules in by_unit.values() for rule in rules]
        return Outcome(with_antecedents(stream, found), applied, by_unit)

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        lineage.keep(outcome.notes.get(unit, ()) for unit in range(len(before) // 2))
