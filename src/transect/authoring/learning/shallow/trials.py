"""Load draft pairs, and translate a text with candidate entries or rules switched on or off."""

import gc
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple, cast

from transect.authoring.dictionaries.units import parse_unit
from transect.authoring.learning.shallow.additions import LEARNED, Additions, NewWord
from transect.authoring.learning.shallow.entries import word_key
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.authoring.learning.shallow.morphology import first_unit
from transect.authoring.learning.shallow.observation import streams_before
from transect.authoring.learning.shallow.readings import last_grammar
from transect.engine.rules import RuleNumber, Trace
from transect.engine.shallow.grammar.stage import Disambiguator, Log
from transect.engine.shallow.loader import Loader
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.modes import Mode
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.pipeline import NamedStage
from transect.engine.shallow.plaintext import deformat, protect, reformat
from transect.engine.shallow.sources.loader import SourceLoader
from transect.engine.shallow.stream import Stream, readings, units_in
from transect.engine.shallow.tracing.switches import Switches
from transect.engine.shallow.transducer import forget_paths
from transect.parallel import batched

_FEWEST_SEGMENTS_FORESEEN = 30
_SEGMENTS_AT_ONCE = 1_000
_WORDS_AT_ONCE = 700

_Built = dict[tuple[str, bool], tuple[object, NamedStage]]
"""By its file's name and its marks, the latest stage, with the contents that it was built from."""


class Version(NamedTuple):
    """A pair with some additions."""

    mode: Mode
    loader: SourceLoader
    files: Mapping[str, str]
    """For a field of `Additions`, the name of the file that has its latest rules."""


class Draft(ShallowPair):
    """Takes over the stages that earlier drafts built from the same contents, warm as they are."""

    def __init__(self, version: Version, additions: Additions, built: _Built) -> None:
        super().__init__(version.mode, version.loader)
        self.files, self._sources, self._built = version.files, version.loader, built
        # A further translation of a known word leaves a trimmed analyser as it is.
        self._vocabulary = [word.source for word in additions.words]
        self.replaces_a_dictionary = False
        for index, command in enumerate(self.mode.commands):
            for key in ((Path(name).name, m) for name in command.files[:1] for m in (False, True)):
                if key in built and built[key][0] != self._contents(index):
                    forget_paths(built.pop(key)[1].run)  # before its successor is built
                    self.replaces_a_dictionary |= command.program == "lt-proc"

    def _stage(self, index: int, marks: bool = False) -> NamedStage:
        command = self.mode.commands[index]
        if not command.files:
            return super()._stage(index, marks)
        key = Path(command.files[0]).name, marks and command.depends_on_marks
        contents = self._contents(index)
        if key not in self._built or self._built[key][0] != contents:
            self._built[key] = contents, super()._stage(index, marks)
            for each in self.mode.commands:
                if each.files and (source := self._sources.source(each.files[0])):
                    source.document.forget_text()
            release_freed_memory()
        return self._built[key][1]._replace(name=self.stage_names[index], command=command)

    def run(
        self, streams: Iterable[Stream], marks: bool = False, span: slice = slice(None)
    ) -> list[Stream]:
        """A dictionary's paths take hundreds of MB, and trials need only what each word gave."""
        streams = list(streams)
        for index in range(len(self.stage_names))[span]:
            stage, step = self._stage(index, marks).run, slice(index, index + 1)
            if len(streams) < _FEWEST_SEGMENTS_FORESEEN or not hasattr(stage, "forget_paths"):
                streams = super().run(streams, marks, step)
                continue
            batches, streams = batched(streams, _SEGMENTS_AT_ONCE), []
            for batch in batches:
                # In alphabetical order, words need few of the paths that were forgotten.
                for words in batched(_words_in(batch, is_text=index == 0), _WORDS_AT_ONCE):
                    super().run(words, marks, step)
                    forget_paths(stage)
                streams += super().run(batch, marks, step)
                forget_paths(stage)
        return streams

    def forget_paths(self) -> None:
        for _, stage in self._built.values():
            forget_paths(stage.run)

    def _contents(self, index: int) -> object:
        name = Path(self.mode.commands[index].files[0]).name
        source = self._sources.source(name) or self._sources.supplements.get(name)
        return source and (source.document.content, source.trimmed and self._vocabulary)


