"""Propose exceptions to a transfer or grammar rule, for the words on which it does harm."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import cast
from xml.sax.saxutils import quoteattr

from transect.engine.rules import RuleNumber
from transect.engine.shallow.lexicon import TAG
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import readings, split_lemma, unescape
from transect.engine.shallow.transfer.stage import Step, Transfer
from transect.methods.rulebase.remedies.candidates import Candidate, Case, RemedyKind, hurting

MOST_TRIED = 4
_REJECTION = '<choose><when><test>{}</test><reject-current-rule shifting="no"/></when></choose>'


def transfer_stage(pair: ShallowPair, number: RuleNumber) -> Transfer:
    return cast(Transfer, pair.stages()[pair.stage_names.index(pair.rules[number].stage)].run)


def matches(pair: ShallowPair, number: RuleNumber, case: Case) -> Iterator[list[str]]:
    """The units that a transfer rule takes, each time that it applies in a segment."""
    name, stage = pair.rules[number].stage, transfer_stage(pair, number)
    (stream,) = pair.run([deformat(case.source)], span=slice(pair.stage_names.index(name)))
    steps: list[Step] = []
    stage.run(stream, log=steps)
    units, index = stage.as_read(stream)[1::2], number - pair.rule_base.numbers_of(name).start
    return (units[s.start :][: s.length] for s in steps if s.rule == index and s.length)


def features_of(units: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each unit's position, from 1, with its lemma and with each of its tags."""
    for position, unit in enumerate(units, start=1):
        lemma, tags = split_lemma(readings(unit)[0])
        yield position, unescape(lemma).lower()
        yield from ((position, f"<{tag}>") for tag in TAG.findall(tags))


def condition_for(clip: str, value: str) -> tuple[str, str]:
    """The condition that a unit has a feature, in XML and in words. `clip` has {} for its part."""
    if tag := TAG.fullmatch(value):
        parts = clip.format("tags") + f"<lit-tag v={quoteattr(tag[1])}/>"
        return f"<contains-substring>{parts}</contains-substring>", f"has {value}"
    parts = clip.format("lem") + f"<lit v={quoteattr(value)}/>"
    return f'<equal caseless="yes">{parts}</equal>', f'is "{value}"'


def transfer_exceptions(
    pair: ShallowPair, number: RuleNumber, cases: Sequence[Case]
) -> Iterator[Candidate]:
    rule = pair.rules[number]
    if not (action := re.search(r"<action\b[^>]*(?<!/)>", rule.text)):
        return
    found = (
        (case.gain, chain.from_iterable(map(features_of, matches(pair, number, case))))
        for case in cases
    )
    for position, value in hurting(found, MOST_TRIED):
        test, which = condition_for(f'<clip pos="{position}" side="sl" part="{{}}"/>', value)
        text = rule.text[: action.end()] + _REJECTION.format(test) + rule.text[action.end() :]
        advice = f"Do not apply this rule where its word {position} {which}"
        yield Candidate(RemedyKind.NARROWER, advice, text, number)


def grammar_exceptions(
    pair: ShallowPair, number: RuleNumber, cases: Sequence[Case]
) -> Iterator[Candidate]:
    body, semicolon, rest = pair.rules[number].text.rpartition(";")
    prepared = pair.prepare([case.source for case in cases])

    def forms(segment: int) -> Iterator[str]:
        for word in prepared.trace(segment).words:
            rejected = (each.source for each in word.rejected if each.rule == number)
            yield from (form.lower() for form in rejected if form.isalpha())

    found = ((case.gain, forms(n)) for n, case in enumerate(cases))
    for form in hurting(found, MOST_TRIED, everywhere=True) if semicolon else ():
        if re.search(f'"<?{form}>?"', body, re.IGNORECASE):  # it would only delete the rule
            continue
        text = f'{body.rstrip(" ")} (NOT 0 ("<{form}>"i)) ;{rest}'
        yield Candidate(RemedyKind.NARROWER, f'Do not apply this rule to "{form}"', text, number)
