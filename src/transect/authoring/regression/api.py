"""Run a pair's regression tests from source."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from transect.authoring.regression import accepting, running
from transect.authoring.regression.causes import find_causes
from transect.authoring.regression.corpora import INDEX, Corpus, read_corpora
from transect.authoring.regression.records import Input
from transect.authoring.regression.result import ChangedTest, CorpusResult, NewTest, PairTests
from transect.authoring.regression.running import Outputs
from transect.authoring.regression.settings import RegressionSettings
from transect.corpus.text import PathLike
from transect.engine.collection import collection_paused
from transect.engine.pairs import load_pair
from transect.engine.shallow.pair import ShallowPair
from transect.errors import InputError, TransectError
from transect.methods.rulebase.settings import PairSettings
from transect.report.numbers import counted
from transect.settings import takes_settings


@takes_settings(RegressionSettings)
@collection_paused()
def run_pair_tests(pair: PathLike, **settings: Any) -> PairTests:
    """Run the tests in a pair's `test` folder, and name the edit behind each changed output.

    Nothing is written without `accept` or `gold`.
    """
    chosen, folder = RegressionSettings(**settings), Path(pair)
    listed = read_corpora(folder)
    corpora = _chosen_corpora(listed.runnable, chosen, folder / INDEX)
    results: dict[str, CorpusResult] = {}
    files: dict[Path, str] = {}
    notes: list[str] = []
    still_failing = 0
    for mode in dict.fromkeys(corpus.mode for corpus in corpora):
        loaded = load_pair(folder, direction=mode, sources=chosen.folders, monolingual=True)
        loaded, place = cast(ShallowPair, loaded), PairSettings(chosen.sources, mode)
        for corpus in (each for each in corpora if each.mode == mode):
            tests = _chosen_tests(corpus, chosen.lines)
            outputs = dict(zip(tests, running.run_steps(loaded, corpus, tests), strict=True))
            results[corpus.name] = _compare(loaded, place, corpus, outputs)
            notes += _unescaped(corpus, tests)
            accepted = outputs
            if chosen.gold and not (chosen.accept or chosen.lines):
                accepted = {
                    t: o for t, o in outputs.items() if not accepting.left_gold(corpus, t, o)
                }
                still_failing += len(outputs) - len(accepted)
            if chosen.accept or chosen.gold:
                files |= accepting.accepted_files(corpus, accepted)
            if chosen.gold:
                ideal = outputs if chosen.lines else _ideal(corpus, outputs, notes)
                files |= accepting.gold_files(corpus, ideal)
    accepting.write_files(files)
    return PairTests(
        tuple(results[corpus.name] for corpus in corpora),
        () if chosen.corpora else tuple(listed.with_commands),
        chosen.accept or chosen.gold,
        tuple(map(str, files)),
        tuple(notes),
        still_failing,
    )


def _chosen_corpora(corpora: list[Corpus], chosen: RegressionSettings, index: Path) -> list[Corpus]:
    if not corpora:
        raise InputError(index, 'no corpus has a "mode". Transect runs no shell "command".')
    offer = ", ".join(f"{corpus.name} ({corpus.mode})" for corpus in corpora)
    for name in set(chosen.corpora) - {corpus.name for corpus in corpora}:
        raise InputError(index, f"no corpus {name!r} can be run. There are: {offer}.")
    found = [
        corpus
        for corpus in corpora
        if corpus.name in (chosen.corpora or [corpus.name])
        and chosen.direction in (None, corpus.mode)
    ]
    if not found:
        raise InputError(index, f"no corpus tests {chosen.direction}. There are: {offer}.")
    if chosen.lines and len(found) > 1:
        raise TransectError(f"`lines` needs one corpus. Choose with `corpora`: {offer}.")
    return found


def _chosen_tests(corpus: Corpus, lines: Sequence[int]) -> list[Input]:
    tests = [test for test in corpus.inputs if not lines or test.line in lines]
    for line in set(lines) - {test.line for test in tests}:
        raise InputError(corpus.input_file, "this line has no test of its own.", line)
    return tests


def _ideal(
    corpus: Corpus, outputs: Mapping[Input, Outputs], notes: list[str]
) -> dict[Input, Outputs]:
    ideal = {t: own for t, own in outputs.items() if accepting.may_become_gold(corpus, t, own)}
    if left := [str(test.line) for test in outputs if test not in ideal]:
        notes.append(
            f"{corpus.name}: {counted(len(left), 'output')} did not become gold, for an error mark "
            f"or another gold output. To insist, name the line: {', '.join(left[:20])}."
        )
    return ideal


def _unescaped(corpus: Corpus, tests: Sequence[Input]) -> Iterator[str]:
    lines = [t.line for t in tests if corpus.reads_text and running.escaped(t.text) != t.text]
    if lines:
        yield (
            f"{corpus.input_file}:{lines[0]}: a character such as / or $ has no backslash, on "
            f"{counted(len(lines), 'line')} in all. It was added; apertium-regtest may stop."
        )


def _compare(
    pair: ShallowPair, place: PairSettings, corpus: Corpus, outputs: Mapping[Input, Outputs]
) -> CorpusResult:
    known = {test: now for test, now in outputs.items() if not running.is_new(corpus, test)}
    differing = {
        test: running.differing_steps(corpus, running.expected_outputs(corpus, test), now)
        for test, now in known.items()
    }
    deciding = {
        test: steps
        for test in known
        if (steps := [step for step in differing[test] if step in corpus.relevant])
    }
    causes = find_causes(pair, place, corpus, {test: known[test] for test in deciding})

    def describe(test: Input) -> ChangedTest:
        step, now, cause = deciding[test][-1], known[test], causes[test]
        return ChangedTest(
            test.line,
            test.hash,
            test.text,
            corpus.expected[step][test.hash],
            now[step],
            tuple(corpus.gold[step].get(test.hash, ())),
            running.passes(corpus, test, now),
            cause.step,
            cause.before,
            now[cause.step],
            cause.rules,
        )

    last = corpus.relevant[-1]
    return CorpusResult(
        corpus.name,
        corpus.mode,
        str(corpus.input_file),
        len(known),
        sum(running.passes(corpus, *each) for each in known.items()),
        sum(running.matches_gold(corpus, *each) for each in known.items()),
        tuple(map(describe, deciding)),
        tuple(test.line for test in known if differing[test] and test not in deciding),
        tuple(NewTest(t.line, t.text, now[last]) for t, now in outputs.items() if t not in known),
        len(corpus.expected[last].keys() - {test.hash for test in corpus.inputs}),
    )
