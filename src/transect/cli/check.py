"""`transect check`"""

import os
import sys
from typing import Annotated

import typer

from transect.cli.file_options import reads_files, writes_files
from transect.cli.groups import option_groups
from transect.cli.options import CHECK_FAILED, AsJson, Scheduler, new_app, valued
from transect.cli.system_options import SystemChoice, takes_systems
from transect.errors import TransectError
from transect.evaluation.inputs import TestFiles
from transect.methods.checks.settings import CheckSettings

app = new_app()

_SHOWN_OF_A_KIND = 10


@app.command(no_args_is_help=True)
@reads_files
@writes_files
@takes_systems
@option_groups(files=TestFiles, settings=CheckSettings)
def check(
    files: TestFiles,
    systems: SystemChoice,
    settings: CheckSettings,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Localisation files, or folders of them."),
    ] = None,
    source_language: Annotated[
        str | None, valued("--source-language", "CODE", "For a folder. The default is English.")
    ] = None,
    table: Annotated[
        str | None, valued("--table", "FILE", "Write the findings as XLSX, CSV or TSV.")
    ] = None,
    junit: Annotated[str | None, valued("--junit", "FILE", "Write JUnit XML.")] = None,
    github: Annotated[
        bool, typer.Option("--github", help="Print annotations for GitHub Actions.")
    ] = False,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"Print more than {_SHOWN_OF_A_KIND} of each kind.")
    ] = False,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Find the errors that block a release, with no reference. Exit with 1 on any error."""
    from transect.corpus.output import require_replaceable
    from transect.evaluation.checking import check_named_files
    from transect.methods.checks import exports
    from transect.methods.checks.text import findings_text
    from transect.report.jsondata import to_json

    if as_json and github:
        raise TransectError("--json and --github both print. Choose one.")
    require_replaceable([table, junit])
    checks = check_named_files(paths or (), files, systems, source_language, settings)
    if table:
        exports.write_review_table(checks, table)
    if junit:
        exports.write_junit(checks, junit)
    if as_json:
        print(to_json(checks.to_data()))
    elif github:
        print(*exports.github_annotations(checks), findings_text(checks, most=0), sep="\n")
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        most = None if show_all else _SHOWN_OF_A_KIND
        print(findings_text(checks, colour, most, "--all shows them."))
    if not checks.passed:
        raise typer.Exit(CHECK_FAILED)
