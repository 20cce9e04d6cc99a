"""The parsed form of a rule file's lines."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

REPAIR = "repair"
LEVELS = (REPAIR, "post-parsing", "pre-transfer", "transfer")
PARTS_OF_SPEECH = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split()  # noqa: SIM905
)
FORM = '"'
"""Starts the mark of a word as it is written. A lemma's mark is the lemma, in small letters."""
HEADWORD = "_"
IN_LONG_SENTENCE = "+long-sentence"
OTHER_READINGS = {pos: f"+Entry={pos}" for pos in ("VERB", "NOUN", "ADJ")}
READ_AS = "read-as"
"""The attribute by which a repair corrects a word's part of speech."""

_BARE_WORD = re.compile(r"[^\W_][\w'-]*")
_BARE_TEXT = re.compile(r"(?![A-Z]$)[^\W_][\w'’·-]*")


class Test(NamedTuple):
    """A word must have one of these marks or, if not `wanted`, none."""

    wanted: bool
    marks: Sequence[str]


class Pattern(NamedTuple):
    tests: Sequence[Test]
    variable: str = ""
    parts: Sequence["Pattern"] = ()
    """Dependents that the rule takes in."""
    context: Sequence["Pattern"] = ()
    """Words that it only looks at."""
    axis: str = ""
    """Where a context word is. The default is among the dependents."""
    absent: bool = False

    def walk(self, present_only: bool = False) -> Iterator["Pattern"]:
        if not (present_only and self.absent):
            yield self
            for each in (*self.parts, *self.context):
                yield from each.walk(present_only)

    @property
    def words(self) -> Sequence[str]:
        """The marks of the words that this node must be one of, if it names any."""
        named = (t.marks for t in self.tests if t.wanted and all(map(is_word, t.marks)))
        return next(named, ())


class Piece(NamedTuple):
    kind: str
    """`text`, `variable`, `attribute` or `source`."""
    value: str
    glued: bool = False
    factor: str = ""


class Effect(NamedTuple):
    kind: str
    """`add`, `remove`, `relation`, `set`, `place`, `fill` or `attach`."""
    name: str
    pieces: Sequence[Piece] = ()
    target: str = HEADWORD


class Statement(NamedTuple):
    pattern: Pattern
    translation: Sequence[Piece] | None = None
    head: int = 0
    """Which piece of the translation stands where the headword does."""
    effects: Sequence[Effect] = ()
    arguments: Sequence[str] = ()
    """What a directive has before any `=`."""

    @property
    def coverage(self) -> tuple[int, int]:
        """The words that the pattern names, then all its conditions."""
        named = sum(bool(node.words) for node in self.pattern.walk(present_only=True))
        return named, sum(len(node.tests) or bool(node.variable) for node in self.pattern.walk())

    @property
    def is_stylistic(self) -> bool:
        """Whether it only rewords its headword for the length of the sentence."""
        pattern = self.pattern
        by_length = any(IN_LONG_SENTENCE in test.marks for test in pattern.tests)
        return by_length and self.translation is not None and not pattern.parts


def is_word(mark: str) -> bool:
    return mark[0] not in "@+:" and not mark[0].isupper()


def commonness(marks: Sequence[str]) -> int:
    """A guess at how many words have one of these marks."""
    return sum(1 if is_word(m) else {"@": 10, ":": 20, "+": 30}.get(m[0], 40) for m in marks)


def word_key(word: str) -> str:
    """How the dictionary files a word or a word's mark."""
    return (word[1:] if word[0] == FORM and len(word) > 1 else word).lower().replace("’", "'")


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def write_word(word: str) -> str:
    """A lemma or name as a pattern names it."""
    plain = _BARE_WORD.fullmatch(word) and (word == word.lower() or word[1:2].islower())
    return word if plain else quote(word)


def write_text(text: str) -> str:
    """Target-language text as a translation holds it."""
    return text if _BARE_TEXT.fullmatch(text) else quote(text)
