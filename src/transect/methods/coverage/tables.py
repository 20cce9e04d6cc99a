"""Coverage's tables: by system, by class, and the structures and words that a system lacks."""

from collections.abc import Iterator, Mapping, Sequence

from transect.methods.coverage.browsing import judged_sentences, with_class, with_words
from transect.methods.coverage.findings import BASES, share
from transect.methods.coverage.grammatical import Grades, GrammaticalCoverage
from transect.methods.coverage.profile import Profile
from transect.methods.coverage.skeletons import CLASSES
from transect.methods.coverage.study import SystemCoverage
from transect.report.document import (
    Bar,
    Block,
    Cell,
    Column,
    Columns,
    Link,
    PageOnly,
    Paragraph,
    Quote,
    Rows,
    Table,
    joined,
    linked,
    numbers,
)
from transect.report.words_to_add import word_table
from transect.stats.assisted import SampledMean
from transect.stats.estimate import format_number

_UNFOLDED_SYSTEMS = 3

Judged = tuple[str, str, GrammaticalCoverage]
"""A system, who labelled its outputs, and its coverage."""

_BY_LANGUAGE = {
    "de": "German has no progressive. Its classes were checked against model-labelled news only.",
    "zh": "The paper's other classes are left out: they are not found reliably in Chinese.",
}
_NOT_COVERAGE = (
    "A reference score is not grammatical coverage: it follows judges' verdicts only weakly."
)
_ROWS_AT_FIRST = 10


def verdict_sets(grades: Mapping[str, Grades]) -> list[Judged]:
    return [
        (name, origin, found)
        for name, each in grades.items()
        for origin, found in (("people", each.people), ("model-labelled", each.model))
        if found
    ]


def chart(title: str, estimates: Mapping[str, SampledMean]) -> Table:
    rows: Rows = [
        [name, Bar(100 * e.value, 100 * e.low, 100 * e.high), f"{e.value:.1%}"]
        for name, e in estimates.items()
        if e.value is not None
    ]
    return Table(["System", "", *numbers("Coverage")], rows, title, first=_ROWS_AT_FIRST)


def grammar_blocks(profile: Profile, judged: Sequence[Judged]) -> Iterator[Block]:
    rows: Rows = [
        [
            name,
            origin,
            share(each.method_2),
            share(each.method_1),
            f"{each.method_2.scored:,}",
            f"{each.judged_structures:,} of {len(profile.structures):,}",
        ]
        for name, origin, each in judged
    ]
    columns: Columns = ["System", "Verdicts", *numbers("Method II")]
    columns += numbers("Method I", "Sentences judged", "Structures judged", minor=True)
    note = (
        "Method II weighs structures by frequency, and Method I alike. A clause earns 1, 0.5 or 0. "
        "In brackets are 95% intervals for the whole, unjudged structures included."
    )
    if judged:
        yield Table(columns, rows, note=note)
    for name, origin, found in judged:
        failing: Rows = [
            [
                Link(each.structure, judged_sentences(name, origin, each), name),
                f"{each.cost:.2%}",
                f"{each.credit:.2f}",
                f"{each.judged:,}",
            ]
            for each in found.failing
        ]
        title = f"Structures that {name} fails, by the share of text that they cost ({origin})"
        if failing:
            columns = ["Structure", *numbers("Cost", "Credit", "Judged")]
            yield Table(columns, failing, title, first=_ROWS_AT_FIRST)


def class_blocks(
    profile: Profile, judged: Sequence[Judged], systems: Sequence[SystemCoverage] = ()
) -> Iterator[Block]:
    scored = {each.name: each.reference_scores for each in systems if each.reference_scores}
    names = [linked(CLASSES[c.name], with_class(profile, c.name)) for c in profile.classes]
    rows: Rows = [
        [
            names[at],
            f"{each.weight:.1%}",
            *(_shaded(found.classes[at].method_2) for _, _, found in judged),
            *(format_number(scores.get(each.name), 1) for scores in scored.values()),
        ]
        for at, each in enumerate(profile.classes)
    ]
    headings = [f"{name} ({origin})" for name, origin, _ in judged]
    headings += [f"{name} chrF" for name in scored]
    note = "A structure can be in several classes."
    if len(profile.classes) < len(CLASSES):
        note += f" {_BY_LANGUAGE[profile.language or '']}"
    if judged:
        note += " Coverage is by Method II."
    if scored:
        note += f" chrF is that of the segments that hold the class. {_NOT_COVERAGE}"
    yield Table(["Class", *numbers("Weight", *headings)], rows, note=note)
    for system, origin, found in judged:
        rows = [
            [name, share(each.method_2), share(each.method_1), f"{each.method_2.scored:,}"]
            for name, each in zip(names, found.classes, strict=True)
        ]
        table = Table(["Class", *numbers("Method II", "Method I", "Judged")], rows)
        yield PageOnly([table], f"{system} ({origin}), by both methods")


def _shaded(estimate: SampledMean) -> Cell:
    return Cell(share(estimate), shade=None if estimate.value is None else 2 * estimate.value - 1)


def word_blocks(
    systems: Sequence[SystemCoverage], language: str | None, most: int
) -> Iterator[Block]:
    """`most` is how many of each system's missing words to name."""
    rows: Rows = []
    for each in systems:
        missing = each.lexical.missing
        segments = with_words(f"Words that {each.name} lacks", missing)
        count = linked(f"{len(missing):,}", segments, each.name)
        rows.append([each.name, share(each.lexical.coverage), count, BASES[each.lexical.basis]])
    note = (
        f"Of {systems[0].lexical.words:,} running words, names and numbers aside. "
        "A wrong translation of a word still counts as known."
    )
    columns: Columns = [
        "System",
        *numbers("Lexical coverage", "Words missing"),
        Column("Measured", minor=True),
    ]
    yield Table(columns, rows, note=note)
    for each in systems:
        if each.words_to_add is not None:
            if each.words_to_add:
                title = f"Words to add to {each.name}"
                yield word_table(each.words_to_add, each.name, language, title)
            continue
        words = [
            [
                linked(Quote(w.lemma, language), with_words(f"Missing: {w.lemma}", [w]), each.name),
                f" ({w.pos.lower()}, {w.occurrences:,.0f})",
            ]
            for w in each.lexical.missing[:most]
        ]
        verb = "leaves as they were" if each.lexical.basis == "untranslated words" else "lacks"
        title = f"Words that {each.name} {verb}"
        if words and len(systems) > _UNFOLDED_SYSTEMS:
            yield PageOnly([Paragraph(joined(words, ", "))], title)
        elif words:
            yield Paragraph([f"{title}: ", joined(words, ", ")])
