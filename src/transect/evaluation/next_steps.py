"""What an evaluation leaves open, each with the command that would answer it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from transect.engine.rules import COMPILED_KINDS
from transect.evaluation.arguments import Arguments
from transect.judging.defaults import DEFAULT_DATABASE
from transect.language.codes import canonical_code
from transect.method import Context
from transect.report.document import Code, Command, Text
from transect.report.numbers import counted
from transect.systems.specs import parse_spec

_MOST_SYSTEMS = 3
_JUDGMENTS_A_SYSTEM = 100

_Step = tuple[Text, Sequence[str]]


def next_steps(
    context: Context, results: Mapping[str, Any], arguments: Arguments, settings: Mapping[str, Any]
) -> list[Command]:
    """Only commands that run as pasted."""
    steps = _Planner(context, results, arguments, settings).steps()
    return [Command(question, arguments.command(words)) for question, words in steps]


class _Planner:
    def __init__(
        self,
        context: Context,
        results: Mapping[str, Any],
        arguments: Arguments,
        settings: Mapping[str, Any],
    ) -> None:
        self.context, self.results, self.settings = context, results, settings
        self.files, self.specs = arguments.test_set, arguments.systems
        self.test_set, self.leaders = context.test_set, context.best_first[:_MOST_SYSTEMS]
        self.live = [s.name for s in context.systems if s.spec and s.outputs is None]
        options = context.options
        self.pair_options = ["--direction", options.direction] if options.direction else []
        self.pair_options += [w for s in options.sources for w in ("--sources", os.fspath(s))]
        # An address with a password is not repeated. The commands then take TRANSECT_DB.
        db = os.fspath(settings.get("db") or DEFAULT_DATABASE)
        self.db = [] if "://" in db and (urlsplit(db).password or "?" in db) else ["--db", db]

    def steps(self) -> Iterator[_Step]:
        yield from self._open_items()
        if self.files and self.test_set.sources:
            yield from self._people()
            yield from self._grammar()
            yield from self._rules()
        yield from self._phenomena()

    def _systems(self, names: Sequence[str]) -> list[str]:
        specs = dict.fromkeys(filter(None, map(self.specs.get, names)))
        words = [word for spec in specs for word in ("--system", spec)]
        if any(parse_spec(spec).kind == "pair" for spec in specs):
            words += self.pair_options
        langs = self.test_set.langs
        return [*words, "--langs", "-".join(langs)] if langs else words

    def _open_items(self) -> Iterator[_Step]:
        suite, name = self.results.get("suite"), self.settings.get("suite")
        if not suite or not isinstance(name, str | os.PathLike):
            return
        from transect.judging.scales import YES_NO
        from transect.methods.suites.questions import open_tasks

        # Outputs saved for another test set are of no use for a suite's sentences.
        systems = self.live if self.files else list(self.specs)
        filed = self.settings.get("suite_outputs")
        if (systems or filed) and (tasks := open_tasks(suite.verdicts, YES_NO.name)):
            outputs = ["--outputs", os.fspath(filed)] if filed else []
            yield (
                f"Would people pass the suite's {counted(len(tasks), 'open output')}?",
                [
                    "judge",
                    "new",
                    "--suite",
                    os.fspath(name),
                    *outputs,
                    *self._systems(systems),
                    *self.db,
                ],
            )

    def _people(self) -> Iterator[_Step]:
        if (verdict := self.context.verdict) and verdict.judgments:
            inputs = [*self.files, *self._systems(verdict.shortlist), *self.db]
            budget = ["--find-best", "--budget", str(verdict.judgments)]
            yield verdict.to_settle, ["judge", "new", *inputs, *budget]
        elif len(self.leaders) == 1 and self.test_set.references and self.test_set.langs:
            inputs = [*self.files, *self._systems(self.leaders), *self.db]
            yield f"How much does {self.leaders[0]} help a reader?", ["gist", "make", *inputs]

    def _grammar(self) -> Iterator[_Step]:
        coverage = self.results.get("coverage")
        if coverage and not any(system.grammatical for system in coverage.systems):
            # All of them: a test sentence must be free of every system's lexical failures.
            inputs = [*self.files, *self._systems(list(self.context.outputs)), *self.db]
            inputs += ["--parser", self.settings["parser"]] if self.settings.get("parser") else []
            # The budget is shared, and an interval narrows with each system's own judgments.
            budget = _JUDGMENTS_A_SYSTEM * len(self.context.outputs)
            yield (
                "How much of this text's grammar does each system handle? "
                f"This asks people for up to {budget:,} judgments.",
                ["coverage", "run", *inputs, "--budget", str(budget)],
            )

    def _rules(self) -> Iterator[_Step]:
        engines = {s.name: s.engine for s in self.context.systems if s.engine and s.spec}
        name = next((name for name in self.context.best_first if name in engines), None)
        if not (name and self.test_set.references):
            return
        inputs = [parse_spec(self.specs[name]).target, *self.files, *self.pair_options]
        if all(rule.kind in COMPILED_KINDS for rule in engines[name].rules):
            self.context.notes.append(
                f"The dictionaries of {name} were not priced: its sources were not given."
            )
        elif name in self.results.get("blame", ()):
            yield f"What would more rules buy {name}?", ["growth", *inputs]
        else:
            yield f"Which rules of {name} do harm?", ["blame", *inputs]

    def _phenomena(self) -> Iterator[_Step]:
        language = self.test_set.source_language
        is_english = canonical_code(language) == "en" if language else "coverage" in self.results
        if not is_english or "suite" in self.results:
            return
        from transect.methods.suites.formats.english import english_languages
        from transect.methods.suites.languages import has_language, written_language

        texts = next(iter((self.test_set.references or self.context.outputs).values()), ())
        target = self.test_set.target_language or written_language(texts)
        if not (target and has_language(english_languages(), target)):
            return
        question = "Which phenomena does each system get wrong?"
        if live := [name for name in self.leaders if name in self.live]:
            yield question, ["suite", "run", "english", *self._systems(live)]
        else:
            then = f"{question} Translate these sentences, and give the outputs to "
            yield [then, Code("transect suite run english"), "."], ["suite", "sources", "english"]
