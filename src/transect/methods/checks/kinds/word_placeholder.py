"""Placeholders that look like words: `:name`, `[NAME]` and `__name__`.

A subtitle's `[MUSIC]` and Markdown's `__bold__` are rightly translated, so the name must tell.
"""

import re
from collections.abc import Iterator

from transect.language.syntax import word_set
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Fault, quoted

_SHAPES = re.compile(
    r"(?<![^\s\"'(“‘«>]):(?P<colon>[A-Za-z]\w+)(?![\w:(/-])"
    r"|\[(?P<brackets>[A-Z][A-Z0-9_]+)\](?![(\[])"
    r"|(?<!\w)__(?P<underscores>[A-Za-z]\w{0,60}?)__(?!\w)",
    re.ASCII,
)
_CODE_STYLE = re.compile(r"_|[a-z][A-Z]")
_VALUES = word_set(
    "amount attribute count date email id link max min name number size url user username value"
)


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    sources = batch.sources
    for at in sources.containing([":", "[", "__"]):
        output = outputs[at]
        for wanted in sources.once(_placeholders, at):
            # Laravel fills in `:Name` too, and whatever ending follows it.
            is_kept = (
                wanted[0].lower() in output.lower() if wanted["colon"] else wanted[0] in output
            )
            if is_kept or not output.strip():
                continue
            new = (each for each in _SHAPES.finditer(output) if each[0] not in sources[at])
            other = next((each for each in new if each.lastgroup == wanted.lastgroup), None)
            became = f"became {quoted(other[0])}" if other else "is missing"
            yield Fault(
                at,
                "placeholder",
                "error" if other or _names_a_value(wanted) else "warning",
                f"The placeholder {quoted(wanted[0])} {became}.",
                [wanted.span()],
                [other.span()] if other else [],
            )


def _placeholders(sources: Column, at: int) -> list[re.Match[str]]:
    found = {each[0]: each for each in _SHAPES.finditer(sources[at])}
    if sources[at] in found and sources[at].startswith(":"):  # a Ruby symbol, as in a date's order
        return []
    return [
        each for each in found.values() if _names_a_value(each) or (each["colon"] or "").islower()
    ]


def _names_a_value(placeholder: re.Match[str]) -> bool:
    name = placeholder[placeholder.lastgroup or 0]
    return name.lower() in _VALUES or bool(_CODE_STYLE.search(name))
