"""Refusals and chatter: the system talking about its task, in English or in the target language.

A phrase counts only where the source has nothing like it, since "I'm sorry, I can't" may well be
what the source says.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from transect.methods.checks.batch import Batch
from transect.methods.checks.column import Column
from transect.methods.checks.findings import KINDS, Fault, Range, Severity, quoted
from transect.methods.checks.phrases import (
    has_phrases,
    language_name_pattern,
    phrase_languages,
    phrase_pattern,
    plain_phrases,
)
from transect.methods.checks.profile import Profile

_SEARCHED_FOR = ("translate", "sorry", "help", "context", "closing")
"""A note or a label has a colon, which is searched for too."""
_OPENING = 250
"""A refusal or a preamble comes within this many characters."""
_NEAR = 160
_LONGER = 1.25
_ECHOES = ("language", "addition", "repetition", "untranslated")
_MODEL_TOKEN = re.compile(
    r"```|<\|\w+\|>|</s>|\[/?inst\]|</?(?:think|thinking|translation|(?:start|end)_of_turn)>"
    r"|<(?:pad|eos|bos)>|#{2,3} ?(?:instruction|response|input)|\{\s*\"translat\w+\"\s*:"
)
_TOKEN_SIGNS = ("`", "<", "[", "##", "{")
_ROLE = re.compile(r"(?:assistant|user|system|source|target|input|output|answer|response)\W{0,2}:")
_COLON = re.compile(r"[:：](?![\d/])")
_LABEL = re.compile(r"[^\W\d]{0,6}\W{0,3}[:：]")
_LONG_LABEL = re.compile(r"[^\W\d]{0,6}(?: [^\W\d]+){0,3}\W{0,3}[:：]")
_SENTENCE_START = re.compile(r"(?:[.!?…।\n]+[\"”»']?\s+|[。！？]|\s\s|(?=[(\[（]))")
_ALTERNATIVES = re.compile(r"[^\W\d][^/]{2,}?\s?/\s?[^\W\d]")


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    profile, folded = batch.profile, outputs.folded
    languages = [
        code
        for code in dict.fromkeys((profile.target_language, "en"))
        if code and has_phrases(code)
    ]
    if profile.target_language is None:
        languages = ["en", *(code for code in phrase_languages() if code != "en")]
    labelled = folded.containing(":：")
    worded = {language: folded.containing(_searched(language)) | labelled for language in languages}
    found: set[int] = set()
    for at in folded.containing(_TOKEN_SIGNS):
        if fault := _model_token(at, batch.sources.folded[at], outputs):
            found.add(at)
            yield fault
    for language, positions in worded.items():
        for at in positions:
            reading = _Reading(batch, outputs, at, language)
            if fault := _refusal(reading) or (None if at in found else _chatter(reading)):
                found.add(at)
                yield fault
    for at in outputs.containing("/") - batch.sources.containing("/") - found:
        yield from _alternatives(batch, outputs, at)


@cache
def _searched(language: str) -> list[str]:
    return [phrase for concept in _SEARCHED_FOR for phrase in plain_phrases(language, concept)]


class _Reading:
    """One output, read for the phrases of one language."""

    def __init__(self, batch: Batch, outputs: Column, at: int, language: str) -> None:
        self.at, self.language, self.profile = at, language, batch.profile
        self.written, self.text = outputs[at], outputs.folded[at]
        self.source = batch.sources.folded[at]
        self._batch, self._outputs = batch, outputs
        # English is out of place in another language's output, whatever the source says.
        self.is_foreign = self.profile.target_language not in (language, None)

    @cached_property
    def stretch(self) -> float:
        """The output's size over what the source would lead one to expect."""
        expected = self._batch.sources.sizes[self.at] * self.profile.ratio
        return float(self._outputs.sizes[self.at] / expected) if expected else 1.0

    @property
    def severity(self) -> Severity:
        """Where the source's own wording is unknown, it might say the same."""
        is_known = bool(self.source) and has_phrases(self.profile.source_language)
        is_evident = self.is_foreign or not 0.6 < self.stretch < 1.4
        return "error" if is_known or is_evident or not self.source else "warning"

    @property
    def has_new_colon(self) -> bool:
        return len(_COLON.findall(self.text)) > len(_COLON.findall(self.source))

    def has(self, concept: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        pattern = phrase_pattern(self.language, concept)
        return pattern.search(self.text, max(0, start), len(self.text) if end is None else end)

    def added(self, concept: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        """The phrase, unless the source accounts for it."""
        if not (match := self.has(concept, start, end)):
            return None
        if self.is_foreign:
            return None if self.text[match.start() : match.end() + 8] in self.source else match
        own = self.profile.source_language
        languages = [own, "en"] if own and has_phrases(own) else phrase_languages()
        in_source = any(phrase_pattern(code, concept).search(self.source) for code in languages)
        return None if in_source else match

    def language_name(self, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        """The name of the source or target language, where the source names neither."""
        named, own = _named(self.profile), self.profile.source_language
        pattern = language_name_pattern(self.language, named)
        match = pattern.search(self.text, max(0, start), len(self.text) if end is None else end)
        if match and language_name_pattern(own or "en", named).search(self.source):
            return None
        return match


def _named(profile: Profile) -> tuple[str, ...]:
    return tuple(filter(None, (profile.source_language, profile.target_language))) or ("en",)


def _refusal(reading: _Reading) -> Fault | None:
    severity: Severity | None = None
    if cue := reading.has("cannot", 0, _OPENING):
        near = cue.start() - _NEAR, cue.end() + _NEAR
        is_new = reading.added("cannot", 0, _OPENING)
        sorry, helping = reading.added("sorry", 0, cue.end() + 40), reading.added("help", *near)
        if reading.added("translate", *near) and (is_new or sorry or reading.added("policy")):
            severity = reading.severity
        elif is_new and cue.start() < 80:
            cues = sum(map(bool, (sorry, helping, reading.added("policy", *near))))
            is_odd = reading.is_foreign or not 0.6 < reading.stretch < 1.7
            if cues >= 2 or (cues and is_odd):
                severity = reading.severity
    if severity is None and (cue := reading.added("ask", 0, 2 * _OPENING)):
        near = cue.start() - _NEAR, cue.end() + _NEAR
        if reading.added("translate", *near) or (
            reading.added("context", *near) and cue.start() < _OPENING
        ):
            severity = reading.severity
    if not (cue and severity):
        return None
    start, end = _sentence_around(reading.text, cue.span())
    message = f"The system did not translate, and said {quoted(reading.written[start:end], 90)}."
    return Fault(reading.at, "refusal", severity, message, (), [(start, end)], KINDS)


def _chatter(reading: _Reading) -> Fault | None:
    for noun, locate in (("a preamble", _preamble), ("a note", _note), ("a remark", _remark)):
        if span := locate(reading):
            message = f"The output has {noun}: {quoted(reading.written[slice(*span)])}."
            return Fault(reading.at, "chatter", reading.severity, message, (), [span], _ECHOES)
    return None


def _preamble(reading: _Reading) -> Range | None:
    """`Here is the translation:`, `German:` or `Assistant:`."""
    colon = _COLON.search(reading.text, 0, _OPENING)
    if not colon or not reading.has_new_colon:
        return None
    end = colon.start()
    start = len(reading.text) - len(reading.text.lstrip("*#\"'([ "))
    name, opening = reading.language_name(0, end), reading.added("opening", 0, end)
    is_bare = len(reading.text[:end].split()) <= 2 and end < 24
    if reading.added("translate", 0, end):
        is_preamble = (
            name or opening or end < 30 or reading.added("about", 0, end) or reading.is_foreign
        )
    elif name:
        is_preamble = (is_bare and name.start() <= start + 4) or (
            opening and opening.start() <= start + 1
        )
    else:
        role = _ROLE.match(reading.text, start)
        is_preamble = (role and reading.is_foreign and role[0][:4] not in reading.source) or (
            opening
            and opening.start() <= start + 1
            and end < 60
            and (
                reading.is_foreign or (reading.added("about", 0, end) and reading.stretch > _LONGER)
            )
        )
    return (0, colon.end()) if is_preamble else None


def _note(reading: _Reading) -> Range | None:
    """`(Note: ...)`, `Alternatively: ...`, or a further turn of the prompt."""
    if not reading.has_new_colon or not (reading.is_foreign or reading.stretch > 0.9):
        return None
    text = reading.text
    notes = phrase_pattern(reading.language, "note").finditer(text) if reading.added("note") else ()
    labels = [(cue, _LONG_LABEL if reading.stretch > _LONGER else _LABEL) for cue in notes]
    labels += [
        (cue, _LABEL) for cue in (reading.language_name(1), reading.added("translate", 1)) if cue
    ]
    for cue, label in labels:
        before = text[: cue.start()].rstrip("* ")
        has_capital = reading.written[cue.start()].isupper() and reading.language != "de"
        is_apart = has_capital or not (before[-1:].isalnum() or before.endswith(","))
        if is_apart and label.match(text, cue.end()):
            is_bracketed = before.endswith(("(", "[", "（"))
            return _to_the_end(text, len(before) - 1 if is_bracketed else cue.start())
    return None


def _remark(reading: _Reading) -> Range | None:
    """A sentence about the translation, the context or the user's wishes."""
    is_odd = reading.is_foreign or reading.stretch > _LONGER
    cue = reading.added("closing") if is_odd else None
    if not cue and (task := reading.added("translate")):
        near = task.start() - _NEAR // 2, task.end() + _NEAR // 2
        signs = (
            reading.added("about", *near),
            reading.language_name(*near),
            reading.added("opening", *near),
        )
        cue = (
            task
            if sum(map(bool, signs)) + reading.is_foreign + (reading.stretch > _LONGER) >= 2
            else None
        )
    if (
        not cue
        and (reading.is_foreign or reading.stretch > 1.5)
        and (task := reading.added("context"))
    ):
        cue = (
            task
            if reading.added("about", task.start() - _NEAR // 2, task.end() + _NEAR // 2)
            else None
        )
    if not cue:
        return None
    start, end = _sentence_around(reading.text, cue.span())
    return _to_the_end(reading.text, start) if start else (start, end)


def _sentence_around(text: str, span: Range) -> Range:
    starts = [match.end() for match in _SENTENCE_START.finditer(text)]
    start = max((each for each in starts if each <= span[0]), default=0)
    end = min((each for each in starts if each > span[1]), default=len(text))
    return start, len(text[:end].rstrip())


def _to_the_end(text: str, start: int) -> Range:
    """Up to the closing bracket, if a bracket opens there."""
    closing = re.compile(r"[(\[（][^()\[\]（）]*[)\]）]").match(text, start)
    return start, closing.end() if closing else len(text)


def _model_token(at: int, source: str, outputs: Column) -> Fault | None:
    tokens = [m for m in _MODEL_TOKEN.finditer(outputs.folded[at]) if m[0] not in source]
    if not tokens or (tokens[0][0] == "</s>" and "<s>" in source):
        return None
    start = tokens[0].start()
    spans = [(start, len(outputs[at]))] if start else [token.span() for token in tokens]
    message = f"The output has a chat model's formatting: {quoted(outputs[at][slice(*spans[0])])}."
    return Fault(at, "chatter", "error", message, (), spans, (*_ECHOES, "markup"))


def _alternatives(batch: Batch, outputs: Column, at: int) -> Iterator[Fault]:
    """`Bank / Ufer` for `bank`. Translators write `he/she` so too, which is not twice as long."""
    size, text = batch.sources.sizes[at], outputs.prose[at]
    if (
        size
        and outputs.sizes[at] > 1.8 * size * batch.profile.ratio + 6
        and _ALTERNATIVES.search(text[:400])
    ):
        parts = [len(part.strip()) for part in text.split("/")]
        if min(parts) > 0.3 * max(parts):
            message = "The output seems to offer alternatives."
            yield Fault(
                at, "chatter", "warning", message, (), [(text.index("/"), len(text))], _ECHOES
            )