def _words_in(streams: Sequence[Stream], is_text: bool) -> list[Stream]:
    """Each as a stream of its own."""
    if is_text:
        words = {word for stream in streams for word in reformat(stream).split()}
        return [[protect(word)] for word in sorted(words)]
    return [["", unit, ""] for unit in sorted(set(units_in(streams)))]


class Drafts:
    """Opens one version of a pair after another, each reusing what the last one built."""

    def __init__(self, version_with: Callable[[Additions], Version], original: Loader) -> None:
        self._version_with = version_with
        self._built: _Built = {}
        self._last = original if isinstance(original, SourceLoader) else None

    def of(self, additions: Additions) -> Draft:
        version = self._version_with(additions)
        if self._last:
            version.loader.take_over(self._last)
        self._last = version.loader
        draft = Draft(version, additions, self._built)
        if draft.replaces_a_dictionary:
            gc.collect()  # stages refer to themselves
            release_freed_memory()
        return draft

    def clear(self) -> None:
        for _, stage in self._built.values():
            forget_paths(stage.run)
        self._built.clear()
        self._last = None


class GrammarTrial:
    """Tracing the whole pair would trace its analyser too, which takes hundreds of MB."""

    def __init__(self, pair: ShallowPair, segments: Sequence[str], outputs: Sequence[str]) -> None:
        """`outputs` are those of the first segments, without the rules on trial."""
        self._arguments, self._outputs = (pair, segments, outputs), outputs
        place = cast(int, last_grammar(pair))
        self._streams = streams_before(pair, segments, place)
        grammar, *self._later = (stage.run for stage in pair.stages(True, slice(place, None)))
        self._grammar = cast(Disambiguator, grammar)
        places = self._grammar.indexed.grammar.places
        self.learned = [number for number, each in enumerate(places) if LEARNED in each.text]

    def __reduce__(self) -> tuple[Any, ...]:
        return GrammarTrial, self._arguments

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        switches = Switches(off)
        stream = self._grammar.run(self._streams[segment], switches.is_on, Log())
        consulted = switches.consulted().intersection(self.learned)
        if not consulted and segment < len(self._outputs):
            return Trace(self._outputs[segment], consulted, (), ())
        for stage in self._later:
            stream = stage(stream)
        return Trace(reformat(stream), consulted, (), ())


class EntryTrial:
    """A new word may have three entries, which only make sense switched together."""

    def __init__(
        self,
        pair: ShallowPair,
        segments: Sequence[str],
        words: Sequence[NewWord],
        outputs: Sequence[str],
    ) -> None:
        """`outputs` are those of the first segments, without the new words."""
        self._arguments = pair, segments, words, outputs
        self._outputs = outputs
        self._segments, self._words = segments, words
        self._numbers = {word_key(word.source): number for number, word in enumerate(words)}
        self._stages = pair.stages(marks=True)
        beginnings = {_beginning(word) for word in words}
        self._reached = {
            number
            for number, text in enumerate(map(str.lower, segments))
            if number >= len(outputs) or any(map(text.__contains__, beginnings))
        }
        # All at once, which leaves little in memory.
        streams_before(pair, [segments[n] for n in self._reached], 1)
        self._owners: Memo[str, list[RuleNumber | None]] = Memo(self._find_owners, 200_000)

    def __reduce__(self) -> tuple[Any, ...]:
        return EntryTrial, self._arguments

    def _find_owners(self, unit: str) -> list[RuleNumber | None]:
        return [self._numbers.get(word_key(first_unit[each])) for each in readings(unit)[1:]]

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        if segment not in self._reached:
            return Trace(self._outputs[segment], frozenset(), (), ())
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
        if not consulted and segment < len(self._outputs):
            return Trace(self._outputs[segment], frozenset(), (), ())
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


def _beginning(word: NewWord) -> str:
    """What all its forms have in them."""
    lemma = word.source.lemma.partition("#")[0]
    return (word.analysed.stem if word.analysed else lemma[: len(lemma) // 2]).lower()
