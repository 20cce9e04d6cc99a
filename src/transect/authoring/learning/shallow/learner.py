"""Learn in rounds: translate the corpus, propose additions, and keep those that help."""

import gc
from collections.abc import Iterable, Sequence, Set
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, cast

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.result import HeldOutScores
from transect.authoring.learning.rule_testing import Evidence, choose_rules, within_budget
from transect.authoring.learning.shallow.additions import (
    LEARNED,
    Addition,
    Additions,
    NewWord,
    Proposal,
)
from transect.authoring.learning.shallow.choices import Chooser
from transect.authoring.learning.shallow.dictionaries import Dictionaries
from transect.authoring.learning.shallow.entries import (
    entries_from_articles,
    entries_from_corpus,
    word_key,
)
from transect.authoring.learning.shallow.evidence import Judge, Unmarked
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.authoring.learning.shallow.observation import (
    Observation,
    observe,
    read_references,
    streams_before,
)
from transect.authoring.learning.shallow.readings import propose_disambiguations
from transect.authoring.learning.shallow.rewrites import (
    chunk_piece,
    propose_rewrites,
    word_piece,
)
from transect.authoring.learning.shallow.safe_entries import Vetting
from transect.authoring.learning.shallow.trials import Draft, Drafts, EntryTrial, GrammarTrial
from transect.authoring.learning.wordlists import Article
from transect.authoring.regression.sentences import Sentence
from transect.engine.rules import PreparedText, RuleNumber
from transect.engine.shallow.generation import Generator
from transect.engine.shallow.tracing.text import TracedText
from transect.progress import progress

_WORDS_NAMED = 5
_ODDS = 3.0
# A pair that still takes new stages had few of the sentences right that a rule hurts.
_ODDS_OF_A_YOUNG_PAIR = 1.5


