"""A compiled rule file: plain values and code, so that it can be cached."""

from types import CodeType
from typing import Any, NamedTuple

TRANSFER, INTERCHUNK, POSTCHUNK = "transfer", "interchunk", "postchunk"

PARTS = ("whole", "lem", "lemh", "lemq", "tags", "chcontent", "content")
"""The first fields of a word. The file's attributes follow."""

RESTART, SKIP_UNIT = 1, 2
"""What an action returns when it rejects its rule."""


class Signature(NamedTuple):
    """What a rule's action depends on and changes, macros included."""

    pattern: tuple[int, ...]
    """A category for each unit."""
    reach: int
    """The highest position that it names, which may lie beyond the pattern."""
    reads: tuple[int, ...]
    """Variables whose earlier values can matter."""
    writes: tuple[int, ...]
    """Variables that it may set and that some rule reads."""


class Program(NamedTuple):
    level: str
    chunks_by_default: bool
    categories: list[tuple[int, str, tuple[str, ...] | None]]
    """Number, lemma and tags. Postchunk's categories ignore tags."""
    attributes: list[list[str]]
    variables: list[str]
    """Their first values."""
    signatures: list[tuple[Any, ...]]
    uses_antecedents: bool
    code: CodeType
    """Defines `rule0`, `rule1` and so on."""
