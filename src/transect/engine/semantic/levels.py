"""Applying one level's rules to a tree.

Every match is found first. Matches then take effect from the one that covers most to the one
that covers least, and each decides only what none before it has decided.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from operator import itemgetter
from sys import intern

from transect.engine.rules import RuleNumber
from transect.engine.semantic.actions import Action, Variable, is_number, realise
from transect.engine.semantic.pattern_parser import needed_marks
from transect.engine.semantic.patterns import Finder, Found, Matcher, mark_test
from transect.engine.semantic.rule_usage import Record
from transect.engine.semantic.rulebase import RuleBase, Source
from transect.engine.semantic.sieve import Sieve, WordSieve
from transect.engine.semantic.tree import Attribute, Fill, Node, Tree


class TreeRule:
    """Most rules that a text calls up are ruled out at once, so the rest is compiled on demand."""

    def __init__(self, number: RuleNumber, base: RuleBase) -> None:
        self.number, self._slots = number, base.slots
        self._statement = base.statement(number)
        self.pattern = self._statement.pattern
        self.headword = mark_test(self.pattern.tests)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.pattern)

    @cached_property
    def finders(self) -> list[Finder]:
        return self._matcher.finders

    @cached_property
    def action(self) -> Action:
        return Action(self._statement, self._slots, self._matcher.variables)

    @cached_property
    def taken(self) -> list[int]:
        return self._matcher.taken + [place for place in self.action.scaled if place]

    @cached_property
    def rank(self) -> int:
        words, conditions = self._statement.coverage
        return (words << 56) + (len(self.taken) << 48) + (conditions << 32) + self.number

    @cached_property
    def yields(self) -> bool:
        """To the word's entry in a folder that extends this rule's."""
        return self._statement.is_stylistic


class Level:
    """Rules that name their headword are found through it, and the others at every word."""

    def __init__(self, name: str, base: RuleBase) -> None:
        self._base = base
        self._general: list[RuleNumber] = []
        self._by_word: dict[str, list[RuleNumber]] = defaultdict(list)
        for number, source in enumerate(base.sources):
            if source.level == name and source.line.kind == "rule":
                for word in source.line.words:
                    self._by_word[word].append(number)
                if not source.line.words:
                    self._general.append(number)
        self._headwords = frozenset(map(intern, self._by_word))
        self.rule = cache(lambda number: TreeRule(number, base))
        self._word_sieve = cache(self._sieve_of)

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve([self._base.statement(number).pattern for number in self._general])

    def _sieve_of(self, word: str) -> WordSieve:
        sources = self._base.sources
        return WordSieve((n, needed_marks(sources[n].text)) for n in self._by_word[word])

    def apply(self, tree: Tree, record: Record) -> bool:
        """Whether any rule took effect."""
        matches = self._matches(tree)
        if not matches:
            return False
        round_ = _Round(tree, record, self._base.sources)
        for _, rule, found in matches:
            round_.offer(rule, found)
        round_.restructure()
        return round_.acted

    def _matches(self, tree: Tree) -> list[tuple[int, TreeRule, Found]]:
        matches = []
        for node, rule in self._candidates(tree):
            found = [node]
            for finder in rule.finders:
                if not finder(node, found):
                    break
            else:
                matches.append((rule.rank, rule, found))
        matches.sort(key=itemgetter(0), reverse=True)
        return matches

    def _candidates(self, tree: Tree) -> list[tuple[Node, TreeRule]]:
        """Each word with each rule that it can head, unless the rest plainly cannot match."""
        compiled, general = self.rule, self._general
        candidates = [(node, compiled(general[bit])) for node, bit in self._sieve.sift(tree)]
        present: set[str] = set().union(*[node.marks for node in tree.all_nodes])
        possible = {
            word: numbers
            for word in self._headwords & present
            if (numbers := self._word_sieve(word).sift(present))
        }
        headwords = frozenset(possible)
        for node in tree.nodes:
            marks = node.marks
            if not headwords.isdisjoint(marks):
                for number in {n for word in headwords & marks for n in possible[word]}:
                    rule = compiled(number)
                    if rule.headword.passes(marks):
                        candidates.append((node, rule))
        return candidates


class _Round:
    """One level's decisions on one tree. The tree's shape changes only at the end."""

    def __init__(self, tree: Tree, record: Record, sources: Sequence[Source]) -> None:
        self.tree = tree
        self.sources = sources
        self.record = record
        self.acted = False
        self.changed: dict[tuple[Node, str], RuleNumber] = {}
        self.added: dict[Node, list[str]] = {}
        self.relations: dict[Node, str] = {}
        self.absorbed: list[tuple[Node, Node, bool]] = []
        """A word, the word that takes it in, and whether that one also takes its place."""
        self.attached: list[tuple[Node, Node]] = []

    def offer(self, rule: TreeRule, found: Found) -> None:
        action, number, record = rule.action, rule.number, self.record
        if action.head is not None or rule.taken or action.moved:
            if action.scaled and not all(is_number(found[i].token.form) for i in action.scaled):
                return
            rival = _rival_for_words(rule, found)
            if rival is None and rule.yields:
                rival = self._overriding_entry(found[0], number)
            if rival is None:
                if not record.use(number):
                    return
                self._translate(rule, found)
        else:
            rival = self._rival_for_effects(action, found)
            if rival is None and not record.use(number):
                return
        if rival is not None:
            record.shadowed.append((number, rival))
            return
        self.acted = True
        for place, slot in action.places:
            node = found[place]
            if node.place_rule is None:
                node.slot, node.place_rule = slot, number
        for place, slot, items in action.fills:
            if slot not in found[place].fills:
                self._fill(found[place], slot, [realise(item, found) for item in items], number)
        for place, kind, name, value in action.changes:
            self._change(found[place], kind, name, value, number)
        for place, parent in action.attachments:
            if not found[place].held and self._decide(found[place], "^", number):
                self.attached.append((found[place], found[parent]))

    def _overriding_entry(self, node: Node, rule: RuleNumber) -> RuleNumber | None:
        entry, sources = node.entry, self.sources
        return entry if entry is not None and sources[entry].layer > sources[rule].layer else None

    def _rival_for_effects(self, action: Action, found: Found) -> RuleNumber | None:
        """A rule that stands in the way, if nothing is left for this one to decide."""
        rival = None
        for place, _ in action.places:
            if (rival := found[place].place_rule) is None:
                return None
        for place, slot, _ in action.fills:
            if slot not in found[place].fills:
                return None
            rival = found[place].fills[slot].rule
        for place, kind, name, _ in action.changes:
            key = (found[place], ":" if kind == "relation" else name)
            if (rival := self.changed.get(key)) is None:
                return None
        return None if action.attachments else rival

    def _translate(self, rule: TreeRule, found: Found) -> None:
        action, number, node = rule.action, rule.number, found[0]
        for place in rule.taken:
            found[place].word_rule = found[place].place_rule = number
            self.absorbed.append((found[place], node, False))
            node.rules += (number,)
        if action.head is None:
            return
        node.word_rule, node.default_fills = number, None
        head = realise(action.head, found)
        if isinstance(head, Node):
            head.place_rule = number
            head.rules += (number,)
            self.absorbed.append((node, head, True))
        else:
            node.head = head
        for slot, items in action.own_fills:
            self._fill(node, slot, [realise(item, found) for item in items], number)

    def _fill(
        self, node: Node, slot: int, items: list[str | Attribute | Node], rule: RuleNumber
    ) -> None:
        for item in items:
            if isinstance(item, Node):
                item.held, item.place_rule = True, rule
                self.attached.append((item, node))
        node.fills[slot] = Fill(items, rule)

    def _decide(self, node: Node, what: str, rule: RuleNumber) -> bool:
        if (node, what) in self.changed:
            return False
        self.changed[node, what] = rule
        node.rules += (rule,)
        return True

    def _change(self, node: Node, kind: str, name: str, value: str, rule: RuleNumber) -> None:
        if not self._decide(node, ":" if kind == "relation" else name, rule):
            return
        if kind == "add":
            node.marks |= {name}
            self.added.setdefault(node, []).append(name)
        elif kind == "remove":
            node.marks -= {name}
        elif kind == "set":
            node.attributes = {**node.attributes, name: value}
        else:
            self.relations[node] = name

    def restructure(self) -> None:
        for node, into, replaces in self.absorbed:
            into = into.survivor()
            if replaces:
                self._inherit(into, node)
            else:
                into.marks |= {"+joined"}
            self.tree.absorb(node, into)
        for node, parent in self.attached:
            self.tree.attach(node.survivor(), parent.survivor())
        # Last, so that a word that moves up to its head's place takes that head's old relation.
        for node, name in self.relations.items():
            node.marks = frozenset([name, *(mark for mark in node.marks if mark[0] != ":")])

    def _inherit(self, heir: Node, node: Node) -> None:
        """What rules decided about a phrase holds for the word that now heads it."""
        heir.slot, heir.place_rule, heir.held = node.slot, node.place_rule, node.held
        for slot, fill in node.fills.items():
            inner = heir.fills[slot].items if slot in heir.fills else ()
            heir.fills[slot] = Fill([*fill.items, *inner], fill.rule)
        heir.rules += node.rules
        if node in self.relations:
            self.relations[heir] = self.relations[node]
        added = self.added.get(node, [])
        heir.marks = heir.marks.union(added)
        self.added.setdefault(heir, []).extend(added)
        decided = {k: v for k, v in node.attributes.items() if (node, k) in self.changed}
        heir.attributes = {**heir.attributes, **decided}


def _rival_for_words(rule: TreeRule, found: Found) -> RuleNumber | None:
    """A rule that has translated or moved a word that this one needs."""
    action = rule.action
    if action.head is not None and found[0].word_rule is not None:
        return found[0].word_rule
    for place in rule.taken:
        node = found[place]
        if node.word_rule is not None:
            return node.word_rule
        if node.held:
            return node.place_rule
    for place in action.moved:
        if found[place].place_rule is not None:
            return found[place].place_rule
    for place, slot, items in action.fills:
        if slot in found[place].fills and any(isinstance(item, Variable) for item in items):
            return found[place].fills[slot].rule
    return None
