"""A semantic-transfer pair as an `Engine` and a `Lexicon`."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from pathlib import Path

from transect.corpus.text import PathLike
from transect.engine.collection import collection_paused, collection_skipped
from transect.engine.rules import Analysis, Rule, RuleNumber
from transect.engine.semantic.folders import read_folder
from transect.engine.semantic.glossary import read_glossary
from transect.engine.semantic.placeholders import parse_around_placeholders
from transect.engine.semantic.rulebase import RuleBase
from transect.engine.semantic.rulefiles import read_rule_file
from transect.engine.semantic.soundness import require_sound_pair
from transect.engine.semantic.statements import LEVELS, word_key
from transect.engine.semantic.translator import ParsedText, Translator
from transect.language.parser import Parser
from transect.language.parser_labels import parser_labels
from transect.language.syntax import ROOT, Parse
from transect.parallel import batched
from transect.progress import progress

_SEGMENTS_AT_ONCE = 256


class SemanticPair:
    def __init__(
        self,
        folder: PathLike,
        *,
        glossary: PathLike | None = None,
        parser: str | None = None,
    ) -> None:
        self.folder = read_folder(Path(folder))
        self.name = self.folder.path.resolve().name
        self.languages = self.folder.languages
        self._model = parser or self.folder.parser
        self._lemmas: dict[str, str] = {}
        base = RuleBase(parser_labels(self._model))
        with collection_skipped():
            for path in self.folder.files:
                base.add(path, read_rule_file(path))
            if glossary is not None:
                base.add(Path(glossary), read_glossary(glossary, self.languages))
            require_sound_pair(base, self.folder.path)
            self.translator = Translator(base, self.folder.spaces)

    def __getstate__(self) -> dict[str, object]:
        """A worker finds its own copy of the parser's model."""
        return {name: value for name, value in vars(self).items() if name != "parser"}

    @cached_property
    def rules(self) -> Sequence[Rule]:
        with collection_skipped():
            return self.translator.base.describe()

    @cached_property
    def parser(self) -> Parser:
        return Parser(self._model)

    @property
    def lexicon(self) -> "SemanticPair":
        return self

    def translate(
        self, segments: Sequence[str], off: Set[RuleNumber] = frozenset(), marks: bool = False
    ) -> list[str]:
        return self.translate_parsed(self._parse(segments), off, marks)

    def translate_parsed(
        self, parses: Iterable[Parse], off: Set[RuleNumber] = frozenset(), marks: bool = False
    ) -> list[str]:
        outputs = []
        for batch in batched(parses, _SEGMENTS_AT_ONCE):
            with collection_paused():  # trees die young, but would set off passes over the parser
                outputs += [self.translator.translate(parse, off, marks) for parse in batch]
        return outputs

    def prepare(
        self, segments: Sequence[str], switched: Set[RuleNumber] | None = None
    ) -> ParsedText:
        parses = []
        with progress("Parsing", len(segments)) as advance:
            for parse in self._parse(segments):
                parses.append(parse)
                advance(1)
        return ParsedText(self.translator, parses)

    def stage_outputs(self, segment: str) -> list[tuple[str, str]]:
        """The parse, the rules that apply at each level, and the translation."""
        (parse,) = self._parse([segment])
        words = (
            f"{token.form}<{token.pos}><{token.relation}>"
            + ("" if token.head == ROOT else f"→{sentence[token.head].form}")
            for sentence in parse
            for token in sentence
        )
        trace = ParsedText(self.translator, [parse]).trace(0)
        applied = [self.rules[number] for number in sorted(trace.applied)]
        levels = [(n, "\n".join(r.text for r in applied if r.stage == n)) for n in LEVELS]
        return [("parsing", "  ".join(words)), *levels, ("generation", trace.output)]

    def take_over(self, other: object) -> None:
        if isinstance(other, SemanticPair) and other._model == self._model:
            self.parser = other.parser

    def _parse(self, segments: Sequence[str]) -> Iterator[Parse]:
        for batch in batched(segments, _SEGMENTS_AT_ONCE):
            yield from parse_around_placeholders(self.parser, batch)

    def analyse(self, word: str) -> Sequence[Analysis]:
        if not word.strip():
            return []
        key = word_key(word)
        stems = [stem for stem, _ in self.translator.analyser.dictionary.stems(key)]
        return self._entries([key]) or self._entries(stems) or self._entries([self._lemma(word)])

    def knows(self, word: str) -> bool:
        return bool(self.analyse(word))

    def _entries(self, keys: Sequence[str]) -> list[Analysis]:
        analyser = self.translator.analyser
        found = (
            Analysis(key, (entry.pos or "X",))
            for key in keys
            for dictionary in (analyser.glossary, analyser.dictionary)
            for entry in dictionary.entries(key)
            if entry.action.head is not None
        )
        return list(dict.fromkeys(found))

    def _lemma(self, word: str) -> str:
        """Irregular forms, such as "went", are known only to the parser."""
        if word not in self._lemmas:
            tokens = [token for sentence in self.parser.parse([word])[0] for token in sentence]
            self._lemmas[word] = word_key(tokens[0].lemma if len(tokens) == 1 else word)
        return self._lemmas[word]
