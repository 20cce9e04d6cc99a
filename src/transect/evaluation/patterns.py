"""Paths such as `outputs/{system}/{langs}.txt`, which stand for many test sets and systems."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transect.errors import TransectError
from transect.language.codes import parse_langs
from transect.systems.specs import parse_spec

_PLACEHOLDER = re.compile(r"\{(system|testset|langs|source|target)\}")
_TAG = r"\w+(?:-[A-Z]\w+|-\d+)*"
_MATCHES = {"system": r"[^/]+", "testset": r"[^/]+", "source": _TAG}
# After `{system}-` or `{system}_`, a pair's shape must show where the name ends.
_CODE = r"[a-z]{2,3}(?:[_-][A-Z]\w+|-\d+)*"
_AFTER_A_NAME = {"langs": f"{_CODE}-{_CODE}", "source": _CODE, "target": _CODE}
# These name no file, and a prompt has placeholders of its own.
_NO_PATTERNS = ("prompt", "out", "history", "markdown")

Values = Mapping[str, str]


@dataclass
class Expansion:
    test_sets: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The settings of each, by name."""
    absent: dict[str, list[str]] = field(default_factory=dict)
    """By test set: the systems that have outputs only for others."""
    passed_over: list[str] = field(default_factory=list)
    """Files that fit a pattern, but whose names hold no languages."""


def expand(defined: Mapping[str, Mapping[str, Any]]) -> Expansion:
    """Each definition of a test set gives one for every pair of languages that it stands for."""
    found = Expansion()
    for name, settings in defined.items():
        given = {"testset": name} if name else {}
        combinations = list(_combinations(settings, given, found.passed_over))
        own = {}
        for values in combinations:
            is_varied = len(combinations) > 1 or _uses_languages(settings)
            parts = values.get("testset"), values.get("langs") if is_varied else None
            own[".".join(filter(None, parts))] = _filled(settings, values)
        found.test_sets |= own
        names = {key: _found_names(each.get("system", ())) for key, each in own.items()}
        everywhere = dict.fromkeys(system for each in names.values() for system in each)
        found.absent |= {key: [s for s in everywhere if s not in names[key]] for key in own}
    return found


def _combinations(
    settings: Mapping[str, Any], given: Values, passed_over: list[str]
) -> Iterator[Values]:
    """The languages that `langs` lists, or else those of the outputs, or else of the references."""
    langs = settings.get("langs") or ""
    listed = [] if _PLACEHOLDER.search(langs) else langs.replace(",", " ").split()
    files = [_path(spec) for spec in settings.get("system", ())]
    others = [*settings.get("reference", ()), settings.get("testset"), settings.get("source")]
    for start in [{**given, **_languages(each)} for each in listed] or [dict(given)]:
        patterns = next(filter(None, (_open(each, start) for each in (files, others))), None)
        if patterns is None:
            yield start
            continue
        seen: list[Values] = []
        for path, values in (match for pattern in patterns for match in _matches(pattern)):
            values = {**start, **{key: text for key, text in values.items() if key != "system"}}
            try:
                values |= _languages_among(values, langs)
            except TransectError:
                passed_over.append(path)
                continue
            if values not in seen:
                seen.append(values)
        if not seen:
            near = f" {passed_over[0]} names no languages, as en-de would." if passed_over else ""
            raise TransectError(f"no file fits {patterns[0]}.{near}")
        yield from sorted(seen, key=lambda each: (each.get("testset", ""), each.get("langs", "")))


def _open(paths: Sequence[Any], values: Values) -> list[str]:
    """Those that still stand for several test sets once the values are put in."""
    filled = (_fill(path, values) for path in paths if isinstance(path, str))
    return [path for path in filled if set(_PLACEHOLDER.findall(path)) - {"system"}]


def _languages_among(values: Values, langs: str) -> Values:
    pair = values.get("langs") or _fill(langs or "{source}-{target}", values)
    return {} if _PLACEHOLDER.search(pair) and "target" not in values else _languages(pair, values)


def _languages(pair: str, values: Values | None = None) -> dict[str, str]:
    if values and _PLACEHOLDER.search(pair):  # the source is not named: the target names the set
        parse_langs(f"en-{values['target']}")
        return {"testset": ".".join(filter(None, (values.get("testset"), values["target"])))}
    source, target = parse_langs(pair)
    return {"langs": pair, "source": source, "target": target}


def _uses_languages(settings: Mapping[str, Any]) -> bool:
    return any(re.search(r"\{(langs|source|target)\}", str(v)) for _, v in _patterned(settings))


def _patterned(settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((key, value) for key, value in settings.items() if key not in _NO_PATTERNS)


def _filled(settings: Mapping[str, Any], values: Values) -> dict[str, Any]:
    filled = {**settings, **{key: _fill(value, values) for key, value in _patterned(settings)}}
    if "langs" in values:
        filled["langs"] = values["langs"]
    if "system" in filled:
        texts = [filled.get(key) for key in ("source", "testset", "documents", "domains")]
        inputs = {Path(path).resolve() for path in (*texts, *filled.get("reference", ())) if path}
        systems = [system for spec in filled["system"] for system in _systems(spec, inputs)]
        first = f"{settings.get('baseline_system') or 'baseline'}="
        is_chosen = settings.get("baseline_system") or len(systems) != len(filled["system"])
        filled["system"] = sorted(systems, key=lambda s: not (is_chosen and s.startswith(first)))
    return filled


def _systems(spec: str, inputs: set[Path]) -> list[str]:
    """A reference that lies among the outputs is no system."""
    if "{system}" not in spec:
        return [spec]
    found = (each for each in _matches(_path(spec)) if Path(each[0]).resolve() not in inputs)
    return [f"{values['system'].replace('=', '-')}={path}" for path, values in found]


def _found_names(specs: Sequence[str]) -> list[str]:
    return [name for spec in specs if (name := parse_spec(spec).name)]


def _path(spec: str) -> str | None:
    parsed = parse_spec(spec)
    return parsed.target if parsed.kind == "file" else None


def _matches(pattern: str | None) -> Iterator[tuple[str, Values]]:
    """The files that fit, in order of name, each with what its placeholders stand for."""
    pieces = _PLACEHOLDER.split(pattern or "")
    wildcards, expression = "*".join(map(glob.escape, pieces[::2])), re.escape(pieces[0])
    for name, after in zip(pieces[1::2], pieces[2::2], strict=True):
        is_repeat = f"(?P<{name}>" in expression
        follows_name = re.search(r"\[\^/\]\+\)(\\-|_)$", expression)
        shape = (follows_name and _AFTER_A_NAME.get(name)) or _MATCHES.get(name, r"[\w-]+")
        expression += f"(?P={name})" if is_repeat else f"(?P<{name}>{shape})"
        expression += re.escape(after)
    for path in sorted(glob.glob(wildcards), key=_natural_order):  # noqa: PTH207
        if match := re.fullmatch(expression, path):
            yield path, match.groupdict()


def _natural_order(path: str) -> list[tuple[int, str]]:
    """`v9` comes before `v10`."""
    return [(int(number or 0), text) for number, text in re.findall(r"(\d*)(\D*)", path)]


def _fill(value: Any, values: Values) -> Any:
    if isinstance(value, str):
        return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), value)
    if isinstance(value, Mapping):
        return {key: _fill(item, values) for key, item in value.items()}
    return [_fill(item, values) for item in value] if isinstance(value, list | tuple) else value
