"""Runs every check on every system's outputs, a batch of segments at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from transect.corpus.testset import TestSet
from transect.language.codes import language_name
from transect.methods.checks.consistency import inconsistencies
from transect.methods.checks.findings import Finding, Side, Span, SystemChecks
from transect.methods.checks.kinds import FINDERS
from transect.methods.checks.result import Checks
from transect.methods.checks.settings import FindingSettings
from transect.methods.checks.terminology import TermChecker, with_glossary
from transect.parallel import parallel_map
from transect.progress import progress
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import KINDS, Fault
from transect.screening.identification import can_identify
from transect.screening.phrases import has_phrases
from transect.screening.profile import Profile, profile_of

_BATCH = 1_000
_MOST_OF_A_KIND = 50
"""In one segment. Beyond that, the output needs making again."""
_ONCE_A_SEGMENT = ("omission", "addition")
_ORDER = {kind: position for position, kind in enumerate(KINDS)}


@dataclass(frozen=True)
class Translation:
    """One system's outputs, or one localisation file's, with where each came from."""

    name: str
    outputs: Sequence[str | None]
    """None is a unit with no translation yet, or a failed request. It is not checked."""
    file: str | None = None
    lines: Sequence[int | None] | None = None
    plural_forms: Collection[int] = ()
    """The positions of outputs that are one form of a plural message. They may omit the count."""
    faults: Sequence[Fault] = ()
    """What the caller knows already, such as that a service reported a refusal."""


@dataclass(frozen=True)
class _Slice:
    """Plain lists, which travel cheaply to a worker."""

    start: int
    sources: Sequence[str]
    references: Sequence[Sequence[str]]
    outputs: Sequence[tuple[Sequence[str], Collection[int]]]


def check_translations(
    test_set: TestSet, translations: Sequence[Translation], settings: FindingSettings
) -> Checks:
    """All findings, before any baseline. Without sources, few checks have anything to go on."""
    profile = profile_of(test_set, [translation.outputs for translation in translations])
    languages = profile.source_language, profile.target_language
    test_set = with_glossary(test_set, settings.glossary, languages)
    sources = test_set.sources or [""] * len(test_set)
    faults: list[list[Fault]] = [[] for _ in translations]
    # Most units of a large project may have no translation yet, and need no reading.
    rows = zip(sources, *(translation.outputs for translation in translations), strict=True)
    read = [row[0] if row.count(None) < len(translations) else "" for row in rows]
    slices = _slices(read, list(test_set.references.values()), translations)
    jobs = settings.jobs if len(sources) > _BATCH else 1
    with progress("Checking", len(sources)) as advance:
        for found in parallel_map(partial(_check_slice, profile, settings), slices, jobs):
            for known, more in zip(faults, found, strict=True):
                known += more
            advance(_BATCH)
    repeated = inconsistencies(sources, [translation.outputs for translation in translations])
    terms = TermChecker(test_set, languages)
    by_terms = [terms.check(translation.outputs) for translation in translations]
    systems = [
        SystemChecks(
            translation.name,
            sum(output is not None for output in translation.outputs),
            [
                _finding(fault, sources, test_set.ids, translation)
                for fault in _reported([*found, *varied, *misused], translation, settings)
            ],
            test_set,
            translation.outputs,
            uses,
            source_language=profile.source_language,
            target_language=profile.target_language,
        )
        for translation, found, varied, (uses, misused) in zip(
            translations, faults, repeated, by_terms, strict=True
        )
    ]
    return Checks(systems, list(_notes(test_set, profile, settings)))


def _slices(
    sources: Sequence[str], references: Sequence[Sequence[str]], translations: Sequence[Translation]
) -> Iterator[_Slice]:
    plurals = [frozenset(translation.plural_forms) for translation in translations]
    for start in range(0, len(sources), _BATCH):
        part = slice(start, start + _BATCH)
        outputs = [
            (
                [output or "" for output in translation.outputs[part]],
                {at - start for at in forms.intersection(range(start, part.stop))},
            )
            for translation, forms in zip(translations, plurals, strict=True)
        ]
        yield _Slice(start, sources[part], [column[part] for column in references], outputs)


def _check_slice(profile: Profile, settings: FindingSettings, part: _Slice) -> list[list[Fault]]:
    references = list(map(Column, part.references))
    batch = Batch(Column(part.sources), references, profile, settings.encoder_model)
    return [
        [
            fault._replace(at=fault.at + part.start)
            for fault in _without_echoes(f for find in FINDERS for f in find(batch, outputs))
        ]
        for outputs in (Column(*each) for each in part.outputs)
    ]


def _without_echoes(faults: Iterable[Fault]) -> Iterator[Fault]:
    """One finding for one cause: a refusal is not also an omission and three lost numbers."""
    counts: Counter[tuple[int, str]] = Counter()
    kept: defaultdict[int, list[Fault]] = defaultdict(list)
    for fault in sorted(faults, key=lambda each: (each.at, _ORDER[each.kind], each.severity)):
        counts[fault.at, fault.kind] += 1
        if counts[fault.at, fault.kind] > _MOST_OF_A_KIND:
            continue
        if not any(_explains(earlier, fault) for earlier in kept[fault.at]):
            kept[fault.at].append(fault)
            yield fault


def _explains(earlier: Fault, fault: Fault) -> bool:
    if fault.kind == earlier.kind:
        return fault.kind in (*earlier.explains, *_ONCE_A_SEGMENT)
    if earlier.severity == "warning" and fault.severity == "error":
        return False
    if fault.kind in earlier.explains:
        return True
    # A number is lost with its sentence, or comes with invented text.
    return fault.kind == "number" and all(
        any(outer[0] <= start and end <= outer[1] for outer in covering)
        for marked, covering in (
            (fault.in_source, earlier.in_source),
            (fault.in_output, earlier.in_output),
        )
        for start, end in marked
    )


def _reported(
    faults: Iterable[Fault], translation: Translation, settings: FindingSettings
) -> Iterator[Fault]:
    """With the user's severities. A kind that is off still explains its echoes."""
    explained = {(fault.at, kind) for fault in translation.faults for kind in fault.explains}
    found = (
        fault
        for fault in faults
        if translation.outputs[fault.at] is not None and (fault.at, fault.kind) not in explained
    )
    for fault in _without_echoes([*translation.faults, *found]):
        if (level := settings.severity.get(fault.kind, fault.severity)) != "off":
            yield fault._replace(severity="error" if level == "error" else "warning")


