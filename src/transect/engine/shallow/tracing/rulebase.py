"""A pair's rules, numbered, and its stages in the form that can switch them."""

from collections.abc import Mapping, Set
from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from transect.engine.rules import UnlistedRules
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.pipeline import NamedStage
from transect.engine.shallow.sources.loader import SourceLoader
from transect.engine.shallow.tracing.catalogue import Catalogue, RuleFile
from transect.engine.shallow.tracing.choosing import TracedChooser
from transect.engine.shallow.tracing.lookup import TracedGeneration
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.traced_stage import TracedStage


class RuleBase:
    """Transfer rules are always there, since even a compiled pair keeps them as XML."""

    def __init__(
        self, stages: list[NamedStage], loader: Loader, known: Mapping[str, RuleFile]
    ) -> None:
        """`known` has the rule files, by stage, that need not be read again."""
        self.loader = loader if isinstance(loader, SourceLoader) else SourceLoader({})
        self._stages = [StageRules(stage, self.loader) for stage in stages]
        self.rules = Catalogue()
        bilingual = next((stage for stage in self._stages if stage.name == "bilingual"), None)
        for stage in self._stages:
            stage.bilingual = bilingual
            if stage.kind:
                stage.file = known.get(stage.name) or self._form(stage).rule_file(stage)
        # Monolingual entries come last, so that the other rules have one number with or without.
        files = [(stage, stage.file) for stage in self._stages if stage.file]
        for stage, file in sorted(files, key=lambda each: each[1].kind == "monolingual"):
            stage.numbers = self.rules.add(file)

    def traced(self, plain: list[NamedStage], marks: bool) -> list[TracedStage]:
        """The traced forms of the pair's stages, which were built with or without `marks`."""
        stages: list[TracedStage] = []
        for rules, stage in zip(self._stages, plain, strict=True):
            traced = self._form(rules).of(rules, stage.run, marks)
            traced.name = stage.name
            if stages and stage.command.program in stages[-1].chosen_by:
                stages[-1].choosers.append(traced)
            else:
                stages.append(traced)
        return stages

    def files_for(self, loader: SourceLoader, same: Set[str]) -> dict[str, RuleFile]:
        """Those that also serve a loader in which these sources are the `same`."""
        return {
            stage.name: stage.file
            for stage in self._stages
            if stage.file and stage.path in same and loader.monolingual == self.loader.monolingual
            if (source := loader.source(stage.path))
            and source.document.path == stage.file.document.path
        }

    def numbers_of(self, stage: str) -> range:
        """Those of the stage's rules, in the order of its file."""
        return next(each.numbers for each in self._stages if each.name == stage)

    def unlisted(self) -> list[UnlistedRules]:
        """A tagger has a model in place of rules, and some anaphora files define no anaphor."""
        found = []
        for stage in self._stages:
            program = stage.command.program
            if stage.file or not stage.path or program == "apertium-tagger":
                continue
            if not stage.kind:
                found.append(UnlistedRules(Path(stage.path).name, f"run by {program}"))
            elif stage.source and program == "lt-proc":
                found.append(
                    UnlistedRules(
                        stage.source.document.path.name, "monolingual entries, not asked for"
                    )
                )
            elif stage.kind.name != "anaphora":
                found.append(UnlistedRules(Path(stage.path).name, "compiled, with no source given"))
        return list(dict.fromkeys(found))

    def _form(self, stage: StageRules) -> type[TracedStage]:
        if stage is self._stages[0]:
            name = "analysis:TracedAnalysis"  # whichever program it is
        elif stage.kind:
            name = stage.kind.traced
        else:
            if stage.command.program in ("cg-proc", "apertium-tagger"):
                return TracedChooser
            generates = stage.command.depends_on_marks and stage.command.program.startswith("hfst")
            return TracedGeneration if generates else TracedStage
        return cast(type[TracedStage], resolve_name(f"{__package__}.{name}"))
