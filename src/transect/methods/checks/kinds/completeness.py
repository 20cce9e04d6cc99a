"""Omissions and additions: dropped sentences, cut-off outputs and invented text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transect.corpus.icu import CHOICE
from transect.language.sentences import sentence_spans
from transect.methods.checks.alignment import MOST_SENTENCES, spread, unmatched_sentences
from transect.screening.batch import Batch
from transect.screening.column import STOPS, Column, fold, size_of
from transect.screening.faults import Fault, Range, Severity, quoted
from transect.screening.identification import common_words
from transect.screening.words import WORD

_CLOSERS = " \"'”’“»«)]）」』*"
_NO_FULL_STOP = ("th", "lo")
_SHORTEST_SENTENCE = 12
_FEW_SENTENCES = 3
_LONGEST_WORD = 20
_ALIKE = 0.85
# In standard deviations of a sound translation's size.
_READ_CLOSELY = 0.2
_PERHAPS_CUT_OFF = 0.9
_CLEAR = 1.6
_CUT_OFF = 2.3
_CLEARER = 2.6
_DOUBTFUL = 3.0
_SURE = 4.5
# As log-ratios, from the alignment of sentences: enough for a warning, and for an error.
# Translators split sentences more often than they merge them, so an addition needs more.
_EVIDENCE_OF_OMISSION = (-1.5, 1.0)
_EVIDENCE_OF_ADDITION = (-0.5, 2.3)
_CLOSE_CALL = 1.5
_PRESENT = 100.0
_GLOSS = re.compile(r"[(（]([^()（）]+)[)）]")
_ASKS = re.compile("[?？؟]")
_ANCHOR = re.compile(r"\d{2,}|[^\W\d_]{5,}")


class _Text(NamedTuple):
    text: str
    spans: list[Range]
    """Of its sentences."""
    sizes: list[float]


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    sources, prose = batch.sources.prose, outputs.prose
    references = tuple(column.prose for column in batch.references)
    expected = sources.once(_expected_sizes, batch.profile.ratio, references)
    spreads = sources.once(_spreads) * batch.profile.freedom
    deviations = np.log((prose.sizes + 1) / (expected + 1)) / spreads
    fewer_stops = sources.stops - prose.stops
    is_suspect = (np.abs(deviations) >= _DOUBTFUL) | (
        (np.abs(deviations) >= _READ_CLOSELY) & (fewer_stops * deviations < 0)
    )
    for at in np.flatnonzero(is_suspect).tolist():
        ratio, size = float((expected[at] + 1) / (sources.sizes[at] + 1)), prose.sizes[at]
        if fault := _fault(batch, outputs, at, ratio, float(deviations[at])):
            is_shared = any(
                _ALIKE < each.sizes[at] / (size or 1) < 1 / _ALIKE for each in references
            )
            yield fault._replace(severity="warning") if is_shared else fault


def _fault(batch: Batch, outputs: Column, at: int, ratio: float, deviation: float) -> Fault | None:
    written = batch.sources[at]
    # Languages differ in how many plural forms they spell out, in ICU's way or between bars.
    if not written.strip() or "|" in written or CHOICE.search(outputs[at] + written):
        return None
    source = batch.sources.once(_split, at, batch.profile.source_language)
    output = _split(outputs, at, batch.profile.target_language)
    if deviation < 0:
        return _omission(batch, at, source, output, ratio, -deviation)
    # Addresses and hashtags count for nothing, until a system breaks or translates them.
    exposed = (size_of(written) - sum(source.sizes)) - (size_of(output.text) - sum(output.sizes))
    return _addition(at, source, output, ratio, deviation, max(0.0, 1.5 * exposed))


def _expected_sizes(
    sources: Column, ratio: float, references: Sequence[Column]
) -> NDArray[np.float32]:
    """From the source, and from each reference that is not plainly a text of another length."""
    usual = sources.sizes * np.float32(ratio)
    total, count = usual.copy(), np.ones_like(usual)
    for reference in references:
        is_fit = (reference.sizes > usual / 2) & (reference.sizes < usual * 2)
        total += reference.sizes * is_fit
        count += is_fit
    total /= count
    return total


def _spreads(sources: Column) -> NDArray[np.float64]:
    return np.array(list(map(spread, sources.sizes.tolist())))


def _split(column: Column, at: int, language: str | None) -> _Text:
    text = column[at]
    has_inner_stop = any(stop in text.rstrip(STOPS + _CLOSERS) for stop in STOPS)
    spans = sentence_spans(text, language) if has_inner_stop else [(0, len(text))]
    return _Text(text, spans, [size_of(column.prose[at][start:end]) for start, end in spans])


def _omission(
    batch: Batch, at: int, source: _Text, output: _Text, ratio: float, deviation: float
) -> Fault | None:
    share = sum(output.sizes) / (ratio * sum(source.sizes) or 1)
    missing = sum(source.sizes) * (1 - share)
    if missing < _SHORTEST_SENTENCE / 2 or not output.text.strip():
        return None
    language = batch.profile.target_language
    if deviation >= _PERHAPS_CUT_OFF and _is_cut_off(source.text, output.text, language):
        # A translator may just have left out the full stop, but not after "and" or a comma.
        last_word = fold(output.text).split()[-1]
        is_dangling = last_word[-1] in ",，、" or last_word in common_words(language or "")
        is_sure = (
            deviation >= (_CLEAR if is_dangling else _CUT_OFF) and missing >= _SHORTEST_SENTENCE
        )
        return _cut_off(at, source.text, output.text, share, is_sure)
    presence = _presence(source, output.text, _reference_sentences(batch, at, source))
    spans, evidence = _unmatched(source, output, ratio, presence)
    is_sure = deviation >= _SURE and missing >= 2 * _SHORTEST_SENTENCE
    # Without full stops, having fewer sentences is no evidence.
    can_tell = language not in _NO_FULL_STOP or deviation >= _CLEAR
    if spans and can_tell and evidence >= _EVIDENCE_OF_OMISSION[0]:
        # The more sentences there are, the likelier that one fits by chance.
        needed = _EVIDENCE_OF_OMISSION[1] + (len(source.spans) > _FEW_SENTENCES)
        is_sure |= evidence >= needed and deviation >= _CLEAR
        first = quoted(source.text[slice(*spans[0])])
        verb = "has" if is_sure else "seems to have"
        message = f"The sentence {first} {verb} no translation."
        if len(spans) > 1:
            verb = "have" if is_sure else "seem to have"
            message = f"{len(spans)} sentences {verb} no translation, starting with {first}."
        elif rival := _rival(source, output, ratio, presence, spans[0], evidence):
            second = quoted(source.text[slice(*rival)])
            message = f"One sentence {verb} no translation: {first}, or else {second}."
            spans = sorted([*spans, rival])
        return Fault(at, "omission", "error" if is_sure else "warning", message, spans)
    if deviation < _DOUBTFUL or missing < _SHORTEST_SENTENCE:
        return None
    message = f"The output has only {share:.0%} of the expected length."
    return Fault(
        at, "omission", "error" if is_sure else "warning", message, [(0, len(source.text))]
    )


def _addition(
    at: int, source: _Text, output: _Text, ratio: float, deviation: float, excused: float
) -> Fault | None:
    expected = ratio * sum(source.sizes)
    # Translators give a name's own spelling in brackets.
    excused += sum(size_of(m[0]) for m in _GLOSS.finditer(output.text) if m[1] in source.text)
    added = sum(output.sizes) - expected - excused
    deviation *= added / (added + excused) if added > 0 else 0
    if added < 1.2 * _SHORTEST_SENTENCE:
        return None
    spans, evidence = _unmatched(output, source, 1 / ratio, _presence(output, source.text))
    is_sure = deviation >= _SURE and added >= 4 * _SHORTEST_SENTENCE
    if spans and evidence >= _EVIDENCE_OF_ADDITION[0]:
        is_long = deviation >= _CLEARER and added >= 2.5 * _SHORTEST_SENTENCE
        is_sure |= evidence >= _EVIDENCE_OF_ADDITION[1] and is_long
        verb = "has" if is_sure else "seems to have"
        message = f"{quoted(output.text[slice(*spans[0])])} {verb} no counterpart in the source."
    elif deviation >= _DOUBTFUL:
        message = "The output has words, and the source has none."
        if expected >= 1:
            message = f"The output is {1 + added / expected:.1f} times the expected length."
        spans = [(0, len(output.text))]
    else:
        return None
    return Fault(at, "addition", "error" if is_sure else "warning", message, (), spans)


def _is_cut_off(source: str, output: str, language: str | None) -> bool:
    """Whether the source ends a sentence and the output does not. Greek's `;` is its `?`."""
    last = output.rstrip()[-1:]
    is_open = last not in STOPS + _CLOSERS + ";" and language not in _NO_FULL_STOP
    has_same_end = (
        WORD.findall(output[-_LONGEST_WORD:])[-1:] == WORD.findall(source[-_LONGEST_WORD:])[-1:]
    )
    return is_open and not has_same_end and source.rstrip(_CLOSERS).endswith(tuple(STOPS))


