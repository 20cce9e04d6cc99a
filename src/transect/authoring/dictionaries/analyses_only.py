"""A monolingual dictionary read for its analyses alone.

Without their written forms, most of a rich language's paradigm entries repeat one another. Each is
then given to the reader once.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from transect.authoring.dictionaries.editing import decoded
from transect.engine.shallow.sources.dix import Dictionary, parse_dictionary
from transect.engine.shallow.sources.places import Document
from transect.errors import InputError

_DECLARATION = re.compile(r"\A\ufeff?(?:<\?xml.*?\?>)?", re.S)
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_WRITTEN_FORM = re.compile(r"<l>[^<]*+(?:<[ab]/>[^<]*+)*+</l>")
_LEMMA_NOTE = re.compile(r'<e lm="[^"<]*"')
_PARADIGM_START = re.compile(r"""(<pardef\s(?:[^"'>]|"[^"]*"|'[^']*')*+(?<!/)>)""")


def read_analyses(document: Document) -> Dictionary:
    """Its left sides, entry numbers and lines are not to be used."""
    with suppress(InputError, ValueError, LookupError):
        text = _COMMENT.sub("", _DECLARATION.sub("", decoded(document)[0], count=1))
        if "<group" not in text:  # its entries take their attributes from their place
            return _read_abridged(text, document.path)
    # The whole file gives a fault its line, and may be laid out in any way.
    return parse_dictionary(document)


def _read_abridged(text: str, path: Path) -> Dictionary:
    pieces = _PARADIGM_START.split(_LEMMA_NOTE.sub("<e", _WRITTEN_FORM.sub("<l/>", text)))
    paradigms = []
    for index in range(2, len(pieces), 2):
        body, end, after = pieces[index].partition("</pardef>")
        *entries, rest = body.split("</e>")
        paradigms.append(dict.fromkeys(map(str.lstrip, entries)))
        pieces[index] = rest + end + after
    distinct = dict.fromkeys(chain.from_iterable(paradigms))
    if paradigms:
        pieces[2] = "</e>".join([*distinct, pieces[2]])
    dictionary = parse_dictionary(Document(path, "".join(pieces).encode()))
    gathered = chain.from_iterable(paradigm.entries for paradigm in dictionary.paradigms)
    entry = dict(zip(distinct, gathered, strict=True)).__getitem__
    restored = [
        replace(paradigm, entries=list(map(entry, texts)))
        for paradigm, texts in zip(dictionary.paradigms, paradigms, strict=True)
    ]
    return replace(dictionary, paradigms=restored)
