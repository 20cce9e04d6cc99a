"""Which source words and rules lie behind each word of the output.

A stage says which of its units each rule read and wrote. Within that stretch a word is followed by
its lemma, so the same method serves the stages that run as other programs.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import Literal, NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, parse_stream

_READING = re.compile(r"(?:\\.|[^\\/])+")
_PIECE = re.compile(r"[*@]?((?:\\.|[^\\<])*)(<[^>]*>)?(?:<[^>]*>)*(?:#[^+]*)?\+?")
_CHUNK = re.compile(r"(?:\\.|[^\\{])*\{(.*)\}", re.DOTALL)
_TOKEN = re.compile(r"\w+|\S")


class Stretch(NamedTuple):
    """Some consecutive units of a stage's input, and those that it wrote for them."""

    read: range
    written: range
    rules: tuple[RuleNumber, ...] = ()
    kept: frozenset[int] = frozenset()
    """Units read that are sure to be written, though perhaps under another lemma."""


class Origin(NamedTuple):
    sources: tuple[int, ...]
    """Positions among the analysed source words."""
    rules: tuple[RuleNumber, ...]


class _Piece(NamedTuple):
    """One lemma of a word; `+` joins several."""

    lemmas: tuple[str, ...]
    """On each side, where the unit has a translation."""
    part_of_speech: str
    word: int


def merged(origins: Iterable[Origin], rules: Iterable[RuleNumber] = ()) -> Origin:
    origins = list(origins)
    return Origin(
        tuple(sorted({source for origin in origins for source in origin.sources})),
        tuple(dict.fromkeys([*(rule for origin in origins for rule in origin.rules), *rules])),
    )


class Lineage:
    """The origin of every word in the stream, carried from stage to stage."""

    def __init__(self, rules: Sequence[tuple[RuleNumber, ...]]) -> None:
        self.units = [[Origin((source,), applied)] for source, applied in enumerate(rules)]
        """A chunk has an origin for each word inside."""
        self._dropped: list[tuple[tuple[str, ...], Origin]] = []

    def dropped(self) -> list[Origin]:
        return [origin for _, origin in self._dropped]

    def keep(self, rules: Iterable[tuple[RuleNumber, ...]]) -> None:
        """Pass a stage that writes one unit for each that it reads."""
        self.units = [
            [_through(origin, applied) for origin in unit]
            for unit, applied in zip(self.units, rules, strict=True)
        ]

    def regroup(self, parents: Iterable[tuple[Sequence[int], tuple[RuleNumber, ...]]]) -> None:
        """Pass a stage that says, for each unit that it writes, which units and rules made it."""
        self.units = [
            [_through(origin, rules) for origin in self.units[units[0]]]
            if len(units) == 1
            else [merged((origin for unit in units for origin in self.units[unit]), rules)]
            for units, rules in parents
        ]

    def drop(self, units: Iterable[int], rules: tuple[RuleNumber, ...]) -> None:
        self._dropped += [((), _through(o, rules)) for unit in units for o in self.units[unit]]

    def follow(self, before: Stream, after: Stream, stretches: Iterable[Stretch]) -> None:
        """Pass a stage that may reorder, add and drop words."""
        old, new = ([_words[unit] for unit in stream[1::2]] for stream in (before, after))
        units: list[list[Origin]] = [[] for _ in new]
        for read, written, rules, kept in stretches:
            unmoved, changed = list(read), []
            for number in written:
                # A chunk that was only moved takes its origins along.
                same = next((n for n in unmoved if old[n] == new[number]), None)
                if same is None:
                    changed.append(number)
                else:
                    unmoved.remove(same)
                    units[number] = [_through(origin, rules) for origin in self.units[same]]
            if changed or unmoved:
                words = [word for n in unmoved for word in old[n]]
                origins = [origin for n in unmoved for origin in self.units[n]]
                is_kept = [n in kept for n in unmoved for _ in old[n]]
                outputs = [word for n in changed for word in new[n]]
                found = iter(self._match(words, origins, is_kept, outputs, rules))
                for number in changed:
                    units[number] = [_through(next(found), rules) for _ in new[number]]
        self.units = units

    def _match(
        self,
        words: list[str],
        origins: list[Origin],
        is_kept: list[bool],
        outputs: list[str],
        rules: tuple[RuleNumber, ...],
    ) -> list[Origin]:
        if len(words) == len(outputs) == 1:
            return origins
        inputs, unmatched = _pieces(words), _pieces(outputs)
        unused = dict(enumerate(inputs))
        found: list[list[Origin]] = [[] for _ in outputs]

        def distance(word: int, candidate: int) -> int:
            """Of two like articles, a word takes the one that came with the noun next to it."""
            sources = origins[inputs[candidate].word].sources
            near = (n for n, its in enumerate(found) if its and its[0].sources == sources)
            return min((2 * abs(n - word) + (n < word) for n in near), default=2 * len(found))

        for keys, among in _CLUES:
            reuse = among == "all"
            pool = dict(enumerate(inputs)) if reuse else unused
            if among == "kept":
                pool = {number: piece for number, piece in pool.items() if is_kept[piece.word]}
                if len(unmatched) > len(pool):
                    continue
            candidates: dict[Hashable, list[int]] = {}
            for number, piece in pool.items():
                for key in keys(piece):
                    candidates.setdefault(key, []).append(number)
            choices = [(candidates.get(keys(piece)[0], []), piece) for piece in unmatched]
            unmatched = []
            for numbers, piece in sorted(choices, key=lambda choice: len(choice[0])):
                if free := [number for number in numbers if reuse or number in unused]:
                    chosen = min(free, key=partial(distance, piece.word)) if free[1:] else free[0]
                    found[piece.word].append(origins[inputs[chosen].word])
                    unused.pop(chosen, None)
                else:
                    unmatched.append(piece)
            if not unmatched:
                break
        spare = [origins[piece.word] for piece in unused.values()]
        for piece in unmatched:
            held = self._recall(piece)
            # A word made out of nothing, such as a pronoun, stands for all that the rule read.
            found[piece.word] += held or spare or [Origin(merged(origins).sources, ())]
            unused = unused if held else {}
        self._dropped += [(p.lemmas, _through(origins[p.word], rules)) for p in unused.values()]
        return [parents[0] if len(parents) == 1 else merged(parents) for parents in found]

    def _recall(self, piece: _Piece) -> list[Origin]:
        """A word that an earlier rule put aside in a variable."""
        if self._dropped and piece.lemmas[0] in self._dropped[-1][0]:
            return [self._dropped.pop()[1]]
        return []


