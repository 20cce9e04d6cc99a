"""Load draft pairs, and translate a text with candidate entries switched on or off."""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any

from transect.authoring.dictionaries.units import parse_unit
from transect.authoring.learning.shallow.additions import NewWord
from transect.authoring.learning.shallow.entries import word_key
from transect.authoring.learning.shallow.morphology import first_unit
from transect.engine.rules import RuleNumber, Trace
from transect.engine.shallow.installed import mode_in_folder
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.pipeline import NamedStage
from transect.engine.shallow.plaintext import deformat, reformat
from transect.engine.shallow.sources.plan import plan_sources
from transect.engine.shallow.stream import Stream, readings

Built = dict[str, tuple[object, NamedStage]]
"""By the name of its file, the latest stage, with the contents that it was built from."""


class Draft(ShallowPair):
    """Takes over the stages that earlier drafts built from the same contents, warm as they are."""

    def __init__(self, folder: Path, built: Built) -> None:
        mode, self._sources = plan_sources(mode_in_folder(folder, None), [folder])
        super().__init__(mode, self._sources)
        self._built = built

    def _stage(self, index: int, marks: bool = False) -> NamedStage:
        command = self.mode.commands[index]
        if not command.files or marks:
            return super()._stage(index, marks)
        name, contents = Path(command.files[0]).name, self._contents(index)
        if name not in self._built or self._built[name][0] != contents:
            self._built[name] = contents, super()._stage(index)
        return self._built[name][1]._replace(name=self.stage_names[index], command=command)

    def _contents(self, index: int) -> object:
        name = Path(self.mode.commands[index].files[0]).name
        source = self._sources.source(name) or self._sources.supplements.get(name)
        if source and source.trimmed:
            return source.document.content, self._contents(self.stage_names.index("bilingual"))
        return source and source.document.content


class EntryTrial:
    """A new word may have three entries, which only make sense switched together."""

    def __init__(
        self, pair: ShallowPair, segments: Sequence[str], words: Sequence[NewWord]
    ) -> None:
        self._arguments = pair, segments, words
        self._segments, self._words = segments, words
        self._numbers = {word_key(word.source): number for number, word in enumerate(words)}
        self._stages = pair.stages()
        self._owners: Memo[str, list[RuleNumber | None]] = Memo(self._find_owners, 200_000)

    def __reduce__(self) -> tuple[Any, ...]:
        return EntryTrial, self._arguments

    def _find_owners(self, unit: str) -> list[RuleNumber | None]:
        return [self._numbers.get(word_key(first_unit[each])) for each in readings(unit)[1:]]

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        analyser, *later = self._stages
        stream = analyser.run(deformat(self._segments[segment])).copy()
        consulted: set[RuleNumber] = set()
        for place in range(1, len(stream), 2):
            owners = self._owners[stream[place]]
            if own := {number for number in owners if number is not None}:
                consulted |= own
                hidden = {n for n in own if n in off and self._words[n].was_unknown}
                form, *analyses = readings(stream[place])
                kept = [a for a, owner in zip(analyses, owners, strict=True) if owner not in hidden]
                stream[place] = "/".join([form, *(kept or [f"*{form}"])])
        for stage in later:
            stream = stage.run(stream)
            if stage.name == "bilingual" and consulted:
                stream = self._untranslated(stream, {n for n in consulted if n in off})
        return Trace(reformat(stream), frozenset(consulted), (), ())

    def _untranslated(self, stream: Stream, off: Set[RuleNumber]) -> Stream:
        stream = stream.copy()
        for place in range(1, len(stream), 2):
            source = readings(stream[place])[0]
            if self._numbers.get(word_key(parse_unit(source))) in off:
                stream[place] = f"{source}/@{source}"
        return stream
