"""Glossaries, from TBX 2 and 3 or from a table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import unescape
from pathlib import Path
from typing import Literal, NamedTuple

from transect.corpus.formats.varieties import matching_groups, one_variety
from transect.corpus.glossary_columns import SOURCE, TARGET, Layout, TermColumn, layout_of
from transect.corpus.language_tags import matching_codes
from transect.corpus.tables import TABLE_SUFFIXES, MissingHeaderError, Row, Table, read_table
from transect.corpus.terms import Term
from transect.corpus.text import PathLike, normalise
from transect.corpus.xml import XML_LANG, Element, local_name, read_xml
from transect.errors import InputError

Languages = tuple[str | None, str | None]
Status = Literal["preferred", "admitted", "deprecated", "verbatim"]

# In order of precedence: a term may be both approved and forbidden.
_STATUSES: dict[Status, str] = {
    "deprecated": "deprecat|supersede|forbidden|obsolete|notrecommended|rejected|banned|donotuse"
    "|prohibited|notallowed|outdated",
    "verbatim": "dnt|donottranslate|donttranslate|untranslatable|nontranslatable|notranslate",
    "preferred": "preferred|standardi[sz]ed|legal|regulated|required|mandatory|recommended",
    "admitted": "admitted|approved|allowed|accepted|new$|draft|proposed|provisional|pending"
    "|active|valid|final|confirmed|verified|reviewed|ok$|$",
}
_STATUS_FIELDS = ("administrativestatus", "normativeauthorization", "termstatus", "status")
_GLOSS = re.compile(r"\s+[(\[][^()\[\]]*[)\]]$")
_NO_HEADER = "found no header. Name the columns source and target, or by their languages."
_YES, _NO = ("yes", "y", "true", "1", "x", "✓"), ("", "no", "n", "false", "0", "-")


class _Entry(NamedTuple):
    source: str
    target: str
    status: Status


def read_glossary(path: PathLike, languages: Languages) -> list[Term]:
    """One term for each source wording. Raises if there is none for these languages."""
    by_source: dict[str, list[_Entry]] = {}
    for entry in (_table_entries if _is_table(path) else _tbx_entries)(path, languages):
        by_source.setdefault(entry.source, []).append(entry)
    if not by_source:
        raise InputError(path, "holds no term that has both languages.")
    return [_term(source, entries) for source, entries in by_source.items()]


def glossary_languages(path: PathLike) -> list[str]:
    """The languages that it names. A table of `source` and `target` names none."""
    if not _is_table(path):
        return _tbx_languages(_read_tbx(path))
    table = _glossary_table(path, (None, None))
    layout = layout_of(table.headings)
    if key := layout.fields.get("target_language"):
        return list(dict.fromkeys(filter(None, (row[key].strip() for row in table.rows))))
    return [] if layout.of([TARGET]) or _only_numbers(layout, table) else layout.languages


def _is_table(path: PathLike) -> bool:
    return Path(path).suffix.lower() in TABLE_SUFFIXES


def _term(source: str, entries: Sequence[_Entry]) -> Term:
    def targets(*statuses: Status) -> tuple[str, ...]:
        return tuple(dict.fromkeys(e.target for s in statuses for e in entries if e.status == s))

    allowed = targets("verbatim", "preferred", "admitted")
    deprecated = tuple(each for each in targets("deprecated") if each not in allowed)
    return Term(source, allowed, deprecated, verbatim=allowed == targets("verbatim") != ())


def _status(text: str) -> Status | None:
    letters = re.sub(r"[\W_]+", "", text).lower()
    return next((name for name, words in _STATUSES.items() if re.match(words, letters)), None)


def _clean(text: str) -> str:
    """A gloss, as in `file (noun)`, is no part of the term."""
    return _GLOSS.sub("", normalise(" ".join(text.split())))


def _sides(found: Iterable[str], languages: Languages, path: PathLike) -> list[list[str]]:
    """The file's tags for the source language, and those for the target."""
    tags = list(dict.fromkeys(found))
    if None in languages:
        cause = f"has terms in {', '.join(tags)}. Say which to use with `langs`."
        raise InputError(path, cause)
    sides = [matching_groups(wanted, tags, path)[0] for wanted in filter(None, languages)]
    for side in sides:
        one_variety(side, path)
    return sides


