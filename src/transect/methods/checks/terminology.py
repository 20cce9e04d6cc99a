"""Whether outputs use the terms that a glossary or the test set asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from transect.corpus.terms import Term
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, read_bytes
from transect.language.protected import blank_protected
from transect.language.terms import Glossary, Span, TermFinder
from transect.methods.checks.findings import TermUse
from transect.methods.checks.settings import FindingSettings
from transect.screening.faults import Fault, Severity, quoted

Languages = tuple[str | None, str | None]
Chosen = TypeVar("Chosen", bound=FindingSettings)


def with_glossary(test_set: TestSet, path: PathLike | None, languages: Languages) -> TestSet:
    """Each segment also gets the glossary's terms that its source has. Its own come first."""
    if path is None or test_set.sources is None:
        return test_set
    from transect.corpus.glossaries import read_glossary

    glossary = Glossary(read_glossary(path, languages), languages[0])
    terms = []
    for source, own in zip(test_set.sources, test_set.terms or [()] * len(test_set), strict=True):
        taken = {term.source.casefold() for term in own}
        found = _terms_in(glossary, source)
        terms.append((*own, *(term for term in found if term.source.casefold() not in taken)))
    return replace(test_set, terms=terms)


def _terms_in(glossary: Glossary, source: str) -> list[Term]:
    """`{user}` and `/file/` in an address call for no term, unless the term is such a thing."""
    found = glossary.terms_in(prose := blank_protected(source))
    if prose != source:
        found += [term for term in glossary.terms_in(source) if _is_protected(term.source)]
    return list(dict.fromkeys(found))


def _is_protected(text: str) -> bool:
    return blank_protected(text) != text


def with_terms_known(test_set: TestSet, settings: Chosen) -> tuple[TestSet, Chosen]:
    """Use the glossary before any system runs, so that a fault shows and prompts get its terms."""
    if settings.glossary is None:
        return test_set, settings
    if not test_set.langs:  # they will be told from the outputs
        read_bytes(settings.glossary)
        return test_set, settings
    return with_glossary(test_set, settings.glossary, test_set.langs), replace(
        settings, glossary=None
    )


class TermChecker:
    """The work on sources and references is done once, for all systems."""

    def __init__(self, test_set: TestSet, languages: Languages) -> None:
        in_source, self._finder = map(TermFinder, languages)
        self._wanted: list[tuple[int, Term, list[Span], Severity]] = []
        self._in_prose: set[tuple[int, Term]] = set()
        """Those for which a placeholder or an address in the output is no use of the term."""
        sources, references = test_set.sources or [""] * len(test_set), test_set.references.values()
        for at, terms in enumerate(test_set.terms or ()):
            for term in terms:
                spans = in_source.find_words(
                    term.source, blank_protected(sources[at]), term.verbatim
                )
                if spans and not any(map(_is_protected, (*term.targets, *term.deprecated))):
                    self._in_prose.add((at, term))
                spans = spans or in_source.find_words(term.source, sources[at], term.verbatim)
                spans = spans or in_source.find(term.source, sources[at])
                if spans or term.source.casefold() in sources[at].casefold() or not sources[at]:
                    # Where the translators did without it, the word may have another sense.
                    given = [column[at] for column in references if column[at].strip()]
                    is_doubtful = given and not any(self._allowed(term, text) for text in given)
                    self._wanted.append((at, term, spans, "warning" if is_doubtful else "error"))

    def check(self, outputs: Sequence[str | None]) -> tuple[list[TermUse], list[Fault]]:
        uses, faults = [], []
        for at, term, in_source, severity in self._wanted:
            if (output := outputs[at]) is None:
                continue
            output = blank_protected(output) if (at, term) in self._in_prose else output
            allowed = self._allowed(term, output)
            if term.targets:
                uses.append(TermUse(at + 1, term.source, term.targets[0], bool(allowed)))
            if deprecated := list(self._deprecated(term, output, allowed)):
                message = f"{quoted(deprecated[0][0])} is deprecated for {quoted(term.source)}."
                message += f" Use {quoted(term.targets[0])}." if term.targets else ""
                in_output = [span for _, span in deprecated]
                faults.append(Fault(at, "term", "error", message, in_source, in_output))
            elif term.targets and not allowed:
                faults.append(Fault(at, "term", severity, _missing(term), in_source))
        return uses, faults

    def _allowed(self, term: Term, text: str) -> list[Span]:
        """`Ordner` is not found inside `Dateiordner`, if that is deprecated."""
        found = [s for each in term.targets for s in self._finder.find(each, text, term.verbatim)]
        longer = (old for old in term.deprecated if any(_holds(old, new) for new in term.targets))
        barred = [span for old in longer for span in self._finder.find(old, text)]
        return [span for span in found if not _overlaps(span, barred)]

    def _deprecated(
        self, term: Term, text: str, allowed: Sequence[Span]
    ) -> Iterator[tuple[str, Span]]:
        for old in term.deprecated:
            # Two spellings of one word can only be told apart letter by letter.
            is_variant = any(
                self._finder.find_words(new, old) == [(0, len(old))] for new in term.targets
            )
            for span in self._finder.find(old, text, verbatim=is_variant):
                if (
                    text[slice(*span)] == old
                    if is_variant and span in allowed
                    else not _overlaps(span, allowed)
                ):
                    yield old, span


def _holds(longer: str, shorter: str) -> bool:
    return len(longer) > len(shorter) + 3 and shorter.casefold() in longer.casefold()


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _missing(term: Term) -> str:
    if term.verbatim:
        return f"{quoted(term.source)} is not to be translated, but the output lacks it."
    return f"{quoted(term.source)} should be {' or '.join(map(quoted, term.targets[:3]))}."
