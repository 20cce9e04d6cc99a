"""What a result has to say, apart from how it looks.

A `Document` is rendered by `html_page`, `terminal` and `latex`. A plain string is always text,
never markup.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from transect.report.plots import Plot
from transect.report.segments import Selection, Span, Texts

FIXES_IN_FRONT = 3

Tone = Literal["good", "bad", "muted", "strong", "warning"]


@dataclass(frozen=True)
class Quote:
    """Users' text. It keeps its own language and direction."""

    text: str
    language: str | None = None
    marks: Sequence[Span] = ()


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Styled:
    content: "Text"
    tone: Tone


@dataclass(frozen=True)
class Link:
    """Leads to segments, with `system` shown first, or else to a section by its id or to a file."""

    content: "Text"
    target: Selection | str
    system: str | None = None
    against: str | None = None


Text: TypeAlias = str | Quote | Code | Styled | Link | Sequence["Text"]
"""A run of text. A sequence is its parts with nothing between them."""


@dataclass(frozen=True)
class Cell:
    content: Text
    hint: str = ""
    """Shown under the pointer."""
    shade: float | None = None
    """From -1, the worst, to 1, the best."""
    order: float | None = None
    """What a searchable table sorts by, where that is not the number or text shown."""


@dataclass(frozen=True)
class Bar:
    """A cell drawn on its column's scale: a dot with its interval, or a bar from zero."""

    value: float
    low: float | None = None
    high: float | None = None
    tone: Tone | None = None


@dataclass(frozen=True)
class Column:
    heading: Text
    numeric: bool = False
    minor: bool = False
    """Left out on a phone."""
    from_zero: bool = False
    """For `Bar` cells: the scale includes zero, and a line marks it."""


@dataclass(frozen=True)
class Row:
    cells: Sequence[Text | Cell | Bar]
    depth: int = 0
    """A row folds the deeper rows that follow it."""
    starts_group: bool = False


Columns: TypeAlias = list[Column | str]
Rows: TypeAlias = list[list[Text | Cell | Bar]]


@dataclass(frozen=True)
class Table:
    """A column of `Bar` cells makes it a chart, and only a page shows that column."""

    columns: Sequence[Column | str]
    rows: Sequence[Row | Sequence[Text | Cell | Bar]]
    title: Text = ""
    note: Text = ""
    first: int | None = None
    """How many rows to show until the reader asks for more."""
    searchable: bool = False
    """Whether a page offers to search and sort the rows."""

    @property
    def full_columns(self) -> list[Column]:
        return [Column(each) if isinstance(each, str) else each for each in self.columns]

    @property
    def full_rows(self) -> list[Row]:
        return [each if isinstance(each, Row) else Row(each) for each in self.rows]


@dataclass(frozen=True)
class Heading:
    content: Text
    major: bool = False
    id: str = ""
    """For links to lead to."""


@dataclass(frozen=True)
class Paragraph:
    content: Text
    tone: Tone | None = None


@dataclass(frozen=True)
class Example:
    """Labelled lines, such as a source, two outputs and the reference."""

    lines: Sequence[tuple[str, Text]]
    caption: Text = ""


@dataclass(frozen=True)
class Command:
    """A command that runs as pasted, with the question that it answers."""

    question: Text
    command: str


@dataclass(frozen=True)
class Radar:
    """Shares from 0 to 1 on three or more spokes. None is a share that was not measured."""

    description: str
    spokes: Sequence[Text]
    shapes: Sequence[tuple[str, Sequence[float | None]]]


@dataclass(frozen=True)
class PageOnly:
    """Blocks that a terminal leaves out. With a summary, a page folds them under it."""

    blocks: "Sequence[Block]"
    summary: Text = ""
    unfolded: bool = False
    side_by_side: bool = False


Block: TypeAlias = Heading | Paragraph | Table | Example | Command | Plot | Radar | PageOnly


@dataclass(frozen=True)
class Section:
    """One view of a page. The first is shown under the findings."""

    id: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Fix:
    """Something to mend, with the counted evidence for it."""

    kind: str
    """A plural noun, as in `Errors` or `Phenomena`."""
    name: Text
    evidence: Text
    segments: Selection | None = None
    system: str | None = None
    example: Quote | None = None
    blocking: bool = False
    """Whether it would stop a release."""


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section] = ()
    about: Text = ""
    """What was measured, in a line."""
    findings: Sequence[Text] = ()
    """The headline, how sure it is, and then the rest. Only those two are sure to be on the first
    screen."""
    warnings: Sequence[Text] = ()
    """What casts doubt on the findings, or failed a gate. It comes before them."""
    fixes: Sequence[Fix] = ()
    """The most urgent first. Three stand out."""
    figure: Block | None = None
    """The one chart that belongs beside the headline. A terminal leaves it out."""
    notes: Sequence[Text] = ()
    """What was not looked at."""
    texts: Sequence[Texts] = ()
    """The segments that links lead to."""
    fixes_of: str | None = None
    """Where the fixes are of several systems, the one whose fixes this document shows."""

    @property
    def shown_fixes(self) -> list[Fix]:
        return [fix for fix in self.fixes if self.fixes_of in (None, fix.system)]

    @property
    def fixes_title(self) -> str:
        return f"To fix first in {self.fixes_of}" if self.fixes_of else "To fix first"

    def blocks(self) -> list[Block]:
        """All but its fixes, to stand as one section of another document."""
        blocks: list[Block] = [Paragraph(each, "warning") for each in self.warnings]
        blocks += map(Paragraph, self.findings)
        blocks += [PageOnly([self.figure])] if self.figure else []
        for section in self.sections:
            if section.blocks and len(self.sections) > 1:
                blocks.append(Heading(section.title, major=True, id=section.id))
            blocks += section.blocks
        return [*blocks, *(Paragraph(each, "muted") for each in self.notes)]


def numbers(*headings: Text, minor: bool = False) -> list[Column]:
    return [Column(heading, numeric=True, minor=minor) for heading in headings]


def joined(parts: Sequence[Text], separator: str = " ") -> Text:
    return [piece for part in parts for piece in (separator, part)][1:]


def linked(content: Text, segments: Selection | None, system: str | None = None) -> Text:
    """A link, unless there is nothing to lead to."""
    return Link(content, segments, system) if segments and segments.segments else content


def plain_text(text: Text | Cell) -> str:
    return "".join(_strings(text))


def _strings(text: Text | Cell) -> Iterator[str]:
    match text:
        case str():
            yield text
        case Quote() | Code():
            yield text.text
        case Styled() | Link() | Cell():
            yield from _strings(text.content)
        case _:
            for part in text:
                yield from _strings(part)
