"""Guess a new word's paradigm by analogy with a language's known words."""

import heapq
import math
import os
import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

from transect.authoring.dictionaries.features import FEATURE, GENDER
from transect.authoring.dictionaries.units import Tags, Unit, lemma_of, parse_unit
from transect.authoring.dictionaries.writing import entry_xml
from transect.authoring.learning.shallow.additions import OPEN_CLASSES, Lexeme
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.engine.shallow.automaton import Arc, Automaton, State
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pretransfer import Pretransfer
from transect.engine.shallow.sources.dix import Call, Sides, parse_dictionary
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.stream import symbols
from transect.engine.shallow.transducer import Transducer, forget_paths
from transect.parallel import batched

_SHORTEST_STEM = 3
_LONGEST_ENDING = 10
_LONGEST_WORD = 14
_LETTERS_COMPARED = 4
_LETTERS_OF_AN_ENDING = 3
_FEWEST_ALIKE = 20
_LEAST_SHARE = 0.1
_FEWEST_MODELS = 10
_USUAL_SHARE = 0.8
_PARADIGMS_OF_A_CLASS = 40
_WORDS_SAMPLED = 30_000
_MODELS_TRIED = 20
_FORMS_FOR_A_STEM = 12
_VOWELS = "aeiouæøаеиоуыэюяіαεηιουω"
_MOST_FORMS = 400
_FORMS_AT_ONCE = 1_000
_STEPS_FOR_A_FORM = 100
_POSTGENERATION_MARK = "~"
_RESTRICTIONS = {"r", "i", "v", "alt"}

first_unit: Memo[str, Unit] = Memo(lambda analysis: parse_unit(Pretransfer().split(analysis)[0]))


class Inverted:
    """A generator that analyses, or an analyser that generates."""

    def __init__(self, automaton: Automaton) -> None:
        self.alphabet, self.starts = automaton.alphabet, automaton.starts
        self._automaton = automaton

    def forget_paths(self) -> None:
        forget_paths(self._automaton)
        self.starts = self._automaton.starts

    def arcs(self, state: State) -> list[Arc]:
        return [
            ("" if _is_mark(writes) else writes, reads, target, weight)
            for reads, writes, target, weight in self._automaton.arcs(state)
        ]

    def final(self, state: State) -> tuple[float, str] | None:
        return self._automaton.final(state)


def _is_mark(symbol: str) -> bool:
    """For the postgenerator, or for the grammar that chooses by preference."""
    return symbol == _POSTGENERATION_MARK or symbol.startswith("<v:")


@dataclass(eq=False)
class Paradigm:
    name: str
    ending: str
    """What a lemma has after its stem."""
    stems: list[str]
    """The first is the model."""
    pos: str = ""
    tails: Counter[str] = field(default_factory=Counter)

    @property
    def model(self) -> str:
        return self.stems[0] + self.ending

    def likeness(self, stem: str) -> float:
        """Higher where more of its stems end as this one does."""
        return sum(weight * math.log1p(self.tails[tail]) for tail, weight in _tails(stem))


def _tails(stem: str) -> list[tuple[str, int]]:
    """Its last letters, and whether the very last is a vowel, each with its weight."""
    is_vowel = unicodedata.normalize("NFD", stem[-1:])[:1] in _VOWELS
    lengths = range(1, min(len(stem), _LETTERS_COMPARED) + 1)
    return [(f"<{is_vowel}>", 1), *((stem[-n:], 1 + n) for n in lengths)]


class Guess(NamedTuple):
    stem: str
    paradigm: Paradigm

    @property
    def lexeme(self) -> Lexeme:
        return Lexeme(self.stem + self.paradigm.ending, self.stem, self.paradigm.name)