def _cut_off(at: int, source: str, output: str, share: float, is_sure: bool) -> Fault:
    reached = int(len(source) * share)
    start = source.rfind(" ", max(0, reached - _LONGEST_WORD), reached) + 1 or reached
    ending = max(output.rstrip().rfind(" ") + 1, len(output) - _LONGEST_WORD), len(output)
    verb = "is" if is_sure else "seems to be"
    message = f"The output {verb} cut off, with {share:.0%} of the expected length."
    severity: Severity = "error" if is_sure else "warning"
    return Fault(at, "omission", severity, message, [(start, len(source))], [ending])


def _unmatched(
    text: _Text, other: _Text, ratio: float, presence: Sequence[float]
) -> tuple[list[Range], float]:
    if not 1 < len(text.spans) <= MOST_SENTENCES or len(other.spans) > MOST_SENTENCES:
        return [], 0.0
    found = unmatched_sentences([size * ratio for size in text.sizes], other.sizes, presence)
    if sum(text.sizes[each] for each in found.sentences) < _SHORTEST_SENTENCE:
        return [], 0.0
    return [text.spans[each] for each in found.sentences], found.evidence


def _rival(
    source: _Text, output: _Text, ratio: float, presence: list[float], span: Range, evidence: float
) -> Range | None:
    """Another sentence whose loss would explain the output nearly as well."""
    without = [
        _PRESENT if own == span else p for own, p in zip(source.spans, presence, strict=True)
    ]
    spans, other = _unmatched(source, output, ratio, without)
    return spans[0] if len(spans) == 1 and evidence - other < _CLOSE_CALL else None


