"""A word with its readings, in the form that rules test.

Cohorts never change. A rule puts another in its place, so equal words share all the work on them.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.model import POOLED, Grammar
from transect.engine.shallow.grammar.readings import (
    RANK_STEP,
    Format,
    Part,
    read_parts,
    read_unit,
    write_unit,
)
from transect.engine.shallow.grammar.screen import Allowed, Screen
from transect.engine.shallow.grammar.sets import Bits, Membership, SetIndex, union
from transect.engine.shallow.grammar.tag_hashes import part_hash
from transect.engine.shallow.grammar.tags import WINDOW_END, WINDOW_START
from transect.engine.shallow.memo import Memo

# Each takes a few bits for every rule.
_PROFILES_KEPT, _SUMMARIES_KEPT = 8_000, 15_000


class Profile:
    """All that sets can tell of a reading. Compared by identity."""

    __slots__ = ("answers", "lacking", "sets")

    def __init__(self, sets: Bits, lacking: Bits, answers: Bits) -> None:
        self.sets = sets
        self.lacking = lacking
        """All the bits of the sub-readings that it does not have."""
        self.answers = answers
        """To the screen's tests."""


class Reading(NamedTuple):
    parts: tuple[Part, ...]
    """The main one first."""
    profile: Profile
    rank: int
    origin: int = -1
    """Which of the unit's analyses it comes from, if any."""
    protected: bool = False

    def parts_at(self, part: int) -> tuple[Part, ...]:
        """The one that a sub-reading's number names, or all, or none."""
        if part == POOLED:
            return self.parts
        return tuple(self.parts[at] for at in _places(part, len(self.parts)))


class Word(NamedTuple):
    """What stays the same while rules work on a cohort."""

    form: str
    bits: Bits
    """Those of its form, of the blank after it and of the variables."""
    is_last: bool
    static: tuple[Reading, ...] = ()
    """One reading of the tags that follow the form, if there are any."""


class Cohort:
    __slots__ = ("after", "allowed", "any", "every", "here", "readings", "text", "word")

    def __init__(
        self, word: Word, readings: tuple[Reading, ...], summary: tuple[Bits, Bits, Allowed]
    ) -> None:
        self.word = word
        self.readings = readings
        """In working order, which REMOVE changes."""
        self.any, self.every, self.allowed = summary
        self.here = summary[2][2]
        self.after: dict[int, Cohort] = {}
        """What a rule makes of it, where that does not depend on the context."""
        self.text = ""
        """The unit to write, once that has been asked for."""


def _places(part: int, count: int) -> range:
    if part == POOLED:
        return range(count)
    at = part if part >= 0 else count + part if count > 1 else -1
    return range(at, at + 1) if 0 <= at < count else range(0)


_profile_of, _sets_of, _rank_of = map(attrgetter, ("profile", "profile.sets", "rank"))