class Morphology:
    def __init__(self, automaton: Automaton, generates: bool, source: Document | None) -> None:
        """Both ways through one dictionary. Without its source, paradigms are made from models."""
        ways: list[Automaton] = [automaton, Inverted(automaton)]
        analyser, generator = ways[::-1] if generates else ways
        self._transducer, self._generator, self._source = Transducer(analyser), generator, source
        self._arcs: Memo[State, list[Arc]] = Memo(lambda s: list(generator.arcs(s)), 200_000)
        self.analyses: Memo[str, list[Unit]] = Memo(self._analyse, 200_000)
        """Of a form, each without the words joined to it."""
        self._accepting: Memo[tuple[str, str], list[Paradigm]] = Memo(self._find_accepting)
        self._used: dict[str, Paradigm] = {}
        self._definitions: dict[str, list[str]] = {}

    def forget_paths(self) -> None:
        """Those that a corpus's words took fill hundreds of MB. What they gave is kept."""
        self._arcs.clear()
        forget_paths(self._generator)
        self._transducer.forget_paths()

    def foresee(self, forms: Iterable[str]) -> None:
        """In alphabetical order, where each batch needs few of the last one's paths."""
        for batch in batched(sorted(set(forms)), _FORMS_AT_ONCE):
            self.analyses.foresee(batch)
            self.forget_paths()

    def _analyse(self, form: str) -> list[Unit]:
        results = self._transducer.results(form)
        return [unit for unit in dict.fromkeys(map(first_unit.__getitem__, results)) if unit.tags]

    def forms(self, lemma: str, pos: str, most: int) -> list[tuple[str, str]]:
        """The shortest forms of a word, each with its analysis."""
        wanted = symbols(f"{lemma}<{pos}>")
        order = count()
        waiting = [(0, next(order), state, 0, "", "") for state in self._generator.starts]
        found: dict[tuple[str, str], None] = {}
        for _ in range(most * _STEPS_FOR_A_FORM):
            if not waiting or len(found) == most:
                break
            *_, state, read, form, analysis = heapq.heappop(waiting)
            if read >= len(wanted) and self._generator.final(state):
                found[form, analysis] = None
            for reads, writes, target, _ in self._arcs[state]:
                if not reads or read >= len(wanted) or reads == wanted[read]:
                    step = (target, read + bool(reads), form + writes, analysis + reads)
                    heapq.heappush(waiting, (len(step[2]), next(order), *step))
        return list(found)

    def guess(self, forms: Iterable[str], pos: str, lemma: str = "") -> Guess | None:
        """The stem and paradigm that explain most of the forms, with this lemma if they can."""
        explained: Counter[Guess] = Counter()
        for form in dict.fromkeys(forms):
            shortest = max(min(_SHORTEST_STEM, len(form)), len(form) - _LONGEST_ENDING)
            for cut in range(shortest, len(form) + 1):
                explained.update(Guess(form[:cut], p) for p in self._accepting[pos, form[cut:]])

        def merit(guess: Guess) -> tuple[bool, int, float]:
            stem, paradigm = guess
            return stem + paradigm.ending == lemma, explained[guess], paradigm.likeness(stem)

        best = max(explained, key=merit, default=None)
        if best:
            self._used[best.paradigm.name] = best.paradigm
        return best

    def is_plausible(self, lemma: str, pos: str) -> bool:
        """False where nearly all known words with its ending are of other classes."""
        classes = self._classes_by_ending.get(lemma[-_LETTERS_OF_AN_ENDING:], Counter())
        total = classes.total()
        return pos == "np" or total < _FEWEST_ALIKE or classes[pos] >= _LEAST_SHARE * total

    def is_usual(self, lexeme: Lexeme, pos: str) -> bool:
        """Whether nearly all words of its class that end like it take its paradigm."""
        for length in range(_LETTERS_COMPARED, 1, -1):
            alike = self._paradigms_by_ending.get((pos, lexeme.lemma[-length:]), Counter())
            if alike.total() >= _FEWEST_MODELS:
                return alike[lexeme.paradigm] >= _USUAL_SHARE * alike.total()
        return False

    def tags_of(self, lexeme: Lexeme, form: str) -> list[Tags]:
        """Those that a guessed entry would give a form. Empty if it is none of its forms."""
        paradigm = self._used[lexeme.paradigm]
        units = self.analyses[paradigm.stems[0] + form.removeprefix(lexeme.stem)]
        own = (u for u in units if (u.lemma, u.pos) == (paradigm.model, paradigm.pos))
        return [unit.tags for unit in own] if form.startswith(lexeme.stem) else []

    def is_joined(self, lexeme: Lexeme, form: str) -> bool:
        """Whether a guessed entry would read the form as several units, as with a clitic."""
        model = self._used[lexeme.paradigm].stems[0] + form.removeprefix(lexeme.stem)
        return all("+" in analysis for analysis in self._transducer.results(model))

    @cached_property
    def _paradigms_by_ending(self) -> dict[tuple[str, str], Counter[str]]:
        found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for each in (paradigm for group in self.paradigms.values() for paradigm in group):
            for lemma in (stem + each.ending for stem in each.stems):
                for length in range(2, min(len(lemma), _LETTERS_COMPARED) + 1):
                    found[each.pos, lemma[-length:]][each.name] += 1
        return found

    @cached_property
    def _classes_by_ending(self) -> dict[str, Counter[str]]:
        classes: dict[str, Counter[str]] = defaultdict(Counter)
        for each in (p for pos, group in self.paradigms.items() if pos != "np" for p in group):
            for stem in each.stems:
                classes[(stem + each.ending)[-_LETTERS_OF_AN_ENDING:]][each.pos] += 1
        return classes

    def _find_accepting(self, key: tuple[str, str]) -> list[Paradigm]:
        pos, ending = key
        return [
            each
            for each in self.paradigms.get(pos, ())
            if any(
                (unit.lemma, unit.pos) == (each.model, pos)
                for unit in self.analyses[each.stems[0] + ending]
            )
        ]

    def definition(self, name: str) -> list[str]:
        """The entries of a paradigm that was made from a model."""
        if name not in self._definitions:
            paradigm = self._used[name]
            stem = paradigm.stems[0]
            self._definitions[name] = [
                entry_xml([Sides(lemma_of(form[len(stem) :]), analysis[len(stem) :])], {})
                for form, analysis in self.forms(paradigm.model, paradigm.pos, _MOST_FORMS)
                if form.startswith(stem) and "#" not in analysis
            ]
        return self._definitions[name]

    @cached_property
    def paradigms(self) -> dict[str, list[Paradigm]]:
        """The commonest of each open class."""
        found: dict[str, list[Paradigm]] = {}
        listed = self._written(self._source) if self._source else self._sampled()
        for paradigm in sorted(listed, key=lambda each: -len(each.stems)):
            group = found.setdefault(paradigm.pos, [])
            if paradigm.pos in OPEN_CLASSES and len(group) < _PARADIGMS_OF_A_CLASS:
                paradigm.tails.update(tail for stem in paradigm.stems for tail, _ in _tails(stem))
                group.append(paradigm)
        self.forget_paths()
        release_freed_memory()
        return found

    def _written(self, source: Document) -> Iterator[Paradigm]:
        stems: dict[tuple[str, str], list[str]] = {}
        for entry in (e for section in parse_dictionary(source).sections for e in section.entries):
            match entry.parts:
                case [Sides(stem, same), Call(name, "")] if stem == same and stem.isalpha():
                    lemma = entry.attributes.get("lm", stem)
                    if lemma.startswith(stem) and not entry.attributes.keys() & _RESTRICTIONS:
                        stems.setdefault((name, lemma[len(stem) :]), []).append(stem)
        for (name, ending), each in stems.items():
            # A model with one part of speech shows which is the paradigm's.
            for index, stem in enumerate(islice(each, _MODELS_TRIED)):
                if len(classes := {unit.pos for unit in self._as_lemma(stem + ending)}) == 1:
                    yield Paradigm(
                        name, ending, [stem, *each[:index], *each[index + 1 :]], classes.pop()
                    )
                    break

    def _sampled(self) -> Iterator[Paradigm]:
        """Words of one kind that end alike are taken to inflect alike."""
        lemmas: dict[tuple[str, tuple[str, ...], str], dict[str, None]] = {}
        for lemma in sorted(self._lemmas(), key=lambda lemma: (-len(lemma), lemma)):
            for unit in self._as_lemma(lemma):
                kind = tuple(tag for tag in unit.tags[1:2] if FEATURE.get(tag, GENDER) == GENDER)
                tail = lemma[-2:] if unit.pos == "vblex" else lemma[-1]
                lemmas.setdefault((unit.pos, kind, tail), {})[lemma] = None
        for (pos, kind, tail), alike in lemmas.items():
            for model in islice(alike, _MODELS_TRIED if pos in OPEN_CLASSES else 0):
                forms = [form for form, _ in self.forms(model, pos, _FORMS_FOR_A_STEM)]
                stem = os.path.commonprefix([model, *forms])  # noqa: RUF071
                if tail.endswith(ending := model[len(stem) :]):  # or else it is irregular
                    name = f"{stem}{ending and '/'}{ending}__{'_'.join((pos, *kind))}"
                    stems = [each.removesuffix(ending) for each in dict.fromkeys([model, *alike])]
                    yield Paradigm(name, ending, stems, pos)
                    break

    def _as_lemma(self, lemma: str) -> list[Unit]:
        return [unit for unit in self.analyses[lemma] if unit.lemma == lemma]

    def _lemmas(self) -> set[str]:
        """By random walks, since regular expressions give a compiled dictionary no end."""
        chance, lemmas = random.Random(0), set()
        onward: Memo[State, list[Arc]] = Memo(
            lambda state: [a for a in self._arcs[state] if a[0].isalpha() or len(a[0]) != 1],
            200_000,
        )
        for _ in range(_WORDS_SAMPLED):
            state, lemma = chance.choice(self._generator.starts), ""
            for _ in range(_LONGEST_WORD):
                if not (arcs := onward[state]):
                    break
                symbol, _, state, _ = chance.choice(arcs)
                if len(symbol) > 1:
                    lemmas.add(lemma)
                    break
                lemma += symbol
        return {lemma for lemma in lemmas if len(lemma) > _SHORTEST_STEM and lemma[1:].islower()}
