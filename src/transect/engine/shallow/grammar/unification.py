"""Sets that depend on what a rule has matched so far: `$$`, `&&`, captured groups, varstrings."""

from collections.abc import Callable, Iterator

from transect.engine.shallow.grammar import model, tags
from transect.engine.shallow.grammar.cohorts import Reading
from transect.engine.shallow.grammar.model import Grammar
from transect.engine.shallow.grammar.patterns import captured, has_groups
from transect.engine.shallow.grammar.sets import Bits, SetIndex, union
from transect.engine.shallow.grammar.tags import Tag

Match = Callable[[Reading, str], bool]
"""Takes a reading and its word form. It may add to the bindings even if it fails."""


class Bindings:
    """Each value is replaced and never changed, so that keeping the old one is enough to undo."""

    __slots__ = ("groups", "unified")

    def __init__(self) -> None:
        self.unified: dict[int, Bits] = {}
        self.groups: tuple[str, ...] = ()


def tag_texts(reading: Reading, form: str, part: int) -> Iterator[str]:
    for lemma, texts, _ in reading.parts_at(part):
        yield f'"{lemma}"'
        yield f'"<{form}>"'
        yield from texts


def groups_in(tag: Tag, text: str) -> tuple[str, ...] | None:
    """What the tag captures from one of a reading's tags, or None if it does not match that."""
    if tag.kind == tags.PATTERN:
        return captured(tag, text) if text[0] == '"' or tag.text[0] != '"' else None
    same = tag.text.casefold() == text.casefold() if tag.caseless else tag.text == text
    return () if same or tag.kind == tags.ANYTHING else None


class Matches:
    """Builds the test of a set against one sub-reading."""

    def __init__(self, grammar: Grammar, index: SetIndex, bindings: Bindings) -> None:
        self._grammar, self._index, self._bindings = grammar, index, bindings

    def of_set(self, number: int, part: int, stepwise: Bits) -> Match:
        """`stepwise` has the sets for which a reading's bit does not say enough."""
        tag_set, bit = self._grammar.sets[number], 1 << self._index.shift(part) + number
        if not stepwise >> number & 1:
            return lambda reading, _: reading.profile.sets & bit != 0
        if tag_set.unification:
            return self._unifying(number, part, bit)
        terms = [
            [(wanted, self.of_set(operand, part, stepwise)) for wanted, operand in term]
            for term in tag_set.terms()
        ]
        for entry in tag_set.entries:
            in_turn = sorted(entry, key=lambda tag: self._grammar.tags[tag].kind == tags.VARSTRING)
            terms.append([(True, self._of_tag(tag, part)) for tag in in_turn])

        def matches(reading: Reading, form: str) -> bool:
            if reading.profile.sets & bit:
                for term in terms:
                    for wanted, match in term:
                        if match(reading, form) != wanted:
                            break
                    else:
                        return True
            return False

        return matches

    def _of_tag(self, number: int, part: int) -> Match:
        tag, bindings = self._grammar.tags[number], self._bindings
        bit = self._index.tag_bits[number] << self._index.shift(part)
        if tag.kind != tags.VARSTRING and not (tag.kind == tags.PATTERN and has_groups(tag)):
            return lambda reading, _: reading.profile.sets & bit != 0

        def matches(reading: Reading, form: str) -> bool:
            if reading.profile.sets & bit:
                wanted = tags.filled_in(tag, bindings.groups)
                for text in tag_texts(reading, form, part):
                    if (groups := groups_in(wanted, text)) is not None:
                        bindings.groups += groups
                        return True
            return False

        return matches

    def _unifying(self, number: int, part: int, bit: Bits) -> Match:
        tag_set, bindings, shift = (
            self._grammar.sets[number],
            self._bindings,
            self._index.shift(part),
        )
        (inner,) = tag_set.operands
        operands = union(1 << operand for operand in self._grammar.sets[inner].operands)
        entries = list(self._entries(inner))

        def same_entry(reading: Reading, _: str) -> bool:
            if not reading.profile.sets & bit:
                return False
            sets = reading.profile.sets >> shift
            if (bound := bindings.unified.get(number)) is not None:
                return sets & bound == bound
            for entry in entries:
                if sets & entry == entry:
                    bindings.unified = {**bindings.unified, number: entry}
                    return True
            return False

        def same_operand(reading: Reading, _: str) -> bool:
            found = reading.profile.sets >> shift & bindings.unified.get(number, operands)
            if found and number not in bindings.unified:
                bindings.unified = {**bindings.unified, number: found}
            return found != 0

        return same_entry if tag_set.unification == model.SAME_ENTRY else same_operand

    def _entries(self, number: int) -> Iterator[Bits]:
        tag_set = self._grammar.sets[number]
        for entry in tag_set.entries:
            yield union(self._index.tag_bits[tag] for tag in entry)
        for operand in tag_set.operands:
            yield from self._entries(operand)
