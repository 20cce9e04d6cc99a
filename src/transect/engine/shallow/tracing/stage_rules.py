"""One stage with its rules: what its traced form is made from."""

from collections.abc import Sequence
from functools import cached_property

from transect.engine.rules import RuleNumber
from transect.engine.shallow.automaton import Automaton
from transect.engine.shallow.builders import Setup
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.pipeline import NamedStage
from transect.engine.shallow.sources.loader import SourceLoader
from transect.engine.shallow.stage_table import stage_kind
from transect.engine.shallow.stream import Stage
from transect.engine.shallow.tracing.catalogue import EntryFile, RuleFile
from transect.engine.shallow.tracing.paths import SwitchedDictionary


class StageRules:
    def __init__(self, stage: NamedStage, loader: SourceLoader) -> None:
        self.name, self.command, self.plain = stage
        self.loader = loader
        self.kind = stage_kind(stage.command)
        self.path = stage.command.files[0] if stage.command.files else ""
        self.source = loader.source(self.path)
        """None where the stage runs from its compiled file."""
        self.file: RuleFile | None = None
        self.numbers = range(0)
        """Those of the file's rules among all the pair's."""
        self.bilingual: StageRules | None = None
        """The pair's bilingual look-up, to which an analyser may be trimmed."""

    @cached_property
    def written(self) -> Sequence[RuleNumber]:
        """For each compiled rule, or each chain of a dictionary, the rule that it comes from."""
        return [self.numbers[index] for index in self.file.indexes()] if self.file else ()

    def entries(self, kind: str) -> EntryFile | None:
        """The entries of the stage's dictionary, if they count as rules."""
        if not self.source or (kind == "monolingual" and not self.loader.monolingual):
            return None
        table = self.loader.automaton(self.path).table
        return EntryFile(self.source.document, self.name, kind, table)

    @cached_property
    def dictionary(self) -> SwitchedDictionary:
        return SwitchedDictionary(self.loader.automaton(self.path), self.numbers, self.written)

    def stage_over(self, automaton: Automaton, marks: bool = False) -> Stage:
        """The plain stage, with another dictionary."""
        assert self.kind
        return self.kind.build(Setup(self.command, _Given(automaton), marks))


class _Given(Loader):
    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton

    def dictionary(self, path: str) -> Automaton:
        return self._automaton
