"""Test suites: which phenomena a system translates, and which it does not."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, require_same_length
from transect.corpus.values import segments_of
from transect.errors import TransectError
from transect.judging.scales import COMPREHENSION, YES_NO
from transect.judging.tasks import Judgment, Origin
from transect.language.codes import LanguagePair, parse_langs
from transect.methods.suites.checking import Problem, check_items
from transect.methods.suites.comprehension import Comprehension, score_counts
from transect.methods.suites.formats import read_suite, write_suite
from transect.methods.suites.formats.outputs import read_outputs
from transect.methods.suites.items import Suite
from transect.methods.suites.languages import choose_language
from transect.methods.suites.model_labels import model_tasks
from transect.methods.suites.patterns import require_sound_patterns
from transect.methods.suites.result import SuiteResult
from transect.methods.suites.sampling import draw_sample
from transect.methods.suites.scores import summarise
from transect.methods.suites.settings import Outputs, SampleSettings, SuiteSettings
from transect.methods.suites.tree import grow_tree
from transect.methods.suites.verdicts import Verdicts, decide_all
from transect.methods.suites.weights import leaf_weights, place_frequencies, read_frequencies
from transect.remote.judge_limits import judge_limits
from transect.settings import takes_settings
from transect.systems.opening import SystemLike, open_systems
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.results import SystemRun
from transect.systems.running import finish_runs, run_systems

Systems = Iterable[SystemLike] | Mapping[str, SystemLike]


@applies_file_options
def load_suite(suite: PathLike | Suite, encoding: PerFile = None, sheet: PerFile = None) -> Suite:
    """Read `english`, or a suite in JSON, CSV, TSV, XLSX, DFKI's format or bracketed records."""
    if not isinstance(suite, Suite | str | os.PathLike):
        raise TransectError(f"expected a suite, its path or english, not a {type(suite).__name__}.")
    return suite if isinstance(suite, Suite) else read_suite(suite)


@applies_file_options
def save_suite(suite: Suite, path: PathLike, *, overwrite: bool = False) -> None:
    """Write JSON, CSV, TSV or XLSX, as the name's ending says."""
    write_suite(suite, path)


@applies_file_options
def check_suite(
    suite: PathLike | Suite, encoding: PerFile = None, sheet: PerFile = None
) -> list[Problem]:
    """Duplicates, broken patterns and contradictions, errors first."""
    return check_items(load_suite(suite))


