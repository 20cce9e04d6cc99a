"""Propose lexical-selection rules: a new default, or a translation for one context."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import cast

from transect.authoring.dictionaries.units import Tags, Unit, parse_unit
from transect.authoring.learning.shallow.additions import Choice, Neighbour, Proposal
from transect.authoring.learning.shallow.dictionaries import BilingualEntries, Dictionaries
from transect.authoring.learning.shallow.evidence import article_length, last_suggester
from transect.authoring.learning.shallow.observation import (
    CONTENT_WORDS,
    Observation,
    Word,
    after_selection,
)
from transect.authoring.learning.shallow.safe_senses import (
    collocations,
    general_defaults,
    has_many_topics,
    listed_defaults,
)
from transect.authoring.learning.shallow.word_uses import Sense, Subject, Use
from transect.engine.shallow.lexical_selection import Selector
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.loader import SourceLoader
from transect.engine.shallow.stream import readings

# A learned default outweighs the pair's own, and loses to its rules with a context, of 1 or so.
_WEIGHT_OF_A_DEFAULT = 0.5
_WEIGHT_OVER_A_DEFAULT = 0.05
_WEIGHT_OF_A_CONTEXT = 1.5
_WEIGHT_STEP = 0.001
_OFFSETS = (-2, -1, 1, 2)
_FEWEST_SUGGESTING = 2
_FEWEST_HELPED = 3
_FEWEST_HELPED_BY_A_COLLOCATION = 2
_FEWEST_HELPED_BY_A_NEW_DEFAULT = 1
_DEFAULTS_OF_A_WORD = 3
_LEAST_LINK = 0.1
_LEAST_PRECISION = 0.25
_COST_OF_A_RIGHT_WORD = 3
_CONTEXTS_OF_A_SENSE = 4
# Rare contexts fit by chance, so that of two equal rules the default comes first.
_DOUBT = 0.5


class Chooser:
    def __init__(
        self, dictionaries: Dictionaries, sentences: Sequence[int], is_young: bool
    ) -> None:
        self._dictionaries, self._sentences, self._is_young = dictionaries, sentences, is_young
        self._proposed: Counter[Unit] = Counter()
        self._tried: set[tuple[Unit, str, Neighbour | None]] = set()

    def proposals(
        self, pair: ShallowPair, observations: Sequence[Observation]
    ) -> Iterator[Proposal[Choice]]:
        shapes = {word.source.tags for seen in observations for word in seen.words}
        gap, is_varied = article_length(self._sentences), has_many_topics(observations)
        for source, subject in self._subjects(pair, observations).items():
            _, targets, left_over = subject.entries
            senses = (
                [*_new_defaults(subject, gap), *_senses_in_context(subject)]
                if self._is_young
                else self._safe_senses(pair, subject, is_varied)
            )
            for promise, lemma, context, last, cost in sorted(senses, key=lambda s: s.promise):
                if (source, lemma, context) in self._tried:
                    continue
                self._tried.add((source, lemma, context))
                self._proposed[source] += 1  # no two rules tie, and the more promising wins
                default, weight = _default(pair, subject)
                weight = max(_WEIGHT_OF_A_DEFAULT, weight + _WEIGHT_OVER_A_DEFAULT)
                weight += _WEIGHT_OF_A_CONTEXT if context else 0
                listed = next((each for each in targets if each.lemma == lemma), None)
                target = listed or self._dictionaries.fitted(lemma, targets[0], left_over)
                if self._dictionaries.has_wrong_gender(target, left_over):
                    continue
                choice = Choice(
                    source,
                    target,
                    context,
                    round(weight + _WEIGHT_STEP * self._proposed[source], 3),
                    None if listed else default,
                    _patterns(source.tags, shapes),
                    _patterns((context.pos,), shapes) if context else (),
                )
                if self._is_young:
                    fewest = _FEWEST_HELPED if context else _FEWEST_HELPED_BY_A_NEW_DEFAULT
                else:
                    fewest = _FEWEST_HELPED_BY_A_COLLOCATION if context else _FEWEST_HELPED
                yield Proposal(choice, last + 1 + gap, promise, cost, fewest)

    def _safe_senses(self, pair: ShallowPair, subject: Subject, is_varied: bool) -> list[Sense]:
        listing, source = self._dictionaries.listing, subject.entries.source
        # A corpus is in one variety, and a rule would choose for them all.
        if source.lemma in listing.varying or not any(use.wanted for use in subject.uses[None]):
            return []
        listed = listing.translations(source.lemma, source.tags)
        # For a noun or a verb the other direction has other senses: "grifo" is a griffin too.
        vouched = listing.glosses(source.lemma) if source.pos in ("n", "vblex") else listed
        defaults = [
            *listed_defaults(subject, vouched),
            *(general_defaults(subject) if is_varied else ()),
        ]
        # A default that the pair's authors wrote rests on more than one corpus.
        if defaults and _default(pair, subject)[1]:
            defaults = []
        return [*defaults, *collocations(subject, listed)]

    def _subjects(
        self,
        pair: ShallowPair,
        observations: Sequence[Observation],
    ) -> dict[Unit, Subject]:
        bilingual, subjects = BilingualEntries(pair), {}
        for sentence, seen in zip(self._sentences, observations, strict=True):
            for place, word in enumerate(seen.words):
                if not word.target.tags or not _is_plain(word.source.lemma):
                    continue
                entries = bilingual.of[word.source]
                if not entries or not all(_is_plain(each.lemma) for each in entries.targets):
                    continue
                if entries.source not in subjects:
                    listed = {each.lemma.lower() for each in entries.targets}
                    listed.update(self._dictionaries.listing.translations(entries.source.lemma))
                    subjects[entries.source] = Subject(word.source, entries, listed=listed)
                subject = subjects[entries.source]
                is_confirmed = place not in seen.unconfirmed
                wanted = {} if is_confirmed else _wanted(seen, place, subject, self._is_young)
                use = Use(sentence, is_confirmed, wanted, seen, place)
                for context in (None, *_contexts(seen.words, place)):
                    subject.uses[context].append(use)
        return subjects


def _wanted(seen: Observation, place: int, subject: Subject, any_class: bool) -> dict[str, float]:
    word, targets = seen.words[place], subject.entries.targets
    wanted = {
        unit.lemma: link
        for token, link in sorted(seen.unconfirmed[place], key=lambda each: each[1])
        for unit in token.analyses
        if unit.pos == word.target.pos == targets[0].pos
        and (any_class or unit.pos in CONTENT_WORDS)
        # With a capital of its own it is a name, as "la Terra" is for "el planeta".
        if _is_plain(unit.lemma) and (token.form.islower() or not word.source.lemma.islower())
    }
    classes = {each.pos for each in targets}
    return wanted | {
        unit.lemma: 1.0
        for token in seen.leftovers
        for unit in token.analyses
        if unit.lemma.lower() in subject.listed and unit.pos in classes
    }


def _new_defaults(subject: Subject, gap: int) -> list[Sense]:
    """In a young pair the present default is a guess too, so one sentence may suggest another.

    The later sentences judge it. Where a dictionary lists it too, even the next ones do.
    """
    uses = subject.uses[None]
    right, links = sum(use.is_confirmed for use in uses), _links(uses)
    senses = []
    for lemma, found in links.items():
        is_listed = lemma.lower() in subject.listed
        last = min(found) - (gap if is_listed else 0)
        is_usual = len(found) >= _LEAST_PRECISION * len(uses) or len(found) > _FEWEST_HELPED
        is_linked = sum(found.values()) > _LEAST_LINK * len(uses)
        is_promising = max(found) > last + gap and len(found) > right and is_usual and is_linked
        if is_promising and (is_listed or not _is_part_of_a_phrase(found, links.values())):
            senses.append(Sense(sum(found.values()), lemma, None, last, len(uses)))
    return sorted(senses, key=lambda sense: -sense.promise)[:_DEFAULTS_OF_A_WORD]


def _senses_in_context(subject: Subject) -> Iterator[Sense]:
    if not any(use.wanted for use in subject.uses[None]):
        return
    in_context: dict[str, list[Sense]] = defaultdict(list)
    for context, uses in subject.uses.items():
        if context is None:
            continue
        last = last_suggester(use.sentence for use in uses)
        early = [use for use in uses if use.sentence <= last]
        right, links = sum(use.is_confirmed for use in early), _links(early)
        for lemma, found in links.items():
            promise = len(found) - _COST_OF_A_RIGHT_WORD * right
            if len(found) < max(_FEWEST_SUGGESTING, _LEAST_PRECISION * len(early)) or promise <= 0:
                continue
            # A translation that no dictionary has needs to hold in a collocation.
            is_loose = not (context.lemma and context.pos in CONTENT_WORDS)
            is_weak = sum(found.values()) < _LEAST_LINK * len(found)
            is_doubtful = is_loose or is_weak or _is_part_of_a_phrase(found, links.values())
            if lemma.lower() in subject.listed or not is_doubtful:
                in_context[lemma].append(Sense(promise - _DOUBT, lemma, context, last, len(uses)))
    for senses in in_context.values():
        yield from sorted(senses, key=lambda sense: -sense.promise)[:_CONTEXTS_OF_A_SENSE]


def _links(uses: Iterable[Use]) -> dict[str, dict[int, float]]:
    """For each lemma that is wanted, its link in each sentence."""
    links: dict[str, dict[int, float]] = defaultdict(dict)
    for use in uses:
        for lemma, link in use.wanted.items():
            links[lemma][use.sentence] = link
    return links


def _is_part_of_a_phrase(own: Mapping[int, float], links: Iterable[Mapping[int, float]]) -> bool:
    """Whether another word always comes with it, as in "còpia de seguretat" for "sauvegarde".

    The links go by sentence. Equal ones are those of one word, which has several lemmas.
    """
    return any(all(other.get(n, link) != link for n, link in own.items()) for other in links)


def _patterns(tags: Tags, shapes: Set[Tags]) -> Tags:
    """Those that match the words which start with these tags. A star is one tag or more."""
    longer = any(len(shape) > len(tags) and shape[: len(tags)] == tags for shape in shapes)
    found = {tags: tags in shapes, (*tags, "*"): longer}
    return tuple(".".join(pattern) for pattern, is_needed in found.items() if is_needed)


def _contexts(words: Sequence[Word], place: int) -> list[Neighbour]:
    found = []
    for offset in _OFFSETS:
        if 0 <= place + offset < len(words) and (unit := words[place + offset].source).tags:
            if _is_plain(unit.lemma):
                found.append(Neighbour(offset, unit.lemma.lower(), unit.pos))
            if abs(offset) == 1:
                found.append(Neighbour(offset, "", unit.pos))
    return found


def _default(pair: ShallowPair, subject: Subject) -> tuple[str, float]:
    """The translation that the pair chooses for the word on its own, and its rules' weight."""
    unit = Unit(subject.entries.source.lemma, subject.unit.tags)
    span = slice(pair.stage_names.index("bilingual"), after_selection(pair))
    (stream,) = pair.run([["", str(unit), ""]], span=span)
    loader, weight = cast(SourceLoader, pair.loader), 0.0
    for _, command, stage in pair.stages(span=span):
        if isinstance(stage, Selector) and loader.source(command.files[0]):
            rules = loader.selection_rules(command.files[0])
            weight += sum(rules[match.rule - 1].weight for match in stage.matches([stream[1]]))
    return parse_unit(readings(stream[1])[1]).lemma, weight


def _is_plain(lemma: str) -> bool:
    """Whether a rule can name it. Numbers come from regular expressions, and need no rule."""
    return lemma[:1].isalpha() and all(each.isalpha() or each in " #-'_" for each in lemma)
