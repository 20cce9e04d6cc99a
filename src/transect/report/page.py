"""Jinja templates, for the site's pages and printable sheets."""

from functools import cache
from typing import Any

import jinja2


@cache
def templates() -> jinja2.Environment:
    """Pages extend `base.html`, which holds the shared style. Everything is escaped by default."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("transect.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def render_page(template: str, **context: Any) -> str:
    return templates().get_template(template).render(context)
