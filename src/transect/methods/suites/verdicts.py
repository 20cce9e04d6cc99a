"""The verdict on each output: from a person, else from the checks or the patterns, else none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from transect.errors import TransectError
from transect.judging.tasks import Judgment, Origin
from transect.methods.suites.items import Item, Suite, Target, clean
from transect.methods.suites.patterns import (
    PatternError,
    load_compiled,
    only_lacks,
    pattern_evidence,
)
from transect.methods.suites.screened import Sign, screen

Codes = NDArray[np.int8]


class Verdict(IntEnum):
    FAILED = 0
    PASSED = 1
    OPEN = 2


class Basis(IntEnum):
    """What decided a verdict, or why it is open."""

    PERSON = 0
    PATTERN = 1
    NO_EVIDENCE = 2
    PEOPLE_DISAGREE = 3
    BOTH_PATTERNS_MATCH = 4
    NO_OUTPUT = 5
    CHECK = 6
    GARBLED = 7
    SCATTERED = 8
    NO_WORDING = 9


class Answers:
    """The judgments of people, or of models, found by what they were about."""

    def __init__(self, judgments: Iterable[Judgment], origin: Origin = Origin.PERSON) -> None:
        self._by_item: dict[tuple[str, str], list[Judgment]] = {}
        for judgment in judgments:
            if judgment.origin == origin:
                self._by_item.setdefault((judgment.item, judgment.source), []).append(judgment)

    def about(self, item: Item, any_question: bool = False) -> dict[str, list[Judgment]]:
        """By output. Two suites may share an id, and an edited item is a new one."""
        found: dict[str, list[Judgment]] = {}
        for judgment in self._by_item.get((item.id, item.source), ()):
            if any_question or judgment.question in (item.asked, item.question):
                found.setdefault(clean(judgment.output), []).append(judgment)
        return found


@dataclass(frozen=True)
class Verdicts:
    """Every table has a row for each system and a column for each item."""

    suite: Suite
    language: str
    systems: tuple[str, ...]
    outputs: list[list[str | None]]
    verdicts: Codes
    bases: Codes

    def passes(self, system: int) -> list[bool | None]:
        """Whether it passed each item, or None where that is still open."""
        codes = self.verdicts[system].tolist()
        return [None if code == Verdict.OPEN else code == Verdict.PASSED for code in codes]

    def distinct(self, wanted: NDArray[np.bool_]) -> dict[tuple[int, str], list[int]]:
        """The wanted outputs by item and text, each with the systems that made it."""
        found: dict[tuple[int, str], list[int]] = {}
        for position, system in np.argwhere(wanted.T).tolist():
            if (output := self.outputs[system][position]) is not None:
                found.setdefault((position, output), []).append(system)
        return found


def decide_all(
    suite: Suite,
    language: str,
    outputs: Mapping[str, Sequence[str | None]],
    judgments: Iterable[Judgment] = (),
) -> Verdicts:
    suite.positions()
    for name, texts in outputs.items():
        if len(texts) != len(suite.items):
            items = f"{suite.name} has {len(suite.items):,} items"
            raise TransectError(f"{name} has {len(texts):,} outputs but {items}.")
    cleaned = [[text and clean(text) for text in texts] for texts in outputs.values()]
    if suite.is_built_in:
        load_compiled(suite, language)
    answers = Answers(judgments)
    codes: list[int] = []
    signs = screen(suite, language, cleaned)
    for at, (item, texts) in enumerate(zip(suite.items, zip(*cleaned, strict=True), strict=True)):
        target, stored = item.target(language), answers.about(item)
        try:
            decided = {
                text: decide(
                    target, text, stored.get(text or "", ()), signs.get((at, text or ""), Sign.NONE)
                )
                for text in set(texts)
            }
        except PatternError as error:
            raise suite.error(item, str(error)) from None
        for text in texts:
            codes += decided[text]
    verdicts, bases = np.frombuffer(bytes(codes), np.int8).reshape(len(suite.items), -1, 2).T.copy()
    return Verdicts(suite, language, tuple(outputs), cleaned, verdicts, bases)


def decide(
    target: Target,
    output: str | None,
    stored: Sequence[Judgment] = (),
    signs: Sign = Sign.NONE,
) -> tuple[Verdict, Basis]:
    if output is None:
        return Verdict.OPEN, Basis.NO_OUTPUT
    yes, no = human_evidence(target, output, stored)
    if yes or no:
        return _weigh(yes, no, Basis.PERSON, Basis.PEOPLE_DISAGREE)
    if Sign.NO_TRANSLATION in signs:
        return Verdict.FAILED, Basis.CHECK
    if Sign.GARBLED in signs:
        return Verdict.FAILED, Basis.GARBLED
    yes, no = pattern_evidence(target, output)
    if yes and not no and Sign.SCATTERED in signs:
        return Verdict.OPEN, Basis.SCATTERED
    if no and not yes and only_lacks(target.fail_pattern, output):
        return (
            Verdict.FAILED,
            Basis.CHECK if Sign.PARTLY_UNTRANSLATED in signs else Basis.NO_WORDING,
        )
    if yes or no:
        return _weigh(yes, no, Basis.PATTERN, Basis.BOTH_PATTERNS_MATCH)
    if Sign.PARTLY_UNTRANSLATED in signs:
        return Verdict.FAILED, Basis.CHECK
    return Verdict.OPEN, Basis.NO_EVIDENCE


def human_evidence(target: Target, output: str, stored: Sequence[Judgment]) -> tuple[bool, bool]:
    """Whether someone said yes, and whether someone said no. The owner's ruling stands alone."""
    yes, no = output in target.passed, output in target.failed
    if not stored:
        return yes, no
    if rulings := [judgment.value for judgment in stored if judgment.ruling]:
        return any(rulings), not all(rulings)
    values = [judgment.value for judgment in stored]
    return yes or any(values), no or not all(values)


def _weigh(yes: bool, no: bool, basis: Basis, contradiction: Basis) -> tuple[Verdict, Basis]:
    if yes and no:
        return Verdict.OPEN, contradiction
    return Verdict.PASSED if yes else Verdict.FAILED, basis
