"""What systems cover, in words, tables and JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from transect.methods.coverage.grammatical import Grades, GrammaticalCoverage, Trial
from transect.methods.coverage.profile import Profile
from transect.methods.coverage.skeletons import CLASSES
from transect.methods.coverage.study import Coverage, SystemCoverage
from transect.report.coverage.corpus import profile_findings, profile_json
from transect.report.jsondata import plain
from transect.report.numbers import counted, in_prose
from transect.report.terminal import printable, text_table
from transect.stats.assisted import SampledMean

RESULTS_VERSION = 1
NOT_COVERAGE = (
    "A reference score is not grammatical coverage: it follows judges' verdicts only weakly."
)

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


def findings(coverage: Coverage) -> list[str]:
    """A few plain sentences, for the top of a report."""
    systems = coverage.systems
    if len(systems) > _SYSTEMS_IN_FINDINGS:
        found = list(_ranges(systems))
    else:
        found = [text for system in systems if (text := " ".join(_system_findings(system)))]
    if not any(system.grammatical for system in systems):
        found.append("No person has judged these outputs, so grammatical coverage is unknown.")
    return found


def _system_findings(system: SystemCoverage) -> Iterator[str]:
    lexical = system.lexical
    if lexical.coverage.value is not None:
        lacking = list(dict.fromkeys(f"“{word.lemma}”" for word in lexical.missing))[:3]
        yield (
            f"{system.name} knows {share(lexical.coverage)} of the running words, "
            f"{BASES[lexical.basis]}"
            + (f"; it most needs {in_prose(lacking)}." if lacking else ".")
        )
    if grammatical := system.grammatical:
        judgments = counted(grammatical.method_2.scored, "judged sentence")
        estimate = share(grammatical.method_2)
        yield f"The grammatical coverage of {system.name} is {estimate}, from {judgments}."
        if grammatical.failing:
            worst = grammatical.failing[0]
            yield f"“{worst.structure}” costs it most: {worst.cost:.1%} of the text."
    elif labelled := system.model_labelled:
        estimate = share(labelled.method_2)
        yield f"The model-labelled estimate of {system.name}'s grammatical coverage is {estimate}."


def _ranges(systems: Sequence[SystemCoverage]) -> Iterator[str]:
    measures = {
        "Lexical coverage": [(s.lexical.coverage, s.name) for s in systems],
        "Grammatical coverage": [
            (s.grammatical.method_2, s.name) for s in systems if s.grammatical
        ],
        "The model-labelled estimate of grammatical coverage": [
            (s.model_labelled.method_2, s.name)
            for s in systems
            if s.model_labelled and not s.grammatical
        ],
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


def trial_notes(coverage: Coverage) -> list[str]:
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


def coverage_json(coverage: Coverage) -> dict[str, Any]:
    """A campaign's links let anyone answer, so they are left out."""
    systems = [
        {"name": s.name, "lexical": s.lexical, "reference_scores": s.reference_scores}
        | _graded(s.grades)
        for s in coverage.systems
    ]
    document = {
        "format_version": RESULTS_VERSION,
        "findings": _prose(coverage),
        "systems": systems,
        "corpus": profile_json(coverage.profile),
    }
    if coverage.trial:
        state = coverage.judging
        document["judging"] = state and {"judged": state.judged, "waiting": state.waiting}
        document |= _trial_json(coverage.trial)
    return dict(plain(document))


def grades_json(grades: Mapping[str, Grades]) -> dict[str, Any]:
    return dict(plain({"systems": [{"name": n} | _graded(g) for n, g in grades.items()]}))


def _graded(grades: Grades) -> dict[str, Any]:
    return {"grammatical": grades.people, "model_labelled": grades.model, "changed": grades.changed}


def _prose(coverage: Coverage) -> list[str]:
    return [*findings(coverage), *profile_findings(coverage.profile), *trial_notes(coverage)]


