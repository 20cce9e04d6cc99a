"""A whole sentence as a row of word categories, as in the paper's Table 1."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import numpy as np

from transect.language.forest import Forest, objects
from transect.language.syntax import ROOT, feature_value, word_set
from transect.methods.coverage.clauses import Clauses, is_wh_word
from transect.methods.coverage.skeletons import Structure, in_table_order, voice_of
from transect.methods.coverage.verbs import UNMARKED, read_chain, verb_form

_CATEGORIES = {
    "ADJ": "adjective",
    "ADP": "prep.",
    "ADV": "adverb",
    "AUX": "aux.",
    "CCONJ": "conj.",
    "DET": "det.",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "proper_noun",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
}
_BY_TAG = {
    "EX": "expletive",
    "POS": "possessive",
    "PRP$": "possessive_pronoun",
    "RP": "particle",
    "WP$": "wh-determiner",
    "WRB": "wh-adverb",
}
_CLOSED = ("AUX", "PART")
_NUMBERS = {"Sing": "sing.", "Plur": "plural"}
_GENDERS = {"Masc": "masc.", "Fem": "fem.", "Neut": "neut."}
# What an English word shows by itself. Parsers and treebanks each guess at more, differently.
_ENGLISH_AGREEMENT = {
    word: details
    for words, details in {
        "i me my mine myself am 'm": ("1", "sing."),
        "we us our ours ourselves": ("1", "plural"),
        "you your yours": ("2",),
        "yourself": ("2", "sing."),
        "yourselves": ("2", "plural"),
        "he him his himself": ("3", "sing.", "masc."),
        "she her hers herself": ("3", "sing.", "fem."),
        "it its itself": ("3", "sing.", "neut."),
        "they them their theirs themselves": ("3", "plural"),
        "a an this that each every another was": ("sing.",),
        "these those both are 're were": ("plural",),
    }.items()
    for word in words.split()
}
_ENGLISH_TAGS = word_set("DT PDT PRP PRP$ WDT WP WP$ MD VB VBD VBG VBN VBP VBZ")


def sentence_structures(forest: Forest, clauses: Clauses, agreement: bool) -> list[Structure]:
    """One for each sentence that has a clause. `agreement` adds person, number and gender."""

    def written(word: int, name: str, details: tuple[str, ...]) -> str:
        if agreement:
            form = forest.forms[word].lower().replace("’", "'")
            details += _agreement(form, forest.tags[word], forest.features[word])
        return f"{name} ({', '.join(details)})" if details else name

    def plainly(code: int) -> str:
        word, label = divmod(code, len(forest.labels))
        if forest.pos[word] in ("PUNCT", "SPACE"):
            return ""
        lemma = forest.lemmas[word].lower() if forest.pos[word] in _CLOSED else ""
        kind = forest.pos[word], forest.tags[word], forest.features[word], forest.labels[label]
        return written(word, *_category(lemma, *kind))

    codes = forest.types * len(forest.labels) + forest.relations
    distinct, inverse = np.unique(codes, return_inverse=True)
    parts = objects(map(plainly, distinct.tolist()))[inverse].tolist()
    types, bounds = forest.types.tolist(), forest.bounds.tolist()
    is_root = (forest.heads[clauses.heads] == ROOT).tolist()
    sentences = forest.sentences[clauses.heads].tolist()
    rows = zip(sentences, clauses.found, clauses.verbs.tolist(), is_root, strict=True)
    copula = forest.related("cop".__eq__) | forest.where("be".__eq__, forest.lemmas)
    structures = []
    for sentence, own in groupby(rows, itemgetter(0)):
        voice, classes = "verbless", set[str]()
        for _, clause, at, main in own:
            classes.update(clause.structure.classes)
            if clause.verb:
                chain = clause.verb.chain
                voice = voice_of(chain) if main else voice
                details = (chain.description, *(["passive"] if chain.passive and not main else []))
                parts[at] = written(types[at], "aux." if copula[at] else "verb", details)
        text = " + ".join(filter(None, parts[bounds[sentence] : bounds[sentence + 1]]))
        text += f" : {voice}" if voice else ""
        structures.append(Structure(text, in_table_order(classes)))
    return structures


@lru_cache(maxsize=1 << 14)
def _category(
    lemma: str, pos: str, tag: str, features: str, relation: str
) -> tuple[str, tuple[str, ...]]:
    if tag in _BY_TAG:
        return _BY_TAG[tag], ()
    if tag == "TO" and pos == "PART":
        return "to", ()
    if pos == "PART" and (relation == "neg" or lemma == "not" or "Polarity=Neg" in features):
        return "not", ()
    if is_wh_word(tag, features):
        determines = relation.startswith(("det", "poss", "nmod:poss"))
        return (
            "wh-determiner" if determines else "wh-adverb" if pos == "ADV" else "wh-pronoun"
        ), ()
    if "Poss=Yes" in features:
        return "possessive_pronoun", ()
    if pos in ("AUX", "VERB") or relation.startswith("aux"):
        name = "verb"
        if pos == "AUX" or relation.startswith("aux"):
            name = read_chain(((lemma, tag, features, False),), "VB", "").auxiliaries[0]
        form = verb_form(tag, features)
        return name, () if name not in ("aux.", "verb") or form == UNMARKED else (form,)
    return _CATEGORIES.get(pos, "word"), ()


@lru_cache(maxsize=1 << 14)
def _agreement(word: str, tag: str, features: str) -> tuple[str, ...]:
    if tag == "VBZ":
        return "3", "sing."
    if tag in _ENGLISH_TAGS:
        return () if tag[0] == "W" else _ENGLISH_AGREEMENT.get(word, ())
    person, number, gender = (feature_value(features, n) for n in ("Person", "Number", "Gender"))
    details = person, _NUMBERS.get(number, number.lower()), _GENDERS.get(gender, gender.lower())
    return tuple(filter(None, details))
