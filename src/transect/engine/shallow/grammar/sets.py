"""Which of a grammar's sets a reading belongs to, as one integer with a bit for each set.

A set with unification or a varstring depends on more than the reading. Its bit says only that the
reading may match, and `unification` decides.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from transect.engine.shallow.grammar import tags
from transect.engine.shallow.grammar.model import POOLED, Grammar
from transect.engine.shallow.grammar.patterns import Patterns, has_groups
from transect.engine.shallow.memo import Memo

Bits = int
_Term = tuple[Bits, Bits, Bits]
"""What a reading must have, what it must not have, and the sets that it then belongs to."""


class SetIndex(NamedTuple):
    """Bit n stands for set n. Tags that are tested one by one have bits after the sets'."""

    width: int
    parts: list[int]
    """The sub-readings that rules look at. A reading has `width` bits for each."""
    tag_bits: dict[int, Bits]
    implied: list[Bits]
    """For each tag, its own bit and the sets that it suffices for."""
    levels: list[tuple[Bits, dict[int, list[_Term]]]]
    """Terms, filed under one bit that they need. Those of a level rest on earlier levels only."""
    inexact: Bits
    capturing: Bits
    special: Bits
    """Sets that hold more than plain tags. `cg-proc` tests contexts anew for such a target."""
    lexical: Bits
    """Sets that name a lemma or a word form."""

    def shift(self, part: int) -> int:
        return self.parts.index(part) * self.width


def bit_numbers(bits: Bits) -> Iterator[int]:
    while bits:
        highest = bits.bit_length() - 1
        yield highest
        bits ^= 1 << highest


def union(masks: Iterable[Bits]) -> Bits:
    result = 0
    for mask in masks:
        result |= mask
    return result


def index_sets(grammar: Grammar) -> SetIndex:
    sets = grammar.sets
    varstrings = {n for n, tag in enumerate(grammar.tags) if tag.kind == tags.VARSTRING}
    groups = {n for n, tag in enumerate(grammar.tags) if has_groups(tag)}
    unusual = {n for n, tag in enumerate(grammar.tags) if tag.kind != tags.PLAIN or tag.caseless}
    quoted = {n for n, tag in enumerate(grammar.tags) if tag.text.startswith('"')}
    inexact = _holding(grammar, varstrings, unification=True)
    capturing = _holding(grammar, groups, unification=False)
    # A set suffices for those of which it is an alternative, and they have higher numbers.
    suffices = [1 << number for number in range(len(sets))]
    unified = 0
    for number in reversed(range(len(sets))):
        for (_, first), *others in sets[number].terms():
            if not others:
                suffices[first] |= suffices[number]
        if sets[number].unification or unified >> number & 1:
            unified |= union(1 << operand for operand in sets[number].operands)
    stepwise = inexact | capturing | unified
    tag_bits: dict[int, Bits] = {}
    implied = [0] * len(grammar.tags)
    depths = [0] * len(sets)
    terms: dict[tuple[int, Bits, Bits], Bits] = defaultdict(int)
    for number, tag_set in enumerate(sets):
        for entry in tag_set.entries:
            if len(entry) > 1 or stepwise >> number & 1:
                for tag in entry:
                    implied[tag] |= tag_bits.setdefault(tag, 1 << len(sets) + len(tag_bits))
            if len(entry) == 1:
                implied[entry[0]] |= suffices[number]
            else:
                terms[0, union(tag_bits[tag] for tag in entry), 0] |= suffices[number]
        for term in tag_set.terms():
            depth = max(depths[operand] for _, operand in term) + (len(term) > 1)
            depths[number] = max(depths[number], depth)
            if len(term) > 1:
                needed = union(1 << operand for wanted, operand in term if wanted)
                barred = union(1 << operand for wanted, operand in term if not wanted)
                terms[depth, needed, barred & ~inexact] |= suffices[number]
    parts = {0, *(r.part for r in grammar.rules), *(c.part for c in grammar.contexts)}
    shared = {mask: mask for mask in implied}  # which the cache then stores once
    return SetIndex(
        len(sets) + len(tag_bits),
        sorted(parts, key=lambda part: (part != 0, part != POOLED, part)),
        tag_bits,
        [shared[mask] for mask in implied],
        _levels(terms),
        inexact,
        capturing,
        _holding(grammar, unusual, unification=True),
        _holding(grammar, quoted, unification=False),
    )


