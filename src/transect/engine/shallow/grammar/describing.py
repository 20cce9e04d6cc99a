"""A rule with its sets written out, to show a compiled one and to compare versions."""

import hashlib
from functools import cache

from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.model import Grammar

_ENTRIES_SHOWN = 4


class Describer:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._shown, self._digested = cache(self._set_text), cache(self._set_digest)

    def text(self, index: int) -> str:
        """Long lists are cut short."""
        return self._rule(index, self._grammar.places[index].name, whole=False)

    def content(self, index: int) -> str:
        """Equal for rules that do the same, whatever their sets are called."""
        rule = self._grammar.rules[index]
        return _digest(
            f"{self._rule(index, '', whole=True)} {min(rule.section, 0)} {rule.iterates}"
        )

    def _rule(self, index: int, name: str, *, whole: bool) -> str:
        grammar = self._grammar
        rule = grammar.rules[index]
        action, _, side = rule.action.partition(" ")
        words = [f"{action}:{name}" if name else action]
        if rule.part:
            words.append(f"SUB:{_part(rule.part)}")
        words += [self._entry(tags) for tags in (rule.removed, rule.added) if tags]
        words += [side, self._set(rule.target, whole), "IF" if rule.contexts else ""]
        words += [f"({self._context(context, whole)})" for context in rule.contexts]
        return " ".join(filter(None, words)) + " ;"

    def _context(self, number: int, whole: bool) -> str:
        context = self._grammar.contexts[number]
        flags = context.flags
        words = [
            word for word, flag in (("NEGATE", model.NEGATE), ("NOT", model.NOT)) if flags & flag
        ]
        if context.alternatives:
            inner = (f"({self._context(each, whole)})" for each in context.alternatives)
            return " ".join([*words, " OR ".join(inner)])
        letters = "".join(letter for letter, flag in model.POSITION_LETTERS.items() if flags & flag)
        part = f"/{_part(context.part)}" if context.part else ""
        words += [f"{context.offset}{letters}{part}", self._set(context.set, whole)]
        for word, barrier in (("BARRIER", context.barrier), ("CBARRIER", context.careful_barrier)):
            if barrier:
                words += [word, self._set(barrier, whole)]
        if context.link:
            words += ["LINK", self._context(context.link, whole)]
        return " ".join(words)

    def _set(self, number: int, whole: bool) -> str:
        return self._digested(number) if whole else self._shown(number, inner=False)

    def _entry(self, tags: tuple[int, ...]) -> str:
        return f"({' '.join(str(self._grammar.tags[tag]) for tag in tags)})"

    def _set_text(self, number: int, inner: bool) -> str:
        tag_set = self._grammar.sets[number]
        words = [self._shown(operand, inner=True) for operand in tag_set.operands[:1]]
        if tag_set.unification:
            return tag_set.unification + words[0]
        for operator, operand in zip(tag_set.operators, tag_set.operands[1:], strict=True):
            words += [operator, self._shown(operand, inner=True)]
        entries = sorted(map(self._entry, tag_set.entries))
        if len(entries) > _ENTRIES_SHOWN + 1:
            entries[_ENTRIES_SHOWN:] = [f"{len(entries) - _ENTRIES_SHOWN} more"]
        text = " ".join(words) or " OR ".join(entries)
        return f"[{text}]" if inner and len(words) + len(entries) > 1 else text

    def _set_digest(self, number: int) -> str:
        entries, operands, operators, unification = self._grammar.sets[number]
        listed = sorted(sorted(self._grammar.tags[tag] for tag in entry) for entry in entries)
        return _digest(repr((listed, list(map(self._digested, operands)), operators, unification)))


def _part(part: int) -> str:
    return "*" if part == model.POOLED else str(part)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()