def _reference_sentences(batch: Batch, at: int, source: _Text) -> list[str]:
    """A reference's sentences, if it has one for each of the source's."""
    for column in batch.references if len(source.spans) > 1 else ():
        reference = column.once(_split, at, batch.profile.target_language)
        if len(reference.spans) == len(source.spans):
            return [reference.text[start:end] for start, end in reference.spans]
    return []


def _presence(text: _Text, other: str, translations: Sequence[str] = ()) -> list[float]:
    """For each sentence, evidence that the other text has it: shared names, numbers and wording."""
    if len(text.spans) == 1:
        return [0.0]
    other = fold(other)
    anchors = [
        {word[:5] for word in _ANCHOR.findall(fold(text.text[start:end]))}
        for start, end in text.spans
    ]
    presence = []
    for position, own in enumerate(anchors):
        unique = own.difference(*anchors[:position], *anchors[position + 1 :])
        shared = sum(anchor in other for anchor in unique)
        lost_numbers = sum(anchor.isdigit() and anchor not in other for anchor in unique)
        presence.append(min(1.5 * shared, 6.0) - min(1.5 * lost_numbers, 3.0))
    questions = [
        at for at, (_, end) in enumerate(text.spans) if _ASKS.search(text.text, end - 1, end + 1)
    ]
    if len(questions) == 1:
        presence[questions[0]] += 1.5 if _ASKS.search(other) else -1.5
    if translations:
        recalls = [_recall(fold(sentence), other) for sentence in translations]
        best = max(recalls) or 1.0
        presence = [p + 6 * (r / best - 0.55) for p, r in zip(presence, recalls, strict=True)]
    return presence


def _recall(sentence: str, other: str) -> float:
    width = 5 if size_of(sentence) < 1.3 * len(sentence) else 2
    grams = [sentence[start : start + width] for start in range(max(1, len(sentence) - width + 1))]
    return sum(gram in other for gram in grams) / len(grams)
