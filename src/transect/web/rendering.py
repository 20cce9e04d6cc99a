"""The site's templates, in the judge's language."""

from functools import cache
from typing import Any

import jinja2

from transect.judging.background import SOURCE_LEVELS
from transect.judging.gaps import field_name
from transect.judging.interface import interface_words
from transect.judging.spans import markable_words
from transect.judging.tasks import source_pieces
from transect.language.scripts import text_direction
from transect.report.page import templates


@cache
def _templates(interface: str) -> jinja2.Environment:
    shared = templates()
    assert shared.loader
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader("transect.web"), shared.loader])
    environment = shared.overlay(loader=loader, auto_reload=False)
    words = interface_words(interface)
    environment.globals = shared.globals | {
        "t": lambda english: words.get(english, english),
        "direction": text_direction,
        "gap_field": field_name,
        "source_levels": SOURCE_LEVELS,
        "markable_words": markable_words,
        "source_pieces": source_pieces,
    }
    return environment


def render(template: str, interface: str = "en", **context: Any) -> str:
    return _templates(interface).get_template(template).render(context)