class Cohorts:
    """Makes one grammar's cohorts."""

    def __init__(self, grammar: Grammar, index: SetIndex, screen: Screen) -> None:
        self._grammar, self._index, self._screen = grammar, index, screen
        self.membership = membership = Membership(grammar, index)
        self._end_bits = membership.of_tags[WINDOW_END,]
        self._complete: Memo[Bits, Bits] = Memo(membership.complete)
        self._profiles: Memo[tuple[Bits, ...], Profile] = Memo(self._profile, _PROFILES_KEPT)
        self._summaries: Memo[
            tuple[tuple[Profile, ...], tuple[Profile, ...], bool], tuple[Bits, Bits, Allowed]
        ] = Memo(self._summary, _SUMMARIES_KEPT)
        self._is_unmapped: Memo[tuple[str, ...], bool] = Memo(
            lambda tags: not any(tag.startswith(grammar.mapping_prefix) for tag in tags)
        )
        self._choosing = self.rules_that([r.action in model.CHOOSING for r in grammar.rules])
        self._mapping = self.rules_that([r.action in model.MAPPING for r in grammar.rules])
        self._others = (1 << len(grammar.rules)) - 1 ^ self._choosing ^ self._mapping
        nowhere = Word("", 0, False)
        self.outside = Cohort(nowhere, (), (0, 0, screen.allowed(0, 0, 0)))
        start = self._profiles[membership.of_tags[WINDOW_START,],]
        self.start = Cohort(
            nowhere,
            (Reading((Part("", (WINDOW_START,)),), start, 0),),
            (start.sets, start.sets, screen.allowed(start.answers, start.answers, 0)),
        )

    @staticmethod
    def rules_that(chosen: Sequence[bool]) -> Bits:
        return int("".join("01"[is_chosen] for is_chosen in chosen) or "0", 2)

    def read(self, unit: str, surroundings: Bits = 0, is_last: bool = False) -> Cohort:
        form, static, analyses = read_unit(unit)
        word = self.word(form, surroundings, is_last)
        if static:
            profile = self._profiles[word.bits | self.membership.of_tags[static],]
            word = word._replace(static=(Reading((Part("", static),), profile, 0),))
        readings: list[Reading] = []
        for origin, analysis in enumerate(analyses):
            parts = read_parts(analysis)
            if len(parts) > 1 and not self._grammar.first_part_is_main:
                parts.reverse()
            rank = RANK_STEP * (len(readings) + 1)
            readings.append(self.reading(word, tuple(parts), rank, origin))
            for at, part in enumerate(parts):
                if not self._is_unmapped[part.tags]:
                    self.retag(word, readings, len(readings) - 1, at, part._replace(mapped=True))
        return self.cohort(word, tuple(readings))

    def word(self, form: str, surroundings: Bits = 0, is_last: bool = False) -> Word:
        return Word(form, self.membership.of_form(form) | surroundings, is_last)

    def reading(self, word: Word, parts: tuple[Part, ...], rank: int, origin: int = -1) -> Reading:
        of_lemma, of_tags = self.membership.of_lemma, self.membership.of_tags
        main = word.bits | of_lemma[parts[0][0]] | of_tags[parts[0][1]]
        if word.is_last and origin >= 0:
            main |= self._end_bits
        if len(parts) == 1:
            return Reading(parts, self._profiles[main,], rank, origin)
        others = (word.bits | of_lemma[part.lemma] | of_tags[part.tags] for part in parts[1:])
        return Reading(parts, self._profiles[main, *others], rank, origin)

    def cohort(self, word: Word, readings: tuple[Reading, ...]) -> Cohort:
        mappable = bool(self._mapping) and not all(p.mapped for r in readings for p in r.parts)
        static = (word.static[0].profile,) if word.static else ()
        summary = self._summaries[tuple(map(_profile_of, readings)), static, mappable]
        return Cohort(word, readings, summary)

    def retag(self, word: Word, readings: list[Reading], index: int, at: int, part: Part) -> None:
        """Replace a reading's part. Each mapping tag but the last gets a copy of the reading."""
        old, prefix = readings[index], self._grammar.mapping_prefix
        mappings = [tag for tag in part.tags if tag.startswith(prefix)]
        others = tuple(tag for tag in part.tags if not tag.startswith(prefix))

        def version(mapping: Sequence[str], rank: int) -> Reading:
            changed = part._replace(tags=(*others, *mapping))
            parts = (*old.parts[:at], changed, *old.parts[at + 1 :])
            return self.reading(word, parts, rank, old.origin)

        for place, mapping in enumerate(mappings[:-1]):
            copy = version([mapping], old.rank - len(mappings) + 1 + place)
            if _identity(copy) not in map(_identity, readings):
                readings.append(copy)
        readings[index] = version(mappings[-1:], old.rank)

    def _profile(self, parts: tuple[Bits, ...]) -> Profile:
        sets = lacking = 0
        width = self._index.width
        for view, part in enumerate(self._index.parts):
            if places := _places(part, len(parts)):
                sets |= self._complete[union(parts[at] for at in places)] << view * width
            else:
                lacking |= (1 << width) - 1 << view * width
        return Profile(sets, lacking, self._screen.answers(sets))

    def _summary(
        self, key: tuple[tuple[Profile, ...], tuple[Profile, ...], bool]
    ) -> tuple[Bits, Bits, Allowed]:
        profiles, static, mappable = key
        some = by_any = 0
        every = by_every = -1 if profiles else 0
        for profile in profiles:
            some |= profile.sets
            every &= profile.sets | profile.lacking
            by_any |= profile.answers
            by_every &= profile.answers
        every &= some
        for profile in static:
            some |= profile.sets
            by_any |= profile.answers
        eligible = self._others
        if len(profiles) > 1:
            eligible |= self._choosing
        if mappable:
            eligible |= self._mapping
        return some, every, self._screen.allowed(by_any, by_every, eligible)

    def in_output_order(self, cohort: Cohort) -> Sequence[Reading]:
        """Without repeats, by rank, and by hash within a rank."""
        readings = cohort.readings
        if len(readings) < 2:
            return readings
        if len(set(map(_sets_of, readings))) < len(readings):
            distinct: dict[object, Reading] = {}
            for reading in readings:
                distinct.setdefault(_identity(reading), reading)
            readings = tuple(distinct.values())
        if len(set(map(_rank_of, readings))) == len(readings):
            return sorted(readings, key=_rank_of)
        form, prefix = f'"<{cohort.word.form}>"', self._grammar.mapping_prefix

        def order(reading: Reading) -> tuple[int, int]:
            main = reading.parts[0]
            end = [WINDOW_END] if cohort.word.is_last and reading.origin >= 0 else []
            return reading.rank, part_hash([form, f'"{main.lemma}"', *main.tags, *end], prefix)

        return sorted(readings, key=order)

    def write(self, cohort: Cohort, options: Format) -> str:
        word, readings = cohort.word, self.in_output_order(cohort)
        step = 1 if self._grammar.first_part_is_main else -1
        analyses = [r.parts[::step] for r in (readings[:1] if options.first_only else readings)]
        static = word.static[0].parts[0].tags if word.static else ()
        return write_unit(word.form, static, analyses, options)


def _identity(reading: Reading) -> object:
    """The order of tags makes no difference."""
    return tuple((part.lemma, frozenset(part.tags)) for part in reading.parts)
