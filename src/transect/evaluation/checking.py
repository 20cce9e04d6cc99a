"""The checks on files and systems as a command line names them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from transect.corpus.formats import is_structured
from transect.corpus.formats.plain import read_plain
from transect.corpus.localisation.reading import is_localisation
from transect.errors import InputError
from transect.evaluation.inputs import SystemChoice, TestFiles
from transect.methods.checks.result import Checks
from transect.methods.checks.settings import CheckSettings
from transect.systems.specs import parse_spec


def check_named_files(
    paths: Sequence[str],
    files: TestFiles,
    systems: SystemChoice,
    source_language: str | None,
    settings: CheckSettings,
) -> Checks:
    """Localisation files are checked unit by unit, and anything else as a test set's outputs."""
    specs = list(map(parse_spec, systems.specs))
    source = files.source or files.testset
    checked = [*paths, *(spec.target for spec in specs)]
    if source and (not checked or (files.source and files.testset)):  # a bilingual file
        checked, source = [*checked, files.testset or source], files.testset and files.source
    named = [*checked, *filter(None, [source]), *files.reference]
    if checked and all(spec.kind == "file" for spec in specs) and all(map(_is_keyed, named)):
        from transect.methods.checks.files import check_files

        names = {spec.name: spec.target for spec in specs if spec.name}
        return check_files(
            {**{path: path for path in checked if path not in names.values()}, **names}
            if names
            else checked,
            source=source,
            references=files.reference,
            langs=files.langs,
            source_language=source_language,
            **vars(settings),
        )
    return _check_test_set(paths, files, systems, settings)


def _is_keyed(path: str) -> bool:
    return Path(path).is_dir() or is_localisation(path)


def _check_test_set(
    paths: Sequence[str], files: TestFiles, systems: SystemChoice, settings: CheckSettings
) -> Checks:
    from transect.methods.checks.api import check

    reading = replace(files.reading, keep_codes=True)
    if paths and not (files.source or files.testset):
        if plain := next((path for path in paths if not is_structured(path)), None):
            read_plain(plain)  # which names a format that cannot be read
            raise InputError(plain, "is plain text, so the checks need its `source`.")
        files, paths = replace(files, testset=paths[0]), paths if len(paths) > 1 else ()
    test_set = files.load(reading)
    if files.testset and not (test_set.outputs or systems.specs or files.reference):
        # A table or a translation memory with one translation: that is what is to be checked.
        outputs = {} if paths else {Path(files.testset).stem: test_set.first_references()}
        if len(test_set.references) == 1 and (not paths or files.testset in paths):
            test_set = replace(test_set, outputs=outputs, references={})
    return check(
        sources=test_set,
        systems=[*paths, *systems.specs],
        options=systems.options,
        reading=reading,
        **vars(settings),
    )
