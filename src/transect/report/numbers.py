"""How metrics, scores and lists are written for people."""

from collections.abc import Sequence

from transect.plurals import agreeing as agreeing
from transect.plurals import counted as counted

_METRIC_LABELS = {"bleu": "BLEU", "chrf": "chrF", "chrf++": "chrF++", "ter": "TER", "nist": "NIST"}
_METRIC_LABELS |= {
    "mqm": "MQM",
    "adjusted mqm": "adjusted MQM",
    "human TER": "human TER",
    "seconds": "seconds",
}


def metric_label(metric: str) -> str:
    return _METRIC_LABELS.get(metric, metric)


def decimals_for(metric: str, values: Sequence[float]) -> int:
    """Two places for scores out of 100, and four for those on a small scale, such as NIST's."""
    is_percentage = metric in _METRIC_LABELS and metric != "nist"
    return 2 if is_percentage or max(map(abs, values)) > 20 else 4


def format_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_clause(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def in_prose(names: Sequence[str], conjunction: str = "and", most: int = 5) -> str:
    """`A, B and C`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f" {conjunction} ".join(filter(None, (", ".join(names[:-1]), names[-1])))
