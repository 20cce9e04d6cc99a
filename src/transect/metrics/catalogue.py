"""From a name, a spec, a function or a Metric, to a Metric."""

import re
from collections.abc import Callable, Iterable, Sequence

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError
from transect.metrics.base import Metric
from transect.metrics.bleu import Bleu
from transect.metrics.chrf import Chrf, ChrfPlusPlus
from transect.metrics.means import FunctionMetric, ScoreFunction
from transect.metrics.nist import Nist
from transect.metrics.overlap import OverlapMetric
from transect.metrics.ter import Ter

MetricLike = str | Metric | ScoreFunction
"""A name, a spec `NAME:ARGUMENT`, a Metric, or a function of (sources, outputs, references)."""

METRICS: dict[str, type[OverlapMetric]] = {
    "bleu": Bleu,
    "chrf": Chrf,
    "chrf++": ChrfPlusPlus,
    "ter": Ter,
    "nist": Nist,
}


def _comet(spec: str) -> Metric:
    from transect.metrics.comet.metric import Comet

    return Comet(spec)


def _judge(spec: str) -> Metric:
    from transect.metrics.judge import JudgeMetric

    return JudgeMetric(spec)


METRICS_WITH_ARGUMENT: dict[str, Callable[[str], Metric]] = {"comet": _comet, "judge": _judge}
"""Each is called with the text after the colon, as written: the empty string if there is none."""


def open_metrics(
    requested: MetricLike | Iterable[MetricLike], tokenize: str | None = None
) -> list[Metric]:
    """The metrics, each once and not yet prepared. A string may list several: `BLEU,chrF`."""
    several = isinstance(requested, Iterable) and not isinstance(requested, str)
    chosen: list[object] = []
    for each in requested if several else [requested]:  # type: ignore[union-attr]
        for item in _split_specs(each) if isinstance(each, str) else [each]:
            if item not in chosen:
                chosen.append(item)
    metrics = [_open(item, tokenize) for item in chosen]
    names = [metric.name for metric in metrics]
    for metric in metrics:
        if metric.variant and names.count(metric.name) > 1:
            metric.name += f":{metric.variant}"
    return metrics


def open_metric(requested: MetricLike, tokenize: str | None = None) -> Metric:
    metrics = open_metrics(requested, tokenize)
    if len(metrics) != 1:
        raise TransectError(f"name one metric, not {requested!r}. Choose from {_choices()}.")
    return metrics[0]


def prepare_metric(
    name: MetricLike,
    references: Sequence[Segments] = (),
    *,
    sources: Segments | None = None,
    language: str | None = None,
    tokenizer: str | None = None,
) -> Metric:
    """`references` has one list of segments for each reference translation."""
    numbered = {str(number): each for number, each in enumerate(references, start=1)}
    test_set = TestSet(sources=sources, references=numbered, target_language=language)
    return open_metric(name, tokenizer).prepare(test_set)


def _split_specs(text: str) -> list[str]:
    """An argument keeps its case, spaces and commas: only `,METRIC` ends it."""
    names = "|".join(map(re.escape, [*METRICS, *METRICS_WITH_ARGUMENT]))
    spec = rf"([^\s,:]+)(?:(:.*?)(?=\s*,\s*(?:{names})\s*(?:[,:]|$)|$))?"
    return [name.lower() + argument for name, argument in re.findall(spec, text, re.I | re.S)]


def _open(requested: object, tokenize: str | None) -> Metric:
    if isinstance(requested, Metric):
        return requested
    if isinstance(requested, type) and issubclass(requested, Metric):
        raise TransectError(f"a metric is an object, not its class: write {requested.__name__}().")
    if callable(requested):
        return FunctionMetric(requested)
    if not isinstance(requested, str):
        raise TransectError(f"a metric is a name, a function or a Metric, not {requested!r}.")
    name, colon, argument = requested.partition(":")
    if name in METRICS_WITH_ARGUMENT:
        return METRICS_WITH_ARGUMENT[name](argument)
    if name not in METRICS:
        raise TransectError(f"unknown metric {name!r}. Choose from {_choices()}.")
    if colon:
        raise TransectError(f"the metric {name} takes no argument, but was given {argument!r}.")
    return METRICS[name](tokenize)


def _choices() -> str:
    return ", ".join([*METRICS, *METRICS_WITH_ARGUMENT])
