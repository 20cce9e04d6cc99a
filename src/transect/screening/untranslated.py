"""Outputs that copy their source, in whole or in part."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from transect.language.scripts import script_of
from transect.screening.batch import Batch
from transect.screening.column import STOPS, Column, size_of
from transect.screening.faults import KINDS, Fault, Severity, quoted
from transect.screening.identification import are_close, language_shares
from transect.screening.words import WORD, letters_of, ordinary_words

_FEWEST_SHARED = 3
_LONGEST_TERM = 3
_SHORTEST_RUN = 5
_SHORTEST_UNSPACED_RUN = 4
_UNSPACED_RUN = re.compile(
    rf"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff，、]{{{_SHORTEST_UNSPACED_RUN},}}"
)
_OPENING_MARKS = tuple("\"“„«‘‚'(（「『《[")


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    profile, sources = batch.profile, batch.sources
    if profile.source_language and profile.source_language == profile.target_language:
        return
    letters = sources.once(_letter_counts)
    copies = set()
    for at in np.flatnonzero((letters == _letter_counts(outputs)) & (letters > 0)).tolist():
        if letters_of(sources[at]) == letters_of(outputs[at]):
            copies.add(at)
            yield from _whole_copy(batch, at, outputs[at])
    for at in np.flatnonzero(
        outputs.prose.shared_with(sources.prose) >= _FEWEST_SHARED - 1
    ).tolist():
        shared = set(sources.prose[at].split()).intersection(outputs.prose[at].split())
        if len(shared) - sum(map(str.istitle, shared)) >= _FEWEST_SHARED and at not in copies:
            yield from _copied_words(batch, outputs, at)
    if "Han" not in profile.scripts:
        unspaced = (c for c in outputs.alphabet if script_of(c) in ("Han", "Kana", "Thai"))
        for at in outputs.containing(unspaced) - copies if "Thai" not in profile.scripts else ():
            yield from _copied_characters(batch, at, outputs[at])


def _letter_counts(column: Column) -> "np.typing.NDArray[np.float32]":
    return column.total(str.isalpha)


def _whole_copy(batch: Batch, at: int, output: str) -> Iterator[Fault]:
    source, references = batch.sources[at], batch.references_at(at)
    if any(letters_of(reference) == letters_of(source) for reference in references):
        return
    prose, scripts = batch.sources.prose[at], batch.profile.scripts
    count = ordinary_words(prose, references, scripts)
    first = WORD.search(prose)
    is_other_script = bool(scripts and first and script_of(first[0][0]) not in scripts)
    # With a reference that differs, one ordinary word is evidence enough.
    needed = 1 if references else 2 if is_other_script else 3
    # A translator who gives a borrowed term the target language's capitals has chosen to keep it.
    if count <= _LONGEST_TERM and sum(map(str.isupper, output)) > sum(map(str.isupper, source)):
        count -= 1
    if count < min(needed, 2) or _is_target_language(batch, prose):
        return
    severity: Severity = "error" if count >= needed else "warning"
    spans = [(0, len(source))], [(0, len(output))]
    yield Fault(at, "untranslated", severity, "The output is a copy of the source.", *spans, KINDS)


def _is_target_language(batch: Batch, text: str) -> bool:
    """A source may quote the target language, and close languages share whole sentences."""
    source, target = batch.profile.source_language, batch.profile.target_language
    if not target:
        return False
    are_alike = bool(source and are_close(source, target))
    return next(iter(language_shares(text, target if are_alike else source)), None) == target


def _copied_words(batch: Batch, outputs: Column, at: int) -> Iterator[Fault]:
    source, output = batch.sources.prose[at], outputs.prose[at]
    wanted, given = list(WORD.finditer(source)), list(WORD.finditer(output))
    length, start, other = _longest_shared_run([w[0] for w in wanted], [w[0] for w in given])
    if length < _SHORTEST_RUN - 1:
        return
    span = wanted[start].start(), wanted[start + length - 1].end()
    in_output = given[other].start(), given[other + length - 1].end()
    copied = source[slice(*span)]
    ordinary = sum(w[0] == w[0].lower() and len(w[0]) > 1 for w in wanted[start : start + length])
    is_kept = any(letters_of(copied) in letters_of(each) for each in batch.references_at(at))
    if ordinary < max(_FEWEST_SHARED, length / 2) or is_kept or _is_target_language(batch, copied):
        return
    # Titles, lyrics and slogans are often kept in quotation marks, or glossed in brackets.
    is_most = length >= 0.8 * len(wanted)
    is_cited = output[: in_output[0]].rstrip().endswith(_OPENING_MARKS) and not is_most
    language = next(iter(language_shares(copied, batch.profile.source_language, guess=True)), None)
    is_source_language = batch.profile.source_language in (language, None)
    is_sentence = source[: span[0]].rstrip()[-1:] in STOPS and source[span[1] :][:1] in STOPS
    needed = 10 if is_cited else _SHORTEST_RUN - (is_most or is_sentence)
    is_sure = ordinary >= needed and is_source_language
    if is_sure or (
        length >= _SHORTEST_RUN and (not is_cited or source[span[1] : span[1] + 1] in STOPS)
    ):
        message = f"{quoted(batch.sources[at][slice(*span)])} is left untranslated."
        severity: Severity = "error" if is_sure else "warning"
        yield Fault(at, "untranslated", severity, message, [span], [in_output], ["language"])


def _longest_shared_run(first: Sequence[str], second: Sequence[str]) -> tuple[int, int, int]:
    """Its length, and where it starts in each."""
    starts = {gram: at for at, gram in enumerate(zip(first, first[1:], first[2:], strict=False))}
    best, at = (0, 0, 0), 0
    while at < len(second) - 2:
        length = 0
        if (start := starts.get((second[at], second[at + 1], second[at + 2]))) is not None:
            longest = min(len(first) - start, len(second) - at)
            while length < longest and first[start + length] == second[at + length]:
                length += 1
            best = max(best, (length, start, at))
        at += max(1, length - 2)
    return best


def _copied_characters(batch: Batch, at: int, output: str) -> Iterator[Fault]:
    source = batch.sources[at]
    runs = [run for run in _UNSPACED_RUN.finditer(output) if run[0] in source]
    run = max(runs, key=lambda each: len(each[0]), default=None)
    if run and not any(run[0] in reference for reference in batch.references_at(at)):
        is_cited = output[: run.start()].rstrip().endswith(_OPENING_MARKS)
        severity: Severity = "warning" if is_cited and size_of(run[0]) < 40 else "error"
        span = source.index(run[0]), source.index(run[0]) + len(run[0])
        message = f"{quoted(run[0])} is left untranslated."
        yield Fault(at, "untranslated", severity, message, [span], [run.span()], ["language"])