def _read_tbx(path: PathLike) -> Element:
    root = read_xml(path) if Path(path).suffix.lower() in (".tbx", ".xml") else None
    if root is None or local_name(root).lower() not in ("martif", "tbx"):
        raise InputError(path, "a glossary is TBX, or a table in CSV, TSV or XLSX.")
    return root


def _tbx_languages(root: Element) -> list[str]:
    tags = (section.get(XML_LANG) for section in root.iter("{*}langSet", "{*}langSec"))
    return list(dict.fromkeys(filter(None, tags)))


def _tbx_entries(path: PathLike, languages: Languages) -> Iterator[_Entry]:
    root = _read_tbx(path)
    source_tags, target_tags = _sides(_tbx_languages(root), languages, path)
    for concept in root.iter("{*}termEntry", "{*}conceptEntry"):
        sources, targets = _tbx_terms(concept, source_tags), _tbx_terms(concept, target_tags)
        yield from _entries(sources, targets, _tbx_status(concept))


def _entries(
    sources: Iterable[tuple[str, Status]], targets: Sequence[tuple[str, Status]], status: Status
) -> Iterator[_Entry]:
    """Of one concept, whose own status is `status`."""
    for source, source_status in sources:
        if "verbatim" in (status, source_status):
            yield _Entry(source, source, "verbatim")
        yield from (_Entry(source, *target) for target in targets)


def _tbx_terms(concept: Element, tags: Sequence[str]) -> list[tuple[str, Status]]:
    return [
        (text, _tbx_status(term.getparent()))
        for section in concept.iter("{*}langSet", "{*}langSec")
        if section.get(XML_LANG, "") in tags
        for term in section.iter("{*}term")
        if (text := _clean("".join(map(str, term.itertext()))))
    ]


def _tbx_status(owner: Element | None) -> Status:
    """A note names its field in `type` (DCA style) or in its own tag (DCT style)."""
    children = [] if owner is None else list(owner)
    grouped = [note for child in children if local_name(child).endswith("Grp") for note in child]
    found: set[Status | None] = set()
    for note in (*children, *grouped):
        name, value = (note.get("type") or local_name(note)).lower(), (note.text or "").strip()
        if name in ("translatable", "translate") and value.lower() in _NO[1:]:
            found.add("verbatim")
        elif name in _STATUS_FIELDS:
            found.add(_status(value))
        elif value.lower() in _YES:
            found.add(_status(name))
    return _strongest(found)


def _strongest(found: set[Status | None]) -> Status:
    return next((status for status in _STATUSES if status in found), "admitted")


def _table_entries(path: PathLike, languages: Languages) -> Iterator[_Entry]:
    table = _glossary_table(path, languages)
    layout = layout_of(table.headings)
    source_columns, target_columns = _columns(layout, table, languages)
    concepts: dict[str | int, list[Row]] = {}
    for row in _rows_for(layout, table, languages):
        concepts.setdefault(row[layout.fields.get("concept", "")] or row.line, []).append(row)
    for rows in concepts.values():
        sources = [term for row in rows for term in _terms(row, source_columns, layout)]
        targets = [term for row in rows for term in _terms(row, target_columns, layout)]
        owners = [layout.fields, *(column.fields for column in target_columns)]
        avoided = (row[own.get("deprecated", "")] for row in rows for own in owners)
        listed = [cell for cell in avoided if cell.strip().lower() not in (*_YES, *_NO)]
        targets += [(text, "deprecated") for cell in listed for text in _alternatives(cell)]
        is_kept = any(_row_status(row, own) == "verbatim" for row in rows for own in owners)
        yield from _entries(sources, targets, "verbatim" if is_kept else "admitted")


