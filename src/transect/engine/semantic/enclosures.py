"""Keep quotation marks and brackets round their words, wherever rules move those."""

from collections.abc import Iterable, Iterator, Sequence

from transect.engine.semantic.tree import Node, Tree

_CLOSING = {"(": ")", "[": "]", "“": "”", "‘": "’", "«": "»", '"': '"'}


def is_asked_for(rules: Iterable[str]) -> bool:
    """Moving the marks changes a pair's word order, so its rules must be there to place them."""
    return any("+opening" in rule or "+closing" in rule for rule in rules)


def enclose(tree: Tree) -> None:
    """Hang each pair of marks under the head of the phrase between them, if it is one phrase."""
    nodes = tree.nodes
    for start, end in _pairs(nodes):
        words = [node for node in nodes[start + 1 : end] if node.token.pos != "PUNCT"]
        inside = set(nodes[start + 1 : end])
        tops = [node for node in words if node.parent not in inside]
        is_whole_clause = (
            tops and tops[0].token.pos in ("VERB", "AUX") and words[-1] is not nodes[end - 1]
        )
        if len(tops) != 1 or is_whole_clause:  # a clause keeps its last punctuation inside
            continue
        for mark, feature in ((nodes[start], "+opening"), (nodes[end], "+closing")):
            if mark.parent is not None and not mark.children:
                tree.attach(mark, tops[0])
                mark.marks |= {feature}


def _pairs(nodes: Sequence[Node]) -> Iterator[tuple[int, int]]:
    opened: list[tuple[int, str]] = []
    for place, node in enumerate(nodes):
        form = node.token.form
        if opened and form == opened[-1][1]:
            yield opened.pop()[0], place
        elif form in _CLOSING and not node.token.space:
            opened.append((place, _CLOSING[form]))
