"""Propose Constraint Grammar rules that select the reading which the references translate."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transect.authoring.dictionaries.units import Unit
from transect.authoring.learning.shallow.additions import Disambiguation, Neighbour, Proposal
from transect.authoring.learning.shallow.dictionaries import BilingualEntries
from transect.authoring.learning.shallow.evidence import article_length, last_suggester
from transect.authoring.learning.shallow.morphology import first_unit
from transect.authoring.learning.shallow.observation import Observation, Token, streams_before
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.stage_table import native_stage
from transect.engine.shallow.stream import readings

_FEWEST_SUGGESTING = 2
_FEWEST_HELPED = 3
# A rule for a whole part of speech reaches many words that the corpus lacks.
_FEWEST_HELPED_FOR_A_CLASS = 6
_LEAST_PRECISION = 0.3
_COST_OF_A_RIGHT_WORD = 3
# For each thing that a rule names, so that the more general of two equal rules comes first.
_DOUBT = 0.1


class _Cohort(NamedTuple):
    form: str
    """In small letters. Empty if a rule cannot name it."""
    units: list[Unit]


class _Use(NamedTuple):
    sentence: int
    is_confirmed: bool
    wanted: list[Unit]
    """Other readings, whose translation the reference has and the output lacks."""


def last_grammar(pair: ShallowPair) -> int | None:
    """The place of the grammar that runs just before the tagger."""
    kinds = list(map(native_stage, pair.mode.commands))
    place = kinds.index("tagger") - 1 if "tagger" in kinds else -1
    return place if place >= 0 and kinds[place] == "grammar" else None


def propose_disambiguations(
    pair: ShallowPair,
    sources: Sequence[str],
    references: Sequence[list[Token]],
    observations: Sequence[Observation],
    sentences: Sequence[int],
) -> Iterator[Proposal[Disambiguation]]:
    gap = article_length(sentences)
    for (form, rival, context), uses in _uses(
        pair, sources, references, observations, sentences
    ).items():
        last = last_suggester(use.sentence for use in uses)
        early = [use for use in uses if use.sentence <= last]
        witnesses = Counter(
            unit for _, unit in dict.fromkeys((u.sentence, w) for u in early for w in u.wanted)
        )
        right = sum(use.is_confirmed for use in early)
        for unit, count in witnesses.items():
            promise = count - _COST_OF_A_RIGHT_WORD * right
            if count >= max(_FEWEST_SUGGESTING, _LEAST_PRECISION * len(early)) and promise > 0:
                yield Proposal(
                    Disambiguation(unit, form, rival, context),
                    last + 1 + gap,
                    promise - _DOUBT * (bool(form) + bool(context.lemma)),
                    len(uses),
                    _FEWEST_HELPED if form else _FEWEST_HELPED_FOR_A_CLASS,
                )


def _uses(
    pair: ShallowPair,
    sources: Sequence[str],
    references: Sequence[list[Token]],
    observations: Sequence[Observation],
    sentences: Sequence[int],
) -> dict[tuple[str, str, Neighbour], list[_Use]]:
    """The ambiguous words, by their form or else the class that was chosen, and by context."""
    tagger = pair.stage_names.index("tagger")
    ambiguous = streams_before(pair, sources, tagger)
    tagged = pair.run(ambiguous, span=slice(tagger, tagger + 1))
    bilingual, cohort_of = BilingualEntries(pair), Memo(_cohort)

    def translations(unit: Unit) -> set[tuple[str, str]]:
        entries = bilingual.of[unit]
        return {(each.lemma.lower(), each.pos) for each in entries.targets} if entries else set()

    uses: dict[tuple[str, str, Neighbour], list[_Use]] = defaultdict(list)
    for before, after, reference, seen, sentence in zip(
        ambiguous, tagged, references, observations, sentences, strict=True
    ):
        cohorts = [cohort_of[unit] for unit in before[1::2]]
        present, lacking = _lemmas(reference), _lemmas(seen.leftovers)
        for place, ((form, units), choice) in enumerate(zip(cohorts, after[1::2], strict=True)):
            if len(units) < 2 or not form:
                continue
            chosen = first_unit[readings(choice)[-1]]
            is_confirmed = not present.isdisjoint(translations(chosen))
            wanted = [
                Unit(unit.lemma, unit.tags[:1])
                for unit in units
                if not is_confirmed and unit.lemma.isalpha() and lacking & translations(unit)
            ]
            classes = [Unit("", unit.tags) for unit in wanted if unit.pos != chosen.pos]
            for context in _contexts(cohorts, place):
                uses[form, "", context].append(_Use(sentence, is_confirmed, wanted))
                uses["", chosen.pos, context].append(_Use(sentence, is_confirmed, classes))
    return uses


def _cohort(unit: str) -> _Cohort:
    form, *analyses = readings(unit)
    units = [each for each in map(first_unit.__getitem__, analyses) if each.tags]
    return _Cohort(form.lower() if form.isalpha() else "", units)


def _lemmas(tokens: Sequence[Token]) -> set[tuple[str, str]]:
    return {(unit.lemma.lower(), unit.pos) for token in tokens for unit in token.analyses}


def _contexts(cohorts: Sequence[_Cohort], place: int) -> Iterator[Neighbour]:
    """A neighbour's form, and its part of speech if all its readings have the same."""
    for offset in (-1, 1):
        if 0 <= place + offset < len(cohorts):
            form, units = cohorts[place + offset]
            if form:
                yield Neighbour(offset, form, "")
            if len(classes := {unit.pos for unit in units}) == 1:
                yield Neighbour(offset, "", classes.pop())
