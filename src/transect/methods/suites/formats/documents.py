"""Suites as JSON: Transect's own, and DFKI's `items.json`."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from transect.corpus.jsonfiles import read_json
from transect.corpus.output import write_text
from transect.corpus.text import PathLike, normalise
from transect.errors import InputError
from transect.methods.suites.items import (
    ANY_LANGUAGE,
    Item,
    Phenomenon,
    Sample,
    Suite,
    Target,
    clean,
    one_line,
    parse_phenomenon,
)
from transect.methods.suites.languages import language_key

FORMAT = "transect-suite"
VERSION = 1

_TARGET_KEYS = ("translation", "pass_pattern", "fail_pattern", "passed", "failed")
_ITEM_KEYS = ("id", "phenomenon", "source", "question", "origin", "targets", "extra")
_DFKI_TARGET_KEYS = (
    "reference",
    "positive_regex",
    "negative_regex",
    "positive_tokens",
    "negative_tokens",
)


def read_document(path: PathLike) -> Suite:
    return from_document(read_json(path), path)


def from_document(document: Any, path: PathLike = "") -> Suite:
    if isinstance(document, list):
        document = {"items": document}
    if not isinstance(document, dict) or not isinstance(document.get("items"), list):
        raise InputError(path, 'expected a JSON object with a list of "items".')
    is_ours = document.get("format", FORMAT) == FORMAT
    if is_ours and (version := str(document.get("version", VERSION))) != str(VERSION):
        raise InputError(path, f"this file has format version {version}. Upgrade Transect.")
    items = []
    name = Path(path).stem
    source_language = str(document.get("source_language") or "")
    for number, record in enumerate(document["items"], start=1):
        try:
            if "source_sentence" in _mapping(record, "an item"):
                items.append(_dfki_item(record))
                pair = _text(record, "langpair")
                source_language, name = pair[:2], f"DFKI {pair[:2]}-{pair[2:]}"
            else:
                items.append(_own_item(record))
        except ValueError as error:
            raise InputError(path, f"entry {number} of the items: {error}") from None
    name, description = document.get("name") or name, document.get("description") or ""
    sample = _sample(document.get("sample"), path)
    return Suite(str(name), tuple(items), source_language, str(description), str(path), sample)


def _sample(record: object, path: PathLike) -> Sample | None:
    if record is None:
        return None
    try:
        fields = _mapping(record, "it")
        if fields.get("open_outputs") is None:
            return Sample(_texts(fields, "chosen"))
        outputs = _mapping(fields["open_outputs"], '"open_outputs"')
        return Sample(_texts(fields, "chosen"), {key: _texts(outputs, key) for key in outputs})
    except ValueError as error:
        raise InputError(path, f"the sample: {error}") from None


def write_document(suite: Suite, path: PathLike) -> None:
    write_text(path, json.dumps(to_document(suite), ensure_ascii=False, indent=1) + "\n")


def to_document(suite: Suite) -> dict[str, Any]:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "name": suite.name,
        "description": suite.description,
        "source_language": suite.source_language,
        "items": [_record(item) for item in suite.items],
        "sample": suite.sample and asdict(suite.sample),
    }
    return _filled(document)


def _record(item: Item) -> dict[str, Any]:
    record = {key: getattr(item, key) for key in _ITEM_KEYS}
    targets = {code: _filled(asdict(target)) for code, target in item.targets.items()}
    return _filled({**record, **targets.pop(ANY_LANGUAGE, {}), "targets": targets})


def _filled(record: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value}


def _own_item(record: Mapping[str, Any]) -> Item:
    _require_known(record, (*_ITEM_KEYS, *_TARGET_KEYS))
    targets = {}
    if any(key in record for key in _TARGET_KEYS):
        targets[ANY_LANGUAGE] = _target(record, _TARGET_KEYS)
    for code, fields in _mapping(record.get("targets") or {}, '"targets"').items():
        _require_known(_mapping(fields, f'"{code}"'), _TARGET_KEYS)
        if language_key(code) in targets:
            raise ValueError(f'"{code}" names a language that the item already has.')
        targets[language_key(code)] = _target(fields, _TARGET_KEYS)
    extra = _mapping(record.get("extra") or {}, '"extra"')
    return Item(
        _required(record, "id"),
        _phenomenon(record),
        _required(record, "source"),
        clean(_text(record, "question")),
        clean(_text(record, "origin")),
        targets,
        {key: _text(extra, key) for key in extra},
    )


def _dfki_item(record: Mapping[str, Any]) -> Item:
    return Item(
        _required(record, "id"),
        (_required(record, "category"), _required(record, "phenomenon")),
        _required(record, "source_sentence"),
        origin="DFKI test suite",
        targets={language_key(_text(record, "langpair")[2:]): _target(record, _DFKI_TARGET_KEYS)},
    )


def _target(record: Mapping[str, Any], keys: tuple[str, ...]) -> Target:
    translation, pass_pattern, fail_pattern, passed, failed = keys
    return Target(
        clean(_text(record, translation)),
        _text(record, pass_pattern),
        _text(record, fail_pattern),
        _texts(record, passed),
        _texts(record, failed),
    )


def _phenomenon(record: Mapping[str, Any]) -> Phenomenon:
    if isinstance(record.get("phenomenon"), list | tuple) and record["phenomenon"]:
        return tuple(map(one_line, _texts(record, "phenomenon")))
    return parse_phenomenon(_required(record, "phenomenon"))


def _required(record: Mapping[str, Any], key: str) -> str:
    if not (text := one_line(_text(record, key))):
        raise ValueError(f'"{key}" is missing or empty.')
    return text


def _text(record: Mapping[str, Any], key: str) -> str:
    value = record.get(key)
    is_label = key not in ("source", "translation", "source_sentence", "question")
    if not (isinstance(value, str | None) or (is_label and type(value) is int)):
        raise ValueError(f'"{key}" must be text.')
    return "" if value is None else normalise(str(value))


def _texts(record: Mapping[str, Any], key: str) -> tuple[str, ...]:
    values = record.get(key) or []
    if not isinstance(values, list | tuple) or not all(isinstance(value, str) for value in values):
        raise ValueError(f'"{key}" must be a list of texts.')
    return tuple(map(clean, values))


def _mapping(value: object, name: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a JSON object.")
    return value


def _require_known(record: Mapping[str, Any], keys: tuple[str, ...]) -> None:
    """A misspelt key would silently take a pattern away."""
    for key in record:
        if key not in keys:
            raise ValueError(
                f'unknown key "{key}". The keys are {", ".join(keys)}. '
                'Notes of your own go under an item\'s "extra".'
            )
