"""A gap-filling study in the store: its results, and the answers to review."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Set
from dataclasses import replace
from typing import Any

from transect.errors import TransectError
from transect.judging.campaigns import Campaign, find_campaign, list_campaigns
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.language.scripts import text_direction
from transect.methods.gisting import stored
from transect.methods.gisting.correlations import Ratings
from transect.methods.gisting.result import GistResult
from transect.methods.gisting.study import KIND, VERSION, Study
from transect.methods.gisting.synonyms import (
    Candidate,
    Synonym,
    candidates,
    is_accepted,
    wrong_answers,
)
from transect.report.result import Result
from transect.studies.kinds import stored_study


def find_study(store: Store, name: str | None) -> Campaign:
    """The gap-filling campaign of that name, or the only one."""
    studies = [campaign for campaign in list_campaigns(store) if campaign.kind == KIND]
    if name is None and not studies:
        raise TransectError(f"{store.name} has no gap-filling study. Use `transect gist make`.")
    found = studies[0] if name is None and len(studies) == 1 else find_campaign(store, name)
    if found.kind != KIND:
        raise TransectError(f"{found.name} is not a gap-filling study.")
    return found


def study_of(store: Store, campaign: Campaign) -> Study:
    return Study.from_stored(stored_study(store, campaign, KIND, VERSION))


def stored_result(
    store: Store,
    campaign: Campaign,
    synonyms: Set[Synonym] = frozenset(),
    ratings: Mapping[str, Ratings] | None = None,
    leave_out: Collection[str] = (),
    keep_source_readers: bool = False,
    seed: int = 0,
) -> GistResult:
    """`synonyms` and `ratings` add to those in the store."""
    study = study_of(store, campaign)
    answers = stored.stored_answers(store, campaign, study, leave_out, keep_source_readers)
    verdicts = stored.stored_verdicts(store, campaign)
    accepted = {*synonyms, *(synonym for synonym, verdict in verdicts.items() if verdict)}
    rated = {**stored.stored_ratings(store, study), **(ratings or {})}
    language = study.design.target_language or None
    result = GistResult.of(campaign.name, answers, accepted, rated, language, seed)
    wrong = wrong_answers(problem for problem in answers.problems if not problem.by_model)
    unreviewed = sum(each not in verdicts and not is_accepted(accepted, *each) for each in wrong)
    return replace(result, study=study, unreviewed=unreviewed)


def findings(store: Store, tally: Tally, withheld: Set[str]) -> Result | None:
    result = stored_result(store, tally.campaign)
    if not result.groups:
        return None
    return result


def review_of(store: Store, campaign: Campaign) -> dict[str, Any]:
    """List people's wrong answers in context, with those still open first, and no hint or system.

    The counts are those of `gist score`. Answers that only readers of the source gave come last.
    """
    study, verdicts = study_of(store, campaign), stored.stored_verdicts(store, campaign)
    scored, everyone = (
        [
            p
            for p in stored.stored_answers(store, campaign, study, (), keep).problems
            if not p.by_model
        ]
        for keep in (False, True)
    )
    sentences = {sentence.id: sentence for sentence in study.sentences}
    # A sentence may have one word in two gaps, and an answer is shown in each that it was given in.
    contexts: dict[tuple[str, str, str], dict[tuple[str, str], None]] = defaultdict(dict)
    for problem in everyone:
        density = study.design.densities.index(problem.condition.density)
        gapped = sentences[problem.sentence].gapped[density]
        for gap, (key, answer) in enumerate(zip(problem.keys, problem.answers, strict=True)):
            if answer != key:
                contexts[key, answer, problem.sentence][gapped.around(gap)] = None
    counts = wrong_answers(scored)

    def entry(candidate: Candidate) -> dict[str, Any]:
        key, answer, sentence = candidate.synonym
        verdict = {True: "accept", False: "reject", None: "open"}[verdicts.get(candidate.synonym)]
        return {
            "key": key,
            "answer": answer,
            "problem": sentence,
            "contexts": sorted(contexts[candidate.synonym], key=lambda around: len(around[0])),
            "count": counts[candidate.synonym],
            "difference": candidate.difference,
            "verdict": verdict,
        }

    found = candidates(scored) + [c for c in candidates(everyone) if c.synonym not in counts]
    found.sort(
        key=lambda candidate: (candidate.synonym not in counts, candidate.synonym in verdicts)
    )
    text = " ".join(sentence.reference for sentence in study.sentences)
    return {"entries": list(map(entry, found)), "direction": text_direction(text)}
