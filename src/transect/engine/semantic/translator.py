"""The steps after parsing: dictionary, the levels of rules, and generation."""

from collections.abc import Sequence, Set
from pathlib import Path

from transect.engine.rules import RuleNumber, Trace, TracedWord
from transect.engine.semantic.analysis import Analyser
from transect.engine.semantic.enclosures import enclose, is_asked_for
from transect.engine.semantic.generation import Generator, Word, is_unknown
from transect.engine.semantic.levels import Level
from transect.engine.semantic.rule_usage import Record
from transect.engine.semantic.rulebase import RuleBase
from transect.engine.semantic.rulefiles import parse_rules
from transect.engine.semantic.soundness import require_sound
from transect.engine.semantic.statements import LEVELS, REPAIR
from transect.engine.semantic.tree import Tree
from transect.language.syntax import Parse, Sentence

_REPAIR_PASSES = 3


class Translator:
    def __init__(self, base: RuleBase, spaces: bool) -> None:
        self.base = base
        self.analyser = Analyser(base)
        self.levels = {name: Level(name, base) for name in LEVELS}
        self.generator = Generator(base, spaces)
        self._encloses = is_asked_for(source.text for source in base.sources)

    def __reduce__(self) -> tuple[type["Translator"], tuple[RuleBase, bool]]:
        """Indexes and compiled patterns are made again in a worker."""
        return Translator, (self.base, self.generator.spaces)

    def extended(self, rules: str, name: str = "extra.rules") -> "Translator":
        """A translator with these lines after the present rules, whose numbers stay the same."""
        base = self.base.copy()
        base.add(Path(name), parse_rules(rules, Path(name)))
        require_sound(base, range(len(self.base.sources), len(base.sources)))
        return Translator(base, self.generator.spaces)

    def transfer(self, sentence: Sentence, record: Record) -> Tree:
        tree = self.repaired(sentence, record)
        for name in LEVELS[1:]:
            self.levels[name].apply(tree, record)
        return tree

    def repaired(self, sentence: Sentence, record: Record) -> Tree:
        """One repair may call for another, so the level is applied while that changes the tree."""
        tree = self.analyser.analyse(sentence, record)
        for _ in range(_REPAIR_PASSES):
            before = tree.state()
            if not self.levels[REPAIR].apply(tree, record):
                break
            self.analyser.revise(tree, record)
            if tree.state() == before:
                break
        if self._encloses:
            enclose(tree)
        return tree

    def translate(
        self, parse: Parse, off: Set[RuleNumber] = frozenset(), marks: bool = False
    ) -> str:
        record = Record(off)
        trees = [self.transfer(sentence, record) for sentence in parse]
        output = self.generator.join([self.generator.words(tree, record) for tree in trees], marks)
        for tree in trees:
            tree.dismantle()
        return output

    def trace(self, parse: Parse, off: Set[RuleNumber], explained: bool) -> Trace:
        record = Record(off)
        trees = [self.transfer(sentence, record) for sentence in parse]
        sentences = [self.generator.words(tree, record) for tree in trees]
        words = [word for sentence in sentences for word in sentence]
        shadowed = record.shadowed
        applied = record.applied
        for tree in trees:
            for node in tree.nodes:
                applied.update(node.rules)
                if node.entry is None:
                    continue
                if node.word_rule in (None, node.entry):
                    applied.add(node.entry)
                elif node.word_rule is not None:
                    shadowed.append((node.entry, node.word_rule))
        return Trace(
            self.generator.join(sentences),
            frozenset(record.consulted),
            _explain_all(words + _silent(trees, words), parse) if explained else (),
            tuple(word.node.token.form for word in words if is_unknown(word)),
            frozenset(applied),
            shadowed=frozenset(
                (loser, winner)
                for loser, winner in (shadowed if explained else ())
                if loser != winner and loser not in off
            ),
        )


def _silent(trees: Sequence[Tree], words: Sequence[Word]) -> list[Word]:
    """An empty word for each node that rules translated as nothing."""
    heard = {word.node for word in words}
    nodes = (node for tree in trees for node in tree.nodes if node not in heard)
    return [Word("", n, 0, n.entry if n.word_rule is None else n.word_rule) for n in nodes]


def _explain_all(words: list[Word], parse: Parse) -> tuple[TracedWord, ...]:
    positions = {id(token): n for n, token in enumerate(t for tokens in parse for t in tokens)}
    return tuple(_explain(word, positions) for word in words)


def _explain(word: Word, positions: dict[int, int]) -> TracedWord:
    node = word.node
    is_own = word.rule in (None, node.entry, node.word_rule)
    rules = (word.rule, *node.rules, node.place_rule) if is_own else (word.rule,)
    return TracedWord(
        str(word.text),
        tuple(token.form for token in node.tokens),
        tuple(f"{token.lemma}<{token.pos}><{token.relation}>" for token in node.tokens),
        tuple(dict.fromkeys(rule for rule in rules if rule is not None)),
        tuple(positions.get(id(token), -1) for token in node.tokens),
    )


class ParsedText:
    """Segments that are parsed once, and translated under any number of rule bases."""

    def __init__(self, translator: Translator, parses: Sequence[Parse]) -> None:
        self.translator = translator
        self.parses = parses

    def trace(self, segment: int, off: Set[RuleNumber] = frozenset(), words: bool = True) -> Trace:
        return self.translator.trace(self.parses[segment], off, words)
