"""Three classes found in raw sentences, against Universal Dependencies' annotation."""

from statistics import fmean

import transect
from benchmarks.coverage import TREEBANKS, treebank
from transect.language.conllu import read_conllu
from transect.methods.coverage.profile import profile_of

CLASSES = ("passive-voice", "relative-clause", "progressive-tense")


def annotated(tree):
    rows = zip(tree.lemmas, tree.heads, tree.relations, strict=True)
    progressive = any(
        relation == "aux" and lemma == "be" and tree.tags[head] == "VBG"
        for lemma, head, relation in rows
    )
    present = "aux:pass" in tree.relations, "acl:relcl" in tree.relations, progressive
    return dict(zip(CLASSES, present, strict=True))


def raw_sentences(name):
    return [tree.text.rstrip() for tree in read_conllu(treebank(name))]


def f1_scores(name, count=None):
    """By class: whether each sentence holds it."""
    truths = list(map(annotated, read_conllu(treebank(name))))[:count]
    found = transect.find_structures(raw_sentences(name)[:count])
    scores = {}
    for kind in CLASSES:
        pairs = [(t[kind], kind in f.classes) for t, f in zip(truths, found, strict=True)]
        scores[kind] = 2 * sum(map(all, pairs)) / sum(map(sum, pairs))
    return scores


def commonest_share(corpus, commonest=200):
    return profile_of(transect.build_structure_database(corpus)).covered_by(commonest)


def main():
    for name in TREEBANKS:
        scores = f1_scores(name)
        each = ", ".join(f"{kind} {score:.3f}" for kind, score in scores.items())
        print(f"{name}: {each}; mean F1 {fmean(scores.values()):.4f}")
    for label, corpus in (("CoNLL-U", treebank("PUD")), ("raw text", raw_sentences("PUD"))):
        print(f"PUD as {label}: the 200 commonest cover {commonest_share(corpus):.1%}")
