"""Outputs in the wrong script, or in the wrong language in the right script."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from transect.language.codes import language_name
from transect.language.scripts import script_of
from transect.screening.batch import Batch
from transect.screening.column import Column, size_of
from transect.screening.faults import KINDS, Fault, Severity, quoted
from transect.screening.identification import (
    are_close,
    can_identify,
    common_words,
    first_languages,
    language_shares,
)
from transect.screening.words import WORD, ordinary_words

_FEWEST_WORDS = 2
_FEWEST_VOTES = 3
_SHORTEST = 20
_SHORTEST_SURE = 40
_SHORTEST_CLOSE = 150
# Any language may borrow these, for names, units and symbols.
_BORROWED = (None, "Latin", "Greek", "Modifier", "Script", "Double", "Black", "Ohm", "Caron")


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    profile, prose = batch.profile, outputs.prose
    settled = set()
    if scripts := profile.scripts:
        letters, own = prose.total(str.isalpha), prose.total(lambda c: script_of(c) in scripts)
        # Names in Latin letters can fill most of a good sentence in any other script.
        share = 0.5 if "Latin" in scripts else 0.05
        for at in np.flatnonzero((own <= share * letters) & (letters > 0)).tolist():
            settled.add(at)
            yield from _wrong_script(batch, at, outputs)
        strays = [c for c in prose.alphabet if script_of(c) not in (*scripts, *_BORROWED)]
        for at in prose.containing(strays) - settled:
            yield from _stray_letters(batch, at, prose[at], strays)
    if (target := profile.target_language) and can_identify(target):
        for at, language in enumerate(first_languages(prose.texts)):
            if language != target and len(prose[at]) >= _SHORTEST // 2 and at not in settled:
                yield from _wrong_language(batch, at, outputs, target)


def _wrong_script(batch: Batch, at: int, outputs: Column) -> Iterator[Fault]:
    text, references = outputs.prose[at], batch.references_at(at)
    scripts = batch.profile.scripts
    if any(not any(script_of(letter) in scripts for letter in each) for each in references):
        return
    count = ordinary_words(text, references)
    if count >= _FEWEST_WORDS:
        others = Counter(filter(lambda s: s and s not in scripts, map(script_of, text)))
        own = "Japanese" if scripts[0] == "Kana" else scripts[0]
        message = f"The output is in {others.most_common(1)[0][0]} script, not {own}."
        yield Fault(at, "language", "error", message, (), [(0, len(text))], KINDS)


def _stray_letters(batch: Batch, at: int, text: str, strays: list[str]) -> Iterator[Fault]:
    """A word in a script that neither the source nor the target language has."""
    known = {
        script_of(c) for each in (batch.sources[at], *batch.references_at(at)) for c in set(each)
    }
    letters = "".join(c for c in set(text).intersection(strays) if script_of(c) not in known)
    runs = (
        list(re.finditer(f"[{re.escape(letters)}]+", text)) if letters and batch.sources[at] else []
    )
    if runs:
        run = max(runs, key=lambda each: len(each[0]))
        is_gloss = text[: run.start()].endswith(("(", "（"))
        severity: Severity = "warning" if is_gloss or size_of(run[0]) < 3 else "error"
        message = f"{quoted(run[0])} is in {script_of(run[0][0])} script."
        yield Fault(at, "language", severity, message, (), [each.span() for each in runs])


def _wrong_language(batch: Batch, at: int, outputs: Column, target: str) -> Iterator[Fault]:
    # Names and other words kept from the source say nothing of the language.
    kept = set(WORD.findall(" ".join([batch.sources[at], *batch.references_at(at)])))
    text = outputs.prose[at]
    own = WORD.sub(lambda word: "" if word[0] in kept and word[0][0].isupper() else word[0], text)
    size = size_of("".join(WORD.findall(own)))
    if size < _SHORTEST:
        return
    shares = language_shares(own, target)
    is_guess = not shares
    if is_guess and size >= _SHORTEST_SURE:  # the hint can make a tie with a related language
        shares = language_shares(own)
    shares = shares or language_shares(own, target, guess=True)
    language = next(iter(shares), target)
    if language == target or shares[language] < 60 or shares.get(target, 0) > 25:
        return
    if language == "ja" and "Kana" not in map(script_of, own):
        return
    if is_guess and size < _SHORTEST_SURE and language not in ("en", batch.profile.source_language):
        return
    if are_close(language, target) and (is_guess or size < _SHORTEST_CLOSE):
        return
    if any(language in language_shares(each, guess=True) for each in batch.references_at(at)):
        return
    if ordinary_words(own, [batch.sources[at]]) <= _FEWEST_WORDS:
        return
    # The detector is sometimes sure and wrong, so the commonest words get a vote too.
    words = WORD.findall(own.lower())
    if common_words(language):  # a word of both languages speaks for neither
        voters = [
            w for w in words if not (w in common_words(language) and w in common_words(target))
        ]
    else:
        voters = words
    votes, own_votes = (_common_words(voters, code, kept) for code in (language, target))
    if own_votes and own_votes >= (len(words) / 8 if votes is None else votes):
        return
    is_outvoted = own_votes == 0 and (votes or 0) >= _FEWEST_VOTES
    is_doubted = (is_guess and not is_outvoted) or (
        votes is None
        and size < _SHORTEST_CLOSE
        and language != batch.profile.source_language
        and own_votes != 0
    )
    is_sure = not is_doubted and size >= _SHORTEST_SURE and not are_close(language, target)
    verb = "is" if is_sure else "seems to be"
    message = f"The output {verb} in {language_name(language)}, not {language_name(target)}."
    # English is the detector's answer to nonsense.
    if language == "en" and (_common_words(words, "en", kept) or 0) < len(words) / 4:
        message = f"The output does not read as {language_name(target)}."
    severity: Severity = "error" if is_sure else "warning"
    yield Fault(at, "language", severity, message, (), [(0, len(text))], KINDS if is_sure else ())


def _common_words(words: list[str], language: str, kept: set[str]) -> float | None:
    """How many of the language's commonest words there are. One from the source counts half."""
    common = common_words(language)
    return sum(0.5 if word in kept else 1 for word in words if word in common) if common else None
