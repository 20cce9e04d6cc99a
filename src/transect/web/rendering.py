"""The site's templates, in the judge's language."""

import json
import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import Any

import jinja2
from markupsafe import Markup
from starlette.requests import Request

from transect.judging.gaps import field_name
from transect.judging.interface import INTERFACES, interface_words
from transect.judging.language_background import SOURCE_LEVELS
from transect.judging.mqm import typology_of
from transect.judging.pages import PageTask
from transect.judging.spans import encode_spans, markable_words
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
        "interface": interface,
        "t": lambda english: words.get(english, english),
        "direction": text_direction,
        "gap_field": field_name,
        "source_levels": SOURCE_LEVELS,
        "markable_words": markable_words,
        "source_pieces": source_pieces,
        "encode_spans": encode_spans,
        "error_controls": partial(_error_controls, interface),
        "page_rows": _page_rows,
        "page_name": _page_name,
    }
    return environment


@lru_cache(64)
def _error_controls(interface: str, stored_typology: str) -> Markup:
    """Draw MQM's list of categories once, since it would be half the cost of every page."""
    typology = typology_of({"extra": {"typology": json.loads(stored_typology)}})
    groups: dict[str, list[tuple[str, str]]] = {}
    for category in typology.weights:
        group, _, name = category.partition("/")
        groups.setdefault(group if name else "", []).append((category, name or category))
    return Markup(render("scales/mqm-error.html", interface, typology=typology, groups=groups))


def _page_rows(page: Sequence[PageTask]) -> list[list[tuple[int, PageTask]]]:
    """Group a page's numbered tasks by their line of the document."""
    lines = groupby(enumerate(page), lambda entry: entry[1].shown["extra"].get("line"))
    return [list(row) for _, row in lines]


def _page_name(page: Sequence[PageTask]) -> str:
    """Name a page for its draft. A task's id would not do, since its order tells its system."""
    texts = repr([page[0].shown["source"], *(task.shown["output"] for task in page)])
    return f"{page[0].position}-{zlib.crc32(texts.encode()):08x}"


def render(template: str, interface: str = "en", **context: Any) -> str:
    return _templates(interface).get_template(template).render(context)


def preferred_interface(request: Request) -> str:
    """Choose the language of a message. A judge's page asks for its own; a browser, its user's."""
    wanted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
    return next((language for language in wanted if language in INTERFACES), "en")
