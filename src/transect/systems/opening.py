"""From what users name to systems. Each kind's libraries are imported only when it is used."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from transect.corpus.formats import Reading, is_structured, read_outputs
from transect.corpus.formats.plain import read_plain
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, display_name
from transect.errors import InputError, TransectError
from transect.systems.local import FunctionSystem, OutputsSystem, PairSystem
from transect.systems.options import SystemOptions
from transect.systems.protocol import System, Translates
from transect.systems.specs import Spec, distinct, name_specs, parse_spec
from transect.systems.translator import Translator

SystemLike = PathLike | Sequence[str] | Callable[[list[str]], Iterable[str]] | Translates
"""A spec, a file, a list of outputs, a function from segments to outputs, or a `System`."""

_SERVICES = ("apy", "libre", "chat")
_PYTHON = "python"


def open_systems(
    systems: Iterable[SystemLike] | Mapping[str, SystemLike],
    options: SystemOptions | None = None,
    *,
    test_set: TestSet | None = None,
    reading: Reading | None = None,
) -> list[System]:
    """The systems, in order and with distinct names. Nothing is translated yet.

    With `test_set`, a file of outputs may be a table or XML, and may hold several systems;
    the languages default to the test set's, and the names avoid those of its own systems.
    """
    options = options or SystemOptions()
    if test_set and not options.languages and test_set.source_language and test_set.target_language:
        options = replace(options, languages=(test_set.source_language, test_set.target_language))
    reading = reading or Reading(languages=options.languages)
    if isinstance(systems, str | os.PathLike):
        systems = [systems]
    values: list[Any] = list(systems.values() if isinstance(systems, Mapping) else systems)
    specs = [_spec_of(value) for value in values]
    if isinstance(systems, Mapping):
        specs = [replace(spec, name=str(name)) for spec, name in zip(specs, systems, strict=True)]
    taken = list(test_set.outputs) if test_set else []
    names = name_specs(specs, taken)
    variables = _key_variables(specs, names, options.key_env)

    opened: list[System] = []
    repeats: Counter[tuple[str, str]] = Counter()
    for value, spec, name in zip(values, specs, names, strict=True):
        if spec.kind == "file":
            others = [*taken, *(other for other in names if other != name)]
            found = _open_file(spec, name, test_set, reading, others)
            taken += [system.name for system in found]
            for each in found:
                each.spec = str(spec)
            opened += found
        elif spec.kind == _PYTHON:
            opened.append(_open_object(value, name, options))
        else:
            system = _open_live(spec, name, options, variables.get(name))
            system.repeat = repeats[spec.kind, spec.target]
            repeats[spec.kind, spec.target] += 1
            system.spec = str(spec) if spec.kind in ("pair", "model") else None
            opened.append(system)
    return opened


def open_with_own(
    systems: Iterable[SystemLike] | Mapping[str, SystemLike],
    options: SystemOptions | None,
    test_set: TestSet,
    reading: Reading | None = None,
) -> list[System]:
    """The systems that were named, then those in the test set's own file."""
    own = [OutputsSystem(*each, description="in the test set") for each in test_set.outputs.items()]
    return [*open_systems(systems, options, test_set=test_set, reading=reading), *own]


def open_for_test_set(
    systems: Iterable[SystemLike] | Mapping[str, SystemLike],
    options: SystemOptions | None,
    test_set: TestSet,
    reading: Reading | None = None,
) -> tuple[TestSet, list[System]]:
    """As `open_with_own`, with the test set that notes what the systems' files lack.

    With no other system, a bilingual file's translation is the system and no longer a reference.
    """
    opened = open_with_own(systems, options, test_set, reading)
    if not opened and (path := test_set.bilingual_file):
        opened = open_systems([Path(path)], options, test_set=test_set, reading=reading)
        references = dict(test_set.references)
        references.pop(path if path in references else Path(path).name, None)
        notes = [note for note in test_set.notes if not note.startswith(f"In {path},")]
        test_set = replace(test_set, references=references, notes=notes)
    if test_set.slots and test_set.slots[0].cue:
        test_set, opened = _with_common_subtitles(test_set, opened, reading or Reading())
    said = [note for system in opened if isinstance(system, OutputsSystem) for note in system.notes]
    return replace(test_set, notes=list(dict.fromkeys([*test_set.notes, *said]))), opened


