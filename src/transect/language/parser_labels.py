"""The tags, relations and features that a parser can give."""

from typing import NamedTuple

from transect.language.parser import Parser
from transect.language.parser_model import ENGLISH_MODEL
from transect.language.syntax import word_set


class ParserLabels(NamedTuple):
    tags: frozenset[str]
    """Universal parts of speech too."""
    relations: frozenset[str]
    features: frozenset[str]


# Written out, so that a pair's rules are checked without loading spaCy. A test holds it true.
ENGLISH_LABELS = ParserLabels(
    word_set(
        "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SPACE SYM VERB X "
        "$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS "
        "NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX "
        "_SP ``"
    ),
    word_set(
        "root acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj "
        "csubj csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass "
        "nummod oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp"
    ),
    word_set(
        "Aspect=Perf Aspect=Prog Case=Acc Case=Nom ConjType=Cmp Definite=Def Definite=Ind "
        "Degree=Cmp Degree=Pos Degree=Sup Foreign=Yes Gender=Fem Gender=Masc Gender=Neut Hyph=Yes "
        "Mood=Ind NumType=Card NumType=Mult NumType=Ord Number=Plur Number=Sing Person=1 Person=2 "
        "Person=3 Polarity=Neg Poss=Yes PronType=Art PronType=Dem PronType=Ind PronType=Prs "
        "PronType=Rel PunctSide=Fin PunctSide=Ini PunctType=Brck PunctType=Comm PunctType=Dash "
        "PunctType=Peri PunctType=Quot Reflex=Yes Tense=Past Tense=Pres VerbForm=Fin VerbForm=Ger "
        "VerbForm=Inf VerbForm=Part VerbType=Mod"
    ),
)


def parser_labels(model: str | None) -> ParserLabels:
    return ENGLISH_LABELS if model in (None, ENGLISH_MODEL) else labels_of(Parser(model))


def labels_of(parser: Parser) -> ParserLabels:
    """What the pipeline's trained steps and its attribute rules can assign."""
    nlp = parser.spacy_pipeline
    trained = nlp.pipe_labels
    pipes = (pipe for name, pipe in nlp.pipeline if name == "attribute_ruler")
    assigned = [rule["attrs"] for pipe in pipes for rule in getattr(pipe, "patterns", ())]
    bundles = [*trained.get("morphologizer", ()), *(each.get("MORPH") or "" for each in assigned)]
    features = {feature for bundle in bundles for feature in bundle.split("|") if "=" in feature}
    parts_of_speech = {feature for feature in features if feature.startswith("POS=")}
    tags = [*trained.get("tagger", ()), *(feature[4:] for feature in parts_of_speech)]
    tags += [each[key] for each in assigned for key in ("POS", "TAG") if each.get(key)]
    relations = [label.replace("ROOT", "root") for label in trained.get("parser", ())]
    return ParserLabels(
        frozenset(tags), frozenset(["dep", *relations]), frozenset(features - parts_of_speech)
    )
