"""Prompt templates. Segments are put in as they are: braces in them mean nothing."""

import re
from collections.abc import Sequence

from transect.corpus.terms import Term
from transect.errors import TransectError
from transect.language.codes import variety_name
from transect.systems.options import SystemOptions

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_KNOWN = ("text", "source_language", "target_language", "context", "terms")


class Prompt:
    def __init__(self, template: str, options: SystemOptions, system: str) -> None:
        self.placeholders = set(_PLACEHOLDER.findall(template))
        if unknown := sorted(self.placeholders.difference(_KNOWN)):
            known = ", ".join(f"{{{name}}}" for name in _KNOWN)
            raise TransectError(f"the prompt has {{{unknown[0]}}}, but may use only {known}.")
        if "text" not in self.placeholders:
            raise TransectError("the prompt needs {text} where the segment goes.")
        self._template = template
        self._languages: dict[str, str] = {}
        if self.placeholders & {"source_language", "target_language"}:
            source, target = map(variety_name, options.require_languages(f"system {system}"))
            self._languages = {"source_language": source, "target_language": target}

    def __str__(self) -> str:
        return self.fill("{text}", "{context}", "{terms}")

    def fill(self, text: str, context: str = "", terms: str = "") -> str:
        values = {"text": text, "context": context, "terms": terms, **self._languages}
        return _PLACEHOLDER.sub(lambda match: values[match[1]], self._template)


def term_lines(terms: Sequence[Term]) -> str:
    """A line for each, as in `drive = Laufwerk (not Platte)`."""
    lines = []
    for term in terms:
        wanted = "keep as it is" if term.verbatim else " or ".join(term.targets)
        barred = f"(not {' or '.join(term.deprecated)})" if term.deprecated else ""
        lines.append(" ".join(filter(None, (term.source, "=", wanted, barred))))
    return "\n".join(lines)
