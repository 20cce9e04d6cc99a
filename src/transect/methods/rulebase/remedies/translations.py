"""Propose another default translation, or a selection rule, for a word that is translated badly."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from transect.engine.rules import RuleNumber
from transect.engine.shallow.backwards import Backwards
from transect.engine.shallow.lexicon import TAG
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import readings, split_lemma, unescape
from transect.language.words import WORD
from transect.methods.rulebase.remedies.candidates import Candidate, Case, RemedyKind, hurting

_MOST_TRIED = 3
_GENDERS = {"m", "f", "nt", "mf"}
# Below a pair's usual rules with a context, and above them.
_DEFAULT_WEIGHT, _CONTEXT_WEIGHT = 0.5, 2.0


class _Use(NamedTuple):
    """The word in one segment."""

    case: Case
    tags: list[str]
    chosen: str
    """The translation, with its tags."""
    offered: list[str]
    """All its translations."""
    neighbours: list[tuple[int, str]]
    """The source lemmas at -1 and 1."""


class _Rival(NamedTuple):
    """A translation that the dictionary offers, and that was not chosen."""

    lemma: str
    tags: tuple[str, ...] = ()
    """Those that tell it from a chosen one with the same lemma, and `*` for any others."""

    def __str__(self) -> str:
        return self.lemma + "".join(f"<{tag}>" for tag in self.tags if tag != "*")

    @property
    def selection(self) -> str:
        tags = f" tags={quoteattr('.'.join(self.tags))}" if self.tags else ""
        return f"<select lemma={quoteattr(self.lemma)}{tags}/>"


class Translations:
    def __init__(self, pair: ShallowPair) -> None:
        self._pair = pair
        names = pair.stage_names
        self._look_up = names.index("bilingual") if "bilingual" in names else 0
        selection = names.index("selection") if "selection" in names else self._look_up
        self._choosing = slice(self._look_up + 1, selection + 1)
        files = pair.mode.commands[selection].files
        self._can_select = "selection" in names and bool(pair.rule_base.loader.source(files[0]))

    def candidates(self, number: RuleNumber, cases: Sequence[Case]) -> Iterator[Candidate]:
        rule = self._pair.rules[number]
        uses = [use for case in cases for use in self._uses(rule.headword, case)]
        # One lemma may have several entries, as pronouns do. Those count that this rule is about.
        source_tags = (
            TAG.findall(rule.summary.partition(" -> ")[0]) if rule.kind == "bilingual" else []
        )
        uses = [use for use in uses if use.tags[: len(source_tags)] == source_tags] or uses
        if not uses:
            return
        word, ((chosen, _),) = rule.headword, Counter(use.chosen for use in uses).most_common(1)
        offered = {_lemma(each) for use in uses for each in use.offered}
        rivals = Counter(rival for use in uses for rival in _rivals(use))
        others = [rival for rival, _ in rivals.most_common(_MOST_TRIED)]
        for other in others:
            yield from self._as_default(number, word, other)
        contexts = hurting(((use.case.gain, use.neighbours) for use in uses), _MOST_TRIED)
        for side, neighbour in contexts if self._can_select else ():
            for other in others:
                matches = [f"<match lemma={quoteattr(neighbour)}/>", _selecting(word, other)]
                text = f'<rule weight="{_CONTEXT_WEIGHT}">{"".join(matches[::-side])}</rule>'
                where = "after" if side < 0 else "before"
                advice = f'Translate "{word}" as "{other}" {where} "{neighbour}"'
                yield Candidate(RemedyKind.SELECTION, advice, text, None)
        if rule.kind == "bilingual":
            for analysis in self._in_references(uses, chosen):
                entry = self._rewritten(rule.text, chosen, analysis)
                if entry and (new := _lemma(analysis)) not in offered:
                    advice = f'Translate "{word}" as "{new}"'
                    yield Candidate(RemedyKind.TRANSLATION, advice, entry, number, new_word=new)

    def _uses(self, word: str, case: Case) -> Iterator[_Use]:
        (offered,) = self._pair.run([deformat(case.source)], span=slice(self._look_up + 1))
        (chosen,) = self._pair.run([offered], span=self._choosing)
        units = [readings(unit) for unit in offered[1::2]]
        for at, (source, *targets) in enumerate(units if len(offered) == len(chosen) else ()):
            if word and _lemma(source) == word.lower() and targets:
                near = [(s, _lemma(units[at + s][0])) for s in (-1, 1) if 0 <= at + s < len(units)]
                near = [each for each in near if each[1].isalpha()]
                tags = TAG.findall(source)
                choices = [target for target in targets if _lemma(target)]
                yield _Use(case, tags, readings(chosen[2 * at + 1])[1], choices, near)

    def _as_default(self, number: RuleNumber, word: str, other: _Rival) -> Iterator[Candidate]:
        rule, kind = self._pair.rules[number], RemedyKind.TRANSLATION
        advice = f'Make "{other}" the default translation of "{word}"'
        if rule.kind == "selection":
            text, count = re.subn(r"<select\s[^>]*/>", lambda _: other.selection, rule.text)
            if count == 1:
                yield Candidate(kind, f'Select "{other}" for "{word}" in this rule', text, number)
        elif self._can_select:
            text = f'<rule weight="{_DEFAULT_WEIGHT}">{_selecting(word, other)}</rule>'
            yield Candidate(kind, advice, text, None)
        elif not re.match(r"<e[^>]*\sr\s*=", rule.text):
            text = f'<e r="{"LR" if self._is_reversed else "RL"}"{rule.text[2:]}'
            advice = f'Keep this entry for the other direction, so that "{word}" takes its next one'
            yield Candidate(kind, advice, text, number, is_switched_off=True)

    def _in_references(self, uses: Sequence[_Use], chosen: str) -> list[str]:
        """Words of the translation's part of speech that the references have, and outputs lack."""
        found: dict[str, str] = {}

        def lemmas(case: Case) -> Iterator[str]:
            written = set(WORD.findall(case.output.lower()))
            for word in WORD.findall(" ".join(case.references).lower()):
                for analysis in () if word in written else self._analyses(word):
                    if TAG.findall(analysis)[:1] == TAG.findall(chosen)[:1]:
                        found.setdefault(_lemma(analysis), analysis)
                        yield _lemma(analysis)

        cases = {use.case.source: use.case for use in uses}.values()
        commonest = hurting(((-1.0, lemmas(case)) for case in cases), _MOST_TRIED, everywhere=True)
        return [found[lemma] for lemma in commonest]

    def _analyses(self, word: str) -> Iterator[str]:
        return islice(self._generator.inputs(word), 10) if self._generator else iter(())

    @cached_property
    def _generator(self) -> Backwards | None:
        pair = self._pair
        if "generation" not in pair.stage_names:
            return None
        return Backwards(pair.loader.dictionary(pair.stage_file("generation")))

    @cached_property
    def _is_reversed(self) -> bool:
        pair = self._pair
        source = pair.rule_base.loader.source(pair.mode.commands[self._look_up].files[0])
        return bool(source and source.build.reverse)

    def _rewritten(self, entry: str, old: str, new: str) -> str | None:
        """The entry with another one-word translation, and with that word's gender."""
        side = "l" if self._is_reversed else "r"
        found = list(re.finditer(rf"<{side}>(?:[^<]|<b/>|</?g>)+(.*?)</{side}>", entry, re.DOTALL))
        if len(found) != 1 or not _lemma(new).isalpha():
            return None
        tags = found[0][1]
        was, now = (_GENDERS.intersection(TAG.findall(each)) for each in (old, new))
        if len(was) == len(now) == 1:
            tags = tags.replace(f'"{min(was)}"', f'"{min(now)}"')
        written = f"<{side}>{escape(_lemma(new))}{tags}</{side}>"
        return entry[: found[0].start()] + written + entry[found[0].end() :]


def _lemma(reading: str) -> str:
    return unescape(split_lemma(reading)[0]).lower()


def _rivals(use: _Use) -> Iterator[_Rival]:
    chosen = TAG.findall(use.chosen)
    for each in use.offered:
        tags = TAG.findall(each)
        if _lemma(each) != _lemma(use.chosen):
            yield _Rival(_lemma(each))
        elif telling := [n for n, tag in enumerate(tags, start=1) if chosen[n - 1 : n] != [tag]]:
            more = ["*"] if tags[telling[0] :] else []
            yield _Rival(_lemma(each), (*tags[: telling[0]], *more))


def _selecting(word: str, translation: _Rival) -> str:
    return f"<match lemma={quoteattr(word)}>{translation.selection}</match>"
