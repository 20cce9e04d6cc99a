"""Anaphora resolution: each unit gains a last field, with its antecedent's translation if any."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from transect.engine.shallow.arx import AnaphoraRules, Items
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, readings

_TAG = re.compile(r"(?<!\\)<([^>]*)>")
_SENTENCES_BACK = 3
_CURRENT_SENTENCE_SCORE, _LOWEST_SCORE = 2, -5


class _Word(NamedTuple):
    lemma: str
    tags: frozenset[str]
    translation: str


class Resolution(NamedTuple):
    anaphor: int
    """The unit's place in the stream."""
    translation: str
    rules: list[int]
    """The parameter, and the markables that scored the antecedent. Markables are numbered last."""


class Anaphora:
    def __init__(self, rules: AnaphoraRules) -> None:
        self._rules = rules
        self._words: Memo[str, _Word] = Memo(_word)
        self._delimits: Memo[_Word, bool] = Memo(lambda word: _fits(word, rules.delimiter))
        self._parameters: Memo[_Word, list[int]] = Memo(self._parameters_fitted)

    def __call__(self, stream: Stream) -> Stream:
        return with_antecedents(stream, list(self.resolve(stream[1::2], lambda _: True)))

    def resolve(self, units: list[str], is_on: Callable[[int], bool]) -> Iterator[Resolution]:
        if not self._rules.parameters:
            return
        sentences: list[list[_Word]] = [[]]
        for place, word in enumerate(map(self._words.__getitem__, units)):
            if not word.translation:
                continue
            is_first = not sentences[0]
            sentences[-1].append(word)
            if is_first:
                continue
            if self._delimits[word]:
                sentences = [*sentences[-_SENTENCES_BACK:], []]
            elif (parameter := next(filter(is_on, self._parameters[word]), None)) is not None:
                current = [*sentences[-1][:-1], word._replace(tags=word.tags | {"anaphor"})]
                if found := self._antecedent([*sentences[:-1], current], parameter, is_on):
                    yield Resolution(place, *found)

    def _parameters_fitted(self, word: _Word) -> list[int]:
        """The last comes first. Apertium's choice follows the order of a hash table."""
        parameters = enumerate(self._rules.parameters)
        return [number for number, (_, anaphor, _) in parameters if _fits(word, anaphor)][::-1]

    def _antecedent(
        self, sentences: list[list[_Word]], parameter: int, is_on: Callable[[int], bool]
    ) -> tuple[str, list[int]] | None:
        name, _, antecedent = self._rules.parameters[parameter]
        best, found = _LOWEST_SCORE, None
        for distance, sentence in enumerate(sentences, 1 - len(sentences)):
            candidates = [place for place, word in enumerate(sentence) if _fits(word, antecedent)]
            for place in candidates:
                score = _CURRENT_SENTENCE_SCORE + distance + (place == candidates[0])
                rules = [parameter]
                for rule, markable in enumerate(self._rules.markables, len(self._rules.parameters)):
                    limit, points, patterns = markable
                    counts = points and limit in ("", name)
                    if counts and _covers(patterns, sentence, place) and is_on(rule):
                        score += points
                        rules.append(rule)
                if score >= best:
                    best, found = score, (sentence[place].translation, rules)
        return found


def with_antecedents(stream: Stream, resolutions: list[Resolution]) -> Stream:
    marked = stream.copy()
    marked[1::2] = [unit + "/" for unit in stream[1::2]]
    for anaphor, translation, _ in resolutions:
        marked[2 * anaphor + 1] += translation
    return marked


def _word(unit: str) -> _Word:
    source, translation, *_ = *readings(unit), ""
    return _Word(_TAG.sub("", source).lower(), frozenset(_TAG.findall(source)), translation)


def _fits(word: _Word, items: Items) -> bool:
    return any(
        needed <= word.tags and excluded.isdisjoint(word.tags) and lemma in ("", word.lemma)
        for needed, excluded, lemma in items
    )


def _covers(patterns: list[list[Items]], sentence: list[_Word], place: int) -> bool:
    return any(
        all(map(_fits, sentence[start : start + len(pattern)], pattern))
        for pattern in patterns
        for start in range(max(0, place + 1 - len(pattern)), place + 1)
        if start + len(pattern) <= len(sentence)
    )
