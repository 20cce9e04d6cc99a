"""Suites in files. The ending of the name says which reader or writer is meant."""

from pathlib import Path

from transect.corpus.tables import TABLE_SUFFIXES
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.methods.suites.formats.documents import read_document, write_document
from transect.methods.suites.formats.english import english_suite
from transect.methods.suites.formats.records import read_records
from transect.methods.suites.formats.sheets import read_sheet, write_sheet
from transect.methods.suites.items import ENGLISH, Suite


def is_built_in(name: PathLike) -> bool:
    return name == ENGLISH and not Path(name).is_file()


def read_suite(path: PathLike) -> Suite:
    if is_built_in(path):
        return english_suite()
    if Path(path).is_dir() and (Path(path) / "items.json").is_file():
        path = Path(path) / "items.json"
    if not Path(path).exists():
        raise InputError(path, f"no such file. The built-in suite is called {ENGLISH}.")
    suffix = Path(path).suffix.lower()
    read = {".json": read_document, **dict.fromkeys(TABLE_SUFFIXES, read_sheet)}
    suite = read.get(suffix, read_records)(path)
    if not suite.items:
        raise InputError(path, "this suite has no items.")
    return suite


def write_suite(suite: Suite, path: PathLike) -> None:
    writers = {".json": write_document, **dict.fromkeys((".csv", ".tsv", ".xlsx"), write_sheet)}
    write = writers.get(Path(path).suffix.lower())
    if not write:
        raise InputError(path, "a suite's name must end in .json, .csv, .tsv or .xlsx.")
    write(suite, path)
