"""A Document for a terminal and for a paper."""

from transect.report.document import (
    Bar,
    Document,
    Fix,
    PageOnly,
    Paragraph,
    Quote,
    Section,
    Table,
    numbers,
)
from transect.report.document_text import document_text
from transect.report.latex import document_latex
from transect.report.markdown import document_markdown

ROWS = [[Quote("a_b\x1b[2J"), Bar(-1.5), "-1.5"], ["c & d", Bar(2), "2.0"], ["e", Bar(3), "3.0"]]
TABLE = Table(["Rule", "Chart", *numbers("Gain")], ROWS, "Gains", first=2)
DOCUMENT = Document(
    "Title",
    [Section("rules", "Rules", [TABLE, PageOnly([Paragraph("Only on the page.")])])],
    findings=["The headline."],
    fixes=[Fix("Words", Quote("comet"), "3 times")],
)


def test_a_terminal_gets_no_chart_and_no_control_character():
    assert document_text(DOCUMENT).splitlines() == [
        "The headline.",
        "",
        "To fix first",
        "  comet (3 times)",
        "",
        "Gains (2 of 3)",
        "Rule     Gain",
        "-------  ----",
        "a_b [2J  -1.5",
        "c & d     2.0",
    ]
    assert "3.0" in document_text(DOCUMENT, top=5)
    assert "Gains" not in document_text(DOCUMENT, top=0)


def test_latex_escapes_text_and_writes_minus_signs():
    assert "a\\_b [2J & $-$1.5 \\\\\nc \\& d & 2.0 \\\\" in document_latex(DOCUMENT)


def test_markdown_keeps_text_from_becoming_markup_or_a_mention():
    text = document_markdown(Document("T", findings=["<b>x</b> [a](b) *c* @maria | #12"]))
    assert r"\<b\>x\</b\> \[a\](b) \*c\* " in text and "@maria" not in text and "#12" not in text
    assert "| c \\& d | 2.0 |" in document_markdown(DOCUMENT)
