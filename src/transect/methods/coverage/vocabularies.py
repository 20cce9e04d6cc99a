"""Find the words that a system lacks, from a pair's dictionaries or from its outputs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from typing import cast

import regex

from transect.engine.rules import Engine, Lexicon
from transect.language.scripts import dominant_script, script_of
from transect.language.words import whole_words
from transect.methods.coverage.database import Word

CONTENT = frozenset({"NOUN", "VERB", "ADJ", "ADV"})

# Which of a dictionary's tags can stand for a part of speech. Grammars draw the lines around
# adjectives and adverbs differently, so only a clear mismatch counts against a word.
_NOT_NOUNS = frozenset({"vblex", "verb"})
_NOT_VERBS = frozenset({"n", "np", "noun"})
_VERBAL_NOUN = frozenset({"ger", "subs"})
# Apertium marks a word that it cannot analyse with `*`, and cannot translate with `@`.
_MARKED = regex.compile(r"(?<![\w*@])[*@](\w++(?:[-'’]\w++)*+)(?!\*)")
_WORD = regex.compile(r"[\p{Latin}\p{M}]+|\w+")
_NOT_LATIN = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]")
_UNKNOWN_TOKENS = ("<unk>", "⁇")
_LONGEST_LOOK_ALIKE = 4
_FEWEST_MARKED = 0.2


def words_of_target(references: Iterable[str]) -> set[str]:
    """What a translator also wrote belongs to the target language, like Spanish `hotel`."""
    spaced = " ".join(set(" ".join(references).lower().split()))
    return set(_WORD.findall(spaced))


class PairVocabulary:
    basis = "dictionaries"

    def __init__(self, engine: Engine) -> None:
        from transect.engine.semantic.pair import SemanticPair

        self._reads_lemmas = isinstance(engine, SemanticPair)
        self._engine = engine
        self._lexicon = cast(Lexicon, engine)  # every pair is both
        self.knows = cache(self._knows)

    def _knows(self, word: Word) -> bool:
        form, lemma, pos = word
        if self._has(form, pos):
            return True
        # The parser cuts `can't` into `ca` and `n't`, which no dictionary does. And a pair that
        # parses gets `lend` from `lent` only within a sentence.
        return (self._reads_lemmas or pos in ("AUX", "PART")) and self._has(lemma, pos)

    def _has(self, form: str, pos: str) -> bool:
        if not self._lexicon.knows(form):
            return False
        analyses = [analysis.tags for analysis in self._lexicon.analyse(form) if analysis.tags]
        if pos == "NOUN" and analyses:
            return any(
                tags[0].lower() not in _NOT_NOUNS or _VERBAL_NOUN & set(tags) for tags in analyses
            )
        if pos == "VERB" and analyses:
            return any(tags[0].lower() not in _NOT_VERBS for tags in analyses)
        return True

    def failures(self, sentences: Mapping[str, Sequence[Word]]) -> dict[str, set[str]]:
        """Names count here: a pair cannot build grammar around a word that it has not analysed."""
        prepared = self._engine.prepare(list(sentences), frozenset())
        found = {}
        for at, (text, words) in enumerate(sentences.items()):
            trace = prepared.trace(at)
            failed = [*trace.unknown, *(entry.partition("<")[0] for entry in trace.missing)]
            failed += (word[0] for word in words if not self.knows(word))
            found[text] = {word.lower() for word in failed}
        return found


class BlackBoxVocabulary:
    """A word is unknown if the output marks it or, where no output has marks, repeats it."""

    def __init__(self, outputs: Mapping[str, str], target_words: Set[str]) -> None:
        self._outputs = outputs
        self._referenced = target_words
        self._written: set[str] = set()
        """Words of its outputs that it did not get from the source."""
        self._forms: dict[tuple[str, str], dict[str, set[bool]]] = defaultdict(dict)
        """By lemma and part of speech, whether each form was repeated."""
        self._content = self._copied = self._marked = 0

    @property
    def _marks(self) -> bool:
        """One stray asterisk among many copied words is not a way of marking them."""
        return self._marked > _FEWEST_MARKED * self._copied

    @property
    def basis(self) -> str:
        return "marks" if self._marks else "untranslated words"

    def observe(self, sentences: Iterable[tuple[str, Sequence[Word]]]) -> None:
        """Learn from newly translated sentences how this system shows that it lacks a word."""
        for text, words in sentences:
            if not (output := self._outputs.get(text, "")).strip():
                continue
            source, lowered = text.lower(), output.lower()
            if "*" in output:
                self._marked += sum(word in source for word in _marked(text, output))
            if not self._referenced:
                self._written.update(w for w in _WORD.findall(lowered) if w not in source)
            for form, lemma, pos in words:
                if pos in CONTENT:
                    repeated = form.lower() in lowered and _repeats(output, form)
                    self._content += 1
                    self._copied += repeated
                    self._forms[lemma, pos].setdefault(form.lower(), set()).add(repeated)

    def unknown(self, text: str, words: Sequence[Word]) -> list[bool]:
        output = self._outputs[text]
        alone = " " not in text and len({form.lower() for form, _, _ in words}) == 1
        if alone and any(token in output for token in _UNKNOWN_TOKENS):
            return [True] * len(words)
        if self._marks:
            marked = _marked(text, output)
            return [form.lower() in marked or lemma.lower() in marked for form, lemma, _ in words]
        lowered = output.lower()
        return [word[0].lower() in lowered and self._is_left(word, output) for word in words]

    def failures(self, sentences: Mapping[str, Sequence[Word]]) -> dict[str, set[str]]:
        found = {}
        for text, words in sentences.items():
            output = self._outputs[text]
            left = zip(words, self.unknown(text, words), strict=True)
            found[text] = _marked(text, output) | {word[0].lower() for word, lost in left if lost}
            found[text].update(token for token in _UNKNOWN_TOKENS if token in output)
        return found

    def _is_left(self, word: Word, output: str) -> bool:
        form, lemma, pos = word
        if not _repeats(output, form):
            return False
        if script_of(form[0]) == "Han" and dominant_script([output]) == "Japanese":
            return False  # the two languages write many words alike
        if 2 * self._copied > self._content:  # it translates little, so nothing is excused
            return True
        # Short function words are often words of the target language too: `in`, `a`, `no`, `was`.
        if pos not in CONTENT and len(form) <= _LONGEST_LOOK_ALIKE:
            return False
        if self._referenced:
            return form.lower() not in self._referenced
        if form.isascii() and _NOT_LATIN.search(output):
            return True
        # If `hospitals` becomes `hospitales`, then `hospital` was translated too.
        inflects = {False} in self._forms[lemma, pos].values()
        return not inflects and form.lower() not in self._written


Vocabulary = PairVocabulary | BlackBoxVocabulary


def _marked(text: str, output: str) -> set[str]:
    if "*" not in output and "@" not in output:
        return set()
    return {match[1].lower() for match in _MARKED.finditer(output) if match[0] not in text}


def _repeats(output: str, form: str) -> bool:
    """Case matters inside the sentence, since German `Hand` is a translation of `hand`."""
    opening = output[: len(form) + 1].lower()
    return bool(whole_words(output, form) or whole_words(output, form.lower())) or (
        (0, len(form)) in whole_words(opening, form.lower())
    )
