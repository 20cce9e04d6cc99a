"""Counts a corpus's structures and words, a batch at a time."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from transect.errors import InputError
from transect.language.conllu import Excerpt
from transect.language.forest import Forest, Positions, objects
from transect.language.parser import Parser
from transect.language.syntax import word_set
from transect.methods.coverage.database import (
    EXAMPLES_KEPT,
    Corpus,
    Database,
    Entry,
    Example,
    Word,
    checksum,
)
from transect.methods.coverage.reading import Batch, choose_parser, unfold_batch
from transect.methods.coverage.unfolding import Level, Spans, Unfolding
from transect.parallel import parallel_map
from transect.progress import progress

_VOCABULARY = word_set("ADJ ADP ADV AUX CCONJ DET INTJ NOUN PART PRON SCONJ VERB")
_PREFIXES = word_set("anti bi co cyber de e ex inter mid multi neo non post pre pro re semi sub un")
_NOT_NOUNS = frozenset({"am", "pm", *ascii_lowercase})
_SHORT_ENOUGH = 6
"""Anything shorter is as likely to be a heading or a parser's mistake."""
_INCOMPLETE = 12
_REPEATED = 1_000
_LONG_SEGMENT = 80
_LONGEST_EXAMPLE = 5_000
"""Tokens. Nobody can judge such a segment, and each of its structures would keep a copy."""
_SENTENCE_ENDS = tuple(".!?…。！？؟।")

_Rank = tuple[int, int]


class Segment(NamedTuple):
    """What is kept of each segment of a test set, whose outputs will be read beside it."""

    text: str
    classes: frozenset[str]
    words: tuple[Word, ...]
    structures: tuple[str, ...]
    marked: tuple[Spans, ...]


@dataclass
class Survey:
    database: Database
    segments: list[Segment] = field(default_factory=list)
    count: int = 0
    tokens: int = 0
    parser: tuple[str, str] = ("", "")
    """Its name and language."""


