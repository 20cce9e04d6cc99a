"""Find files that are out of line with each other, which would make every score wrong."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError
from transect.metrics.kernels import slips
from transect.metrics.kernels.slips import Prints

_LARGEST_OFFSET = 30
_OFFSETS = np.array([d for size in range(1, _LARGEST_OFFSET + 1) for d in (size, -size)])
_CHARACTERS_READ = 160
_LINES_PER_BATCH = 50_000
_FEWEST_VOTES = 4
_SEGMENTS_FOR_SWAP = 2000
_COPY = 0.9
_ONE_LANGUAGE = 0.4
_FEW_WORDS = 0.1
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_CLEAR_MARGIN = 0.15
_NO_MARGIN = 0.04


@dataclass(frozen=True)
class Misalignment:
    kind: Literal["output", "reference", "output or reference", "swapped"]
    """What slips, or else that the source and the reference have changed places."""
    name: str
    """Of the system or the reference."""
    message: str
    segment: int = 1
    """Where it starts, counted from 1."""
    last_segment: int = 1
    offset: int = 0
    """The text at a segment belongs this many segments further on."""


class MisalignedError(TransectError):
    """Files are out of line with each other."""


class _Slip(NamedTuple):
    start: int
    end: int
    offset: int


def find_misalignments(test_set: TestSet, outputs: Mapping[str, Segments]) -> list[Misalignment]:
    """Outputs and references that slip by whole lines, or else a swapped source and reference."""
    if len(test_set.references) + len(outputs) < 2:
        return []
    return list(_swaps(test_set, outputs)) or list(_slips(test_set, outputs))


def require_aligned(test_set: TestSet, outputs: Mapping[str, Segments]) -> None:
    """For work that would be wasted on files that are out of line, such as people's time."""
    for misalignment in find_misalignments(test_set, outputs):
        raise MisalignedError(misalignment.message)


def require_aligned_references(references: Sequence[Segments], translations: Segments) -> None:
    """For translations made here, which are known to line up with the source."""
    anchor = _fingerprints(translations)
    for number, reference in enumerate(references, start=1):
        if slip := _first_slip(_fingerprints(reference), anchor):
            label = f"reference {number}" if len(references) > 1 else "the reference"
            raise MisalignedError(_misalignment("reference", label, label, slip).message)


def _fingerprints(segments: Sequence[str]) -> Prints:
    prints = np.zeros((len(segments), slips.WORDS), np.uint64)
    for start in range(0, len(segments), _LINES_PER_BATCH):
        batch = segments[start : start + _LINES_PER_BATCH]
        text = "\n".join([line[:_CHARACTERS_READ].replace("\n", " ") for line in batch]).lower()
        slips.fingerprint(np.frombuffer(text.encode(errors="replace"), np.uint8), prints[start:])
    return prints


def _likenesses(first: Prints, second: Prints) -> NDArray[np.float64]:
    found = np.empty(len(first))
    slips.likenesses(first, second, found)
    return found


