"""A document as one HTML file that needs no network."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from transect import __version__
from transect.report.document import (
    FIXES_IN_FRONT,
    Document,
    Fix,
    Section,
    Text,
    linked,
    plain_text,
)
from transect.report.html_blocks import blocks_html
from transect.report.html_browser import browser_data
from transect.report.html_text import TextWriter
from transect.report.segments import merged

_FINDINGS_IN_FRONT = 2


def page_html(document: Document) -> str:
    texts = merged(document.texts)
    write = TextWriter({each.name for each in texts})
    about = write(document.about)
    shown = [each for each in document.sections if each.blocks]
    opening = "".join(_section(each, f' id="{each.id}"', write) for each in shown[:1])
    views = [("summary", "Summary", _summary(document, write) + opening)]
    views += [(each.id, each.title, _section(each, "", write)) for each in shown[1:]]
    scripts = asset("views.js") + asset("tables.js")
    if texts:
        views.append(("segments", "Segments", asset("browser.html") + browser_data(texts, write)))
        scripts += asset("direction.js") + asset("marks.js") + asset("browser.js")
    links = "".join(f'<a href="#{name}">{escape(title)}</a>' for name, title, _ in views)
    navigation = f'<nav aria-label="Sections"><div>{links}</div></nav>' if views[1:] else ""
    sections = "\n".join(f'<section class="view" id="{n}">{html}</section>' for n, _, html in views)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Transect {__version__}">
<link rel="icon" href="data:,">
<title>{escape(document.title)} · Transect</title>
<style>{asset("style.css")}{asset("document.css")}</style>
<script>document.documentElement.className = "scripted";</script>
</head>
<body>
{navigation}
<main>
<header class="title"><h1>{escape(document.title)}</h1><p class="muted">{about}</p></header>
{sections}
<footer class="muted">Made by Transect {__version__}.</footer>
</main>
<script>(() => {{"use strict";
{scripts}showView();
}})();</script>
</body>
</html>
"""


def fragment_html(document: Document) -> str:
    """Its findings and sections with no scripts, for a page that has `document.css`."""
    return f'<div class="fragment">{blocks_html(document.blocks(), TextWriter(set()))}</div>'


def asset(name: str) -> str:
    return (files("transect.report") / "templates" / name).read_text("utf-8")


def _section(section: Section, attributes: str, write: TextWriter) -> str:
    return f"<h2{attributes}>{escape(section.title)}</h2>{blocks_html(section.blocks, write)}"


def _summary(document: Document, write: TextWriter) -> str:
    front, rest = document.findings[:_FINDINGS_IN_FRONT], document.findings[_FINDINGS_IN_FRONT:]
    parts = []
    if document.warnings:
        parts.append(f'<ul class="warning">{_each("li", document.warnings, write)}</ul>')
    if front:
        parts.append(f'<div class="finding">{_each("p", front, write)}</div>')
    parts.append('<div class="front">')
    if document.shown_fixes:
        parts.append(f'<div class="fixes">{"".join(_fixes(document, write))}</div>')
    if document.figure:
        parts.append(f'<div class="figure">{blocks_html([document.figure], write)}</div>')
    parts.append("</div>")
    if rest:
        parts.append(f'<ul class="findings">{_each("li", rest, write)}</ul>')
    if document.notes:
        parts.append(f'<ul class="notes muted">{_each("li", document.notes, write)}</ul>')
    return "".join(parts)


def _fixes(document: Document, write: TextWriter) -> Iterator[str]:
    fixes = document.shown_fixes
    yield f"<h2>{escape(document.fixes_title)}</h2><ol>"
    for fix in fixes[:FIXES_IN_FRONT]:
        example = f'<div class="sample">{write(fix.example)}</div>' if fix.example else ""
        evidence = f'<span class="muted">{write(fix.evidence)}</span>'
        yield f"<li><strong>{write(_name(fix))}</strong> {evidence}{example}</li>"
    yield "</ol>"
    for kind, others in groupby(fixes[FIXES_IN_FRONT:], lambda fix: fix.kind):
        names = ", ".join(
            f'<span title="{escape(plain_text(fix.evidence))}">{write(_name(fix))}</span>'
            for fix in others
        )
        yield f'<p class="also">{escape(kind)}: {names}</p>'


def _name(fix: Fix) -> Text:
    return linked(fix.name, fix.segments, fix.system)


def _each(tag: str, texts: Sequence[Text], write: TextWriter) -> str:
    return "".join(f"<{tag}>{write(text)}</{tag}>" for text in texts)