def _holding(grammar: Grammar, wanted: set[int], *, unification: bool) -> Bits:
    """The sets that have one of these tags, or unification, at any depth."""
    found = 0
    for number, tag_set in enumerate(grammar.sets):
        if (
            (unification and tag_set.unification)
            or any(found >> operand & 1 for operand in tag_set.operands)
            or not all(map(wanted.isdisjoint, tag_set.entries))
        ):
            found |= 1 << number
    return found


def _levels(
    terms: Mapping[tuple[int, Bits, Bits], Bits],
) -> list[tuple[Bits, dict[int, list[_Term]]]]:
    uses = Counter(bit for _, needed, _ in terms for bit in bit_numbers(needed))
    levels: dict[int, dict[int, list[_Term]]] = defaultdict(dict)
    for (depth, needed, barred), sets in terms.items():
        rarest = min(bit_numbers(needed), key=uses.__getitem__)
        levels[depth].setdefault(rarest, []).append((needed, barred, sets))
    return [(union(1 << bit for bit in levels[d]), levels[d]) for d in sorted(levels)]


class Membership:
    """Bits for each piece of a reading, which `complete` turns into all the sets it is in."""

    def __init__(self, grammar: Grammar, index: SetIndex) -> None:
        self._levels = index.levels
        by_kind: dict[tuple[int, bool], dict[str, Bits]] = defaultdict(dict)
        for (kind, text, caseless), bits in zip(grammar.tags, index.implied, strict=True):
            by_kind[kind, caseless][text] = bits
        self._plain, self._variables = by_kind[tags.PLAIN, False], by_kind[tags.VARIABLE, False]
        self._caseless: dict[str, Bits] = defaultdict(int)
        for text, bits in by_kind[tags.PLAIN, True].items():
            self._caseless[text.casefold()] |= bits
        self.always = union(
            bits
            for kind in (tags.ANYTHING, tags.VARSTRING)
            for bits in by_kind[kind, False].values()
        )
        patterns, in_blanks = (
            {
                tags.Tag(kind, text, caseless): bits
                for caseless in (False, True)
                for text, bits in by_kind[kind, caseless].items()
            }
            for kind in (tags.PATTERN, tags.BLANK_PATTERN)
        )
        self._in_forms = Patterns(patterns)
        self._in_lemmas = Patterns(
            {tag: bits for tag, bits in patterns.items() if not tag.text.startswith(('"<', '"\\<'))}
        )
        self._in_tags = Patterns({t: bits for t, bits in patterns.items() if t.text[0] != '"'})
        self.of_lemma: Memo[str, Bits] = Memo(self._of_lemma)
        self.of_tags: Memo[tuple[str, ...], Bits] = Memo(self._of_tags)
        self.of_blank: Memo[str, Bits] = Memo(Patterns(in_blanks).matching)
        self.reads_blanks = bool(in_blanks)

    def of_form(self, form: str) -> Bits:
        return self._of_text(f'"<{form}>"', self._in_forms)

    def of_variables(self, variables: Mapping[str, str]) -> Bits:
        settings = [*variables, *map("=".join, variables.items())]
        return union(self._variables.get(setting, 0) for setting in settings)

    def _of_lemma(self, lemma: str) -> Bits:
        patterns = self._in_forms if lemma.startswith("<") else self._in_lemmas
        return self._of_text(f'"{lemma}"', patterns)

    def _of_tags(self, texts: tuple[str, ...]) -> Bits:
        return self.always | union(self._of_text(text, self._in_tags) for text in texts)

    def _of_text(self, text: str, patterns: Patterns) -> Bits:
        bits = patterns.matching(text)
        if text in self._plain:
            bits |= self._plain[text]
        if self._caseless and (folded := text.casefold()) in self._caseless:
            bits |= self._caseless[folded]
        return bits

    def complete(self, bits: Bits) -> Bits:
        for keys, terms in self._levels:
            for key in bit_numbers(bits & keys):
                for needed, barred, sets in terms[key]:
                    if bits & needed == needed and not bits & barred:
                        bits |= sets
        return bits
