"""Generation: putting a tree's words in order, and spelling them out."""

import unicodedata
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.semantic.rule_usage import Record
from transect.engine.semantic.rulebase import HEAD_SLOT, RuleBase
from transect.engine.semantic.sounds import SOUND, Sounded, Transliterator
from transect.engine.semantic.tree import Attribute, Glued, Node, Tree, by_position

UNKNOWN_MARK = "*"


class Word(NamedTuple):
    text: str
    node: Node
    slot: int
    rule: RuleNumber | None
    """The rule that wrote it. A source word that is merely copied has none."""


class Spelling(NamedTuple):
    """A `%spell` line. A `*` at the far end of a piece stands for the rest of it, which stays."""

    rule: RuleNumber
    first: str
    second: str
    both: str

    @property
    def joint(self) -> tuple[str, str]:
        return self.first[-1:], self.second[:1]

    def apply(self, first: str, second: str) -> str | None:
        start = end = ""
        if first != self.first:
            if not (self.first[:1] == "*" != self.first and first.endswith(self.first[1:])):
                return None
            start = first.removesuffix(self.first[1:])
        if second != self.second:
            if not (self.second[-1:] == "*" != self.second and second.startswith(self.second[:-1])):
                return None
            end = second.removeprefix(self.second[:-1])
        return start + self.both + end


class Generator:
    def __init__(self, base: RuleBase, spaces: bool) -> None:
        self.spaces = spaces
        self._defaults = base.defaults
        self._transliterate = Transliterator(base.sounds)
        self._left, self._head, self._right = (base.slots[s] for s in ("left", HEAD_SLOT, "right"))
        self._spellings: dict[tuple[str, str], list[Spelling]] = {}
        """By the two letters that meet, the latest rule first."""
        for number, source in enumerate(base.sources):
            if source.line.kind == "spell":
                spelling = Spelling(number, *base.statement(number).arguments)
                self._spellings.setdefault(spelling.joint, []).insert(0, spelling)

    def arrange(self, node: Node) -> list[tuple[int, Word | Node]]:
        """A phrase's own words and its dependents, in order, each with its slot."""
        placed: list[tuple[int, Word | Node]] = []
        fills = {**node.default_fills, **node.fills} if node.default_fills else node.fills
        written = []
        for slot, (items, rule) in fills.items():
            for item in items:
                if isinstance(item, Node):
                    item = item.survivor()
                    if item.parent is node and item not in written:
                        written.append(item)
                        placed.append((slot, item))
                else:
                    placed.append((slot, Word(self._text(item, node), node, slot, rule)))
        unplaced_left = self._left
        for child in node.children:
            if written and child in written:
                continue
            own = child.slot
            if child.position > node.position:
                placed.append((self._right if own is None else own, child))
            elif own is None:  # it stays beside the dependent before it
                placed.append((unplaced_left, child))
            else:
                placed.append((own, child))
                if unplaced_left < own < self._head:
                    unplaced_left = own
        placed.append((self._head, self._headword(node)))
        placed.sort(key=itemgetter(0))
        return placed

    def words(self, tree: Tree, record: Record) -> list[Word]:
        words: list[Word] = []
        pending: list[Word | Node] = [*reversed(tree.roots)]
        while pending:
            item = pending.pop()
            if isinstance(item, Node):
                if item.children or item.fills or item.default_fills:
                    pending += [each for _, each in reversed(self.arrange(item))]
                    continue
                item = self._headword(item)
            if item.text:
                last = words[-1].text if words else ""
                for spelling in self._spellings.get((last[-1:], item.text[0]), ()):
                    both = spelling.apply(last, item.text)
                    if both is not None and record.use(spelling.rule):
                        del words[-1:]
                        item = item._replace(text=both, rule=spelling.rule)
                        break
                if item.text:
                    words.append(item)
        return words

    def _headword(self, node: Node) -> Word:
        head = node.head
        if head is None:
            return Word(node.token.form, node, self._head, None)
        rule = node.entry if node.word_rule is None else node.word_rule
        return Word(
            head if isinstance(head, str) else self._text(head, node), node, self._head, rule
        )

    def _text(self, item: str | Attribute, node: Node) -> str:
        if isinstance(item, str):
            return item
        if item.name == SOUND:
            return self._transliterate(node.token.form)
        text = node.attributes.get(item.name)
        if text is None and node.parent is not None:
            text = node.parent.attributes.get(item.name)
        if text is None:
            text = self._defaults.get(item.name, "")
        return Glued(text) if item.glued else text

    def join(self, sentences: Sequence[Sequence[Word]], marks: bool = False) -> str:
        parts = []
        last = None
        for words in sentences:
            capitalise = self.spaces and bool(words) and _opens_with_capital(words[0].node)
            for word in words:
                text = word.text
                if capitalise and text[0].isalnum():
                    text, capitalise = text[0].upper() + text[1:], False
                if last is not None and self._needs_space(last, word):
                    parts.append(" ")
                parts.append(UNKNOWN_MARK + text if marks and is_unknown(word) else text)
                last = word
        return "".join(parts)

    def _needs_space(self, last: Word, word: Word) -> bool:
        end, start = last.text[-1], word.text[0]
        if not self.spaces and not (_is_narrow(end) and _is_narrow(start)):
            return False
        if isinstance(word.text, Glued):
            return False
        copied = last.rule is None and word.rule is None
        if copied and last.node.following is word.node:
            return bool(last.node.token.space)
        if not self.spaces:
            return end.isalnum() and start.isalnum()
        before = word.node.preceding
        closes = not start.isalnum() and word.node.token.pos == "PUNCT" and word.slot == self._head
        if closes and before is not None and not before.token.space:
            return False
        opens = last.node.token.pos == "PUNCT" and last.node.following is not None
        return end not in "¿¡" and not (opens and not last.node.token.space)


def _opens_with_capital(node: Node) -> bool:
    """Whether the first letter of the node's source sentence is a capital."""
    *_, root = node.lineage()
    tokens = (each.token for each in sorted((root, *root.descendants()), key=by_position))
    return next((token.form[0].isupper() for token in tokens if token.form[0].isalnum()), False)


def _is_narrow(character: str) -> bool:
    """Scripts that are written without spaces still space the alphabetic words that they quote."""
    return character < "\u0e00" or unicodedata.name(character, "").startswith(("LATIN", "HANGUL"))


def is_unknown(word: Word) -> bool:
    """Copied from the source, or spelled by its sound."""
    return (word.rule is None or isinstance(word.text, Sounded)) and any(
        map(str.isalpha, word.text)
    )