_CLUES: tuple[
    tuple[Callable[[_Piece], Sequence[Hashable]], Literal["unused", "kept", "all"]], ...
] = (
    (lambda piece: [(lemma, piece.part_of_speech) for lemma in piece.lemmas], "unused"),
    (lambda piece: piece.lemmas, "unused"),
    (lambda piece: [piece.part_of_speech], "kept"),
    (lambda piece: [None], "kept"),
    (lambda piece: [piece.part_of_speech], "unused"),
    (lambda piece: piece.lemmas, "all"),
)
"""What a written word may share with a word read, surest first, and with which of them."""


def _through(origin: Origin, rules: tuple[RuleNumber, ...]) -> Origin:
    return Origin(origin.sources, origin.rules + rules) if rules else origin


def _words_inside(unit: str) -> list[str]:
    chunk = _CHUNK.fullmatch(unit) if unit.endswith("}") else None
    return parse_stream(chunk[1])[1::2] if chunk else [unit]


def _lemmas_and_classes(word: str) -> list[tuple[tuple[str, ...], str]]:
    sides = [
        [(m[1].partition("#")[0].lower(), m[2] or "") for m in _PIECE.finditer(side) if m[0]]
        for side in _READING.findall(word)[:2]
    ]
    source = (sides[0][0][0],) if sides[1:] else ()
    return [((lemma, *source), tag) for lemma, tag in sides[-1]] if sides else []


_words: Memo[str, list[str]] = Memo(_words_inside)
_parts: Memo[str, list[tuple[tuple[str, ...], str]]] = Memo(_lemmas_and_classes)


def _pieces(words: list[str]) -> list[_Piece]:
    return [_Piece(*part, number) for number, word in enumerate(words) for part in _parts[word]]


def output_words(generated: Sequence[str], output: str) -> list[tuple[str, list[int]]]:
    """Cut the final text into words, each with the generated units that it comes from.

    `generated` alternates blanks and words, as plain text. Post-generation has since changed a few
    of them, and joined others.
    """
    owners = [n // 2 if n % 2 else None for n, text in enumerate(generated) for _ in text]
    old, new = list(_TOKEN.finditer("".join(generated))), list(_TOKEN.finditer(output))
    matcher = SequenceMatcher(
        None, [t[0] for t in old], [t[0] for t in new], autojunk=len(old) > 2000
    )
    words: list[tuple[int, int, list[int]]] = []
    for _, first, end, new_first, new_end in matcher.get_opcodes():
        paired = end - first == new_end - new_first
        for offset, token in enumerate(new[new_first:new_end]):
            tokens = [old[first + offset]] if paired else old[first:end]
            units = sorted(
                {n for t in tokens for n in owners[t.start() : t.end()] if n is not None}
            )
            if words and units and units[0] <= words[-1][2][-1]:
                words[-1] = (words[-1][0], token.end(), sorted({*words[-1][2], *units}))
            elif units:
                words.append((token.start(), token.end(), units))
    return [(output[start:end], units) for start, end, units in words]
