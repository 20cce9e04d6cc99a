"""Result objects as JSON."""

import dataclasses
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any

_AS_THEY_ARE = frozenset((str, int, bool, type(None)))
_INDENTED_LEVELS = 4
_encode = json.JSONEncoder(ensure_ascii=False).encode


def not_in_json(**options: Any) -> Any:
    """A dataclass's field that only its page needs, such as the texts. `options` are `field`'s."""
    return dataclasses.field(repr=False, metadata={"json": False}, **options)


def plain(value: Any) -> Any:
    """Dataclasses, arrays and the like as JSON's own types. What is not finite becomes null."""
    if (kind := type(value)) in _AS_THEY_ARE:
        return value
    if kind is list and _AS_THEY_ARE.issuperset(map(type, value)):
        return value
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if dataclasses.is_dataclass(value):
        names = (f.name for f in dataclasses.fields(value) if f.metadata.get("json", True))
        return {name: plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    raise TypeError(f"{type(value).__name__} has no JSON form")


def to_json(value: Any) -> str:
    return _indented(plain(value), 1)


def _indented(value: Any, level: int) -> str:
    """Deep values and lists of numbers stay on one line, which Python writes ten times as fast."""
    if not value or level > _INDENTED_LEVELS or not isinstance(value, dict | list):
        return _encode(value)
    if isinstance(value, list) and isinstance(value[0], int | float):
        return _encode(value)
    if isinstance(value, dict):
        brackets = "{}"
        items = [f"{_encode(key)}: {_indented(item, level + 1)}" for key, item in value.items()]
    else:
        brackets, items = "[]", [_indented(item, level + 1) for item in value]
    indent = "\n" + "  " * level
    return f"{brackets[0]}{indent}{f',{indent}'.join(items)}{indent[:-2]}{brackets[1]}"


def flattened(entry: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The cells of a table's row: `{"a": {"b": 1}}` gives `a_b`."""
    for name, value in entry.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}_")
        else:
            yield prefix + name, value
