"""Choosing each dictionary word's gloss, by the evidence of the corpus and of the pair itself."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from transect.authoring.learning.semantic.references import Reference, Spelling
from transect.authoring.learning.wordlists import Article, Gloss
from transect.engine.semantic.dictionary import Dictionary
from transect.engine.semantic.statements import word_key, write_text, write_word
from transect.language.syntax import Parse

_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
_LONGEST_AFFIX = 3
_SHARE_OF_AFFIX = 0.3
_FEWEST_AFFIXED = 5
_WEIGHT_OF_SIGHTING = 3.0
_MOST_SENTENCES_ASKED = 200
_SHRINKAGE = 1.0


class _Choice(NamedTuple):
    word: str
    pos: str
    texts: list[str]
    features: list[list[float]]


class GlossRanker:
    """Learns from the words whose right gloss is known what a right gloss looks like.

    That may be its place in the article, its length, or how common a word it is. A gloss seen in
    the translations of sentences that hold its word outweighs all that.
    """

    def __init__(
        self,
        articles: Sequence[Article],
        known: Dictionary,
        parses: Sequence[Parse],
        references: Sequence[Reference],
        spelling: Spelling,
    ) -> None:
        self._known, self._references, self._spelling = known, references, spelling
        self._sentences: dict[str, list[int]] = defaultdict(list)
        for segment, parse in enumerate(parses):
            for lemma in {token.lemma.lower() for sentence in parse for token in sentence}:
                self._sentences[lemma].append(segment)
        self._affixes = self._citation_affixes(articles)
        self.articles = [a._replace(glosses=list(self._cleaned(a))) for a in articles]
        self._in_corpus = Counter(word for each in references for word in each.words)
        self._in_dictionary = Counter(
            text for article in self.articles for text in {gloss.text for gloss in article.glosses}
        )

    def entries(self) -> Iterator[str]:
        """A rule for each word and part of speech that the pair lacks."""
        choices = [choice for article in self.articles for choice in self._choices(article)]
        sightings = [self._sightings(choice) for choice in choices]
        weights = self._fit(choices, sightings)
        for choice, seen in zip(choices, sightings, strict=True):
            if self._is_new(choice):
                scores = np.dot(choice.features, weights) + _WEIGHT_OF_SIGHTING * np.log1p(seen)
                pattern = f"{write_word(choice.word)} {choice.pos}".rstrip()
                yield f"{pattern} = {write_text(choice.texts[int(scores.argmax())])}"

    def by_lemma(self) -> Mapping[str, list[str]]:
        """Every gloss of the corpus's words."""
        return {
            word: list(dict.fromkeys(gloss.text for gloss in article.glosses))
            for article in self.articles
            if (word := article.word.lower()) in self._sentences
        }

    def _own(self, word: str, pos: str) -> list[str]:
        heads = (e.action.head for e in self._known.entries(word_key(word)) if e.pos == pos)
        return [head for head in heads if isinstance(head, str) and head]

    def _is_new(self, choice: _Choice) -> bool:
        """A function word is the grammar's, whatever else a dictionary says that it can be."""
        present = {e.pos for e in self._known.entries(word_key(choice.word))}
        is_open = present.issubset(_OPEN_CLASSES) and choice.pos in _OPEN_CLASSES
        return not present or (is_open and choice.pos not in present)

    def _citation_affixes(self, articles: Sequence[Article]) -> dict[str, str]:
        """Endings that the dictionary writes and the pair's grammar adds, such as 的."""
        endings: dict[str, Counter[str]] = defaultdict(Counter)
        for article in articles:
            for gloss in article.glosses if word_key(article.word) in self._known else ():
                for own in self._own(article.word, gloss.pos):
                    if gloss.text.startswith(own) and len(gloss.text) - len(own) <= _LONGEST_AFFIX:
                        endings[gloss.pos][gloss.text[len(own) :]] += 1
        return {
            pos: ending
            for pos, counts in endings.items()
            for ending, count in counts.most_common(2)
            if ending and count >= max(_FEWEST_AFFIXED, _SHARE_OF_AFFIX * counts.total())
        }

    def _cleaned(self, article: Article) -> Iterator[Gloss]:
        for gloss in article.glosses:
            if self._spelling.is_wording(gloss.text):
                bare = gloss.text.removesuffix(self._affixes.get(gloss.pos, ""))
                yield gloss._replace(text=bare or gloss.text)

    def _choices(self, article: Article) -> Iterator[_Choice]:
        """A sense with no part of speech is a choice for any that the word has."""
        times = Counter(gloss.text for gloss in article.glosses)
        parts = dict.fromkeys(gloss.pos for gloss in article.glosses if gloss.pos)
        for pos in parts or ([""] if times else []):
            features: dict[str, list[float]] = {}
            own = [gloss for gloss in article.glosses if gloss.pos == pos]
            untagged = [g for g in article.glosses if not g.pos and pos == next(iter(parts), "")]
            for gloss in (*own, *untagged):
                if gloss.text not in features:
                    later = gloss.sense > own[0].sense
                    features[gloss.text] = self._features(gloss, later, times[gloss.text])
            yield _Choice(article.word, pos, list(features), list(features.values()))

    def _features(self, gloss: Gloss, is_later_sense: bool, times: int) -> list[float]:
        text = gloss.text
        return [
            -math.log1p(gloss.place),
            -float(is_later_sense),
            float(gloss.place == 0),
            float(gloss.is_technical),
            float(times > 1),
            float(len(text) == 1),
            math.log(len(text)),
            float(self._spelling.is_one_word(text)),
            math.log1p(self._in_corpus[text]),
            math.log(self._in_dictionary[text]),
        ]

    def _sightings(self, choice: _Choice) -> list[float]:
        """How often each gloss stands in its word's sentences, beyond what chance gives."""
        segments = self._sentences.get(choice.word.lower(), [])[:_MOST_SENTENCES_ASKED]
        references = [self._references[segment] for segment in segments]
        seen = []
        for text in choice.texts:
            # One letter of a longer word is too easily found to count.
            hits = sum(text in (r.words if len(text) == 1 else r.text) for r in references)
            elsewhere = max(self._in_corpus[text] - hits, 0)
            chance = len(references) * elsewhere / max(len(self._references) - len(references), 1)
            seen.append(max(hits - 3 * chance, 0.0))
        return seen

    def _fit(self, choices: Sequence[_Choice], sightings: Sequence[list[float]]) -> np.ndarray:
        """A conditional logit, shrunk towards simply taking the first gloss."""
        rows: list[list[float]] = []
        groups: list[int] = []
        right: list[int] = []
        for choice, seen in zip(choices, sightings, strict=True):
            own = [
                text in choice.texts and choice.texts.index(text) + 1
                for text in self._own(*choice[:2])
            ]
            answer = next(filter(None, own), 0) or (max(seen) > 0 and seen.index(max(seen)) + 1)
            if answer and len(choice.texts) > 1:
                groups += [len(right)] * len(choice.texts)
                right.append(len(rows) + answer - 1)
                rows += choice.features
        width = len(choices[0].features[0]) if choices else 2
        start = (np.arange(width) < 2).astype(float)
        if not right:
            return start
        table, group = np.array(rows), np.array(groups)

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = np.exp(table @ weights)
            shares = odds / np.bincount(group, odds)[group]
            shift = weights - start
            value = _SHRINKAGE * shift @ shift / 2 - np.log(shares[right]).sum()
            return value, _SHRINKAGE * shift + shares @ table - table[right].sum(axis=0)

        return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x)
