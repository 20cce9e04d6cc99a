"""Work out the entries that a new translation needs in a pair's three dictionaries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

import regex

from transect.authoring.dictionaries.features import FEATURE, GENDER, NUMBER, PLACEHOLDERS
from transect.authoring.dictionaries.fitting import Fitter, kind_of
from transect.authoring.dictionaries.units import Tags, Unit, parse_unit, spell_tags
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary
from transect.authoring.learning.shallow.additions import Lexeme, NewWord
from transect.authoring.learning.shallow.listing import Listing
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.authoring.learning.shallow.morphology import (
    Guess,
    Morphology,
    Paradigm,
    first_unit,
)
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.automaton import SourceAutomaton
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.transducer import Transducer, forget_paths

_FORMS_FOR_TAGS = 12
_MODELS_TRIED = 30
_UNITS_AT_ONCE = 1_500
# Most other signs mean something in a dictionary or in the stream.
_WRITABLE = regex.compile(r"\w[\w .'’·&-]*")


class Translations(NamedTuple):
    """The entries that look-up takes for a unit."""

    source: Unit
    targets: list[Unit]
    left_over: Tags


class BilingualEntries:
    def __init__(self, pair: ShallowPair) -> None:
        path = pair.stage_file("bilingual")
        self._transducer = Transducer(pair.loader.dictionary(path), fold_case=False)
        self.of: Memo[Unit, Translations | None] = Memo(self._find)
        self.forget_paths = self._transducer.forget_paths

    def _find(self, unit: Unit) -> Translations | None:
        transducer, found = self._transducer, None
        if len(self.of) % _UNITS_AT_ONCE == _UNITS_AT_ONCE - 1:
            transducer.forget_paths()
        for lemma in dict.fromkeys((unit.lemma, unit.lemma.lower())):
            tags = [spell_tags((tag,)) for tag in unit.tags]
            used = transducer.longest_entry([*lemma, *tags]) - len(lemma)
            if used > 0:
                targets = list(map(parse_unit, transducer.results([*lemma, *tags[:used]])))
                found = Translations(Unit(lemma, unit.tags[:used]), targets, unit.tags[used:])
            if found:
                break
        return found


class _Generated(Vocabulary):
    """Asks the generator about each word, since listing a compiled one takes seconds."""

    def __init__(self, morphology: Morphology) -> None:
        super().__init__("", {}, [])
        self._morphology = morphology

    def forms(self, lemma: str, pos: str) -> Forms:
        found = self._morphology.forms(lemma.partition("#")[0], pos, _FORMS_FOR_TAGS)
        return tuple(dict.fromkeys(first_unit[analysis].tags for _, analysis in found))


class Dictionaries:
    def __init__(self, pair: ShallowPair) -> None:
        self.target = _morphology(pair, "generation")
        self.source: Morphology | None = None
        """None where another program than lt-proc analyses."""
        if "analysis" in pair.stage_names:
            self.source = _morphology(pair, "analysis")
        self.bilingual = BilingualEntries(pair)
        # Parsing a source takes hundreds of MB, so it comes before the corpus is in memory.
        self.listing = Listing(_source(pair, pair.stage_file("bilingual")))
        self._source_paradigms = self.source.paradigms if self.source else {}
        self.is_trimmed = self.source is not None and bool(
            (analyser_source := _source(pair, pair.stage_file("analysis")))
            and analyser_source.trimmed
        )
        release_freed_memory()
        self._generated = _Generated(self.target)
        self._fitter = Fitter(self._generated, ())
        self._templates: Memo[Paradigm, Translations | None] = Memo(self._template)

    def forget_paths(self) -> None:
        for each in (self.source, self.target, self.bilingual):
            forget_paths(each)
        release_freed_memory()

    def unreachable(self, only_usual: bool) -> Iterator[NewWord]:
        """Analyser entries for words that only the bilingual dictionary and the generator have."""
        for lemma, pos in self.listing.words:
            if not self.source or pos not in self._source_paradigms or not lemma.isalpha():
                continue
            guess = not self.source.analyses[lemma] and self.source.guess([lemma], pos, lemma)
            if guess and guess.lexeme.lemma == lemma:
                if only_usual and not self.source.is_usual(guess.lexeme, pos):
                    continue
                model = next(u for u in self.source.analyses[guess.paradigm.model] if u.pos == pos)
                entry = self.bilingual.of[Unit(lemma, model.tags)]
                if entry and all(self._generated.forms(t.lemma, t.pos) for t in entry.targets):
                    yield NewWord(entry.source, entry.targets[0], guess.lexeme, None, True, True)

    def has_wrong_gender(self, unit: Unit, left_over: Tags) -> bool:
        """Without a gender of its own, a translation gets the source word's, from `left_over`."""
        tags = (*unit.tags, *left_over) if unit.pos in ("n", "np") else unit.tags
        genders = [tag for tag in tags if FEATURE.get(tag) == GENDER]
        forms = self._generated.forms(unit.lemma, unit.pos) if genders else ()
        known = {tag for form in forms for tag in form if FEATURE.get(tag) == GENDER}
        return bool(known) and genders[0] not in known | PLACEHOLDERS

    def fitted(self, lemma: str, like: Unit, left_over: Tags, free: Tags = ()) -> Unit:
        """A word of the generator, tagged to stand where another translation stood.

        The `free` tags were the other's own, and are left to the rules if this word has a choice.
        """
        # Where the other has no number, the rules supply one.
        passed = frozenset(map(kind_of, left_over)) | {NUMBER}.difference(map(kind_of, like.tags))
        return Unit(
            lemma, self._fitter.fit(Unit(lemma, like.tags), free=free, passed=passed)[0].tags
        )

    def new_word(
        self, word: Unit | Sequence[str], pos: str, translations: Iterable[str], lemma: str = ""
    ) -> NewWord | None:
        """For a unit that look-up lacks, or for an unknown word's forms and perhaps its lemma.

        `translations` are forms of one word.
        """
        was_unknown = not isinstance(word, Unit)
        translations = list(translations)
        texts = [*([] if isinstance(word, Unit) else word), *translations]
        if self.source is None or not all(map(_WRITABLE.fullmatch, texts)):
            return None
        if not isinstance(word, Unit):  # a trimmed analyser hides what has no translation
            analyses = (u for form in word for u in self.source.analyses[form] if u.pos == pos)
            word = next(analyses, word)
        target = self._target(translations, pos)
        if not target:
            return None
        target_lemma, model, generated = target
        if isinstance(word, Unit):
            guess = self.source.guess([word.lemma.partition("#")[0]], pos, word.lemma)
            source, analysed = word, None
        elif guess := self.source.guess(word, pos, lemma or target_lemma):
            source, analysed = Unit(guess.lexeme.lemma, (pos,)), guess.lexeme
            if pos == "np" and source.lemma != target_lemma and generated:
                return None
        else:
            return None
        template = self._template_for(guess, None if analysed else source)
        if template is None:
            template = Translations(Unit("", (pos,)), [Unit("", (pos,))], source.tags[1:])
        like, has_gender = template.targets[0], GENDER in map(kind_of, template.source.tags)
        free = tuple(tag for tag in like.tags if kind_of(tag) == GENDER and not has_gender)
        fitted = self.fitted(model, like, template.left_over, free)
        if self.has_wrong_gender(fitted, template.left_over):  # then both sides name theirs
            gender, rest = template.left_over[:1], template.left_over[1:]
            template = Translations(Unit("", template.source.tags + gender), [fitted], rest)
            fitted = self.fitted(model, fitted, rest)
        tags = fitted.tags
        left = Unit(source.lemma, template.source.tags)
        listed = self.bilingual.of[Unit(left.lemma, (*left.tags, *template.left_over))]
        if analysed and listed:  # which translation is best is for lexical selection to learn
            return NewWord(listed.source, listed.targets[0], analysed, None, True, True)
        return NewWord(left, Unit(target_lemma, tags), analysed, generated, was_unknown)

    def _target(self, forms: Sequence[str], pos: str) -> tuple[str, str, Lexeme | None] | None:
        """The lemma, a known one that inflects like it, and any entry that the generator needs."""
        known = [unit for form in forms for unit in self.target.analyses[form]]
        if unit := next((unit for unit in known if unit.pos == pos), None):
            return unit.lemma, unit.lemma, None
        # Nothing shows which word of a verb phrase inflects.
        if pos == "vblex" and " " in forms[0]:
            return None
        guess = self.target.guess(forms, pos, min(forms, key=len) if pos == "np" else "")
        return guess and (guess.lexeme.lemma, guess.paradigm.model, guess.lexeme)

    def _template_for(self, guess: Guess | None, unit: Unit | None) -> Translations | None:
        template = self._templates[guess.paradigm] if guess else None
        if template and unit:
            used = len(template.source.tags)
            if unit.tags[:used] != template.source.tags:
                template, used = template._replace(source=Unit("", unit.tags[:1])), 1
            return template._replace(left_over=unit.tags[used:])
        return template

    def _template(self, paradigm: Paradigm) -> Translations | None:
        """The usual entry for words of a paradigm, such as `<n>` into `<n><ND>`."""
        assert self.source
        found = [
            entry
            for stem in islice(paradigm.stems, _MODELS_TRIED)
            for unit in self.source.analyses[stem + paradigm.ending][:_FORMS_FOR_TAGS]
            if unit.pos == paradigm.pos and unit.lemma == stem + paradigm.ending
            if (entry := self.bilingual.of[unit]) and entry.targets[0].pos == paradigm.pos
        ]
        shapes = [(entry.source.tags, entry.targets[0].tags) for entry in found]
        return found[shapes.index(max(shapes, key=shapes.count))] if found else None


def _source(pair: ShallowPair, path: str) -> Source | None:
    return pair.loader.source(path) if isinstance(pair.loader, SourceLoader) else None


def _morphology(pair: ShallowPair, stage: str) -> Morphology:
    """Of the whole dictionary, where the pair's own may be trimmed."""
    path, generates = pair.stage_file(stage), stage == "generation"
    if source := _source(pair, path):
        table = cast(SourceLoader, pair.loader).automaton(path).table
        return Morphology(SourceAutomaton(table, source.equivalents), generates, source.document)
    return Morphology(pair.loader.dictionary(path), generates, None)
