"""What a glossary, or a test set's own list, asks of a translation."""

from collections.abc import Mapping
from dataclasses import dataclass

from transect.corpus.text import normalise


@dataclass(frozen=True)
class Term:
    source: str
    targets: tuple[str, ...] = ()
    """Any one will do. The preferred one comes first."""
    deprecated: tuple[str, ...] = ()
    verbatim: bool = False
    """Whether it is not to be translated, and must keep its letter case."""


def listed_terms(listed: object) -> tuple[Term, ...]:
    """From `{source term: target term, or a list of them}`. Raises ValueError for anything else."""
    if listed is None:
        return ()
    if not isinstance(listed, Mapping):
        raise ValueError
    terms = []
    for source, given in listed.items():
        targets = given if isinstance(given, list | tuple) else [] if given is None else [given]
        if not all(isinstance(text, str) for text in (source, *targets)):
            raise ValueError
        source, *targets = (normalise(text.strip()) for text in (source, *targets))
        if source and any(targets):
            terms.append(Term(source, tuple(filter(None, targets))))
    return tuple(terms)
