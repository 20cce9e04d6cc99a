"""Runs a spaCy pipeline and reads its arrays. Importing this module imports spaCy."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.backends import NumpyOps
from thinc.model import Model

from transect.errors import TransectError
from transect.language.parser_model import CHINESE_MODEL, ENGLISH_MODEL
from transect.language.syntax import ROOT, Tree

_UNNEEDED = ("ner", "senter", "entity_ruler", "entity_linker", "spancat", "textcat")
# The English model's last two steps take 40% of its time, yet look at one word at a time...
_WORD_STEPS = ("attribute_ruler", "lemmatizer")
# ...except around these words and relations.
_NEEDS_CONTEXT = ("ai", "gon", "ta", "let", "c'm", "y", "y'", "expl")
# The model learned from text with straight quotation marks.
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_SENTENCE_ENDS = (*".!?…:;\"')]", "--")
# spaCy remembers every word that it meets, so a long run starts afresh now and then.
_MOST_REMEMBERED = 100_000

_Word = tuple[str, str, str, str, str, str]
"""Form, lemma, part of speech, tag, features and relation."""

_loaded: dict[str, "Pipeline"] = {}


def load_pipeline(model: str) -> "Pipeline":
    if model not in _loaded or len(_loaded[model].nlp.vocab) > _MOST_REMEMBERED:
        _loaded[model] = Pipeline(model)
    return _loaded[model]


class Pipeline:
    def __init__(self, model: str) -> None:
        try:
            self.nlp = nlp = spacy.load(model, exclude=_UNNEEDED)
        except (OSError, ValueError, ImportError, AttributeError) as error:
            raise TransectError(
                f"the parser {model!r} cannot be loaded: {error}\n"
                "`parser` takes the name of an installed spaCy pipeline, or its folder."
            ) from None
        if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
            raise TransectError(f"the spaCy pipeline {model!r} has no dependency parser.")
        _multiply_with_numpy(nlp)
        name = f"{nlp.lang}_{nlp.meta['name']}"
        self._english = name == ENGLISH_MODEL
        self._respell = _simplifier() if name == CHINESE_MODEL else str
        self._words: dict[tuple[int, int, int], _Word] = {}
        self._needs_context = {nlp.vocab.strings.add(text) for text in _NEEDS_CONTEXT}
        if self._english:
            # The lemmatiser searches these lists from end to end for every new word.
            index = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
            for pos, lemmas in list(index.items()):
                index[pos] = frozenset(lemmas)

    def parse(self, texts: Sequence[str]) -> list[list[Tree]]:
        documents = list(
            self.nlp.pipe(
                map(self._tokenise, texts),
                batch_size=len(texts),
                disable=_WORD_STEPS if self._english else (),
            )
        )
        words = self._recall(documents) if self._english else list(map(self._read, documents))
        return [list(_trees(*parts)) for parts in zip(documents, words, texts, strict=True)]

    def _tokenise(self, text: str) -> Doc:
        # spaCy would make words of tabs and double spaces, and parse around them badly.
        text = " ".join(text.split())
        if not self._english:
            return self.nlp.make_doc(self._respell(text))
        document = self.nlp.make_doc(text.translate(_STRAIGHT))
        # Left to itself, the model also ends sentences between two words.
        forms = document.to_array("ORTH").tolist()
        starts: Any = np.array([1, *map(self._start_after, forms[:-1])]).astype(np.uint64)
        return document.from_array(["SENT_START"], starts)

    def _start_after(self, form: int) -> int:
        """spaCy's mark for the next word: 0 if it may start a sentence, and -1 if not."""
        return 0 if self.nlp.vocab.strings[form].endswith(_SENTENCE_ENDS) else -1

    def _read(self, document: Doc) -> list[_Word]:
        text = self.nlp.vocab.strings.__getitem__
        rows = document.to_array(["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP"]).tolist()
        return [
            (
                text(form),
                text(lemma or form),
                text(pos),
                text(tag),
                text(features).strip("_"),
                text(relation).replace("ROOT", "root"),
            )
            for form, lemma, pos, tag, features, relation in rows
        ]

    def _finish(self, document: Doc) -> list[_Word]:
        for name in _WORD_STEPS:
            document = self.nlp.get_pipe(name)(document)
        return self._read(document)

    def _recall(self, documents: list[Doc]) -> list[list[_Word]]:
        """Run the word steps only on words that they have not met with this tag and relation."""
        keys: list[list[tuple[int, int, int]] | None] = []
        for document in documents:
            forms, tags, relations, lowered = document.to_array(
                ["ORTH", "TAG", "DEP", "LOWER"]
            ).T.tolist()
            plain = self._needs_context.isdisjoint(lowered + relations)
            keys.append(list(zip(forms, tags, relations, strict=True)) if plain else None)
        new = list({key for row in keys for key in row or () if key not in self._words})
        if new:
            vocabulary = self.nlp.vocab
            sample = Doc(vocabulary, words=[vocabulary.strings[form] for form, _, _ in new])
            labels: Any = np.array(new, dtype=np.uint64)[:, 1:].copy()
            sample.from_array(["TAG", "DEP"], labels)
            self._words.update(zip(new, self._finish(sample), strict=True))
        return [
            self._finish(document) if row is None else [self._words[key] for key in row]
            for document, row in zip(documents, keys, strict=True)
        ]


def _multiply_with_numpy(nlp: Language) -> None:
    """NumPy's matrix product is over twice as fast as that of spaCy's own library."""
    operations = NumpyOps(use_blis=False)
    for _, step in nlp.pipeline:
        if isinstance(network := getattr(step, "model", None), Model):
            for layer in network.walk():
                if isinstance(layer.ops, NumpyOps):  # and not on a GPU
                    layer.ops = operations


def _simplifier() -> Callable[[str], str]:
    """The Chinese model knows only simplified characters. Words are put back by their length."""
    from opencc import OpenCC

    convert = OpenCC("t2s").convert

    def simplify(text: str) -> str:
        simple: str = convert(text.encode(errors="replace").decode())
        return simple if len(simple) == len(text) else text

    return simplify


def _trees(document: Doc, words: list[_Word], text: str) -> Iterator[Tree]:
    """Sentences whose forms and spaces are those of the text as it was written."""
    forms, lemmas, pos, tags, features, relations = zip(*words, strict=True)
    offsets, starts, spaced = (
        document.to_array(["HEAD", "SENT_START", "SPACY"]).astype(np.int64).T.tolist()
    )
    spaces = [" " if space else "" for space in spaced]
    if "".join(map(str.__add__, forms, spaces)) != text:
        forms, spaces = _as_written(forms, text)
    bounds = [0, *(at for at in range(1, len(words)) if starts[at] == 1), len(words)]
    for start, end in pairwise(bounds):
        heads = [at + offset if offset else ROOT for at, offset in enumerate(offsets[start:end])]
        columns = (forms, lemmas, pos, tags, features)
        before = [column[start:end] for column in columns]
        yield Tree._make([*before, heads, relations[start:end], spaces[start:end]])


def _as_written(forms: Sequence[str], text: str) -> tuple[tuple[str, ...], list[str]]:
    written, spaces, start = [], [], 0
    for form in forms:
        end = following = start + len(form)
        while following < len(text) and text[following].isspace():
            following += 1
        written.append(text[start:end])
        spaces.append(text[end:following])
        start = following
    return tuple(written), spaces
