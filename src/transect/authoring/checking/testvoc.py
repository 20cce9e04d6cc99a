"""Testvoc: send the analyser's words through the pair, and find those that do not generate."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, cast

from transect.authoring.checking.agreement import Bilingual
from transect.authoring.dictionaries.patterns import example
from transect.authoring.dictionaries.units import (
    PATTERN_MARK,
    Unit,
    parse_unit,
    plain_text,
    spell_tags,
)
from transect.authoring.dictionaries.vocabulary import Lexeme, Vocabulary
from transect.engine.shallow.backwards import Backwards
from transect.engine.shallow.generation import Generator
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import Stream, escape, readings, symbols
from transect.parallel import batched
from transect.progress import progress

_FORMS_AT_ONCE = 2500
_FORMS_TO_CONFIRM = 6
_SPELLINGS_TO_CONFIRM = 2
_WORDS_FOR_AN_INPUT = 20
_STOP = ".<sent>"
_MOST_ENDINGS_READ = 300
_MOST_JOINED_FORMS = 20


class Failure(NamedTuple):
    written: str
    """The unit that the generator has no form for."""
    words: list[Unit]
    """The parts of the source word's analysis."""
    text: str | None
    """An input that makes the whole pair write that unit, if one was found."""


class GenerationTest:
    """Which units reach a pair's generator and have no form, or else `several`."""

    def __init__(self, pair: ShallowPair, several: bool = False) -> None:
        self.pair, self.end = pair, pair.stage_names.index("generation")
        generate = cast(Generator, pair.stages(True, slice(self.end, self.end + 1))[0].run).generate
        self._fails: Memo[str, bool] = Memo(
            lambda unit: (
                len(readings(generate(unit))) > 1 if several else generate(unit).startswith("#")
            )
        )

    def failures(self, streams: Iterable[Stream], start: int) -> list[list[str]]:
        """For each stream, which is ready for the stage at `start`."""
        written = self.pair.run(streams, True, slice(start, self.end))
        return [[unit for unit in stream[1::2] if self._fails[unit]] for stream in written]


class _Word(NamedTuple):
    lemma: str
    endings: Sequence[str]
    """What follows the lemma in each analysis, as `<n><sg>` or `<n>+a<det><pl>`."""


_Failing = dict[str, list[tuple[str, str]]]
"""By the lemma that fails: each of a word's endings, with the unit written for it."""


