"""Checking one localisation file: its units become segments, and findings get keys and lines."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from transect.corpus.localisation.pairing import Pair, Pairing, pair_units
from transect.corpus.localisation.plurals import PIPED, closest, counts_in, serves_one_count
from transect.corpus.localisation.segments import (
    keys_note,
    read_catalogue,
    source_language_of,
    texts_for,
)
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Form, Slot, Text, Unit
from transect.corpus.testset import TestSet
from transect.methods.checks.findings import Finding, UnitCounts
from transect.methods.checks.result import Checks
from transect.methods.checks.running import Translation, check_translations
from transect.methods.checks.settings import CheckSettings
from transect.methods.checks.unit_faults import (
    Problem,
    changed_codes_problem,
    is_flattened,
    length_problem,
    misplaced_code_problem,
    plural_problems,
    speed_problem,
)
from transect.screening.faults import KINDS, Fault

# A few empty texts are a slip. Many are how a translation platform marks what is not yet done.
_MOST_EMPTY_BY_MISTAKE = (3, 0.02)
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\w|[。！？]\w")
_BY_POSITION = ("omission", "addition", "number", "markup", "link", "placeholder", "untranslated")


@dataclass
class _Row:
    slot: Slot
    key: str
    line: int | None
    source: str = ""
    output: str | None = None
    is_in_source_file: bool = False
    may_omit_count: bool = False
    only_warnings: Sequence[str] = ()
    """Kinds whose errors are no more than warnings here."""
    faults: list[tuple[str, Problem]] = field(default_factory=list)


def check_catalogue(
    name: str, pairing: Pairing, references: Sequence[Catalogue], settings: CheckSettings
) -> Checks:
    catalogue, source = pairing.translation, pairing.source
    rows = list(_rows(pairing))
    slots = TestSet(catalogue.path, ids=[row.key for row in rows], slots=[r.slot for r in rows])
    sources = [row.source for row in rows]
    test_set = replace(
        slots,
        sources=sources if any(sources) or not rows else None,
        references={r.path: texts_for(slots, r, keep_codes=True)[0] for r in references if rows},
        source_language=source_language_of(source or catalogue, is_source=source is not None),
        target_language=catalogue.language,
    )
    translation = Translation(
        name,
        [row.output for row in rows],
        catalogue.path,
        [row.line for row in rows],
        {at for at, row in enumerate(rows) if row.may_omit_count},
        [Fault(at, kind, *each) for at, row in enumerate(rows) for kind, each in row.faults],
    )
    checks = check_translations(test_set, [translation], settings)
    (system,) = checks.systems

    def placed(finding: Finding) -> Finding:
        row = rows[finding.segment - 1]
        if row.is_in_source_file and source:
            finding = replace(finding, file=source.path)
        if finding.kind in row.only_warnings and finding.kind not in settings.severity:
            finding = replace(finding, severity="warning")
        return finding

    counts = _counts(pairing, rows)
    findings = list(map(placed, system.findings))
    system = replace(system, checked=_checked(pairing), findings=findings, units=counts)
    notes = [keys_note(catalogue, source)] if catalogue.has_keys_for_sources else []
    return replace(
        checks,
        systems=[system],
        notes=[*notes, *checks.notes],
    )


def faults_beside_text(test_set: TestSet, path: str) -> tuple[list[Fault], list[int | None]]:
    """For a test set's segments, what only the file of outputs shows, and each one's line in it.

    Scores are of plain text, which has lost its inline codes, limits and other plural forms.
    """
    catalogue, source = read_catalogue(path, test_set.target_language), None
    if test_set.sources and (not catalogue.is_bilingual or catalogue.has_keys_for_sources):
        source = read_catalogue(test_set.name, test_set.source_language, is_source=True)
    language = catalogue.language or test_set.target_language
    pairing = pair_units(replace(catalogue, language=language), source)
    slots = test_set.slots or ()
    places = {slot: at for at, slot in enumerate(slots)}
    firsts = {slot.key: at for at, slot in reversed(list(enumerate(slots)))}
    faults: list[Fault] = []
    lines: list[int | None] = [None] * len(slots)
    for pair in (pair for pair in pairing.pairs if pair.unit.has_text):
        for row in _translated_rows(pair, pairing.translation, {}):
            if (at := places.get(row.slot, firsts.get(row.slot.key))) is None:
                continue
            lines[at] = lines[at] or row.line
            original, text = closest(pair.sources, row.slot.form), pair.unit.texts[row.slot.form]
            is_plain = original and test_set.sources and test_set.sources[at] == original.plain
            if original and is_plain and (problem := changed_codes_problem(original, text)):
                row.faults.append(("placeholder", problem))
            faults += [Fault(at, kind, *problem) for kind, problem in row.faults]
    return faults, lines


def _rows(pairing: Pairing) -> Iterator[_Row]:
    catalogue = pairing.translation
    where = pairing.source.path if pairing.source else "the source"
    empty = (p for p in pairing.pairs if p.unit.texts and not p.unit.has_text and _has_words(p))
    fewest, share = _MOST_EMPTY_BY_MISTAKE
    most = max(fewest, share * len(pairing.pairs))
    shows_empty = not catalogue.is_bilingual and len(list(empty)) <= most
    segments: defaultdict[str, list[Text]] = defaultdict(list)
    for unit in (pair.unit for pair in pairing.pairs if pair.unit.segment and pair.unit.limit):
        segments[unit.key] += unit.texts.values()
    for pair in pairing.pairs:
        unit = pair.unit
        if unit.has_text:
            yield from _translated_rows(pair, catalogue, segments)
        elif _has_words(pair) or (catalogue.is_bilingual and not pair.sources):
            source = closest(pair.sources, ONLY_FORM)
            row = _Row(_slot(unit), unit.key, unit.line, source.coded if source else "")
            row.is_in_source_file = pair.is_absent
            if shows_empty and pair.sources and not (pair.is_absent or pair.is_loose):
                row.faults.append(("empty", ("error", "The translation is empty.")))
            else:
                place = f" from {catalogue.path}" if pair.is_absent else ""
                row.faults.append(("empty", ("warning", f"The translation is missing{place}.")))
            yield row
    for unit in (unit for unit in pairing.surplus if unit.has_text):
        problem: Problem = "warning", f"This unit is surplus: {where} does not have it."
        yield _Row(_slot(unit), unit.key, unit.line, faults=[("addition", problem)])


def _has_words(pair: Pair) -> bool:
    """A separator or a lone code may rightly be empty in another language."""
    return any(_LETTER.search(text.plain) for text in pair.sources.values())


def _slot(unit: Unit, form: Form = ONLY_FORM) -> Slot:
    return Slot(unit.key, form, unit.cue)


def _translated_rows(
    pair: Pair, catalogue: Catalogue, segments: dict[str, list[Text]]
) -> list[_Row]:
    unit, rows = pair.unit, []
    is_unshipped = unit.is_fuzzy and not catalogue.ships_fuzzy
    for form, text in unit.texts.items():
        if text.is_blank:
            continue
        source = closest(pair.sources, form)
        row = _Row(_slot(unit, form), text.key or unit.key, text.line, output=text.coded)
        row.source = source.coded if source else ""
        row.may_omit_count = _may_omit_count(form, text, pair.sources, catalogue)
        row.only_warnings = list(KINDS) if is_unshipped else _doubtful_kinds(pair, row.source)
        if (
            source
            and row.output != text.marked
            and (problem := misplaced_code_problem(source, text))
        ):
            row.faults.append(("placeholder", problem))
        # A limit is on the whole unit, and is reported at its first segment.
        whole = segments.pop(unit.key, []) if unit.segment else [text]
        if unit.limit and (problem := length_problem(whole, unit.limit)):
            row.faults.append(("length", problem))
        rows.append(row)
    faults = rows[0].faults
    if ONLY_FORM not in unit.texts:
        faults += [("plural", problem) for problem in plural_problems(pair, catalogue)]
    elif len(pair.sources) > 1 and is_flattened(pair, catalogue):
        faults.append(("plural", ("warning", "The source has plural forms, and this has none.")))
    faults += [("length", problem) for problem in map(speed_problem, pair.cues) if problem]
    if is_unshipped:
        faults.append(
            ("untranslated", ("warning", "Marked fuzzy, so the source is shown instead."))
        )
    return rows


def _doubtful_kinds(pair: Pair, source: str) -> Sequence[str]:
    if not source:  # it may have said the same
        return ("refusal", "chatter", "language", "repetition")
    if pair.is_loose:
        return _BY_POSITION
    # Translators shorten and expand a label or a lone sentence freely.
    kinds = [] if _SENTENCE_BREAK.search(source) else ["omission", "addition"]
    return [*kinds, "untranslated"] if pair.unit.is_fuzzy else kinds  # the file says so itself


def _may_omit_count(
    form: Form, text: Text, sources: Mapping[Form, Text], catalogue: Catalogue
) -> bool:
    """`One file` needs no count, and a form for 21 needs one though its source has none."""
    if form == ONLY_FORM:
        return False
    source, general = closest(sources, form), closest(sources, ONLY_FORM)
    if source and general and _signs(source) < _signs(general):
        return _signs(text) > _signs(source)
    if form[0][0] == PIPED:  # these have no names, and Latvian's first is for 0
        return form[0][1] != "other"
    counts = catalogue.counts or counts_in(catalogue.language)
    return any(serves_one_count(selector, counts) for _, selector in form)


def _signs(text: Text) -> int:
    return text.marked.count("%") + text.marked.count("{")


def _sizes(units: Sequence[Unit], translated: bool = False) -> int:
    """Segments of one unit count once, and so do plural forms, unless each has its own key."""
    keys: set[object] = set()
    for unit in units:
        if unit.has_text or not translated:
            forms = () if ONLY_FORM in unit.texts else unit.texts.values()
            if forms and (
                own := [t.key for t in forms if t.key and not (translated and t.is_blank)]
            ):
                keys.update(own)
            else:
                keys.add(unit.key if unit.segment else id(unit))
    return len(keys)


def _checked(pairing: Pairing) -> int:
    units = [unit for pair in pairing.pairs for unit in pair.cues or [pair.unit]]
    return _sizes(units, translated=True)


def _counts(pairing: Pairing, rows: Sequence[_Row]) -> UnitCounts:
    units = pairing.translation.units
    missing = [row.key for row in rows if row.output is None and row.faults[0][0] == "empty"]
    fuzzy = [unit.key for unit in units if unit.is_fuzzy and unit.has_text]
    return UnitCounts(
        pairing.translation.path,
        pairing.translation.language,
        total=_sizes(units),
        translated=_sizes(units, translated=True),
        not_to_translate=_sizes(pairing.left_out),
        missing=list(dict.fromkeys(missing)),
        surplus=[unit.key for unit in pairing.surplus if unit.has_text],
        fuzzy=list(dict.fromkeys(fuzzy)),
    )
