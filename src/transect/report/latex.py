"""A document's tables for a paper. They need the booktabs and graphicx packages."""

from collections.abc import Iterable, Iterator, Sequence

from transect.report.document import Block, Document, PageOnly, Table, plain_text
from transect.report.document_text import written_cells
from transect.report.terminal import printable

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": "$<$",
        ">": "$>$",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
    }
)


def document_latex(document: Document) -> str:
    tables = _tables(block for section in document.sections for block in section.blocks)
    return "% Needs \\usepackage{booktabs,graphicx}\n" + "\n\n".join(map(_float, tables)) + "\n"


def _tables(blocks: Iterable[Block]) -> Iterator[Table]:
    for block in blocks:
        if isinstance(block, Table):
            yield block
        elif isinstance(block, PageOnly):
            yield from _tables(block.blocks)


def _float(table: Table) -> str:
    headings, rows, align = written_cells(table)

    def row(cells: Sequence[str]) -> str:
        sides = zip(cells, align, strict=True)
        signed = (cell.replace("-", "−") if side == ">" else cell for cell, side in sides)
        return " & ".join(map(_escape, signed)) + r" \\"

    caption = ". ".join(filter(None, map(plain_text, (table.title, table.note))))
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\small",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{align.replace('<', 'l').replace('>', 'r')}}}",
            r"\toprule",
            " & ".join(map(_escape, headings)) + r" \\",
            r"\midrule",
            *map(row, rows[: table.first]),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{_escape(caption)}}}",
            r"\end{table}",
        ]
    )


def _escape(text: str) -> str:
    return printable(text).translate(_ESCAPES)
