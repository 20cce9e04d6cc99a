"""`check_files`: localisation files, or whole folders of them."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.formats.varieties import matching_groups
from transect.corpus.language_tags import matching_codes
from transect.corpus.localisation.layouts import Project, find_translations, with_language
from transect.corpus.localisation.pairing import pair_units
from transect.corpus.localisation.reading import is_localisation, read_catalogues
from transect.corpus.localisation.segments import read_catalogue
from transect.corpus.localisation.units import Catalogue
from transect.corpus.text import PathLike
from transect.engine.collection import collection_relaxed
from transect.errors import InputError, TransectError
from transect.language.codes import language_name, parse_langs
from transect.methods.checks.baseline import Baseline
from transect.methods.checks.catalogues import check_catalogue
from transect.methods.checks.result import Checks
from transect.methods.checks.settings import CheckSettings
from transect.parallel import parallel_map
from transect.settings import takes_settings

Job = tuple[str, Catalogue, Catalogue | None]


@takes_settings(CheckSettings)
@applies_file_options
@collection_relaxed()
def check_files(
    paths: PathLike | Sequence[PathLike] | Mapping[str, PathLike],
    *,
    source: PathLike | None = None,
    references: Sequence[PathLike] = (),
    langs: str | None = None,
    source_language: str | None = None,
    encoding: PerFile = None,
    **settings: Any,
) -> Checks:
    """Check localisation files and subtitles, or every translation in a folder.

    Each file's source is found by the usual layouts, unless `source` names it. `source_language`
    is for a project that is not written in English. `langs` keeps to one target language, or gives
    that of a lone file. `paths` may be `{name: path}`.
    """
    chosen = CheckSettings(**settings)
    baseline = Baseline(chosen.baseline, chosen.update_baseline)
    languages = parse_langs(langs) if langs else None
    source_language = source_language or (languages[0] if languages else None)
    names = (
        {os.fspath(Path(p)): name for name, p in paths.items()}
        if isinstance(paths, Mapping)
        else {}
    )
    listed: list[PathLike] = (
        [paths] if isinstance(paths, str | os.PathLike) else [*(names or paths)]
    )
    project = _project(listed, source, source_language)
    found = _in_languages(project.translations, languages, listed)
    if not found:
        cause = f"found no translation in {', '.join(map(str, listed))}."
        raise TransectError("\n".join([cause, *project.notes]))
    models = [read_catalogue(path, languages and languages[1]) for path in references]
    jobs = [(names.get(each.path, name), each, its) for name, each, its in _named(found)]
    termless = _without_terms(chosen.glossary, found)
    work = partial(_check, models, termless, chosen if len(jobs) == 1 else replace(chosen, jobs=1))
    parts = list(parallel_map(work, jobs, chosen.jobs if len(jobs) > 1 else 1))
    notes = [*project.notes, *_notes(parts)]
    notes += [f"The glossary has no terms in {', '.join(termless)}."] if termless else []
    return baseline.apply(replace(Checks.joined(parts), notes=notes))


def _without_terms(
    glossary: PathLike | None, found: Sequence[tuple[Catalogue, Catalogue | None]]
) -> list[str]:
    """Those of several languages that the glossary does not cover."""
    languages = sorted({each.language for each, _ in found if each.language})
    if glossary is None or len(languages) < 2:
        return []
    from transect.corpus.glossaries import glossary_languages, read_glossary

    if covered := glossary_languages(glossary):
        return [language for language in languages if not matching_codes(language, covered)]
    if not all(term.verbatim for term in read_glossary(glossary, (None, None))):
        cause = (
            "does not say which language it is for. Head its columns with codes, or give `langs`."
        )
        raise InputError(glossary, cause)
    return []


def _notes(parts: Sequence[Checks]) -> list[str]:
    """Notes that differ only in their language become one."""
    languages: dict[tuple[str, str], dict[str, None]] = {}
    for part in parts:
        code = part.systems[0].target_language
        for note in part.notes:
            before, name, after = note.rpartition(language_name(code)) if code else ("", "", note)
            languages.setdefault((before, after), {})[name] = None
    return [f"{before}{', '.join(names)}{after}" for (before, after), names in languages.items()]


def _project(paths: Sequence[PathLike], source: PathLike | None, language: str | None) -> Project:
    for path in paths:
        if not Path(path).exists():
            raise InputError(path, "there is no such file or folder.")
        if not Path(path).is_dir() and not is_localisation(path):
            raise InputError(
                path, "is no localisation file. Check it by itself, with its `source`."
            )
    if source is None:
        return find_translations(paths, language)
    original = read_catalogue(source, language, is_source=True, whole=False)
    project = find_translations([path for path in paths if Path(path).is_dir()], original.language)
    catalogues = [each for each, _ in project.translations if not Path(each.path).samefile(source)]
    for path in (Path(path) for path in paths if not Path(path).is_dir()):
        catalogues += map(with_language, read_catalogues(path))
    return Project([(catalogue, original) for catalogue in catalogues])


def _in_languages(
    found: Sequence[tuple[Catalogue, Catalogue | None]],
    languages: tuple[str, str] | None,
    paths: Sequence[PathLike],
) -> list[tuple[Catalogue, Catalogue | None]]:
    if languages is None:
        return list(found)
    source, target = languages
    tags = dict.fromkeys(each.language for each, _ in found if each.language)
    if len(tags) > 1 or (tags and any(Path(path).is_dir() for path in paths)):
        wanted = matching_groups(target, tags, paths[0])[0]
        found = [(each, its) for each, its in found if each.language in (None, *wanted)]
    return [
        (
            replace(each, language=target, source_language=source),
            its and replace(its, language=source, source_language=source),
        )
        for each, its in found
    ]


def _named(found: Sequence[tuple[Catalogue, Catalogue | None]]) -> list[Job]:
    """By its language, or else by its file where a language has several."""
    files = Counter(each.language for each, _ in found)
    languages = Counter(each.path for each, _ in found)

    def name(each: Catalogue) -> str:
        if each.language and files[each.language] == 1:
            return each.language
        return f"{each.path} ({each.language})" if languages[each.path] > 1 else each.path

    return sorted(
        ((name(each), each, its) for each, its in found), key=lambda job: job[1].language or ""
    )


def _check(
    references: Sequence[Catalogue], termless: Sequence[str], settings: CheckSettings, job: Job
) -> Checks:
    name, catalogue, source = job
    if catalogue.language in termless:
        settings = replace(settings, glossary=None)
    return check_catalogue(name, pair_units(catalogue, source), references, settings)
