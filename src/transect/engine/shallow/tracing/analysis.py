"""Analysis with entries off: its own, or those of the bilingual dictionary that trims it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, cast

from transect.engine.rules import RuleNumber
from transect.engine.shallow.automaton import STANDARD, Automaton
from transect.engine.shallow.grammar.stage import ADDED
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.sources.trimming import (
    longer_entries,
    look_up_for_trimming,
    survives_trimming,
    translation_test,
)
from transect.engine.shallow.stream import (
    SUPERBLANK,
    Stage,
    Stream,
    readings,
    unescape,
)
from transect.engine.shallow.tracing.alignment import Lineage
from transect.engine.shallow.tracing.catalogue import RuleFile
from transect.engine.shallow.tracing.choosing import TracedChooser
from transect.engine.shallow.tracing.lookup import longest_entries
from transect.engine.shallow.tracing.paths import LivePath, Path, SwitchedDictionary
from transect.engine.shallow.tracing.pieces import Piecewise
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import SwitchedMemo, Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, Passage, TracedStage, passages

_ESCAPE_OR_SUPERBLANK = re.compile(rf"\\(.)|{SUPERBLANK}", re.DOTALL)

_Entries = dict[str, tuple[RuleNumber, ...]]
"""The entries behind each of a unit's analyses."""

_Kept = tuple[tuple[int, float, tuple[RuleNumber, ...]], ...]
"""Some of a piece's candidate paths: the number, weight and entries of each."""

_ANALYSED_SEGMENTS_KEPT = 100


def _analysed_text(piece: str) -> str:
    """The characters that an analyser reads."""
    text = _ESCAPE_OR_SUPERBLANK.sub(lambda found: found[1] or " ", piece)
    return text.replace("\xad", "")


class _Candidates(NamedTuple):
    paths: list[tuple[str, Path, str]]
    """Every path that the analyser could take in a piece, between its surface form and analysis."""
    unfinished: bool
    """Whether one is still being read after the space that follows."""


class _Analysed(NamedTuple):
    stream: Stream
    entries: list[_Entries]


