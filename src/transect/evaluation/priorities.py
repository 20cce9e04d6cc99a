"""Each system's weak points, gathered from every method of an evaluation."""

from dataclasses import dataclass

from transect.evaluation.result import Evaluation
from transect.methods.coverage.skeletons import CLASSES
from transect.methods.coverage.study import SystemCoverage

_MOST = 3
_MOST_WORDS = 5
# Above this coverage, the words that a black box leaves as they were are mostly right to leave.
_ONLY_LOANWORDS = 0.99


@dataclass(frozen=True)
class WeakPoint:
    name: str
    evidence: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.evidence})" if self.evidence else self.name


WeakPoints = dict[str, dict[str, list[WeakPoint]]]
"""By system, then by kind."""

KINDS = {
    "phenomena": "Weakest phenomena",
    "structures": "Weakest structures",
    "words": "Words to add",
    "rules": "Rules to look at",
}


def weak_points(evaluation: Evaluation) -> WeakPoints:
    """The best system comes first. Systems and kinds with nothing to say are left out."""
    by_kind = {
        "phenomena": _phenomena(evaluation),
        "structures": _structures(evaluation),
        "words": _words(evaluation),
        "rules": _rules(evaluation),
    }
    systems = dict.fromkeys([*evaluation.best_first, *by_kind["phenomena"]])
    found = {
        system: {kind: points[system] for kind, points in by_kind.items() if points.get(system)}
        for system in systems
    }
    return {system: points for system, points in found.items() if points}


def has_telling_vocabulary(system: SystemCoverage) -> bool:
    lexical = system.lexical
    return lexical.basis != "untranslated words" or (lexical.coverage.value or 0) < _ONLY_LOANWORDS


def _phenomena(evaluation: Evaluation) -> dict[str, list[WeakPoint]]:
    if evaluation.suite is None:
        return {}
    from transect.methods.suites.results import weakest_phenomena

    return {
        system: [
            WeakPoint(each.phenomenon[-1], f"fails {each.tally.failed:,} of {each.tally.decided:,}")
            for each in levels
        ]
        for system, levels in weakest_phenomena(evaluation.suite, _MOST).items()
    }


def _structures(evaluation: Evaluation) -> dict[str, list[WeakPoint]]:
    found = {}
    for system in evaluation.coverage.systems if evaluation.coverage else ():
        if judged := system.grammatical or system.model_labelled:
            origin = "" if system.grammatical else ", model-labelled"
            found[system.name] = [
                WeakPoint(each.structure, f"costs {each.cost:.1%} of the text{origin}")
                for each in judged.failing[:_MOST]
            ]
        elif len(scores := system.reference_scores) > 1:
            lowest = min(scores, key=scores.__getitem__)
            evidence = f"lowest chrF, {scores[lowest]:.1f}; not judged"
            found[system.name] = [WeakPoint(CLASSES[lowest], evidence)]
    return found


def _words(evaluation: Evaluation) -> dict[str, list[WeakPoint]]:
    """Coverage counts by lemma, so it is preferred to a pair's list of forms."""
    words = dict(evaluation.unknown_words)
    for system in evaluation.coverage.systems if evaluation.coverage else ():
        if has_telling_vocabulary(system):
            words[system.name] = list(dict.fromkeys(word.lemma for word in system.lexical.missing))
    return {system: list(map(WeakPoint, found[:_MOST_WORDS])) for system, found in words.items()}


def _rules(evaluation: Evaluation) -> dict[str, list[WeakPoint]]:
    found = {}
    for system, blame in evaluation.blame.items():
        doubtful = [rule for rule in blame.with_verdict("unproven") if rule.hurt > rule.helped]
        losses = [*blame.with_verdict("harmful"), *sorted(doubtful, key=lambda rule: rule.p or 1)]
        found[system] = [
            WeakPoint(
                rule.id,
                f"hurts {rule.hurt:,}, helps {rule.helped:,}"
                + "; unproven" * (rule.verdict == "unproven"),
            )
            for rule in losses[:_MOST]
        ]
    return found