def _terms(row: Row, columns: Sequence[TermColumn], layout: Layout) -> list[tuple[str, Status]]:
    return [
        (text, _row_status(row, layout.fields | column.fields))
        for column in columns
        for text in _alternatives(row.text(column.key))
    ]


def _columns(layout: Layout, table: Table, languages: Languages) -> list[list[TermColumn]]:
    """Those with the source's terms, and those with the target's."""
    sources, targets, tags = layout.of([SOURCE]), layout.of([TARGET]), layout.languages
    # Beside a column for each language, `source` says where a term came from.
    has_both = all(wanted and matching_codes(wanted, tags) for wanted in languages)
    if has_both or not sources:
        if not has_both and targets:
            return [layout.of(_sides(tags, (languages[0], languages[0]), table.path)[0]), targets]
        sources, targets = map(layout.of, _sides(tags, languages, table.path))
        # It was a row of terms, each followed by its two languages.
        if all(row[sources[0].key] == table.headings[sources[0].key] for row in table.rows):
            raise MissingHeaderError(table.path, _NO_HEADER)
    elif len(sources) > 1:
        headings = " and ".join(table.headings[column.key] for column in sources)
        raise InputError(table.path, f"both {headings} may hold the source terms. Rename one.")
    elif not targets and not _only_numbers(layout, table):
        wanted = languages[1] or (tags[0] if len(tags) == 1 else None)
        targets = layout.of(_sides(tags, (wanted, wanted), table.path)[0])
    return [sources, targets]


def _only_numbers(layout: Layout, table: Table) -> bool:
    """Whether the seeming languages, if any, are columns such as `id` and `no`."""
    cells = (row[column.key] for row in table.rows for column in layout.of(layout.languages))
    return not any(letter.isalpha() for cell in cells for letter in cell)


def _rows_for(layout: Layout, table: Table, languages: Languages) -> Sequence[Row]:
    """Where each row names its own languages, those for ours."""
    rows = table.rows
    for name, wanted in zip(("source_language", "target_language"), languages, strict=True):
        key = layout.fields.get(name, "")
        if (tags := list(filter(None, dict.fromkeys(row[key].strip() for row in rows)))) and (
            wanted or len(tags) > 1
        ):
            ours = ["", *_sides(tags, (wanted, wanted), table.path)[0]]
            rows = [row for row in rows if row[key].strip() in ours]
    return rows


def _glossary_table(path: PathLike, languages: Languages) -> Table:
    def is_header(keys: list[str]) -> bool:
        layout = layout_of({str(at): key for at, key in enumerate(keys)})
        is_ours = languages[0] is None or matching_codes(languages[0], layout.languages)
        return bool(layout.of([SOURCE]) or (len(layout.terms) > 1 and is_ours))

    try:
        return read_table(path, is_header, repeats=True)
    except MissingHeaderError:
        raise MissingHeaderError(path, _NO_HEADER) from None


def _row_status(row: Row, keys: Mapping[str, str]) -> Status:
    def cell(name: str) -> str:
        return row[keys.get(name, "")].strip()

    if cell("do_not_translate").lower() not in (*_YES, *_NO):
        raise row.error(f"do_not_translate is yes or no, not {cell('do_not_translate')!r}.")
    if not (status := _status(cell("status"))):
        choices = "preferred, admitted, deprecated or do-not-translate"
        raise row.error(f"the status is {choices}, not {cell('status')!r}.")
    if cell("do_not_translate").lower() in _YES or cell("translatable").lower() in _NO[1:]:
        return "verbatim"
    is_forbidden = cell("deprecated").lower() in _YES or "NonTerm" in cell("term_info")  # memoQ's
    return "deprecated" if is_forbidden else status


def _alternatives(cell: str) -> list[str]:
    return list(filter(None, map(_clean, re.split(r"[|;；\n]", unescape(cell)))))
