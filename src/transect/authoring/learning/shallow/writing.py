"""Learned entries and rules as Apertium's `.dix`, `.rlx`, `.lrx`, `.t1x` and `.t2x` source."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from transect.authoring.dictionaries.units import Tags, Unit, lemma_of
from transect.authoring.dictionaries.writing import DECLARATION, comment_xml, entry_xml, quoted
from transect.authoring.learning.result import Kept
from transect.authoring.learning.shallow.additions import (
    LEARNED,
    Additions,
    Category,
    Choice,
    Disambiguation,
    Lexeme,
    Rewrite,
)
from transect.engine.shallow.sources.dix import Call, Sides

# Below every other rule's. It only keeps a new translation from becoming the default.
_WEIGHT_OF_THE_OLD_DEFAULT = 0.01
_CAPITALISED_ANYWHERE = ("np", "n", "adj")
_HEADING = "Learned from a corpus. The counts are of its sentences."
_SYMBOL = re.compile(r'<s n="([^"]*)"')
_EQUAL_SIDES = re.compile(r"<p><l>(.*)</l><r>\1</r></p>")


def described(additions: Additions) -> Iterator[Kept]:
    def kept(kind: str, rule: str, note: str) -> Kept:
        return Kept(kind, rule, note.removeprefix(f"{LEARNED}: "))

    for word in additions.words:
        yield kept("entry", f"{word.source} → {word.target}", word.note)
    for reading in additions.disambiguations:
        yield kept("grammar", _grammar_rule(reading, {}), reading.note)
    for choice in additions.choices:
        where = ""
        if context := choice.context:
            where = f", with {context.lemma}<{context.pos}> at {context.offset:+}"
        yield kept("selection", f"{choice.source} → {choice.target.lemma}{where}", choice.note)
    for rule in (*additions.chunk_rules, *additions.word_rules):
        yield kept("transfer", _summary(rule), rule.note)


def lexemes(stage: str, additions: Additions) -> dict[Lexeme, str]:
    """What a monolingual dictionary gains, with the notes."""
    field = {"analysis": "analysed", "generation": "generated"}.get(stage)
    words = additions.words if field else ()
    return {each: word.note for word in words if (each := getattr(word, str(field)))}


def dictionary_entries(stage: str, additions: Additions, reverse: bool = False) -> list[str]:
    """For the dictionary of this stage, a line each."""
    entries = [
        entry_xml([Sides(lemma_of(stem), lemma_of(stem)), Call(paradigm)], {"lm": lemma, "c": note})
        for (lemma, stem, paradigm), note in lexemes(stage, additions).items()
    ]
    if stage == "bilingual":
        notes = {(w.source, w.target): w.note for w in additions.words if not w.was_listed}
        for choice in (each for each in additions.choices if each.displaced):
            notes.setdefault((choice.source, choice.target), choice.note)
        entries = [
            entry_xml(
                [Sides(*map(str, sides[:: -1 if reverse else 1]))],
                {"r": "RL" if reverse else "LR", "c": note},
            )
            for sides, note in notes.items()
        ]
    return [_EQUAL_SIDES.sub(r"<i>\1</i>", entry) for entry in entries]


def symbols_in(lines: Iterable[str]) -> set[str]:
    return set(_SYMBOL.findall("".join(lines)))


def grammar_rules(rules: Sequence[Disambiguation], lists: Mapping[str, str]) -> Iterator[str]:
    """`lists` has the grammar's own names for tags."""
    for rule in rules:
        yield from ("", f"# {rule.note}", _grammar_rule(rule, lists))


def _grammar_rule(rule: Disambiguation, lists: Mapping[str, str]) -> str:
    def named(tag: str) -> str:
        return lists.get(tag, f"({tag})")

    reading, form, rival, (offset, neighbour, pos), _ = rule
    target = f'("{reading.lemma}" {reading.pos})' if reading.lemma else named(reading.pos)
    own = f'("<{form}>"i)' if form else named(rival)
    context = f'{offset} ("<{neighbour}>"i)' if neighbour else f"{offset}C {named(pos)}"
    return f"SELECT:{LEARNED} {target} IF (0 {own}) ({context}) ;"


def selection_rules(choices: Sequence[Choice], indent: str = "  ") -> list[str]:
    """Their lines. The choices' own rules come last, in their order."""
    lines: list[str] = []

    def add(weight: float, note: str, *items: str) -> None:
        opening = f'<rule weight="{weight}" c={quoted(note)}>'
        lines.extend((opening, *(indent + item for item in items), "</rule>"))

    # A default that is still on trial may be switched off.
    settled = {each.source for each in choices if not each.context and each.note != LEARNED}
    for choice in choices:
        if choice.displaced and choice.source not in settled:
            settled.add(choice.source)
            match = _match(choice.source.lemma, choice.tags, choice.displaced)
            add(_WEIGHT_OF_THE_OLD_DEFAULT, "the former default", match)
    for source, target, context, weight, _, tags, context_tags, note in choices:
        items = [_match(source.lemma, tags, target.lemma)]
        if context:
            items += ["<match/>"] * (abs(context.offset) - 1)
            items.append(_match(context.lemma, context_tags))
        add(weight, note, *items[:: -1 if context and context.offset < 0 else 1])
    return lines


def _match(lemma: str, patterns: Tags, selected: str = "") -> str:
    named = f" lemma={quoted(lemma)}" if lemma else ""
    rest = f"><select lemma={quoted(selected)}/></match>" if selected else "/>"
    return _joined("or", [f"<match{named} tags={quoted(each)}{rest}" for each in patterns])


