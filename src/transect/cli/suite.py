"""`transect suite`: test systems by linguistic phenomenon."""

from pathlib import Path
from typing import Annotated

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import CHECK_FAILED, AsJson, new_app
from transect.cli.results import show
from transect.cli.system_options import SystemChoice
from transect.corpus.output import require_replaceable, require_report_folder
from transect.errors import TransectError
from transect.methods.suites.settings import SampleSettings, SuiteSettings

app = new_app()

SuiteName = Annotated[
    str, typer.Argument(metavar="SUITE", help="A suite's file, or english for the built-in one.")
]


@app.callback()
def overview() -> None:
    """Test systems by linguistic phenomenon."""


@app.command()
@reads_files
@writes_files
@option_groups(systems=SystemChoice, settings=SuiteSettings)
def run(
    systems: SystemChoice,
    suite: SuiteName,
    settings: SuiteSettings,
    depth: Annotated[
        int | None, typer.Option("--depth", min=0, help="Levels of the tree to print.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Write a report, the results and the verdicts."),
    ] = None,
    fail_on_broken: Annotated[
        bool,
        typer.Option("--fail-on-broken", help="Exit with 1 if an item of the first system broke."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure systems on a suite, phenomenon by phenomenon."""
    from transect.cache import cache_directory
    from transect.methods.suites.api import run_suite

    require_report_folder(out, "verdicts.csv")
    folder = cache_directory("outputs")
    result = run_suite(
        suite, systems.specs, options=systems.options, folder=folder, **vars(settings)
    )
    if out:
        result.write_table(out / "verdicts.csv")
    show(result, as_json, out, depth=depth)
    if fail_on_broken and len(result.systems) < 2:
        raise TransectError("--fail-on-broken needs a baseline and at least one more system.")
    if fail_on_broken and any(system.changes and system.changes.broke for system in result.systems):
        raise typer.Exit(CHECK_FAILED)


@app.command()
@reads_files
@writes_files
@option_groups(systems=SystemChoice, settings=SampleSettings)
def sample(
    settings: SampleSettings,
    systems: SystemChoice,
    suite: SuiteName,
    budget: Annotated[
        int, typer.Option("--budget", min=1, help="Judgments to spend; with no system, items.")
    ],
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="FILE.json", help="Write the suite with its sample."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw a stratified sample. Once it is judged, `suite run` estimates the whole suite."""
    from transect.cache import cache_directory
    from transect.cli.suite_summaries import sample_json, sample_text
    from transect.methods.suites.api import sample_suite, save_suite
    from transect.report.jsondata import to_json

    require_replaceable([out])
    if out and Path(out).suffix.lower() != ".json":  # said before any translation is paid for
        raise TransectError(f"{out}: only JSON can hold a sample. End the name in .json.")
    sampled = sample_suite(
        suite,
        budget,
        systems.specs,
        options=systems.options,
        folder=cache_directory("outputs"),
        **vars(settings),
    )
    if out:
        save_suite(sampled, out)
    print(to_json(sample_json(sampled)) if as_json else sample_text(sampled, out))


@app.command()
@reads_files
def check(
    suite: SuiteName,
    strict: Annotated[bool, typer.Option("--strict", help="Let warnings fail too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find duplicates, broken patterns and contradictions."""
    from transect.cli.suite_summaries import check_json, check_text
    from transect.methods.suites.api import check_suite, load_suite
    from transect.report.jsondata import to_json

    loaded = load_suite(suite)
    problems = check_suite(loaded)
    print(to_json(check_json(loaded, problems)) if as_json else check_text(loaded, problems))
    if any(strict or problem.severity == "error" for problem in problems):
        raise typer.Exit(CHECK_FAILED)


@app.command()
@reads_files
def sources(suite: SuiteName) -> None:
    """Print the sentences to translate, one a line."""
    from transect.methods.suites.formats import read_suite

    print("\n".join(read_suite(suite).sources))


@app.command()
@reads_files
@writes_files
def convert(
    suite: SuiteName,
    out: Annotated[str, typer.Argument(metavar="OUT", help="Ends in .json, .csv, .tsv or .xlsx.")],
) -> None:
    """Write a suite in another format."""
    from transect.methods.suites.formats import read_suite, write_suite

    write_suite(read_suite(suite), out)


@app.command()
@reads_files
def comprehension(
    counts: Annotated[
        str, typer.Argument(metavar="TABLE", help="Counts of good, middling and bad by system.")
    ],
    as_json: AsJson = False,
) -> None:
    """Score a comprehension test from its counts."""
    from transect.methods.suites.comprehension import read_counts, score_counts
    from transect.methods.suites.tables import comprehension_table
    from transect.report.document_text import blocks_text
    from transect.report.jsondata import plain, to_json

    scores = {name: score_counts(row) for name, row in read_counts(counts).items()}
    systems = [{"name": name, **plain(score)} for name, score in scores.items()]
    print(
        to_json({"systems": systems})
        if as_json
        else next(blocks_text([comprehension_table(scores)]))
    )
