"""A database's file: JSON, with a line for each structure and each word."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Annotated, Literal

from transect.corpus.jsonfiles import read_json
from transect.corpus.output import replacing
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.methods.coverage.database import Corpus, Database, Entry, Example, checksum
from transect.methods.coverage.skeletons import CLASSES
from transect.methods.coverage.unfolding import Level

FORMAT = "transect-coverage"
VERSION = 1


def save_database(database: Database, path: PathLike) -> None:
    """An example's words are positions in the list of words. Weights are written for readers."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    words = sorted(database.words.items(), key=lambda item: (-item[1], item[0]))
    position = {word: at for at, (word, _) in enumerate(words)}
    total = database.occurrences
    structures = (
        {
            "structure": text,
            "count": entry.count,
            "weight": entry.count / total,
            "classes": entry.classes,
            "examples": [
                {
                    "text": example.text,
                    "marked": example.marked,
                    "effort": example.effort,
                    "words": [position[word] for word in example.words],
                }
                for example in entry.examples
            ],
        }
        for text, entry in database.ranked()
    )
    head = {"format": FORMAT, "version": VERSION, "level": database.level}
    head |= {"language": database.language, "corpora": list(map(asdict, database.corpora))}
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(encode(head)[:-1])
        for name, rows in (("structures", structures), ("words", ((*w, n) for w, n in words))):
            file.write(f',\n"{name}": [')
            file.writelines(f"{',' if at else ''}\n{encode(row)}" for at, row in enumerate(rows))
            file.write("\n]")
        file.write("}\n")


def load_database(path: PathLike) -> Database:
    from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

    class StoredExample(BaseModel):
        text: str
        marked: tuple[tuple[NonNegativeInt, NonNegativeInt], ...]
        effort: int
        words: list[NonNegativeInt]

    class StoredStructure(BaseModel):
        structure: str
        count: PositiveInt
        classes: tuple[Literal[tuple(CLASSES)], ...]  # type: ignore[valid-type]
        examples: list[StoredExample]

    class Stored(BaseModel):
        level: Level
        language: str
        corpora: list[Corpus]
        structures: Annotated[list[StoredStructure], Field(min_length=1)]
        words: list[tuple[str, str, str, PositiveInt]]

    try:
        document = read_json(path, "utf-8")
    except InputError as error:
        if error.line == error.column == 1:
            document = None
        else:
            raise
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(path, "is not a coverage database. `transect coverage build` makes one.")
    if document.get("version") != VERSION:
        raise InputError(path, "was written by a later release of Transect. Upgrade to read it.")
    try:
        stored = Stored.model_validate(document)
        words = [row[:3] for row in stored.words]
        structures = {
            row.structure: Entry(
                row.classes,
                row.count,
                [
                    Example(
                        e.effort,
                        checksum(e.text),
                        e.text,
                        e.marked,
                        tuple(words[at] for at in e.words),
                    )
                    for e in row.examples
                ],
            )
            for row in stored.structures
        }
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(path, f"the database is damaged at {place}: {first['msg']}.") from None
    except IndexError:
        raise InputError(path, "the database is damaged: its list of words is cut short.") from None
    counts = Counter({row[:3]: row[3] for row in stored.words})
    return Database(stored.level, stored.language, stored.corpora, structures, counts)
