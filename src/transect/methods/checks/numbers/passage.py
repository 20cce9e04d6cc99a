"""A source or an output, with its numerals read."""

from collections.abc import Sequence
from typing import NamedTuple

from transect.methods.checks.numbers.numerals import Numeral
from transect.methods.checks.numbers.spelling import is_in_roman_numerals, is_spelled
from transect.screening.faults import Range, quoted


class Passage(NamedTuple):
    text: str
    """As written."""
    folded: str
    """In lower case, with placeholders and addresses blanked."""
    language: str | None
    numerals: Sequence[Numeral]

    def cite(self, span: Range) -> str:
        return quoted(self.text[slice(*span)])

    def before(self, numeral: Numeral, length: int) -> str:
        return self.folded[max(0, numeral.start - length) : numeral.start]

    def after(self, numeral: Numeral, length: int) -> str:
        return self.folded[numeral.end : numeral.end + length]

    def is_in_name(self, numeral: Numeral) -> bool:
        """Joined to Latin letters before it, as in `MP3` and `COVID-19`."""
        joined = self.before(numeral, 2).removesuffix("-")[-1:]
        return joined.isascii() and joined.isalpha() and not numeral.currency

    def has_number(self, value: int) -> bool:
        """Whether it may be there, in digits or in words."""
        return (
            any(value in each.values or str(value) in each.groups for each in self.numerals)
            or is_spelled(value, self.folded, self.language)
            or is_in_roman_numerals(value, self.text)
        )

    def place(self, span: Range) -> float:
        """From 0 at the start to 1 at the end."""
        return span[0] / len(self.text)
