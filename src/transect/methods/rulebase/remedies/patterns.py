"""Propose exceptions to a transfer or grammar rule, for the words on which it does harm."""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import quoteattr

from transect.engine.rules import RuleNumber
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import readings, split_lemma, unescape
from transect.engine.shallow.transfer.program import TRANSFER
from transect.engine.shallow.transfer.stage import Step, Transfer
from transect.methods.rulebase.remedies.candidates import Candidate, Case, RemedyKind, hurting

_MOST_TRIED = 4
_TAG = re.compile(r"<([^>]*)>")
_REJECTION = '<choose><when><test>{}</test><reject-current-rule shifting="no"/></when></choose>'


def transfer_exceptions(
    pair: ShallowPair, number: RuleNumber, cases: Sequence[Case]
) -> Iterator[Candidate]:
    """Only in rules that read words: Apertium's chunk stages cannot pass a match on."""
    rule = pair.rules[number]
    at = pair.stage_names.index(rule.stage)
    stage, action = pair.stages()[at].run, re.search(r"<action\b[^>]*(?<!/)>", rule.text)
    if not (isinstance(stage, Transfer) and stage.level == TRANSFER and action):
        return
    index = number - pair.rule_base.numbers_of(rule.stage).start

    def features(case: Case) -> Iterator[tuple[int, str]]:
        (stream,) = pair.run([deformat(case.source)], span=slice(at))
        steps: list[Step] = []
        stage.run(stream, log=steps)
        units = stage.as_read(stream)[1::2]
        for step in (each for each in steps if each.rule == index):
            for position, unit in enumerate(units[step.start :][: step.length], start=1):
                lemma, tags = split_lemma(readings(unit)[0])
                yield position, unescape(lemma).lower()
                yield from ((position, f"<{tag}>") for tag in _TAG.findall(tags))

    for position, value in hurting(((c.gain, features(c)) for c in cases), _MOST_TRIED):
        clip = f'<clip pos="{position}" side="sl" part="{{}}"/>'
        if tag := _TAG.fullmatch(value):
            parts = clip.format("tags") + f"<lit-tag v={quoteattr(tag[1])}/>"
            test, which = f"<contains-substring>{parts}</contains-substring>", f"has {value}"
        else:
            parts = clip.format("lem") + f"<lit v={quoteattr(value)}/>"
            test, which = f'<equal caseless="yes">{parts}</equal>', f'is "{value}"'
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
    for form in hurting(found, _MOST_TRIED, everywhere=True) if semicolon else ():
        text = f'{body.rstrip(" ")} (NOT 0 ("<{form}>"i)) ;{rest}'
        yield Candidate(RemedyKind.NARROWER, f'Do not apply this rule to "{form}"', text, number)
