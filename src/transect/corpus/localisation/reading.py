"""Which files are localisation files, and the reader for each."""

import re
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Unit
from transect.corpus.text import PathLike, display_name, open_binary
from transect.errors import InputError

# Each ending's module and function, which are imported only when such a file is read.
_READERS = {
    **dict.fromkeys((".po", ".pot"), ("gettext_po", "read_po")),
    **dict.fromkeys((".json", ".arb"), ("nested", "read_json_messages")),
    **dict.fromkeys((".yml", ".yaml"), ("nested", "read_yaml_messages")),
    **dict.fromkeys((".srt", ".vtt"), ("subtitles", "read_subtitles")),
    ".strings": ("apple", "read_strings"),
    ".xcstrings": ("apple", "read_xcstrings"),
    ".properties": ("properties", "read_properties"),
}
_XLIFF = (".xlf", ".xliff", ".xlf2", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
BILINGUAL_SUFFIXES = (*_XLIFF, ".po", ".pot", ".xcstrings")
SUFFIXES = (*_READERS, *_XLIFF, ".xml")

_XML_ROOT = re.compile(rb"<(?:\w+:)?(?:resources|xliff)[\s/>]")
_BYTES_BEFORE_ROOT = 8192
_KEY = re.compile(r"[A-Za-z_][\w-]*(?:(?:[.:/]|::)[\w-]+)+|[A-Za-z][A-Za-z0-9]*(?:_[\w-]+)+")
_CAMEL_CASE = re.compile(r"[a-z]+(?:[A-Z][a-z0-9]*)+|[a-z0-9]+(?:-[a-z0-9]+){2,}")


def is_localisation(path: PathLike) -> bool:
    """JSON and XML may also be test sets, so their content decides."""
    suffix = Path(path).suffix.lower()
    if suffix == ".json":
        from transect.corpus.formats.records import holds_records

        return not holds_records(path)
    if suffix == ".xml":
        with open_binary(path) as stream:
            return bool(_XML_ROOT.search(stream.read(_BYTES_BEFORE_ROOT).replace(b"\0", b"")))
    return suffix in SUFFIXES


def read_catalogues(path: PathLike) -> list[Catalogue]:
    """A catalogue for each language in a file. Most files have one."""
    name = display_name(path)
    if reader := _READERS.get(Path(path).suffix.lower()):
        module = import_module(f"{__package__}.{reader[0]}")
        read: Callable[[str], list[Catalogue]] = getattr(module, reader[1])
        return list(map(_without_keys_as_sources, read(name)))

    from transect.corpus.localisation.android import read_android
    from transect.corpus.localisation.xliff import read_xliff
    from transect.corpus.xml import local_name, read_xml

    root = read_xml(path, keep_comments=Path(path).suffix.lower() == ".xml")
    if local_name(root) == "resources":
        return read_android(root, name)
    if local_name(root) != "xliff":
        raise InputError(path, f"expected <xliff>, but found <{local_name(root)}>.")
    catalogues = read_xliff(root, name) or [Catalogue(name, [], is_bilingual=True)]
    return list(map(_without_keys_as_sources, catalogues))


def _without_keys_as_sources(catalogue: Catalogue) -> Catalogue:
    """A source such as `action.save` is a key, by which the real source text is found elsewhere."""
    if not catalogue.is_bilingual:
        return catalogue
    sources = [_first_source(unit) for unit in catalogue.units]
    keys = sum(bool(_KEY.fullmatch(text) or _CAMEL_CASE.fullmatch(text)) for text in sources)
    if keys > len(sources) / 2:
        units = [
            replace(unit, key=text or unit.key, sources={})
            for unit, text in zip(catalogue.units, sources, strict=True)
        ]
        return replace(catalogue, units=units, has_keys_for_sources=True)
    for unit, text in zip(catalogue.units, sources, strict=True):
        translation = unit.texts.get(ONLY_FORM)
        # A file name or an address looks the same, but is kept in the translation.
        is_kept = translation is not None and text in translation.marked
        if _KEY.fullmatch(text) and re.search(r"\w\w[._]\w\w", text) and not is_kept:
            unit.sources = {}
    return catalogue


def _first_source(unit: Unit) -> str:
    return next((text.marked for text in unit.sources.values()), "")
