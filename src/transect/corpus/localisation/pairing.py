"""Matching a translation's units with their sources, by key or by time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from typing import NamedTuple

from transect.corpus.localisation.plurals import is_plural, split_forms
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Cue, Form, Text, Unit
from transect.errors import InputError

# Cues that start and end this close together were timed for the same words.
_SAME_TIME_MS = 250


class Pair(NamedTuple):
    """A translatable unit with its source. ICU messages are split into their forms."""

    unit: Unit
    sources: Mapping[Form, Text]
    """Empty where the source is not known."""
    is_absent: bool = False
    """The translation lacks the unit, whose line is then the source file's."""
    cues: Sequence[Unit] = ()
    """The translation's own subtitles, which `unit` joins."""
    is_loose: bool = False
    """The subtitles were timed separately, so words may belong to a neighbour."""


@dataclass
class Pairing:
    translation: Catalogue
    source: Catalogue | None
    pairs: list[Pair] = field(default_factory=list)
    surplus: list[Unit] = field(default_factory=list)
    left_out: list[Unit] = field(default_factory=list)
    """Marked as not to be translated."""


def source_side(catalogue: Catalogue) -> list[Unit]:
    """A catalogue as the source of others: its units, with the source text as their own."""
    if not catalogue.is_bilingual or catalogue.has_keys_for_sources:
        return list(catalogue.units)
    return [replace(unit, texts=unit.sources) for unit in catalogue.units]


def pair_units(translation: Catalogue, source: Catalogue | None) -> Pairing:
    """With no `source`, a bilingual file is its own."""
    pairing = Pairing(translation, source)
    if source is None:
        for unit in translation.units:
            if not unit.is_translatable:
                pairing.left_out.append(unit)
            else:
                pairing.pairs.append(Pair(*split_forms(unit, unit.sources), cues=_cues(unit)))
    elif source.is_subtitles != translation.is_subtitles and translation.units:
        raise InputError(translation.path, f"subtitles and keys cannot be matched ({source.path}).")
    elif source.is_subtitles:
        _pair_by_time(pairing, source.units)
    else:
        _pair_by_key(pairing, source)
    return pairing


def _cues(unit: Unit) -> list[Unit]:
    return [unit] if unit.cue else []


def _pair_by_key(pairing: Pairing, source: Catalogue) -> None:
    originals, units = source_side(source), pairing.translation.units
    if any(unit.segment for unit in (*originals, *units)) and _parts(originals) != _parts(units):
        originals, units = whole_units(originals), whole_units(units)
    free: defaultdict[tuple[str, str], deque[Unit]] = defaultdict(deque)
    for unit in units:
        free[unit.key, unit.segment].append(unit)
    for original in originals:
        found = free[original.key, original.segment]
        own = found.popleft() if found else None
        if not original.is_translatable or (own and not own.is_translatable):
            pairing.left_out.append(own or original)
        elif own is None:
            if original.has_text:
                absent = replace(original, texts={}, is_fuzzy=False, plurals=())
                pairing.pairs.append(Pair(*split_forms(absent, original.texts), is_absent=True))
        else:
            own = own if own.limit else replace(own, limit=original.limit)
            _add_pair(pairing, own, original)
    for unit in sorted((unit for rest in free.values() for unit in rest), key=_line):
        (pairing.surplus if unit.is_translatable else pairing.left_out).append(unit)
    if pairing.translation.is_bilingual:  # its units can be checked without the other file
        pairing.pairs += [Pair(*split_forms(unit, unit.sources)) for unit in pairing.surplus]


def _add_pair(pairing: Pairing, unit: Unit, original: Unit) -> None:
    if ONLY_FORM in original.texts or ONLY_FORM in unit.texts or is_plural(original.texts):
        pairing.pairs.append(Pair(*split_forms(unit, original.texts or unit.sources)))
        return
    # These keys only look like plural forms, so each is a unit of its own.
    for form in {**original.texts, **unit.texts}:
        text, source = unit.texts.get(form), original.texts.get(form)
        named = text or source
        assert named is not None
        own = Unit(named.key or unit.key, named.line, {ONLY_FORM: text} if text else {})
        if source is None:
            pairing.surplus.append(own)
        else:
            pairing.pairs.append(Pair(own, {ONLY_FORM: source}, is_absent=text is None))


