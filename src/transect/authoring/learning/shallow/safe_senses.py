"""The translations that one corpus is evidence enough to change in a mature pair.

Most corpora have a topic. Manuals put "directori" for "répertoire" every time, and that says
nothing of other text. So a default needs a dictionary behind it, or sentences on many topics. Any
other translation holds only in a phrase.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from transect.authoring.learning.shallow.additions import Neighbour
from transect.authoring.learning.shallow.evidence import last_suggester
from transect.authoring.learning.shallow.likeness import are_cognates
from transect.authoring.learning.shallow.observation import (
    CONTENT_WORDS,
    Observation,
    Token,
    is_half_a_phrase,
)
from transect.authoring.learning.shallow.word_uses import Sense, Subject, Use

_FEWEST_SUGGESTING = 2
_LEAST_SHARE_OF_AN_ALTERNATIVE = 0.4
_LEAST_SHARE = 0.7
_LEAST_SHARE_IN_VARIED_TEXT = 0.5
_MOST_RIGHT_IN_VARIED_TEXT = 0.15
_MOST_IN_ONE_PHRASE = 0.5
# Manuals have 110 to 190, a game's stories 290, and news 600.
_VARIETY_OF_MANY_TOPICS = 400
_VARIETY_OF_SEVERAL_TOPICS = 150
_COST_OF_A_RIGHT_WORD = 3
_CONTEXTS_OF_A_SENSE = 4
_WORDS_APART = 3
# So that of two equal rules the default comes first.
_DOUBT = 0.5
_CLASSES = (*CONTENT_WORDS, "adv")
_TERMS = ("n", "adj")
_JOINING = ("pr", "det", "cnjcoo")


def has_many_topics(observations: Iterable[Observation]) -> bool:
    return _variety(observations) >= _VARIETY_OF_MANY_TOPICS


def _variety(observations: Iterable[Observation], apart_from: str = "") -> float:
    """Of nouns from different sentences, one pair in so many is the same word."""
    nouns = Counter(
        lemma
        for seen in observations
        for lemma in {w.source.lemma.lower() for w in seen.words if w.source.pos == "n"}
        if lemma != apart_from
    )
    alike = sum(count * (count - 1) for count in nouns.values())
    return nouns.total() * (nouns.total() - 1) / max(alike, 1)


def general_defaults(subject: Subject) -> Iterator[Sense]:
    """In a corpus of many topics, a word that nearly all of them have in place of the present."""
    uses = subject.uses[None]
    right = sum(use.is_confirmed for use in uses)
    if subject.unit.pos not in _CLASSES or right > _MOST_RIGHT_IN_VARIED_TEXT * len(uses):
        return
    for sense, share in _suggested(uses, None):
        wanting = {use.sentence: use.seen for use in uses if sense.lemma in use.wanted}
        tokens = [(seen, t) for seen in wanting.values() for t in _tokens(seen, sense.lemma)]
        if (
            share >= _LEAST_SHARE_IN_VARIED_TEXT
            and _is_spread(subject, sense.lemma)
            and _variety(wanting.values(), subject.unit.lemma.lower()) >= _VARIETY_OF_SEVERAL_TOPICS
            and not is_half_a_phrase(tokens)
        ):
            yield sense


def listed_defaults(subject: Subject, listed: Collection[str]) -> Iterator[Sense]:
    """`listed` has the translations that may become the default, besides the entries' own."""
    source, targets, _ = subject.entries
    if source.pos not in _CLASSES:
        return
    alternatives = {each.lemma for each in targets}
    for sense, share in _suggested(subject.uses[None], None):
        if sense.lemma in alternatives:
            is_safe = share >= _LEAST_SHARE_OF_AN_ALTERNATIVE
        else:  # a cognate has most of the word's senses
            is_safe = sense.lemma.lower() in listed and share >= _LEAST_SHARE
            is_safe &= not any(are_cognates(source.lemma, each) for each in alternatives)
        if is_safe and _is_spread(subject, sense.lemma):
            yield sense


def _is_spread(subject: Subject, lemma: str) -> bool:
    """Whether no one neighbour accounts for most of the references that have it."""
    counts = {
        context: sum(lemma in use.wanted for use in uses)
        for context, uses in subject.uses.items()
        if not context or (context.lemma and context.pos in CONTENT_WORDS)
    }
    return _MOST_IN_ONE_PHRASE * counts.pop(None) >= max(counts.values(), default=0)


def collocations(subject: Subject, listed: Collection[str]) -> Iterator[Sense]:
    """Translations beside one word, which the references have in the same phrase."""
    found: dict[str, list[Sense]] = {}
    for context, uses in subject.uses.items():
        if not context or not context.lemma or len(uses) < 2 * _FEWEST_SUGGESTING:
            continue
        for sense, share in _suggested(uses, context):
            is_listed = sense.lemma.lower() in listed
            if share < _LEAST_SHARE or not _can_decide(subject.unit.pos, context, is_listed):
                continue
            tokens = [(use.seen, t) for use in uses if (t := _in_phrase(use, context, sense.lemma))]
            if len(tokens) >= _LEAST_SHARE * len(uses) and not is_half_a_phrase(tokens):
                found.setdefault(sense.lemma, []).append(sense)
    for senses in found.values():
        yield from sorted(senses, key=lambda sense: -sense.promise)[:_CONTEXTS_OF_A_SENSE]


def _can_decide(pos: str, context: Neighbour, is_listed: bool) -> bool:
    """Outside a term, a word that no dictionary gives is mostly a translator's own synonym."""
    if not is_listed:
        return pos in _TERMS and context.pos in _TERMS
    if pos == "pr":
        return context.pos == "n" if context.offset > 0 else context.pos == "vblex"
    return context.pos in CONTENT_WORDS


def _suggested(uses: Sequence[Use], context: Neighbour | None) -> Iterator[tuple[Sense, float]]:
    """By the first half of the uses, each with the share of those that want it."""
    last = last_suggester(use.sentence for use in uses)
    early = [use for use in uses if use.sentence <= last]
    right = sum(use.is_confirmed for use in early)
    witnesses = dict.fromkeys((use.sentence, lemma) for use in early for lemma in use.wanted)
    sentences = len({use.sentence for use in early})
    for lemma, count in Counter(lemma for _, lemma in witnesses).items():
        promise = count - _COST_OF_A_RIGHT_WORD * right
        if count >= _FEWEST_SUGGESTING and promise > 0:
            promise_left = promise - _DOUBT * bool(context)
            yield Sense(promise_left, lemma, context, last, len(uses)), count / sentences


def _in_phrase(use: Use, context: Neighbour, lemma: str) -> Token | None:
    """The reference's word for the lemma, if the neighbour's translation stands by it."""
    seen, other = use.seen, use.place + context.offset
    if abs(context.offset) > 1 and seen.words[(use.place + other) // 2].source.pos not in _JOINING:
        return None
    expected = seen.words[other].expected
    for token in _tokens(seen, lemma):
        places = range(token.place - _WORDS_APART, token.place + _WORDS_APART + 1)
        # "a la pràctica" for "en pratique" has an article that no choice of a word can bring.
        if seen.words[use.place].source.pos == "pr":
            places = range(token.place + context.offset, token.place + context.offset + 1)
        around = seen.reference[max(places.start, 0) : max(places.stop, 0)]
        if any(not each.spellings.isdisjoint(expected) for each in around):
            return token
    return None


def _tokens(seen: Observation, lemma: str) -> list[Token]:
    return [token for token in seen.leftovers if any(u.lemma == lemma for u in token.analyses)]
