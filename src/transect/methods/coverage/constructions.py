"""One clause's structure, read from its head and that word's dependents.

spaCy's English labels and Universal Dependencies differ most over `be`. spaCy makes it the head of
its clause, where the other hangs it on the predicate. Both come out as a copula and its predicate.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from transect.language.syntax import word_set
from transect.methods.coverage import skeletons as s
from transect.methods.coverage.roles import embedding_of
from transect.methods.coverage.verbs import INFINITIVE, Chain, read_chain, verb_form

VERBAL = word_set("VERB AUX")
NOMINAL = word_set("NOUN PROPN PRON NUM DET SYM")
_ARGUMENTS = word_set("subject object indirect_object complement")
_INDEPENDENT = frozenset({s.MAIN, s.COORDINATED, s.PARENTHETICAL})
_PREDICATES = {"ADJ": "adjective", "ADP": "prep_phrase", "INTJ": "interjection"}


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """All that a clause's structure may depend on. Equal parts are one object, to hash quickly."""

    lemma: str
    """With `tag` and `features`, empty where it makes no difference."""
    pos: str
    tag: str
    features: str
    relation: str
    role: str
    were: bool
    singular_pronoun: bool
    clause: bool
    """It heads a clause inside this one."""
    wh: bool
    """It holds the clause's first wh-word."""
    after_preposition: bool
    on_noun: bool
    """It follows a preposition that hangs on a noun."""
    asked: bool
    """Its sentence ends in a question mark."""
    after_wh: bool
    """Its sentence begins with a wh-word."""


class VerbGroup(NamedTuple):
    form: str
    chain: Chain
    mood: str


class Clause(NamedTuple):
    structure: s.Structure
    verb_at: int
    """Among the parts."""
    verb: VerbGroup | None


@lru_cache(maxsize=1 << 16)
def read_clause(parts: tuple[Part, ...], first: VerbGroup | None) -> Clause:
    """`parts` are in the sentence's order. `first` is any verb that this one is joined to."""
    head = next(at for at, part in enumerate(parts) if part.role == "head")
    embedding = s.ADNOMINAL if parts[head].on_noun else embedding_of(parts[head].relation)
    names, auxiliaries, verb = _name_dependents(parts, head)
    if verb is not None:
        names[head] = _predicate(parts[head])
    elif parts[head].pos in VERBAL:
        verb = head
        names[head] = _name_be(parts, head, names) if parts[head].lemma == "be" else s.VERB
    else:
        names = {at: name for at, name in names.items() if name in ("subject", s.NEGATION)}
        names[head] = _predicate(parts[head])
        return Clause(s.skeleton(_in_order(names), None, "", embedding), head, None)

    wh = next((at for at, part in enumerate(parts) if part.wh), None)
    if wh is not None and wh != verb:
        opener = s.CONJUNCTION if embedding == s.ADVERBIAL else "wh-phrase"
        names[wh] = f"{names[wh]} (wh)" if names.get(wh) in _ARGUMENTS else names.get(wh, opener)
    written, main = _in_order(names), parts[verb]
    links = tuple((a.lemma, a.tag, a.features, "pass" in a.relation) for a in auxiliaries)
    chain, form = read_chain(links, main.tag, main.features), verb_form(main.tag, main.features)
    mood = chain.mood
    if embedding == s.RELATIVE and not chain.finite and "to" in written and wh is None:
        embedding = s.ADNOMINAL  # "a place to go" is a relative clause to spaCy alone
    bare = not chain.finite and {"subject", "to", s.AUXILIARY}.isdisjoint(written)
    if first and bare and first.form == form:  # "was tried and convicted"
        _, chain, mood = first
        written = (s.AUXILIARY,) * len(chain.auxiliaries) + written
    elif not mood and main.were:
        mood = (
            "subjunctive" if any(p.singular_pronoun and p.role == "subject" for p in parts) else ""
        )
    elif not mood and main.tag == "VB":
        chain, mood = _unmarked_mood(chain, written, embedding)
    group = VerbGroup(form, chain, mood)
    if embedding in _INDEPENDENT and mood != "imperative" and chain.finite:
        question = _question(parts[head], wh is not None, written, embedding)
        mood = ", ".join(filter(None, (mood, question)))
    return Clause(s.skeleton(written, chain, mood, embedding), verb, group)


