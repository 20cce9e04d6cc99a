"""Propose local transfer rules that give the output more of the reference's bigrams."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from transect.authoring.dictionaries.units import Unit, parse_unit
from transect.authoring.learning.shallow.additions import Category, Proposal, Rewrite
from transect.authoring.learning.shallow.evidence import last_suggester
from transect.authoring.learning.shallow.observation import Token
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream
from transect.engine.shallow.transfer.words import split_chunk
from transect.language.words import WORD_PART

# Only these are dropped, added or replaced, so that no rule loses a content word.
FUNCTION_WORDS = ("det", "pr", "prn", "rel", "cnjsub", "cnjcoo")
_LINKS = ("pr", "cnjcoo")
_COMMA, _HYPHEN = "cm", "guio"
_ORDERS = ((1, 0), (1, 2, 0), (2, 0, 1), (2, 1, 0), (1, 0, 2), (0, 2, 1))
# A chunk may move past three others, as a verb does from the end of its clause.
_ORDERS_OF_CHUNKS = (*_ORDERS, (3, 0, 1, 2), (0, 3, 1, 2), (1, 2, 3, 0), (0, 2, 3, 1))
# Order may say what function words said: "minister of the interior", "interior minister".
_ORDERS_OF_WORDS = (*_ORDERS, (2, 0), (3, 0))
_EDGE = "."
_LONGEST_SUFFIX = 6
_TAGS_OF_A_PRONOUN = 5
_FEWEST_SUGGESTING = 2
_FEWEST_FAVOURING = 5
_FEWEST_HELPED = 5
# Hundreds of rules are tried, and some of any that many would lead by chance.
_LEAST_LEAD = 2.0
_COST_OF_A_KEPT_ENDING = 4
_WORTH_OF_A_SURPLUS_WORD = 0.2
_WORTH_OF_A_WORD = 0.6
_LEAST_GAIN_FOR_EACH_USE = 0.03
# For each word that a rule names, so that the more general of two equal rules comes first.
_DOUBT = 0.1
_LEMMA_IN_CHUNK = re.compile(r"\^([^<$]*)")
_SOLE_WORD = re.compile(r"[^^]*\^[^<$]*<([^>]*)>[^^]*")
_NAMEABLE = re.compile(r"[\w ,.'-]+")


class Piece(NamedTuple):
    """A word or a chunk."""

    categories: tuple[Category, ...]
    """The most particular comes last. A rule cannot match a piece that has none."""
    words: tuple[str, ...]
    pos: str
    """A chunk has one if it holds just one word."""
    unknown_form: str = ""


class _Edit(NamedTuple):
    start: int
    length: int
    output: tuple[int | Unit, ...]
    gain: float
    named: tuple[int, ...] = ()
    """The places whose lemma the rule must name."""
    blank: str | None = None


def chunk_piece(chunk: str) -> Piece:
    head, body = split_chunk(chunk)
    name, tags = parse_unit(head)
    words = tuple(WORD_PART.findall(" ".join(_LEMMA_IN_CHUNK.findall(body)).lower()))
    # A word that no rule took may be of any class, and is left to the rules over words.
    if tags in ((), ("default",)) or not _NAMEABLE.fullmatch(name):
        return Piece((), words, "")
    pos = sole[1] if (sole := _SOLE_WORD.fullmatch(body)) else ""
    return Piece((Category("", tags[:1]), Category(name.lower(), tags[:1])), words, pos)


def word_piece(generate: Callable[[str], str], unit: str) -> Piece:
    lemma, tags = parse_unit(unit)
    words = tuple(WORD_PART.findall(generate(unit).lower()))
    if (tags and not unit.endswith(">")) or not (tags or lemma.startswith("*")):
        return Piece((), words, "")
    categories = [Category("", tags[:1])]
    if tags and _NAMEABLE.fullmatch(lemma):
        kept = _TAGS_OF_A_PRONOUN if tags[:1] == ("prn",) else 1
        categories.append(Category(lemma.lower(), tags[:kept]))
    return Piece(tuple(categories), words, "".join(tags[:1]), "" if tags else lemma[1:])


def propose_rewrites(
    streams: Sequence[Stream],
    references: Sequence[list[Token]],
    sentences: Sequence[int],
    read: Callable[[str], Piece],
    of_words: bool,
) -> list[Proposal[Rewrite]]:
    pieces_of = Memo(read, 200_000)
    segments = [
        _Segment([pieces_of[unit] for unit in stream[1::2]], stream[2::2], reference)
        for stream, reference in zip(streams, references, strict=True)
    ]
    gains: dict[Rewrite, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for sentence, segment in zip(sentences, segments, strict=True):
        for edit in segment.edits(of_words):
            for rule in segment.rules_for(edit):
                gains[rule][sentence] += edit.gain
    favouring = {rule: sorted(n for n in own if own[n] > 0) for rule, own in gains.items()}
    common = [rule for rule in gains if len(favouring[rule]) >= _FEWEST_FAVOURING]
    uses: dict[tuple[Category, ...], list[int]] = {rule.pattern: [] for rule in common}
    for sentence, segment in zip(sentences, segments, strict=True):
        for pattern in filter(uses.__contains__, segment.patterns()):
            uses[pattern].append(sentence)
    proposals = []
    for rule in common:
        # The first sentences that favour it suggest it. Bigrams are the later ones' first test.
        end, cost = favouring[rule][_FEWEST_SUGGESTING - 1], len(uses[rule.pattern])
        later = sum(gain for sentence, gain in gains[rule].items() if sentence > end)
        if later >= _LEAST_GAIN_FOR_EACH_USE * cost:
            promise = later - _DOUBT * sum(bool(each.lemma) for each in rule.pattern)
            proposals.append(Proposal(rule, end + 1, promise, cost, _FEWEST_HELPED, _LEAST_LEAD))
    return [*proposals, *_suffix_rules(segments, sentences)]


def _suffix_rules(
    segments: Sequence["_Segment"], sentences: Sequence[int]
) -> Iterator[Proposal[Rewrite]]:
    """They drop the endings that the references all but never have."""
    found = [
        (sentence, (word, hyphen), ending, any(token.form == ending for token in segment.reference))
        for sentence, segment in zip(sentences, segments, strict=True)
        for word, hyphen, ending in segment.suffixes()
        if ending.isalpha() and ending.islower() and len(ending) <= _LONGEST_SUFFIX
    ]
    last = last_suggester(sentence for sentence, *_ in found)
    balance: Counter[str] = Counter()
    for sentence, _, ending, is_kept in found:
        if sentence <= last:
            balance[ending] += -_COST_OF_A_KEPT_ENDING if is_kept else 1
    if endings := " ".join(f"*{ending}" for ending, n in balance.most_common() if n > 1):
        for host, count in Counter(host for _, host, _, _ in found).items():
            yield Proposal(
                Rewrite((*host, Category(endings, ())), (0,), ""), last + 1, count, count
            )


def _is_sound(window: Sequence[Piece], order: Sequence[int], dropped: Sequence[int]) -> bool:
    """Only function words are dropped, and none that links two pieces is left at an edge.

    A score would reward "department of police" as "police department of".
    """
    edges = {order[0], order[-1]} - {0, len(window) - 1}
    return all(window[n].pos in FUNCTION_WORDS for n in dropped) and not any(
        window[n].pos in _LINKS for n in edges
    )


class _Segment:
    def __init__(self, pieces: list[Piece], blanks: list[str], reference: list[Token]) -> None:
        self.pieces, self.blanks, self.reference = pieces, blanks, reference
        spellings = [{_EDGE}, *(token.spellings for token in reference), {_EDGE}]
        self.bigrams = {pair for one, other in pairwise(spellings) for pair in product(one, other)}

    def patterns(self) -> Iterator[tuple[Category, ...]]:
        categories = [piece.categories for piece in self.pieces]
        for length in (2, 3, 4):
            for start in range(len(categories) - length + 1):
                yield from product(*categories[start : start + length])

    def rules_for(self, edit: _Edit) -> Iterator[Rewrite]:
        options = [
            piece.categories[place in edit.named :]
            for place, piece in enumerate(self.pieces[edit.start : edit.start + edit.length])
        ]
        return (Rewrite(pattern, edit.output, edit.blank) for pattern in product(*options))

    def suffixes(self) -> Iterator[tuple[Category, Category, str]]:
        """A word, a hyphen and an ending that the analyser took for a word: "Kremlin-ek"."""
        for start in range(len(self.pieces) - 2):
            word, hyphen, ending = self.pieces[start : start + 3]
            is_attached = not any(self.blanks[start : start + 2])
            if hyphen.pos == _HYPHEN and is_attached and word.categories and ending.unknown_form:
                yield word.categories[0], hyphen.categories[0], ending.unknown_form

    def edits(self, of_words: bool) -> Iterator[_Edit]:
        yield from self._reorderings(_ORDERS_OF_WORDS if of_words else _ORDERS_OF_CHUNKS)
        if of_words:
            surplus = Counter(word for piece in self.pieces for word in piece.words)
            surplus.subtract(token.form.lower() for token in self.reference)
            lacking = {
                token.form.lower(): unit
                for token in self.reference
                if surplus[token.form.lower()] < 0
                for unit in token.analyses[::-1]
                if unit.pos in FUNCTION_WORDS and unit.lemma.isalpha()
            }
            for start in range(len(self.pieces) - 1):
                yield from self._removals(start, surplus, lacking)
                yield from self._insertions(start, lacking)

    def _joins(self, start: int, end: int, middle: Sequence[Sequence[str]]) -> int:
        """How many of the joins the reference has, with `middle` in place of these pieces."""
        before = self.pieces[start - 1].words if start else ()
        after = self.pieces[end].words if end < len(self.pieces) else ()
        run = [before or (_EDGE,), *filter(None, middle), after or (_EDGE,)]
        return sum((one[-1], other[0]) in self.bigrams for one, other in pairwise(run))

    def _reorderings(self, orders: Sequence[tuple[int, ...]]) -> Iterator[_Edit]:
        words = [piece.words for piece in self.pieces]
        for start, length in product(range(len(words)), (2, 3, 4)):
            end = start + length
            window = words[start:end]
            if end > len(words) or not all(window) or set(self.blanks[start : end - 1]) != {" "}:
                continue
            present = self._joins(start, end, window)
            for order in (order for order in orders if max(order) == length - 1):
                dropped = tuple(n for n in range(length) if n not in order)
                if _is_sound(self.pieces[start:end], order, dropped) and (
                    gain := self._joins(start, end, [window[n] for n in order]) - present
                ):
                    yield _Edit(start, length, order, gain, dropped)

    def _removals(
        self, start: int, surplus: Counter[str], lacking: dict[str, Unit]
    ) -> Iterator[_Edit]:
        """Of one of two pieces, with or without another word in its place."""
        window, blank = self.pieces[start : start + 2], self.blanks[start]
        for place in (0, 1):
            piece, other, at = window[place], window[1 - place], start + place
            if piece.pos == _COMMA and place == 1 and blank in ("", " "):
                if blank or other.pos == _COMMA:
                    yield _Edit(start, 2, (0,), _WORTH_OF_A_SURPLUS_WORD, (1,), blank)
                continue
            if piece.pos not in FUNCTION_WORDS or blank != " " or not (piece.words and other.words):
                continue
            worth = -_WORTH_OF_A_SURPLUS_WORD if surplus[piece.words[0]] > 0 else _WORTH_OF_A_WORD
            loss = worth + self._joins(at, at + 1, [piece.words])
            joins = self._joins(at, at + 1, [])
            gain = joins - (loss if joins else max(loss, 0))  # a shorter wrong phrase is no better
            yield _Edit(start, 2, (1 - place,), gain, (place,), blank)
            for form, unit in lacking.items():
                if (joins := self._joins(at, at + 1, [(form,)])) > max(loss, 0):
                    output = (unit, 1) if place == 0 else (0, unit)
                    yield _Edit(start, 2, output, joins - loss, (place,))

    def _insertions(self, start: int, lacking: dict[str, Unit]) -> Iterator[_Edit]:
        """Never between a determiner and its noun. After a comma, a quotation mark may stand."""
        (first, second), blank = self.pieces[start : start + 2], self.blanks[start]
        is_comma = first.pos == _COMMA and blank.endswith(" ")
        if second.words and (is_comma or (blank == " " and first.words and first.pos != "det")):
            for form, unit in lacking.items():
                if joins := self._joins(start + 1, start + 1, [(form,)]):
                    yield _Edit(start, 2, (0, unit, 1), joins / 2, (), None if is_comma else " ")
