"""Propose exceptions to an interchunk or postchunk rule.

These stages cannot pass a match on to another rule, so an exception writes its input as it came.
"""

import re
from collections.abc import Iterator, Sequence

from transect.engine.rules import RuleNumber
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.transfer.chunks import open_chunk
from transect.engine.shallow.transfer.words import split_chunk
from transect.methods.rulebase.remedies.candidates import Candidate, Case, RemedyKind, hurting
from transect.methods.rulebase.remedies.patterns import (
    MOST_TRIED,
    condition_for,
    features_of,
    matches,
)

_ACTION = re.compile(r"(<action\b[^>]*(?<!/)>)(.*)</action>", re.DOTALL)


def chunk_exceptions(
    pair: ShallowPair, number: RuleNumber, cases: Sequence[Case], opens_chunks: bool
) -> Iterator[Candidate]:
    rule = pair.rules[number]
    if not (action := _ACTION.search(rule.text)):
        return

    def features(case: Case) -> Iterator[tuple[int, int, str]]:
        for chunks in matches(pair, number, case):
            heads = [split_chunk(chunk)[0] for chunk in chunks]
            units = open_chunk(*split_chunk(chunks[0]))[1::2] if opens_chunks else heads
            yield from ((len(units), *each) for each in features_of(units))

    for count, position, value in hurting(((c.gain, features(c)) for c in cases), MOST_TRIED):
        test, which = condition_for(f'<clip pos="{position}" part="{{}}"/>', value)
        element, places = "lu" if opens_chunks else "chunk", range(1, count + 1)
        copies = [f'<{element}><clip pos="{n}" part="whole"/></{element}>' for n in places]
        written = "".join(f'{copy}<b pos="{n}"/>' for n, copy in enumerate(copies[:-1], start=1))
        advice = f"Leave the chunks as they are where chunk {position} {which}"
        if opens_chunks:
            test = f'<and><equal><lu-count/><lit v="{count}"/></equal>{test}</and>'
            advice = f"Leave the chunk's words as they are where word {position} of {count} {which}"
        exception = f"<when><test>{test}</test><out>{written}{copies[-1]}</out></when>"
        body = f"<choose>{exception}<otherwise>{action[2]}</otherwise></choose>"
        text = rule.text[: action.start(2)] + body + rule.text[action.end(2) :]
        yield Candidate(RemedyKind.NARROWER, advice, text, number)