def _finding(
    fault: Fault, sources: Sequence[str], ids: Sequence[str] | None, translation: Translation
) -> Finding:
    source, output = sources[fault.at], translation.outputs[fault.at] or ""
    sides: list[tuple[Side, str, Sequence[tuple[int, int]]]] = [
        ("source", source, fault.in_source),
        ("output", output, fault.in_output),
    ]
    return Finding(
        fault.at + 1,
        ids[fault.at] if ids else None,
        fault.kind,
        fault.severity,
        fault.message,
        tuple(
            Span(side, start, end, text[start:end])
            for side, text, marked in sides
            for start, end in marked
            if end > start
        ),
        source,
        output,
        translation.file,
        translation.lines[fault.at] if translation.lines else None,
    )


def _notes(test_set: TestSet, profile: Profile, settings: FindingSettings) -> Iterator[str]:
    if test_set.sources is None:
        yield "With no sources, only empty outputs, refusals, loops and the language were checked."
    if off := [kind for kind, level in settings.severity.items() if level == "off"]:
        yield f"Switched off: {', '.join(off)}."
    if (target := profile.target_language) and not has_phrases(target):
        yield f"Refusals and chatter were sought in English, but not in {language_name(target)}."
    if target and not can_identify(target):
        yield f"{language_name(target)} cannot be told from other languages in its script."
    if target is None:
        yield "The target language was not given and is not clear, so it was not checked."
