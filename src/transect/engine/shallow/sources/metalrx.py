"""`.metalrx` files, written out as `apertium-metalrx` and `apertium-metalrx-to-lrx` do it."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from transect.corpus.text import PathLike
from transect.corpus.xml import Element, line_of
from transect.errors import InputError

LONGEST_REPEAT = 100
_PARAMETER = re.compile(r"\{\{(p[^{}]*)\}\}")
_CHILDREN = {
    "metalrx": ("rules", "def-macros", "def-seqs", "macro"),
    "rules": ("rule", "macro", "def-macros", "def-seqs"),
    "def-macros": ("def-macro",),
    "def-macro": ("rule",),
}


def plain_rules(root: Element, path: PathLike) -> Iterator[tuple[list[Element], Element]]:
    """Each `.lrx` rule in order, after the elements that it comes from, outermost first."""
    macros = {macro.get("name"): macro for macro in root.iter("def-macro")}
    for parent in (root, *root.iter("rules", "def-macros", "def-macro")):
        for element in parent:
            if element.tag not in _CHILDREN.get(parent.tag, _CHILDREN["metalrx"]):
                cause = f"<{element.tag}> does not belong inside <{parent.tag}>."
                raise InputError(path, cause, line_of(element))
    for rule in root.iterfind(".//rules/rule"):
        yield from (([rule], plain) for plain in _repeated(deepcopy(rule), path))
    for call in root.iter("macro"):
        if (name := call.get("name")) not in macros:
            raise InputError(path, f"there is no <def-macro> named {name!r}.", line_of(call))
        for rule in macros[name]:
            yield from (([call, rule], plain) for plain in _repeated(_filled(rule, call), path))


def _filled(template: Element, call: Element) -> Element:
    rule = deepcopy(template)
    for element in rule.iter():
        for name, value in element.items():
            if "{{" in value:
                element.set(name, _PARAMETER.sub(lambda p: call.get(p[1], p[0]), str(value)))
    return rule


def _repeated(rule: Element, path: PathLike) -> Iterator[Element]:
    """One rule for each length of the repeat, longest first. It is one element, altered."""
    etree.strip_elements(rule, "seq")  # Apertium's tools drop these, and the built pairs show it
    if not (repeats := rule.findall("repeat")):
        yield rule
        return
    repeat, *others = repeats
    if others:
        raise InputError(path, "a rule may have only one <repeat>.", line_of(others[0]))
    most = repeat.get("upto", "")
    if not (most.isdecimal() and int(most) <= LONGEST_REPEAT):
        cause = f"<repeat> needs `upto`, a number from 0 to {LONGEST_REPEAT}."
        raise InputError(path, cause, line_of(repeat))
    for count in range(int(most), -1 if repeat.get("from") == "0" else 0, -1):
        repeat.attrib.update({"from": str(count), "upto": str(count)})
        yield rule
