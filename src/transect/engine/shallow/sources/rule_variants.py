"""Transfer and selection rules, and parts of them, that are marked for one variety."""

import re

from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.variants import Build

# In other elements, such as <lit> and <with-param>, `v` is a value.
_MAY_HAVE_V = ("rule", "match", "macro", "def-macro", "cat-item", "attr-item")
_MARKED = re.compile(rf"\salt\s*=|<(?:{'|'.join(_MAY_HAVE_V)})\s(?:[^>]*\s)?v\s*=")


def for_variety(document: Document, build: Build) -> Document:
    """The file without the other varieties' elements. The rest stay on their lines."""
    is_unfiltered = build.is_stated and not (build.alt or build.variety)
    if is_unfiltered or not document.contains(_MARKED):
        return document
    root, marks = document.parse(), {}
    for name in {str(element.tag) for element in root.iter() if element.get("alt")} | {
        *_MAY_HAVE_V
    }:
        for index, element in enumerate(root.iter(name)):
            attributes = ("alt", "v") if name in _MAY_HAVE_V else ("alt",)
            if marked := {key: value for key in attributes if (value := element.get(key))}:
                marks[document.place(name, index)] = marked
    chosen = build.resolved([marks[place] for place in sorted(marks)])
    return document.without(place for place, marked in marks.items() if not chosen.keeps(marked))