def _trial_json(trial: Trial) -> dict[str, Any]:
    sentences = [
        {key: getattr(each, key) for key in ("structure", "text", "marked", "original")}
        | {"outputs": {name: column[at] for name, column in trial.outputs.items()}}
        for at, each in enumerate(trial.sentences)
    ]
    untestable = dict(zip(("structures", "weight"), trial.untestable, strict=True))
    return {"untestable": untestable, "test_sentences": sentences}


def verdict_sets(grades: Mapping[str, Grades]) -> list[tuple[str, str, GrammaticalCoverage]]:
    """Each system's coverage, with who labelled it."""
    return [
        (name, origin, found)
        for name, each in grades.items()
        for origin, found in (("people", each.people), ("model-labelled", each.model))
        if found
    ]


def coverage_text(coverage: Coverage, top: int = 10) -> str:
    systems = coverage.systems
    lexical = [(s.name, share(s.lexical.coverage), s.lexical.basis) for s in systems]
    parts = [text_table(["System", "Lexical coverage", "From"], lexical, "<><")]
    for system in systems:
        if missing := system.lexical.missing[:top]:
            listed = (f"{w.lemma} ({w.pos.lower()}, {w.occurrences:,.0f})" for w in missing)
            parts.append(printable(f"Words that {system.name} lacks: {', '.join(listed)}"))
    scored = [system for system in systems if system.reference_scores]
    parts.append(grades_text(coverage.profile, coverage.grades, scored, top))
    return "\n\n".join([*parts, "\n".join(map(printable, _prose(coverage)))])


def grades_text(
    profile: Profile,
    grades: Mapping[str, Grades],
    scored: Sequence[SystemCoverage] = (),
    top: int = 10,
) -> str:
    """`scored` are the systems whose reference scores to show."""
    parts = []
    if judged := verdict_sets(grades):
        rows = [
            (name, origin, each.method_2.scored, share(each.method_1), share(each.method_2))
            for name, origin, each in judged
        ]
        headings = ["System", "Verdicts", "Judged", "Method I", "Method II"]
        parts.append(text_table(headings, rows, "<<>>>"))
    columns = {"Class": list(CLASSES.values())}
    columns["Weight"] = [f"{each.weight:.1%}" for each in profile.classes]
    for name, origin, found in judged:
        columns[f"{name} ({origin})"] = [share(each.method_2) for each in found.classes]
    for system in scored:
        chrf = system.reference_scores
        columns[f"{system.name} chrF"] = [f"{chrf[c]:.1f}" if c in chrf else "-" for c in CLASSES]
    cells = zip(*columns.values(), strict=True)
    table = text_table(list(columns), cells, "<".ljust(len(columns), ">"))
    parts.append(f"{table}\n{NOT_COVERAGE}" if scored else table)
    for name, origin, each in judged:
        if failing := each.failing[:top]:
            costs = [(f"{f.cost:.2%}", f"{f.credit:.2f}", f.judged, f.structure) for f in failing]
            headings = ["Cost", "Credit", "Judged", f"Structures that {name} fails ({origin})"]
            parts.append(text_table(headings, costs, ">>><"))
    return "\n\n".join(parts)


def next_steps(coverage: Coverage, address: str) -> str:
    """`address` is where judges will reach the site."""
    if coverage.trial and not coverage.trial.sentences:
        return "With no test sentence, there is nothing to judge."
    if not (judging := coverage.judging):
        return "To have people judge a sample, add: --db judgments.db --budget 100"
    if judging.campaign:
        from transect.studies.status import links_text

        return (
            f"{links_text(judging.campaign, address)}\n"
            "Give the same --db to `transect serve` for the judging site, or to "
            "`transect judge export` for spreadsheets.\nThen run this command again."
        )
    if judging.waiting:
        return "`transect judge status` shows who has yet to answer."
    if judging.unasked:
        return "A larger --budget asks for more judgments, and keeps these."
    return "Every test sentence has been judged."
