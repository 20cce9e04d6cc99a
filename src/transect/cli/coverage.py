"""`transect coverage`: how much of a corpus's grammar and vocabulary a system handles."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.judge import Address, page_options
from transect.cli.options import AsJson, Jobs, Scheduler, Seed, new_app, valued
from transect.cli.system_options import SystemChoice, takes_systems
from transect.corpus.file_options import current_file_options
from transect.corpus.output import require_report_folder
from transect.errors import InputError
from transect.evaluation.inputs import TestFiles
from transect.judging.defaults import DEFAULT_ADDRESS

if TYPE_CHECKING:
    from transect.methods.coverage.database import Database

app = new_app()


class LevelName(StrEnum):
    clause = "clause"
    sentence = "sentence"
    features = "features"


Level = Annotated[
    LevelName | None, typer.Option("--level", help="How much detail.  [default: clause]")
]
ParserName = Annotated[
    str | None, valued("--parser", "MODEL", "A spaCy pipeline's name or folder. Default: English.")
]
RunningText = Annotated[
    bool, typer.Option("--running-text", help="Split the text into sentences, whatever its lines.")
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Replace a database of other corpora, and nothing else.")
]
DatabaseOut = Annotated[
    Path, typer.Option("--out", "-o", metavar="DATABASE", help="The file to write, in JSON.")
]
AllowRepeats = Annotated[
    bool, typer.Option("--allow-repeats", help="Count a corpus again that is already in.")
]
Top = Annotated[int, typer.Option("--top", min=0, help="Rows to print in each list.")]
ReportFolder = Annotated[
    Path | None, valued("--out", "DIR", "Write report.html and results.json into this folder.")
]


@app.callback()
def overview() -> None:
    """Measure how much of a corpus's grammar and vocabulary a system handles."""


@app.command()
@reads_files
def structures(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Text or CoNLL-U; - to pipe it in.")],
    level: Level = None,
    parser: ParserName = None,
    running_text: RunningText = False,
    jobs: Jobs = 1,
    as_json: AsJson = False,
) -> None:
    """Print each line's unfolded grammatical structures and their classes."""
    from transect.methods.coverage.api import find_structures
    from transect.report.coverage.corpus import structures_json, structures_text

    found = find_structures(
        file,
        level or "clause",
        parser=parser,
        running_text=running_text,
        jobs=jobs,
    )
    print(structures_json(found) if as_json else structures_text(found))