def _parts(units: Iterable[Unit]) -> set[tuple[str, str]]:
    return {(unit.key, unit.segment) for unit in units}


def _line(unit: Unit) -> int:
    return unit.line or 0


def whole_units(units: Iterable[Unit]) -> list[Unit]:
    """With the segments of each unit joined again."""
    whole = []
    for _, group in groupby(units, key=lambda unit: unit.key if unit.segment else id(unit)):
        parts = list(group)
        whole.append(_joined(parts) if parts[0].segment else parts[0])
    return whole


def _joined(parts: Sequence[Unit]) -> Unit:
    def joined(texts: Iterable[Mapping[Form, Text]]) -> dict[Form, Text]:
        found = [text for each in texts for text in each.values() if not text.is_blank]
        whole = " ".join(text.marked for text in found)
        return {ONLY_FORM: Text(whole, found[0].line)} if found else {}

    cues = [part.cue for part in parts if part.cue]
    return replace(
        parts[0],
        texts=joined(part.texts for part in parts),
        sources=joined(part.sources for part in parts),
        segment="",
        is_fuzzy=any(part.is_fuzzy for part in parts),
        cue=Cue(min(c.start for c in cues), max(c.end for c in cues)) if cues else None,
    )


def _pair_by_time(pairing: Pairing, originals: Sequence[Unit]) -> None:
    """Each cue joins the one that it overlaps most, and cues so linked are one unit."""
    sides = [_in_time_order(units) for units in (originals, pairing.translation.units)]
    cues = [[unit.cue for unit in units if unit.cue] for units in sides]
    leader = {(side, at): (side, at) for side in (0, 1) for at in range(len(sides[side]))}

    def leader_of(cue: tuple[int, int]) -> tuple[int, int]:
        while leader[cue] != cue:
            leader[cue] = leader[leader[cue]]
            cue = leader[cue]
        return cue

    for side in (0, 1):
        for at, other in enumerate(most_overlapped(cues[side], cues[1 - side])):
            if other is not None:
                leader[leader_of((side, at))] = leader_of((1 - side, other))
    groups: defaultdict[tuple[int, int], tuple[list[Unit], list[Unit]]]
    groups = defaultdict(lambda: ([], []))
    for side, at in list(leader):
        groups[leader_of((side, at))][side].append(sides[side][at])
    for sources, own in groups.values():
        if not sources:
            pairing.surplus += own
            continue
        source = _joined(sources)
        unit = _joined(own) if own else replace(source, texts={})
        assert source.cue and unit.cue
        gaps = (abs(ours - theirs) for ours, theirs in zip(unit.cue, source.cue, strict=True))
        is_loose = max(gaps) > _SAME_TIME_MS or len(sources) != len(own)
        unit = replace(unit, cue=source.cue)
        pairing.pairs.append(Pair(unit, source.texts, not own, own, is_loose))


def _in_time_order(units: Iterable[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: unit.cue or Cue(0, 0))


def most_overlapped(cues: Sequence[Cue], others: Sequence[Cue]) -> Iterator[int | None]:
    """For each cue, the position among `others`, which are in order, of its best match."""
    latest_ends = list(accumulate((other.end for other in others), max))
    seen: defaultdict[Cue, int] = defaultdict(int)
    for cue in cues:
        stop = bisect_left(others, Cue(cue.end + 1, 0))
        near = range(bisect_left(latest_ends, cue.start), stop)
        # Two speakers may have the same times, and are then paired in order.
        if same := range(bisect_left(others, cue), bisect_right(others, cue)):
            yield same[min(seen[cue], len(same) - 1)]
            seen[cue] += 1
        else:
            best = max(near, key=lambda at: cue.overlap(others[at]), default=None)
            yield best if best is not None and cue.overlap(others[best]) > 0 else None
