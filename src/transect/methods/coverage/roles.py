"""Map dependency relations to clause roles, for spaCy's labels and Universal Dependencies."""

from transect.language.syntax import word_set
from transect.methods.coverage import skeletons as s

_ROLES = {
    "nsubj": "subject",
    "nsubjpass": "subject",
    "csubj": "clause",
    "csubjpass": "clause",
    "expl": "expletive",
    "obj": "object",
    "dobj": "object",
    "iobj": "indirect_object",
    "dative": "indirect_object",
    "attr": "complement",
    "acomp": "complement",
    "oprd": "complement",
    "xcomp": "complement",
    "ccomp": "clause",
    "agent": "agent",
    "obl:agent": "agent",
    "aux": s.AUXILIARY,
    "auxpass": s.AUXILIARY,
    "cop": s.COPULA,
    "neg": s.NEGATION,
    "mark": "marker",
}
_EMBEDDINGS = {
    "root": s.MAIN,
    "conj": s.COORDINATED,
    "relcl": s.RELATIVE,
    "acl:relcl": s.RELATIVE,
    "advcl": s.ADVERBIAL,
    "pcomp": s.ADVERBIAL,
    "ccomp": s.COMPLEMENT,
    "xcomp": s.COMPLEMENT,
    "csubj": s.SUBJECT_CLAUSE,
    "csubjpass": s.SUBJECT_CLAUSE,
    "acl": s.ADNOMINAL,
    "parataxis": s.PARENTHETICAL,
}
# A verb in one of these relations is part of a phrase, as in "running water" or "according to".
_INSIDE_PHRASE = word_set(
    "aux auxpass cop amod compound case prep fixed flat mark nmod goeswith reparandum acomp"
)


def base_of(relation: str) -> str:
    """Without its subtype: `nsubj` for `nsubj:pass`."""
    return relation.partition(":")[0]


def role_of(relation: str) -> str:
    """Empty for a dependent that is no part of a skeleton."""
    return _ROLES.get(relation) or _ROLES.get(base_of(relation), "")


def embedding_of(relation: str) -> str:
    return _EMBEDDINGS.get(relation, _EMBEDDINGS.get(base_of(relation), s.EMBEDDED))


def is_inside_phrase(relation: str) -> bool:
    return base_of(relation) in _INSIDE_PHRASE