def _in_order(names: dict[int, str]) -> tuple[str, ...]:
    return tuple(names[at] for at in sorted(names))


def _name_dependents(
    parts: tuple[Part, ...], head: int
) -> tuple[dict[int, str], list[Part], int | None]:
    """The skeleton's pieces by position, the auxiliaries, and any copula."""
    names: dict[int, str] = {}
    auxiliaries: list[Part] = []
    copula = None
    # In "the plan is to leave", `is` is no part of the chain of `leave`.
    outer = parts[head].pos == "VERB" and any(
        part.relation.endswith(":outer") for part in parts if part.role != "head"
    )
    for at, part in enumerate(parts):
        name = part.role
        if name in ("", "head") or (name == "indirect_object" and part.pos == "ADP"):
            continue
        if name in (s.AUXILIARY, "marker"):
            if part.tag in ("TO", "PTKZU") or (part.lemma == "to" and part.pos == "PART"):
                name = "to"
            elif name == s.AUXILIARY:
                auxiliaries.append(part)
            elif parts[head].tag == "VBG" and all(other.role != "subject" for other in parts):
                continue  # a preposition, which spaCy puts outside the clause
            else:
                name = s.CONJUNCTION
        elif name == s.COPULA:
            if copula is not None or outer:
                continue
            copula = at
        elif part.clause and part.relation == "xcomp":
            name = "verb_phrase"
        if not part.relation.endswith(":outer"):
            names[at] = name
    return names, auxiliaries, copula


def _predicate(part: Part) -> str:
    if part.pos in NOMINAL:
        return "prep_phrase" if part.after_preposition else "noun_phrase"
    return _PREDICATES.get(part.pos, "other_phrase")


def _name_be(parts: tuple[Part, ...], head: int, names: dict[int, str]) -> str:
    """Name the predicate of a `be` that heads its clause, and say what the `be` is."""
    complements = [at for at, name in names.items() if name == "complement"]
    if "expletive" in names.values():
        names.update(dict.fromkeys(complements, "subject"))
        return s.VERB
    if not complements and {"clause", "verb_phrase"}.isdisjoint(names.values()):
        after = [at for at in range(head + 1, len(parts)) if at not in names]
        places = [at for at in after if parts[at].relation == "prep"]
        complements = places[:1] or [at for at in after if parts[at].pos == "ADV"][-1:]
    for at in complements:
        names[at] = _predicate(parts[at])
    return s.COPULA


def _unmarked_mood(chain: Chain, written: tuple[str, ...], embedding: str) -> tuple[Chain, str]:
    """English imperatives and subjunctives, which no ending marks."""
    has_subject = "subject" in written or "subject (wh)" in written
    if "to" in written or written[0] == "clause":
        return chain, ""
    if not has_subject and embedding in _INDEPENDENT:
        with_do = chain.auxiliaries == ("aux.",) and s.NEGATION in written and chain.tense != "past"
        if not chain.finite or with_do:
            return chain, "imperative"
    if has_subject and chain.tense == INFINITIVE and not chain.finite:
        if embedding == s.COMPLEMENT and written[0] == s.CONJUNCTION:
            return chain._replace(tense="present", finite=True), "subjunctive"
        if embedding != s.COMPLEMENT:  # taggers confuse the plain present with the base form
            return chain._replace(tense="present", finite=True), ""
    return chain, ""


def _question(head: Part, has_wh: bool, written: tuple[str, ...], embedding: str) -> str:
    inverted = "subject" in written[1:3] and s.AUXILIARY in written[: written.index("subject")]
    if not head.asked and not (inverted and head.after_wh):
        return ""
    if has_wh:
        return s.WH_QUESTION
    if inverted or written[0] in (s.AUXILIARY, s.COPULA):
        return s.QUESTION
    # "She asked: 'Why?'" ends in a question mark, but asks nothing itself.
    return s.QUESTION if embedding == s.MAIN and "clause" not in written else ""
