"""Tables as HTML, with their columns of bars and intervals."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from transect.report.document import Bar, Cell, Column, Row, Table, Text, plain_text
from transect.report.html_text import TextWriter
from transect.report.plots import Axis, Scale

_UNFOLDED_ROWS = 60
_LEVEL_HEADINGS = 9
_TICKS_OVER_BARS = 4


def table_html(table: Table, write: TextWriter) -> str:
    columns, rows = table.full_columns, table.full_rows
    scales = [_scale(column, [row.cells[n] for row in rows]) for n, column in enumerate(columns)]
    kinds = list(map(_classes, columns, scales))
    # Names over many narrow columns are turned on their side.
    is_crowded = len(columns) > _LEVEL_HEADINGS and all(each.numeric for each in columns[1:])
    headings = "".join(
        _heading(write(column.heading), kind, scale)
        for column, kind, scale in zip(columns, kinds, scales, strict=True)
    )
    is_folded = len(rows) > _UNFOLDED_ROWS and not table.first
    body = []
    for number, (row, following) in enumerate(pairwise([*rows, Row(())])):
        cells = [
            _cell(cell, kind, write, scale, column)
            for cell, kind, scale, column in zip(row.cells, kinds, scales, columns, strict=True)
        ]
        if following.depth > row.depth:
            fold = f'<button class="fold" aria-label="Fold" aria-expanded="{_word(not is_folded)}">'
            cells[0] = cells[0].replace(">", f">{fold}</button>", 1)
        is_hidden = (is_folded and row.depth > 0) or number >= (table.first or len(rows))
        body.append(f"<tr{_row_attributes(row, is_hidden)}>{''.join(cells)}</tr>")
    label = escape(plain_text(table.title) or plain_text(columns[0].heading) or "Table")
    parts = [f"<h3>{write(table.title)}</h3>"] if table.title else []
    if table.searchable:
        parts.append(f'<input type="search" dir="auto" placeholder="Search" aria-label="{label}">')
    parts.append(
        f'<div class="scroll" tabindex="0" role="group" aria-label="{label}">'
        f"<table{' class=crowded' if is_crowded else ''}><thead><tr>{headings}</tr></thead>"
        f"<tbody>{''.join(body)}</tbody></table></div>"
    )
    if table.first and len(rows) > table.first:
        shown = f'<span role="status">{table.first:,} of {len(rows):,}</span>'
        parts.append(f'<p class="muted more">{shown} <button>Show more</button></p>')
    if table.note:
        parts.append(f'<p class="muted">{write(table.note)}</p>')
    first = f' data-first="{table.first}"' if table.first else ""
    return f'<div class="table"{first}>{"".join(parts)}</div>'


def _scale(column: Column, cells: Sequence[Text | Cell | Bar]) -> Scale | None:
    bars = [cell for cell in cells if isinstance(cell, Bar)]
    if not bars:
        return None
    ends = [end for bar in bars for end in (bar.value, bar.low, bar.high) if end is not None]
    has_zero = column.from_zero or bars[0].low is None
    return Scale(ends, Axis(includes=[0] if has_zero else []))


def _classes(column: Column, scale: Scale | None) -> str:
    wanted = {"number": column.numeric, "minor": column.minor, "bars": scale}
    names = " ".join(name for name, applies in wanted.items() if applies)
    return names and f' class="{names}"'


def _heading(content: str, kind: str, scale: Scale | None) -> str:
    if scale:
        ticks = "".join(
            f'<text x="{at}%" y="80%" text-anchor="middle">{label}</text>'
            for at, label in scale.ticks(_TICKS_OVER_BARS)
        )
        tag = "th" if content else "td"
        return f'<{tag}{kind}>{content}<svg aria-hidden="true">{ticks}</svg></{tag}>'
    return f'<th scope="col"{kind}><span>{content}</span></th>' if content else f"<td{kind}></td>"


def _row_attributes(row: Row, is_hidden: bool) -> str:
    attributes = f' data-depth="{row.depth}" style="--depth:{row.depth}"' if row.depth else ""
    attributes += ' class="starts-group"' if row.starts_group else ""
    return f"{attributes} hidden" if is_hidden else attributes


def _cell(
    cell: Text | Cell | Bar, kind: str, write: TextWriter, scale: Scale | None, column: Column
) -> str:
    if isinstance(cell, Bar):
        assert scale
        return f'<td{kind} data-order="{cell.value}">{_bar(cell, scale, column.from_zero)}</td>'
    if not isinstance(cell, Cell):
        return f"<td{kind}>{write(cell)}</td>"
    if cell.hint:
        kind += f' title="{escape(cell.hint)}"'
    if cell.order is not None:
        kind += f' data-order="{cell.order}"'
    if cell.shade:
        wash = "high" if cell.shade > 0 else "low"
        kind += f' style="--wash:var(--{wash}) {min(abs(cell.shade), 1):.0%}"'
    return f"<td{kind}>{write(cell.content)}</td>"


def _bar(bar: Bar, scale: Scale, from_zero: bool) -> str:
    zero = f'<line class="zero" x1="{scale(0)}%" x2="{scale(0)}%" y1="-30%" y2="130%"/>'
    shapes = zero if from_zero else ""
    label = f"{bar.value:.4g}"
    if not scale.shows(bar.value):
        return ""
    if bar.low is None or bar.high is None:
        left, right = sorted((scale(0), scale(bar.value)))
        shapes += f'<rect x="{left}%" y="20%" width="{right - left:.2f}%" height="60%"/>'
    else:
        if scale.shows(bar.low) and scale.shows(bar.high):
            label += f", from {bar.low:.4g} to {bar.high:.4g}"
            shapes += f'<line x1="{scale(bar.low)}%" x2="{scale(bar.high)}%" y1="50%" y2="50%"/>'
        shapes += f'<circle cx="{scale(bar.value)}%" cy="50%" r="3.5"/>'
    return f'<svg class="{bar.tone or ""}" role="img" aria-label="{label}">{shapes}</svg>'


def _word(truth: bool) -> str:
    return "true" if truth else "false"
