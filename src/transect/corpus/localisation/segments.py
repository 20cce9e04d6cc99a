"""Test sets and outputs from catalogues, with a segment for each form of each unit."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from transect.corpus.formats.varieties import choose_language
from transect.corpus.localisation.layouts import with_language
from transect.corpus.localisation.pairing import (
    Pair,
    most_overlapped,
    pair_units,
    whole_units,
)
from transect.corpus.localisation.plurals import closest
from transect.corpus.localisation.reading import read_catalogues
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Slot, Text, Unit
from transect.corpus.matching import is_same_source
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import InputError

_KEYS_NAMED = 3


def read_catalogue(
    path: PathLike, language: str | None, is_source: bool = False, whole: bool = True
) -> Catalogue:
    """The file's one catalogue, or the one in `language`. `whole` joins a unit's segments."""
    catalogues = read_catalogues(path)
    if len(catalogues) > 1 and not (is_source and catalogues[0].is_bilingual):
        tags = choose_language(language, [each.language or "und" for each in catalogues], path)
        catalogues = [each for each in catalogues if (each.language or "und") in tags]
    catalogue = with_language(catalogues[0])
    return replace(catalogue, units=whole_units(catalogue.units)) if whole else catalogue


def catalogue_test_set(
    source: Catalogue | None, references: Sequence[Catalogue], keep_codes: bool = False
) -> TestSet:
    """The first reference gives the plural forms, since they are the target language's."""
    first = references[0] if references else source
    assert first is not None
    if references:
        pairs = pair_units(first, None if source is first else source).pairs
    else:
        pairs = pair_units(replace(first, units=[]), first).pairs
    slots = [
        (Slot(pair.unit.key, form, pair.unit.cue), pair)
        for pair in pairs
        for form, text in (pair.unit.texts if pair.unit.has_text else pair.sources).items()
        if not text.is_blank
    ]
    if not slots:
        raise InputError(first.path, "has no text to translate.")
    written = _writer(keep_codes)
    sources = [written(closest(pair.sources, slot.form)) for slot, pair in slots]
    original = source or first
    test_set = TestSet(
        original.path,
        sources=sources if any(sources) else None,
        ids=[_label(slot) for slot, _ in slots],
        slots=[slot for slot, _ in slots],
        source_language=source_language_of(original, is_source=source is not None),
        target_language=first.language if references else None,
        notes=[keys_note(original)] if original.has_keys_for_sources and not any(sources) else [],
    )
    columns, notes = {}, list(test_set.notes)
    for reference in references:
        texts, said = texts_for(test_set, reference, keep_codes, is_reference=True)
        name = Path(reference.path).name
        columns[reference.path if name in columns else name] = texts
        notes += said
    return replace(test_set, references=columns, notes=notes)


def keys_note(catalogue: Catalogue, source: Catalogue | None = None) -> str:
    instead = f" The text of {source.path} was." if source else ""
    return f"In {catalogue.path} each source is only a key, and was not compared as text.{instead}"


def texts_for(
    test_set: TestSet, catalogue: Catalogue, keep_codes: bool, is_reference: bool = False
) -> tuple[list[str], list[str]]:
    """A catalogue's text for each segment, and notes on its missing, surplus and fuzzy units."""
    slots, written = test_set.slots or (), _writer(keep_codes)
    if catalogue.units and catalogue.is_subtitles != (slots[0].cue is not None):
        raise InputError(catalogue.path, f"subtitles and keys cannot be matched ({test_set.name}).")
    found, surplus = (_by_time if catalogue.is_subtitles else _by_key)(test_set, catalogue)
    if surplus and not any(found):
        raise InputError(catalogue.path, f"has no unit in common with {test_set.name}.")
    texts, missing, fuzzy = [], [], []
    for at, (slot, pair) in enumerate(zip(slots, found, strict=True)):
        is_fuzzy = pair is not None and pair.unit.is_fuzzy and pair.unit.has_text
        is_unfit = is_fuzzy and is_reference and not catalogue.ships_fuzzy
        texts.append(written(closest(pair.unit.texts, slot.form)) if pair and not is_unfit else "")
        if is_fuzzy:
            fuzzy.append(slot.key)
        elif pair is None or not pair.unit.has_text:
            missing.append(slot.key)
        if pair and test_set.sources and test_set.sources[at] and slot.form == ONLY_FORM:
            _require_same_source(pair, test_set, at, catalogue.path)
    unfit = "left out" if is_reference and not catalogue.ships_fuzzy else "taken as they are"
    kinds = (
        (missing, "no translation, " + ("left out" if is_reference else "counted as empty")),
        (fuzzy, f"a fuzzy or unconfirmed translation, {unfit}"),
        (surplus, f"no place in {test_set.name}, left out"),
    )
    return texts, [_note(catalogue.path, keys, what) for keys, what in kinds if keys]


