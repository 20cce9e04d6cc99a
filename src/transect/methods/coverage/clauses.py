"""Finds the clauses of many sentences at once, and the few words that decide each one's form."""

from dataclasses import dataclass
from enum import IntFlag
from functools import lru_cache
from itertools import pairwise

import numpy as np

from transect.language.forest import Forest, Mask, Positions, climb, objects
from transect.language.syntax import ROOT, word_set
from transect.methods.coverage import skeletons as s
from transect.methods.coverage.constructions import NOMINAL, VERBAL, Clause, Part, read_clause
from transect.methods.coverage.roles import base_of, is_inside_phrase, role_of

_WH_TAGS = word_set("WDT WP WP$ WRB")
_NEGATORS = word_set("not n't n’t never")
_NO_WORDS = word_set("PUNCT SYM SPACE")
_QUESTION_MARKS = ("?", "？", "؟")
_SINGULAR_PRONOUNS = word_set("i he she it")
_FUNCTION_WORDS = (s.AUXILIARY, s.COPULA, "marker")


class _Is(IntFlag):
    """What a part shows of its surroundings."""

    HEAD = 1
    ROOT = 2
    CLAUSE = 4
    WH = 8
    NEGATOR = 16
    AFTER_PREPOSITION = 32
    ON_NOUN = 64
    ASKED = 128
    AFTER_WH = 256


_FLAG_VALUES = 512


@dataclass(frozen=True)
class Clauses:
    """In the order of their heads. A sentence with no verb at its root has a phrase there."""

    found: list[Clause]
    heads: Positions
    verbs: Positions
    """Where each one's verb or copula is. A verbless one gives its head."""
    owners: Positions
    """For each word, the number of the smallest clause that holds it, or -1."""


@lru_cache(maxsize=4096)
def is_wh_word(tag: str, features: str) -> bool:
    return tag in _WH_TAGS or "PronType=Int" in features or "PronType=Rel" in features


def find_clauses(forest: Forest) -> Clauses:
    here = np.arange(len(forest.heads))
    is_head = _clause_heads(forest)
    above = np.where(forest.heads == ROOT, here, forest.heads)
    phrases = climb(np.where(is_head | is_head[above], here, above))
    hosts = np.where(is_head, here, above[phrases])
    numbers = np.where(is_head, np.cumsum(is_head) - 1, -1)

    # "What" in "what you want" is a plain argument of the clause around it.
    free = ~is_head & forest.governs(is_head & forest.related(lambda label: "relcl" in label))
    wh_words = np.flatnonzero(forest.where(is_wh_word, forest.tags, forest.features) & ~free)
    is_wh = np.zeros_like(is_head)
    is_wh[phrases[wh_words[np.unique(hosts[wh_words], return_index=True)[1]]]] = True

    places, clause_of, flags = _gather(forest, is_head, is_wh, above)
    parts = _parts(forest, places, flags)
    bounds = np.searchsorted(numbers[clause_of], np.arange(is_head.sum() + 1))
    heads = np.flatnonzero(is_head)
    conjunct = forest.related(lambda label: base_of(label) == "conj") & (above < here)
    firsts = np.where(conjunct, numbers[above], -1)[heads]
    found: list[Clause] = []
    for (start, end), first in zip(pairwise(bounds.tolist()), firsts.tolist(), strict=True):
        found.append(read_clause(parts[start:end], found[first].verb if first >= 0 else None))
    offsets = np.array([clause.verb_at for clause in found], dtype=np.intp)
    return Clauses(found, heads, places[bounds[:-1] + offsets], numbers[hosts])


def _clause_heads(forest: Forest) -> Mask:
    verbs = forest.where(VERBAL.__contains__, forest.pos) & ~forest.related(is_inside_phrase)
    makers = forest.related(lambda label: role_of(label) in ("subject", s.COPULA))
    worded = np.zeros(len(forest.bounds), dtype=np.bool_)
    worded[forest.sentences[~forest.where(_NO_WORDS.__contains__, forest.pos)]] = True
    heads: Mask = verbs | forest.governs(makers) | (forest.heads == ROOT)
    return heads & worded[forest.sentences]


