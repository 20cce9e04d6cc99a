"""Rounds of translating the corpus, proposing rules for its errors, and keeping those that help."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from transect.authoring.learning.alignment import align
from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.result import HeldOutScores
from transect.authoring.learning.rule_testing import keep_what_helps, within_budget
from transect.authoring.learning.semantic.candidate_edits import EditFinder, SlotUsage
from transect.authoring.learning.semantic.glosses import GlossRanker
from transect.authoring.learning.semantic.observation import Observation
from transect.authoring.learning.semantic.proposals import FEWEST_SENTENCES, Proposal, Proposer
from transect.authoring.learning.semantic.references import Spelling
from transect.authoring.learning.wordlists import Article
from transect.engine.collection import collection_paused
from transect.engine.semantic.pair import SemanticPair
from transect.engine.semantic.rulefiles import parse_rules
from transect.engine.semantic.translator import ParsedText, Translator
from transect.errors import InputError
from transect.progress import progress

ROUNDS = 3
_SEGMENTS_FOR_USAGE = 3000


class SemanticLearner:
    def __init__(self, pair: SemanticPair, training: Corpus, held_out: Corpus, jobs: int) -> None:
        self.translator = pair.translator
        self.training, self.jobs = training, jobs
        self.spelling = Spelling(pair.languages.target, pair.folder.spaces)
        self.parses = pair.prepare(training.sources).parses if training else []
        self.references = list(map(self.spelling.read, training.targets))
        lemmas = [[t.lemma.lower() for sentence in p for t in sentence] for p in self.parses]
        self.links = align(lemmas, [reference.words for reference in self.references])
        self._held_out_parses = pair.prepare(held_out.sources).parses if held_out else []
        self.scores = HeldOutScores(held_out, self._held_out_outputs(self.translator))
        self.glosses: Mapping[str, Sequence[str]] = {}
        self._tried: set[str] = set()

    def add_dictionary(self, articles: Sequence[Article]) -> list[str]:
        known = self.translator.analyser.dictionary
        with collection_paused():
            ranker = GlossRanker(articles, known, self.parses, self.references, self.spelling)
            entries = list(dict.fromkeys(ranker.entries()))
            self.glosses = ranker.by_lemma()
            self.translator = self.translator.extended("\n".join(entries))
        self.scores.record("the dictionary", len(entries), self._held_out_outputs(self.translator))
        return entries

    def learn_from_corpus(self, rounds: int = ROUNDS) -> list[str]:
        """Ends early at a round that finds nothing, or that does not help the held-out text."""
        learned: list[str] = []
        for number in range(1, rounds + 1):
            rules = self._keep(self._propose())
            extended = self.translator.extended("\n".join(rules))
            outputs = self._held_out_outputs(extended)
            if not rules or self.scores.is_worse(outputs):
                break
            self.scores.record(f"round {number}", len(rules), outputs)
            self.translator = extended
            learned += rules
        return learned

    def _observations(self, most: int | None = None) -> Iterator[Observation]:
        for each in zip(self.parses[:most], self.references, self.links, strict=False):
            yield Observation(self.translator, *each, self.spelling)

    def _propose(self) -> list[Proposal]:
        usage, proposer = SlotUsage(self.translator.base.slots), Proposer()
        for seen in self._observations(_SEGMENTS_FOR_USAGE):
            usage.note(seen)
        with progress("Finding errors", len(self.training)) as advance:
            for segment, seen in enumerate(self._observations()):
                finder = EditFinder(seen, usage, self.glosses, self.spelling)
                proposer.add(segment, self.training.sentences[segment], finder)
                advance(1)
        fresh = [each for each in proposer.proposals() if each.text not in self._tried]
        chosen = within_budget(fresh, len(self.training))  # of two like rules, the later wins
        self._tried.update(proposal.text for proposal in chosen)
        return [proposal for proposal in chosen if _is_writable(proposal.text)]

    def _keep(self, proposals: Sequence[Proposal]) -> list[str]:
        if not proposals:
            return []
        numbered = dict(enumerate(proposals, start=len(self.translator.base.sources)))
        trial = self.translator.extended("\n".join(each.text for each in numbered.values()))
        origins = {number: proposal.origin for number, proposal in numbered.items()}
        text, fewest = ParsedText(trial, self.parses), dict.fromkeys(origins, FEWEST_SENTENCES - 1)
        kept = keep_what_helps(text, self.training, origins, self.jobs, fewest)
        return [f"{numbered[number].text}  # {kept[number]}" for number in sorted(kept)]

    def _held_out_outputs(self, translator: Translator) -> list[str]:
        return list(map(translator.translate, self._held_out_parses))


def _is_writable(rule: str) -> bool:
    """A corpus may hold words that the rule language has no way to name."""
    try:
        return len(parse_rules(rule, Path())) == 1
    except InputError:
        return False