def _by_key(test_set: TestSet, catalogue: Catalogue) -> tuple[list[Pair | None], list[str]]:
    slots = test_set.slots or ()
    # The test set's forms say how messages are to be split, where the file has no source.
    piped = {slot.key for slot in slots if slot.form and slot.form[0][0] == "|"}
    model = {ONLY_FORM: Text("form|forms", None)}
    units = [
        replace(unit, sources=model) if unit.key in piped and not unit.sources else unit
        for unit in catalogue.units
    ]
    pairs: defaultdict[str, list[Pair]] = defaultdict(list)
    for pair in pair_units(replace(catalogue, units=units), None).pairs:
        pairs[pair.unit.key].append(pair)
        for text in pair.unit.texts.values():
            if text.key and text.key != pair.unit.key:  # it may only look like a plural form
                pairs[text.key].append(Pair(Unit(text.key, text.line, {ONLY_FORM: text}), {}))
    turns: defaultdict[Slot, int] = defaultdict(int)  # a key may be written twice
    found: list[Pair | None] = []
    for slot in slots:
        own = pairs.get(slot.key, [])
        found.append(own[turns[slot]] if turns[slot] < len(own) else None)
        turns[slot] += 1
    keys = {slot.key for slot in slots}
    surplus = [
        unit.key
        for unit in units
        if unit.is_translatable and unit.has_text
        if keys.isdisjoint([unit.key, *(text.key for text in unit.texts.values())])
    ]
    return found, surplus


def _by_time(test_set: TestSet, catalogue: Catalogue) -> tuple[list[Pair | None], list[str]]:
    cues = [slot.cue for slot in test_set.slots or () if slot.cue]
    order = sorted(range(len(cues)), key=cues.__getitem__)
    places = most_overlapped([u.cue for u in catalogue.units if u.cue], sorted(cues))
    parts: defaultdict[int | None, list[Unit]] = defaultdict(list)
    for unit, place in zip(catalogue.units, places, strict=True):
        parts[None if place is None else order[place]].append(unit)
    surplus = [unit.key for unit in parts.pop(None, ())]
    joined = {
        at: whole_units([replace(unit, key="", segment="cue") for unit in units])[0]
        for at, units in parts.items()
    }
    return [Pair(joined[at], {}) if at in joined else None for at in range(len(cues))], surplus


def _require_same_source(pair: Pair, test_set: TestSet, at: int, path: str) -> None:
    """Many tools number their units, so two documents have the same keys."""
    source, expected = pair.sources.get(ONLY_FORM), (test_set.sources or ())[at]
    if source and not any(is_same_source(text, expected) for text in (source.plain, source.coded)):
        cause = f"{pair.unit.key} has the source {source.plain!r} here, but {expected!r} in "
        raise InputError(path, f"{cause}{test_set.name}.", source.line)


def source_language_of(catalogue: Catalogue, is_source: bool) -> str | None:
    if catalogue.is_bilingual and not catalogue.has_keys_for_sources:
        return catalogue.source_language
    return catalogue.language if is_source else None


def _writer(keep_codes: bool) -> Callable[[Text | None], str]:
    get = attrgetter("coded" if keep_codes else "plain")
    return lambda text: str(get(text)) if text else ""


def _label(slot: Slot) -> str:
    return f"{slot.key}[{', '.join(s for _, s in slot.form)}]" if slot.form else slot.key


def _note(path: str, keys: Sequence[str], what: str) -> str:
    keys = list(dict.fromkeys(keys))
    named = ", ".join(repr(key[:40]) for key in keys[:_KEYS_NAMED])
    units = "1 unit has" if len(keys) == 1 else f"{len(keys):,} units have"
    return f"In {path}, {units} {what}: {named}{', …' if len(keys) > _KEYS_NAMED else '.'}"
