"""Record outputs as expected, or as gold."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from transect.authoring.regression.corpora import Corpus
from transect.authoring.regression.records import Input, expected_text, gold_text
from transect.authoring.regression.running import (
    Outputs,
    differing_steps,
    expected_outputs,
    is_new,
    matches_gold,
)
from transect.corpus.output import replacing
from transect.corpus.text import read_bytes

_ERROR_MARK = re.compile(r"(?<!\w)[*#@][^\W\d]")


def accepted_files(corpus: Corpus, outputs: Mapping[Input, Outputs]) -> dict[Path, str]:
    """The expected files that change.

    If all the lines are accepted, the records of lines that are gone are dropped.
    """
    present = {test.hash for test in corpus.inputs}
    keeps_all = len(outputs) < len(present)
    records = {
        step: {name: text for name, text in own.items() if keeps_all or name in present}
        for step, own in corpus.expected.items()
    }
    for test, now in outputs.items():
        before = expected_outputs(corpus, test)
        for step in (*differing_steps(corpus, before, now), *(now.keys() - before.keys())):
            records[step][test.hash] = now[step]
    return {
        corpus.file(step, "expected"): expected_text(own)
        for step, own in records.items()
        if own != corpus.expected[step]
    }


def may_become_gold(corpus: Corpus, test: Input, outputs: Outputs) -> bool:
    """Not an output with an error mark, nor one that differs from the test's gold outputs."""
    has_gold = any(test.hash in corpus.gold[step] for step in corpus.relevant)
    marks = len(_ERROR_MARK.findall(outputs[corpus.steps[-1].name]))
    is_marked = marks > len(_ERROR_MARK.findall(test.text))
    return matches_gold(corpus, test, outputs) or not (has_gold or is_marked)


def left_gold(corpus: Corpus, test: Input, outputs: Outputs) -> bool:
    """Whether a gold output was expected, and this is none."""
    expected = expected_outputs(corpus, test)
    was_gold = not is_new(corpus, test) and matches_gold(corpus, test, expected)
    return was_gold and not matches_gold(corpus, test, outputs)


def gold_files(corpus: Corpus, outputs: Mapping[Input, Outputs]) -> dict[Path, str]:
    """The gold files of the relevant steps, with these outputs among their alternatives."""
    files = {}
    for step in corpus.relevant:
        records = dict(corpus.gold[step])
        for test, now in outputs.items():
            records[test.hash] = list(dict.fromkeys([*records.get(test.hash, ()), now[step]]))
        if records != corpus.gold[step]:
            files[corpus.file(step, "gold")] = gold_text(records)
    return files


def write_files(texts: Mapping[Path, str]) -> None:
    """None is replaced until all are written. Each keeps its line endings."""
    with ExitStack() as stack:
        for path, text in texts.items():
            has_crlf = path.exists() and read_bytes(path).partition(b"\n")[0].endswith(b"\r")
            draft = stack.enter_context(replacing(path, in_place=True))
            draft.write_text(text, encoding="utf-8", newline="\r\n" if has_crlf else "\n")
