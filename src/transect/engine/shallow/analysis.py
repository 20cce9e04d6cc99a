"""Morphological analysis: text into units, each with its surface form and all its analyses."""

import re
from collections.abc import Iterator
from itertools import chain, repeat, starmap

from transect.engine.shallow.automaton import POSTBLANK, PREBLANK, SECTION_TYPES, STANDARD
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import SUPERBLANK, Stream, escape, unescape, write_stream
from transect.engine.shallow.transducer import DEAD, ENDING, Node, Transducer, endings, finish

_STANDARD, _PREBLANK, _POSTBLANK = (
    SECTION_TYPES.index(section_type) + 1 for section_type in (STANDARD, PREBLANK, POSTBLANK)
)
_TEXT_AND_SUPERBLANK = re.compile(rf"((?:[^\\\[]++|\\.)*+)({SUPERBLANK})", re.S)
_JOINED_WORDS = re.compile(r"\w++[^\w ][^ ]*+")
_SOFT_HYPHEN = "\xad"
_LEFT_PART, _RIGHT_PART = "<compound-only-L>", "<compound-R>"
_JOINT = "\ud802"  # no text has it, whereas a part may have a `+` of its own
_MOST_COMPOUND_PARTS = 5
_MOST_COMPOUND_PATHS = 20_000
_LONGEST_COMPOUND = 200
_MOST_WORDS_AT_ONCE = 40
_LONGEST_ENTRY = 1_000  # patterns for numbers and addresses would otherwise take quadratic time


_Stretch = tuple[str, list[str], list[Node]]
"""The analysis of some text and the space after it, supposing that no entry reaches further.

The blank before the first unit; units and blanks; entries still being read after that space.
"""


