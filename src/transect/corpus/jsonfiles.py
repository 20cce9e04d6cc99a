"""Users' JSON and JSON Lines."""

import json
from typing import Any

from transect.corpus.text import PathLike, read_segments, read_text
from transect.errors import InputError


def read_json(path: PathLike, encoding: str | None = None) -> Any:
    """Strings written with `\\u` escapes come back as they are: `normalise` what is text."""
    return parse_json(read_text(path, encoding), path)


def read_json_lines(path: PathLike) -> list[tuple[int, Any]]:
    """The value on each line that is not blank, with its line number."""
    lines = enumerate(read_segments(path), start=1)
    return [(number, parse_json(line, path, number)) for number, line in lines if line.strip()]


def parse_json(text: str, path: PathLike, first_line: int = 1, **hooks: Any) -> Any:
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(path, f"not valid JSON: {error.msg}.", line, error.colno) from None
    except ValueError:
        raise InputError(path, "a number has thousands of digits.", first_line) from None
    except RecursionError:
        raise InputError(path, "the JSON is nested too deeply.", first_line) from None
