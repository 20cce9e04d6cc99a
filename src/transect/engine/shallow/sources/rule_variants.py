"""Transfer and selection rules that are marked for one variety of a language."""

import re

from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.variants import Build

_MARKED_RULE = re.compile(rb"<rule\s(?:[^>]*\s)?(?:alt|v)\s*=")


def for_variety(document: Document, build: Build) -> Document:
    """The file without the other varieties' rules. The rest stay on their lines."""
    is_unfiltered = build.is_stated and not (build.alt or build.variety)
    if is_unfiltered or not _MARKED_RULE.search(document.content):
        return document
    places = document.places_by_element(document.parse(), "rule")
    marks = {place: {str(k): str(v) for k, v in rule.items()} for rule, place in places.items()}
    chosen = build.resolved(list(marks.values()))
    return document.without(place for place, marked in marks.items() if not chosen.keeps(marked))
