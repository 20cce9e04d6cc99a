"""A verdict in plain sentences. They keep "scores higher" apart from "is better"."""

from collections.abc import Sequence
from dataclasses import replace

from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.verdict import CHANCE_TO_CALL, PairVerdict, Verdict, VersionChanges
from transect.metrics.misalignment import Misalignment
from transect.report.numbers import counted, decimals_for, in_prose, metric_label

_MOST_IN_HEADLINE = 3


def with_sentences(
    verdict: Verdict, comparison: Comparison, misalignments: Sequence[Misalignment] = ()
) -> Verdict:
    if misalignments:
        first = misalignments[0]
        fault = {
            "output": f"the output of {first.name} slips at line {first.segment:,}",
            "reference": f"the reference slips at line {first.segment:,}",
            "output or reference": f"{first.name} or the reference slips at line {first.segment:,}",
            "swapped": "the source and the reference look swapped",
        }[first.kind]
        headline = f"No verdict: {fault}."
        how_sure = " ".join(each.message for each in misalignments[:_MOST_IN_HEADLINE])
        return replace(verdict, headline=headline, how_sure=how_sure)
    writer = _Writer(verdict, comparison)
    return replace(
        verdict,
        headline=writer.headline(),
        how_sure=writer.how_sure(),
        to_settle=writer.to_settle(),
    )


class _Writer:
    def __init__(self, verdict: Verdict, comparison: Comparison) -> None:
        self.verdict, self.comparison = verdict, comparison
        self.ranking = [system.name for system in comparison.ranking(verdict.basis)]
        self.scores = {system.name: system.scores[verdict.basis] for system in comparison.systems}
        self.label = metric_label(verdict.basis)
        self.places = decimals_for(verdict.basis, [score.value for score in self.scores.values()])
        self.top = self.ranking[0]
        self.top_versions = [
            v for v in verdict.versions if {v.system, v.against} == set(verdict.shortlist)
        ]

    def headline(self) -> str:
        verdict, top, label = self.verdict, self.top, self.label
        if len(self.ranking) == 1:
            return f"{top} scores {self.scores[top].text(self.places, label=True)} on {label}."
        rest = self.ranking[1] if len(self.ranking) == 2 else "the other systems"
        if verdict.winner:
            return {
                "people": f"People rate {top} above {rest}.",
                "references": f"People would probably prefer {top} to {rest}.",
                "unmeasured": f"{top} scores better than {rest} on {label}.",
            }[verdict.evidence]
        if self.top_versions and verdict.evidence == "references":
            return changes_sentence(verdict, self.top_versions[0])
        count, names = len(verdict.shortlist), in_prose(verdict.shortlist, "or")
        if len(self.ranking) == 2:
            source = {"people": "These ratings", "unmeasured": label, "references": "This test set"}
            return f"{source[verdict.evidence]} cannot tell whether {names} is better."
        if count == len(self.ranking):
            names = f"any of the {count} systems"
        elif count > _MOST_IN_HEADLINE:
            names = f"{count} of the {len(self.ranking)} systems"
        first = "people's first choice" if verdict.evidence == "references" else "best"
        on = f" on {label}" if verdict.evidence == "unmeasured" else ""
        return f"No clear winner: {names} could be {first}{on}."

    def how_sure(self) -> str:
        verdict = self.verdict
        if len(self.ranking) == 1:
            return "A score alone does not say whether people would find the translations good."
        rivals = verdict.shortlist[1:] or self.ranking[1:]
        pair = verdict.pair(self.top, rivals[0])
        if verdict.winner and verdict.evidence == "references":
            own = (each for each in verdict.pairs if each.system == self.top)
            pair = min(own, key=lambda each: each.chance or 1)
        sentence = self._lead(pair)
        if verdict.evidence == "unmeasured":
            sentence += f" How often people agree with {self.label} has not been measured here."
        return sentence

    def to_settle(self) -> str:
        verdict = self.verdict
        if verdict.judgments is None:
            if len(verdict.shortlist) < 2 or not verdict.rated:
                return ""
            return (
                f"People have already rated {counted(verdict.rated, 'segment')} of each system on "
                "the shortlist. Telling them apart would take more text or more raters."
            )
        return (
            f"Which of the {len(verdict.shortlist)} on the shortlist would people put first? "
            f"It is likely to take about {verdict.judgments:,} judgments."
        )

    def _lead(self, pair: PairVerdict) -> str:
        system, against = pair.system, pair.against
        on = "in people's ratings" if self.verdict.evidence == "people" else f"on {self.label}"
        if not pair.gain.value:
            return f"{system} and {against} have the same score {on}."
        lead = f"{system} leads {against} by {pair.gain.text(self.places, label=True)} {on}"
        if self.comparison.differences(self.verdict.basis, system)[against].significant:
            lead += ", which is more than chance would give."
        elif pair.gain.low > 0:
            lead += ", which could be chance among so many comparisons."
        else:
            lead += ", which could be chance."
        if pair.doubt == "errors":
            ours, theirs = (self.verdict.errors.get(name, 0) for name in (system, against))
            return f"{lead} But it has errors in {counted(ours, 'segment')}, against {theirs:,}."
        if pair.doubt == "versions":
            return f"{lead} How often people agree on two versions of a system is not measured."
        if pair.chance is None:
            return lead
        bar = f", and a winner needs {CHANCE_TO_CALL:.0%}" if pair.doubt == "people" else ""
        return f"{lead} The chance that people would agree is about {pair.chance_text}{bar}."


def changes_sentence(verdict: Verdict, versions: VersionChanges) -> str:
    if not versions.changed:
        return f"{versions.system} and {versions.against} give the same outputs."
    labels = {"references": "chrF", "people": "people's rating"}
    label = labels.get(verdict.evidence) or metric_label(verdict.basis)
    return (
        f"{versions.system} differs from {versions.against} in "
        f"{counted(len(versions.changed), 'segment')}: {label} is better in "
        f"{len(versions.higher):,} and worse in {len(versions.lower):,}."
    )
