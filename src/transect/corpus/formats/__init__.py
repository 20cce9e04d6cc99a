"""Test sets from users' files. A name's ending gives the format; any other is plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from transect.corpus.code_marks import with_codes, without_codes
from transect.corpus.file_options import PerFile, file_options
from transect.corpus.formats.builder import Role
from transect.corpus.formats.plain import read_plain
from transect.corpus.localisation.reading import SUFFIXES, is_localisation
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
    keep_codes: bool = False
    """Keep inline codes as placeholders such as `{x1}`, for the checks. Scores drop them."""


_DEFAULTS = Reading()


def is_structured(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (*_TABLES, *_RECORDS, *_SGML, *_XML, *SUFFIXES)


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
        keyed = [path for path in (testset, source, *references) if path and is_localisation(path)]
        parts = [] if testset is None or testset in keyed else [_read_whole(testset, reading)]
        if keyed:
            parts.append(_read_localisation(testset, source, references, keyed, reading))
        if source is not None and source not in keyed:
            parts.append(_read_source(source, reading))
        parts += [_read_references(path, reading) for path in references if path not in keyed]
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
    return read_outputs(path, test_set, reading).outputs


def read_outputs(path: PathLike, test_set: TestSet, reading: Reading = _DEFAULTS) -> TestSet:
    """As `load_outputs`, with notes on the units that a localisation file lacks."""
    reading = replace(reading, languages=reading.languages or test_set.langs)
    if is_localisation(path):
        from transect.corpus.localisation import segments

        target = reading.languages[1] if reading.languages else test_set.target_language
        catalogue = segments.read_catalogue(path, target)
        if test_set.slots:
            texts, notes = segments.texts_for(test_set, catalogue, reading.keep_codes)
            return TestSet(catalogue.path, outputs={"": texts}, notes=notes)
        own = segments.catalogue_test_set(None, [catalogue], reading.keep_codes)
        texts, notes = segments.texts_for(own, catalogue, reading.keep_codes)
        part = replace(own, outputs={"": texts}, references={}, notes=notes)
    elif not is_structured(path):
        part = TestSet(display_name(path), outputs={"": read_plain(path)})
    elif not (part := _read_structured(path, reading, "output")).outputs:
        # A file in the layout of the test set has the system's text where the references were.
        if len(part.references) != 1:
            raise InputError(path, "holds no system's output.")
        part = replace(part, outputs=part.references)
    require_rows_in_order(part, test_set)
    return aligned(part, test_set)


def _read_localisation(
    testset: PathLike | None,
    source: PathLike | None,
    references: Sequence[PathLike],
    keyed: Sequence[PathLike],
    reading: Reading,
) -> TestSet:
    """Those of the files that are `keyed`, matched with each other."""
    from transect.corpus.localisation.segments import catalogue_test_set, read_catalogue

    source_language, target = reading.languages or (None, None)
    translated = [read_catalogue(path, target) for path in references if path in keyed]
    original = bilingual = None
    if testset is not None and testset in keyed:
        original = bilingual = read_catalogue(testset, target)
        if not bilingual.is_bilingual:
            cause = "holds one language. Give one such file as `source`, and one as `references`."
            raise InputError(testset, cause)
        if any(unit.has_text for unit in bilingual.units):
            translated.append(bilingual)
        original = None if bilingual.has_keys_for_sources and translated else original
    if source is not None and source in keyed:
        original = read_catalogue(source, source_language, is_source=True)
        bilingual = bilingual or (original if original.is_bilingual else None)
    test_set = catalogue_test_set(original, translated, reading.keep_codes)
    if bilingual and any(unit.has_text for unit in bilingual.units):
        return replace(test_set, bilingual_file=bilingual.path)
    return test_set


def _read_structured(path: PathLike, reading: Reading, role: Role | None) -> TestSet:
    # Each reader is imported only when needed, since plain text is the quick, common case.
    suffix = Path(path).suffix.lower()
    if suffix in (*_TABLES, *_RECORDS):
        from transect.corpus.formats import records
        from transect.corpus.rated import read_finished_study
        from transect.corpus.rated.ratings import rated_test_set

        if not reading.columns and (ratings := read_finished_study(path, reading.languages)):
            return rated_test_set(ratings)
        if suffix in _TABLES:
            return records.read_table_test_set(path, reading.columns, reading.languages)
        found = records.read_records(path)
        return records.records_test_set(path, found, reading.columns, reading.languages, role)

    from transect.corpus.formats import nist, tmx, wmt
    from transect.corpus.xml import local_name, read_xml

    if suffix in _SGML:
        return nist.read_sgml(path)
    root = read_xml(path)
    kind = local_name(root)
    if kind == "dataset":
        return wmt.read_wmt_xml(root, path, reading.languages[1] if reading.languages else None)
    if kind == "tmx":
        return tmx.read_tmx(
            root, path, reading.languages, with_codes if reading.keep_codes else without_codes
        )
    if kind in ("mteval", *nist.SETS):
        return nist.read_sgml(path)
    raise InputError(
        path,
        f"expected WMT's <dataset>, <tmx>, <mteval>, <xliff> or <resources>, but found <{kind}>.",
    )


def _read_whole(path: PathLike, reading: Reading) -> TestSet:
    if not is_structured(path):
        read_plain(path)  # which names a format that cannot be read
        endings = ", ".join((*_TABLES[:3], *_RECORDS[:1], *_SGML[:1], *_XML, ".xlf", ".po"))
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
        slots=whole.slots or part.slots,
        terms=whole.terms or part.terms,
        source_language=whole.source_language or part.source_language,
        target_language=whole.target_language or part.target_language,
        notes=(*whole.notes, *part.notes),
    )