class Analyser:
    def __init__(
        self, transducer: Transducer, *, dictionary_case: bool = False, compounds: bool = False
    ) -> None:
        self._transducer, self.forget_paths = transducer, transducer.forget_paths
        self._dictionary_case = dictionary_case
        self._compounds = compounds
        alphabet = transducer.automaton.alphabet
        self._in_word: Memo[str, bool] = Memo(
            lambda char: char.isalpha() or char.isdecimal() or char in alphabet
        )
        self._space_starts_entry = " " in transducer.first_symbols()
        self._stretches: Memo[str, _Stretch] = Memo(self._scan)
        self._units: Memo[str, str] = Memo(self._unit)  # `car`, `car,` and `(car` share it

    def analyse(self, word: str) -> list[str]:
        """The analyses of exactly this word or phrase."""
        return self._analyses(word) or (self._decompose(word) if self._compounds else [])

    def run_all(self, streams: list[Stream]) -> list[Stream]:
        texts = [_tokenise(write_stream(stream)) for stream in streams]
        self._stretches.foresee(chain.from_iterable(tokens for tokens, _ in texts))
        return list(starmap(self._read, texts))

    def __call__(self, stream: Stream) -> Stream:
        return self._read(*_tokenise(write_stream(stream)))

    def _read(self, tokens: list[str], superblanks: dict[int, str]) -> Stream:
        stretch = self._stretches.__getitem__
        analysed = [""]
        index, count = 0, len(tokens)
        while index < count:
            blank, items, unfinished = stretch(tokens[index])
            start = index
            index += 1
            while (
                unfinished
                and index < count
                and index - start < _MOST_WORDS_AT_ONCE
                and self._reach(unfinished, tokens[index])
            ):
                index += 1
                text = " ".join(tokens[start:index])
                spaces = [superblanks.get(inner, " ") for inner in range(start, index - 1)]
                plain = spaces.count(" ") == len(spaces)
                blank, items, unfinished = stretch(text) if plain else self._scan(text, spaces)
            if blank:
                analysed[-1] += blank
            analysed += items
            if index - 1 in superblanks:
                analysed[-1] = analysed[-1][:-1] + superblanks[index - 1]
        return analysed

    def _reach(self, unfinished: list[Node], token: str) -> bool:
        """Whether one of these entries may take in some of the next token."""
        extend = self._transducer.extend
        for node in unfinished:
            for char in token + " ":
                if node[ENDING]:
                    return True
                node = (node.get(char) or extend(node, char))[0]
                if node is DEAD:
                    break
            else:
                return True
        return False

    def _scan(self, text: str, inner_spaces: list[str] | None = None) -> _Stretch:
        """Take the longest match again and again. `inner_spaces` has what each space stands for."""
        spaces: Iterator[str] = iter(inner_spaces) if inner_spaces else repeat(" ")
        in_word, extend, root = self._in_word, self._transducer.extend, self._transducer.root
        size = len(text)
        text += " "
        stream, unfinished = [""], []
        start = 0
        while start <= size:
            if start == size and not self._space_starts_entry:
                stream[-1] += next(spaces, " ")
                break
            node, matches = root, []
            end = start
            for char in text[start : start + _LONGEST_ENTRY]:
                ending = node[ENDING]
                if ending and (ending > _STANDARD or not in_word[char] or end == size):
                    matches.append((end, ending))
                node = (node.get(char) or extend(node, char))[0]
                if node is DEAD:
                    break
                end += 1
            if end > size:
                unfinished.append(node)
            elif (
                self._compounds and in_word[text[end]] and _JOINED_WORDS.fullmatch(text, start, end)
            ):
                # The dictionary gave out inside a later word, as in "check-villkor".
                end = self._word_end(text, end)
                if self._decompose(text[start:end]):
                    stream += (self._unknown(text[start:end]), "")
                    start = end
                    continue
            for end, ending in reversed(matches):
                surface = text[start:end]
                if unit := self._units[surface]:
                    if ending == _PREBLANK:
                        stream[-1] += " "
                    after = " " if ending == _POSTBLANK else ""
                    if inner_spaces:
                        moved = [next(spaces) for _ in range(surface.count(" "))]
                        after += "".join(moved).lstrip(" ")  # all from the first superblank on
                    stream += (unit, after)
                    break
            else:
                end = start + 1
                if text[start] == " ":
                    stream[-1] += next(spaces, " ")
                elif in_word[text[start]]:
                    end = self._word_end(text, end)
                    stream += (self._unknown(text[start:end]), "")
                else:
                    stream[-1] += escape(text[start])
            start = end
        return stream[0], stream[1:], unfinished

    def _word_end(self, text: str, end: int) -> int:
        """The text ends in a space."""
        in_word, last = self._in_word, len(text) - 1
        while end < last and in_word[text[end]]:
            end += 1
        return end

    def _unit(self, surface: str) -> str:
        analyses = self._analyses(surface)
        return f"{escape(surface)}/{'/'.join(analyses)}" if analyses else ""

    def _analyses(self, surface: str) -> list[str]:
        outputs = self._transducer.outputs(surface)
        if self._compounds:
            outputs = [o.replace(_RIGHT_PART, "") for o in outputs if _LEFT_PART not in o]
        if surface[:1].isupper():
            return finish(outputs, *self._case_of(surface))
        return finish(outputs)

    def _unknown(self, word: str) -> str:
        analyses = self._decompose(word) if self._compounds else None
        word = escape(word)
        return f"{word}/{'/'.join(analyses)}" if analyses else f"{word}/*{word}"

    def _decompose(self, word: str) -> list[str]:
        """The ways to read the word as the fewest parts."""
        transducer = self._transducer
        node, written = transducer.root, [""] * len(transducer.automaton.starts)
        for count, char in enumerate(word[:_LONGEST_COMPOUND], 1):
            node, written = transducer.advance(node, written, char)
            if node is DEAD:
                return []
            if node[ENDING] and count < len(word):
                lefts = [
                    output.replace(_LEFT_PART, "") + _JOINT
                    for output in _ending_outputs(node, written)
                    if _LEFT_PART in output.rpartition(_JOINT)[2]
                    and output.count(_JOINT) < _MOST_COMPOUND_PARTS - 1
                ]
                if len(written) > _MOST_COMPOUND_PATHS:
                    return []
                if lefts:
                    node, written = transducer.begin_again(node, written, lefts)
        compounds = [
            output.replace(_RIGHT_PART, "")
            for output in _ending_outputs(node, written)
            if _JOINT in output and _RIGHT_PART in output.rpartition(_JOINT)[2]
        ]
        if not compounds or len(word) > _LONGEST_COMPOUND:
            return []
        fewest = min(output.count(_JOINT) for output in compounds)
        best = [
            output.replace(_JOINT, "+") for output in compounds if output.count(_JOINT) == fewest
        ]
        return finish(best, *self._case_of(word))

    def _case_of(self, surface: str) -> tuple[bool, bool]:
        capital = not self._dictionary_case and surface[0].isupper()
        return capital, capital and len(surface) > 1 and surface[-1].isupper()


def _ending_outputs(node: Node, written: list[str]) -> list[str]:
    return [written[place] + more for place, more in endings(node)]


def _tokenise(text: str) -> tuple[list[str], dict[int, str]]:
    """The text between spaces, and what follows a token where that is not one plain space."""
    tokens: list[str] = []
    superblanks = {}
    position = 0
    while found := _TEXT_AND_SUPERBLANK.match(text, position):
        tokens += unescape(found[1]).replace(_SOFT_HYPHEN, "").split(" ")
        superblanks[len(tokens) - 1] = found[2]
        position = found.end()
    tokens += unescape(text[position:]).replace(_SOFT_HYPHEN, "").split(" ")
    superblanks[len(tokens) - 1] = ""
    return tokens, superblanks