@takes_settings(SuiteSettings)
@applies_file_options
def run_suite(
    suite: PathLike | Suite,
    systems: Systems = (),
    *,
    langs: str | None = None,
    options: SystemOptions | None = None,
    folder: PathLike | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> SuiteResult:
    """Translate a suite, decide what can be decided, and measure it by phenomenon.

    Translations are saved in `folder` as they arrive.
    """
    chosen = SuiteSettings(**settings)
    options = _with_languages(options, langs)
    suite = load_suite(suite)
    frequencies = None
    # A fault in the weights must show before any translation is paid for.
    if (weights := chosen.weights) is not None:
        root = grow_tree(suite.items)
        if isinstance(weights, Mapping):
            frequencies = place_frequencies(weights, root)
        else:
            frequencies = read_frequencies(weights, root)
        leaf_weights(root, frequencies)
    yes_no, comprehension = _read_store(chosen.db, YES_NO.name, COMPREHENSION.name)
    texts, runs = translate_suite(suite, systems, chosen.outputs, options, folder)
    found = _decide(suite, texts, options, yes_no)
    if judge := chosen.judge:
        from transect.judging.model import ask_model

        yes_no = [judgment for judgment in yes_no if judgment.origin != Origin.MODEL]
        with judge_limits(options):
            yes_no += filter(None, ask_model(judge, model_tasks(found, chosen.seed)))
    finish_runs(runs)
    scores = summarise(
        found,
        yes_no=yes_no,
        comprehension=comprehension,
        frequencies=frequencies,
        fewest_items=chosen.fewest_items,
        model_was_asked=bool(judge),
    )
    return SuiteResult(**vars(scores))


@takes_settings(SampleSettings)
@applies_file_options
def sample_suite(
    suite: PathLike | Suite,
    budget: int,
    systems: Systems = (),
    *,
    langs: str | None = None,
    options: SystemOptions | None = None,
    folder: PathLike | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> Suite:
    """The suite with a stratified sample marked in it, for `judge new` and then `run_suite`.

    With systems, `budget` counts judgments and is spent only on open outputs. Without, it counts
    items.
    """
    chosen = SampleSettings(**settings)
    options = _with_languages(options, langs)
    suite = load_suite(suite)
    found, runs = None, list[SystemRun]()
    if systems or chosen.outputs:
        (yes_no,) = _read_store(chosen.db, YES_NO.name)
        texts, runs = translate_suite(suite, systems, chosen.outputs, options, folder)
        found = _decide(suite, texts, options, yes_no)
    sample = draw_sample(suite, found, budget, chosen.seed)
    finish_runs(runs)
    return replace(suite, sample=sample)


def comprehension_score(good: int, middling: int, bad: int) -> Comprehension:
    """The mean, with its interval, of answers worth 10, 5 and 0 points."""
    if min(good, middling, bad) < 0 or not good + middling + bad:
        raise TransectError("counts must be from 0 up, and not all 0.")
    return score_counts({"good": good, "middling": middling, "bad": bad})


def translate_suite(
    suite: Suite,
    systems: Systems = (),
    made: PathLike | Outputs | None = None,
    options: SystemOptions | None = None,
    folder: PathLike | None = None,
) -> tuple[dict[str, Sequence[str | None]], list[SystemRun]]:
    """Each system's outputs in the suite's order, with None where it gave none, and the runs.

    These stay open to resuming until `finish_runs`, so that a later refusal costs nothing.
    """
    options = options or SystemOptions()
    pair = LanguagePair(*options.languages) if options.languages else None
    if not pair and suite.source_language and len(suite.languages) == 1:
        options = replace(options, languages=(suite.source_language, suite.languages[0]))
    suite.positions()
    require_sound_patterns(suite, choose_language(suite, pair, ()))
    filed = made or {}
    if not isinstance(filed, Mapping):
        filed = read_outputs(filed, suite)
    filed = {name: _given_outputs(name, texts) for name, texts in filed.items()}
    require_same_length({suite.name: suite.items, **filed})
    opened = open_systems(systems, options) if systems else []
    if not opened and not filed:
        raise TransectError("name at least one system, with `systems` or `outputs`.")
    if clash := next((system.name for system in opened if system.name in filed), None):
        raise TransectError(f"two systems are called {clash}. Rename one, as NAME=SPEC.")
    _require_in_line(suite, opened, pair)
    runs = run_systems(opened, suite.sources, folder=folder, finish=False)
    return {**{run.name: run.received for run in runs}, **filed}, runs


def _require_in_line(suite: Suite, systems: Sequence[System], pair: LanguagePair | None) -> None:
    """Outputs without ids are matched by their lines, so one that slips fails every later item."""
    outputs = {system.name: system.outputs for system in systems if system.outputs is not None}
    if not outputs or any(len(each) != len(suite.items) for each in outputs.values()):
        return
    from transect.metrics.misalignment import require_aligned

    language = choose_language(suite, pair, next(iter(outputs.values())))
    models = [item.target(language).translation for item in suite.items]
    references = {"the model translations": models} if all(models) else {}
    require_aligned(TestSet(suite.name, suite.sources, references), outputs)


def _given_outputs(name: str, values: Sequence[str | None]) -> list[str | None]:
    """A data frame's NaN is a missing output too."""
    texts = segments_of(values, name, blanks=True)
    return [text if isinstance(v, str) else None for text, v in zip(texts, values, strict=True)]


def _with_languages(options: SystemOptions | None, langs: str | None) -> SystemOptions:
    options = options or SystemOptions()
    return replace(options, languages=parse_langs(langs)) if langs else options


def _decide(
    suite: Suite,
    texts: Mapping[str, Sequence[str | None]],
    options: SystemOptions,
    judgments: Sequence[Judgment],
) -> Verdicts:
    pair = LanguagePair(*options.languages) if options.languages else None
    every = [text for outputs in texts.values() for text in outputs if text]
    return decide_all(suite, choose_language(suite, pair, every), texts, judgments)


def _read_store(db: PathLike | None, *scales: str) -> list[list[Judgment]]:
    if db is None:
        return [[] for _ in scales]

    from transect.judging.records import read_judgments
    from transect.judging.store import open_store

    with open_store(db) as store:
        return [read_judgments(store, scale) for scale in scales]