def survey_corpus(
    batches: Iterable[Batch],
    name: str,
    level: Level,
    *,
    parser: str | None = None,
    running_text: bool = False,
    aligned: bool = False,
    keep: int = EXAMPLES_KEPT,
    jobs: int = 1,
) -> Survey:
    """With `aligned`, every example is a whole segment, and the segments are kept."""
    digest = hashlib.sha256()

    def digested(batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            if isinstance(batch, Excerpt):
                digest.update(batch.data)
            else:
                digest.update("\n".join([*batch, ""]).encode(errors="replace"))
            yield batch

    model, batches = choose_parser(batches, name, parser)
    surveyor = _Surveyor(level, model, running_text, aligned, keep)
    whole = Survey(Database(level))
    with progress(f"Unfolding {name}") as advance:
        for part in parallel_map(surveyor, digested(batches), jobs):
            whole.database.add_counts(part.database, keep)
            whole.segments += part.segments
            whole.count += part.count
            whole.tokens += part.tokens
            whole.parser = part.parser
            advance(part.count)
    if not whole.database.structures:
        raise InputError(name, "holds no sentence.")
    corpus = Corpus(name, digest.hexdigest()[:32], whole.count, whole.tokens, whole.parser[0])
    whole.database.corpora, whole.database.language = [corpus], whole.parser[1]
    return whole


def vocabularies(found: Unfolding) -> tuple[Counter[Word], Callable[[int], tuple[Word, ...]]]:
    """The words that a dictionary should have, without names, numbers or punctuation.

    Returns their counts, and a function that gives those of one segment.
    """
    forest = found.forest
    words = objects(zip(forest.forms, forest.lemmas, forest.pos, strict=True))
    listed = forest.where(_belongs_in_dictionary, forest.forms, forest.pos)
    listed[_parts_of_other_words(forest)] = False
    types = forest.types[listed]
    counts: Counter[Word] = Counter()
    uses = np.bincount(types, minlength=len(words))
    for word, count in zip(words[uses > 0].tolist(), uses[uses > 0].tolist(), strict=True):
        counts[word] = counts.get(word, 0) + count
    running = words[types]
    bounds = np.concatenate([[0], np.cumsum(listed)])[found.word_bounds].tolist()
    return counts, lambda segment: tuple(running[bounds[segment] : bounds[segment + 1]])


def _parts_of_other_words(forest: Forest) -> Positions:
    """Common nouns used as names, like `Rangers`, and prefixes that the parser cut off."""
    capitals = np.flatnonzero(
        forest.where(_is_capitalised, forest.forms, forest.lemmas, forest.pos)
    )
    after_word = ~forest.where("PUNCT".__eq__, forest.pos)[capitals - 1]
    names = capitals[after_word & (capitals != forest.bounds[forest.sentences[capitals]])]
    joined = np.flatnonzero(forest.where("-".__eq__, forest.forms)[1:])
    prefixed = [forest.forms[at].lower() in _PREFIXES for at in forest.types[joined].tolist()]
    return np.concatenate([names, joined[np.array(prefixed, dtype=np.bool_)]])


def _is_capitalised(form: str, lemma: str, pos: str) -> bool:
    """A German noun is not: its lemma has the capital too."""
    return pos == "NOUN" and lemma.islower() and form.istitle()


def _belongs_in_dictionary(form: str, pos: str) -> bool:
    """Spelled in letters, with their marks and inner hyphens. `n't`, `MPs` and 10 `am` are not."""
    if pos not in _VOCABULARY:
        return False
    if pos == "NOUN" and (_is_acronym(form) or form in _NOT_NOUNS):
        return False
    if form.isalpha():
        return True
    letters = form.replace("-", "")
    return (
        form[:1].isalpha()
        and letters.isidentifier()
        and not any(character.isdigit() or character == "_" for character in letters)
    )


def _is_acronym(form: str) -> bool:
    return form.isupper() or (len(form) > 2 and form.removesuffix("s").isupper())


class _Surveyor:
    """Remembers its best examples so far, and does not spell out any that are worse."""

    def __init__(
        self, level: Level, parser: Parser | None, running_text: bool, aligned: bool, keep: int
    ) -> None:
        self.level, self.parser, self.keep = level, parser, keep
        self.running_text, self.aligned = running_text, aligned
        self.best: dict[str, list[_Rank]] = {}

    def __call__(self, batch: Batch) -> Survey:
        longest = 0 if self.aligned else _LONG_SEGMENT
        found = unfold_batch(batch, self.level, self.parser, self.running_text, longest)
        counts, words_of = vocabularies(found)
        database = Database(self.level, words=counts)
        for (text, classes), count in Counter(found.structures).items():
            database.add_structure(text, Entry(classes, count))
        for structure, offers in self._offers(found).items():
            best = self.best[structure] = sorted({*self.best.get(structure, ()), *offers})
            del best[self.keep :]
            database.structures[structure].examples = [
                Example(*rank, found.text(at), found.marked(at, unit), words_of(at))
                for rank, (at, unit) in offers.items()
                if rank <= best[-1]
            ]
        survey = Survey(database, count=len(found), tokens=len(found.forest.types))
        if self.aligned:
            unfolded = map(found.unfolded, range(len(found)))
            survey.segments = [
                Segment(
                    each.text, frozenset(each.classes), words_of(at), each.structures, each.marked
                )
                for at, each in enumerate(unfolded)
            ]
        if self.parser:
            survey.parser = self.parser.name, self.parser.language
        return survey

    def _offers(self, found: Unfolding) -> dict[str, dict[_Rank, tuple[int, int]]]:
        """For each structure, the segments and units that might be among its best examples."""
        offers: dict[str, dict[_Rank, tuple[int, int]]] = defaultdict(dict)
        structures = [structure.text for structure in found.structures]
        for segment, tokens in enumerate(np.diff(found.word_bounds).tolist()):
            if tokens > _LONGEST_EXAMPLE:
                continue
            text = found.text(segment)
            complete = text.rstrip("\"'”’)").endswith(_SENTENCE_ENDS) and not text[:1].islower()
            effort = max(tokens, _SHORT_ENOUGH) + (0 if complete else _INCOMPLETE)
            tie_break = checksum(text)
            met: dict[str, int] = {}
            for unit in found.units(segment):
                structure = structures[unit]
                met[structure] = repeats = met.get(structure, -1) + 1
                rank, best = (effort + _REPEATED * repeats, tie_break), self.best.get(structure, [])
                if (len(best) < self.keep or rank < best[-1]) and rank not in best:
                    offers[structure].setdefault(rank, (segment, unit))
        return offers
