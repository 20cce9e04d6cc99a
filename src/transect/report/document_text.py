"""A document for a terminal or a log."""

from collections.abc import Iterable, Iterator

from transect.report.document import (
    FIXES_IN_FRONT,
    Bar,
    Block,
    Command,
    Document,
    Example,
    Heading,
    Paragraph,
    Table,
    Text,
    plain_text,
)
from transect.report.terminal import printable, text_table


def document_text(document: Document, top: int | None = None) -> str:
    """`top` replaces each long table's own number of rows; with 0 they are left out."""
    is_mixed = len({fix.kind for fix in document.shown_fixes}) > 1
    unlabelled = FIXES_IN_FRONT if is_mixed else len(document.shown_fixes)
    fixes: list[Text] = [
        ["  " if at < unlabelled else f"  {fix.kind}: ", fix.name, " (", fix.evidence, ")"]
        for at, fix in enumerate(document.shown_fixes)
    ]
    paragraphs = [
        _lines(document.warnings),
        _lines(document.findings),
        _lines([document.fixes_title, *fixes]) if fixes else "",
        *blocks_text((block for each in document.sections for block in each.blocks), top),
        _lines(document.notes),
    ]
    return "\n\n".join(filter(None, paragraphs))


def blocks_text(blocks: Iterable[Block], top: int | None = None) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading() | Paragraph():
                yield _lines([block.content])
            case Command():
                yield _lines([block.question, f"  {block.command}"])
            case Example() if top != 0:
                width = max(len(label) for label, _ in block.lines) + 1
                lines = [[f"  {label + ':':{width}} ", text] for label, text in block.lines]
                yield _lines([block.caption, *lines])
            case Table() if top != 0 or not block.first:
                yield _table(block, block.first and (top or block.first))


def written_cells(table: Table) -> tuple[list[str], list[list[str]], str]:
    """The headings, the rows and the alignment (`<` or `>`) of the columns that are not drawn."""
    columns, rows = table.full_columns, table.full_rows
    drawn = {n for row in rows for n, cell in enumerate(row.cells) if isinstance(cell, Bar)}
    columns = [column for n, column in enumerate(columns) if n not in drawn]
    cells = [
        [plain_text(c) for n, c in enumerate(row.cells) if not (n in drawn or isinstance(c, Bar))]
        for row in rows
    ]
    for row, written in zip(rows, cells, strict=True):
        written[0] = "  " * row.depth + written[0]
    align = "".join(">" if column.numeric else "<" for column in columns)
    return [plain_text(column.heading) for column in columns], cells, align


def _table(table: Table, most: int | None) -> str:
    headings, rows, align = written_cells(table)
    shown = rows[:most]
    count = f" ({len(shown):,} of {len(rows):,})" if len(shown) < len(rows) else ""
    parts = _lines([[table.title, count]]), text_table(headings, shown, align), _lines([table.note])
    return "\n".join(filter(None, parts))


def _lines(texts: Iterable[Text]) -> str:
    return "\n".join(filter(None, (printable(plain_text(text)) for text in texts)))
