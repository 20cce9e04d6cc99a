"""A whole evaluation: every method that the inputs allow, and one report."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.output import require_report_folder, write_text
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.corpus.values import Columns, Texts, make_test_set
from transect.engine.collection import collection_relaxed
from transect.errors import DownloadError, TransectError
from transect.evaluation.document import evaluation_html, evaluation_json
from transect.evaluation.pairs import has_rules, lacks_sources, price_rules, unknown_words
from transect.evaluation.phenomena import SuiteStep, suite_test_set
from transect.evaluation.result import Arguments, Evaluation, run_and_rank, run_unranked
from transect.methods.comparison.scoring import Scoring
from transect.methods.coverage.study import cover_test_set, pair_languages
from transect.report.page import write_report_folder
from transect.systems.local import OutputsSystem, PairSystem
from transect.systems.opening import SystemLike, open_with_own
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.running import finish_runs
from transect.systems.specs import distinct

if TYPE_CHECKING:
    from transect.methods.suites.items import Suite

OPTIONAL_METHODS = ("coverage", "blame")


@collection_relaxed()
@applies_file_options
def evaluate(
    systems: Iterable[SystemLike] | Mapping[str, SystemLike],
    references: Columns | TestSet | None = None,
    *,
    sources: Texts | None = None,
    documents: Iterable[object] | None = None,
    domains: Iterable[object] | None = None,
    langs: str | None = None,
    out: PathLike | None = None,
    options: SystemOptions | None = None,
    suite: "PathLike | Suite | None" = None,
    suite_outputs: PathLike | None = None,
    db: PathLike | None = None,
    judge: str | None = None,
    parser: str | None = None,
    skip: Collection[str] = (),
    rank_by: str | None = None,
    fail_below: Sequence[str] = (),
    fail_if_worse: bool = False,
    test_set_arguments: Sequence[str] = Arguments.test_set,
    encoding: PerFile = None,
    sheet: PerFile = None,
    overwrite: bool = False,
    **settings: Any,
) -> Evaluation:
    """Run the systems, measure them, and write the report into the folder `out`, if given.

    A system is a spec such as `"cmd:./translate"`, a path, a list of outputs, or a function from
    a list of segments to their outputs. `references` is as for `score`, or a test set from
    `load_test_set`. With neither sources nor references, the `suite` is the test set.

    `db` holds people's judgments, and `judge` is a `chat:` model that answers what they have not.
    `skip` may name `coverage` and `blame`. `options` says how live systems run, and `settings` are
    the fields of `Scoring`. `test_set_arguments` name the test set in suggested commands.
    """
    options, scoring = options or SystemOptions(), Scoring(**settings)
    skipped = _skipped(skip)
    _check_judges(db, judge)
    if suite is None and suite_outputs is not None:
        raise TransectError("--suite-outputs needs --suite.")
    step = None if suite is None else SuiteStep(suite, suite_outputs)
    if step and references is None and sources is None:
        test_set = make_test_set(suite_test_set(step.suite), None, documents, domains, langs)
        test_set_arguments = ()
    else:
        test_set = make_test_set(references, sources, documents, domains, langs)

    opened = open_with_own(systems, options, test_set)
    if not test_set.langs and (languages := options.languages or pair_languages(opened)):
        test_set = replace(test_set, source_language=languages[0], target_language=languages[1])
    if step:
        test_set = step.check(test_set, opened, is_own=not test_set_arguments)

    folder = None if out is None else Path(out)
    files = _translation_files(opened, folder or Path())
    require_report_folder(folder, *(file.absolute() for file in files.values()))
    saved = folder and folder / "outputs"
    wants_scores = rank_by or fail_below or fail_if_worse or scoring.needs_no_references
    has_other_use = step or db or judge or (opened and all(map(_is_pair, opened)))
    if test_set.references or wants_scores or not has_other_use:
        found = run_and_rank(
            test_set,
            opened,
            scoring,
            rank_by=rank_by,
            fail_below=fail_below,
            fail_if_worse=fail_if_worse,
            folder=saved,
        )
    else:
        found = run_unranked(test_set, opened, saved)

    notes = list(found.notes)
    found = replace(found, unknown_words=unknown_words(test_set, opened))
    if "blame" not in skipped and test_set.references:
        found = replace(found, blame=price_rules(found, filter(has_rules, opened), scoring))
    if "coverage" not in skipped and opened:
        try:
            coverage = cover_test_set(
                test_set,
                opened,
                found.runs,
                db=db,
                judge=judge,
                parser=parser,
                seed=scoring.seed,
                jobs=scoring.jobs,
                folder=saved,
            )
            found = replace(found, coverage=coverage)
        except DownloadError as error:  # an offline machine still gets the rest
            notes.append(f"Coverage was not measured: {' '.join(str(error).splitlines())}")
    if step:
        found = replace(found, suite=step.run(found, opened, db, judge, scoring.seed, saved))
        notes += step.notes

    arguments = Arguments(
        test_set_arguments,
        _system_arguments(opened, test_set, files),
        [system.name for system in opened if lacks_sources(system)],
        _pair_arguments(options),
        os.fspath(suite) if isinstance(suite, str | os.PathLike) else "SUITE" if suite else None,
        (os.fspath(suite_outputs), list(step.filed)) if step and suite_outputs else None,
        None if db is None else "URL" if "://" in os.fspath(db) else os.fspath(db),
    )
    found = replace(found, notes=notes, arguments=arguments)
    if folder is not None:
        for run in found.runs:
            if run.name in files:
                write_text(files[run.name], "".join(f"{output}\n" for output in run.outputs))
        write_report(found, folder)
    # Only now: a run that dies before its report is written must still be able to resume.
    finish_runs([*found.runs, *(step.runs if step else ())])
    return found


@applies_file_options
def write_report(evaluation: Evaluation, folder: PathLike, *, overwrite: bool = False) -> None:
    """Write `report.html` and `results.json`."""
    write_report_folder(folder, evaluation_html(evaluation), evaluation_json(evaluation))


def _is_pair(system: System) -> bool:
    return isinstance(system, PairSystem)


def _skipped(skip: Collection[str]) -> set[str]:
    names = {
        name.strip() for name in (skip if isinstance(skip, str) else ",".join(skip)).split(",")
    }
    if unknown := names - {"", *OPTIONAL_METHODS}:
        raise TransectError(f"--skip takes {' and '.join(OPTIONAL_METHODS)}, not {min(unknown)}.")
    return names


def _check_judges(db: PathLike | None, judge: str | None) -> None:
    """They are asked last, but a mistake must show before any system is paid."""
    if db is not None:
        from transect.judging.store import open_store

        open_store(db).close()
    if judge:
        from transect.judging.model import model_client

        model_client(judge)


def _translation_files(systems: Sequence[System], folder: Path) -> dict[str, Path]:
    live = [system.name for system in systems if not isinstance(system, OutputsSystem)]
    stems = distinct([re.sub(r"[^\w+-]", "_", name) for name in live])
    return {n: folder / "translations" / f"{stem}.txt" for n, stem in zip(live, stems, strict=True)}


def _system_arguments(
    systems: Sequence[System], test_set: TestSet, files: Mapping[str, Path]
) -> dict[str, str]:
    """A service or a command is named by its saved translations, which hold no key."""
    return {
        system.name: getattr(system, "spec", None)
        or f"{system.name}={files.get(system.name, 'FILE')}"
        for system in systems
        if system.name not in test_set.outputs
    }


def _pair_arguments(options: SystemOptions) -> list[str]:
    direction = ["--direction", options.direction] if options.direction else []
    return [*direction, *(word for s in options.sources for word in ("--sources", os.fspath(s)))]