def _with_common_subtitles(
    test_set: TestSet, systems: list[System], reading: Reading
) -> tuple[TestSet, list[System]]:
    """Translators cut subtitles in their own way, which is no fault of the translation."""
    from transect.corpus.localisation import cue_groups as cues
    from transect.corpus.localisation.reading import is_localisation
    from transect.corpus.localisation.segments import read_catalogue

    specs = {system.name: parse_spec(system.spec) for system in systems if system.spec}
    timed = {n: s for n, s in specs.items() if s.kind == "file" and is_localisation(s.target)}
    groups = cues.cue_groups(test_set, (read_catalogue(s.target, None) for s in timed.values()))
    if len(groups) == len(test_set):
        return test_set, systems
    joined = cues.joined_test_set(test_set, groups)

    def regrouped(system: System) -> System:
        if system.outputs is None:
            return system
        if spec := timed.get(system.name):
            (reopened,) = _open_file(spec, system.name, joined, reading, ())
            reopened.spec = system.spec
            return reopened
        system.check(len(test_set))
        return OutputsSystem(system.name, cues.joined_segments(system.outputs, groups))

    return joined, list(map(regrouped, systems))


def _spec_of(value: SystemLike) -> Spec:
    if isinstance(value, str):
        return parse_spec(value)
    if isinstance(value, os.PathLike):
        return Spec(None, "file", os.fspath(value))
    name = getattr(value, "name", None) or getattr(value, "__name__", "")
    return Spec(None, _PYTHON, name if isinstance(name, str) and name != "<lambda>" else "")


def _open_object(value: Any, name: str, options: SystemOptions) -> System:
    if isinstance(value, Translator):
        from copy import copy

        renamed = copy(value)
        renamed.name = name
        return renamed
    if isinstance(value, Iterable):
        return OutputsSystem(name, value)
    if callable(getattr(value, "prepare", None)) and hasattr(type(value), "rules"):
        return PairSystem(name, options, value)
    function = getattr(value, "translate", value)
    if not callable(function):
        raise TransectError(
            f"system {name} is a {type(value).__name__}. "
            "Give a spec, a list of outputs, or a function from segments to outputs."
        )
    return FunctionSystem(name, options, function)


def _open_file(
    spec: Spec, name: str, test_set: TestSet | None, reading: Reading, taken: Sequence[str]
) -> list[OutputsSystem]:
    path = spec.target
    if test_set is not None:
        found = read_outputs(path, test_set, reading)
    elif is_structured(path):
        raise InputError(path, "outputs must be plain text here, with one line for each segment.")
    else:
        found = TestSet(outputs={"": read_plain(path)})
    columns = found.outputs
    names = [name]
    if len(columns) > 1:
        names = distinct([f"{name}/{part}" if spec.name else part for part in columns], taken)
    description = f"outputs in {Path(display_name(path)).name}"
    return [
        OutputsSystem(name, outputs, display_name(path), description, found.notes)
        for name, outputs in zip(names, columns.values(), strict=True)
    ]


def _open_live(spec: Spec, name: str, options: SystemOptions, variable: str | None) -> Translator:
    if spec.kind == "pair":
        from transect.engine.pairs import load_pair

        engine = load_pair(spec.target, direction=options.direction, sources=options.sources)
        return PairSystem(name, options, engine)
    if spec.kind == "cmd":
        from transect.systems.command import CommandSystem

        return CommandSystem(name, options, spec.target)
    if spec.kind == "model":
        from transect.systems.neural.system import ModelSystem

        return ModelSystem(name, options, spec.target)
    if spec.kind == "chat":
        from transect.systems.services.chat import ChatSystem

        return ChatSystem(name, options, spec.target, variable)
    if spec.kind == "apy":
        from transect.systems.services.apy import ApySystem

        return ApySystem(name, options, spec.target, variable)
    from transect.systems.services.libre import LibreSystem

    return LibreSystem(name, options, spec.target, variable)


def _key_variables(
    specs: Sequence[Spec], names: Sequence[str], key_env: Sequence[str]
) -> dict[str, str]:
    """The variable named for each service. One key never goes to two hosts unasked."""
    if not key_env:
        return {}
    from transect.remote.addresses import parse_address

    services = {name: s for name, s in zip(names, specs, strict=True) if s.kind in _SERVICES}
    variables = {name: variable for name, _, variable in (e.rpartition("=") for e in key_env)}
    shared = variables.pop("", None)
    if variables.keys() - services.keys():
        raise TransectError(
            "`key_env` names a system that is no service. "
            f"The services are: {', '.join(services) or 'none'}."
        )
    if shared is not None:
        rest = [name for name in services if name not in variables]
        hosts = {parse_address(services[name].target).origin for name in rest}
        if len(hosts) > 1 or sum("=" not in entry for entry in key_env) > 1:
            raise TransectError(
                f"`key_env` does not say which of {', '.join(rest)} may get the key.\n"
                'Write it as `key_env="NAME=VARIABLE"`.'
            )
        variables.update(dict.fromkeys(rest, shared))
    return variables
