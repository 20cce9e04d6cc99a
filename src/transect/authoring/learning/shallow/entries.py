"""Propose entries for the words that a pair cannot analyse or translate."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from transect.authoring.dictionaries.units import Unit
from transect.authoring.learning.shallow.additions import OPEN_CLASSES, NewWord, Proposal
from transect.authoring.learning.shallow.dictionaries import Dictionaries
from transect.authoring.learning.shallow.evidence import last_suggester
from transect.authoring.learning.shallow.observation import Observation
from transect.authoring.learning.shallow.safe_entries import Vetting
from transect.authoring.learning.shallow.word_uses import Sighting
from transect.authoring.learning.wordlists import Article

_CLASSES = {"NOUN": "n", "ADJ": "adj", "VERB": "vblex", "ADV": "adv"}
_SHORTEST_WORD = 4
_LEAST_LIKENESS = 0.6
_LIKENESS_BEYOND_CHANCE = 0.7
_LETTERS_BEYOND_CHANCE = 5
_LEAST_LINK = 0.25
_LINK_OF_A_COGNATE = 1.0


def word_key(unit: Unit) -> tuple[str, str]:
    return unit.lemma.lower(), unit.pos


def entries_from_corpus(
    observations: Sequence[Observation],
    sentences: Sequence[int],
    dictionaries: Dictionaries,
    vetting: Vetting | None,
) -> list[Proposal[NewWord]]:
    """One for each word, with its likeliest translation. A mature pair's are vetted."""
    uses: dict[tuple[str, str], list[int]] = defaultdict(list)
    for seen, sentence in zip(observations, sentences, strict=True):
        for each in (seen.words[place] for place in seen.unconfirmed):
            uses[each.key, each.source.pos].append(sentence)
    last = {key: last_suggester(where) for key, where in uses.items()}
    sightings: dict[tuple[str, str, str], list[Sighting]] = defaultdict(list)
    for segment, seen in enumerate(observations):
        for place in seen.unconfirmed:
            if vetting and not vetting.is_ordinary(segment, place):
                continue
            key = seen.words[place].key, seen.words[place].source.pos
            for sighting in (
                _sightings(segment, seen, place) if sentences[segment] <= last[key] else ()
            ):
                sightings[*key, sighting.token.key].append(sighting)
    proposals: dict[tuple[str, str], Proposal[NewWord]] = {}
    explained: set[Unit] = set()
    for group in sorted(sightings.values(), key=lambda each: -sum(s.link for s in each)):
        key = group[0].word.key, group[0].word.source.pos
        group = [each for each in group if each.word.source not in explained]
        promise = sum(each.link for each in group)
        if not group or promise < _LEAST_LINK * len(group):
            continue
        if vetting and not group[0].token.analyses:  # its inflection would be a guess too
            continue
        if word := _entry(group, dictionaries):
            explained.update(each.word.source for each in group)
            if fewest := vetting.witnesses_needed(word, group) if vetting else 1:
                proposal = Proposal(word, last[key] + 1, promise, len(uses[key]), fewest)
                proposals.setdefault(word_key(word.source), proposal)
    return list(proposals.values())


def _sightings(segment: int, seen: Observation, place: int) -> list[Sighting]:
    word, links = seen.words[place], seen.unconfirmed[place]
    spelling = word.unknown_form or word.source.lemma
    if not word.is_missing or len(spelling) < _SHORTEST_WORD or not spelling[0].isalpha():
        return []
    likeness = [(_likeness(spelling, token.form), token) for token in seen.leftovers]
    best, cognate = max(likeness, key=lambda each: each[0], default=(0.0, None))
    if cognate and best >= _LEAST_LIKENESS:
        is_long = min(len(spelling), len(cognate.form)) >= _LETTERS_BEYOND_CHANCE
        if is_long and best >= _LIKENESS_BEYOND_CHANCE:
            return [Sighting(segment, place, word, cognate, _LINK_OF_A_COGNATE)]
        links = [(cognate, best), *(link for link in links if link[0] is not cognate)]
    return [Sighting(segment, place, word, token, link) for token, link in links]


def _likeness(word: str, other: str) -> float:
    """The word may have an ending that the other lacks."""
    if len(other) < _SHORTEST_WORD:
        return 0.0
    start, other = word[: len(other) + 1].lower(), other.lower()
    if 2 * sum(map(other.__contains__, start)) < len(start):
        return 0.0
    return SequenceMatcher(None, start, other, autojunk=False).ratio()


def _entry(group: Sequence[Sighting], dictionaries: Dictionaries) -> NewWord | None:
    source, tokens = group[0].word.source, [each.token for each in group]
    classes = Counter(pos for token in tokens for pos in {unit.pos for unit in token.analyses})
    translations = [token.form for token in tokens]
    if not all(map(str.isalpha, translations)):
        return None
    if source.tags:
        if source.pos not in OPEN_CLASSES or (classes and source.pos not in classes):
            return None
        if source.pos != "np":
            source = Unit(source.lemma.lower(), source.tags)
            translations = translations if classes else list(map(str.lower, translations))
        return dictionaries.new_word(source, source.pos, translations)
    forms = [each.word.unknown_form for each in group]
    is_name = all(form[0].isupper() for form in (*forms, *translations))
    if is_name and (not classes or "np" in classes):
        return dictionaries.new_word(forms, "np", translations)
    common = [pos for pos in OPEN_CLASSES if pos in classes and pos != "np"]
    if classes and not common:
        return None
    pos = max(common, key=lambda each: (classes[each], each == "n"), default="n")
    translations = translations if classes else list(map(str.lower, translations))
    word = dictionaries.new_word([form.lower() for form in forms], pos, translations)
    # The class is the translation's, but a reference may put a noun for a verb: "posar en pausa".
    language = dictionaries.source
    return word if word and language and language.is_plausible(word.source.lemma, pos) else None


def entries_from_articles(
    articles: Sequence[Article], dictionaries: Dictionaries
) -> Iterator[tuple[Article, list[NewWord] | None]]:
    """For each word its new entries, one for each part of speech, or None if it needs none."""
    for article in articles:
        source = dictionaries.source
        analyses = source.analyses[article.word] if source else []
        lemmas = [unit for unit in analyses if unit.lemma.replace("#", "") == article.word]
        missing = [u for u in lemmas or analyses if not dictionaries.bilingual.of[u]]
        if analyses and not missing:
            yield article, None
            continue
        found: dict[str, NewWord] = {}
        for gloss in article.glosses:
            known = [unit.pos for unit in dictionaries.target.analyses[gloss.text]]
            if gloss.pos:
                known = [_CLASSES.get(gloss.pos, "")]
            options: list[tuple[Unit | None, str]]
            if analyses:
                units = [u for u in missing if u.pos in known or not known]
                options = [(unit, unit.pos) for unit in units if unit.pos in OPEN_CLASSES]
            else:
                usual = "np" if article.word[0].isupper() and gloss.text[0].isupper() else "n"
                classes = [pos for pos in (usual, *OPEN_CLASSES) if pos in known or not known]
                options = [] if found and not gloss.pos else [(None, pos) for pos in classes[:1]]
            for unit, pos in options:
                if pos not in found and (
                    word := dictionaries.new_word(
                        unit or [article.word], pos, [gloss.text], article.word
                    )
                ):
                    found[pos] = word._replace(note="from a dictionary")
        yield article, list(found.values())
