"""`transect translate --explain`"""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from transect.engine.pairs import Pair
from transect.engine.rules import RuleNumber
from transect.methods.explanation.result import Explanation, explain_segments
from transect.methods.explanation.wording import explanation_text, explanations_data
from transect.report.jsondata import to_json


def print_explanations(
    pair: Pair, batches: Iterable[Sequence[str]], off: Set[RuleNumber], marks: bool, as_json: bool
) -> None:
    def explanations() -> Iterator[Explanation]:
        for segments in batches:
            explained = explain_segments(pair, segments, off)
            if marks:
                marked = zip(explained, pair.translate(segments, off, marks), strict=True)
                explained = [replace(each, output=output) for each, output in marked]
            yield from explained

    if as_json:
        print(to_json(explanations_data(pair.name, explanations())))
        return
    for number, explanation in enumerate(explanations()):
        print(("\n" if number else "") + explanation_text(explanation), flush=True)
