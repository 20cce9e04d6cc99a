"""Faults in transfer and selection rules."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from transect.authoring.checking.agreement import Bilingual, why_not_generated
from transect.authoring.checking.findings import Finding, Kind
from transect.authoring.dictionaries.units import Unit, lemma_of, loosely
from transect.authoring.dictionaries.vocabulary import Vocabulary
from transect.corpus.xml import Element, line_of
from transect.engine.shallow.sources.lrx import SelectionRule
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.stream import escape
from transect.engine.shallow.tracing.catalogue import element_digest
from transect.engine.shallow.transfer.definitions import Definitions
from transect.engine.shallow.transfer.patterns import Categories
from transect.engine.shallow.transfer.program import TRANSFER

_ANYTHING = "\x01"
"""Stands for a lemma or a tag that no pattern names."""


@dataclass
class Arriving:
    """The tags and lemmas that can reach a stage."""

    tags: set[str] = field(default_factory=set)
    lemmas: set[str] = field(default_factory=set)

    def add_output_of(self, root: Element) -> None:
        for element in root.iter("lit-tag", "attr-item"):
            self.tags.update((element.get("v") or element.get("tags", "")).split("."))
        for element in root.iter("lit", "def-var"):
            text = element.get("v", "")
            self.lemmas.add(text.lower())
            self.tags.update(text.replace(">", "<").split("<"))
        self.tags.update(("default", "unknown"))


class RuleFile:
    def __init__(self, document: Document) -> None:
        self.path = str(document.path)
        self.root = document.parse()
        self._definitions = Definitions(self.root, document.path)
        self.rules = list(zip(self.root.iter("rule"), document.lines("rule"), strict=False))

    def undefined(self) -> Iterator[Finding]:
        known = self._definitions
        variables = {element.get("n") for element in self.root.iter("def-var")}
        uses: dict[str, tuple[str, str, Container[str | None]]] = {
            "pattern-item": ("category", "n", known.category_numbers),
            "clip": ("attribute", "part", known.parts),
            "case-of": ("attribute", "part", known.parts),
            "list": ("list", "n", known.lists),
            "call-macro": ("macro", "n", known.macros),
            **dict.fromkeys(("var", "append"), ("variable", "n", variables)),
        }
        for element in self.root.iter(*uses):
            noun, attribute, names = uses[str(element.tag)]
            if (name := element.get(attribute, "")) not in names:
                cause, fault = f"is not a defined {noun}", noun != "variable"
                yield Finding(Kind.UNDEFINED_NAME, self.path, line_of(element), name, cause, fault)

    def unreachable(self, arriving: Arriving | None) -> Iterator[Finding]:
        """Rules whose pattern matches nothing, or only what earlier rules as long take."""
        numbers, words = self._definitions.category_numbers, self._witnesses(arriving)
        earlier: dict[int, list[tuple[list[int], int]]] = {}
        written: dict[str, int] = {}
        for rule, line in self.rules:
            names = [item.get("n", "") for item in rule.iterfind("pattern/pattern-item")]
            if not names or not all(name in numbers for name in names):
                continue
            pattern, cause = [numbers[name] for name in names], ""
            rivals = earlier.setdefault(len(pattern), [])
            if empty := [name for name in names if not words[numbers[name]]]:
                cause = f"can never apply: nothing that reaches it matches the category {empty[0]}"
            elif (first := written.setdefault(element_digest(rule), line)) != line:
                cause = f"repeats the rule at line {first}"
                yield Finding(Kind.DUPLICATE, self.path, line, " ".join(names), cause, False)
                continue
            elif takers := _takers([words[number] for number in pattern], rivals):
                lines = ", ".join(map(str, sorted(takers)))
                cause = f"can never apply: all that it matches goes to the rule at line {lines}"
            elif rule.find(".//reject-current-rule") is None:
                rivals.append((pattern, line))
            if cause:
                yield Finding(Kind.UNREACHABLE_RULE, self.path, line, " ".join(names), cause)

    def literals(self) -> Iterator[tuple[Unit, int | None]]:
        """The words that the rules write themselves."""
        for unit in self.root.iter("lu"):
            if len(unit) > 1 and unit[0].tag == "lit" and unit[1].tag == "lit-tag":
                tags = tuple(unit[1].get("v", "").split("."))
                yield Unit(lemma_of(unit[0].get("v", "")), tags), line_of(unit[0])

    def lemmas_named(self) -> set[str]:
        named = self.root.iter("cat-item", "list-item", "lit")
        return {
            (each.get("lemma") or each.get("v", "")).lower().partition("#")[0] for each in named
        }

    def not_generated(self, generator: Vocabulary) -> Iterator[Finding]:
        for (lemma, tags), line in self.literals():
            if flaw := why_not_generated(
                generator, Unit(lemma, tags[:1]), generator.forms(lemma, tags[0])
            ):
                word, cause = str(Unit(lemma, tags)), f"(written by a rule) {flaw}"
                yield Finding(Kind.MAY_NOT_GENERATE, self.path, line, word, cause, False)

    def _witnesses(self, arriving: Arriving | None) -> dict[int, set[int]]:
        """For each category, the sets of categories that the most general words in it belong to."""
        items = self._definitions.categories
        categories = Categories(items)
        found: dict[int, set[int]] = {number: set() for number, _, _ in items}
        for number, lemma, tags in items:
            if arriving and tags and not self._may_arrive(lemma, tags, arriving):
                continue
            spelt = "".join(f"<{_ANYTHING if tag == '*' else tag}>" for tag in tags or ())
            belongs = categories.of(escape((lemma or "*").replace("*", _ANYTHING)) + spelt)
            if belongs >> number & 1:  # a lemma with capitals does not match even itself
                found[number].add(belongs)
        return found

    def _may_arrive(self, lemma: str, tags: Sequence[str], arriving: Arriving) -> bool:
        # Rules put chunks' names together, and patterns give lemmas that are not words.
        listed = self._definitions.level == TRANSFER and lemma.isalpha()
        return set(tags) - {"*"} <= arriving.tags and (not listed or lemma in arriving.lemmas)


def _takers(words: list[set[int]], rivals: list[tuple[list[int], int]]) -> set[int]:
    """The lines of the rivals that between them match every sequence of these words."""
    groups = {tuple(range(len(rivals)))}
    for position, choices in enumerate(words):
        groups = {
            tuple(i for i in group if belongs >> rivals[i][0][position] & 1)
            for group in groups
            for belongs in choices
        }
        if () in groups:
            return set()
    return {rivals[group[0]][1] for group in groups}


def selected_lemmas(rules: list[SelectionRule]) -> set[str]:
    matches = (match for rule in rules for match in rule.matches())
    return {match.source.value.lower() for match in matches if match.operation}


def idle_selections(path: str, rules: list[SelectionRule], words: Bilingual) -> Iterator[Finding]:
    """Rules that choose only among translations that the dictionary does not give."""
    for rule in rules:
        acts = [(m.source, m.operation.translation) for m in rule.matches() if m.operation]
        if not all(p.test == "lemma" and p.value and "*" not in p.value for a in acts for p in a):
            continue
        if acts and not any(
            loosely(link.target.lemma).lower() == loosely(wanted.value).lower()
            for source, wanted in acts
            for link in words.of_lemma(lemma_of(source.value))
        ):
            source, wanted = acts[0]
            cause = f'can never apply: the dictionary does not translate it as "{wanted.value}"'
            # Such a rule is often there for another variety of the language.
            yield Finding(Kind.UNREACHABLE_RULE, path, rule.place.line, source.value, cause, False)
