"""`check`: run systems or read their outputs, and find the errors in them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from transect.corpus.formats import Reading, is_structured
from transect.corpus.localisation.reading import is_localisation
from transect.corpus.testset import TestSet
from transect.corpus.text import STANDARD_INPUT
from transect.corpus.values import Columns, Texts, columns_of
from transect.engine.collection import collection_relaxed
from transect.errors import TransectError
from transect.given_test_set import make_test_set
from transect.methods.checks.baseline import Baseline
from transect.methods.checks.encoder import require_encoder
from transect.methods.checks.result import Checks
from transect.methods.checks.running import Translation, check_translations
from transect.methods.checks.settings import CheckSettings, FindingSettings
from transect.methods.checks.terminology import with_terms_known
from transect.screening.faults import KINDS, Fault
from transect.settings import takes_settings
from transect.systems.opening import SystemLike, open_for_test_set
from transect.systems.options import SystemOptions
from transect.systems.protocol import System
from transect.systems.results import SystemRun
from transect.systems.running import run_on_test_set
from transect.systems.specs import parse_spec

_REPORTED_FAILURES = {
    "refused": ("refusal", "The service refused"),
    "cut off": ("omission", "The reply was cut off"),
}


@takes_settings(CheckSettings)
def check(
    outputs: Columns | None = None,
    sources: Texts | TestSet | None = None,
    *,
    systems: Iterable[SystemLike] | Mapping[str, SystemLike] = (),
    references: Columns | None = None,
    langs: str | None = None,
    reading: Reading | None = None,
    options: SystemOptions | None = None,
    **settings: Any,
) -> Checks:
    """Find refusals, omissions, changed numbers, broken placeholders and the like.

    `outputs` is a list of strings, or `{name: outputs}`. `sources` is a list of strings, or a test
    set from `load_test_set`. `systems` are run first, and are given as for `evaluate`. Without
    `langs`, the languages are detected.

    >>> check(["Hallo, {Name}!"], ["Hello, {name}!"]).systems[0].findings[0].kind
    'placeholder'
    """
    chosen = CheckSettings(**settings)
    baseline = Baseline(chosen.baseline, chosen.update_baseline)
    if isinstance(sources, TestSet):
        test_set = make_test_set(sources, None, None, None, langs)
        if references is not None:
            test_set = replace(test_set, references=columns_of(references, "reference", True))
    else:
        test_set = make_test_set(references, sources, None, None, langs)
    if test_set.sources is None:
        raise TransectError("the checks need the source text.")
    if outputs is not None:
        test_set = replace(test_set, outputs={**test_set.outputs, **columns_of(outputs, "system")})
    test_set, opened = open_for_test_set(systems, options, test_set, reading)
    if not opened:
        raise TransectError("there is nothing to check. Give a system, or its outputs.")
    require_encoder(chosen)
    test_set, chosen = with_terms_known(test_set, chosen)
    runs = run_on_test_set(opened, test_set, None)
    return baseline.apply(check_runs(test_set, opened, runs, chosen))


@collection_relaxed()
def check_runs(
    test_set: TestSet,
    systems: Sequence[System],
    runs: Sequence[SystemRun],
    settings: FindingSettings,
    recorded_faults: Mapping[str, Sequence[Sequence[Any]]] | None = None,
) -> Checks:
    """Check systems that have been run. What a service said of its own replies is a finding too."""
    translations = [translation_of(test_set, *each) for each in zip(systems, runs, strict=True)]
    known = {name: [Fault(*f) for f in own] for name, own in (recorded_faults or {}).items()}
    translations = [replace(t, faults=[*t.faults, *known.get(t.name, ())]) for t in translations]
    checks = check_translations(test_set, translations, settings)
    unanswered = [
        f"{system.name}: {len(test_set) - system.checked:,} failed requests were not checked."
        for system in checks.systems
        if system.checked < len(test_set)
    ]
    return replace(checks, notes=[*test_set.notes, *checks.notes, *unanswered])


def translation_of(test_set: TestSet, system: System, run: SystemRun) -> Translation:
    faults = []
    for failure in run.failures:
        if failure.kind in _REPORTED_FAILURES:
            kind, opening = _REPORTED_FAILURES[failure.kind]
            message = f"{opening}: {' '.join(failure.detail.split()).rstrip('.')}."
            faults.append(Fault(failure.segment, kind, "error", message, explains=KINDS))
    file = _file_of(system)
    has_lines = file is not None and not is_structured(file)
    lines: Sequence[int | None] | None = range(1, len(run.outputs) + 1) if has_lines else None
    if not test_set.slots:
        return Translation(run.name, run.received, file, lines, faults=faults)
    plural_forms = [at for at, slot in enumerate(test_set.slots) if slot.form]
    if file and is_localisation(file):
        from transect.methods.checks.catalogues import faults_beside_text

        faults, lines = faults_beside_text(test_set, file)
    return Translation(run.name, run.received, file, lines, plural_forms, faults)


def _file_of(system: System) -> str | None:
    spec = parse_spec(system.spec) if system.spec else None
    return spec.target if spec and spec.kind == "file" and spec.target != STANDARD_INPUT else None
