"""Sheets to print, for a study on paper."""

from collections.abc import Mapping, Sequence

from transect.judging.campaigns import Settings
from transect.judging.gaps import GAPS
from transect.judging.interface import interface_words
from transect.judging.language_background import SOURCE_LEVELS
from transect.judging.tasks import Shown
from transect.language.scripts import text_direction
from transect.report.page import render_page


def printable_sheets(sheets: Mapping[str, Sequence[tuple[str, Shown]]], settings: Settings) -> str:
    """Each informant begins a page. A task has the code of its row in their spreadsheet."""
    words = interface_words(settings.interface)
    return render_page(
        "printable_sheets.html",
        sheets=sheets,
        settings=settings,
        scale=GAPS,
        source_levels=SOURCE_LEVELS,
        direction=text_direction,
        t=lambda english: words.get(english, english),
    )
