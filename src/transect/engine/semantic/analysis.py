"""Attach dictionary entries and marks to the words of a parsed sentence."""

from collections.abc import Iterator
from functools import cache, lru_cache
from sys import intern

from transect.engine.semantic.actions import is_number
from transect.engine.semantic.dictionary import Dictionary, Reading
from transect.engine.semantic.numbers import NumberReader
from transect.engine.semantic.rule_usage import Record
from transect.engine.semantic.rulebase import RuleBase
from transect.engine.semantic.statements import FORM, IN_LONG_SENTENCE, READ_AS, is_word
from transect.engine.semantic.tree import PLACE_FEATURES, Marks, Node, Tree
from transect.language.syntax import ROOT, Sentence, Token, spell

LONG_PHRASE = 9
LONG_SENTENCE = 15
_REMEMBERED_WORDS = 1 << 17
# These match only as written: "me" is no form of "I" here.
_FIXED_IN_TERMS = ("PRON", "DET", "PART")
_FIXED_IN_ENTRIES = (*_FIXED_IN_TERMS, "AUX", "ADJ", "ADV")


class Analyser:
    def __init__(self, base: RuleBase) -> None:
        self.dictionary = Dictionary(base)
        self.glossary = Dictionary(base, "glossary")
        self._numbers = NumberReader(base.numbers)
        self._marks = lru_cache(_REMEMBERED_WORDS)(self._marks_of)

    def analyse(self, sentence: Sentence, record: Record) -> Tree:
        nodes = [Node(position, token) for position, token in enumerate(sentence)]
        for node in nodes:
            if node.token.head != ROOT:
                node.parent = nodes[node.token.head]
                node.parent.children.append(node)
        tree = Tree([*nodes])
        shapes = _shapes(tree)
        terms = self._join(tree, nodes, self.glossary, record, {}) if self.glossary else {}
        self._join(tree, nodes, self.dictionary, record, terms)
        self._join_numbers(tree, terms)
        preceding = None
        for node in tree.nodes:
            form, lemma, pos, tag, features, _, relation, _ = node.token
            reading = self.dictionary.read(form, lemma, pos, record)
            shape = shapes[node.position]
            node.marks = self._marks(
                form, lemma, pos, tag, features, relation, shape, reading.marks
            )
            _enter(node, reading)
            if node in terms:
                _impose(node, terms[node])
            if preceding is not None:
                node.preceding, preceding.following = preceding, node
            preceding = node
        return tree

    def revise(self, tree: Tree, record: Record) -> None:
        """Bring the words' entries and features into line with a repaired tree."""
        for node, shape in zip(tree.nodes, _shapes(tree), strict=True):
            place = _place_features(shape)
            if place != PLACE_FEATURES & node.marks:
                node.marks = (node.marks - PLACE_FEATURES) | place
            if READ_AS in node.attributes and node.word_rule is None:
                self._read_again(node, record)

    def _read_again(self, node: Node, record: Record) -> None:
        token, pos, tag = node.token, node.attributes[READ_AS], node.attributes.get("tag", "")
        read, written = self.dictionary.read, token.form.lower()
        before = read(token.form, token.lemma, token.pos, record)
        # The lemma was found for the wrong part of speech: "left" is not always "leave".
        stems = [stem for stem, _ in self.dictionary.stems(written)]
        lemmas = [written, token.lemma.lower(), *stems]
        listed = (each for each in lemmas if pos in self.dictionary.parts_of_speech(each))
        lemma = node.attributes.get("lemma") or next(listed, written)
        reading = read(written, lemma, pos, record)
        outdated = {token.pos, token.tag, token.lemma.lower(), *before.marks}
        node.marks = (node.marks - outdated) | {pos, tag or pos, lemma, *reading.marks}
        node.token, correcting = token._replace(lemma=lemma, pos=pos, tag=tag), node.rules
        _enter(node, reading)
        node.rules += correcting

    def _join(
        self,
        tree: Tree,
        nodes: list[Node],
        entries: Dictionary,
        record: Record,
        fixed: dict[Node, Reading],
    ) -> dict[Node, Reading]:
        """Make one node of each run of words that has an entry, longest first."""
        imposed = entries is self.glossary
        runs = [
            (nodes[start:end], key)
            for start, node in enumerate(nodes)
            if imposed
            or node.token.form.lower() in entries.beginnings
            or node.token.lemma.lower() in entries.beginnings
            for end, key in _runs(nodes, start, entries)
            if imposed or end - start > 1
        ]
        if imposed:
            runs += _separated_verbs(nodes, entries)
        joined: dict[Node, Reading] = {}
        for run, key in sorted(runs, key=lambda each: (-len(each[0]), each[0][0].position)):
            if any(node.successor or node in fixed or node in joined for node in run):
                continue
            tops = [node for node in run if node.parent not in run]
            if not imposed and any(top.parent is not tops[0].parent for top in tops):
                continue  # the words stand together by chance
            top = _top(run)
            form = spell([node.token for node in run])
            reading = entries.read(form, key, top.token.pos if len(run) == 1 else "", record)
            if reading.entry is None or not (reading.exact or (imposed and len(run) > 1)):
                continue
            if not imposed and reading.pos == "NOUN" and _is_clause(run, top):
                continue  # "the bus stops" is no bus stop
            joined[top] = reading
            if len(run) > 1:
                pos = reading.pos or top.token.pos
                _merge(tree, run, top, top.token._replace(form=form, lemma=key, pos=pos))
        return joined

    def _join_numbers(self, tree: Tree, fixed: dict[Node, Reading]) -> None:
        for run, value, ending in [*self._numbers.numbers(tree.nodes)]:
            if fixed.keys().isdisjoint(run):
                top = _top(run)
                form = f"{value}{ending}" if ending else f"{value:,}"
                token = top.token._replace(form=form, lemma=form)
                if not ending:
                    token = token._replace(pos="NUM", features=f"spelled|spelled{len(str(value))}")
                _merge(tree, run, top, token)

    def _marks_of(
        self,
        form: str,
        lemma: str,
        pos: str,
        tag: str,
        features: str,
        relation: str,
        shape: tuple[str, ...],
        classes: Marks,
    ) -> Marks:
        form = form.replace("’", "'")
        words = {lemma.lower(), FORM + form, FORM + form.lower()}
        if " " in lemma:
            words.add(FORM + lemma)
        # A token such as "@place" must not pass for a class.
        marks = [
            *(word for word in words if word and is_word(word)),
            pos,
            tag,
            f":{relation}",
            *shape,
            *classes,
        ]
        marks += [f"+{feature}" for feature in features.split("|") if feature]
        if is_number(form):
            marks += ["+digits", f"+digits{len(form)}"] if form.isdecimal() else ["+digits"]
        elif form[:1].isupper():
            marks.append("+capital")
            if form.isalpha() and form.istitle():
                marks.append("+title")
        shared = frozenset(map(intern, marks))  # so that sets compare them by identity
        # A punctuation tag such as `,` would pass for the lemma of the same spelling.
        return shared if tag.isupper() else shared - ({tag} - words)


