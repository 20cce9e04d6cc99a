"""Refusals and chatter: the system talking about its task, in English or in the target language.

A phrase counts only where the source has nothing like it, since "I'm sorry, I can't" may well be
what the source says.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from transect.screening.batch import Batch
from transect.screening.column import Column, fold
from transect.screening.faults import KINDS, Fault, Range, Severity, quoted
from transect.screening.phrases import (
    has_phrases,
    language_name_pattern,
    phrase_languages,
    phrase_pattern,
    plain_phrases,
)
from transect.screening.profile import Profile

_SEARCHED_FOR = ("translate", "sorry", "help", "content", "context", "closing")
"""A note or a label has a colon, which is searched for too."""
_OPENING = 250
"""A refusal or a preamble comes within this many characters."""
_NEAR = 160
_VERB = 16
_SHORT_LABEL = 30
_LONGER = 1.25
_ECHOES = ("language", "addition", "repetition", "untranslated")
_MODEL_TOKEN = re.compile(
    r"```|<\|\w+\|>|</s>|\[/?inst\]|</?(?:think|thinking|translation|(?:start|end)_of_turn)>"
    r"|<(?:pad|eos|bos)>|#{2,3} ?(?:instruction|response|input)|\{\s*\"translat\w+\"\s*:"
)
_TOKEN_SIGNS = ("`", "<", "[", "##", "{")
_PLAINLY_ENGLISH = re.compile(
    r"\b(?:the|this|that|these|you|your|with|were|and|which|would|can't|cannot|i'm|i am|here is"
    r"|here's|let me|depending|unable|please|sure|certainly)\b(?:\W{1,2}\w+)?"
)
_ROLE = re.compile(r"(?:assistant|user|system|source|target|input|output|answer|response)\W{0,2}:")
# Japanese and Korean software says of any failure, "Sorry, that cannot be done."
_FAILURE = re.compile(r"n't|\b(?:not?|cannot|fail\w*|error|unable|invalid|unavailable|denied)\b")
_COLON = re.compile(r"[:：](?![\d/])")
_LABEL = re.compile(r"[^\W\d]{0,6}(?: \d)?\W{0,3}[:：]")
_LONG_LABEL = re.compile(r"[^\W\d]{0,6}(?: [^\W\d]+){0,3}(?: \d)?\W{0,3}[:：]")
_SENTENCE_START = re.compile(r"(?:[.!?…।\n]+[\"”»']?\s+|[。！？]|\s\s|(?=[(\[（]))")
_OR = re.compile(r"[.!?] \w{1,5},$")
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
    colons = folded.containing(":：")
    labelled = {at for at in colons if _colons(outputs[at]) > _colons(batch.sources[at])}
    worded = {language: folded.containing(_searched(language)) | labelled for language in languages}
    found: set[int] = set()
    for at in folded.containing(_TOKEN_SIGNS):
        if fault := _model_token(at, fold(batch.sources[at]), outputs):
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
        self.source = fold(batch.sources[at])
        self._batch, self._outputs = batch, outputs
        # English is out of place in another language's output, whatever the source says.
        is_other = self.profile.target_language not in (language, None)
        self.is_foreign = is_other and _has_own_english(self.text, self.source)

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
        return _colons(self.text) > _colons(self.source)

    @cached_property
    def _has_other_sense(self) -> bool:
        """Whether the source has a transfer, say, or speaks of a version in some language."""
        names = language_name_pattern(self.profile.source_language or "en", _named(self.profile))
        is_about_language = "version" in self.source and names.search(self.source)
        return bool(
            is_about_language or phrase_pattern(self.language, "senses").search(self.source)
        )

    def has(self, concept: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        pattern = phrase_pattern(self.language, concept)
        return pattern.search(self.text, max(0, start), len(self.text) if end is None else end)

    def added(self, concept: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        """The phrase, unless the source accounts for it."""
        if not (match := self.has(concept, start, end)):
            return None
        if self.is_foreign:
            # With what follows it, since a source may say "I can't" of something else.
            end = match.end() + (_VERB if concept == "cannot" else 0)
            return None if self.text[match.start() : end] in self.source else match
        if concept == "translate" and self._has_other_sense:
            return None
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


def _has_own_english(text: str, source: str) -> bool:
    """Many languages have `contexte` or `original`, and any may keep a title from the source."""
    return any(match[0] not in source for match in _PLAINLY_ENGLISH.finditer(text))


def _colons(text: str) -> int:
    return len(_COLON.findall(text))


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
        elif reading.added("translate", cue.end(), cue.end() + _VERB):
            severity = reading.severity if reading.has("sorry", 0, cue.start()) else "warning"
        elif is_new and cue.start() < 80:
            # "I can't assist with that request" has two.
            again = helping and reading.added("help", helping.end(), near[1])
            cues = sum(map(bool, (sorry, helping, again, reading.added("policy", *near))))
            is_failure = reading.stretch > 1 and _FAILURE.search(reading.source)
            is_odd = reading.is_foreign or not (0.6 < reading.stretch < 1.7 or is_failure)
            content = reading.added("content", *near)
            if cues + bool(content) + is_odd >= 2:
                severity = reading.severity
            elif content:
                severity = "warning"
    if severity is None and (cue := reading.added("sorry", 0, 40)):
        is_about_task = reading.added("translate", 0, cue.end() + _NEAR)
        severity = reading.severity if is_about_task else None
    if severity is None and (cue := reading.added("ask", 0, _OPENING)):
        near = cue.start() - _NEAR, cue.end() + _NEAR
        is_about_task = reading.added("translate", *near) or reading.added("context", *near)
        # After a translation or a list of them, a request for more context is only chatter.
        if is_about_task and not re.search(r"```|[:：]", reading.text[: cue.start()]):
            severity = reading.severity
    if not (cue and severity):
        return None
    start, end = _sentence_around(reading.text, cue.span())
    verb = "did not translate" if severity == "error" else "may have refused"
    message = f"The system {verb}, and said {quoted(reading.written[start:end], 90)}."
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
    is_preamble = colon and reading.has_new_colon and _introduces(reading, colon.start())
    return (0, colon.end()) if colon and is_preamble else None


def _introduces(reading: _Reading, end: int) -> bool:
    """Whether the text up to `end` announces a translation."""
    start = len(reading.text) - len(reading.text.lstrip("*#\"'([ "))
    name, about = reading.language_name(0, end), reading.added("about", 0, end)
    opening = reading.added("opening", 0, end)
    opens = bool(opening and opening.start() <= start + 1)
    if reading.added("translate", 0, end):
        return bool(name or opening or about or reading.is_foreign or end < _SHORT_LABEL)
    if name:
        is_bare = len(reading.text[:end].split()) <= 2 and end < _SHORT_LABEL
        return opens or (is_bare and name.start() <= start + 4)
    if role := _ROLE.match(reading.text, start):
        return role[0][:4] not in reading.source
    is_odd = reading.is_foreign or bool(about and reading.stretch > _LONGER)
    return opens and end < 2 * _SHORT_LABEL and is_odd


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
        is_apart = (
            has_capital or _OR.search(before) or not (before[-1:].isalnum() or before.endswith(","))
        )
        # A label over the whole of a translation, as in "Attention :", is no note on it.
        is_heading = not before and not reading.is_foreign and reading.stretch < _LONGER**2
        if is_apart and not is_heading and label.match(text, cue.end()):
            is_bracketed = before.endswith(("(", "[", "（"))
            return _to_the_end(text, len(before) - 1 if is_bracketed else cue.start())
    return None


def _remark(reading: _Reading) -> Range | None:
    """A sentence about the translation, the context or the user's wishes."""
    if not (cue := _remark_cue(reading)):
        return None
    start, end = _sentence_around(reading.text, cue.span())
    return _to_the_end(reading.text, start) if start else (start, end)


def _remark_cue(reading: _Reading) -> re.Match[str] | None:
    """No one word is enough: `se traduce en` and `перевод` have other meanings."""
    is_long = reading.stretch > _LONGER
    if (reading.is_foreign or is_long) and (cue := reading.added("closing")):
        return cue
    if cue := reading.added("translate"):
        near = cue.start() - _NEAR // 2, cue.end() + _NEAR // 2
        words = reading.added("about", *near), reading.added("opening", *near)
        if sum(map(bool, (*words, reading.language_name(*near), reading.is_foreign, is_long))) >= 2:
            return cue
    if (reading.is_foreign or reading.stretch > _LONGER**2) and (cue := reading.added("context")):
        near = cue.start() - _NEAR // 2, cue.end() + _NEAR // 2
        return cue if reading.added("about", *near) else None
    return None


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