def _swaps(test_set: TestSet, outputs: Mapping[str, Segments]) -> Iterator[Misalignment]:
    """A system that copies its input is also like the source, so copies are no evidence."""
    if test_set.sources is None or len(test_set) < _FEWEST_VOTES:
        return
    step = max(1, len(test_set) // _SEGMENTS_FOR_SWAP)
    sources, systems = test_set.sources[::step], [each[::step] for each in outputs.values()]

    def likeness(first: Segments, second: Segments) -> float:
        found = _likenesses(_fingerprints(first), _fingerprints(second))
        return float(np.median(np.nan_to_num(found)))

    for name, segments in test_set.references.items():
        references = segments[::step]
        unrelated = likeness(sources, references)
        if unrelated > _ONE_LANGUAGE or any(
            likeness(each, references) > unrelated + _NO_MARGIN for each in systems
        ):
            continue
        if any(
            unrelated + _CLEAR_MARGIN < likeness(each, sources) < _COPY
            and _rewords_source(sources, each, references)
            for each in systems
        ):
            message = (
                f"The source and {_reference_name(test_set, name)} look swapped: the outputs "
                "resemble the source, and not the reference."
            )
            yield Misalignment("swapped", name, message, 1, len(test_set))


def _rewords_source(sources: Segments, outputs: Segments, references: Segments) -> bool:
    """A young pair leaves most of its input as it is, but what it changes is in the reference."""
    words = new = referenced = 0
    for texts in zip(sources, outputs, references, strict=True):
        source, output, reference = (set(_WORD.findall(text.lower())) for text in texts)
        words += len(output)
        new += len(output - source)
        referenced += len((output - source) & reference)
    return new > _FEW_WORDS * words and referenced < _FEW_WORDS * new


def _slips(test_set: TestSet, outputs: Mapping[str, Segments]) -> Iterator[Misalignment]:
    """Every text is held against the first reference, or without one against the first system."""
    texts: list[tuple[Literal["output", "reference"], str, Segments]] = [
        *(("reference", name, segments) for name, segments in test_set.references.items()),
        *(("output", name, segments) for name, segments in outputs.items()),
    ]
    anchor = _fingerprints(texts[0][2])
    originals = _fingerprints(test_set.sources) if test_set.sources else None
    found = {
        index: slip
        for index, (_, _, segments) in islice(enumerate(texts), 1, None)
        if (slip := _first_slip(_fingerprints(segments), anchor, originals))
    }
    if not found:
        return

    def describe(index: int, slip: _Slip) -> Misalignment:
        kind, name, _ = texts[index]
        return _misalignment(kind, name, label(index), slip)

    def label(index: int) -> str:
        kind, name, _ = texts[index]
        return f"the output of {name}" if kind == "output" else _reference_name(test_set, name)

    first, slip = next(iter(found.items()))
    if 2 * len(found) < len(texts):
        yield from (describe(index, each) for index, each in found.items())
        return
    # Most texts slip against the anchor, so it may be the anchor that slips.
    turned = _first_slip(anchor, _fingerprints(texts[first][2]), originals) or slip
    blames_anchor = _fits_source_worse(test_set.sources, texts[0][2], texts[first][2], slip)
    if blames_anchor or (blames_anchor is None and len(texts) > 2):
        yield describe(0, turned)
    elif blames_anchor is None:
        either = _misalignment("output or reference", texts[1][1], label(1), slip, label(0))
        yield either
    else:
        yield from (describe(index, each) for index, each in found.items())


def _first_slip(text: Prints, anchor: Prints, originals: Prints | None = None) -> _Slip | None:
    """Without the sources' `originals`, the anchor shows which segments are twins."""
    originals = anchor if originals is None else originals
    stretches = np.zeros((len(_OFFSETS), 3), np.int64)
    slips.slipped_stretches(text, anchor, originals, _OFFSETS, stretches)
    found = [
        (start, -votes, end, offset)
        for (votes, start, end), offset in zip(stretches.tolist(), _OFFSETS.tolist(), strict=True)
        # Sentences of one pattern can match a few lines in a row, far from their own.
        if votes >= max(_FEWEST_VOTES, abs(offset))
    ]
    if not found:
        return None
    start, _, end, offset = min(found)
    return _Slip(_walk_back(text, anchor, start, offset), end, offset)


def _walk_back(text: Prints, anchor: Prints, start: int, offset: int) -> int:
    """Short or freely translated segments cast no vote, so the slip may start before the votes."""
    first = max(start - _LARGEST_OFFSET, -offset, 0)
    before = text[first:start]
    slipped = _likenesses(before, anchor[first + offset : start + offset])
    gains = np.nan_to_num(slipped) - np.nan_to_num(_likenesses(before, anchor[first:start]))
    start -= int(np.append(0, np.cumsum(gains[::-1])).argmax())
    # Text that comes too late follows the lines that were added.
    return start + min(offset, 0)


def _fits_source_worse(
    sources: Segments | None, anchor: Segments, text: Segments, slip: _Slip
) -> bool | None:
    """Whether the anchor's lengths follow the source's worse than the text's do, if that shows."""
    if sources is None:
        return None
    source, *others = (
        np.log([len(line) + 5 for line in each[slip.start : slip.end]])
        for each in (sources, anchor, text)
    )
    of_anchor, of_text = (float(np.std(lengths - source)) for lengths in others)
    return None if max(of_anchor, of_text) <= 1.3 * min(of_anchor, of_text) else of_anchor > of_text


def _reference_name(test_set: TestSet, name: str) -> str:
    return f"the reference {name}" if len(test_set.references) > 1 else "the reference"


def _misalignment(
    kind: Literal["output", "reference", "output or reference"],
    name: str,
    label: str,
    slip: _Slip,
    against: str = "",
) -> Misalignment:
    size = abs(slip.offset)
    lines = "1 line" if size == 1 else f"{size} lines"
    way, cause = ("early", "missing") if slip.offset > 0 else ("late", "added")
    other = f" against {against}" if against else ""
    advice = "One of the two has slipped there" if against else f"Look there for {lines} {cause}"
    message = (
        f"From line {slip.start + 1:,} to about line {slip.end:,}, {label} is {lines} {way}"
        f"{other}. {advice}: until that is mended, the scores are wrong."
    )
    return Misalignment(kind, name, message, slip.start + 1, slip.end, slip.offset)
