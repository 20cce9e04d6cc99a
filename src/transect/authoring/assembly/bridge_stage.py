"""Write a last transfer stage that adapts the pivot language's tags to the target's.

It translates the words that those rules write themselves, and gives every word the nearest tags
that the generator has. Its rules are to be deleted as the others are adapted.
"""

from collections.abc import Mapping, Set

from lxml import etree

from transect.authoring.assembly.nearest_form import SUBTYPE, Decision, Question, decide
from transect.authoring.dictionaries.features import VALUES
from transect.authoring.dictionaries.units import PATTERN_MARK, Unit, plain_text
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary
from transect.authoring.dictionaries.writing import DECLARATION, comment_xml
from transect.corpus.xml import Element

_ENCLITIC = "enc"
_NOTE = (
    "The rules before this stage were written for another target language. This stage translates "
    "the words that they write themselves, and gives each word the nearest tags that the "
    "generator has. Delete its rules as you adapt the others."
)


def bridge_rules(swaps: Mapping[Unit, Unit], generator: Vocabulary, pivot_tags: Set[str]) -> str:
    """`swaps` has the translations of the words that the earlier rules write."""
    return _Bridge(swaps, generator, pivot_tags).xml()


class _Bridge:
    def __init__(
        self, swaps: Mapping[Unit, Unit], generator: Vocabulary, pivot_tags: Set[str]
    ) -> None:
        self._swaps, self._generator = swaps, generator
        self._classes: dict[str, dict[Forms, set[str]]] = {}
        for lemma, pos in {lexeme[:2] for lexeme in generator.lexemes()}:
            if lemma and PATTERN_MARK not in lemma:
                forms = tuple(sorted(generator.forms(lemma, pos)))
                self._classes.setdefault(pos, {}).setdefault(forms, set()).add(plain_text(lemma))
        own = {
            tag for group in self._classes.values() for forms in group for f in forms for tag in f
        }
        self._tags = own | pivot_tags
        self._joins_enclitics = _ENCLITIC in own
        self._lists: list[Element] = []
        self._subtypes = {"def"}

    def xml(self) -> str:
        parts = sorted(self._classes.keys() | {unit.pos for unit in self._swaps})
        fitting = {pos: self._fitting(pos) for pos in parts}
        macros = [
            _element("def-macro", *steps, n=f"fit_{i}", npar="1", c=pos)
            for i, (pos, steps) in enumerate(fitting.items())
        ]
        categories = [_category(f"pos_{i}", pos, f"{pos}.*") for i, pos in enumerate(parts)]
        rules = [_rule(pos, [f"pos_{i}"], _call(i), _out()) for i, pos in enumerate(parts)]
        # Rules lose a part of speech that their attributes do not list. The rarest is tried last.
        sizes = [sum(map(len, self._classes.get(pos, {}).values())) for pos in parts]
        lost = [_call(i) for i in sorted(range(len(parts)), key=lambda i: -sizes[i])]
        categories += [_category("any", "*"), _category("enclitic", f"prn.{_ENCLITIC}.*")]
        rules.append(_rule("no part of speech", ["any"], *lost, _out()))
        for count in (1, 2) if self._joins_enclitics else ():
            verbs = [_call(i) for i, pos in enumerate(parts) if pos.startswith("vb")]
            rules.append(_rule("enclitics", ["any", *["enclitic"] * count], *verbs, _out(count)))
        attributes = {**VALUES, SUBTYPE: sorted(self._subtypes)}
        sections = {
            "cats": categories,
            "attrs": [
                _element(
                    "def-attr", *(_element("attr-item", tags=value) for value in values), n=name
                )
                for name, values in attributes.items()
            ],
            "vars": [_element("def-var", n="unused")],
            "lists": self._lists,
            "macros": macros,
        }
        defined = (
            _element(f"section-def-{name}", *items) for name, items in sections.items() if items
        )
        root = _element("transfer", *defined, _element("section-rules", *rules))
        text = etree.tostring(root, encoding="unicode", pretty_print=True)
        return f"{DECLARATION}\n{comment_xml(_NOTE)}\n{text}"

    def _fitting(self, pos: str) -> list[Element]:
        swaps = [self._swap(old, new) for old, new in sorted(self._swaps.items()) if old.pos == pos]
        classes = []
        for forms, lemmas in sorted(
            self._classes.get(pos, {}).items(), key=lambda c: (-len(c[1]), c[0])
        ):
            name = f"words_{len(self._lists) + 1}"
            items = (_element("list-item", v=lemma) for lemma in sorted(lemmas))
            self._lists.append(_element("def-list", *items, n=name))
            test = _element("in", _clip("lem"), _element("list", n=name), caseless="yes")
            classes.append(
                _element("when", _element("test", test), self._setting(decide(forms, self._tags)))
            )
        return [_element("choose", *whens) for whens in (swaps, classes) if whens]

    def _swap(self, old: Unit, new: Unit) -> Element:
        lemma = _element("get-case-from", _element("lit", v=plain_text(new.lemma)), pos="1")
        test = _element(
            "equal", _clip("lem"), _element("lit", v=plain_text(old.lemma)), caseless="yes"
        )
        tags = _element("concat", _tags(".".join(new.tags)), _clip("tags"))
        steps = [_element("let", _clip("tags"), tags), _element("let", _clip("lem"), lemma)]
        if new.pos != old.pos and (forms := self._generator.forms(new.lemma, new.pos)):
            steps.append(self._setting(decide(forms, self._tags)))
        return _element("when", _element("test", test), *steps)

    def _setting(self, decision: Decision) -> Element:
        if not isinstance(decision, Question):
            return _element("let", _clip("tags"), _tags(decision))
        whens = []
        for values, branch in decision.branches:
            if decision.feature == SUBTYPE:
                self._subtypes.update(values)
            tests = [_element("equal", _clip(decision.feature), _tags(value)) for value in values]
            test = _element("or", *tests) if len(tests) > 1 else tests[0]
            whens.append(_element("when", _element("test", test), self._setting(branch)))
        return _element("choose", *whens, _element("otherwise", self._setting(decision.otherwise)))


def _element(name: str, /, *children: Element, **attributes: str) -> Element:
    element = etree.Element(name, attributes)
    element.extend(children)
    return element


def _clip(part: str, position: int = 1) -> Element:
    return _element("clip", pos=str(position), side="tl", part=part)


def _tags(dotted: str) -> Element:
    return _element("lit-tag", v=dotted)


def _category(name: str, *tags: str) -> Element:
    return _element("def-cat", *(_element("cat-item", tags=each) for each in tags), n=name)


def _call(macro: int) -> Element:
    return _element("call-macro", _element("with-param", pos="1"), n=f"fit_{macro}")


def _rule(comment: str, categories: list[str], *steps: Element) -> Element:
    pattern = _element("pattern", *(_element("pattern-item", n=name) for name in categories))
    return _element("rule", pattern, _element("action", *steps), comment=comment)


def _out(enclitics: int = 0) -> Element:
    """A multiword's invariable part goes after the tags, where the generator expects it."""
    if not enclitics:
        return _element("out", _element("lu", _clip("lemh"), _clip("tags"), _clip("lemq")))
    joined = (_element("lu", _clip("whole", position)) for position in range(2, enclitics + 2))
    return _element(
        "out",
        _element(
            "mlu",
            _element("lu", _clip("lemh"), _clip("tags")),
            *joined,
            _element("lu", _clip("lemq")),
        ),
    )
