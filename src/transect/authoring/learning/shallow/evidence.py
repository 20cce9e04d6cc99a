"""Judge a proposal by sentences that had no part in suggesting it.

The sentences to which a rule could apply are cut in two, in the corpus's order. Only the first
half may suggest the rule, and only the second half counts in its favour. Harm counts in both.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import numpy as np

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.rule_testing import Evidence, evidence_in, gains_by_sentence
from transect.authoring.learning.shallow.additions import Proposal
from transect.authoring.regression.sentences import Sentence
from transect.engine.rules import PreparedText, RuleNumber, Trace
from transect.language.words import WORD_PART
from transect.methods.rulebase.rescoring import Effect, Rescorer

_LONGEST_ARTICLE = 20
_FEWEST_ARTICLES = 50
_TOLERATED_FAILURES = 0.1
_WORDS_AROUND = 2
_LETTERS_OF_A_STEM = 5
_MARK = re.compile(r"(?<!\w)[*#@]+(?=\w)")


def last_suggester(sentences: Iterable[int]) -> int:
    """The number of the last sentence in the first half of these, or -1 if there is only one."""
    distinct = sorted(set(sentences))
    return distinct[len(distinct) // 2 - 1] if len(distinct) > 1 else -1


def article_length(sentences: Sequence[int]) -> int:
    """Sentences this near to each other are likely to share a topic, and a translator."""
    return min(_LONGEST_ARTICLE, len(sentences) // _FEWEST_ARTICLES)


class Unmarked:
    """A text for scoring, without the marks of the words that failed."""

    def __init__(self, marked: PreparedText) -> None:
        self._marked = marked

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        trace = self._marked.trace(segment, off, words)
        return replace(trace, output=_MARK.sub("", trace.output))


class Judge:
    """`marked` has the corpus's sources, and after them those of the pair's `tests`."""

    def __init__(
        self,
        marked: PreparedText,
        corpus: Corpus,
        proposals: Mapping[RuleNumber, Proposal[Any]],
        tests: Sequence[Sentence],
        odds: float,
    ) -> None:
        """`odds` is how many sentences a rule must help for each that it hurts."""
        self._marked, self._corpus, self._proposals = marked, corpus, proposals
        self._off, self._odds = frozenset(proposals), odds
        self._tests = [
            (segment, marked.trace(segment, self._off, words=False), test.references)
            for segment, test in enumerate(tests, len(corpus))
        ]
        self.refused_by_tests: set[RuleNumber] = set()

    def __call__(self, rule: RuleNumber, effect: Effect, rescorer: Rescorer) -> Evidence | None:
        proposal, gains = self._proposals[rule], gains_by_sentence(effect, self._corpus)
        for segment, output, _ in effect.changed:
            before, sentence = (
                rescorer.translations[segment].output,
                self._corpus.sentences[segment],
            )
            reference = self._corpus.targets[segment]
            gains[sentence] = _borne_out(gains[sentence], before, output, reference)
        later = {n: gain for n, gain in gains.items() if n >= proposal.first_judge}
        evidence = evidence_in(later.values()) if effect.gain > 0 else None
        if not evidence or evidence.helped < proposal.fewest_helped:
            return None
        signs = np.sign(list(gains.values()))
        spread = (evidence.helped + evidence.hurt) ** 0.5
        if (
            evidence.helped < self._odds * evidence.hurt
            or evidence.helped - evidence.hurt < proposal.least_lead * spread
            or (signs > 0).sum() < self._odds * (signs < 0).sum()
            or self._loses_forms(rule, effect, rescorer.off)
        ):
            return None
        if self._changes_a_test(rule):
            self.refused_by_tests.add(rule)
            return None
        best = max(effect.changed, key=lambda v: later.get(self._corpus.sentences[v.segment], 0))
        before = rescorer.translations[best.segment].output
        return evidence._replace(example=_first_change(before, best.output))

    def _loses_forms(self, rule: RuleNumber, effect: Effect, off: Set[RuleNumber]) -> bool:
        """A word that cannot be generated comes out as its lemma, which a metric may reward."""

        def failures(segment: int, off: Set[RuleNumber]) -> int:
            return self._marked.trace(segment, off, words=False).output.count("#")

        on = off - {rule}
        worse = sum(failures(v.segment, on) > failures(v.segment, off) for v in effect.changed)
        return worse > _TOLERATED_FAILURES * len(effect.changed)

    def _changes_a_test(self, rule: RuleNumber) -> bool:
        on = self._off - {rule}
        return any(
            self._marked.trace(segment, on, words=False).output not in (before.output, *gold)
            for segment, before, gold in self._tests
            if rule in before.consulted
        )


def _borne_out(gain: float, before: str, after: str, reference: str) -> float:
    """The gain, as far as the reference's own words confirm it.

    A change that brings in words needs the reference to have one. Otherwise a wrong word would
    score for being shorter than another wrong word. One that only moves or drops words counts,
    either way, if it gains or loses pairs of neighbours that the reference has.
    """
    old, new, wanted = (Counter(WORD_PART.findall(t.lower())) for t in (before, after, reference))
    if added := new - old:
        lacking = {word[:_LETTERS_OF_A_STEM] for word in wanted - old}
        return gain if any(w[:_LETTERS_OF_A_STEM] in lacking for w in added) else min(gain, 0.0)
    if WORD_PART.findall(before) == WORD_PART.findall(after):
        return gain
    had, has, right = map(_neighbours, (before, after, reference))
    return gain if gain * ((has & right).total() - (had & right).total()) > 0 else 0.0


def _neighbours(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(["", *WORD_PART.findall(text.lower()), ""]))


def _first_change(before: str, after: str) -> str:
    old, new = before.split(), after.split()
    groups = SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(_WORDS_AROUND)
    for group in groups:
        (_, start, _, new_start, _), (_, _, end, _, new_end) = group[0], group[-1]
        return f"{' '.join(old[start:end])} → {' '.join(new[new_start:new_end])}"
    return ""
