"""Write a stage for hyphens that the analyser leaves between words, as part of the blank.

Transfer hands out blanks in their order, whatever it does to the words. So the hyphen of
"energia-ministro" ends up in "the-minister of energy", where no later rule can remove it.
"""

from transect.authoring.assembly.rule_writer import (
    RuleWriter,
    choose,
    clip,
    element,
    space,
    tags,
    text,
)
from transect.authoring.dictionaries.units import Tags
from transect.corpus.xml import Element

DISPLACED = "displaced"
"""The tag of a hyphen that the next stage drops. A rule cannot drop a blank itself."""

_NEVER_HYPHENATED = ("det", "pr")
# A rule sees only the blanks within its pattern, and each item doubles Apertium's build time.
_LONGEST_PATTERN = 13
_NOTE = (
    "Makes each hyphen between two words a word itself, so that later rules can match it. "
    "Beside a determiner or preposition, where rules displaced it, it becomes a space."
)


def hyphen_rules(hyphen: Tags | None) -> str:
    """`hyphen` has the generator's tags for one. Without them, other hyphens stay blanks."""
    writer = RuleWriter(_NOTE)
    kind = writer.attribute("function_word", _NEVER_HYPHENATED)

    def is_hyphen() -> Element:
        return element("equal", element("b", pos="1"), text("-"))

    def as_word(own: Tags, *after: Element) -> list[Element]:
        return [element("out", element("lu", element("b"), tags(own)), *after)]

    both = element("concat", clip(kind), clip(kind, position=2))
    beside = element("not", element("equal", both, text("")))
    branches = [(element("and", is_hyphen(), beside), as_word((DISPLACED,), space()))]
    if hyphen:
        branches.append((is_hyphen(), as_word(hyphen)))
    blank = choose(branches, [element("out", element("b"))])
    going_on = writer.macro("a blank and the word after it", [*blank, _word(2)], parameters=2)
    word = writer.category("*", "")
    for length in range(2, _LONGEST_PATTERN + 1):
        calls = (going_on(place, place + 1) for place in range(1, length))
        writer.rule(f"{length} words", [word] * length, _word(1), *calls)
    return writer.xml()


def _word(position: int) -> Element:
    return element("out", element("lu", clip("whole", position=position)))
