"""What systems cover, in a few plain sentences."""

from collections.abc import Iterator, Sequence

from transect.methods.coverage.browsing import judged_sentences, with_words
from transect.methods.coverage.grammatical import structures_to_fix
from transect.methods.coverage.lexical import is_telling, lemmas_to_add
from transect.methods.coverage.study import Measurements, SystemCoverage
from transect.report.document import Fix, Link, Quote, Text, joined, linked
from transect.report.numbers import counted, in_prose
from transect.report.words_to_add import word_fixes
from transect.stats.assisted import SampledMean

BASES = {
    "dictionaries": "by its dictionaries",
    "marks": "by the words that it marks as unknown",
    "untranslated words": "by the words that it leaves untranslated",
}
_SYSTEMS_IN_FINDINGS = 3
_MUCH_UNTESTABLE = 0.1


def share(estimate: SampledMean) -> str:
    """With its interval, unless everything was measured."""
    if estimate.value is None:
        return "-"
    bounds = interval(estimate)
    return f"{estimate.value:.1%}" + (f" ({bounds})" if bounds else "")


def interval(estimate: SampledMean) -> str:
    exact = estimate.high - estimate.low < 5e-4
    return "" if exact else estimate.interval_text(1, percent=True)


def findings(coverage: Measurements) -> list[Text]:
    """Grammar comes first where it is judged, and words where they tell something."""
    systems, language = coverage.systems, coverage.profile.language
    if len(systems) > _SYSTEMS_IN_FINDINGS:
        found: list[Text] = [*_ranges(systems)]
    else:
        found = [sentence for system in systems for sentence in _grammar(system)]
        found += [sentence for system in systems for sentence in _words(system, language)]
    if not any(system.grammatical for system in systems):
        is_told = any(system.model_labelled or is_telling(system.lexical) for system in systems)
        unknown = "No person has judged these outputs, so grammatical coverage is unknown."
        found.insert(len(found) if is_told else 0, unknown)
    measured = (each.lexical for each in systems if each.lexical.coverage.value is not None)
    if any(lexical.basis == "untranslated words" for lexical in measured):
        found.append("A word that a system drops or gets wrong still counts as known.")
    return found


def words_to_fix(system: SystemCoverage, language: str | None) -> list[Fix]:
    if system.words_to_add is not None:
        return word_fixes(system.words_to_add, system.name, language)
    return [
        Fix(
            "Words",
            Quote(word.lemma, language),
            f"{word.pos.lower()}, missed {counted(word.occurrences, 'time')}",
            with_words(f"Missing: {word.lemma}", [word]),
            system.name,
        )
        for word in lemmas_to_add(system.lexical)
    ]


def _words(system: SystemCoverage, language: str | None) -> Iterator[Text]:
    name, lexical = system.name, system.lexical
    if lexical.coverage.value is not None:
        needed = [linked(f.name, f.segments, name) for f in words_to_fix(system, language)[:3]]
        known = share(lexical.coverage)
        yield f"{name} knows {known} of the running words, judging {BASES[lexical.basis]}."
        if needed:
            yield [f"The words that {name} most needs: ", joined(needed, ", "), "."]


def _grammar(system: SystemCoverage) -> Iterator[Text]:
    name = system.name
    if grammatical := system.grammatical:
        judgments = counted(grammatical.method_2.scored, "judged sentence")
        estimate = share(grammatical.method_2)
        yield f"The grammatical coverage of {name} is {estimate}, from {judgments}."
        for worst in structures_to_fix(grammatical)[:1]:
            link = Link(worst.structure, judged_sentences(name, "people", worst), name)
            yield [link, f" costs {name} {worst.cost:.1%} of the text."]
    elif labelled := system.model_labelled:
        estimate = share(labelled.method_2)
        yield f"The model-labelled estimate of {name}'s grammatical coverage is {estimate}."


def _ranges(systems: Sequence[SystemCoverage]) -> Iterator[str]:
    measures = {
        "Grammatical coverage": [
            (s.grammatical.method_2, s.name) for s in systems if s.grammatical
        ],
        "The model-labelled estimate of grammatical coverage": [
            (s.model_labelled.method_2, s.name)
            for s in systems
            if s.model_labelled and not s.grammatical
        ],
        "Lexical coverage": [(s.lexical.coverage, s.name) for s in systems],
    }
    for label, estimates in measures.items():
        known = sorted(
            (e for e in estimates if e[0].value is not None), key=lambda e: e[0].value or 0
        )
        if not known:
            continue
        (low, worst), (high, best) = known[0], known[-1]
        if share(low) == share(high):
            yield f"{label} is {share(low)} for {in_prose([name for _, name in known])}."
        else:
            yield f"{label} runs from {share(low)} for {worst} to {share(high)} for {best}."


def trial_notes(coverage: Measurements) -> list[str]:
    if not (trial := coverage.trial):
        return []
    substituted = sum(bool(sentence.original) for sentence in trial.sentences)
    notes = [
        f"The structures have {counted(len(trial.sentences), 'test sentence')} free of lexical "
        "failures" + (f", {substituted:,} with known words substituted." if substituted else ".")
    ]
    structures, weight = trial.untestable
    if structures:
        notes.append(
            f"None was found for {counted(structures, 'structure')}, with {weight:.1%} of the "
            "weight. Estimates leave these out, and intervals allow for all of them passing or "
            "failing."
        )
    if weight > _MUCH_UNTESTABLE and coverage.files:
        notes.append(
            "Known words could not be substituted, because a file of outputs "
            f"({in_prose(coverage.files)}) cannot translate new sentences."
        )
    if weight > _MUCH_UNTESTABLE and len(coverage.systems) > 1:
        weakest = min(coverage.systems, key=lambda system: system.lexical.coverage.low)
        notes.append(
            f"Every system must know a test sentence's words, and {weakest.name} knows the fewest: "
            "the others may get more sentences without it."
        )
    if (judging := coverage.judging) and judging.waiting:
        asked = counted(judging.judged + judging.waiting, "judgment")
        notes.append(f"Answered so far: {judging.judged:,} of {asked}.")
    for system in coverage.systems:
        if changed := system.grades.changed:
            effect = "intervals allow for any verdict" if system.grammatical else "it has no figure"
            notes.append(
                f"In the sample, {system.name} has {counted(changed, 'new or changed output')} "
                f"that no one has judged, so {effect}."
            )
    return notes
