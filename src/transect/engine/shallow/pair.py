"""A shallow-transfer pair as an `Engine` and a `Lexicon`."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.corpus.text import normalise
from transect.engine.collection import collection_paused
from transect.engine.rules import Analysis, PreparedText, Rule, RuleNumber, UnlistedRules
from transect.engine.shallow.automaton import UnsoundFileError
from transect.engine.shallow.lexicon import ShallowLexicon
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.modes import Command, Mode
from transect.engine.shallow.pickling import PackedMode, pack_mode, unpack_files, unpacked_mode
from transect.engine.shallow.pipeline import NamedStage, build_stage
from transect.engine.shallow.plaintext import deformat, reformat
from transect.engine.shallow.stage_table import stage_names
from transect.engine.shallow.stream import Stream, write_stream
from transect.errors import InputError, TransectError
from transect.language.codes import LanguagePair
from transect.parallel import batched

if TYPE_CHECKING:
    from transect.engine.shallow.tracing.catalogue import RuleFile
    from transect.engine.shallow.tracing.rulebase import RuleBase
    from transect.engine.shallow.tracing.traced_stage import TracedStage

_SEGMENTS_AT_ONCE = 2_500
_DIRECTION = re.compile(r"([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?)(?:-.*)?")


class ShallowPair:
    """Runs a mode's compiled files. Each stage is loaded when it is first needed."""

    def __init__(self, mode: Mode, loader: Loader | None = None) -> None:
        self.mode = mode
        self.loader = loader or Loader()
        self.name = mode.name
        named = _DIRECTION.fullmatch(mode.name)
        self.languages = LanguagePair(*named.groups()) if named else None
        self.stage_names = stage_names(mode)
        self._stages: dict[tuple[int, bool], NamedStage] = {}
        self._traced: dict[bool, list[TracedStage]] = {}
        self._rule_files: dict[str, RuleFile] = {}
        self._one_at_a_time = threading.Lock()  # the stages' tables grow as they are used

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle carries the files' contents, since a worker may be on another machine."""
        return _unpack_pair, (pack_mode(self.mode), self.loader)

    def stage_file(self, stage: str) -> str:
        """The file that the mode names for a stage."""
        return self.mode.commands[self.stage_names.index(stage)].files[0]

    def stages(self, marks: bool = False, span: slice = slice(None)) -> list[NamedStage]:
        indices = range(len(self.mode.commands))[span]
        return [self._stage(index, marks) for index in indices]

    def _stage(self, index: int, marks: bool = False) -> NamedStage:
        key = (index, marks and self.mode.commands[index].depends_on_marks)
        if key not in self._stages:
            with _naming_file(self.mode.commands[index]):
                self._stages[key] = build_stage(self.mode, index, self.loader, marks)
        return self._stages[key]

    def take_over(self, other: object) -> None:
        from transect.engine.shallow.sources.loader import SourceLoader

        if not (
            isinstance(other, ShallowPair)
            and isinstance(other.loader, SourceLoader)
            and isinstance(self.loader, SourceLoader)
        ):
            return
        same = self.loader.take_over(other.loader)
        own = list(zip(self.stage_names, self.mode.commands, strict=True))
        if "rule_base" in vars(other) and self.mode.commands == other.mode.commands:
            self._rule_files = other.rule_base.files_for(self.loader, same)
        same = self.loader.loading_alike(same)
        for (index, marks), stage in other._stages.items():
            # A grammar may include other files, so its own does not say that it is unchanged.
            is_same = same.intersection(stage.command.files) and stage.command.program != "cg-proc"
            if is_same and own[index : index + 1] == [(stage.name, stage.command)]:
                self._stages[index, marks] = stage

    def stage_outputs(self, segment: str) -> list[tuple[str, str]]:
        outputs, streams = [], [deformat(normalise(segment))]
        for index, name in enumerate(self.stage_names):
            streams = self.run(streams, True, slice(index, index + 1))
            outputs.append((name, write_stream(streams[0]).removesuffix("[\n]")))
        return outputs

    def require_preferences(self, names: Sequence[str]) -> None:
        """A preference that no grammar tests would do nothing, and is likely a slip."""
        places = [n for n, c in enumerate(self.mode.commands) if names and c.program == "cg-proc"]
        tested = [getattr(self._stage(place).run, "variables", None) for place in places]
        if None in tested:  # an installed program does not say
            return
        known = sorted({name for each in tested for name in each or ()})
        for name in names:
            if name.strip().partition("=")[0] not in known:
                offer = f"It has: {', '.join(known)}." if known else "It has none."
                raise TransectError(f"{self.name} has no preference {name!r}. {offer}")

    def run(
        self, streams: Iterable[Stream], marks: bool = False, span: slice = slice(None)
    ) -> list[Stream]:
        """Each stage takes all the segments in turn, which keeps its tables in the CPU's cache."""
        results: list[Stream] = []
        with self._one_at_a_time, collection_paused():
            stages = self.stages(marks, span)
            for batch in batched(streams, _SEGMENTS_AT_ONCE):
                for stage in stages:
                    with _naming_file(stage.command):
                        batch = stage.run_all(batch)
                results += batch
        return results

    def translate(
        self, segments: Sequence[str], off: Set[RuleNumber] = frozenset(), marks: bool = False
    ) -> list[str]:
        if isinstance(segments, str):
            raise TransectError("give a list of segments, or call transect.translate(pair, text).")
        if off:
            from transect.engine.shallow.tracing.text import TracedText

            text = TracedText(self, segments, off, marks)
            return [text.trace(n, off, words=False).output for n in range(len(segments))]
        streams = (deformat(normalise(segment)) for segment in segments)
        return list(map(reformat, self.run(streams, marks)))

    @cached_property
    def rule_base(self) -> "RuleBase":
        from transect.engine.shallow.tracing.rulebase import RuleBase

        return RuleBase(self.stages(), self.loader, self._rule_files)

    def traced_stages(self, marks: bool = False) -> "list[TracedStage]":
        if marks not in self._traced:
            self._traced[marks] = self.rule_base.traced(self.stages(marks), marks)
        return self._traced[marks]

    @property
    def rules(self) -> Sequence[Rule]:
        return self.rule_base.rules

    def unlisted_rules(self) -> Sequence[UnlistedRules]:
        return self.rule_base.unlisted()

    def unread_files(self) -> Mapping[Path, Path | None]:
        return self.rule_base.loader.unread.built_from

    def prepare(
        self, segments: Sequence[str], switched: Set[RuleNumber] | None = None
    ) -> PreparedText:
        from transect.engine.shallow.tracing.text import TracedText

        return TracedText(self, segments, switched)

    @cached_property
    def lexicon(self) -> ShallowLexicon:
        names = self.stage_names
        if not names:
            raise TransectError(f"{self.name} has no analyser.")
        bilingual = self._stage(names.index("bilingual")).run if "bilingual" in names else None
        before = [self._stage(names.index("pretransfer")).run] if "pretransfer" in names else []
        return ShallowLexicon(self._stage(0).run, bilingual, before)

    def analyse(self, word: str) -> Sequence[Analysis]:
        return self.lexicon.analyse(word)

    def knows(self, word: str) -> bool:
        return self.lexicon.knows(word)


@contextmanager
def _naming_file(command: Command) -> Iterator[None]:
    try:
        yield
    except UnsoundFileError as error:
        raise InputError(command.files[0], str(error)) from None


def _unpack_pair(packed: PackedMode, loader: Loader) -> ShallowPair:
    mode, contents = packed
    return ShallowPair(unpacked_mode(unpack_files(contents), mode), loader)