@app.command()
@reads_files
@writes_files
def build(
    corpora: Annotated[list[str], typer.Argument(metavar="CORPUS...", help="Text or CoNLL-U.")],
    out: DatabaseOut,
    extend: Annotated[bool, typer.Option("--extend", help="Add to the database.")] = False,
    replace: Replace = False,
    allow_repeats: AllowRepeats = False,
    level: Level = None,
    parser: ParserName = None,
    running_text: RunningText = False,
    top: Top = 10,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Stream corpora into a database of structures, weights, examples and words."""
    from transect.corpus.text import display_name, open_binary
    from transect.methods.coverage import api as coverage
    from transect.methods.coverage.database import Database
    from transect.methods.coverage.unfolding import Level

    database = Database(Level(level or "clause"))
    if extend and out.exists():
        database = coverage.load_structure_database(out)
        database.require_level(Level(level or database.level))
    else:
        _refuse_to_lose(out, list(map(display_name, corpora)), replace, "--extend or --overwrite")
    for corpus in corpora:
        with open_binary(corpus):  # a misspelt name should not cost the hours before it
            pass
    for corpus in corpora:
        part = coverage.build_structure_database(
            corpus,
            database.level,
            parser=parser,
            running_text=running_text,
            jobs=jobs,
        )
        database.merge(part, allow_repeats)
    coverage.save_structure_database(database, out, overwrite=True)  # checked above
    _print_profile(database, top, as_json)


@app.command()
@writes_files
def merge(
    databases: Annotated[list[Path], typer.Argument(metavar="DATABASE...")],
    out: DatabaseOut,
    replace: Replace = False,
    allow_repeats: AllowRepeats = False,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Join databases, as if their corpora had been read together."""
    from transect.methods.coverage.api import load_structure_database, save_structure_database

    database = load_structure_database(databases[0])
    for other in databases[1:]:
        database.merge(load_structure_database(other), allow_repeats)
    _refuse_to_lose(out, [corpus.name for corpus in database.corpora], replace, "--overwrite")
    save_structure_database(database, out, overwrite=True)  # checked above
    _print_profile(database, top, as_json)


@app.command()
@writes_files
def show(
    database: Annotated[Path, typer.Argument(metavar="DATABASE")],
    out: ReportFolder = None,
    top: Top = 20,
    as_json: AsJson = False,
) -> None:
    """Show a database's commonest structures, its frequency curve and what it has not yet seen."""
    from transect.methods.coverage.api import load_structure_database

    loaded = load_structure_database(database)
    if out:
        from transect.methods.coverage.profile import profile_of
        from transect.report.coverage.page import write_profile_report

        write_profile_report(profile_of(loaded), out)
    _print_profile(loaded, top, as_json)


@app.command()
@reads_files
@writes_files
@takes_systems
@option_groups(files=TestFiles, pages=page_options)
def run(
    systems: SystemChoice,
    files: TestFiles,
    pages: dict[str, Any],
    database: Annotated[
        Path | None, typer.Argument(metavar="[DATABASE]", help="Or give the text itself with -s.")
    ] = None,
    db: Annotated[
        str | None, valued("--db", "URL", "The store of judgments: its file or URL.")
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option("--budget", min=1, help="Outputs to judge in all. Default: every one."),
    ] = None,
    judges: Annotated[
        str, valued("--judges", "N|NAMES", "How many share the work, or their names with commas.")
    ] = "1",
    per_task: Annotated[int, typer.Option("--per-task", min=1, help="Judges for each output.")] = 1,
    judge: Annotated[
        str | None, valued("--judge", "chat:URL#MODEL", "A model that labels the sentences too.")
    ] = None,
    model_budget: Annotated[
        int, typer.Option("--model-budget", min=1, help="Tasks for the model judge.")
    ] = 1000,
    per_structure: Annotated[
        int | None,
        typer.Option("--per-structure", min=1, help="Test sentences. Default: by its weight."),
    ] = None,
    words: Annotated[
        int, typer.Option("--words", min=1, help="A database's words to try on a black box.")
    ] = 3000,
    level: Level = None,
    parser: ParserName = None,
    out: ReportFolder = None,
    top: Top = 10,
    url: Address = DEFAULT_ADDRESS,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure lexical coverage, ask for judgments, and report grammatical coverage."""
    from transect.cache import cache_directory
    from transect.methods.coverage.api import run_coverage
    from transect.methods.coverage.reading import is_treebank
    from transect.report.coverage.results import coverage_json, coverage_text, next_steps
    from transect.report.jsondata import to_json

    require_report_folder(out)
    treebank = files.source if files.source and is_treebank(files.source) else None
    if treebank:
        files = replace(files, source=None)
    result = run_coverage(
        systems.specs,
        database,
        references=files.load() if files.source or files.testset or files.reference else None,
        treebank=treebank,
        level=level,
        db=db,
        budget=budget,
        judges=int(judges) if judges.isdecimal() else [name.strip() for name in judges.split(",")],
        per_task=per_task,
        judge=judge,
        model_budget=model_budget,
        per_structure=per_structure,
        words=words,
        parser=parser,
        seed=seed,
        options=systems.options,
        folder=out / "outputs" if out else cache_directory("outputs"),
        **pages,
    )
    # The links come first: they are shown only once, and the folder may prove unwritable.
    if as_json:
        document = coverage_json(result)
        if result.judging and result.judging.campaign:
            from transect.studies.status import links_json

            document["judging"] |= links_json(result.judging.campaign, url)
        print(to_json(document))
    else:
        print(coverage_text(result, top), next_steps(result, url), sep="\n\n")
    if out:
        from transect.report.coverage.page import write_coverage_report

        write_coverage_report(result, out)


def _refuse_to_lose(out: Path, names: list[str], replace: bool, remedy: str) -> None:
    """Rebuilding from the same files loses nothing. `replace` covers databases alone."""
    from transect.methods.coverage.api import load_structure_database

    if current_file_options().overwrite or not out.is_file() or not out.stat().st_size:
        return
    try:
        others = [c.name for c in load_structure_database(out).corpora if c.name not in names]
    except InputError:
        raise InputError(
            out, "exists, and is no coverage database. Use another name, or --overwrite."
        ) from None
    if others and not replace:
        raise InputError(
            out, f"holds the counts of {others[0]}, which would be lost. Use {remedy}."
        )


def _print_profile(database: "Database", top: int, as_json: bool) -> None:
    from transect.methods.coverage.profile import profile_of
    from transect.report.coverage.corpus import profile_json, profile_text
    from transect.report.jsondata import to_json

    profile = profile_of(database)
    print(to_json(profile_json(profile)) if as_json else profile_text(profile, top))
