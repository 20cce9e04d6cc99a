"""A study's findings and its method, in sentences."""

import math
from collections import Counter
from collections.abc import Iterator

from transect.methods.gisting.answers import Answers
from transect.methods.gisting.contrasts import Contrast, Difference
from transect.methods.gisting.scoring import Scores
from transect.methods.gisting.study import Study
from transect.methods.gisting.tables import percentage, points
from transect.report.numbers import counted, in_prose, p_clause
from transect.stats.estimate import format_interval

_SIGNIFICANT = 0.05


def basis(scores: Scores) -> str:
    gaps = counted(sum(condition.gaps for condition in scores.conditions), "gap")
    who = counted(scores.informants, "informant")
    who = f"Model-labelled: {scores.model}" if scores.model else who
    return f"{who} answered {gaps} in {counted(scores.sentences, 'sentence')}."


def findings(scores: Scores) -> Iterator[str]:
    """About exact success, which no reviewer has had a hand in."""
    overall = [c for c in scores.contrasts if c.density is None and not math.isnan(c.exact.p)]
    if scores.contrasts and not overall:
        yield "There are too few answers to test a difference yet."
    gains = [c for c in overall if c.kind == "gain"]
    for gain in [c for c in gains if c.hint == "mt"] or gains:
        yield _gain(gain)
    between = [c for c in overall if c.kind == "systems"]
    between = [c for c in between if c.hint == "mt"] or between
    for c in (clear := [c for c in between if c.exact.p_adjusted < _SIGNIFICANT]):
        better, worse = (c.system, c.against_system)[:: 1 if c.exact.value > 0 else -1]
        size = f"{abs(100 * c.exact.value):.1f} points"
        yield f"{better} helps more than {worse}, by {size} ({p_clause(c.exact.p_adjusted)})."
    if between and not clear:
        yield "No difference between the systems is significant."
    for c in overall:
        if c.kind == "source" and c.exact.p_adjusted < _SIGNIFICANT:
            effect = "helps" if c.exact.value > 0 else "hurts"
            translation = c.system or "the translation"
            yield f"Showing the source beside {translation} {effect}: {_size(c.exact)}."


def _gain(contrast: Contrast) -> str:
    translation = contrast.system or "machine translation"
    given = {"source": "the source", "mt": translation, "both": f"the source and {translation}"}
    found = contrast.exact
    verdict = f"{'more' if found.value > 0 else 'fewer'} gaps are filled than with no hint"
    if found.p_adjusted >= _SIGNIFICANT:
        verdict = "success does not differ significantly from that with no hint"
    return f"With {given[contrast.hint]}, {verdict}: {_size(found)}."


def _size(found: Difference) -> str:
    interval = f"95% interval {format_interval(100 * found.low, 100 * found.high, 1, signed=True)}"
    return f"{points(found.value)} points ({interval}, {p_clause(found.p_adjusted)})"


def caveats(answers: Answers, unreviewed: int) -> Iterator[str]:
    left_out = answers.left_out
    for reason in Counter(left_out.values()):
        names = [name for name in left_out if left_out[name] == reason]
        yield f"Left out ({reason}): {in_prose(names)}."
    if unreviewed:
        yield f"Distinct wrong answers not yet reviewed for synonyms: {unreviewed:,}."


def method(study: Study) -> Iterator[str]:
    design = study.design
    conditions = len(design.conditions)
    each, rest = divmod(design.problems, conditions)
    share = f"{each} or {each + 1}" if rest else each
    yield (
        f"{counted(len(study.sentences), 'sentence')} and {counted(design.informants, 'place')}. "
        f"Each informant gets {counted(design.problems, 'problem')}: "
        f"{share} in each of {counted(conditions, 'condition')}."
    )
    for density in study.densities:
        yield (
            f"Density {percentage(density.asked)} of each sentence's content words: "
            f"{density.gaps:,} gaps in {density.content_words:,} content words "
            f"({density.gaps / density.content_words:.1%}), "
            f"which is {density.gaps / density.words:.1%} of all {density.words:,} words."
        )
    yield (
        f"Content words are told by {design.content_words}. Gaps are chosen {design.gaps}"
        f"{', never side by side' if design.non_adjacent else ''}, with seed {design.seed}."
    )
