"""A pair's tests as ordinary sentences, with their gold outputs as references."""

from collections.abc import Sequence
from typing import NamedTuple

from transect.authoring.regression.corpora import has_tests, read_corpora
from transect.authoring.regression.running import plain_line
from transect.corpus.text import PathLike
from transect.engine.pairs import find_mode
from transect.errors import InputError


class Sentence(NamedTuple):
    place: str
    """As `FILE_NAME:LINE`."""
    source: str
    references: tuple[str, ...]


def sentences_in_tests(pair: PathLike, direction: str) -> list[Sentence]:
    """Those of the corpora that run the whole of this direction."""
    found = []
    for corpus in read_corpora(pair).runnable if has_tests(pair) else ():
        if corpus.mode == direction and corpus.reads_text:
            gold = corpus.gold[corpus.steps[-1].name]
            for name, line, text in corpus.inputs:
                references = tuple(map(plain_line, gold.get(name, ())))
                place = f"{corpus.input_file.name}:{line}"
                found.append(Sentence(place, plain_line(text), references))
    return found


def gold_outputs(
    pair: PathLike, *, direction: str | None = None
) -> tuple[list[str], list[list[str]]]:
    """The pair's tests that have a gold output, as the segments and references of `blame`."""
    name = find_mode(pair, direction).name
    found = [each for each in sentences_in_tests(pair, name) if each.references]
    if not found:
        cause = f"no test of {name} has a gold output. Give a `source` and its `reference`."
        raise InputError(pair, cause)
    return [each.source for each in found], reference_columns(found)


def reference_columns(sentences: Sequence[Sentence]) -> list[list[str]]:
    """A sentence with fewer references than others has blanks."""
    columns = range(max((len(each.references) for each in sentences), default=0))
    return [["".join(each.references[n : n + 1]) for each in sentences] for n in columns]
