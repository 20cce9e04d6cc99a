"""Relabels the trees of spaCy's Chinese parser, which follows OntoNotes, as clauses are read."""

from transect.language.syntax import ROOT, Tree, word_set

_ASPECTS = {"了": "Aspect=Perf", "过": "Aspect=Perf", "着": "Aspect=Prog", "著": "Aspect=Prog"}
_QUESTION_WORDS = word_set("谁 什么 哪 哪个 哪些 哪里 哪儿 为什么 为何 怎么 怎样 如何 多少")
# These labels start like those of auxiliaries and conjunctions, but are on particles.
_PARTICLES = word_set("aux:ba aux:prtmod mark mark:clf")
_RELATIONS = {"advcl:loc": "advcl", "advmod:rcomp": "compound", "nsubj:xsubj": "dep"}


def relabel_chinese(tree: Tree) -> Tree:
    pos, features = list(tree.pos), list(tree.features)
    relations = [_RELATIONS.get(label, label) for label in tree.relations]
    passive_markers: dict[int, int] = {}
    rows = zip(tree.lemmas, tree.tags, tree.heads, tree.relations, strict=True)
    for at, (word, tag, head, label) in enumerate(rows):
        if tag == "VA":
            pos[at] = "ADJ"
        if word in _QUESTION_WORDS:
            features[at] = "PronType=Int"
        if label in _PARTICLES:
            relations[at] = "dep"
        if tag == "CS":
            relations[at] = "mark"
        elif tag in ("LB", "SB") and head != ROOT:
            relations[at], passive_markers[head] = "auxpass", at
        elif label == "aux:asp":
            features[at] = _ASPECTS.get(word, "")
        elif label == "aux:modal":
            features[at] = "VerbType=Mod"
        elif label == "nsubj" and head in passive_markers:
            relations[at] = "agent"
        elif tag == "DEC" and head != ROOT and tree.relations[head] == "acl":
            relations[head] = "acl:relcl"
    return tree._replace(pos=pos, features=features, relations=relations)
