"""Putting corrections and word lists into a bilingual dictionary. No entry is ever deleted."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from transect.authoring.crossing.merge_result import Merge, Note
from transect.authoring.crossing.pivot_dictionary import require_bilingual
from transect.authoring.crossing.review import Correction
from transect.authoring.dictionaries.editing import edited
from transect.authoring.dictionaries.expansion import Expander, Link
from transect.authoring.dictionaries.features import FEATURE, GENDER, PARTS_OF_SPEECH, PLACEHOLDERS
from transect.authoring.dictionaries.fitting import Fitter, kind_of, kinds_in
from transect.authoring.dictionaries.language import (
    Language,
    find_language,
    named_languages,
    same_language,
)
from transect.authoring.dictionaries.units import NOTHING, Tags, Unit, loosely
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary
from transect.authoring.dictionaries.writing import entry_xml, parts_between, tags_in
from transect.engine.shallow.sources.dix import Call, Entry, parse_dictionary
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.variants import Build
from transect.errors import TransectError

_WAYS = ("LR", "RL")
_SECTION = "merged"
_VARIETIES = ("alt", "v", "vl", "vr")
_CUSTOMARY = {name: tag for tag, names in PARTS_OF_SPEECH.items() for name in (tag, *names)}
_SEPARATOR = re.compile(r"(?<=[^\W\d])\s*([;,])\s*(?=[^\W\d])")

_Variety = tuple[tuple[str, str], ...]


class _UnusableError(Exception):
    pass


class _Direction:
    """What the dictionary says in one direction, and the tags that a new entry needs there."""

    def __init__(self, links: list[Link], source: Language | None, target: Language | None) -> None:
        self.analyser, self.generator = source and source.analysed, target and target.generated
        self._fitter = Fitter(self.generator, (link.target for link in links))
        self.by_word: dict[str, list[Link]] = {}
        self._targets: dict[str, list[Unit]] = {}
        self._usual: dict[Tags, Counter[Tags]] = {}
        self._written: dict[str, list[Tags]] = {}
        for link in links:
            self._written.setdefault(link.source.lemma, []).append(link.source.tags)
            self.by_word.setdefault(loosely(link.source.lemma), []).append(link)
            self._targets.setdefault(loosely(link.target.lemma), []).append(link.target)
            for tags in {link.source.tags, link.source.tags[:1]}:
                self._usual.setdefault(tags, Counter())[link.target.tags] += 1

    def knows(self, word: Unit) -> bool:
        analysed = self.analyser and self.analyser.parts_of_speech(word.lemma)
        return bool(analysed or self.by_word.get(loosely(word.lemma)))

    def one_translation(self, typed: Unit) -> Unit:
        """A glossary puts several in a cell."""
        first, *rest = _SEPARATOR.split(typed.lemma)
        if not rest or self._parts_of_speech(typed):
            return typed
        if rest[0] == ",":
            raise _UnusableError(
                "its comma may part two translations. Keep one, or add a tag, as in no, thanks<ij>"
            )
        return Unit(first, ())

    def with_own_tags(self, source: Unit) -> list[Unit]:
        """Look-up copies the tags that an entry leaves out, and a word's gender or kind is not its
        translation's. A word of several genders is given once with each."""
        tags, forms = source.tags, self._forms(source)
        while all(len(form) > len(tags) for form in forms):
            following = sorted({form[len(tags)] for form in forms})
            if {kind_of(tag) for tag in following} == {GENDER}:
                return [Unit(source.lemma, (*tags, gender)) for gender in following]
            if len(following) != 1 or following[0] in FEATURE:
                break
            tags += (following[0],)
        return [Unit(source.lemma, tags)]

    def sources(self, word: Unit, translation: Unit | None) -> list[Unit]:
        """The word as the dictionary or the analyser spells it, with each tag that it may have."""
        links = self.by_word.get(loosely(word.lemma), ())
        # `take out` may be a noun and `take# out` a verb, and a sheet shows both alike.
        if listed := {link.source for link in links if link.source.tags == word.tags != ()}:
            return sorted(listed)
        lemmas = [link.source.lemma for link in links]
        spelt = self.analyser.spellings(word.lemma) if self.analyser else []
        lemmas += [lemma for lemma in spelt if loosely(lemma) == loosely(word.lemma)]
        ours: dict[str, str] = {}
        for lemma in sorted(lemmas, key=lambda lemma: lemma == word.lemma):
            ours |= {link.source.pos: lemma for link in links if link.source.lemma == lemma}
            ours |= (
                dict.fromkeys(self.analyser.parts_of_speech(lemma), lemma) if self.analyser else {}
            )
        if word.tags:
            return [Unit(ours.get(word.pos, word.lemma), word.tags)]
        theirs = self._parts_of_speech(translation) if translation else []
        found = set(ours) & set(theirs)
        found = found or (set(ours or theirs) if len(set(ours or theirs)) == 1 else set())
        if not found - {""}:
            raise _UnusableError("its part of speech is not clear. Add a `tags` column, as in n")
        return [Unit(ours.get(pos, word.lemma), (pos,)) for pos in sorted(found - {""})]

    def target(self, source: Unit, typed: Unit) -> tuple[Unit, bool]:
        """With its tags, and whether it can be generated."""
        if typed == NOTHING or len(typed.tags) > 1:
            return typed, not typed.tags or self._fitter.fit(typed)[1]
        counts = self._usual.get(source.tags) or self._usual.get(source.tags[:1]) or Counter()
        usual = [tags for tags, _ in counts.most_common() if tags]
        known = self._parts_of_speech(typed)
        wanted = [source.pos, *(tags[0] for tags in usual)]
        pos = next((p for p in wanted if p in known), (known or wanted[1:] or wanted)[0])
        usual = [tags for tags in usual if tags[0] == pos] or [(pos,)]
        open_tags = tuple(tag for tag in usual[0] if tag in PLACEHOLDERS)
        if self.generator:
            extra, passed = (*self._carried(source), *open_tags), self._passed(source, open_tags)
            unit, generated = self._fitter.fit(Unit(typed.lemma, (pos,)), extra, (), passed)
            if generated:
                return unit, True
        same = [unit for unit in self._targets.get(loosely(typed.lemma), ()) if unit.pos == pos]
        return same[0] if same else Unit(typed.lemma, usual[0]), self.generator is None

    def _forms(self, source: Unit) -> Forms:
        """Without an analyser, the word's entries show them."""
        forms = self.analyser.forms(source.lemma, source.pos) if self.analyser else ()
        written = forms or self._written.get(source.lemma, ())
        return tuple(form for form in written if form[: len(source.tags)] == source.tags)

    def _carried(self, source: Unit) -> Tags:
        """The tags that mean something in translation, as the gender of `cat` but not `house`."""
        forms = self._forms(Unit(source.lemma, source.tags[:1]))
        genders = {tag for form in forms for tag in form if kind_of(tag) == GENDER}
        return tuple(tag for tag in source.tags[1:] if kind_of(tag) != GENDER or len(genders) > 1)

    def _passed(self, source: Unit, open_tags: Tags) -> frozenset[str]:
        forms = self.analyser.forms(source.lemma, source.pos) if self.analyser else ()
        if not forms:
            return frozenset() if open_tags else frozenset(("number",))
        return kinds_in(tuple(form[len(source.tags) :] for form in forms))

    def _parts_of_speech(self, unit: Unit) -> list[str]:
        if unit.tags:
            return [unit.pos]
        found = [target.pos for target in self._targets.get(loosely(unit.lemma), ())]
        for lemma in self.generator.spellings(unit.lemma) if self.generator else ():
            found += self.generator.parts_of_speech(lemma)  # type: ignore[union-attr]
        return [pos for pos in found if pos]


