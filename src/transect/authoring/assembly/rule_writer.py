"""Write transfer files whose rules treat one word at a time, by its part of speech."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from lxml import etree

from transect.authoring.assembly.nearest_form import SUBTYPE, Decision, Question
from transect.authoring.dictionaries.features import VALUES
from transect.authoring.dictionaries.units import Tags, plain_text
from transect.authoring.dictionaries.writing import DECLARATION, comment_xml
from transect.corpus.xml import Element

Steps = list[Element]


class RuleWriter:
    def __init__(self, note: str) -> None:
        self._note = note
        self._categories: list[Element] = []
        self._attributes = {name: set(values) for name, values in VALUES.items()}
        self._lists: list[Element] = []
        self._macros: list[Element] = []
        self._rules: list[Element] = []

    def category(self, *patterns: str) -> str:
        name = f"category_{len(self._categories) + 1}"
        items = (element("cat-item", tags=each) for each in patterns)
        self._categories.append(element("def-cat", *items, n=name))
        return name

    def attribute(self, name: str, values: Iterable[str]) -> str:
        """A value may be several tags, with dots between."""
        self._attributes.setdefault(name, set()).update(values)
        return name

    def is_among(self, lemmas: Iterable[str], side: str = "tl") -> Element:
        name = f"words_{len(self._lists) + 1}"
        items = (element("list-item", v=plain_text(lemma)) for lemma in sorted(lemmas))
        self._lists.append(element("def-list", *items, n=name))
        return element("in", clip("lem", side), element("list", n=name), caseless="yes")

    def macro(self, comment: str, steps: Steps, parameters: int = 1) -> Callable[..., Element]:
        """Gives what writes a call of it, on the first word or on those at the given places."""
        name = f"macro_{len(self._macros) + 1}"
        self._macros.append(element("def-macro", *steps, n=name, npar=str(parameters), c=comment))

        def call(*places: int) -> Element:
            words = (element("with-param", pos=str(place)) for place in places or (1,))
            return element("call-macro", *words, n=name)

        return call

    def rule(self, comment: str, categories: Sequence[str], *steps: Element) -> None:
        pattern = element("pattern", *(element("pattern-item", n=name) for name in categories))
        self._rules.append(element("rule", pattern, element("action", *steps), comment=comment))

    def rules_with_both_sides(self, steps: Mapping[str, Steps]) -> None:
        """One for each part of speech. Every word is written as look-up writes it."""

        def out() -> Element:
            return element("out", element("lu", clip("whole", "sl"), text("/"), clip("whole")))

        for pos, own in sorted(steps.items()):
            self.rule(pos, [self.category(pos, f"{pos}.*")], *own, out())
        self.rule("any other word", [self.category("*", "")], out())

    def deciding(self, decision: Decision, leaf: Callable[[Tags], Steps]) -> Steps:
        if not isinstance(decision, Question):
            return leaf(tuple(decision.split(".")))
        branches = []
        for values, branch in decision.branches:
            if decision.feature == SUBTYPE:
                self.attribute(SUBTYPE, values)
            tests = [element("equal", clip(decision.feature), tags([value])) for value in values]
            test = element("or", *tests) if len(tests) > 1 else tests[0]
            branches.append((test, self.deciding(branch, leaf)))
        return choose(branches, self.deciding(decision.otherwise, leaf))

    def xml(self) -> str:
        attributes = [
            element("def-attr", *(element("attr-item", tags=v) for v in sorted(values)), n=name)
            for name, values in self._attributes.items()
            if values
        ]
        sections = {
            "def-cats": self._categories,
            "def-attrs": attributes,
            "def-vars": [element("def-var", n="space", v=" ")],
            "def-lists": self._lists,
            "def-macros": self._macros,
            "rules": self._rules,
        }
        filled = (element(f"section-{name}", *items) for name, items in sections.items() if items)
        written = etree.tostring(
            element("transfer", *filled), encoding="unicode", pretty_print=True
        )
        return f"{DECLARATION}\n{comment_xml(self._note)}\n{written}"


def element(name: str, /, *children: Element, **attributes: str) -> Element:
    made = etree.Element(name, attributes)
    made.extend(children)
    return made


def clip(part: str, side: str = "tl", position: int = 1) -> Element:
    return element("clip", pos=str(position), side=side, part=part)


def text(value: str) -> Element:
    return element("lit", v=value)


def space() -> Element:
    """For output, without using up one of the input's blanks."""
    return element("var", n="space")


def tags(values: Sequence[str]) -> Element:
    return element("lit-tag", v=".".join(values)) if values else text("")


def let(part: str, value: Element, side: str = "tl") -> Element:
    return element("let", clip(part, side), value)


def has_lemma(lemma: str, side: str = "tl") -> Element:
    return element("equal", clip("lem", side), text(plain_text(lemma)), caseless="yes")


def new_lemma(lemma: str, side: str = "tl") -> Element:
    """It takes the case of the source side's."""
    return let("lem", element("get-case-from", text(plain_text(lemma)), pos="1"), side)


def choose(branches: Iterable[tuple[Element, Steps]], otherwise: Sequence[Element] = ()) -> Steps:
    """The steps of the first branch whose test holds."""
    whens = [element("when", element("test", test), *steps) for test, steps in branches]
    if not whens:
        return list(otherwise)
    return [element("choose", *whens, *([element("otherwise", *otherwise)] if otherwise else ()))]
