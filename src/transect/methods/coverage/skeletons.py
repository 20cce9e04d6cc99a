"""A clause's skeleton in the paper's notation, and the classes of its Table 3."""

from functools import lru_cache
from typing import NamedTuple

from transect.methods.coverage.verbs import NON_FINITE, PARTICIPLE, Chain

CLASSES = {
    "verb-form": "Verb forms",
    "simple-tense": "Simple tenses",
    "progressive-tense": "Progressive tenses",
    "conjunction": "Forms of conjunction",
    "phrase-combination": "Noun and verb phrase combinations",
    "different-combination": "Different combinations",
    "auxiliary-verb": "Auxiliary verbs",
    "active-voice": "Active voice",
    "passive-voice": "Passive voice",
    "wh-question": "Wh-questions",
    "relative-clause": "Relative clauses",
}
# German has no progressive. Chinese has those that were found well enough in its treebank.
_CLASSES_BY_LANGUAGE = {
    "de": tuple(name for name in CLASSES if name != "progressive-tense"),
    "zh": ("verb-form", "auxiliary-verb", "passive-voice", "relative-clause"),
}

MAIN, COORDINATED, RELATIVE = "", "coordinated clause", "relative clause"
ADVERBIAL, COMPLEMENT, ADNOMINAL = "adverbial clause", "complement clause", "adnominal clause"
SUBJECT_CLAUSE, PARENTHETICAL, EMBEDDED = (
    "subject clause",
    "parenthetical clause",
    "embedded clause",
)

AUXILIARY, VERB, COPULA, NEGATION, CONJUNCTION = "aux.", "verb", "copula", "not", "conj."
WH_QUESTION, QUESTION = "wh-question", "yes-no question"
_PHRASES = ("object", "indirect_object", "complement", "adjective", "noun_phrase", "prep_phrase")


class Structure(NamedTuple):
    text: str
    classes: tuple[str, ...]


def classes_in(language: str | None) -> tuple[str, ...]:
    """The classes that are reported for parsed text in a language."""
    return _CLASSES_BY_LANGUAGE.get(language or "", tuple(CLASSES))


def in_table_order(classes: set[str]) -> tuple[str, ...]:
    return tuple(name for name in CLASSES if name in classes)


@lru_cache(maxsize=1 << 15)
def skeleton(parts: tuple[str, ...], chain: Chain | None, mood: str, embedding: str) -> Structure:
    """`parts` are in the clause's own order. A clause without a verb has no chain."""
    written, voice = list(parts), "verbless"
    if chain:
        auxiliaries = iter(chain.auxiliaries)
        for at in range(len(parts)):
            if parts[at] == AUXILIARY:
                written[at] = next(auxiliaries)
            elif parts[at] in (VERB, COPULA):
                written[at] = (
                    f"{parts[at]} ({'base' if mood == 'imperative' else chain.description})"
                )
        voice = voice_of(chain)
    remarks = ", ".join(filter(None, (voice, mood, embedding)))
    text = " + ".join(written) + (f" : {remarks}" if remarks else "")
    return Structure(text, _classes(parts, chain, mood, embedding, voice))


def voice_of(chain: Chain) -> str:
    """A bare participle has no auxiliary to give it a voice."""
    if chain.passive:
        return "passive voice"
    return "" if chain.tense == PARTICIPLE else "active voice"


def _classes(
    parts: tuple[str, ...], chain: Chain | None, mood: str, embedding: str, voice: str
) -> tuple[str, ...]:
    aspect = chain.aspect if chain else ""
    finite = bool(chain and chain.finite)
    tensed = bool(chain and chain.tense not in NON_FINITE)
    moods = set(mood.split(", ")) - {""}
    marked = [
        "perfect" in aspect,
        "prog." in aspect,
        voice == "passive voice",
        bool(chain and any(label.startswith("modal") for label in chain.auxiliaries)),
        NEGATION in parts,
        bool(moods & {QUESTION, WH_QUESTION}),
        embedding not in (MAIN, COORDINATED),
    ]
    tests = {
        "verb-form": bool(chain)
        and (not finite or "perfect" in aspect or bool(moods - {QUESTION, WH_QUESTION})),
        "simple-tense": tensed and aspect == "simple" and "imperative" not in moods,
        # As in a treebank, where the main verb must end in -ing. "Is being built" is a combination.
        "progressive-tense": "prog." in aspect and voice != "passive voice",
        "conjunction": embedding == COORDINATED or CONJUNCTION in parts,
        "phrase-combination": not chain or any(part.startswith(_PHRASES) for part in parts),
        "different-combination": sum(marked) > 1,
        "auxiliary-verb": bool(chain and chain.auxiliaries),
        "active-voice": voice == "active voice",
        "passive-voice": voice == "passive voice",
        "wh-question": WH_QUESTION in moods,
        "relative-clause": embedding == RELATIVE,
    }
    return tuple(name for name in CLASSES if tests[name])