class Learner:
    def __init__(
        self,
        drafts: Drafts,
        parts: Set[str],
        tests: Sequence[Sentence],
        training: Corpus,
        held_out: Corpus,
        jobs: int,
    ) -> None:
        """`parts` names what can be written: dictionaries' stages, and fields of `Additions`."""
        self._drafts, self._parts, self._tests = drafts, parts, tests
        self._training, self._held_out, self._jobs = training, held_out, jobs
        self._current: Draft | None = None
        self._seen: list[Observation] | None = None
        self._is_young = "word_rules" in parts
        self.additions = Additions()
        self.refused_by_tests = 0
        self._dictionaries = Dictionaries(self._pair)
        self._chooser = Chooser(self._dictionaries, training.sentences, self._is_young)
        self._references = read_references(training.targets, self._dictionaries.target)
        self.scores = HeldOutScores(held_out, self._held_out_outputs())

    @property
    def _pair(self) -> Draft:
        self._current = self._current or self._drafts.of(self.additions)
        return self._current

    @property
    def _observations(self) -> list[Observation]:
        self._seen = self._seen or observe(self._pair, self._training.sources, self._references)
        return self._seen

    def _held_out_outputs(self) -> list[str]:
        return self._pair.translate(self._held_out.sources) if self._held_out else []

    def definition(self, stage: str, paradigm: str) -> list[str]:
        language = self._dictionaries.source if stage == "analysis" else self._dictionaries.target
        assert language
        return language.definition(paradigm)

    def _adopt(self, additions: Additions) -> None:
        if additions != self.additions:
            self.additions, self._current, self._seen = additions, None, None

    def replace_additions(self, additions: Additions, reason: str) -> None:
        change = additions.size - self.additions.size
        self._adopt(additions)
        self.scores.record(reason, change, self._held_out_outputs())

    def finish(self) -> None:
        """Give back the memory of the stages and dictionaries. Nothing more can be learned."""
        del self._dictionaries, self._chooser, self._references
        self._current = self._seen = None
        self._drafts.clear()
        gc.collect()
        release_freed_memory()

    def _can_write(self, word: NewWord) -> bool:
        needs = {"analysis": word.analysed, "generation": word.generated}
        return all(stage in self._parts for stage, lexeme in needs.items() if lexeme)

    def add_dictionary(self, articles: Sequence[Article]) -> list[str]:
        """Gives the notes for the user."""
        words: dict[tuple[str, str], NewWord] = {}
        known, left_out = 0, []
        with progress("Adding words", len(articles)) as advance:
            for article, entries in entries_from_articles(articles, self._dictionaries):
                self._dictionaries.listing.add(article.word, (g.text for g in article.glosses))
                known += entries is None
                writable = list(filter(self._can_write, entries or ()))
                if entries is not None and not writable:
                    left_out.append(article.word)
                for entry in writable:
                    words.setdefault(word_key(entry.source), entry)
                advance(1)
        self.replace_additions(Additions(tuple(words.values())), "the dictionary")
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
            before, seen = self.additions, self._observations
            if number == 1 and rounds > 1:
                self._learn_words(seen)
            if "disambiguations" in self._parts:
                self._learn_disambiguations()
            if "choices" in self._parts:
                found = self._chooser.proposals(self._pair, self._observations)
                self._try("choices", found)
            for stage in self._pair.stage_names if "chunk_rules" in self._parts else ():
                if stage.startswith("postchunk"):
                    self._learn_rewrites("chunk_rules", stage, number)
            if "word_rules" in self._parts:
                self._learn_rewrites("word_rules", "generation", number)
            if rounds == 1:  # last, since the whole corpus would have to be analysed again
                self._learn_words(seen)
            outputs = self._held_out_outputs()
            if self.additions == before or self.scores.is_clearly_worse(outputs):
                self._adopt(before)
                break
            self.scores.record(f"round {number}", self.additions.size - before.size, outputs)

    def _use_own_dictionary(self) -> None:
        """Add words that only the bilingual dictionary has, if that raises the training score."""
        # Guessed entries do not belong in a language's own repository, unless each was tried.
        if self._dictionaries.is_trimmed or "analysis" not in self._parts:
            return
        present = {word_key(word.source) for word in self.additions.words}
        found = self._dictionaries.unreachable(only_usual=not self._is_young)
        note = "the bilingual dictionary has it"
        if words := [w._replace(note=note) for w in found if word_key(w.source) not in present]:
            before, sources = self.additions, self._training.sources
            old = self._training.score(self._pair.translate(sources))
            self._adopt(before.plus("words", words))
            if self._training.score(self._pair.translate(sources)) > old:
                outputs = self._held_out_outputs()
                self.scores.record("its own bilingual dictionary", len(words), outputs)
            else:
                self._adopt(before)

    def _learn_words(self, seen: list[Observation]) -> None:
        """Rules that were learned since the corpus was `seen` leave the same words unknown."""
        self._seen = seen
        present = {word_key(word.source) for word in self.additions.words}
        vetting = None if self._is_young else Vetting(self._training, seen, self._dictionaries)
        found = entries_from_corpus(seen, self._training.sentences, self._dictionaries, vetting)
        self._dictionaries.forget_paths()
        new = (each for each in found if word_key(each.addition.source) not in present)
        self._try("words", (each for each in new if self._can_write(each.addition)))
        self._seen = None

    def _learn_disambiguations(self) -> None:
        corpus, seen = self._training, self._observations
        present = {rule._replace(note="") for rule in self.additions.disambiguations}
        found = propose_disambiguations(
            self._pair, corpus.sources, self._references, seen, corpus.sentences
        )
        self._try("disambiguations", (each for each in found if each.addition not in present))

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
        placed = (each.addition._replace(layer=layer, before=before) for each in found)
        self._try(kind, (p._replace(addition=rule) for p, rule in zip(found, placed, strict=True)))

    def _try(self, kind: str, found: Iterable[Proposal[Addition]]) -> None:
        proposals = within_budget(found, len(self._training))[::-1]  # the earlier wins a tie
        if not proposals:
            return
        helpful = self._helpful(kind, proposals)
        if kind.endswith("_rules"):  # of rules with one pattern, only the first ever applies
            firsts = {rule.pattern: rule for rule in reversed(helpful)}
            helpful = [rule for rule in helpful if firsts[rule.pattern] is rule]
        self._adopt(self.additions.plus(kind, helpful))

    def _helpful(self, kind: str, proposals: Sequence[Proposal[Any]]) -> list[Any]:
        candidates = [each.addition._replace(note=LEARNED) for each in proposals]
        has_own_trial = kind in ("words", "disambiguations")
        outputs = [seen.output for seen in self._observations] if has_own_trial else []
        self._current = None
        pair = self._drafts.of(self.additions.plus(kind, candidates))
        sources = [*self._training.sources, *(test.source for test in self._tests)]
        marked: PreparedText
        if kind == "words":
            numbers: Sequence[RuleNumber] = range(len(candidates))
            marked = EntryTrial(pair, sources, candidates, outputs)
        elif kind == "disambiguations":
            marked = trial = GrammarTrial(pair, sources, outputs)
            numbers = trial.learned[-len(candidates) :]
        else:
            numbers = _last_learned(pair, pair.files[kind], len(candidates))
            if kind == "choices":  # looks the words up in batches, which leaves little in memory
                streams_before(pair, sources, pair.stage_names.index("bilingual") + 1)
            marked = TracedText(pair, sources, frozenset(numbers), marks=True)
        numbered = dict(zip(numbers, proposals, strict=True))
        odds = _ODDS_OF_A_YOUNG_PAIR if self._is_young else _ODDS
        judge = Judge(marked, self._training, numbered, self._tests, odds)
        kept = choose_rules(Unmarked(marked), self._training, numbered, judge, self._jobs)
        pair.forget_paths()
        self.refused_by_tests += len(judge.refused_by_tests)
        return [p.addition._replace(note=_note(kept[n])) for n, p in numbered.items() if n in kept]


def _last_learned(pair: Draft, file_name: str, count: int) -> list[RuleNumber]:
    rules = pair.rule_base.rules
    numbers = next(own for path, own in rules.by_file().items() if Path(path).name == file_name)
    learned = (number for number in reversed(numbers) if LEARNED in rules[number].text)
    return list(islice(learned, count))[::-1]


def _note(evidence: Evidence) -> str:
    return f"{LEARNED}: {evidence}; {evidence.example}"
