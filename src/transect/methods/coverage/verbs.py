"""Tense, aspect, voice and mood, read from a verb together with all its auxiliaries."""

from functools import lru_cache
from typing import NamedTuple

from transect.language.syntax import feature_value

INFINITIVE, GERUND, PARTICIPLE = "infinitive", "gerund", "past_participle"
NON_FINITE = frozenset({INFINITIVE, GERUND, PARTICIPLE})
UNMARKED = "tenseless"

_PENN_FORMS = {
    "VB": INFINITIVE,
    "VBG": GERUND,
    "VBN": PARTICIPLE,
    "VBD": "past",
    "VBP": "present",
    "VBZ": "present",
}
_TENSES = {
    "Pres": "present",
    "Past": "past",
    "Fut": "future",
    "Imp": "imperfect",
    "Pqp": "pluperfect",
}
_ASPECTS = {"Prog": "prog.", "Perf": "perfective", "Imp": "imperfective", "Hab": "habitual"}
_MOODS = {"Imp": "imperative", "Sub": "subjunctive", "Cnd": "conditional"}
_FUTURE = frozenset({"will", "shall", "'ll", "’ll", "wo"})
_CONDITIONAL = frozenset({"would", "'d", "’d"})
_MODALS = _FUTURE | _CONDITIONAL | {"can", "could", "may", "might", "must", "should", "ought"}
# German `werden` is a modal only where its features say so: it also makes the passive.
_FUTURE_MODALS = _FUTURE | {"werden"}
_PRIMARY = frozenset({"be", "have", "do", "get"})


class Verb(NamedTuple):
    """One link of a chain. Only an auxiliary needs its lemma."""

    lemma: str
    tag: str
    features: str
    passive: bool = False


class Chain(NamedTuple):
    tense: str
    """A tense, or else the form of a chain that has none. After a modal it is `infinitive`."""
    aspect: str
    passive: bool
    mood: str
    """Empty for the indicative."""
    finite: bool
    auxiliaries: tuple[str, ...]
    """How each auxiliary is written in a structure."""

    @property
    def description(self) -> str:
        bare = self.tense in NON_FINITE and self.aspect == "simple"
        return self.tense if bare else f"{self.tense}, {self.aspect}"


@lru_cache(maxsize=4096)
def verb_form(tag: str, features: str) -> str:
    if tag in _PENN_FORMS:
        return _PENN_FORMS[tag]
    form, tense = feature_value(features, "VerbForm"), feature_value(features, "Tense")
    if form in ("Ger", "Conv", "Vnoun") or (form == "Part" and tense == "Pres"):
        return GERUND
    if form in ("Part", "Sup"):
        return PARTICIPLE
    return INFINITIVE if form == "Inf" else _TENSES.get(tense, tense.lower() or UNMARKED)


@lru_cache(maxsize=8192)
def read_chain(
    auxiliaries: tuple[tuple[str, str, str, bool], ...], tag: str, features: str
) -> Chain:
    """The chain of a main verb, given the fields of a `Verb` for each auxiliary in order."""
    verbs = [Verb(lemma.lower(), *rest) for lemma, *rest in auxiliaries]  # type: ignore[arg-type]
    verbs.append(Verb("", tag, features))
    forms = [verb_form(verb.tag, verb.features) for verb in verbs]
    aspects, passive = _aspect_and_voice(verbs, forms)
    mood = next(filter(None, (_mood(verb) for verb in verbs)), "")
    modal = next((verb.lemma for verb in verbs[:-1] if _is_modal(verb)), None)
    if modal is not None:
        tense = "future" if modal in _FUTURE_MODALS else INFINITIVE
        mood = "conditional" if modal in _CONDITIONAL else mood
    else:
        tensed = (form for form in forms if form not in NON_FINITE and form != UNMARKED)
        tense = next(tensed, forms[0])
    finite = modal is not None or tense not in NON_FINITE
    labels = tuple(map(_auxiliary_label, verbs[:-1]))
    return Chain(tense, " ".join(aspects) or "simple", passive, mood, finite, labels)


def _aspect_and_voice(verbs: list[Verb], forms: list[str]) -> tuple[list[str], bool]:
    aspects, passive = set(), False
    for verb, following in zip(verbs, forms[1:], strict=False):
        if verb.passive or (verb.lemma in ("be", "get") and following == PARTICIPLE):
            passive = True
        elif verb.lemma in ("have", "haben") or (following == PARTICIPLE and not _is_modal(verb)):
            aspects.add("perfect")
        elif following == GERUND and not _is_modal(verb):
            aspects.add("prog.")
    for verb, form in zip(verbs, forms, strict=True):
        # English participles carry such features too, but there only the chain decides.
        if verb.tag not in _PENN_FORMS and form not in NON_FINITE:
            if aspect := feature_value(verb.features, "Aspect"):
                aspects.add(_ASPECTS.get(aspect, aspect.lower()))
            passive = passive or feature_value(verb.features, "Voice") == "Pass"
    return sorted(aspects), passive


def _mood(verb: Verb) -> str:
    mood = feature_value(verb.features, "Mood")
    return "" if mood == "Ind" else _MOODS.get(mood, mood.lower())


def _is_modal(verb: Verb) -> bool:
    marked = verb.tag == "MD" or "VerbType=Mod" in verb.features
    return marked or verb.lemma in _MODALS


def _auxiliary_label(verb: Verb) -> str:
    if _is_modal(verb):
        return "modal (future)" if verb.lemma in _FUTURE_MODALS else "modal"
    # In other languages the lemma may be all that tells two constructions apart.
    return "aux." if verb.tag in _PENN_FORMS or verb.lemma in _PRIMARY else f"aux. ({verb.lemma})"
