"""Write a stage that gives each translation the tags of its pivot word.

The first pair's rules were written for those. Without a gender to agree in, say, they also lose
the number.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from transect.authoring.assembly.bridge_stage import Key, key_of
from transect.authoring.assembly.rule_writer import (
    RuleWriter,
    Steps,
    choose,
    clip,
    element,
    has_lemma,
    let,
    new_lemma,
    tags,
)
from transect.authoring.dictionaries.features import PLACEHOLDERS
from transect.authoring.dictionaries.units import Tags, Unit
from transect.corpus.xml import Element

_OPEN_CLASSES = ("n", "adj", "vblex")
_NOTE = (
    "Gives each translation the tags that the next rules expect, which are those of the pivot "
    "language. A word that those rules name also gets the pivot's lemma."
)


def pivot_rules(
    pivots: Mapping[Unit, Unit], targets: Mapping[Unit, Unit], named: Mapping[Key, Unit]
) -> str:
    """`pivots` and `targets` translate source words, and `named` the pivots that rules name."""
    writer = RuleWriter(_NOTE)

    def start(own: Tags) -> str:
        return writer.attribute(f"start_{'_'.join(own).encode().hex()}", [".".join(own)])

    def begins(own: Tags, side: str) -> Element:
        return element("equal", clip(start(own), side), tags(own))

    def retagging(own: Tags, pivot: Tags) -> Steps:
        return [let("tags", clip("tags", "sl")), let(start(own), tags(pivot))]

    classes: dict[tuple[Tags, Tags], set[str]] = defaultdict(set)
    renamed: dict[str, list[tuple[Element, Steps]]] = defaultdict(list)
    for source, pivot in pivots.items():
        classes[source.tags, pivot.tags].add(source.lemma)
        target, bridged = targets.get(source), named.get(key_of(pivot))
        if target and bridged and target.lemma == bridged.lemma:
            tests = has_lemma(source.lemma, "sl"), begins(source.tags, "sl")
            test = element("and", *tests, has_lemma(target.lemma))
            renamed[source.pos].append((test, [new_lemma(pivot.lemma)]))
    branches: dict[str, list[tuple[Element, Steps]]] = defaultdict(list)
    # As in look-up, the entry with the most tags wins.
    for (own, pivot_tags), lemmas in sorted(
        classes.items(), key=lambda each: (-len(each[0][0]), -len(each[1]), each[0])
    ):
        test = element("and", writer.is_among(lemmas, "sl"), begins(own, "sl"))
        branches[own[0]].append((test, retagging(own, pivot_tags)))
    for own, pivot_tags, target_tags in _usual(pivots, targets):
        test = element("and", begins(own, "sl"), begins(target_tags, "tl"))
        branches[own[0]].append((test, retagging(own, pivot_tags)))
    steps = {pos: [*choose(own), *choose(renamed[pos])] for pos, own in branches.items()}
    writer.rules_with_both_sides(steps)
    return writer.xml()


def _usual(
    pivots: Mapping[Unit, Unit], targets: Mapping[Unit, Unit]
) -> Iterator[tuple[Tags, Tags, Tags]]:
    """The tags that a new word is taken to have, unless its translation has some of its own."""
    shapes = Counter(
        (source.tags, pivot.tags, targets[source].tags)
        for source, pivot in pivots.items()
        if source in targets
    )
    for pos in _OPEN_CLASSES:
        shape = next((each for each, _ in shapes.most_common() if each[0][0] == pos), None)
        if shape and shape[2] and PLACEHOLDERS.issuperset(shape[2][1:]):
            yield shape
