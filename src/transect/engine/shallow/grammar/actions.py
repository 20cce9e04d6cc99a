"""What each kind of rule does to a cohort."""

from collections.abc import Sequence
from typing import NamedTuple

from transect.engine.shallow.grammar import model, tags
from transect.engine.shallow.grammar.cohorts import Cohort, Cohorts, Reading
from transect.engine.shallow.grammar.contexts import Test, Tester
from transect.engine.shallow.grammar.readings import RANK_STEP, Part
from transect.engine.shallow.grammar.sets import SetIndex, union
from transect.engine.shallow.grammar.tags import Tag, filled_in, is_lemma, is_word_form
from transect.engine.shallow.grammar.unification import groups_in

Edit = tuple[int, int, Sequence[Cohort]]
"""The positions from the first up to the second give way to these cohorts."""


class Machinery(NamedTuple):
    sets: SetIndex
    cohorts: Cohorts
    tester: Tester


class Action:
    """A rule, ready to run."""

    def __init__(self, number: int, undecided: Sequence[int], machinery: Machinery) -> None:
        index, self._cohorts, self._tester = machinery
        grammar = self._tester.grammar
        self.number = number
        self._rule = rule = grammar.rules[number]
        self.iterates, self.retags = rule.iterates, bool(rule.added or rule.removed)
        self._added = [grammar.tags[tag] for tag in rule.added]
        self._removed = [grammar.tags[tag] for tag in rule.removed]
        contexts = [inner for context in rule.contexts for inner in grammar.within(context)]
        sets = 1 << rule.target | union(
            1 << c.set | 1 << c.barrier | 1 << c.careful_barrier for c in contexts
        )
        fills_in = any(tag.kind == tags.VARSTRING for tag in self._added + self._removed)
        binds = bool(fills_in or sets & index.inexact)
        stepwise = index.inexact | index.capturing if binds else 0
        self._target = self._tester.set_test(rule.target, rule.part, stepwise)
        self._tests = [Test(self._tester, context, stepwise) for context in undecided]
        self._special = bool(index.special >> rule.target & 1)
        by_bits = not (binds or any(c.flags & (model.ATTACH | model.OWN_READING) for c in contexts))
        self.sub_reading_tests = {
            (c.set, 1 << index.shift(c.part) + c.set)
            for c in contexts
            if c.part and not (c.flags & model.NOT or index.special >> c.set & 1)
        }
        """The sets and bits that `ruling_out` may take away."""
        self.edit = self._change
        """The edit that the rule makes at a position, if any."""
        if rule.action in model.CHOOSING:
            self.edit = self._choose_by_bits if by_bits else self._choose

    def _choose_by_bits(self, at: int) -> Edit | None:
        tester = self._tester
        for test in self._tests:
            if not tester.holds(test, at):
                return None
        cohort = tester.cohorts[at]
        chosen = cohort.after.get(self.number)
        if chosen is None:
            bit = self._target.bit
            qualifying = [i for i, r in enumerate(cohort.readings) if r.profile.sets & bit]
            chosen = self._chosen(cohort, qualifying)
            if chosen is None:
                return None
            cohort.after[self.number] = chosen
        return at, at + 1, (chosen,)

    def _choose(self, at: int) -> Edit | None:
        tester = self._tester
        cohort = tester.cohorts[at]
        qualifying = list(self.qualifying(at))
        if tester.attached and 0 < len(qualifying) < len(cohort.readings):
            at, reading = tester.attached
            cohort = tester.cohorts[at]
            qualifying = [i for i, r in enumerate(cohort.readings) if r is reading]
        chosen = self._chosen(cohort, qualifying)
        return None if chosen is None else (at, at + 1, (chosen,))

    def _chosen(self, cohort: Cohort, qualifying: list[int]) -> Cohort | None:
        readings = cohort.readings
        protected = [i for i, reading in enumerate(readings) if reading.protected]
        if protected:
            qualifying = [i for i in qualifying if i not in protected]
        if not qualifying or len(qualifying) + len(protected) == len(readings):
            return None
        if self._rule.action == "SELECT":
            kept = [readings[i] for i in sorted(qualifying + protected)]
        else:
            kept = list(readings)
            for index in reversed(qualifying):  # as in `cg-proc`, the last one fills each gap
                kept[index] = kept[-1]
                kept.pop()
        return self._cohorts.cohort(cohort.word, tuple(kept))

    def qualifying(self, at: int) -> dict[int, tuple[str, ...]]:
        """The readings that match the target and the contexts, with what each has captured."""
        tester, bindings = self._tester, self._tester.bindings
        cohort, qualifying = tester.cohorts[at], {}
        verdict: bool | None = None
        tester.attached = None
        for index, reading in enumerate(cohort.readings):
            if reading.protected or not reading.profile.sets & self._target.bit:
                continue
            if self._rule.action in model.MAPPING and self._part_of(reading).mapped:
                continue
            if verdict is None or self._special or bindings.unified:
                bindings.unified, bindings.groups, tester.target = {}, (), (reading,)
                if not self._target.match(reading, cohort.word.form):
                    continue
                verdict = all(tester.holds(test, at) for test in self._tests)
            if verdict:
                qualifying[index] = bindings.groups
        return qualifying

    def _part_of(self, reading: Reading) -> Part:
        return reading.parts_at(self._rule.part)[0]

    def _change(self, at: int) -> Edit | None:
        action, cohort = self._rule.action, self._tester.cohorts[at]
        word, readings, changed = cohort.word, list(cohort.readings), False
        for index, groups in self.qualifying(at).items():
            added = [filled_in(t, groups).text for t in self._added if t.kind != tags.ANYTHING]
            reading = readings[index]
            if action == "REMCOHORT":
                return at, at + 1, ()
            if action.startswith("ADDCOHORT"):
                place = at + action.endswith("AFTER")
                return place, place, (self._new_cohort(added),)
            if action == "APPEND":
                for part in _parts_in(added):
                    rank = RANK_STEP * (len(readings) + 1)
                    readings.append(self._cohorts.reading(word, (part,), rank))
                changed = True
                break
            if action == "PROTECT":
                readings[index], changed = reading._replace(protected=True), True
            elif rewritten := self._rewritten(self._part_of(reading), added, groups):
                place = reading.parts.index(self._part_of(reading))
                self._cohorts.retag(word, readings, index, place, rewritten)
                changed = True
        return (at, at + 1, (self._cohorts.cohort(word, tuple(readings)),)) if changed else None

    def _new_cohort(self, texts: list[str]) -> Cohort:
        word = self._cohorts.word(next(filter(is_word_form, texts), '"<>"')[2:-2])
        parts = enumerate(_parts_in([text for text in texts if not is_word_form(text)]), 1)
        readings = (self._cohorts.reading(word, (part,), RANK_STEP * n) for n, part in parts)
        return self._cohorts.cohort(word, tuple(readings))

    def _rewritten(self, part: Part, added: list[str], groups: tuple[str, ...]) -> Part | None:
        action, prefix = self._rule.action, self._tester.grammar.mapping_prefix
        new_mappings = [text for text in added if text.startswith(prefix)]
        texts = [f'"{part.lemma}"', *part.tags]
        if action == "SUBSTITUTE":
            removed = [filled_in(tag, groups) for tag in self._removed]
            substituted = _substituted(texts, removed, added)
            if substituted is None:
                return None
            texts = substituted
        else:
            texts = texts[:1] + added if action == "REPLACE" else texts + added
        lemmas = [text for text in texts if is_lemma(text)]
        lemma = next((text for text in added if is_lemma(text)), lemmas[0] if lemmas else '""')
        others = [text for text in texts if not is_lemma(text) and not text.startswith(prefix)]
        kept_mappings = [t for t in part.tags if t.startswith(prefix) and t in texts]
        mappings = [*(t for t in new_mappings if t not in kept_mappings), *kept_mappings]
        mapped = action == "MAP" or (bool(new_mappings) and action != "ADD")
        return Part(lemma[1:-1], (*others, *mappings), mapped or (part.mapped and bool(mappings)))


def _parts_in(texts: list[str]) -> list[Part]:
    """Each lemma starts a reading."""
    parts: list[Part] = []
    for text in texts:
        if is_lemma(text):
            parts.append(Part(text[1:-1], ()))
        elif parts:
            parts[-1] = parts[-1]._replace(tags=(*parts[-1].tags, text))
    return parts


def _substituted(texts: list[str], removed: list[Tag], added: list[str]) -> list[str] | None:
    """None if none of the tags is there. A pattern stands for the first tag that it matches."""
    firsts = (next((t for t in texts if groups_in(tag, t) is not None), None) for tag in removed)
    present = {text for text in firsts if text is not None}
    if not present:
        return None
    last = max(at for at, text in enumerate(texts) if text in present)
    result = []
    for at, text in enumerate(texts):
        if text not in present:
            result.append(text)
        elif len(present) == 1 or at == last:
            result += added
    return result
