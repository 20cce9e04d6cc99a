"""How the reports on rules write gains, rules and examples."""

from collections.abc import Mapping, Sequence

from transect.report.differences import with_differences
from transect.report.document import Cell, Code, Example, Paragraph, Quote, Styled, Text
from transect.report.numbers import counted, metric_label
from transect.report.segments import Texts
from transect.report.terminal import printable


def unreferenced_notes(count: int) -> list[str]:
    return [f"The score leaves out {counted(count, 'segment')} with no reference."] if count else []


def signature_line(metric: str, signature: str) -> Paragraph:
    return Paragraph([f"{metric_label(metric)}: ", Code(signature)], "muted")


def format_gain(gain: float) -> str:
    if not gain:
        return "0"
    return f"{gain:+.4f}" if abs(gain) >= 5e-5 else f"{gain:+.0e}"


def gain_cell(gain: float) -> Cell:
    written = format_gain(gain)
    return Cell(Styled(written, "good" if gain > 0 else "bad") if gain else written, order=gain)


def format_size(size: float) -> str:
    return f"{size:,.0f}" if size >= 100 else f"{size:.3g}"


def shortened(summary: str, width: int = 60) -> str:
    line = " ".join(printable(summary).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def example(texts: Texts, line: int, caption: Text, outputs: Mapping[str, str]) -> Example:
    """A segment's labelled outputs. Each is marked where it differs from the one before it."""
    source_language, language = texts.languages
    versions: Sequence[str] = list(outputs.values())
    lines = [("Source", Quote((texts.sources or ())[line - 1], source_language))]
    for (label, text), other in zip(outputs.items(), [versions[1], *versions[:-1]], strict=True):
        lines.append((label, with_differences(text, other, language)))
    references = (each[line - 1] for each in texts.references.values())
    if reference := next(filter(str.strip, references), None):
        lines.append(("Reference", Quote(reference, language)))
    return Example(lines, caption)
