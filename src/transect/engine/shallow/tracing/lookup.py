"""Bilingual look-up and generation with entries off: one unit at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.shallow.automaton import Automaton
from transect.engine.shallow.stream import Stage, Stream, readings, split_lemma, symbols
from transect.engine.shallow.tracing.alignment import Lineage
from transect.engine.shallow.tracing.catalogue import RuleFile
from transect.engine.shallow.tracing.paths import LivePath, SwitchedDictionary
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import SwitchedMemo, Switches
from transect.engine.shallow.tracing.traced_stage import (
    Outcome,
    Passage,
    Shadowing,
    TracedStage,
    passages,
)

Rules = tuple[RuleNumber, ...]


class Lookup(NamedTuple):
    text: str
    results: dict[str, LivePath]
    """In order, with the path that gives each."""
    rules: Rules
    """Those behind the first."""


def longest_entries(
    dictionary: SwitchedDictionary, unit: str, switches: Switches, folding: bool = True
) -> tuple[list[LivePath], str]:
    """The paths of the longest entries that are on and leave only tags over, and those tags."""
    read = symbols(unit)
    needed = len(read)
    while needed and len(read[needed - 1]) > 1:
        needed -= 1
    for length, paths in reversed(list(dictionary.accepted(read, folding))):
        if length >= needed and (live := dictionary.live(paths, switches)):
            return live, "".join(read[length:])
    return [], ""


class _TracedLookup(TracedStage):
    kind_of_rule: str

    @classmethod
    def rule_file(cls, rules: StageRules) -> RuleFile | None:
        return rules.entries(cls.kind_of_rule)

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        dictionary = rules.dictionary if rules.numbers else None
        return cls(plain, dictionary, partial(rules.stage_over, marks=marks))

    def __init__(
        self,
        plain: Stage,
        dictionary: SwitchedDictionary | None,
        make_stage: Callable[[Automaton], Stage],
    ) -> None:
        """Without a dictionary, the stage's entries are not rules."""
        super().__init__(plain, dictionary.numbers if dictionary else range(0))
        self._dictionary, self._make_stage = dictionary, make_stage
        self._looked_up = SwitchedMemo(self._look_up)

    def _look_up(self, unit: str, switches: Switches) -> Lookup:
        raise NotImplementedError

    def _stage_with(self, paths: list[LivePath], switches: Switches) -> Stage:
        assert self._dictionary
        return self._make_stage(self._dictionary.restricted(paths, switches))

    def _attributed(
        self, text: str, results: list[str], paths: list[LivePath], queue: str = ""
    ) -> Lookup:
        assert self._dictionary
        if len(paths) < 2:
            found = dict(zip(results, paths, strict=False))
        else:
            outputs = {self._dictionary.output(live.path) + queue: live for live in paths[::-1]}
            recased = {output.upper(): live for output, live in outputs.items()}
            found = {r: outputs.get(r) or recased.get(r.upper()) or paths[0] for r in results}
        return Lookup(text, found, next(iter(found.values())).rules if found else ())


class TracedBilingual(_TracedLookup):
    kind_of_rule = "bilingual"
    chosen_by: tuple[str, ...] = ("cg-proc", "lrx-proc")

    def _look_up(self, unit: str, switches: Switches) -> Lookup:
        if self._dictionary is None or unit.startswith("*"):
            return Lookup(self.plain(["", unit, ""])[1], {}, ())
        paths, queue = longest_entries(self._dictionary, unit, switches)
        text = self._stage_with(paths, switches)(["", unit, ""])[1]
        return self._attributed(text, readings(text)[1:], paths, queue)

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        lookups = self._looked_up.each(stream[1::2], switches)
        stream = stream.copy()
        stream[1::2] = [lookup.text for lookup in lookups]
        choices = list(passages(self.choosers, stream, switches))
        rules = self._chosen(lookups, choices) if choices else [each.rules for each in lookups]
        applied = list(chain(*rules, *(choice.outcome.applied for choice in choices)))
        stream = choices[-1].outcome.stream if choices else stream
        return Outcome(stream, applied, (lookups, rules, choices))

    def _chosen(self, lookups: list[Lookup], choices: list[Passage]) -> list[Rules]:
        """For each unit, the entries behind the result that the choosers put first."""
        units = choices[-1].outcome.stream[1::2]
        if len(units) != len(lookups):
            return [lookup.rules for lookup in lookups]
        return [
            lookup.rules if unit == lookup.text else _chosen_rules(lookup, unit)
            for lookup, unit in zip(lookups, units, strict=True)
        ]

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        _, rules, choices = outcome.notes
        lineage.keep(rules)
        for chooser, stream, chosen in choices:
            # A grammar run by its program says nothing of the text that it makes of the units.
            if len(chosen.stream) > 1 or chosen.notes is not None:
                chooser.carry(stream, chosen, lineage)

    def shadowed(self, outcome: Outcome) -> Iterator[Shadowing]:
        lookups, rules, choices = outcome.notes
        yield from _losers(lookups, rules)
        for chooser, _, chosen in choices:
            yield from chooser.shadowed(chosen)


