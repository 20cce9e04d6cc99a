"""Parquet files, which need the `parquet` extra."""

from typing import Any

from transect.corpus.cells import Grid, NotText
from transect.corpus.text import PathLike, normalise, read_bytes
from transect.errors import InputError, MissingExtraError


def read_parquet(path: PathLike) -> list[dict[str, Any]]:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise MissingExtraError(f"Reading {path}", "parquet") from None
    try:
        table = ParquetFile(pyarrow.BufferReader(read_bytes(path))).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(path, f"not a readable Parquet file: {error}") from None
    records: list[dict[str, Any]] = table.to_pylist()
    return records


def parquet_grid(path: PathLike) -> Grid:
    """The columns' names, then the rows, numbered from 1."""
    records = read_parquet(path)
    yield 0, list(next(iter(records), ()))
    for number, record in enumerate(records, start=1):
        yield number, list(map(_cell_text, record.values()))


def _cell_text(value: object) -> str:
    if isinstance(value, str) or value is None:
        return normalise(value or "")
    return NotText.of(str(value), f"a value of the type {type(value).__name__}")
