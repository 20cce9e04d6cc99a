"""The edits that are tried in a semantic-transfer pair."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from transect.engine.rules import RuleNumber
from transect.engine.semantic.rulebase import Source
from transect.engine.semantic.rulefiles import parse_rules
from transect.engine.semantic.statements import write_text, write_word
from transect.engine.semantic.translator import ParsedText, Translator
from transect.language.syntax import Token
from transect.language.words import WORD
from transect.methods.rulebase.remedies.candidates import (
    Candidate,
    Case,
    RemedyKind,
    RevisedText,
    hurting,
)
from transect.methods.rulebase.rescoring import Switch

_MOST_TRIED = 4
_LENGTHS_WITHOUT_SPACES = range(2, 6)
_PATTERN = re.compile(
    r'(\s*(?:[A-Z]\b(?![\'-])\s*)?)((?:"(?:[^"\\]|\\.)*"|[^"])*?)(?=\s+(?:=|->)\s)'
)
_ONE_WORD = re.compile(r"\s=\s+([^\W_A-Z]\w*)(?=\s*(?:$|#|[@+!]|[a-z-]+=))")


class SemanticEditor:
    def __init__(self, text: ParsedText) -> None:
        self._text, self._base = text, text.translator.base

    def candidates(self, number: RuleNumber, cases: Sequence[Case]) -> Iterator[Candidate]:
        source = self._base.sources[number]
        if source.line.kind == "rule":
            yield from self._exceptions(number, cases)
        if source.line.kind in ("rule", "entry") and (old := _ONE_WORD.search(source.text)):
            lacking = ((-1.0, self._only_in_references(case)) for case in cases if case.gain < 0)
            for word in hurting(lacking, _MOST_TRIED, everywhere=True):
                text = source.text[: old.start(1)] + write_text(word) + source.text[old.end(1) :]
                advice = f'Write "{word}" for "{old[1]}" in this rule'
                yield Candidate(RemedyKind.TRANSLATION, advice, text, number, new_word=word)

    def revised(self, candidates: Iterable[Candidate]) -> RevisedText:
        """A new form of a rule stands just before the old one, as it would in that one's place."""
        of_rule: dict[RuleNumber | None, list[Candidate]] = defaultdict(list)
        for each in dict.fromkeys(candidates):
            of_rule[each.replaces].append(each)
        sources: list[Source] = []
        added, switches = set(), {}
        for number, source in enumerate(self._base.sources):
            old = len(sources) + len(of_rule.get(number, ()))
            for each in of_rule.get(number, ()):
                ((_, _, line),) = parse_rules(each.text, source.path)
                added.add(len(sources))
                switches[each] = Switch((len(sources), old))
                sources.append(source._replace(text=each.text, line=line))
            sources.append(source)
        base = self._base.copy()
        base.sources = sources
        translator = Translator(base, self._text.translator.generator.spaces)
        return RevisedText(ParsedText(translator, self._text.parses), frozenset(added), switches)

    def file_for_new_rules(self) -> str:
        return str(self._base.sources[-1].path)

    def _exceptions(self, number: RuleNumber, cases: Sequence[Case]) -> Iterator[Candidate]:
        text = self._base.sources[number].text
        if not (found := _PATTERN.match(text)):
            return
        variable, pattern, rest = found[1], found[2], text[found.end() :]
        named = self._base.statement(number).pattern.words
        uses = ((case.gain, self._features(number, case)) for case in cases)
        for axis, mark in hurting(uses, _MOST_TRIED):
            if axis:
                opened = f"{pattern[:-1]}, " if pattern.endswith(")") else f"{pattern} ("
                new = f"{opened}~{axis}{mark})"
                where = f'{"after" if axis == "<" else "before"} "{mark}"'
            elif list(named) != [mark]:
                new = f"!{mark} {pattern}"
                where = f"to a word that is {mark}" if mark[0] == ":" else f'to "{mark}"'
            else:
                continue
            advice = f"Do not apply this rule {where}"
            edited = f"{variable.rstrip()} {new}{rest}".lstrip()
            yield Candidate(RemedyKind.NARROWER, advice, edited, number)

    def _features(self, number: RuleNumber, case: Case) -> Iterator[tuple[str, str]]:
        """Of the words that the rule made or placed: each one's own marks, and its neighbours."""
        tokens: list[Token] = [t for sentence in self._text.parses[case.segment] for t in sentence]
        for word in self._text.trace(case.segment).words:
            for at in word.positions[:1] if number in word.applied else ():
                if at >= 0 and re.fullmatch("[a-z]+(:[a-z]+)?", tokens[at].relation):
                    yield "", f":{tokens[at].relation}"
                for axis, place in (("", at), ("<", at - 1), (">", at + 1)):
                    if (
                        min(at, place) >= 0
                        and place < len(tokens)
                        and tokens[place].lemma.isalpha()
                    ):
                        yield axis, write_word(tokens[place].lemma.lower())

    def _only_in_references(self, case: Case) -> Iterator[str]:
        """The pair's own target words that a reference has and the output lacks."""
        text = " ".join(case.references)
        if self._text.translator.generator.spaces:
            words, written = WORD.findall(text), set(WORD.findall(case.output))
            return (word for word in words if word in self._vocabulary and word not in written)
        runs = (text[at : at + n] for n in _LENGTHS_WITHOUT_SPACES for at in range(len(text) - 1))
        return (run for run in runs if run in self._vocabulary and run not in case.output)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {found[1] for each in self._base.sources if (found := _ONE_WORD.search(each.text))}