def _chosen_rules(lookup: Lookup, unit: str) -> Rules:
    path = lookup.results.get([*readings(unit), ""][1])
    return path.rules if path else lookup.rules


def _losers(lookups: Sequence[Lookup], chosen: Sequence[Rules]) -> Iterator[Shadowing]:
    for lookup, rules in zip(lookups, chosen, strict=True):
        for path in lookup.results.values() if rules else ():
            rivals = (path.rules[0], *path.repeats)
            yield from ((rule, rules[0]) for rule in rivals if rule != rules[0])


class TracedGeneration(_TracedLookup):
    kind_of_rule = "monolingual"

    def _look_up(self, unit: str, switches: Switches) -> Lookup:
        dictionary = self._dictionary
        if dictionary is None:
            return Lookup("".join(self.plain(["", unit, ""])), {}, ())
        read = symbols(unit)
        paths = [
            live
            for length, paths in dictionary.accepted(read)
            if length == len(read)
            for live in dictionary.live(paths, switches)
        ]
        text = "".join(self._stage_with(paths, switches)(["", unit, ""]))
        lookup = self._attributed(text, readings(text), paths)
        # Every form is printed, so all their entries apply.
        rules = (rule for path in lookup.results.values() for rule in path.rules)
        return lookup._replace(rules=tuple(dict.fromkeys(rules)))

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        if self._dictionary is None:
            return Outcome(self.plain(stream), [])
        lookups = self._looked_up.each(stream[1::2], switches)
        words = stream.copy()
        words[1::2] = [lookup.text for lookup in lookups]
        applied = [rule for lookup in lookups for rule in lookup.rules]
        return Outcome(["".join(words)], applied, lookups)

    def _lookups(self, before: Stream, outcome: Outcome) -> Iterable[Lookup]:
        return outcome.notes or self._looked_up.each(before[1::2], Switches(frozenset()))

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        lineage.keep(lookup.rules for lookup in self._lookups(before, outcome))

    def words(self, before: Stream, outcome: Outcome) -> Stream:
        words = before.copy()
        words[1::2] = [lookup.text for lookup in self._lookups(before, outcome)]
        return words


class TracedForms(TracedBilingual):
    """Generation that lists each word's forms, with the grammars that choose among them."""

    kind_of_rule = "monolingual"
    chosen_by = ("cg-proc",)

    def _look_up(self, unit: str, switches: Switches) -> Lookup:
        return super()._look_up(unit.lstrip(), switches)

    def _chosen(self, lookups: list[Lookup], choices: list[Passage]) -> list[Rules]:
        _, before, outcome = choices[-1]
        if len(outcome.stream) > 1 or len(before) // 2 != len(lookups):
            return super()._chosen(lookups, choices)
        forms = _forms_written(before, outcome.stream[0])
        paths = (lookup.results.get(form) for lookup, form in zip(lookups, forms, strict=True))
        return [path.rules if path else () for path in paths]

    def words(self, before: Stream, outcome: Outcome) -> Stream | None:
        if len(outcome.stream) > 1 or not (choices := outcome.notes[2]):
            return None
        words: Stream = choices[-1].before.copy()
        words[1::2] = map(_text_of, _forms_written(words, outcome.stream[0]))
        return words


def _text_of(form: str) -> str:
    """As a grammar writes it: without tags, and marked `#` if it could not be generated."""
    text = split_lemma(form)[0]
    return f"#{text[1:]}" if text.startswith("@") else text


def _forms_written(listed: Stream, text: str) -> Iterator[str]:
    """For each unit, the one of its forms that the text has in its place."""
    position = 0
    for blank, unit, after in zip(listed[::2], listed[1::2], listed[2::2], strict=False):
        position = text.find(blank, position) + len(blank)
        forms = readings(unit)[1:] or [""]
        found = [form for form in forms if text.startswith(_text_of(form) + after, position)]
        form = max(found, key=lambda form: len(_text_of(form)), default=forms[0])
        position += len(_text_of(form)) if found else 0
        yield form
