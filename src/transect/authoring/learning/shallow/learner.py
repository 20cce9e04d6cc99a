"""Learn in rounds: translate the corpus, propose additions, and keep those that help."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.result import HeldOutScores, Learned
from transect.authoring.learning.rule_testing import keep_what_helps, within_budget
from transect.authoring.learning.shallow.additions import Addition, Additions, NewWord, Proposal
from transect.authoring.learning.shallow.choices import Chooser
from transect.authoring.learning.shallow.copying import Copy, PairCopier
from transect.authoring.learning.shallow.dictionaries import Dictionaries
from transect.authoring.learning.shallow.entries import (
    entries_from_articles,
    entries_from_corpus,
    word_key,
)
from transect.authoring.learning.shallow.observation import (
    observe,
    read_references,
    streams_before,
)
from transect.authoring.learning.shallow.rewrites import (
    chunk_piece,
    propose_rewrites,
    word_piece,
)
from transect.authoring.learning.shallow.trials import Built, Draft, EntryTrial
from transect.authoring.learning.wordlists import Article
from transect.engine.collection import collection_paused
from transect.engine.rules import PreparedText
from transect.engine.shallow.generation import Generator
from transect.engine.shallow.pair import ShallowPair
from transect.progress import progress

ROUNDS = 2
# At the low BLEU of such pairs, a larger share pays for dropping prepositions and pronouns.
_BLEU_SHARE = 0.15
_WORDS_NAMED = 5


class ImprovedCopy:
    """The pair itself is only read. The folder takes all of it, with what was learned."""

    def __init__(self, pair: ShallowPair, folder: Path) -> None:
        self._copier, self._folder = PairCopier(pair), folder
        self._copier.copy(
            folder, Additions(), lambda *_: []
        )  # so that a fault shows before the work

    def learn(
        self,
        articles: Sequence[Article],
        training: Corpus,
        held_out: Corpus,
        rounds: int | None,
        jobs: int,
    ) -> Learned:
        training, held_out = (replace(c, bleu_share=_BLEU_SHARE) for c in (training, held_out))
        with TemporaryDirectory() as scratch, collection_paused():
            learner = _Learner(self._copier, Path(scratch), training, held_out, jobs)
            notes = learner.add_dictionary(articles) if articles else []
            if training:
                learner.learn_from_corpus(rounds or ROUNDS)
            folder, _, counts = learner.copy(self._folder, learner.additions)
        folder.save()
        if not counts:
            notes.append("Nothing was found that helps, so the folder holds the pair as it was.")
        if beside := [name for name in counts if name.endswith(".added.dix")]:
            notes.append(
                f"Dictionaries whose source was not given are unchanged. Their new entries are in "
                f"{', '.join(beside)}."
            )
        return Learned(
            self._copier.pair.name,
            str(self._folder),
            learner.additions.size,
            counts,
            len(training),
            len(held_out),
            learner.scores.stages,
            notes,
        )


class _Learner:
    def __init__(
        self, copier: PairCopier, scratch: Path, training: Corpus, held_out: Corpus, jobs: int
    ) -> None:
        self._copier, self._training, self._held_out, self._jobs = copier, training, held_out, jobs
        self._folders = (scratch / str(number) for number in count())
        self._built: Built = {}
        self._glosses: dict[str, set[str]] = {}
        self.additions = Additions()
        self._pair = self._draft(self.additions)[0]
        self._dictionaries = Dictionaries(self._pair)
        self._chooser = Chooser(self._dictionaries, training.sentences)
        self._references = read_references(training.targets, self._dictionaries.target)
        self.scores = HeldOutScores(held_out, self._pair.translate(held_out.sources))

    def copy(self, path: Path, additions: Additions) -> Copy:
        return self._copier.copy(path, additions, self._definition)

    def _definition(self, stage: str, paradigm: str) -> list[str]:
        language = self._dictionaries.source if stage == "analysis" else self._dictionaries.target
        assert language
        return language.definition(paradigm)

    def _draft(self, additions: Additions) -> tuple[Draft, dict[str, str]]:
        """The pair as it would be read from the finished folder."""
        folder, files, _ = self.copy(next(self._folders), additions)
        folder.save()
        return Draft(folder.path, self._built), files

    def _adopt(self, additions: Additions) -> None:
        if additions != self.additions:
            self.additions, self._pair = additions, self._draft(additions)[0]

    def add_dictionary(self, articles: Sequence[Article]) -> list[str]:
        """Gives the notes for the user."""
        words: dict[tuple[str, str], NewWord] = {}
        known, left_out = 0, []
        with progress("Adding words", len(articles)) as advance:
            for article, entries in entries_from_articles(articles, self._dictionaries):
                self._glosses[article.word] = {gloss.text.lower() for gloss in article.glosses}
                known += entries is None
                if entries == []:
                    left_out.append(article.word)
                for entry in entries or ():
                    words.setdefault(word_key(entry.source), entry)
                advance(1)
        self._adopt(Additions(tuple(words.values())))
        outputs = self._pair.translate(self._held_out.sources)
        self.scores.record("the dictionary", len(words), outputs)
        notes = (
            [f"The pair already translates {known:,} of the dictionary's words."] if known else []
        )
        if left_out:
            notes.append(
                f"No entry could be made for {len(left_out):,} of the dictionary's words, such as "
                f"{', '.join(left_out[:_WORDS_NAMED])}. An entry needs a noun, adjective, verb, "
                "adverb or name on both sides, with no signs such as + or /."
            )
        return notes

    def learn_from_corpus(self, rounds: int) -> None:
        """Ends early at a round that finds nothing, or that clearly harms the held-out text."""
        self._use_own_dictionary()
        for number in range(1, rounds + 1):
            before = self.additions
            if number == 1:
                self._learn_words()
            self._learn_choices()
            if "postchunk" in self._pair.stage_names:
                self._learn_rewrites("chunk_rules", "postchunk", number)
            self._learn_rewrites("word_rules", "generation", number)
            outputs = self._pair.translate(self._held_out.sources)
            if self.additions == before or self.scores.is_clearly_worse(outputs):
                self.additions = before
                break
            self.scores.record(f"round {number}", self.additions.size - before.size, outputs)

    def _use_own_dictionary(self) -> None:
        """Add words that only the bilingual dictionary has, if that raises the training score."""
        listed = list(self._dictionaries.listed())
        for source, target in listed:
            self._glosses.setdefault(source.lemma, set()).add(target.lemma.lower())
        present = {word_key(word.source) for word in self.additions.words}
        found = self._dictionaries.unreachable(source for source, _ in listed)
        if words := [word for word in found if word_key(word.source) not in present]:
            before, sources = self.additions, self._training.sources
            old = self._training.score(self._pair.translate(sources))
            self._adopt(before.plus("words", words))
            if self._training.score(self._pair.translate(sources)) > old:
                outputs = self._pair.translate(self._held_out.sources)
                self.scores.record("its own bilingual dictionary", len(words), outputs)
            else:
                self._adopt(before)

    def _learn_words(self) -> None:
        seen = observe(self._pair, self._training.sources, self._references)
        present = {word_key(word.source) for word in self.additions.words}
        proposals = entries_from_corpus(seen, self._training.sentences, self._dictionaries)
        self._try("words", (p for p in proposals if word_key(p.addition.source) not in present))

    def _learn_choices(self) -> None:
        seen = observe(self._pair, self._training.sources, self._references)
        self._try("choices", self._chooser.proposals(self._pair, seen, self._glosses))

    def _learn_rewrites(self, kind: str, before: str, layer: int) -> None:
        place = self._pair.stage_names.index(before)
        read = chunk_piece
        if of_words := kind == "word_rules":
            generator = cast(Generator, self._pair.stages()[place].run)
            read = partial(word_piece, generator.generate)
        streams = streams_before(self._pair, self._training.sources, place)
        found = propose_rewrites(
            streams, self._references, self._training.sentences, read, of_words
        )
        self._try(
            kind, (each._replace(addition=each.addition._replace(layer=layer)) for each in found)
        )

    def _try(self, kind: str, found: Iterable[Proposal[Addition]]) -> None:
        proposals = within_budget(found, len(self._training))[::-1]  # the earlier wins a tie
        if not proposals:
            return
        candidates: list[Any] = [each.addition for each in proposals]
        pair, files = self._draft(self.additions.plus(kind, candidates))
        text: PreparedText
        if kind == "words":
            numbers: Sequence[int] = range(len(candidates))
            text = EntryTrial(pair, self._training.sources, candidates)
        else:
            by_name = {Path(path).name: n for path, n in pair.rule_base.rules.by_file().items()}
            numbers = by_name[files[kind]][-len(candidates) :]
            text = pair.prepare(self._training.sources, frozenset(numbers))
        origins = {n: each.origin for n, each in zip(numbers, proposals, strict=True)}
        fewest = {n: each.fewest_helped for n, each in zip(numbers, proposals, strict=True)}
        kept = keep_what_helps(text, self._training, origins, self._jobs, fewest)
        helpful = [
            addition._replace(note=str(kept[number]))
            for number, addition in zip(numbers, candidates, strict=True)
            if number in kept
        ]
        if kind.endswith("_rules"):  # of rules with one pattern, only the first ever applies
            firsts = {rule.pattern: rule for rule in reversed(helpful)}
            helpful = [rule for rule in helpful if firsts[rule.pattern] is rule]
        self._adopt(self.additions.plus(kind, helpful))
