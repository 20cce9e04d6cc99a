"""The checks as part of an evaluation."""

from dataclasses import dataclass, replace
from pathlib import Path

from transect.errors import TransectError
from transect.method import Context, Measure, Method
from transect.methods.checks.api import check_runs
from transect.methods.checks.encoder import require_encoder
from transect.methods.checks.findings import SystemChecks
from transect.methods.checks.result import Checks
from transect.methods.checks.settings import FindingSettings
from transect.methods.checks.terminology import with_terms_known
from transect.settings import FailIfWorse


@dataclass(frozen=True)
class ChecksStepSettings(FindingSettings):
    fail_if_worse: FailIfWorse = False


def _plan(context: Context, settings: ChecksStepSettings) -> Measure | None:
    if not context.systems:
        return None
    if settings.fail_if_worse and len(context.systems) < 2:
        raise TransectError("`fail_if_worse` needs a baseline and at least one more system.")
    require_encoder(settings)
    context.test_set, settings = with_terms_known(context.test_set, settings)
    return lambda: _run(context, settings)


def _run(context: Context, settings: ChecksStepSettings) -> Checks:
    checks = check_runs(
        context.test_set, context.systems, context.runs, settings, context.recorded_faults
    )
    checks = replace(checks, systems=list(map(_without_folders, checks.systems)))
    context.errors = {system.name: _kinds_by_segment(system) for system in checks.systems}
    if settings.fail_if_worse:
        context.gate_failures += checks.regressions()
    return checks


def _without_folders(system: SystemChecks) -> SystemChecks:
    """A report travels, so it names a file that was given by its whole path by its name alone."""
    paths = {Path(file) for finding in system.findings if (file := finding.file)}
    names = {str(path): path.name for path in paths if path.is_absolute()}
    if not names:
        return system
    findings = [
        replace(f, file=names.get(str(Path(f.file or "")), f.file)) for f in system.findings
    ]
    return replace(system, findings=findings)


def _kinds_by_segment(system: SystemChecks) -> list[tuple[str, ...]]:
    kinds: list[tuple[str, ...]] = [()] * len(system.outputs)
    for error in system.errors:
        if error.kind not in kinds[error.segment - 1]:
            kinds[error.segment - 1] += (error.kind,)
    return kinds


CHECKS = Method("checks", "Checks", ChecksStepSettings, _plan)