def _gather(
    forest: Forest, is_head: Mask, is_wh: Mask, above: Positions
) -> tuple[Positions, Positions, Positions]:
    """Each part's position, its clause's head and its flags, clause by clause."""
    here = np.arange(len(above))
    adverb = forest.related(lambda label: base_of(label) == "advmod")
    negator = forest.among(np.flatnonzero(adverb), _negates, forest.lemmas, forest.features)
    # spaCy hangs "here" and "in the garden" on `be`, with no label to tell them as predicates.
    be = forest.where("be".__eq__, forest.lemmas)
    after_be = (adverb | forest.related("prep".__eq__)) & be[above] & (above < here)
    matters = forest.related(role_of) | negator | after_be | is_wh & ~is_head
    members = np.flatnonzero(matters & is_head[above] & (above != here))
    heads = np.flatnonzero(is_head)

    lasts = forest.bounds[1:] - 1
    firsts = forest.bounds[:-1]
    ends = np.stack([lasts, np.maximum(lasts - 1, firsts)])
    asked = forest.among(ends.ravel(), _is_question_mark, forest.forms)[ends].any(axis=0)
    after_wh = forest.among(firsts, _WH_TAGS.__contains__, forest.tags)[firsts]
    pcomp, hosts = forest.related("pcomp".__eq__), above[above]
    on_noun = pcomp & forest.among(hosts[pcomp], NOMINAL.__contains__, forest.pos)[hosts]
    cased = forest.governs(forest.related("case".__eq__) & (here < above))
    head_flags = _flags(
        heads,
        {
            _Is.HEAD: is_head,
            _Is.ROOT: above == here,
            _Is.WH: is_wh,
            _Is.AFTER_PREPOSITION: cased,
            _Is.ON_NOUN: on_noun,
            _Is.ASKED: asked[forest.sentences],
            _Is.AFTER_WH: after_wh[forest.sentences],
        },
    )
    member_flags = _flags(
        members,
        {
            _Is.CLAUSE: is_head,
            _Is.WH: is_wh & ~is_head,
            _Is.NEGATOR: negator,
            _Is.AFTER_PREPOSITION: cased,
        },
    )
    places, hosts = np.concatenate([heads, members]), np.concatenate([heads, above[members]])
    order = np.argsort(hosts * len(here) + places)
    return places[order], hosts[order], np.concatenate([head_flags, member_flags])[order]


def _flags(places: Positions, masks: dict[_Is, Mask]) -> Positions:
    flags = np.zeros(len(places), dtype=np.intp)
    for flag, mask in masks.items():
        flags[mask[places]] |= int(flag)
    return flags


def _negates(lemma: str, features: str) -> bool:
    return lemma in _NEGATORS or "Polarity=Neg" in features


def _is_question_mark(form: str) -> bool:
    return form.startswith(_QUESTION_MARKS)


def _parts(forest: Forest, places: Positions, flags: Positions) -> tuple[Part, ...]:
    """Open-class words lose their spelling, so that like clauses have equal parts."""
    labels = len(forest.labels)
    codes = (forest.types[places] * labels + forest.relations[places]) * _FLAG_VALUES + flags
    distinct, inverse = np.unique(codes, return_inverse=True)
    rest, flags = np.divmod(distinct, _FLAG_VALUES)
    types, relations = np.divmod(rest, max(1, labels))
    functional = [role_of(label) in _FUNCTION_WORDS for label in forest.labels]
    head, parts = int(_Is.HEAD), []
    for word, label, flag in zip(types.tolist(), relations.tolist(), flags.tolist(), strict=True):
        form, lemma, pos = forest.forms[word], forest.lemmas[word], forest.pos[word]
        tag = features = ""
        if flag & head and lemma != "be":
            form = lemma = ""
            if pos in VERBAL:
                tag, features = forest.tags[word], forest.features[word]
        elif flag & head or functional[label]:
            form, tag, features = form * (form == "were"), forest.tags[word], forest.features[word]
        else:
            form, lemma = ("it" if form.lower() in _SINGULAR_PRONOUNS else ""), ""
        parts.append(_part(form, lemma, pos, tag, features, forest.labels[label], flag))
    return tuple(objects(parts)[inverse])


@lru_cache(maxsize=1 << 15)
def _part(form: str, lemma: str, pos: str, tag: str, features: str, label: str, code: int) -> Part:
    flags = _Is(code)
    role = s.NEGATION if _Is.NEGATOR in flags else role_of(label)
    return Part(
        lemma,
        pos,
        tag,
        features,
        "root" if _Is.ROOT in flags else label,
        "head" if _Is.HEAD in flags else role,
        were=form == "were",
        singular_pronoun=form == "it",
        clause=_Is.CLAUSE in flags,
        wh=_Is.WH in flags,
        after_preposition=_Is.AFTER_PREPOSITION in flags,
        on_noun=_Is.ON_NOUN in flags,
        asked=_Is.ASKED in flags,
        after_wh=_Is.AFTER_WH in flags,
    )
