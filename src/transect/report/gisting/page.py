"""Gap filling as HTML, and the folder of all its forms."""

from pathlib import Path

from markupsafe import Markup

from transect.corpus.output import require_report_folder, write_text
from transect.corpus.tables import write_table
from transect.corpus.text import PathLike
from transect.methods.gisting.answers import write_answers
from transect.methods.gisting.synonyms import write_synonyms
from transect.report.gisting import charts, data, findings, tables
from transect.report.gisting.latex import result_latex
from transect.report.gisting.results import GistResult
from transect.report.page import render_page, write_report_folder


def result_fragment(result: GistResult) -> Markup:
    """The report below its title, for any page."""
    modules = {"charts": charts, "tables": tables, "wording": findings}
    lenient = bool(result.synonyms)
    return Markup(render_page("gisting/body.html", result=result, lenient=lenient, **modules))


def result_page(result: GistResult) -> str:
    return render_page("gisting/page.html", name=result.name, body=result_fragment(result))


def write_gist_report(result: GistResult, folder: PathLike) -> None:
    """Write `report.html`, `results.json`, `table.tex` and the CSV tables."""
    studied = ("study-answers.csv", "study-synonyms.csv", "study-sentences.csv")
    tables = ("table.tex", "conditions.csv", "differences.csv", *(studied if result.study else ()))
    require_report_folder(folder, *tables)
    write_report_folder(folder, result_page(result), data.result_json(result))
    write_text(Path(folder, "table.tex"), result_latex(result))
    conditions = data.flat_table(result, "conditions", "systems", "densities")
    write_table(Path(folder, "conditions.csv"), *conditions)
    write_table(Path(folder, "differences.csv"), *data.flat_table(result, "contrasts"))
    # A table of answers is already in the user's hands.
    if result.study:
        write_answers(Path(folder, "study-answers.csv"), result.answers)
        write_synonyms(Path(folder, "study-synonyms.csv"), result.synonyms)
        write_table(Path(folder, "study-sentences.csv"), *data.sentences_table(result.study))
