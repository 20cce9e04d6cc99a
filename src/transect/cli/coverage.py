"""`transect coverage`: how much of a corpus's grammar and vocabulary a system handles."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transect.cli import results
from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.judge import Address, page_options
from transect.cli.options import AsJson, Scheduler, new_app
from transect.cli.results import ReportFolder
from transect.cli.system_options import SystemChoice, takes_systems
from transect.corpus.file_options import current_file_options
from transect.corpus.output import require_report_folder
from transect.errors import InputError
from transect.evaluation.inputs import TestFiles
from transect.judging.defaults import DEFAULT_ADDRESS
from transect.methods.coverage.settings import CorpusSettings, CoverageSettings
from transect.report.terminal import printable

if TYPE_CHECKING:
    from transect.methods.coverage.result import Coverage
    from transect.methods.coverage.unfolding import Unfolded

app = new_app()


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


@app.callback()
def overview() -> None:
    """Measure how much of a corpus's grammar and vocabulary a system handles."""


@app.command()
@reads_files
@option_groups(settings=CorpusSettings)
def structures(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Text or CoNLL-U; - to pipe it in.")],
    settings: CorpusSettings,
    as_json: AsJson = False,
) -> None:
    """Print each line's unfolded grammatical structures and their classes."""
    from transect.methods.coverage.api import find_structures

    found = find_structures(file, **vars(settings))
    print(structures_json(found) if as_json else structures_text(found))


@app.command()
@reads_files
@writes_files
@option_groups(settings=CorpusSettings)
def build(
    settings: CorpusSettings,
    corpora: Annotated[list[str], typer.Argument(metavar="CORPUS...", help="Text or CoNLL-U.")],
    out: DatabaseOut,
    extend: Annotated[bool, typer.Option("--extend", help="Add to the database.")] = False,
    replace: Replace = False,
    allow_repeats: AllowRepeats = False,
    top: Top = 10,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Stream corpora into a database of structures, weights, examples and words."""
    from transect.corpus.text import display_name, open_binary
    from transect.methods.coverage import api as coverage
    from transect.methods.coverage.result import StructureDatabase
    from transect.methods.coverage.unfolding import Level

    database = StructureDatabase(Level(settings.level or "clause"))
    if extend and out.exists():
        database = coverage.load_structure_database(out)
        database.require_level(Level(settings.level or database.level))
    else:
        _refuse_to_lose(out, list(map(display_name, corpora)), replace, "--extend or --overwrite")
    for corpus in corpora:
        with open_binary(corpus):  # a misspelt name should not cost the hours before it
            pass
    for corpus in corpora:
        part = coverage.build_structure_database(
            corpus, **vars(settings) | {"level": database.level}
        )
        database.merge(part, allow_repeats)
    coverage.save_structure_database(database, out, overwrite=True)  # checked above
    results.show(database, as_json, top=top)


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
    results.show(database, as_json, top=top)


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

    results.show(load_structure_database(database), as_json, out, top=top)


@app.command()
@reads_files
@writes_files
@takes_systems
@option_groups(files=TestFiles, settings=CoverageSettings, pages=page_options)
def run(
    systems: SystemChoice,
    files: TestFiles,
    settings: CoverageSettings,
    pages: dict[str, Any],
    database: Annotated[
        Path | None, typer.Argument(metavar="[DATABASE]", help="Or give the text itself with -s.")
    ] = None,
    out: ReportFolder = None,
    top: Top = 10,
    url: Address = DEFAULT_ADDRESS,
    as_json: AsJson = False,
) -> None:
    """Measure lexical coverage, ask for judgments, and report grammatical coverage."""
    from transect.cache import cache_directory
    from transect.methods.coverage.api import run_coverage
    from transect.methods.coverage.reading import is_treebank
    from transect.report.jsondata import to_json
    from transect.report.result import write_report

    require_report_folder(out)
    files = files if database else files.with_source_in(systems.specs)
    treebank = files.source if files.source and is_treebank(files.source) else None
    if treebank:
        files = replace(files, source=None)
    result = run_coverage(
        systems.specs,
        database,
        references=files.load() if files.source or files.testset or files.reference else None,
        treebank=treebank,
        options=systems.options,
        folder=out / "outputs" if out else cache_directory("outputs"),
        **pages,
        **vars(settings),
    )
    # The links come first: they are shown only once, and the folder may prove unwritable.
    if as_json:
        document = result.to_data()
        if result.judging and result.judging.campaign:
            from transect.studies.status import links_json

            document["judging"] |= links_json(result.judging.campaign, url)
        print(to_json(document))
    else:
        print(result.to_text(top), next_steps(result, url), sep="\n\n")
    if out:
        write_report(result, out)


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


def structures_json(found: "Sequence[Unfolded]") -> str:
    """A line for each sentence, since there may be millions."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    keys = "text", "structures", "classes", "marked"
    rows = (encode({key: getattr(each, key) for key in keys}) for each in found)
    return '{"sentences": [\n' + ",\n".join(rows) + "\n]}"


def structures_text(found: "Sequence[Unfolded]") -> str:
    return "\n\n".join(
        "\n    ".join(map(printable, [each.text, *each.structures, f"[{', '.join(each.classes)}]"]))
        for each in found
        if each.structures
    )


def next_steps(coverage: "Coverage", address: str) -> str:
    """`address` is where judges will reach the site."""
    if coverage.trial and not coverage.trial.sentences:
        return "With no test sentence, there is nothing to judge."
    if not (judging := coverage.judging):
        return "To have people judge a sample, add: --db judgments.db --budget 100"
    if judging.campaign:
        from transect.studies.status import links_text

        return (
            f"{links_text(judging.campaign, address)}\n"
            "Give the same --db to `transect serve` for the judging site, or to "
            "`transect judge export` for spreadsheets.\nThen run this command again."
        )
    if judging.waiting:
        return "`transect judge status` shows who has yet to answer."
    if judging.unasked:
        return "A larger --budget asks for more judgments, and keeps these."
    return "Every test sentence has been judged."
