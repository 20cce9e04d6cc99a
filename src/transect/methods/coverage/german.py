"""Relabels the trees of spaCy's German parser, which follows TIGER, as clauses are read."""

from transect.language.syntax import ROOT, Tree, word_set
from transect.methods.coverage.german_repairs import repair_german

_RELATIONS = {
    "root": "root",
    "sb": "nsubj",
    "ep": "expl",
    "ph": "expl",
    "oa": "obj",
    "og": "obj",
    "da": "iobj",
    "pd": "acomp",
    "sbp": "agent",
    "ng": "neg",
    "cp": "mark",
    "pm": "mark",
    "cj": "conj",
    "rc": "acl:relcl",
    "nk": "amod",
    "par": "parataxis",
}
_OF_CLAUSES = {
    "sb": "csubj",
    "mo": "advcl",
    "cc": "advcl",
    "oc": "ccomp",
    "re": "ccomp",
    "rs": "ccomp",
}
_NEGATORS = word_set("nie niemals")


def relabel_german(tree: Tree) -> Tree:
    """TIGER makes an auxiliary the head of its clause. Here the main verb or predicate is."""
    tree = repair_german(tree)
    tags, labels = tree.tags, tree.relations
    heads, features = list(tree.heads), list(tree.features)
    relations = [_relation(tree, at) for at in range(len(heads))]
    for at, head in enumerate(tree.heads):
        if labels[at] == "cj" and labels[head] == "cd":
            heads[at] = tree.heads[head]

    for at in sorted(range(len(heads)), key=lambda word: _depth(tree, word)):
        if (main := _served_by(tree, at)) is None:
            continue
        heads[:] = [main if head == at else head for head in heads]
        heads[main], relations[main] = heads[at], relations[at]
        heads[at], relations[at] = main, "aux"
        werden = tree.lemmas[at] == "werden"
        if labels[main] == "pd":
            relations[at] = "cop"
        elif werden and tags[main].endswith("PP"):
            relations[at] = "aux:pass"
        elif werden or tags[at].startswith("VM"):
            features[at] += "|VerbType=Mod"
    pos = ["ADJ" if tag == "ADJD" else own for tag, own in zip(tags, tree.pos, strict=True)]
    # The model gives every punctuation mark the lemma `--`, and sometimes a verb's part of speech.
    pos = ["PUNCT" if tag.startswith("$") else own for tag, own in zip(tags, pos, strict=True)]
    return tree._replace(pos=pos, features=features, heads=heads, relations=relations)


def _relation(tree: Tree, at: int) -> str:
    label, tag = tree.relations[at], tree.tags[at]
    if tree.forms[at].lower() in _NEGATORS and label == "mo":
        return "neg"
    if not tag.startswith("V") or label not in _OF_CLAUSES:
        return _RELATIONS.get(label, "dep")
    if label == "oc" and tree.tags[tree.heads[at]] == "NN":
        return "acl"
    return "xcomp" if label == "oc" and not tag.endswith("FIN") else _OF_CLAUSES[label]


def _depth(tree: Tree, at: int) -> int:
    depth = 0
    while (at := tree.heads[at]) != ROOT:
        depth += 1
    return depth


def _served_by(tree: Tree, at: int) -> int | None:
    """The verb whose auxiliary this word is, or the predicate whose copula it is."""
    if not tree.tags[at].startswith(("VA", "VM")):
        return None
    for word, head in enumerate(tree.heads):
        if head != at:
            continue
        label, tag = tree.relations[word], tree.tags[word]
        if label == "oc" and tag.endswith(("INF", "PP")) and not _has_zu(tree, word):
            return word
        if label == "pd" and tree.lemmas[at] == "sein" and not tag.startswith("V"):
            return word
    return None


def _has_zu(tree: Tree, verb: int) -> bool:
    return verb > 0 and tree.tags[verb - 1] == "PTKZU"