@cache
def _place_features(shape: tuple[str, ...]) -> Marks:
    return PLACE_FEATURES.intersection(shape)


def _enter(node: Node, reading: Reading) -> None:
    node.attributes, node.slot = reading.attributes, reading.slot
    node.head, node.default_fills, node.entry = reading.head, reading.fills, reading.entry
    node.rules = reading.others


def _impose(node: Node, term: Reading) -> None:
    node.head, node.entry, node.word_rule = term.head, term.entry, term.entry
    node.default_fills, node.marks = None, node.marks - {"+unknown"}


def _is_clause(run: list[Node], top: Node) -> bool:
    has_subject = any(node.token.relation == "nsubj" for node in run if node is not top)
    return top.token.pos == "VERB" and has_subject


def _top(run: list[Node]) -> Node:
    return min(reversed(run), key=lambda node: len([*node.lineage()]))


def _merge(tree: Tree, run: list[Node], top: Node, token: Token) -> None:
    tokens = tuple(each for node in run for each in node.tokens)
    for node in run:
        tree.absorb(node, top)
    top.tokens, top.token = tokens, token._replace(space=tokens[-1].space)


def _separated_verbs(nodes: list[Node], entries: Dictionary) -> Iterator[tuple[list[Node], str]]:
    """Each verb and its particle, if they are an entry: "turn the light off"."""
    for node in nodes:
        verb = node.parent
        if verb is None or verb.token.pos != "VERB" or node.position <= verb.position + 1:
            continue
        key = f"{verb.token.lemma} {node.token.form}".lower()
        is_particle = node.token.pos == "ADV" or (node.token.pos == "ADP" and not node.children)
        if is_particle and key in entries:
            yield [verb, node], key


def _runs(nodes: list[Node], start: int, entries: Dictionary) -> Iterator[tuple[int, str]]:
    """The end and key of each entry that starts here. Any of its words may be inflected."""
    beginnings = [""]
    for end in range(start, len(nodes)):
        token = nodes[end].token
        words = dict.fromkeys((token.form.lower().replace("’", "'"), token.lemma.lower()))
        if token.pos in (_FIXED_IN_TERMS if entries.any_form else _FIXED_IN_ENTRIES):
            words = dict.fromkeys([next(iter(words))])
        keys = [beginning + word for beginning in beginnings for word in words]
        yield from ((end + 1, key) for key in keys if key in entries)
        gap = " " if token.space else ""
        beginnings = [key + gap for key in keys if key in entries.beginnings]
        if not beginnings:
            return


def _shapes(tree: Tree) -> list[tuple[str, ...]]:
    """For each word, the features that say where its phrase stands and how long it is."""
    nodes = tree.nodes
    first = list(range(len(nodes)))
    last = first.copy()
    index = dict(zip(nodes, first, strict=True))
    top_down = tree.roots
    for node in top_down:
        top_down += node.children
    for node in reversed(top_down):
        if node.parent is not None:
            own, above = index[node], index[node.parent]
            if first[own] < first[above]:
                first[above] = first[own]
            if last[own] > last[above]:
                last[above] = last[own]
    final = max((index[node] for node in nodes if node.token.pos != "PUNCT"), default=0)
    shapes = []
    common: tuple[str, ...] = (IN_LONG_SENTENCE,) if len(nodes) >= LONG_SENTENCE else ()
    for node, start, end in zip(nodes, first, last, strict=True):
        shape = common
        if node.parent is not None:
            is_left = node.position < node.parent.position
            shape += ("+left",) if is_left else ("+right",)
            beside = end + 1 if is_left else start - 1
            if 0 <= beside < len(nodes) and nodes[beside].token.form == ",":
                shape += ("+comma",)
            if start == 0:
                shape += ("+first",)
            if end >= final:
                shape += ("+last",)
        shapes.append((*shape, "+long") if end - start >= LONG_PHRASE - 1 else shape)
    return shapes
