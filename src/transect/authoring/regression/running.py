"""Run a corpus through a pair step by step, and judge the outputs."""

import re
from collections.abc import Iterable, Sequence

from transect.authoring.regression.corpora import Corpus
from transect.authoring.regression.records import RECORD, Input, record
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.stream import (
    RESERVED,
    SUPERBLANK,
    parse_stream,
    readings,
    unescape,
    write_stream,
)

Outputs = dict[str, str]
"""One test's output at each step, by the step's name."""

_RESERVED = re.compile(rf"(\\.|{SUPERBLANK})|[{re.escape(RESERVED)}]", re.DOTALL)


def escaped(text: str) -> str:
    """With a backslash before each reserved character that lacks one."""
    return _RESERVED.sub(lambda found: found[1] or f"\\{found[0]}", text)


def plain_line(text: str) -> str:
    """A test's input or last output as one segment of ordinary text."""
    return unescape(text).replace("\n", " ")


def run_steps(pair: ShallowPair, corpus: Corpus, tests: Sequence[Input]) -> list[Outputs]:
    """As in apertium-regtest, the record's markers go through the stages as superblanks."""
    streams = [
        [record(name, escaped(text))] if corpus.reads_text else parse_stream(record(name, text))
        for name, _, text in tests
    ]
    outputs: list[Outputs] = [{} for _ in tests]
    for step in corpus.steps:
        streams = pair.run(streams, True, step.stages)
        for test, own, text in zip(tests, outputs, map(write_stream, streams), strict=True):
            found = RECORD.search(text)
            # A rule may drop or move a blank, and a marker with it.
            whole = found[2] if found else re.sub(rf"\[/?{test.hash}(#0)?\]", "", text)
            own[step.name] = whole.strip()
    return outputs


def is_new(corpus: Corpus, test: Input) -> bool:
    return any(test.hash not in corpus.expected[step] for step in corpus.relevant)


def matches_gold(corpus: Corpus, test: Input, outputs: Outputs) -> bool:
    return all(outputs[step] in corpus.gold[step].get(test.hash, ()) for step in corpus.relevant)


def passes(corpus: Corpus, test: Input, outputs: Outputs) -> bool:
    return is_new(corpus, test) or all(
        outputs[step] in (corpus.expected[step][test.hash], *corpus.gold[step].get(test.hash, ()))
        for step in corpus.relevant
    )


def expected_outputs(corpus: Corpus, test: Input) -> Outputs:
    return {step: own[test.hash] for step, own in corpus.expected.items() if test.hash in own}


def differing_steps(corpus: Corpus, before: Outputs, after: Outputs) -> list[str]:
    """Unless the step is relevant, the order of a word's analyses makes no difference."""

    def differs(step: str) -> bool:
        if before[step] == after[step]:
            return False
        lists_analyses = step.startswith(("morph", "disam")) and step not in corpus.relevant
        return not lists_analyses or _unordered(before[step]) != _unordered(after[step])

    return list(filter(differs, before))


def _unordered(text: str) -> list[list[str]]:
    return [sorted(readings(piece)) for piece in parse_stream(text)]


def failing_tests(pair: ShallowPair, corpora: Iterable[Corpus]) -> frozenset[tuple[str, int]]:
    """The corpus and line of each test of the pair's direction that fails."""
    return frozenset(
        (corpus.name, test.line)
        for corpus in corpora
        if corpus.mode == pair.name
        for test, outputs in zip(corpus.inputs, run_steps(pair, corpus, corpus.inputs), strict=True)
        if not passes(corpus, test, outputs)
    )
