"""Align each segment's translated words with the words of its reference."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from transect.authoring.dictionaries.units import NOTHING, Unit, loosely, parse_unit
from transect.authoring.learning.alignment import align
from transect.authoring.learning.shallow.additions import OPEN_CLASSES
from transect.authoring.learning.shallow.morphology import Morphology
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat, reformat
from transect.engine.shallow.stage_table import native_stage
from transect.engine.shallow.stream import Stream, readings, unescape
from transect.language.words import WORD_PART

_LETTERS_OF_A_STEM = 5
_LEAST_LINK = 0.05
# Other words line up with any part of a reference's phrase, as "bien" with "tot" in "tot i que".
CONTENT_WORDS = ("n", "adj", "vblex")
_LINK = ("pr", "det")
_SHARE_IN_A_PHRASE = 0.5


class Token(NamedTuple):
    """A word of a reference."""

    form: str
    analyses: list[Unit]
    spellings: frozenset[str]
    """Its form and its lemmas, in small letters."""
    place: int = -1
    """In its reference. Only the leftovers have it."""

    @property
    def key(self) -> str:
        return min((u.lemma.lower() for u in self.analyses), key=len, default=self.form.lower())


class Word(NamedTuple):
    """A source unit with the translation that the pair chose."""

    source: Unit
    target: Unit
    """NOTHING for a word that is dropped, unknown or not in the bilingual dictionary."""
    is_missing: bool
    expected: tuple[str, ...]
    """What it would leave in a reference."""

    @property
    def unknown_form(self) -> str:
        return unescape(self.source.lemma[1:]) if self.source.lemma.startswith("*") else ""

    @property
    def key(self) -> str:
        """An unknown word's forms are taken to share their first letters."""
        form = self.unknown_form.lower()
        return f"*{form[:_LETTERS_OF_A_STEM]}" if form else self.source.lemma.lower()


class Observation(NamedTuple):
    words: list[Word]
    unconfirmed: dict[int, list[tuple[Token, float]]]
    """For each word whose translation the reference lacks, the words that it may have instead."""
    leftovers: list[Token]
    """The reference's words that the output lacks."""
    output: str
    reference: list[Token]


def is_half_a_phrase(found: Sequence[tuple[Observation, Token]]) -> bool:
    """Whether another missing word mostly stands by these, as in "còpia de seguretat"."""
    companions = Counter(
        key
        for seen, token in found
        for key in {
            other.key
            for other in seen.leftovers
            if other.place != token.place
            and _are_in_a_phrase(seen.reference, *sorted((token.place, other.place)))
            and all(unit.pos in OPEN_CLASSES for unit in other.analyses)
        }
    )
    most = max(companions.values(), default=0)
    return most > 1 and most >= _SHARE_IN_A_PHRASE * len(found)


def _are_in_a_phrase(reference: Sequence[Token], first: int, last: int) -> bool:
    """One word may stand between, or a preposition and an article: "senyor de la guerra"."""
    between = reference[first + 1 : last]
    return len(between) <= 1 or (
        len(between) == len(_LINK)
        and all(
            any(u.pos == pos for u in t.analyses) for t, pos in zip(between, _LINK, strict=True)
        )
    )


def read_references(targets: Sequence[str], morphology: Morphology) -> list[list[Token]]:
    def token(form: str) -> Token:
        analyses = morphology.analyses[form]
        return Token(
            form, analyses, frozenset([form.lower(), *(u.lemma.lower() for u in analyses)])
        )

    tokens, forms = Memo(token), list(map(WORD_PART.findall, targets))
    morphology.foresee(chain.from_iterable(forms))
    return [list(map(tokens.__getitem__, each)) for each in forms]


def after_selection(pair: ShallowPair) -> int:
    """The place of the first stage after look-up and lexical selection."""
    kinds = list(map(native_stage, pair.mode.commands))
    place = kinds.index("bilingual") + 1
    later = [n for n, kind in enumerate(kinds[: kinds.index("generation")]) if kind == "selection"]
    return max([place, *(n + 1 for n in later)])


def streams_before(pair: ShallowPair, sources: Sequence[str], place: int) -> list[Stream]:
    return pair.run(map(deformat, sources), span=slice(place))


def observe(
    pair: ShallowPair, sources: Sequence[str], references: Sequence[list[Token]]
) -> list[Observation]:
    """Only what the pair gets wrong is aligned, which leaves the aligner few words to confuse."""
    place, words = after_selection(pair), Memo(_word)
    streams = streams_before(pair, sources, place)
    outputs = map(reformat, pair.run(streams, True, slice(place, None)))
    seen = [
        _compare([words[unit] for unit in stream[1::2]], output, reference)
        for stream, output, reference in zip(streams, outputs, references, strict=True)
    ]
    links = align(
        [[each.words[place].key for place in each.unconfirmed] for each in seen],
        [[token.key for token in each.leftovers] for each in seen],
    )
    for each, table in zip(seen, links, strict=True):
        for found, row in zip(each.unconfirmed.values(), table.tolist(), strict=True):
            found += (
                link for link in zip(each.leftovers, row, strict=True) if link[1] > _LEAST_LINK
            )
    return seen


def _word(unit: str) -> Word:
    source, target, *_ = *readings(unit), ""
    is_missing = target.startswith(("*", "@"))
    translation = parse_unit(target)
    expected = tuple(WORD_PART.findall(loosely(translation.lemma).lower()))
    return Word(parse_unit(source), NOTHING if is_missing else translation, is_missing, expected)


def _compare(words: list[Word], output: str, reference: list[Token]) -> Observation:
    places: dict[str, list[int]] = {}
    for place, token in enumerate(reference):
        for spelling in token.spellings:
            places.setdefault(spelling, []).append(place)
    taken: set[int] = set()
    unconfirmed: dict[int, list[tuple[Token, float]]] = {}
    for index, word in enumerate(words):
        if all(part in places for part in word.expected):
            for part in word.expected:
                taken.add(next((p for p in places[part] if p not in taken), places[part][0]))
        else:
            unconfirmed[index] = []
    # Rules write words of their own, and inflect.
    written = Counter(WORD_PART.findall(output.lower()))
    written.subtract(reference[place].form.lower() for place in taken)
    leftovers = []
    for place, token in enumerate(reference):
        if place not in taken:
            written[token.form.lower()] -= 1
            if written[token.form.lower()] < 0:
                leftovers.append(token._replace(place=place))
    return Observation(words, unconfirmed, leftovers, output, reference)
