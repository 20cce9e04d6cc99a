"""Find the step at which a test's output first differs, and the rules behind that."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple, cast

from transect.authoring.regression.corpora import Corpus
from transect.authoring.regression.records import Input
from transect.authoring.regression.result import RuleBehind
from transect.authoring.regression.running import (
    Outputs,
    differing_steps,
    expected_outputs,
    plain_line,
    run_steps,
)
from transect.engine.shallow.pair import ShallowPair
from transect.errors import TransectError
from transect.methods.rulebase.git import Repository
from transect.methods.rulebase.past_pair import pair_at
from transect.methods.rulebase.settings import PairSettings


class Cause(NamedTuple):
    step: str
    before: str
    """That step's output as it was."""
    rules: tuple[RuleBehind, ...]


def find_causes(
    pair: ShallowPair, settings: PairSettings, corpus: Corpus, changed: Mapping[Input, Outputs]
) -> dict[Input, Cause]:
    """Exactly, where git has a version of the pair that gave the expected output."""
    causes: dict[Input, Cause] = {}
    for revision in _revisions(corpus) if changed else ():
        # An old version that does not load only means that the edit cannot be named.
        with (
            suppress(TransectError),
            pair_at(revision, corpus.folder.parent, pair, settings) as old,
        ):
            left = {test: outputs for test, outputs in changed.items() if test not in causes}
            causes |= _edits_behind(cast(ShallowPair, old.pair), pair, corpus, left)
        if len(causes) == len(changed):
            break
    for test in changed.keys() - causes.keys():
        before = expected_outputs(corpus, test)
        step = _first_step(corpus, before, changed[test])
        causes[test] = Cause(step, before[step], _rules_at(pair, corpus, test, step))
    return causes


def _revisions(corpus: Corpus) -> Iterator[str]:
    """The last commit, and then the one that last changed what is expected."""
    repository = Repository.holding(corpus.folder)
    if repository and (head := repository.commit("HEAD")):
        yield "HEAD"
        accepted = repository.last_change(corpus.file(corpus.relevant[-1], "expected").resolve())
        if accepted not in (None, head):
            yield accepted


def _edits_behind(
    old: ShallowPair, new: ShallowPair, corpus: Corpus, changed: Mapping[Input, Outputs]
) -> dict[Input, Cause]:
    from transect.methods.rulebase.changes import compare_versions

    if old.stage_names != new.stage_names:
        return {}
    then = dict(zip(changed, run_steps(old, corpus, list(changed)), strict=True))
    tests = [
        test
        for test in changed
        if all(then[test][step] == corpus.expected[step][test.hash] for step in corpus.relevant)
    ]
    rules: dict[int, list[RuleBehind]] = {}
    if tests and corpus.reads_text:
        for rule in compare_versions(old, new, [plain_line(t.text) for t in tests], None, "").rules:
            for line in rule.lines:
                rules.setdefault(line, []).append(RuleBehind(rule.id, rule.change, rule.summary))
    causes = {}
    for line, test in enumerate(tests, start=1):
        step = _first_step(corpus, then[test], changed[test])
        # With no edited rule, the edit was to a macro, a list or a model that these rules use.
        behind = tuple(rules.get(line, ())) or _rules_at(new, corpus, test, step)
        causes[test] = Cause(step, then[test][step], behind)
    return causes


def _first_step(corpus: Corpus, before: Outputs, after: Outputs) -> str:
    """A difference that a later step undoes is not the cause, so this walks back from the end."""
    differing, steps = differing_steps(corpus, before, after), list(before)
    at = steps.index(next(step for step in differing if step in corpus.relevant))
    while at and steps[at - 1] in differing:
        at -= 1
    return steps[at]


def _rules_at(pair: ShallowPair, corpus: Corpus, test: Input, step: str) -> tuple[RuleBehind, ...]:
    """The step's rules that now apply to the words which differ."""
    if not corpus.reads_text:
        return ()
    stages = pair.stage_names[dict(corpus.steps)[step]]
    if "analysis" in stages:  # a trimmed analyser follows the bilingual dictionary
        stages.append("bilingual")
    trace = pair.prepare([plain_line(test.text)]).trace(0)
    words = [word for word in trace.words if word.text]
    expected = plain_line(corpus.expected[corpus.steps[-1].name].get(test.hash, ""))
    new = [words[at] for at in _new_places([word.text for word in words], expected)]
    applied = [rule for word in new or trace.words for rule in word.applied]
    found = (pair.rules[number] for number in dict.fromkeys(applied))
    return tuple(
        RuleBehind(rule.id, None, rule.summary or rule.text)
        for rule in found
        if rule.stage in stages and Path(rule.path).suffix != ".bin"
    )


def _new_places(words: Sequence[str], expected: str) -> Iterator[int]:
    from transect.language.words import WORD_PART

    parts = [(at, part) for at, word in enumerate(words) for part in WORD_PART.findall(word)]
    matcher = SequenceMatcher(None, [part for _, part in parts], WORD_PART.findall(expected), False)
    for edit, start, end, _, _ in matcher.get_opcodes():
        if edit != "equal":
            yield from (at for at, _ in parts[start:end])
