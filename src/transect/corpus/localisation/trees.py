"""JSON and YAML as plain values, whose strings know their lines."""

import re
from collections.abc import Iterator
from typing import Any

from transect.corpus.jsonfiles import parse_json
from transect.corpus.text import NO_CHARACTER, normalise
from transect.errors import InputError

_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_YAML_TEXT = "tag:yaml.org,2002:str"
_MOST_YAML_NODES = 2_000_000


class Located(str):
    line: int


def located(text: str, line: int, path: str) -> Located:
    if NO_CHARACTER.search(text):
        raise InputError(path, "this text holds a NUL, or half of a character.", line)
    found = Located(normalise(text))
    found.line = line
    return found


def json_tree(text: str, path: str) -> Any:
    lines = _lines_of_strings(text)

    def walk(value: Any) -> Any:
        if isinstance(value, str):
            return located(value, next(lines), path)
        if isinstance(value, tuple):  # every pair is visited, since a key may be written twice
            return {walk(key): walk(each) for key, each in value}
        return [walk(each) for each in value] if isinstance(value, list) else value

    try:
        return walk(parse_json(text, path, object_pairs_hook=tuple))
    except RecursionError:
        raise InputError(path, "the JSON is nested too deeply.") from None


def _lines_of_strings(text: str) -> Iterator[int]:
    line, counted_to = 1, 0
    for string in _JSON_STRING.finditer(text):
        line += text.count("\n", counted_to, string.start())
        counted_to = string.start()
        yield line


def yaml_tree(text: str, path: str) -> Any:
    """Keys stay as they are written, so Norwegian's `no` is no boolean. Nothing is constructed."""
    import yaml

    visits = iter(range(_MOST_YAML_NODES))

    def walk(node: Any) -> Any:
        if next(visits, None) is None:
            raise InputError(path, "its aliases repeat too much to be read.")
        if isinstance(node, yaml.SequenceNode):
            return [walk(each) for each in node.value]
        if not isinstance(node, yaml.MappingNode):
            is_text = node is not None and node.tag in (_YAML_TEXT, "!")
            return located(node.value, node.start_mark.line + 1, path) if is_text else None
        merged: dict[str, Any] = {}
        own = {}
        for key, value in node.value:
            if key.value != "<<":
                own[located(str(key.value), key.start_mark.line + 1, path)] = walk(value)
            else:
                for each in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = {**(inner if isinstance(inner := walk(each), dict) else {}), **merged}
        return merged | own

    try:
        return walk(yaml.compose(text, yaml.CSafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML: {getattr(error, 'problem', None) or error}."
        raise InputError(path, cause, mark and mark.line + 1) from None
    except RecursionError:
        raise InputError(path, "the YAML is nested too deeply.") from None
