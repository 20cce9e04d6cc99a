"""MQM's error categories and weights, shared by human campaigns and the model judge.

The defaults are WMT's: Freitag et al. (2021), "Experts, Errors, and Context", section 3.1.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from transect.corpus.rated.ratings import Rating

SEVERITY_WEIGHTS = {"minor": 1.0, "major": 5.0, "neutral": 0.0}
NON_TRANSLATION = "Non-translation"
SOURCE_ERROR = "Source error"


@dataclass(frozen=True)
class Typology:
    weights: Mapping[str, Mapping[str, float]]
    """By category and then by severity. A category is a path, such as `Accuracy/Omission`."""

    @property
    def severities(self) -> list[str]:
        return list(dict.fromkeys(name for own in self.weights.values() for name in own))

    def find(self, category: str) -> str | None:
        """Find a category by its path, or by an unambiguous last part, ignoring case and signs."""
        wanted = _letters(category)
        for shorten in str, lambda name: name.rpartition("/")[2]:
            matches = [name for name in self.weights if _letters(shorten(name)) == wanted]
            if len(matches) == 1:
                return matches[0]
        return None

    def weight(self, category: str, severity: str) -> float:
        """Weigh one error. A category that is not listed gets its severity's usual weight."""
        own = self.weights.get(category) or self.weights.get(
            self.find(category) or self.find(category.rpartition("/")[2]) or ""
        )
        return (own or SEVERITY_WEIGHTS)[severity.lower()]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


_GROUPS = {
    "Accuracy": ("Mistranslation", "Omission", "Addition", "Untranslated text"),
    "Fluency": (
        *("Grammar", "Spelling", "Punctuation", "Register", "Inconsistency"),
        "Character encoding",
    ),
    "Terminology": ("Inappropriate for context", "Inconsistent use of terminology"),
    "Style": ("Awkward",),
    "Locale convention": tuple(
        f"{kind} format" for kind in ("Address", "Currency", "Date", "Name", "Telephone", "Time")
    ),
}
WMT_TYPOLOGY = Typology(
    {f"{group}/{name}": SEVERITY_WEIGHTS for group, names in _GROUPS.items() for name in names}
    | {
        "Fluency/Punctuation": SEVERITY_WEIGHTS | {"minor": 0.1},
        "Other": SEVERITY_WEIGHTS,
        SOURCE_ERROR: dict.fromkeys(SEVERITY_WEIGHTS, 0.0),
        NON_TRANSLATION: dict.fromkeys(SEVERITY_WEIGHTS, 25.0),
    }
)


def rating_penalty(rating: "Rating") -> float:
    """Weigh the errors of an imported rating as WMT does."""
    for mark in rating.marks:
        if mark.severity not in SEVERITY_WEIGHTS:
            known = ", ".join(SEVERITY_WEIGHTS)
            raise rating.error(f"WMT weighs the severities {known}, but not {mark.severity!r}.")
    return round(sum(WMT_TYPOLOGY.weight(m.category, m.severity) for m in rating.marks), 6)
