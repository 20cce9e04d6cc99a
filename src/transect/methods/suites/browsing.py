"""A suite's sentences in the segment browser, and the links that lead to them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal

import numpy as np

from transect.methods.suites.items import Phenomenon, phenomenon_name, short_name
from transect.methods.suites.patterns import matched_spans
from transect.methods.suites.scores import SuiteScores
from transect.methods.suites.verdicts import Basis, Verdict
from transect.report.document import Link, Text
from transect.report.segments import Annotation, Deferred, Selection, Texts

BASIS_NAMES = {
    Basis.PERSON: "Judged by people",
    Basis.PATTERN: "Decided by pattern",
    Basis.NO_EVIDENCE: "Not yet judged",
    Basis.PEOPLE_DISAGREE: "People disagree",
    Basis.BOTH_PATTERNS_MATCH: "Both patterns match",
    Basis.NO_OUTPUT: "No output",
    Basis.CHECK: "Empty, untranslated or refused",
    Basis.GARBLED: "Words scattered or repeated",
    Basis.SCATTERED: "Pattern matches, but words are scattered",
    Basis.NO_WORDING: "Has none of the listed wordings",
}
_SUITE = "Suite"
_TONES: tuple[Literal["bad", "good", "muted"], ...] = ("bad", "good", "muted")


class Links:
    def __init__(self, scores: SuiteScores) -> None:
        self._found = scores.verdicts
        self._nodes = {node.phenomenon: node for node in scores.tree.walk()}
        self._positions = self._found.suite.positions()

    def items(self, content: Text, place: Phenomenon) -> Link:
        return Link(content, _selection(phenomenon_name(place), self._nodes[place].items))

    def with_verdict(self, system: str, verdict: Verdict, place: Phenomenon = ()) -> Selection:
        def numbers() -> list[int]:
            items = np.array(self._nodes[place].items)
            verdicts = self._found.verdicts[self._found.systems.index(system), items]
            return list((items[verdicts == verdict.value] + 1).tolist())

        label = f"{short_name(place)}: {verdict.name.lower()} in {system}"
        return Selection(label, Deferred(numbers), texts=_SUITE)

    def count(self, count: int, system: str, verdict: Verdict, place: Phenomenon = ()) -> Text:
        return (
            Link(f"{count:,}", self.with_verdict(system, verdict, place), system) if count else "0"
        )

    def lacking(self, system: str) -> Link:
        """The system's failures that rest on no more than the lack of a listed wording."""
        bases = self._found.bases[self._found.systems.index(system)]
        positions = np.flatnonzero(bases == Basis.NO_WORDING).tolist()
        segments = _selection(f"No listed wording in {system}", positions)
        return Link(f"{len(positions):,}", segments, system)

    def changed(self, system: str, how: str, ids: Sequence[str], place: Phenomenon = ()) -> Text:
        """The number of those items that are at the place, shown beside the first system's."""
        positions = sorted({*map(self._positions.__getitem__, ids)} & {*self._nodes[place].items})
        segments = _selection(f"{short_name(place)}: {how} in {system}", positions)
        baseline = self._found.systems[0]
        return Link(f"{len(positions):,}", segments, system, baseline) if positions else "0"


def _selection(label: str, positions: Iterable[int]) -> Selection:
    return Selection(label, [position + 1 for position in positions], texts=_SUITE)


def suite_texts(scores: SuiteScores) -> Texts:
    found = scores.verdicts
    suite, outputs = found.suite, zip(found.systems, found.outputs, strict=True)
    translations = [item.target(found.language).translation for item in suite.items]
    return Texts(
        {name: [text or "" for text in texts] for name, texts in outputs},
        suite.sources,
        {"Model translation": translations} if any(translations) else {},
        (suite.source_language or None, found.language or None),
        Deferred(lambda: (f"{i.id} · {phenomenon_name(i.phenomenon)}" for i in suite.items)),
        annotations=Deferred(lambda: _annotations(scores)),
        name=_SUITE,
    )


def _annotations(scores: SuiteScores) -> Iterator[Annotation]:
    """Each item's question, and each output's verdict with the words that a pattern matched."""
    found, spans_of, describe = scores.verdicts, cache(matched_spans), cache(_description)
    verdicts, bases = found.verdicts.tolist(), found.bases.tolist()
    labels = scores.model.verdicts.tolist() if scores.model else None
    by_pattern = Basis.PATTERN, Basis.BOTH_PATTERNS_MATCH
    for at, item in enumerate(found.suite.items):
        yield Annotation(at + 1, None, item.asked)
        target = item.target(found.language)
        patterns = target.pass_pattern, target.fail_pattern
        for row, system in enumerate(found.systems):
            verdict, basis = verdicts[row][at], bases[row][at]
            text = describe(verdict, basis, labels[row][at] if labels else Verdict.OPEN)
            spans = spans_of(patterns, found.outputs[row][at] or "") if basis in by_pattern else ()
            yield Annotation(at + 1, system, text, _TONES[verdict], in_output=spans)


def _description(verdict: int, basis: int, label: int) -> str:
    text = f"{Verdict(verdict).name.capitalize()} · {BASIS_NAMES[Basis(basis)].lower()}"
    if verdict == Verdict.OPEN != label:
        return f"{text} · model-labelled as {Verdict(label).name.lower()}"
    return text