class Testvoc:
    def __init__(self, test: GenerationTest, analyser: Vocabulary, bilingual: Bilingual) -> None:
        self._test, self._pair, self._bilingual = test, test.pair, bilingual
        self._lexemes = [each for each in analyser.lexemes() if bilingual.of_lemma(each.lemma)]
        names = self._pair.stage_names
        self._look_up = names.index("bilingual")
        self._first = names.index("pretransfer") if "pretransfer" in names else self._look_up
        path, loader = self._pair.mode.commands[0].files[0], self._pair.rule_base.loader
        # Untrimmed, so that the words of one paradigm share its states.
        read = loader.automaton if loader.source(path) else loader.dictionary
        self._analyser = Backwards(read(path))
        self._endings: dict[int, list[str]] = {}
        self._failures_of: Memo[Lexeme, _Failing] = Memo(
            lambda word: self._failing([_Word(word.lemma, self._endings_of(word))])[0]
        )
        self.forms_tried = 0
        self.doubtful_lines = {
            link.entry.line for link in bilingual.links if PATTERN_MARK in link.source.lemma
        }
        """The entries that are not shown to be sound: patterns, and those with a failing part."""

    def run(self, kind_of: Callable[[Lexeme], Hashable]) -> Iterator[Failure]:
        """One word of each kind is tried in all its forms, and the others where that one fails."""
        kinds: dict[Hashable, list[Lexeme]] = defaultdict(list)
        for lexeme in self._lexemes:
            kinds[kind_of(lexeme)].append(lexeme)
        words = [_Word(each[0].lemma, self._endings_of(each[0])) for each in kinds.values()]
        failing = self._failing(words)
        suspects: list[_Word] = []
        for (first, *others), failed in zip(kinds.values(), failing, strict=True):
            own = [failed[lemma] for lemma in self._translations(first.lemma) if lemma in failed]
            endings = list(dict.fromkeys(ending for each in own for ending, _ in _spread(each)))
            suspects += (_Word(other.lemma, endings) for other in others if endings)
        confirmed: set[str] = set()
        for word, failed in zip(words + suspects, failing + self._failing(suspects), strict=True):
            # One input is enough for a word that the rules write.
            for lemma in sorted(failed.keys() - (confirmed - self._translations(word.lemma))):
                if failure := self._confirmed(word.lemma, failed[lemma]):
                    confirmed.update([lemma] if failure.text else ())
                    yield failure

    def input_for(self, lemmas: Iterable[str], tags: str) -> str | None:
        """A text in which one of these target words fails with these tags."""
        heads = dict.fromkeys(map(_head, sorted(lemmas)))
        sources = ((head, word) for head in heads for word in self._by_translation.get(head, ()))
        for head, word in islice(sources, _WORDS_FOR_AN_INPUT):
            failing = [each for each in self._failures_of[word].get(head, ()) if tags in each[1]]
            if (failure := self._confirmed(word.lemma, failing)) and failure.text:
                return failure.text
        return None

    @cached_property
    def _by_translation(self) -> dict[str, list[Lexeme]]:
        found = defaultdict(list)
        for word in self._lexemes:
            for head in self._translations(word.lemma):
                found[head].append(word)
        return found

    def kind_in(self, generator: Vocabulary, named: Container[str]) -> Callable[[Lexeme], Hashable]:
        """Words are alike if they inflect alike on both sides, and no rule names their lemmas."""
        numbers: dict[Hashable, int] = {}

        def inflection(target: Unit) -> int:
            return numbers.setdefault(generator.forms(target.lemma, target.pos), len(numbers))

        def kind_of(word: Lexeme) -> Hashable:
            links = self._bilingual.of_lemma(word.lemma)
            lemmas = (word.lemma, *(link.target.lemma for link in links))
            sides = frozenset(
                (source.tags, target.tags, "#" in target.lemma, inflection(target))
                for source, target, _ in links
                if source.pos in ("", word.pos)
            )
            return id(word.forms), sides, *(h for h in map(_head, lemmas) if h in named)

        return kind_of

    def _translations(self, lemma: str) -> set[str]:
        return {_head(link.target.lemma) for link in self._bilingual.of_lemma(lemma)}

    def _endings_of(self, word: Lexeme) -> list[str]:
        """All its own forms, and the shortest that join further words to it."""
        if id(word.forms) not in self._endings:
            start = [*_spelling(word.lemma).partition("#")[0], f"<{word.pos}>"]
            found = islice(self._analyser.endings(start), _MOST_ENDINGS_READ)
            joined = dict.fromkeys(start[-1] + e.partition("#")[0] for e in found if "+" in e)
            endings = (*map(spell_tags, word.forms), *islice(joined, _MOST_JOINED_FORMS))
            self._endings[id(word.forms)] = [each for each in endings if "<compound-" not in each]
        return self._endings[id(word.forms)]

    def _failing(self, words: Sequence[_Word]) -> list[_Failing]:
        found: list[_Failing] = [{} for _ in words]
        lemmas = [escape(_spelling(word.lemma)) for word in words]
        forms = ((n, ending) for n, word in enumerate(words) for ending in word.endings)
        with progress("Testing the vocabulary", sum(len(w.endings) for w in words)) as advance:
            for batch in batched(forms, _FORMS_AT_ONCE):
                streams = (["", lemmas[n] + ending, "", _STOP, ""] for n, ending in batch)
                looked_up = self._pair.run(streams, True, slice(self._first, self._look_up + 1))
                tried = [
                    (origin, each)
                    for origin, stream in zip(batch, looked_up, strict=True)
                    for each in _with_each_translation(stream)
                ]
                failures = self._test.failures((each for _, each in tried), self._look_up + 1)
                for ((number, ending), _), units in zip(tried, failures, strict=True):
                    for unit in units:
                        found[number].setdefault(_head(unit), []).append((ending, unit))
                self.forms_tried += len(batch)
                advance(len(batch))
        return found

    def _confirmed(self, lemma: str, failures: Sequence[tuple[str, str]]) -> Failure | None:
        """None if what fails is only ever a part of a word."""
        head, mark, queue = _spelling(lemma).partition("#")
        unconfirmed = None
        for ending, unit in _spread(failures):
            own, *joined = ending.split("+")
            words = [parse_unit(lemma + own), *map(parse_unit, joined)]
            self.doubtful_lines.update(e.entry.line for e in self._bilingual.look_up(words[0]))
            analysis = [*head, *symbols(ending), *mark, *queue]
            texts = list(islice(self._analyser.inputs(analysis), _SPELLINGS_TO_CONFIRM))
            for text, failed in zip(
                texts, self._test.failures(map(deformat, texts), 0), strict=True
            ):
                for written in (each for each in failed if _head(each) == _head(unit)):
                    return Failure(written, words, text)
                unconfirmed = unconfirmed or Failure(unit, words, None)
        return unconfirmed


def _spread(failures: Sequence[tuple[str, str]]) -> Sequence[tuple[str, str]]:
    return failures[:: 1 + len(failures) // _FORMS_TO_CONFIRM]


def _head(unit: str) -> str:
    """The lemma, without the invariable part of a multiword."""
    return unit.partition("<")[0].partition("#")[0].lower()


def _spelling(lemma: str) -> str:
    return plain_text(example(lemma))


def _with_each_translation(stream: Stream) -> Iterator[Stream]:
    source, *targets = readings(stream[1]) if len(stream) > 1 else [""]
    for target in targets:
        if not target.startswith("@"):
            yield [stream[0], f"{source}/{target}", *stream[2:]]
