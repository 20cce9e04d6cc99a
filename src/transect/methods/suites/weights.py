"""How much each phenomenon counts, from how often it occurs."""

import math
from collections.abc import Mapping

from transect.corpus.tables import read_table
from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.methods.suites.formats import is_built_in
from transect.methods.suites.items import Phenomenon, parse_phenomenon, phenomenon_name
from transect.methods.suites.taxonomy import TAXONOMY
from transect.methods.suites.tree import Node

_ALIASES = dict.fromkeys(("weight", "count", "occurrences"), "frequency")
_LEVELS = ("category", "subcategory", "phenomenon")


def read_frequencies(path: PathLike, root: Node) -> dict[Phenomenon, float]:
    if is_built_in(path):
        path = TAXONOMY
    table = read_table(path, ["frequency"], aliases=_ALIASES)
    if table.headings.keys().isdisjoint(_LEVELS):
        raise InputError(path, "found no column called phenomenon or category.")
    frequencies: dict[Phenomenon, float] = {}
    for row in table.rows:
        names = tuple(name for level in _LEVELS for name in parse_phenomenon(row[level]))
        frequency = row.number("frequency")
        try:
            _add(frequencies, root, names, frequency)
        except TransectError as error:
            raise row.error(str(error)) from None
    return frequencies


def place_frequencies(named: Mapping[str, float], root: Node) -> dict[Phenomenon, float]:
    frequencies: dict[Phenomenon, float] = {}
    for name, frequency in named.items():
        _add(frequencies, root, parse_phenomenon(name), frequency)
    return frequencies


def _add(known: dict[Phenomenon, float], root: Node, names: Phenomenon, frequency: float) -> None:
    """A phenomenon may be named by the end of its path, where that is enough."""
    wanted = [name.casefold() for name in names]
    places = [
        node.phenomenon
        for node in root.walk()
        if names and [name.casefold() for name in node.phenomenon[-len(names) :]] == wanted
    ]
    places = [place for place in places if len(place) == len(names)] or places
    if len(places) != 1:
        found = " and ".join(map(phenomenon_name, places)) or "no phenomenon of the suite"
        raise TransectError(f"{' > '.join(names)!r} names {found}.")
    if places[0] in known:
        raise TransectError(f"{phenomenon_name(places[0])} already has a frequency.")
    if not 0 <= frequency < math.inf:
        raise TransectError(f"a frequency must be 0 or more, not {frequency:g}.")
    known[places[0]] = frequency


def leaf_weights(root: Node, frequencies: Mapping[Phenomenon, float]) -> dict[Phenomenon, float]:
    """What a branch has beyond its listed parts goes to its other leaves, by number of items."""
    weights: dict[Phenomenon, float] = {}

    def unweighted(node: Node) -> list[Node]:
        waiting = [node] if node.own else []
        waiting += [leaf for child in node.children.values() for leaf in unweighted(child)]
        if node.phenomenon not in frequencies:
            return waiting
        spare = frequencies[node.phenomenon]
        spare -= sum(weights.get(leaf.phenomenon, 0) for leaf in node.leaves())
        if waiting and spare < 0:
            name = phenomenon_name(node.phenomenon)
            raise TransectError(f"the frequency of {name} is less than that of its parts.")
        items = sum(len(leaf.own) for leaf in waiting)
        weights.update({leaf.phenomenon: spare * len(leaf.own) / items for leaf in waiting})
        return []

    if missing := unweighted(root):
        raise TransectError(
            f"{phenomenon_name(missing[0].phenomenon)} has no frequency. "
            "Give one for it or for a level above it; 0 leaves it out."
        )
    if not any(weights.values()):
        raise TransectError("every frequency is 0.")
    return weights
