"""Finding a project's source files and their translations, by the usual layouts."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from glob import escape, glob
from pathlib import Path

from transect.corpus.formats.plain import UNREAD_LOCALISATION
from transect.corpus.language_tags import matching_codes, parse_tag
from transect.corpus.localisation.locales import places_of_language
from transect.corpus.localisation.reading import (
    BILINGUAL_SUFFIXES,
    SUFFIXES,
    is_localisation,
    read_catalogues,
)
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Text
from transect.corpus.text import PathLike
from transect.errors import InputError

_NOT_SOURCES = re.compile(
    r"\..*|node_modules|bower_components|Pods|build|venv|site-packages|.*\.(xc)?framework"
)
_NAMED_IN_NOTES = 3

Family = dict[Path, str | None]
"""Files that translate each other, each with the language in its path."""


@dataclass
class Project:
    translations: list[tuple[Catalogue, Catalogue | None]] = field(default_factory=list)
    """Each with its source file, if it needs one and has one."""
    notes: list[str] = field(default_factory=list)


def find_translations(paths: Sequence[PathLike], source_language: str | None = None) -> Project:
    """Every translation in the folders, and those that the files are or are the source of."""
    project = Project()
    named = [Path(path) for path in paths if not Path(path).is_dir()]
    found = [file for path in paths if Path(path).is_dir() for file in _files_in(Path(path))]
    wanted = {_absolute(file): file for file in (*found, *named)}
    explicit = set(map(_absolute, named))
    patterns = {pattern for file in wanted for pattern, _ in places_of_language(file)}
    # A source may lie outside what was named, as `values` does beside `values-de`.
    near = {Path(file) for each in patterns if _may_reach_out(each, paths) for file in _glob(each)}
    unread: list[Path] = []
    for family in _families({*wanted, *near}):
        if not (chosen := family.keys() & wanted.keys()):
            continue
        first = next(iter(family))
        is_laid_out = len(family) > 1 or family[first] is not None
        if first.suffix.lower() in UNREAD_LOCALISATION and not chosen & explicit:
            unread += sorted(wanted[file] for file in chosen) if is_laid_out else []
        elif chosen & explicit or is_laid_out or first.suffix.lower() in BILINGUAL_SUFFIXES:
            shown = {file: wanted.get(file) or _shown(file) for file in family}
            _add_family(project, family, shown, chosen, chosen & explicit, source_language)
    if unread:
        examples = ", ".join(map(str, unread[:_NAMED_IN_NOTES]))
        project.notes.append(
            f"Not checked, since Transect does not read their format: {examples}"
            f"{', …' if len(unread) > _NAMED_IN_NOTES else ''} ({len(unread):,} in all)."
        )
    return project


def with_language(catalogue: Catalogue) -> Catalogue:
    """With the language in its path, unless the file names one."""
    languages = (language for _, language in places_of_language(_absolute(Path(catalogue.path))))
    return replace(catalogue, language=catalogue.language or next(languages, None))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (links are not followed)


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if not _NOT_SOURCES.fullmatch(f))
        for file in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if file.suffix.lower() in (*SUFFIXES, *UNREAD_LOCALISATION) and file.is_file():
                yield file


def _may_reach_out(pattern: str, paths: Sequence[PathLike]) -> bool:
    fixed = Path(pattern.partition("{}")[0].rpartition("/")[0])
    return not any(fixed.is_relative_to(_absolute(Path(path))) for path in paths)


def _glob(pattern: str) -> list[str]:
    return glob(escape(pattern).replace("{}", "*"))  # noqa: PTH207 (the pattern is absolute)


def _families(files: Iterable[Path]) -> list[Family]:
    """Of the ways to read `de/id.json`, the right one has the most languages beside it."""
    readings = {file: list(places_of_language(file)) for file in sorted(files)}
    languages: defaultdict[str, set[str | None]] = defaultdict(set)
    for ways in readings.values():
        for pattern, language in ways:
            languages[pattern].add(language)
    families: defaultdict[str, Family] = defaultdict(dict)
    for file, ways in readings.items():
        pattern, language = max(ways or [(str(file), None)], key=lambda w: len(languages[w[0]]))
        families[pattern][file] = language
    return list(families.values())


def _add_family(
    project: Project,
    family: Family,
    shown: dict[Path, Path],
    chosen: set[Path],
    explicit: set[Path],
    source_language: str | None,
) -> None:
    def read(file: Path) -> list[Catalogue]:
        if file not in known:
            is_catalogue = file in explicit or is_localisation(shown[file])
            catalogues = read_catalogues(shown[file]) if is_catalogue else []
            known[file] = [_in_language(each, family[file], len(catalogues)) for each in catalogues]
        return known[file]

    known: dict[Path, list[Catalogue]] = {}
    own = [catalogue for file in family if file in chosen for catalogue in read(file)]
    needy = [each for each in own if not each.is_bilingual or each.has_keys_for_sources]
    source = None
    if needy:
        wanted = source_language or needy[0].source_language
        likely = _source_files(family, wanted) or list(family)
        candidates = [each for file in likely for each in read(file) if _has_text(each)]
        source = _source_among(project, candidates, family, wanted)
    if source is not None and all(each is source for each in own) and not source.is_bilingual:
        # What changes with a source is whether its translations still fit it.
        own = [catalogue for file in family for catalogue in read(file)]
    for catalogue in own:
        is_named = _absolute(Path(catalogue.path)) in explicit
        if catalogue.is_bilingual and not catalogue.has_keys_for_sources:
            if is_named or not _is_template(catalogue, source_language):
                project.translations.append((catalogue, None))
        elif source is None and not catalogue.is_bilingual and _has_sentences_for_keys(catalogue):
            project.translations.append((_with_keys_as_sources(catalogue), None))
        elif catalogue is not source and (catalogue.units or source):
            # By itself, `es/package.json` is no Spanish.
            is_data = Path(catalogue.path).suffix.lower() in (".json", ".yml", ".yaml")
            if source or is_named or len(family) > 1 or not is_data:
                project.translations.append((catalogue, source))
        elif is_named and len(own) == 1:
            project.translations.append((catalogue, None))


def _in_language(catalogue: Catalogue, in_path: str | None, languages: int) -> Catalogue:
    """Programs choose a file by its path, so that counts for more than a stale header."""
    if in_path is None or languages > 1:
        return catalogue
    declared = catalogue.language
    if declared and catalogue.is_bilingual and not re.search(r"\.pot?$", catalogue.path):
        return catalogue
    return replace(catalogue, language=in_path)


def _has_text(catalogue: Catalogue) -> bool:
    return any(unit.has_text for unit in catalogue.units)


def _source_files(family: Family, wanted: str | None) -> list[Path]:
    """A base file has no language in its path. Without one, English is the usual source."""
    base = [file for file, language in family.items() if language is None]
    groups = matching_codes(wanted or "en", set(filter(None, family.values())))
    spoken = [file for group in groups for file, language in family.items() if language in group]
    spoken.sort(key=lambda file: (family[file] not in groups[0], family[file] != "en-US"))
    return [*spoken, *base] if wanted else [*base, *spoken]


def _source_among(
    project: Project, candidates: list[Catalogue], family: Family, wanted: str | None
) -> Catalogue | None:
    for each in candidates:
        if each.language is None or matching_codes(wanted or "en", [each.language]):
            return each
    if len(family) == 1 and len(candidates) <= 1:
        return None
    if base := [each for each in candidates if family.get(_absolute(Path(each.path))) is None]:
        return base[0]
    if not candidates or candidates[0].is_bilingual or _has_sentences_for_keys(candidates[0]):
        return None
    if wanted:
        raise InputError(candidates[0].path, f"no file beside it is in {wanted}, the source.")
    # Translations lag behind their source.
    *others, fullest = sorted(candidates, key=lambda each: len(each.units))
    is_clear = all(len(other.units) < len(fullest.units) for other in others)
    taken = (
        "it has the most units, and was taken as the source" if is_clear else "none is the source"
    )
    project.notes.append(
        f"No file beside {fullest.path} is English, so {taken}. `source_language` names another."
    )
    return fullest if is_clear else None


def _has_sentences_for_keys(catalogue: Catalogue) -> bool:
    """As Laravel's JSON and many .strings files have, with no file for the source language."""
    return sum(" " in unit.key for unit in catalogue.units) > len(catalogue.units) / 2


def _with_keys_as_sources(catalogue: Catalogue) -> Catalogue:
    units = [
        replace(unit, sources={ONLY_FORM: Text(unit.key, unit.line)}) for unit in catalogue.units
    ]
    return replace(catalogue, units=units, is_bilingual=True)


def _is_template(catalogue: Catalogue, source_language: str | None) -> bool:
    """A POT file, or the source language's own catalogue, which nobody is to translate."""
    source = catalogue.source_language or source_language or "en"
    if catalogue.language is None:
        return not _has_text(catalogue)
    own, original = parse_tag(catalogue.language), parse_tag(source)
    return own == original or (own.language == original.language and not _has_text(catalogue))