class AnalysisNotes(NamedTuple):
    analysed: Stream
    choices: list[Passage]
    """Its way through the grammars and the tagger."""
    rules: list[tuple[RuleNumber, ...]]
    """For each unit, the entries behind the analysis that was chosen."""

    def _origins(self) -> Iterator[Sequence[int]]:
        """Before each choice and after the last: the analysed unit that each unit was."""
        origins: Sequence[int] = range(len(self.analysed) // 2)
        yield origins
        for chooser, before, outcome in self.choices:
            read = cast(TracedChooser, chooser).origins(before, outcome)
            origins = [ADDED if unit == ADDED else origins[unit] for unit in read]
            yield origins

    def chosen(self) -> list[str]:
        """What the choices made of each analysed unit. Empty for one that a rule removed."""
        stream = self.choices[-1].outcome.stream if self.choices else self.analysed
        *_, origins = self._origins()
        units = dict(zip(origins, stream[1::2], strict=False))
        return [units.get(unit, "") for unit in range(len(self.analysed) // 2)]

    def rejected(self) -> Iterator[tuple[int, str, str, RuleNumber | None]]:
        """Each analysed unit's lost analyses in turn, with the stage and any rule to blame."""
        for (chooser, before, outcome), origins in zip(self.choices, self._origins(), strict=False):
            for unit, analysis, rule in cast(TracedChooser, chooser).rejected(before, outcome):
                yield origins[unit], analysis, chooser.name, rule


class _Trimming(NamedTuple):
    is_translated: Callable[[str, Switches], bool]
    longer: Callable[[str], list[str]]
    numbers: range
    """The rules on which it depends."""

    def keeps(self, analysis: str, switches: Switches) -> bool:
        return survives_trimming(analysis, lambda u: self.is_translated(u, switches), self.longer)


def _trimming(bilingual: StageRules) -> _Trimming:
    look_up = look_up_for_trimming(bilingual.loader.dictionary(bilingual.path))
    if not bilingual.numbers:
        is_translated = translation_test(look_up)
        return _Trimming(lambda unit, _: is_translated(unit), longer_entries(look_up), range(0))

    def has_entry(unit: str, switches: Switches) -> bool:
        return bool(longest_entries(bilingual.dictionary, unit, switches, folding=False)[0])

    return _Trimming(SwitchedMemo(has_entry), longer_entries(look_up), bilingual.numbers)


class TracedAnalysis(TracedStage):
    chosen_by = ("cg-proc", "apertium-tagger")

    @classmethod
    def rule_file(cls, rules: StageRules) -> RuleFile | None:
        return rules.entries("monolingual")

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        is_trimmed = rules.source and rules.source.trimmed
        trimming = _trimming(rules.bilingual) if is_trimmed and rules.bilingual else None
        switched = rules.numbers or (trimming and trimming.numbers)
        dictionary = rules.dictionary if switched and rules.name == "analysis" else None
        return cls(plain, dictionary, rules.stage_over, "e" in rules.command.letters, trimming)

    def __init__(
        self,
        plain: Stage,
        dictionary: SwitchedDictionary | None,
        make_stage: Callable[[Automaton], Stage],
        compounds: bool,
        trimming: _Trimming | None,
    ) -> None:
        self._trimming = trimming
        bilingual = trimming.numbers if trimming else range(0)
        super().__init__(plain, dictionary.numbers if dictionary else range(0), bilingual)
        self._dictionary, self._make_stage, self._compounds = dictionary, make_stage, compounds
        self._candidates: Memo[str, _Candidates] = Memo(self._find_candidates)
        self._pieces = Piecewise(self._analyse)
        self._with_paths = SwitchedMemo(self._analyse_with)
        self._choices = SwitchedMemo(self._choose, _ANALYSED_SEGMENTS_KEPT)

    def _find_candidates(self, text: str) -> _Candidates:
        """Whatever is off. `text` ends in a space."""
        dictionary = self._dictionary
        assert dictionary
        alphabet = dictionary.automaton.alphabet
        free = [
            self._compounds or not (c.isalpha() or c.isdecimal() or c in alphabet) for c in text
        ]
        starts = {0, *(at + step for at, is_free in enumerate(free) if is_free for step in (0, 1))}
        found, unfinished = [], False
        for start in filter(starts.__contains__, range(len(text))):
            for length, paths in dictionary.accepted(text[start:]):
                end = start + length
                if end == len(text):
                    unfinished = True
                elif free[end] or any(dictionary.section_type(p) != STANDARD for p in paths):
                    starts.add(end)
                    surface = text[start:end].lower()
                    found += [(surface, path, dictionary.output(path)) for path in paths]
        return _Candidates(found, unfinished)

    def _analyse(self, piece: str, is_last: bool, switches: Switches) -> _Analysed | None:
        dictionary, trimming = self._dictionary, self._trimming
        assert dictionary
        candidates, unfinished = self._candidates[_analysed_text(piece) + " "]
        if unfinished and not is_last:
            return None
        kept = tuple(
            (number, live.weight, live.rules)
            for number, (_, path, analysis) in enumerate(candidates)
            for live in dictionary.live([path], switches)
            if not trimming or trimming.keeps(analysis, switches)
        )
        return self._with_paths((piece, kept), switches)

    def _analyse_with(self, key: tuple[str, _Kept], switches: Switches) -> _Analysed:
        """Most switches leave a piece the same paths, so this is remembered by them."""
        piece, kept = key
        assert self._dictionary
        candidates = self._candidates[_analysed_text(piece) + " "].paths
        paths = []
        at_surface: dict[str, _Entries] = {}
        for number, weight, rules in kept:
            surface, path, analysis = candidates[number]
            paths.append(LivePath(path, weight, rules, ()))
            if rules:
                at_surface.setdefault(surface, {}).setdefault(analysis.lower(), rules)
        stream = self._make_stage(self._dictionary.restricted(paths, switches))([piece])
        surfaces = (unescape(readings(unit)[0]).lower() for unit in stream[1::2])
        return _Analysed(stream, [at_surface.get(surface, {}) for surface in surfaces])

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        entries: list[_Entries] = []
        if self._dictionary:
            analysed = [""]
            for piece in self._pieces.results(stream, switches):
                analysed[-1] += piece.stream[0]
                analysed += piece.stream[1:]
                analysed[-1] += " "
                entries += piece.entries
            analysed[-1] = analysed[-1][:-1]
        else:
            analysed = self.plain(stream)
        choices = self._choices(tuple(analysed), switches)
        stream = choices[-1].outcome.stream if choices else analysed
        notes = AnalysisNotes(analysed, choices, [()] * (len(analysed) // 2))
        if any(entries):
            notes.rules[:] = map(_chosen_rules, entries, notes.chosen())
        applied = chain(*notes.rules, *(choice.outcome.applied for choice in choices))
        return Outcome(stream, list(applied), notes)

    def _choose(self, analysed: tuple[str, ...], switches: Switches) -> list[Passage]:
        return list(passages(self.choosers, list(analysed), switches))

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        for chooser, stream, chosen in outcome.notes.choices:
            chooser.carry(stream, chosen, lineage)


def _chosen_rules(entries: _Entries, unit: str) -> tuple[RuleNumber, ...]:
    analysis = readings(unit)[-1].lower()
    if analysis in entries:
        return entries[analysis]
    # The tagger may join the pieces of several analyses. The first piece has the stem.
    stem = analysis.partition("+")[0]
    return next((rules for output, rules in entries.items() if output.startswith(stem)), ())