class Merger:
    def __init__(self, path: Path, left: Language | None, right: Language | None) -> None:
        self._document = Document(path)
        self._dictionary = parse_dictionary(self._document)
        require_bilingual(self._dictionary)
        self._directions = [
            _Direction(Expander(self._dictionary, Build(reverse)).links(), *languages)
            for reverse, languages in ((False, (left, right)), (True, (right, left)))
        ]
        self._changed: dict[int, dict[str, str]] = {}
        self._new: dict[tuple[Unit, Unit, _Variety], tuple[set[bool], str]] = {}
        self.result = Merge()

    def is_turned(self, corrections: Sequence[Correction]) -> bool:
        """Whether a list's words are plainly those of the dictionary's other side."""
        votes: Counter[bool] = Counter()
        words = {
            (Unit(word.lemma, ()), side)
            for each in corrections
            for word, side in zip(each, (each.directions[0], not each.directions[0]), strict=False)
            if isinstance(word, Unit) and word.lemma and not each.reviewed
        }
        for word, side in words:
            here, there = (self._directions[way].knows(word) for way in (side, not side))
            votes[there] += here != there
        return votes[True] > 1 + 4 * votes[False]

    def merge(self, corrections: Iterable[Correction], only_missing: bool, turned: bool) -> None:
        """Where one list gives a word several translations, the first is taken."""
        done: set[tuple[Unit, bool]] = set()
        for correction in corrections:
            if turned:
                ways = tuple(not way for way in correction.directions)
                correction = correction._replace(directions=ways)
            reverse = correction.directions[0]
            try:
                if correction.typed:
                    correction = self._understood(correction)
                for source in self._directions[reverse].sources(*correction[:2]):
                    if (source, reverse) in done:
                        raise _UnusableError("an earlier row gives this word its translation")
                    done.add((source, reverse))
                    self._apply(source, correction, only_missing)
            except _UnusableError as error:
                self.result.skipped.append(
                    Note(correction.place, correction.word.lemma, str(error))
                )

    def content(self) -> bytes:
        entries, symbols = [], set[str]()
        for (left, right, variety), (ways, place) in self._new.items():
            if ways:
                symbols.update(tags_in(f"{left}{right}"))
                way = _WAYS[min(ways)] if len(ways) == 1 else ""
                note = f"from {Path(place).name}; confidence=1.00"
                attributes = {"r": way, **dict(variety), "c": note}
                entries.append(entry_xml(parts_between(left, right), attributes))
        undefined = sorted(symbols - set(self._dictionary.symbols))
        return edited(self._document, self._changed, _SECTION, entries, undefined)

    def _understood(self, correction: Correction) -> Correction:
        word, typed, (reverse, *_) = correction[:3]
        direction = self._directions[reverse]
        word = self._with_known_pos(word, direction.analyser)
        if typed is not None:
            typed = self._with_known_pos(direction.one_translation(typed), direction.generator)
            # Glossaries and spreadsheets start every cell with a capital.
            if word.pos != "np" and not direction.knows(word) and direction.knows(_small(word)):
                word = _small(word)
                typed = typed if self._directions[not reverse].knows(typed) else _small(typed)
        return correction._replace(word=word, translation=typed)

    def _with_known_pos(self, word: Unit, words: Vocabulary | None) -> Unit:
        known = {*self._dictionary.symbols, *(words.parts_of_speech(word.lemma) if words else ())}
        if not word.tags or word.pos in known:
            return word
        small = word.pos.lower()
        if not (pos := small if small in known else _CUSTOMARY.get(small)):
            raise _UnusableError(
                f"{word.pos} is no tag of this pair. Correct it, or add its <sdef>"
            )
        return Unit(word.lemma, (pos, *word.tags[1:]))

    def _apply(self, source: Unit, correction: Correction, only_missing: bool) -> None:
        typed, (reverse, *also) = correction.translation, correction.directions
        keys = self._directions[reverse].with_own_tags(source) if correction.typed else [source]
        present = self._present(source, reverse)
        if correction.reviewed:
            present, keys = _meant_by_row(source, typed, present, keys)
        same = [link for link in present if typed is not None and _says(link.target, typed)]
        if present and (only_missing or len(same) == len(present)):
            if correction.reviewed and same:
                self._confirm(same)
            else:
                self.result.kept += 1
            return
        if any(type(part) is Call for link in present for part in link.entry.parts):
            line = present[0].entry.line
            raise _UnusableError(f"its entry at line {line} uses a paradigm. Edit that by hand")
        for link in present:
            if link not in same:
                self._retire(link, reverse)
        if typed is None:
            self.result.removed += bool(present)
            return
        self.result.replaced += bool(present)
        self.result.added += not present
        # A replacement is for the varieties that the old entries were for.
        marks = {_variety(link.entry) for link in present}
        origin = (marks.pop() if len(marks) == 1 else (), correction.place)
        kept = {link.source for link in same}
        targets = [self._add(k, typed, reverse, *origin) for k in keys if not {k, source} & kept]
        if also and targets and targets[0].tags:
            back = Unit(targets[0].lemma, targets[0].tags[:1])
            if not self._present(back, not reverse):
                self._add_return(targets[0], keys, not reverse, *origin)

    def _add_return(
        self, target: Unit, sources: list[Unit], reverse: bool, variety: _Variety, place: str
    ) -> None:
        """Where no analyser has the words, they keep the tags that the other direction gave."""
        direction, back = self._directions[reverse], Unit(target.lemma, target.tags[:1])
        keys = direction.with_own_tags(back)
        if keys == [back] and not direction.knows(back):
            own = takewhile(lambda tag: tag not in PLACEHOLDERS, target.tags)
            keys = [Unit(target.lemma, tuple(own))]
        word = sources[0]
        if len(sources) > 1 or direction.generator:
            word = Unit(word.lemma, word.tags[:1])
        for key in keys:
            self._add(key, word, reverse, variety, place)

    def _present(self, source: Unit, reverse: bool) -> list[Link]:
        links = self._directions[reverse].by_word.get(loosely(source.lemma), ())
        return [link for link in links if link.source.tags[: len(source.tags)] == source.tags]

    def _add(self, source: Unit, typed: Unit, reverse: bool, variety: _Variety, place: str) -> Unit:
        direction = self._directions[reverse]
        target, generated = direction.target(source, typed)
        if not generated:
            self.result.not_generated.append(Note(place, str(target), "the generator lacks it"))
        sides = (target, source) if reverse else (source, target)
        self._new.setdefault((*sides, variety), (set(), place))[0].add(reverse)
        link = Link(source, target, Entry(-1, 0, dict(variety), []))
        direction.by_word.setdefault(loosely(source.lemma), []).append(link)
        return target

    def _retire(self, link: Link, reverse: bool) -> None:
        """An entry for both directions stays for the other one."""
        self._directions[reverse].by_word[loosely(link.source.lemma)].remove(link)
        if link.entry.number < 0:
            sides = (link.target, link.source) if reverse else (link.source, link.target)
            self._new[*sides, _variety(link.entry)][0].discard(reverse)
            return
        changes = self._changed.setdefault(link.entry.number, {})
        one_way = "r" in changes or "r" in link.entry.attributes
        changes.update({"i": "yes"} if one_way else {"r": _WAYS[not reverse]})

    def _confirm(self, links: list[Link]) -> None:
        self.result.confirmed += 1
        for entry in (link.entry for link in links if link.entry.number >= 0):
            note = entry.attributes.get("c", "")
            if (sure := re.sub(r"confidence=(?!1).*", "confidence=1.00; reviewed", note)) != note:
                self._changed.setdefault(entry.number, {})["c"] = sure


