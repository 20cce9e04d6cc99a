"""One version of a pair that holds every candidate edit, so that each is a switch of rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from transect.engine.rules import Rule, RuleNumber
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.places import Document
from transect.methods.rulebase.remedies.candidates import Candidate
from transect.methods.rulebase.rescoring import Switch


class RevisedPair(NamedTuple):
    pair: ShallowPair
    added: frozenset[RuleNumber]
    """With these off, it translates as the original does."""
    switches: dict[Candidate, Switch]


def revise(pair: ShallowPair, candidates: Iterable[Candidate]) -> RevisedPair:
    """A new form of a rule stands just before the old one, as it would in that one's place."""
    by_stage: dict[str, list[Candidate]] = defaultdict(list)
    for each in dict.fromkeys(candidates):
        by_stage["selection" if each.replaces is None else pair.rules[each.replaces].stage] += [
            each
        ]
    documents: dict[str, Document] = {}
    lines: dict[Candidate, list[tuple[str, int, str]]] = {}
    for stage, own in by_stage.items():
        name, document = stage_source(pair, stage)
        text = document.text
        insertions: dict[int, list[Candidate]] = defaultdict(list)
        for each in own:
            old = None if each.replaces is None else pair.rules[each.replaces]
            offset = _offset(text, old) if old else text.rfind("</rules>")
            if offset >= 0 and (old is None or Path(old.path) == document.path):
                insertions[offset].append(each)
        pieces, copied, line = [], 0, 1
        for offset, here in sorted(insertions.items()):
            pieces.append(text[copied:offset])
            copied, line = offset, line + pieces[-1].count("\n")
            for each in here:
                lines[each] = []
                if not each.is_switched_off:
                    lines[each].append((document.path.name, line, each.text))
                    pieces.append(f"{each.text}\n")
                    line += pieces[-1].count("\n")
            for each in here:
                if each.replaces is not None:
                    lines[each].append((document.path.name, line, pair.rules[each.replaces].text))
        documents[Path(name).name] = document.with_text("".join([*pieces, text[copied:]]))
    revised = ShallowPair(pair.mode, pair.rule_base.loader.with_documents(documents))
    revised.take_over(pair)
    numbers = {each: list(_numbers(revised, places)) for each, places in lines.items()}
    added = frozenset(
        n for each, own in numbers.items() if not each.is_switched_off for n in own[0]
    )
    switches = {each: Switch().union(*own) for each, own in numbers.items() if all(own)}
    return RevisedPair(revised, added, switches)


def stage_source(pair: ShallowPair, stage: str) -> tuple[str, Document]:
    """The file that the mode names for a stage, and the document that holds its rules."""
    name = pair.stage_file(stage)
    source = pair.rule_base.loader.source(name)
    return name, source.document if source else Document(name)


def _offset(text: str, rule: Rule) -> int:
    return text.find(rule.text, len(text) - len(text.split("\n", rule.line - 1)[-1]))


def _numbers(
    pair: ShallowPair, places: Sequence[tuple[str, int, str]]
) -> Iterator[list[RuleNumber]]:
    rules = pair.rule_base.rules
    for name, line, text in places:
        yield [n for n in rules.around(name, line) if rules[n].text.strip() == text.strip()]
