"""The data behind the report's segment browser."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from transect.evaluation.result import Evaluation
from transect.language.codes import html_language
from transect.language.scripts import dominant_script
from transect.report.numbers import decimals_for, metric_label

# Browsers pick the regional forms of Han characters by language.
_LANGUAGE_OF_SCRIPT = {"Han": "zh", "Japanese": "ja", "Hangul": "ko"}
_MOST_DOMAINS = 50


def browser_data(evaluation: Evaluation, groups: Mapping[str, Sequence[int]]) -> dict[str, Any]:
    """`groups` are further lists of segments to offer, counted from 1. Systems go best first."""
    test_set, ranking = evaluation.test_set, evaluation.ranking
    names = [run.name for run in evaluation.runs]
    order = list(map(names.index, evaluation.best_first))
    outputs = [evaluation.runs[index].outputs for index in order]
    references = list(test_set.references.items())
    if len(references) == 1:
        references = [("Reference", references[0][1])]
    else:
        references = [(f"Reference {n}", texts) for n, (_, texts) in enumerate(references, start=1)]
    domains = defaultdict(list)
    for position, domain in enumerate(test_set.domains or ()):
        domains[f"Domain: {domain}"].append(position)
    return {
        "systems": [names[index] for index in order],
        "sources": test_set.sources,
        "references": references,
        "outputs": [_without_repeats(row) for row in zip(*outputs, strict=True)],
        "documents": test_set.documents,
        "domains": test_set.domains,
        "metrics": [
            _metric(name, values[:, order], evaluation.scores.higher_is_better.get(name, True))
            for name, values in (ranking.segment_scores.items() if ranking else ())
        ],
        "groups": [
            *(sorted(domains.items()) if 1 < len(domains) <= _MOST_DOMAINS else ()),
            *((label, [number - 1 for number in numbers]) for label, numbers in groups.items()),
        ],
        "languages": {
            "source": _language(test_set.source_language, test_set.sources or ()),
            "target": _language(test_set.target_language, (references or [("", outputs[0])])[0][1]),
        },
    }


def _without_repeats(outputs: Sequence[str]) -> list[str | int]:
    first: dict[str, int] = {}
    return [
        output if (seen := first.setdefault(output, index)) == index else seen
        for index, output in enumerate(outputs)
    ]


def _metric(name: str, values: Any, higher_is_better: bool) -> dict[str, Any]:
    places = decimals_for(name, [float(np.nanmax(np.abs(values)))]) - 1
    return {
        "name": metric_label(name),
        "sign": 1 if higher_is_better else -1,
        "decimals": places,
        "scores": np.ma.masked_invalid(values.round(places)).tolist(),
    }


def _language(code: str | None, texts: Sequence[str]) -> str:
    return (
        html_language(code) if code else _LANGUAGE_OF_SCRIPT.get(dominant_script(texts) or "", "")
    )
