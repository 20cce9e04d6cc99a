"""NIST's mteval files. The SGML ones have bare `&` and unquoted attributes, so they are not XML."""

import re

from transect.corpus.formats.builder import Role, TestSetBuilder
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, read_text
from transect.errors import InputError

SETS: dict[str, Role] = {"srcset": "source", "refset": "reference", "tstset": "output"}

_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)(\s[^<>]*|/)?>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
_ENTITY = re.compile(r"&(?:(quot|amp|lt|gt|apos)|#(\d{1,6})|#x([0-9a-fA-F]{1,5}));")
_ENTITIES = {"quot": '"', "amp": "&", "lt": "<", "gt": ">", "apos": "'"}


def read_sgml(path: PathLike) -> TestSet:
    text = read_text(path)
    builder = TestSetBuilder(path)
    role: Role | None = None
    of_set: dict[str, str] = {}
    of_document: dict[str, str] = {}
    line, counted_to, number = 1, 0, 0
    tags = _TAG.finditer(text)
    for tag in tags:
        line, counted_to = line + text.count("\n", counted_to, tag.start()), tag.start()
        closing, kind, attributes = tag[1], tag[2].lower(), _attributes(tag[3] or "")
        if closing:
            role = None if kind in SETS else role
        elif kind in SETS:
            role, of_set = SETS[kind], attributes
        elif kind == "doc":
            of_document, number = attributes, 0
        elif role is None:
            raise InputError(path, "this <seg> is in no <srcset>, <refset> or <tstset>.", line)
        else:
            end = tag if tag[0].endswith("/>") else next(tags, None)
            if end is None or (end is not tag and (end[1], end[2].lower()) != ("/", "seg")):
                raise InputError(path, "this <seg> is never closed.", line)
            content = _ENTITY.sub(_character, text[tag.end() : end.start()]).strip()
            number += 1
            document = of_document.get("docid", "")
            segment = f"{document}:{attributes.get('id', number)}"
            named = of_set | of_document
            name = "" if role == "source" else named.get("refid") or named.get("sysid") or role
            builder.add(role, name, segment, content.replace("\n", " "), line)
            builder.add("document", "", segment, document, line)
            if genre := of_document.get("genre"):
                builder.add("domain", "", segment, genre, line)
    return builder.build(_code(of_set.get("srclang")), _code(of_set.get("trglang")))


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(text)}


def _character(entity: re.Match[str]) -> str:
    if entity[1]:
        return _ENTITIES[entity[1]]
    code_point = int(entity[2]) if entity[2] else int(entity[3], 16)
    return entity[0] if 0xD800 <= code_point <= 0xDFFF else chr(code_point)


def _code(language: str | None) -> str | None:
    """These files also say `any` or `English`."""
    return language if language and len(language) <= 3 and language != "any" else None
