"""Cross models of apertium-dixtools, whose actions override the tags that crossing works out."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from transect.authoring.dictionaries.expansion import Link
from transect.authoring.dictionaries.units import Tags, Unit, lemma_of
from transect.corpus.text import PathLike, normalise
from transect.corpus.xml import Element, line_of, read_xml
from transect.errors import InputError

_MOST_SEQUENCES = 3
"""In one side. Matching tries every way to share the tags among them."""

_MARKS = {"b": " ", "g": "#"}

Bindings = dict[str, Tags]


class _Side(NamedTuple):
    lemma: str
    """Text, or a variable such as `$lemmaA`."""
    items: tuple[tuple[str, str], ...]
    """Each is `s` for a tag, `v` for any one or `t` for any number, and a name."""


class _Template(NamedTuple):
    left: _Side
    right: _Side
    restriction: str


class _Action(NamedTuple):
    first: _Template
    second: _Template
    results: list[_Template]

    @property
    def specificity(self) -> int:
        sides = (*self.first[:2], *self.second[:2])
        tags = sum(kind == "s" for side in sides for kind, _ in side.items)
        return tags + sum(not side.lemma.startswith("$") for side in sides)

    @property
    def only_joins(self) -> bool:
        """The model's catch-all, whose work crossing does with more knowledge."""
        plain = _Template(self.first.left, self.second.right, "")
        return not self.specificity and self.results == [plain]


class CrossModel:
    """Patterns read source-pivot and pivot-target, however the dictionaries are turned."""

    def __init__(self, path: PathLike) -> None:
        root = read_xml(path)
        if root.tag != "cross-model":
            raise InputError(path, f"expected <cross-model>, found <{root.tag}>.", line_of(root))
        actions = [_read_action(element, path) for element in root.iter("cross-action")]
        kept = (action for action in actions if not action.only_joins)
        self._actions = sorted(kept, key=lambda action: -action.specificity)
        self._backwards = False
        self._by_tags: dict[tuple[Tags, ...], list[_Action]] = {}

    def reversed(self) -> "CrossModel":
        other = copy(self)
        other._backwards = not self._backwards
        return other

    def apply(self, link: Link, onward: Link) -> list[tuple[Unit, Unit]] | None:
        """Sources and targets for this direction, or None if no action is for these entries."""
        units = (link.source, link.target, onward.source, onward.target)
        way = "RL" if self._backwards else "LR"
        ways = [way if "r" in each.entry.attributes else "" for each in (link, onward)]
        if self._backwards:
            units, ways = units[::-1], ways[::-1]
        for action in self._suiting(tuple(unit.tags for unit in units)):
            if [action.first.restriction, action.second.restriction] != ways:
                continue
            for bound in _match((*action.first[:2], *action.second[:2]), units, {}):
                made = [
                    (_fill(left, bound), _fill(right, bound))
                    for left, right, restriction in action.results
                    if restriction in ("", way)
                ]
                return [(right, left) for left, right in made] if self._backwards else made
        return None

    def _suiting(self, tags: tuple[Tags, ...]) -> list[_Action]:
        if tags not in self._by_tags:
            self._by_tags[tags] = [
                action
                for action in self._actions
                if all(
                    next(_match_tags(side.items, own, {}), None) is not None
                    for side, own in zip((*action.first[:2], *action.second[:2]), tags, strict=True)
                )
            ]
        return self._by_tags[tags]


def _match(
    sides: tuple[_Side, ...], units: tuple[Unit, ...], bound: Bindings
) -> Iterator[Bindings]:
    if not sides:
        yield bound
        return
    name, lemma = sides[0].lemma, units[0].lemma
    if name.startswith("$"):
        bound = {name: (lemma,), **bound}
    elif name and name != lemma:
        return
    for longer in _match_tags(sides[0].items, units[0].tags, bound):
        yield from _match(sides[1:], units[1:], longer)


def _match_tags(
    items: tuple[tuple[str, str], ...], tags: Tags, bound: Bindings
) -> Iterator[Bindings]:
    if not items:
        if not tags:
            yield bound
        return
    kind, name = items[0]
    for size in range(len(tags) + 1) if kind == "t" else (1,) if tags else ():
        taken = tags[:size]
        if taken == ((name,) if kind == "s" else bound.get(name, taken)):
            longer = {**bound, name: taken} if name and kind != "s" else bound
            yield from _match_tags(items[1:], tags[size:], longer)


def _fill(side: _Side, bound: Bindings) -> Unit:
    lemma = bound[side.lemma][0] if side.lemma.startswith("$") else side.lemma
    each = ((name,) if kind == "s" else bound.get(name, ()) for kind, name in side.items)
    return Unit(lemma, tuple(tag for tags in each for tag in tags))


def _read_action(element: Element, path: PathLike) -> _Action:
    patterns = [_read_template(entry, path) for entry in element.iterfind("pattern/e")]
    if len(patterns) != 2:
        raise InputError(path, "a <pattern> needs two entries.", line_of(element))
    results = [_read_template(entry, path) for entry in element.iterfind("action-set/action/e")]
    for name in sorted(_variables(results) - _variables(patterns)):
        raise InputError(
            path, f"the action uses {name}, which its pattern lacks.", line_of(element)
        )
    return _Action(patterns[0], patterns[1], results)


def _variables(templates: list[_Template]) -> set[str]:
    sides = [side for template in templates for side in template[:2]]
    named = {name for side in sides for kind, name in side.items if kind != "s" and name}
    return named | {side.lemma for side in sides if side.lemma.startswith("$")}


def _read_template(entry: Element, path: PathLike) -> _Template:
    same = entry.find("i")
    sides = [same, same] if same is not None else [entry.find("p/l"), entry.find("p/r")]
    left, right = sides
    if left is None or right is None:
        raise InputError(path, "an entry needs <p> with <l> and <r>, or <i>.", line_of(entry))
    return _Template(_read_side(left, path), _read_side(right, path), entry.get("r", ""))


def _read_side(side: Element, path: PathLike) -> _Side:
    items = tuple((item.tag, item.get("n", "")) for item in side if item.tag in ("s", "v", "t"))
    if sum(kind == "t" for kind, _ in items) > _MOST_SEQUENCES:
        raise InputError(path, f"a side may have {_MOST_SEQUENCES} <t> at most.", line_of(side))
    if ("s", "") in items:
        raise InputError(path, '<s> needs a name, as in n="x".', line_of(side))
    return _Side(lemma_of(normalise(_text_of(side).strip())), items)


def _text_of(element: Element) -> str:
    inner = (
        _MARKS[child.tag] + _text_of(child) + (child.tail or "")
        for child in element
        if child.tag in _MARKS
    )
    return (element.text or "") + "".join(inner)
