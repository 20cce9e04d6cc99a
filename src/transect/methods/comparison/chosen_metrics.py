"""The metrics of one comparison: those that are run, and scores made elsewhere."""

import copy
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.metrics.base import Metric
from transect.metrics.means import FunctionMetric, GivenScores, Numbers, ScoreFunction

ScoreOrigin = PathLike | Mapping[str, Numbers] | Numbers | ScoreFunction

_PEOPLE = re.compile(r"human|\b(people|raters?|ratings?|judges|mqm|esa|da|sqm)\b")
_MODELS = re.compile(r"comet|gemba|metric|bleurt|model|llm|gpt|auto|\bjudge\b")


def open_segment_scores(
    name: str, origin: ScoreOrigin, systems: Sequence[str], test_set: TestSet
) -> Metric:
    """Read and check whatever does not have to wait for the systems' outputs."""
    if callable(origin):
        return FunctionMetric(origin, name)
    form = "scores"
    if isinstance(origin, str | os.PathLike):
        from transect.methods.comparison.rating_files import mean_scores
        from transect.methods.comparison.score_files import read_segment_ratings

        rated, form = read_segment_ratings(origin, systems, test_set)
        origin = mean_scores(rated)
    elif not isinstance(origin, Mapping):
        if len(systems) > 1:
            raise TransectError(f"{name} must say whose scores it has: {{system: scores}}.")
        origin = {systems[0]: origin}
    is_people = form != "scores" or names_people(name)
    metric = GivenScores(name, origin, form != "penalties", "people" if is_people else "other")
    metric.rows(systems, len(test_set))
    return metric


def names_people(name: str) -> bool:
    """`human` and `MQM` do, but `gemba-mqm` and `wmt22-comet-da` do not."""
    words = name.casefold().replace("_", " ")
    return bool(_PEOPLE.search(words)) and not _MODELS.search(words)


def by_name(metrics: Sequence[Metric], lower_is_better: Collection[str]) -> dict[str, Metric]:
    """The metrics by their distinct names, with those in `lower_is_better` turned round."""
    named = {metric.name: metric for metric in metrics}
    if len({metric.name.casefold() for metric in metrics}) < len(metrics):
        names = ", ".join(metric.name for metric in metrics)
        raise TransectError(f"two metrics have the same name: {names}.")
    undirected = [m.name for m in metrics if isinstance(m, FunctionMetric | GivenScores)]
    for asked in [lower_is_better] if isinstance(lower_is_better, str) else lower_is_better:
        name = find_metric(asked, undirected, "`lower_is_better`")
        named[name] = copy.copy(named[name])
        named[name].higher_is_better = False
    return named


def find_metric(name: str, metrics: Iterable[str], option: str) -> str:
    """The measured metric of this name, in any letter case. An empty name means the first."""
    for metric in metrics:
        if name.strip().casefold() in ("", metric.casefold()):
            return metric
    raise TransectError(
        f"{option} names {name!r}, but the metrics measured are {', '.join(metrics) or 'none'}."
    )
