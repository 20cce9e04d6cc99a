"""A document's blocks as HTML."""

import math
from collections.abc import Iterable
from html import escape

from transect.report.document import (
    Block,
    Command,
    Example,
    Heading,
    PageOnly,
    Paragraph,
    Radar,
    Table,
)
from transect.report.html_tables import table_html
from transect.report.html_text import TextWriter
from transect.report.plots import PALETTE, Plot, plot_html

_SHAPES_AT_FIRST = 4
_RADIUS = 50


def blocks_html(blocks: Iterable[Block], write: TextWriter) -> str:
    return "\n".join(_block(block, write) for block in blocks)


def _block(block: Block, write: TextWriter) -> str:
    match block:
        case Heading():
            tag = "h2" if block.major else "h3"
            anchor = f' id="{escape(block.id)}"' if block.id else ""
            return f"<{tag}{anchor}>{write(block.content)}</{tag}>"
        case Paragraph():
            return f'<p class="{block.tone or ""}">{write(block.content)}</p>'
        case Table():
            return table_html(block, write)
        case Plot():
            return plot_html(block)
        case Radar():
            return _radar(block, write)
        case Command():
            command = f'<pre class="command">{escape(block.command)}</pre>'
            return f'<p class="question">{write(block.question)}</p>{command}'
        case Example():
            lines = "".join(
                f'<div class="line"><div class="label">{escape(label)}</div>'
                f"<div>{write(text)}</div></div>"
                for label, text in block.lines
            )
            caption = f'<div class="muted">{write(block.caption)}</div>'
            return f'<div class="example">{caption}{lines}</div>'
        case PageOnly():
            inner = blocks_html(block.blocks, write)
            inner = f'<div class="side-by-side">{inner}</div>' if block.side_by_side else inner
            if not block.summary:
                return inner
            summary = f"<summary>{write(block.summary)}</summary>"
            return f"<details{' open' if block.unfolded else ''}>{summary}{inner}</details>"


def _radar(radar: Radar, write: TextWriter) -> str:
    """Spokes are numbered and listed beside it, since their names would not fit a phone."""
    angles = [2 * math.pi * turn / len(radar.spokes) for turn in range(len(radar.spokes))]

    def place(angle: float, share: float) -> tuple[str, str]:
        reach = _RADIUS * share
        return f"{reach * math.sin(angle):.1f}", f"{-reach * math.cos(angle):.1f}"

    drawn = [f'<circle class="grid" r="{_RADIUS * ring / 4}"/>' for ring in range(1, 5)]
    for number, angle in enumerate(angles, start=1):
        drawn.append('<line class="grid" x2="{}" y2="{}"/>'.format(*place(angle, 1)))
        drawn.append('<text x="{}" y="{}">{}</text>'.format(*place(angle, 1.1), number))
    keys = []
    for number, (name, shares) in enumerate(radar.shapes):
        measured = [(a, s) for a, s in zip(angles, shares, strict=True) if s is not None]
        corners = " ".join(",".join(place(*each)) for each in measured)
        colour, is_shown = PALETTE[number % len(PALETTE)], number < _SHAPES_AT_FIRST
        hidden, checked = ("", " checked") if is_shown else (" hidden", "")
        drawn.append(f'<polygon color="{colour}" points="{corners}"{hidden}/>')
        box = f'<input type="checkbox" style="accent-color:{colour}"{checked}>'
        keys.append(f"<label>{box} <bdi>{escape(name)}</bdi></label>")
    spokes = "".join(f"<li>{write(spoke)}</li>" for spoke in radar.spokes)
    description = escape(radar.description)
    return (
        f'<figure class="radar"><figcaption>{description}</figcaption>'
        f'<svg viewBox="-60 -60 120 120" role="img" aria-label="{description}">{"".join(drawn)}'
        f'</svg><ol>{spokes}</ol><div class="legend">{"".join(keys)}</div></figure>'
    )
