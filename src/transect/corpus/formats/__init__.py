"""Test sets from users' files. A name's ending gives the format; any other is plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from transect.corpus.file_options import PerFile, file_options
from transect.corpus.formats.builder import Role
from transect.corpus.formats.plain import read_plain
from transect.corpus.matching import aligned, require_rows_in_order
from transect.corpus.testset import Segments, TestSet
from transect.corpus.text import PathLike, display_name, read_segments
from transect.errors import InputError, TransectError

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_RECORDS = (".jsonl", ".ndjson", ".json", ".parquet")
_SGML = (".sgm", ".sgml")
_XML = (".xml", ".tmx")


@dataclass(frozen=True)
class Reading:
    """How to read the files. `encoding` and `sheet` are as for `file_options`."""

    encoding: PerFile = None
    languages: tuple[str, str] | None = None
    columns: str | None = None
    """A table's columns: `source=English,reference=German`, or in order if it has no header."""
    sheet: PerFile = None


_DEFAULTS = Reading()


def is_structured(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (*_TABLES, *_RECORDS, *_SGML, *_XML)


def load_test_set(
    testset: PathLike | None = None,
    *,
    source: PathLike | None = None,
    references: Sequence[PathLike] = (),
    documents: PathLike | None = None,
    domains: PathLike | None = None,
    reading: Reading = _DEFAULTS,
) -> TestSet:
    """A test set from one file, from a file for each column, or from both.

    `documents` and `domains` have one label a line; `documents` may have `DOMAIN<TAB>DOCUMENT`.
    """
    with file_options(reading.encoding, reading.sheet):
        parts = [] if testset is None else [_read_whole(testset, reading)]
        if source is not None:
            parts.append(_read_source(source, reading))
        parts += [_read_references(path, reading) for path in references]
        if not parts:
            raise TransectError(
                "no test set was given. Give `testset`, or `source` and `references`."
            )
        if documents is not None:
            parts.append(_read_documents(documents))
        if domains is not None:
            labels = [line.strip() for line in read_segments(domains)]
            parts.append(TestSet(display_name(domains), domains=labels))
    whole = parts[0]
    for part in parts[1:]:
        whole = _merge(whole, part)
    if not len(whole):
        raise InputError(whole.name, "has no segments.")
    if reading.languages:
        source_language, target_language = reading.languages
        whole = replace(whole, source_language=source_language, target_language=target_language)
    return whole


def load_outputs(
    path: PathLike, test_set: TestSet, reading: Reading = _DEFAULTS
) -> Mapping[str, Segments]:
    """The systems in a file, in the test set's order. Plain text holds one, with no name."""
    reading = replace(reading, languages=reading.languages or test_set.langs)
    if not is_structured(path):
        part = TestSet(display_name(path), outputs={"": read_plain(path)})
    elif not (part := _read_structured(path, reading, "output")).outputs:
        # A file in the layout of the test set has the system's text where the references were.
        if len(part.references) != 1:
            raise InputError(path, "holds no system's output.")
        part = replace(part, outputs=part.references)
    require_rows_in_order(part, test_set)
    return aligned(part, test_set).outputs


def _read_structured(path: PathLike, reading: Reading, role: Role | None) -> TestSet:
    # Each reader is imported only when needed, since plain text is the quick, common case.
    suffix = Path(path).suffix.lower()
    if suffix in (*_TABLES, *_RECORDS):
        from transect.corpus.formats import records

        if suffix in _TABLES:
            return records.read_table_test_set(path, reading.columns, reading.languages)
        found = records.read_records(path)
        return records.records_test_set(path, found, reading.columns, reading.languages, role)

    from transect.corpus.formats import nist, tmx, wmt
    from transect.corpus.inline_codes import without_codes
    from transect.corpus.xml import local_name, read_xml

    if suffix in _SGML:
        return nist.read_sgml(path)
    root = read_xml(path)
    kind = local_name(root)
    if kind == "dataset":
        return wmt.read_wmt_xml(root, path, reading.languages[1] if reading.languages else None)
    if kind == "tmx":
        return tmx.read_tmx(root, path, reading.languages, without_codes)
    if kind in ("mteval", *nist.SETS):
        return nist.read_sgml(path)
    raise InputError(path, f"expected WMT's <dataset>, <tmx> or <mteval>, but found <{kind}>.")


def _read_whole(path: PathLike, reading: Reading) -> TestSet:
    if not is_structured(path):
        read_plain(path)  # which names a format that cannot be read
        endings = ", ".join((*_TABLES[:3], *_RECORDS[:1], *_SGML[:1], *_XML))
        cause = f"a test set's name ends in one of {endings}. Give plain text with -s and -r."
        raise InputError(path, cause)
    return _read_structured(path, reading, None)


def _read_source(path: PathLike, reading: Reading) -> TestSet:
    if not is_structured(path):
        return TestSet(display_name(path), sources=read_plain(path))
    part = _read_structured(path, reading, "source")
    if part.sources is None:
        raise InputError(path, "holds no source text.")
    return replace(part, references={}, outputs={})


def _read_references(path: PathLike, reading: Reading) -> TestSet:
    if not is_structured(path):
        return TestSet(display_name(path), references={Path(path).name: read_plain(path)})
    part = _read_structured(path, reading, "reference")
    if not part.references:
        raise InputError(path, "holds no reference translation.")
    return replace(part, outputs={})


def _read_documents(path: PathLike) -> TestSet:
    rows = [line.strip().rpartition("\t") for line in read_segments(path)]
    domains = [domain for domain, _, _ in rows]
    documents = [document for _, _, document in rows]
    return TestSet(
        display_name(path), documents=documents, domains=domains if any(domains) else None
    )


def _merge(whole: TestSet, part: TestSet) -> TestSet:
    require_rows_in_order(part, whole)
    is_labels = not (part.references or part.sources)  # which go line by line
    part = aligned(part, replace(whole, documents=None) if is_labels else whole)
    references = dict(whole.references)
    for name, column in part.references.items():
        references[f"{name} ({len(references) + 1})" if name in references else name] = column
    return replace(
        whole,
        sources=whole.sources or part.sources,
        references=references,
        documents=part.documents or whole.documents,
        domains=part.domains or whole.domains,
        ids=whole.ids or part.ids,
        source_language=whole.source_language or part.source_language,
        target_language=whole.target_language or part.target_language,
        notes=(*whole.notes, *part.notes),
    )
