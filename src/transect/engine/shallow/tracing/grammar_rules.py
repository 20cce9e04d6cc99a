"""Constraint Grammar with rules off, and its rules by their source line."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from transect.engine.rules import RuleNumber
from transect.engine.shallow.grammar.describing import Describer
from transect.engine.shallow.grammar.loading import IndexedGrammar
from transect.engine.shallow.grammar.stage import ADDED, Disambiguator, Log
from transect.engine.shallow.grammar.tags import PLAIN, is_lemma, is_word_form
from transect.engine.shallow.sources.places import Document, Place
from transect.engine.shallow.stream import Stage, Stream, unescape
from transect.engine.shallow.tracing.catalogue import RuleFile
from transect.engine.shallow.tracing.choosing import Rejected, TracedChooser
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, TracedStage

_REJECTING = ("SELECT", "REMOVE", "SUBSTITUTE", "REPLACE", "REMCOHORT")


class GrammarFile(RuleFile):
    """A compiled grammar keeps its rules' lines, so its rules have ids too."""

    kind = "grammar"

    def __init__(self, indexed: IndexedGrammar, stage: str) -> None:
        self._grammar, self._paths = indexed.grammar, indexed.paths
        self._describer = Describer(indexed.grammar)
        super().__init__(Document(indexed.paths[0], b""), stage, len(indexed.grammar.rules))

    def path_of(self, index: int) -> Path:
        return self._paths[self._grammar.places[index].file]

    def by_path(self) -> dict[Path, Sequence[int]]:
        found: dict[Path, list[int]] = {path: [] for path in self._paths}
        for index in range(self.count):
            found[self.path_of(index)].append(index)
        return dict(found)

    def around(self, file_name: str, line: int) -> list[int]:
        return [
            index
            for index, place in enumerate(self._grammar.places)
            if 0 <= line - place.line <= place.text.count("\n")
            and self.path_of(index).name == file_name
        ]

    @cached_property
    def _on_line(self) -> Counter[tuple[int, int]]:
        return Counter((place.file, place.line) for place in self._grammar.places)

    def _shares_line(self, index: int) -> bool:
        place = self._grammar.places[index]
        return self._on_line[place.file, place.line] > 1

    def _place(self, index: int) -> Place:
        places = self._grammar.places
        line, _, _, column, text = places[index]
        if text:
            return Place(line, column, line + text.count("\n"), text)
        # With no columns to go by, rules that share a line are counted.
        earlier = sum(p.line == line for p in places[:index]) if self._shares_line(index) else 0
        return Place(line, earlier + 1, line, self._describer.text(index))

    @cached_property
    def _digests(self) -> list[str]:
        return list(map(self._describer.content, range(self.count)))

    def _contents(self) -> Iterable[tuple[int, Hashable]]:
        return enumerate(self._digests)

    def _describe(self, index: int) -> tuple[str, str, str, bool]:
        summary = " ".join(self._place(index).text.split()).removesuffix(";").rstrip()
        return self._digests[index], summary, self._headword(index), False

    def _headword(self, index: int) -> str:
        """The word that the target or a test of the word itself names, if that is a single one."""
        grammar = self._grammar
        rule = grammar.rules[index]
        contexts = (grammar.contexts[number] for number in rule.contexts)
        for number in (rule.target, *(c.set for c in contexts if not (c.offset or c.flags))):
            entries = grammar.sets[number].entries
            tags = (grammar.tags[tag] for entry in entries for tag in entry)
            texts = (tag.text for tag in tags if tag.kind == PLAIN)
            words = {t.strip('"<>').lower() for t in texts if is_lemma(t) or is_word_form(t)}
            if len(words) == 1:
                return words.pop()
        return ""


class TracedGrammar(TracedChooser):
    @classmethod
    def rule_file(cls, rules: StageRules) -> GrammarFile | None:
        plain = rules.plain
        return GrammarFile(plain.indexed, rules.name) if isinstance(plain, Disambiguator) else None

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        return (
            cls(plain, rules.numbers) if isinstance(plain, Disambiguator) else TracedChooser(plain)
        )

    def __init__(self, grammar: Disambiguator, numbers: range) -> None:
        super().__init__(grammar, numbers)
        self._grammar, self._first = grammar, numbers.start

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        first, log = self._first, Log()
        output = self._grammar.run(stream, lambda index: switches.is_on(first + index), log)
        return Outcome(output, [first + firing.rule for firing in log.firings], log)

    def origins(self, before: Stream, outcome: Outcome) -> Sequence[int]:
        log: Log = outcome.notes
        return log.units

    def rules_applied(self, outcome: Outcome) -> dict[int, tuple[RuleNumber, ...]]:
        applied: dict[int, tuple[RuleNumber, ...]] = {}
        for rule, unit in dict.fromkeys(firing[:2] for firing in outcome.notes.firings):
            applied[unit] = (*applied.get(unit, ()), self._first + rule)
        return applied

    def rejected(self, before: Stream, outcome: Outcome) -> Iterator[Rejected]:
        log: Log = outcome.notes
        grammar = self._grammar
        for rule, unit, earlier, later in log.firings:
            if (
                earlier
                and unit != ADDED
                and grammar.indexed.grammar.rules[rule].action in _REJECTING
            ):
                kept = grammar.analyses(later) if later else []
                gone = (analysis for analysis in grammar.analyses(earlier) if analysis not in kept)
                yield from ((unit, unescape(analysis), self._first + rule) for analysis in gone)
        if grammar.options.first_only:
            for unit, cohort in zip(log.units, log.cohorts, strict=True):
                others = grammar.analyses(cohort)[1:] if unit != ADDED else []
                yield from ((unit, unescape(analysis), None) for analysis in others)

    def words(self, before: Stream, outcome: Outcome) -> Stream | None:
        log: Log = outcome.notes
        return log.stream if self._grammar.options.as_text else None
