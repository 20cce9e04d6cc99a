"""Messages under nested keys: JSON as i18next and others write it, ARB, and Rails's YAML."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from transect.corpus.icu import PLURAL_CATEGORIES
from transect.corpus.localisation.locales import language_in
from transect.corpus.localisation.trees import Located, json_tree, yaml_tree
from transect.corpus.localisation.units import (
    ONLY_FORM,
    Catalogue,
    Form,
    Limit,
    Text,
    Unit,
    limit_in,
    plural_form,
)
from transect.corpus.text import read_text
from transect.errors import InputError

# Browser extensions, FormatJS and Transifex keep a description beside each message.
_MESSAGE_KEYS = ("message", "defaultMessage", "string", "messageformat")
_LIMIT_KEYS = ("maxLength", "x-max-length", "x-maxLength", "character_limit")
_BESIDE_MESSAGES = {"description", "placeholders", "context", "developer_comment", *_LIMIT_KEYS}
_SUFFIX = re.compile(rf"(.+)_({'|'.join(PLURAL_CATEGORIES)}|plural|[0-5])")


def read_json_messages(path: str) -> list[Catalogue]:
    tree = json_tree(read_text(path), path)
    if not isinstance(tree, dict):
        raise InputError(path, "expected an object with a text under each key.")
    language = tree.get("@@locale")
    if tree.keys() == {"locale", "translations"} and isinstance(
        tree["translations"], dict
    ):  # Angular
        language, tree = tree["locale"], tree["translations"]
    catalogues = _by_language(tree, path, language if isinstance(language, str) else None)
    for catalogue in catalogues:
        catalogue.has_plural_fallback = path.lower().endswith(".arb")
    return catalogues


def read_yaml_messages(path: str) -> list[Catalogue]:
    tree = yaml_tree(read_text(path), path) or {}
    if not isinstance(tree, dict):
        raise InputError(path, "expected keys with a text under each.")
    return _by_language(tree, path, None)


def _by_language(tree: Mapping[str, Any], path: str, language: str | None) -> list[Catalogue]:
    """Rails, and some others, put everything under the language's code."""
    roots = {key: each for key, each in tree.items() if isinstance(each, dict | None)}
    if tree and len(roots) == len(tree) and all(map(language_in, roots)):
        return [
            Catalogue(path, list(_units(each or {}, "")), language_in(key))
            for key, each in roots.items()
        ]
    return [Catalogue(path, _described_units(tree) or list(_units(tree, "")), language)]


def _units(tree: Mapping[str, Any], prefix: str) -> Iterator[Unit]:
    plurals = _suffixed_plurals(tree, prefix)
    for name, value in tree.items():
        key = f"{prefix}{name}"
        if name.startswith("@") or name == "$schema":  # ARB's and MediaWiki's metadata
            continue
        if name in plurals:
            if unit := plurals[name]:
                yield unit
        elif isinstance(value, Located):
            text = Text(value, value.line)
            yield Unit(key, value.line, {ONLY_FORM: text}, limit=_limit(tree.get(f"@{name}")))
        elif isinstance(value, list):
            yield from _units({str(index): each for index, each in enumerate(value)}, f"{key}.")
        elif isinstance(value, dict):
            yield from _units_of_object(value, key)


def _units_of_object(value: Mapping[str, Any], key: str) -> Iterator[Unit]:
    texts = {name: each for name, each in value.items() if isinstance(each, Located)}
    if texts and all(name in PLURAL_CATEGORIES for name in value):
        forms = {plural_form(n): Text(text, text.line, f"{key}.{n}") for n, text in texts.items()}
        yield Unit(key, next(iter(texts.values())).line, forms)
    else:
        yield from _units(value, f"{key}.")


def _described_units(tree: Mapping[str, Any]) -> list[Unit] | None:
    """The units of a file in which every key has one message, with facts about it."""
    units = []
    for key, value in tree.items():
        if not isinstance(value, dict):
            return None
        text = next((value[name] for name in _MESSAGE_KEYS if name in value), None)
        if not isinstance(text, Located):
            return None
        units.append(Unit(key, text.line, {ONLY_FORM: Text(text, text.line)}, limit=_limit(value)))
    sizes = [len(value.keys() - _BESIDE_MESSAGES) for value in tree.values()]
    # With titles and buttons beside them, the messages are those of dialogs.
    return units if sizes.count(1) >= 0.9 * len(sizes) else None


def _suffixed_plurals(tree: Mapping[str, Any], prefix: str) -> dict[str, Unit | None]:
    """i18next's `file_one` and `file_other`, as one unit under the first of its keys."""
    groups: dict[str, dict[str, str]] = {}
    for name, value in tree.items():
        if isinstance(value, Located) and (found := _SUFFIX.fullmatch(name)):
            stem, suffix = found.groups()
            if suffix == "plural" and isinstance(tree.get(stem), Located):  # before version 21
                groups.setdefault(stem, {}).update(one=stem, other=name)
            elif suffix in PLURAL_CATEGORIES or (suffix != "plural" and f"{stem}_0" in tree):
                groups.setdefault(stem, {})[suffix] = name
    units: dict[str, Unit | None] = {}
    for stem, names in groups.items():
        forms: dict[Form, Text] = {
            plural_form(selector): Text(tree[name], tree[name].line, f"{prefix}{name}")
            for selector, name in names.items()
        }
        is_taken = stem in tree and stem not in names.values()
        first, *others = names.values()
        key = f"{prefix}{stem}_*" if is_taken else f"{prefix}{stem}"
        units |= {first: Unit(key, tree[first].line, forms), **dict.fromkeys(others)}
    return units


def _limit(facts: Any) -> Limit | None:
    if not isinstance(facts, dict):
        return None
    most = next((str(facts[name]) for name in _LIMIT_KEYS if name in facts), "")
    return Limit(int(most)) if most.isdecimal() else limit_in(str(facts.get("description", "")))