def merge_languages(
    path: Path, codes: tuple[str, str] | None, folders: Sequence[Path]
) -> tuple[Language | None, Language | None]:
    """The monolingual dictionaries of a bilingual one's sides, where they can be found."""
    codes = codes or named_languages(path)
    if codes is None and folders:
        raise TransectError(f"the name {path.name} does not give its languages. Add `langs`.")
    if codes is None:
        return None, None
    return find_language(codes[0], path, folders), find_language(codes[1], path, folders)


def is_named_backwards(other: Path, path: Path, codes: tuple[str, str] | None) -> bool:
    """As `en-eu.dix` is, for `eu-en.dix`."""
    ours, theirs = codes or named_languages(path), named_languages(other)
    return bool(ours and theirs and all(map(same_language, ours, theirs[::-1])))


def _meant_by_row(
    source: Unit, typed: Unit | None, present: list[Link], keys: list[Unit]
) -> tuple[list[Link], list[Unit]]:
    """The entries that a review sheet's row stands for, and the sources that it may give anew."""
    exact = [link for link in present if link.source == source]
    if exact and typed is not None and all(_says(link.target, typed) for link in exact):
        return exact, keys
    longer = [link for link in present if link.source != source and link.source in keys]
    # A longer entry has its own row, unless a merge made it or every form goes to it.
    others = {link.source for link in longer if len(keys) > 1 and not _merged(link.entry)}
    meant = exact + [link for link in longer if link.source not in others]
    return meant, [key for key in keys if key not in others]


def _merged(entry: Entry) -> bool:
    return entry.number < 0 or entry.attributes.get("c", "").startswith("from ")


def _small(word: Unit) -> Unit:
    lemma = word.lemma
    return Unit(lemma[:1].lower() + lemma[1:], word.tags) if lemma[1:].islower() else word


def _variety(entry: Entry) -> _Variety:
    return tuple((name, entry.attributes[name]) for name in _VARIETIES if name in entry.attributes)


def _says(target: Unit, typed: Unit) -> bool:
    same_tags = target.tags[: len(typed.tags)] == typed.tags
    return same_tags and loosely(target.lemma) == loosely(typed.lemma)
