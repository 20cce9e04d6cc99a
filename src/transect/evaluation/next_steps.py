"""What an evaluation leaves open, each with the command that would answer it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from transect.evaluation.result import Evaluation
from transect.judging.defaults import DEFAULT_DATABASE
from transect.language.codes import canonical_code
from transect.metrics.catalogue import METRICS
from transect.report.numbers import counted, metric_label
from transect.systems.specs import parse_spec

_ABSOLUTE_PATH = re.compile(r"(.*?(?:^|[=:]))((?:/|[A-Za-z]:\\).*)", re.DOTALL)
_MOST_SYSTEMS = 3
_JUDGMENTS = "100"


@dataclass(frozen=True)
class Step:
    question: str
    words: Sequence[str]

    @property
    def command(self) -> str:
        return shlex.join(["transect", *self.words])

    @property
    def public_command(self) -> str:
        """A report travels, so it names no folder above the one that it was made in."""
        return shlex.join(["transect", *map(_without_folders, self.words)])


def next_steps(evaluation: Evaluation) -> list[Step]:
    return list(_Planner(evaluation).steps())


def _without_folders(word: str) -> str:
    if not (match := _ABSOLUTE_PATH.fullmatch(word)):
        return word
    path, here = Path(match[2]), Path.cwd()
    is_below = path.is_relative_to(here) and here not in Path.home().parents
    return match[1] + (str(path.relative_to(here)) if is_below else path.name)


class _Planner:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.arguments = evaluation, evaluation.arguments
        langs = evaluation.test_set.langs
        self.langs = ["--langs", "-".join(langs)] if langs else []
        self.db = ["--db", self.arguments.db or DEFAULT_DATABASE]
        self.leaders = evaluation.best_first[:_MOST_SYSTEMS]

    def steps(self) -> Iterator[Step]:
        yield from self._open_items()
        if self.arguments.test_set:
            yield from self._people()
            yield from self._grammar()
            yield from self._rules()
        yield from self._phenomena()

    def _systems(self, names: Sequence[str]) -> list[str]:
        specs = dict.fromkeys(filter(None, map(self.arguments.systems.get, names)))
        has_pair = any(parse_spec(spec).kind == "pair" for spec in specs)
        words = [word for spec in specs for word in ("--system", spec)]
        return [*words, *(self.arguments.pair_options if has_pair else ()), *self.langs]

    def _for_suite(self, names: Sequence[str]) -> list[str]:
        """Outputs saved for a test set are of no use for a suite's sentences."""
        if not self.arguments.test_set:
            return self._systems(names)
        specs = self.arguments.systems
        again = [n for n in names if n in specs and parse_spec(specs[n]).kind != "file"]
        others = [w for n in names if n not in again for w in ("--system", f"{n}=SYSTEM")]
        return [*others, *self._systems(again)]

    def _open_items(self) -> Iterator[Step]:
        if not (suite := self.evaluation.suite):
            return
        from transect.judging.scales import YES_NO
        from transect.methods.suites.questions import open_tasks

        if tasks := open_tasks(suite.verdicts, YES_NO.name):
            filed, in_file = self.arguments.suite_outputs or ("", ())
            names = [system.name for system in suite.systems if system.name not in in_file]
            outputs = ["--outputs", filed] * bool(filed)
            inputs = [self.arguments.suite or "SUITE", *outputs, *self._for_suite(names), *self.db]
            yield Step(
                f"Would people pass the suite's {counted(len(tasks), 'open output')}?",
                ["judge", "new", "--suite", *inputs],
            )

    def _people(self) -> Iterator[Step]:
        ranking, test_set = self.evaluation.ranking, self.evaluation.test_set
        inputs = [*self.arguments.test_set, *self._systems(self.leaders[:2]), *self.db]
        if ranking and ranking.lead in METRICS and len(self.leaders) > 1:
            best, second = self.leaders[:2]
            yield Step(
                f"Do people, like {metric_label(ranking.lead)}, put {best} above {second}?",
                ["judge", "new", *inputs, "--segments", _JUDGMENTS],
            )
        elif len(self.leaders) == 1 and test_set.sources and test_set.references:
            yield Step(f"How much does {self.leaders[0]} help a reader?", ["gist", "make", *inputs])

    def _grammar(self) -> Iterator[Step]:
        coverage = self.evaluation.coverage
        if coverage and not any(system.grammatical for system in coverage.systems):
            # All of them: a test sentence must be free of every system's lexical failures.
            inputs = [
                *self.arguments.test_set,
                *self._systems([r.name for r in self.evaluation.runs]),
            ]
            yield Step(
                "How much of this text's grammar does each system handle?",
                ["coverage", "run", *inputs, *self.db, "--budget", _JUDGMENTS],
            )

    def _rules(self) -> Iterator[Step]:
        specs = {name: parse_spec(spec) for name, spec in self.arguments.systems.items()}
        pairs = [n for n in self.evaluation.best_first if n in specs and specs[n].kind == "pair"]
        if not (pairs and self.evaluation.test_set.references):
            return
        name, files = pairs[0], self.arguments.test_set
        inputs = [specs[name].target, *files, *self.arguments.pair_options]
        if name in self.arguments.compiled:
            question = f"Which dictionary entries of {name} do harm?"
            yield Step(question, ["blame", *inputs, "--sources", "DIR"])
        elif name in self.evaluation.blame:
            yield Step(f"What would more rules buy {name}?", ["growth", *inputs])
        else:
            yield Step(f"Which rules of {name} do harm?", ["blame", *inputs])

    def _phenomena(self) -> Iterator[Step]:
        coverage, language = self.evaluation.coverage, self.evaluation.test_set.source_language
        is_english = canonical_code(language) == "en" if language else coverage is not None
        if is_english and not self.evaluation.suite:
            yield Step(
                "Which phenomena does each system get wrong?",
                ["suite", "run", "english", *self._for_suite(self.leaders)],
            )
