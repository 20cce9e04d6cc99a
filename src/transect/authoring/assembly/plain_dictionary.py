"""A monolingual dictionary in a form that `lt-comp` takes with no build step and no option."""

from collections.abc import Iterator

from transect.authoring.dictionaries.expansion import resolve
from transect.authoring.dictionaries.writing import dictionary_xml, entry_xml
from transect.engine.shallow.sources.dix import (
    PARAMETER,
    Call,
    Entry,
    Part,
    Sides,
    parse_dictionary,
)
from transect.engine.shallow.sources.loader import Source
from transect.engine.shallow.sources.prefixes import with_prefixes

_VARIETY_MARKS = (b" alt=", b" v=", b" vl=", b" vr=")
_KEPT_ATTRIBUTES = ("r", "lm", "i", "w", "a", "c")


def has_varieties(source: Source) -> bool:
    return any(mark in source.document.content for mark in _VARIETY_MARKS)


def plain_dictionary(source: Source) -> bytes:
    """The file itself, unless it is a metadix or has varieties."""
    content = source.document.content
    has_steps = source.document.path.suffix != ".dix" or source.build.default_step
    if not has_steps and not has_varieties(source):
        return content
    dictionary = with_prefixes(parse_dictionary(source.document))
    build = resolve(source.build, dictionary)

    def written(entries: list[Entry], argument: str = "") -> Iterator[str]:
        for entry in entries:
            marks = {k: v for k, v in entry.attributes.items() if k not in _KEPT_ATTRIBUTES}
            if build.default_step and marks.keys() & {"slr", "srl"}:
                if build.keeps(entry.attributes):
                    yield entry_xml(entry.parts, {"r": "RL" if build.reverse else "LR"})
            elif not marks or build.keeps(marks):
                kept = {k: v for k, v in entry.attributes.items() if k in _KEPT_ATTRIBUTES}
                yield entry_xml((_expanded(part, argument) for part in entry.parts), kept)

    arguments: dict[str, set[str]] = {}
    for entry in dictionary.entries():
        for part in entry.parts:
            if type(part) is Call and part.argument:
                arguments.setdefault(part.paradigm, set()).add(part.argument)
    # A paradigm of another variety alone stays defined, by an entry that is ignored.
    unused = [entry_xml([Sides("", "")], {"i": "yes"})]
    paradigms = [
        (_name(Call(paradigm.name, argument)), list(written(paradigm.entries, argument)) or unused)
        for paradigm in dictionary.paradigms
        for argument in ("", *sorted(arguments.get(paradigm.name, ())))
    ]
    sections = [(each.name, each.type, list(written(each.entries))) for each in dictionary.sections]
    comment = f"Made from {source.document.path.name}, whose licence applies."
    symbols = dict.fromkeys(dictionary.symbols)
    return dictionary_xml(symbols, sections, paradigms, dictionary.alphabet, comment).encode()


def _expanded(part: Part, argument: str) -> Part:
    if isinstance(part, Sides):
        return Sides(*(side.replace(PARAMETER, argument) for side in part))
    return Call(_name(part)) if isinstance(part, Call) else part


def _name(call: Call) -> str:
    return f"{call.paradigm}__{call.argument.strip('<>')}" if call.argument else call.paradigm
