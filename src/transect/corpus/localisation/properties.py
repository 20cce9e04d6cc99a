"""Java's `.properties` files."""

import javaproperties

from transect.corpus.localisation.trees import located
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Text, Unit, limit_in
from transect.corpus.text import read_text
from transect.errors import InputError


def read_properties(path: str) -> list[Catalogue]:
    units: dict[str, Unit] = {}  # a later line wins, as in Java
    line, comment = 1, ""
    try:
        for part in javaproperties.parse(read_text(path)):
            if isinstance(part, javaproperties.KeyValue):
                texts = {ONLY_FORM: Text(str(located(part.value, line, path)), line)}
                units[part.key] = Unit(part.key, line, texts, limit=limit_in(comment))
            comment = comment + part.source if isinstance(part, javaproperties.Comment) else ""
            line += part.source.count("\n")
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(path, f"{error.escape} is no valid escape.", line) from None
    return [Catalogue(path, list(units.values()))]
