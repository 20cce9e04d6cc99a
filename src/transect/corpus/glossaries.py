"""Glossaries, from TBX 2 and 3 or from a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from transect.corpus.formats.varieties import matching_groups, one_variety
from transect.corpus.language_tags import matching_codes
from transect.corpus.tables import TABLE_SUFFIXES, MissingHeaderError, Row, Table, read_table
from transect.corpus.terms import Term
from transect.corpus.text import PathLike, normalise
from transect.corpus.xml import XML_LANG, Element, local_name, read_xml
from transect.errors import InputError

Languages = tuple[str | None, str | None]
Status = Literal["preferred", "admitted", "deprecated", "verbatim"]

_STATUSES: dict[Status, str] = {
    "deprecated": "deprecat|supersede|forbidden|obsolete|notrecommended|rejected|banned|donotuse",
    "verbatim": "dnt|donottranslate|donttranslate|untranslatable|nontranslatable|notranslate",
    "preferred": "preferred|standardi[sz]ed|legal|regulated|required|mandatory",
    "admitted": "admitted|approved|allowed|accepted|ok$|$",
}
_STATUS_FIELDS = ("administrativestatus", "normativeauthorization", "termstatus", "status")
_TAG = re.compile(r"[a-z]{2,3}(_[a-z0-9]{2,8})*")
_ALIASES = {
    **dict.fromkeys(("src", "term", "source_term", "source_text"), "source"),
    **dict.fromkeys(("tgt", "translation", "target_term", "target_text"), "target"),
    **dict.fromkeys(("forbidden", "do_not_use", "deprecated_terms", "avoid"), "deprecated"),
    **dict.fromkeys(("dnt", "untranslatable", "don't_translate"), "do_not_translate"),
}
_NO_LANGUAGES = ("pos", "key", "ref", "url", "def")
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
    headings = _glossary_table(path, (None, None)).headings
    return [] if "target" in headings else [headings[key] for key in _language_columns(headings)]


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
    return normalise(" ".join(text.split()))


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
        is_kept = _tbx_status(concept) == "verbatim"
        for source, source_status in sources:
            if is_kept or source_status == "verbatim":
                yield _Entry(source, source, "verbatim")
            yield from (_Entry(source, target, status) for target, status in targets)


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
    for note in (*children, *grouped):
        name, value = (note.get("type") or local_name(note)).lower(), (note.text or "").strip()
        if name in ("translatable", "translate") and value.lower() in _NO[1:]:
            return "verbatim"
        if (found := _status(name)) in ("verbatim", "deprecated") and value.lower() in _YES:
            return found
        if name in _STATUS_FIELDS and (found := _status(value)):
            return found
    return "admitted"


def _table_entries(path: PathLike, languages: Languages) -> Iterator[_Entry]:
    table = _glossary_table(path, languages)
    columns = ["source", "target"]
    if "source" not in table.headings:
        codes = {table.headings[key]: key for key in _language_columns(table.headings)}
        columns = [codes[side[0]] for side in _sides(codes, languages, path)]
    elif "target" not in table.headings and (keys := _language_columns(table.headings)):
        codes = {table.headings[key]: key for key in keys}
        columns[1] = codes[matching_groups(languages[1] or next(iter(codes)), codes, path)[0][0]]
    for row in table.rows:
        source, targets = _clean(row.text(columns[0])), _alternatives(row.text(columns[1]))
        if not source:
            continue
        if (status := _row_status(row)) == "verbatim":
            yield _Entry(source, source, status)
        else:
            yield from (_Entry(source, target, status) for target in targets)
        if row["deprecated"].strip().lower() not in (*_YES, *_NO):
            yield from (_Entry(source, t, "deprecated") for t in _alternatives(row["deprecated"]))


def _glossary_table(path: PathLike, languages: Languages) -> Table:
    def is_header(keys: list[str]) -> bool:
        codes = _language_columns(keys)
        is_ours = languages[0] is None or matching_codes(languages[0], codes)
        return "source" in keys or (len(codes) > 1 and bool(is_ours))

    try:
        return read_table(path, is_header, aliases=_ALIASES)
    except MissingHeaderError:
        cause = "found no header. Name the columns source and target, or by their languages' codes."
        raise MissingHeaderError(path, cause) from None


def _language_columns(keys: Iterable[str]) -> list[str]:
    known = (*_NO_LANGUAGES, *_ALIASES.values())
    return [key for key in keys if _TAG.fullmatch(key) and key not in known]


def _row_status(row: Row) -> Status:
    if (flag := row["do_not_translate"].strip().lower()) not in (*_YES, *_NO):
        raise row.error(f"do_not_translate is yes or no, not {row['do_not_translate']!r}.")
    if flag in _YES or row["translatable"].strip().lower() in _NO[1:]:
        return "verbatim"
    if row["deprecated"].strip().lower() in _YES:
        return "deprecated"
    if not (status := _status(row["status"])):
        choices = "preferred, admitted, deprecated or do-not-translate"
        raise row.error(f"the status is {choices}, not {row['status']!r}.")
    return status


def _alternatives(cell: str) -> list[str]:
    return list(filter(None, map(_clean, re.split(r"[|;\n]", cell))))
