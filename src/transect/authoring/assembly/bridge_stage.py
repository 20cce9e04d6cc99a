"""Write the stage between the two pairs' rules, which takes the place of the second's look-up.

Words arrive with the target's lemmas and the pivot's tags, but for those that the first pair's
rules wrote themselves. Each leaves as `pivot/target`, tagged as the second dictionary tags it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from transect.authoring.assembly.nearest_form import SUBTYPE, decide, subtype_of
from transect.authoring.assembly.rule_writer import (
    RuleWriter,
    Steps,
    choose,
    clip,
    let,
    new_lemma,
    tags,
    text,
)
from transect.authoring.crossing.pivot_dictionary import PivotDictionary
from transect.authoring.dictionaries.expansion import Link
from transect.authoring.dictionaries.features import FEATURE, PLACEHOLDERS, VALUES
from transect.authoring.dictionaries.units import PATTERN_MARK, Tags, Unit, loosely
from transect.corpus.xml import Element

Key = tuple[str, str]
"""A lemma in small letters, and a part of speech of the pivot language."""

_POS = "part_of_speech"
_NOTE = (
    "Stands for the look-up of the pair whose rules come next. It writes each word as "
    "pivot/target, with that dictionary's tags, and translates the words that rules wrote."
)


class _Entry(NamedTuple):
    pivot: Tags
    target: Tags
    pivot_lemma: str = ""
    target_lemma: str = ""
    """Each is empty where the word keeps the lemma that it came with."""


def key_of(unit: Unit) -> Key:
    return unit.lemma.lower(), unit.pos


class Bridge:
    def __init__(
        self, second: PivotDictionary, crossed: Sequence[tuple[Unit, Unit]], named: Set[str]
    ) -> None:
        """`crossed` has each word's pivot and target, and `named` the lemmas that rules test."""
        self._second, self._named = second, named
        self._entries: dict[Key, tuple[_Entry, ...]] = {}
        self.pivot_words: dict[Key, Unit] = {}
        """Those that it translates, each with a translation."""
        uses = Counter((target.lemma.lower(), pivot.lemma) for pivot, target in crossed)
        turned = [Link(pivot, target, entry) for target, pivot, entry in second.to_pivot]
        for key, by_pivot in (_by_target(turned) | _by_target(second.from_pivot)).items():
            self._entries[key] = self._entries_of(key, self._typical(key, by_pivot, uses))
        for pivot, target in crossed:  # fallbacks may change the part of speech
            if target.tags and target.pos != pivot.pos:
                own = tuple(tag for tag in target.tags if tag not in PLACEHOLDERS)
                entry = _Entry(own, own)
                self._entries.setdefault((target.lemma.lower(), pivot.pos), (entry,))

    def _typical(
        self, key: Key, by_pivot: Mapping[str, list[Link]], uses: Counter[tuple[str, str]]
    ) -> list[Link]:
        """The entries of one pivot: the word's commonest if rules name that, or a plain one."""
        if len(by_pivot) == 1:
            return next(iter(by_pivot.values()))
        most = max(uses[key[0], pivot] for pivot in by_pivot)

        def rank(pivot: str) -> tuple[bool, int, int, int]:
            links, count = by_pivot[pivot], uses[key[0], pivot]
            fixed = min(sum(tag in FEATURE for tag in link.target.tags) for link in links)
            return self._is_named(pivot) and count == most > 0, -fixed, count, len(links)

        return by_pivot[max(by_pivot, key=rank)]

    def _is_named(self, lemma: str) -> bool:
        return lemma.lower().partition("#")[0] in self._named

    def _entries_of(self, key: Key, links: Iterable[Link]) -> tuple[_Entry, ...]:
        def weight(link: Link) -> float:
            return self._second.sense_weight(link.entry, to_pivot=False)

        def unless_kept(lemma: str) -> str:
            return "" if lemma.lower() == key[0] else lemma

        best: dict[Tags, _Entry] = {}
        for pivot, target, _ in sorted(links, key=weight, reverse=True):
            pivot_lemma = unless_kept(pivot.lemma) if self._is_named(pivot.lemma) else ""
            read = tuple(VALUES[FEATURE[t]][0] if t in PLACEHOLDERS else t for t in pivot.tags)
            best.setdefault(read, _Entry(read, target.tags, pivot_lemma, unless_kept(target.lemma)))
        return tuple(sorted(best.values()))

    def add_pivot_word(self, lemma: str, readings: Iterable[Unit] = ()) -> None:
        """The second dictionary may know it only by the lemma of one of its `readings`."""
        links: dict[str, list[Link]] = {}
        for word in (Unit(lemma, ()), *readings):
            found = self._second.by_pivot.get(loosely(word.lemma), ())
            for pos in {link.source.pos for link in found if word.pos in ("", link.source.pos)}:
                links.setdefault(pos, [link for link in found if link.source.pos == pos])
        for pos, own in links.items():
            if pos and (key := (lemma.lower(), pos)) not in self._entries:
                entries = self._entries[key] = self._entries_of(key, own)
                self.pivot_words[key] = Unit(entries[0].target_lemma, entries[0].target)

    def add_synonym(self, word: Unit, target: Unit) -> None:
        """A pivot word that the second dictionary lacks, whose translation was guessed."""
        entries = self._entries.get((target.lemma.lower(), word.pos))
        entries = entries or (_Entry(word.tags[:1], target.tags),)
        renamed = tuple(entry._replace(target_lemma=target.lemma) for entry in entries)
        self._entries.setdefault(key_of(word), renamed)

    def xml(self, pivot_tags: Set[Tags]) -> str:
        """`pivot_tags` are those with which words may arrive."""
        classes: dict[str, dict[tuple[_Entry, ...], set[str]]] = defaultdict(dict)
        for (lemma, pos), entries in self._entries.items():
            classes[pos].setdefault(entries, set()).add(lemma)
        writer = RuleWriter(_NOTE)
        shapes = pivot_tags | {e.pivot for entries in self._entries.values() for e in entries}
        writer.attribute(_POS, classes)
        writer.attribute(SUBTYPE, filter(None, map(subtype_of, shapes)))
        in_use = {tag for shape in shapes for tag in shape}

        def looking_up(entries: tuple[_Entry, ...]) -> Steps:
            by_tags = {entry.pivot: entry for entry in entries}
            decision = decide(tuple(by_tags), in_use)
            return writer.deciding(decision, lambda form: list(_steps(by_tags[form])))

        steps = {}
        for pos, group in classes.items():
            ranked = sorted(group, key=lambda entries: (-len(group[entries]), entries))
            # New words are taken to be like most, if those have no tags of their own.
            is_plain = [entry[1:] for entry in ranked[0]] == [((pos,), "", "")]
            usual = looking_up(ranked.pop(0)) if is_plain else []
            steps[pos] = choose(((writer.is_among(group[e]), looking_up(e)) for e in ranked), usual)
        writer.rules_with_both_sides(steps)
        return writer.xml()


def _by_target(links: Iterable[Link]) -> dict[Key, dict[str, list[Link]]]:
    """And then by the pivot's lemma."""
    found: dict[Key, dict[str, list[Link]]] = defaultdict(lambda: defaultdict(list))
    for link in links:
        pivot, target, _ = link
        if pivot.tags and target.tags and PATTERN_MARK not in target.lemma:
            found[target.lemma.lower(), pivot.pos][pivot.lemma].append(link)
    return found


def _steps(entry: _Entry) -> Iterator[Element]:
    """As in look-up, the tags that the entry does not read go to the end of both sides."""
    for kind in dict.fromkeys(FEATURE.get(tag, SUBTYPE) for tag in entry.pivot[1:]):
        yield let(kind, text(""))
    if entry.pivot[1:]:
        yield let("tags", clip("tags"), "sl")
        yield let(_POS, tags(entry.pivot), "sl")
    yield let(_POS, tags(entry.target)) if entry.target else let("whole", text(""))
    if entry.target_lemma:
        yield new_lemma(entry.target_lemma)
    if entry.pivot_lemma:
        yield new_lemma(entry.pivot_lemma, "sl")
