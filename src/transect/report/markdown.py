"""A document's summary as Markdown, short enough for a pull request."""

import re
from collections.abc import Iterable

from transect.report.document import FIXES_IN_FRONT, Document, Table, Text, plain_text
from transect.report.document_text import written_cells
from transect.report.terminal import printable

_MOST_LINES = 6
_MOST_ROWS = 12
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]|^#|^[-+](?![\d.])|(?:(?<=^\d)|(?<=^\d\d))[.)](?!\d)")
# A forge would turn these into links, and notify whoever has the handle.
_LINKED = re.compile(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)")
_WORD_JOINER = "\u2060"


def document_markdown(document: Document) -> str:
    """The warnings, the findings, three things to fix and the first table."""
    headline, *findings = document.findings or [""]
    fixes = [[f.name, " (", f.evidence, ")"] for f in document.fixes[:FIXES_IN_FRONT]]
    blocks = (block for section in document.sections[:1] for block in section.blocks)
    table = next((block for block in blocks if isinstance(block, Table)), None)
    parts = [
        f"### {_escaped(document.title)}",
        _escaped(document.about),
        _list(document.warnings, "> - "),
        f"**{_escaped(headline)}**" if headline else "",
        _list(findings, "- "),
        f"To fix first:\n\n{_list(fixes, '1. ')}" if fixes else "",
        _table(table) if table else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _list(texts: Iterable[Text], marker: str) -> str:
    lines = list(map(_escaped, texts))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"And {len(lines) - _MOST_LINES + 1} more, in the report."]
    return "\n".join(marker + line for line in lines)


def _table(table: Table) -> str:
    headings, rows, align = written_cells(table)
    lines = [list(map(_escaped, row)) for row in (headings, *rows[:_MOST_ROWS])]
    lines.insert(1, ["--:" if side == ">" else "---" for side in align])
    text = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    text = f"{_escaped(table.title)}:\n\n{text}" if table.title else text
    return f"{text}\n\nThe first {_MOST_ROWS} of {len(rows):,} rows." if rows[_MOST_ROWS:] else text


def _escaped(text: Text) -> str:
    line = _LINKED.sub(_WORD_JOINER, printable(plain_text(text)).strip())
    return _MARKUP.sub(r"\\\g<0>", line)
