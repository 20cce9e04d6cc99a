"""Anaphora rules (`.arx`) as plain values. They have no compiled form."""

from typing import TYPE_CHECKING, Any, NamedTuple

from transect.corpus.text import PathLike, normalise
from transect.engine.shallow.store import cached
from transect.errors import InputError

if TYPE_CHECKING:
    from transect.corpus.xml import Element

Items = list[tuple[frozenset[str], frozenset[str], str]]
"""Ways to fit: the tags that a unit must have, those that it must not, and any lemma."""


class AnaphoraRules(NamedTuple):
    delimiter: Items
    parameters: list[tuple[str, Items, Items]]
    """Name, anaphor and antecedent."""
    markables: list[tuple[str, int, list[list[Items]]]]
    """The parameter to which it is limited if any, its score, and its patterns."""
    old_layout: bool
    """Whether it has an `<anaphor>` outside any `<def-parameter>`, where it has no effect."""


def load_anaphora(path: PathLike, content: bytes | None = None) -> AnaphoraRules:
    def parse(content: bytes) -> tuple[Any, ...]:
        from transect.corpus.xml import parse_xml

        return tuple(_read(parse_xml(content, path), path))

    return AnaphoraRules(*cached(path, "anaphora", parse, content))


def _read(root: "Element", path: PathLike) -> AnaphoraRules:
    from transect.corpus.xml import line_of

    if root.tag != "ref":
        raise InputError(path, f"expected <ref>, found <{root.tag}>.", line_of(root))
    categories = {each.get("n"): _items(each, "cat-item") for each in root.iter("def-cat")}
    for item in root.iter("pattern-item"):
        if (name := item.get("n")) not in categories:
            raise InputError(path, f"there is no <def-cat> named {name!r}.", line_of(item))
    markables = []
    for markable in root.iter("markable"):
        score = 0
        for element in markable.iter("score"):
            try:
                score = int(element.get("n", ""))
            except ValueError:
                cause = 'a score must be a whole number, as in n="-1".'
                raise InputError(path, cause, line_of(element)) from None
        patterns = [
            [categories[item.get("n")] for item in pattern.iter("pattern-item")]
            for pattern in markable.iter("pattern")
        ]
        markables.append((markable.get("parameter", ""), score, patterns))
    parameters = [
        (
            each.get("n", ""),
            _items(each, "anaphor/parameter-item"),
            _items(each, "antecedent/parameter-item"),
        )
        for each in root.iter("def-parameter")
    ]
    delimiter = _items(root, "section-parameters/delimiter/parameter-item")
    old_layout = root.find("section-parameters/anaphor") is not None
    return AnaphoraRules(delimiter, parameters, markables, old_layout)


def _items(parent: "Element", where: str) -> Items:
    return [
        (
            frozenset(item.get("has-tags", "").split()) - {"*"},
            frozenset(item.get("exclude-tags", "").split()),
            normalise(item.get("lemma", "")).lower(),
        )
        for item in parent.iterfind(where)
    ]