def _starting(tags: Tags) -> list[str]:
    """A star stands for one tag or more."""
    return [quoted(".".join(each)) for each in ((tags, (*tags, "*")) if tags else [()])]


def selection_file(rules: Sequence[str]) -> str:
    lines = [DECLARATION, comment_xml(_HEADING), "<rules>", *(f"  {rule}" for rule in rules)]
    return "\n".join([*lines, "</rules>", ""])


def transfer_file(rules: Sequence[Rewrite], of_chunks: bool) -> str:
    names: dict[Category, str] = {}
    for category in (category for rule in rules for category in rule.pattern):
        if category not in names:
            label = "".join(
                filter(str.isalnum, _label(category)[:30].encode("ascii", "ignore").decode())
            )
            names[category] = f"c{len(names) + 1}_{label}"
    root = "interchunk" if of_chunks else "transfer"
    lines = [DECLARATION, comment_xml(_HEADING), f"<{root}>", "  <section-def-cats>"]
    for (lemma, tags), name in names.items():
        named = f" lemma={quoted(lemma)}" if lemma and tags else ""
        items = "".join(f"<cat-item{named} tags={each}/>" for each in _starting(tags))
        lines.append(f'    <def-cat n="{name}">{items}</def-cat>')
    lines += [
        "  </section-def-cats>",
        '  <section-def-attrs><def-attr n="none"><attr-item tags="x"/></def-attr>'
        "</section-def-attrs>",
        '  <section-def-vars><def-var n="unused"/></section-def-vars>',
        "  <section-rules>",
    ]
    for rule in rules:
        items = "".join(f'<pattern-item n="{names[category]}"/>' for category in rule.pattern)
        lines += [
            f"    <rule comment={quoted(_summary(rule))} c={quoted(rule.note)}>",
            f"      <pattern>{items}</pattern>",
            "      <action>",
            *(f"        {step}" for step in _Action(rule, of_chunks).steps()),
            "      </action>",
            "    </rule>",
        ]
    return "\n".join([*lines, "  </section-rules>", f"</{root}>", ""])


def _label(category: Category | Unit) -> str:
    return ".".join(filter(None, (category.lemma, *category.tags))) or "unknown"


def _summary(rule: Rewrite) -> str:
    output = (str(each + 1) if isinstance(each, int) else _label(each) for each in rule.output)
    return f"{' '.join(map(_label, rule.pattern))} -> {' '.join(output)}"


class _Action:
    def __init__(self, rule: Rewrite, of_chunks: bool) -> None:
        self._rule, self._of_chunks = rule, of_chunks

    def steps(self) -> Iterator[str]:
        """Not with `reject-current-rule`, after which Apertium writes blanks twice."""
        pattern, _, blank, *_ = self._rule
        needs = [] if blank is None else [_equal('<b pos="1"/>', blank)]
        for place, (lemma, tags) in enumerate(pattern):
            if lemma and not tags:  # a pattern cannot name an unknown word
                needs.append(_joined("or", [_equal(self._clip(place), e) for e in lemma.split()]))
        if not needs:
            yield self._rewriting()
            return
        yield f"<choose><when><test>{_joined('and', needs)}</test>"
        yield f"  {self._rewriting()}"
        yield f"</when><otherwise>{self._out(range(len(pattern)))}</otherwise></choose>"

    def _rewriting(self) -> str:
        pattern, output, *_ = self._rule
        first = pattern[0].tags[:1]
        if output[0] == 0 or (not self._of_chunks and first in ((), ("np",))):
            return self._out(output)
        # The capital stays at the front.
        moves = ""
        if isinstance(output[0], int):
            moves = _when(self._has_case(output[0], "aa"), self._recase(output[0], "Aa"))
            capitalised = output
        else:
            capitalised = (Unit(output[0].lemma.capitalize(), output[0].tags), *output[1:])
        if 0 in output and (self._of_chunks or first[0] not in _CAPITALISED_ANYWHERE):
            moves += self._recase(0, "aa")
        otherwise = f"<otherwise>{self._out(output)}</otherwise>"
        return _when(self._has_case(0, "Aa"), moves + self._out(capitalised), otherwise)

    def _clip(self, place: int, part: str = "lem", element: str = "clip") -> str:
        side = "" if self._of_chunks else ' side="tl"'
        return f'<{element} pos="{place + 1}"{side} part="{part}"/>'

    def _has_case(self, place: int, case: str) -> str:
        return _equal(self._clip(place, element="case-of"), case)

    def _recase(self, place: int, case: str) -> str:
        return f'<modify-case>{self._clip(place)}<lit v="{case}"/></modify-case>'

    def _out(self, output: Sequence[int | Unit]) -> str:
        unit = "chunk" if self._of_chunks else "lu"
        contents = (
            self._clip(each, "whole")
            if isinstance(each, int)
            else f"<lit v={quoted(each.lemma)}/><lit-tag v={quoted('.'.join(each.tags))}/>"
            for each in output
        )
        return f"<out>{'<b/>'.join(f'<{unit}>{each}</{unit}>' for each in contents)}</out>"


def _joined(operator: str, tests: Sequence[str]) -> str:
    return f"<{operator}>{''.join(tests)}</{operator}>" if len(tests) > 1 else tests[0]


def _equal(value: str, text: str) -> str:
    return f"<equal>{value}<lit v={quoted(text)}/></equal>"


def _when(test: str, steps: str, otherwise: str = "") -> str:
    return f"<choose><when><test>{test}</test>{steps}</when>{otherwise}</choose>"
