"""List a word's candidate translations through the pivot language."""

from typing import NamedTuple

from transect.authoring.crossing.cross_model import CrossModel
from transect.authoring.crossing.pivot_dictionary import PivotDictionary
from transect.authoring.dictionaries.expansion import Link
from transect.authoring.dictionaries.features import FEATURE, PLACEHOLDERS, agree, markedness
from transect.authoring.dictionaries.fitting import Fitter, kind_of, kinds_in
from transect.authoring.dictionaries.units import NOTHING, Tags, Unit, loosely
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary

_NOT_GENERATED = 0.3
_UNEXPECTED_TAG = 0.7
_MARKED_FORM = 0.97
_TWO_WAY_ENTRY = 1.1


class Candidate(NamedTuple):
    source: Unit
    """With any further tags that this translation needs the word to have."""
    target: Unit
    pivot: Unit
    weight: float
    generated: bool = True
    fallback: str = ""
    """How it was found, if not by a plain chain of two entries."""
    ruled: bool = False
    """Its tags are a cross model's, and are to stay as they are."""


class Alignment(NamedTuple):
    """How the tags of a pivot, as one dictionary writes it, meet those that the other reads."""

    added: Tags
    """Tags that the source word must have too."""
    extra: Tags
    """Tags that are left over for the translation."""
    free: Tags
    """Tags that the second entry asks for and the source word leaves open."""
    weight: float
    passed: frozenset[str] | None


class Chains:
    def __init__(
        self,
        first: PivotDictionary,
        second: PivotDictionary,
        analyser: Vocabulary | None,
        generator: Vocabulary | None,
        model: CrossModel | None = None,
    ) -> None:
        self.first, self.second = first, second
        self.analyser, self.generator = analyser, generator
        self.fitter = Fitter(generator, (link.target for link in second.from_pivot))
        self._model = model
        self._shapes: Forms = tuple(sorted({link.source.tags for link in first.to_pivot}))
        self._tails: dict[tuple[Forms, Tags], Forms] = {}
        self._alignments: dict[tuple[Tags, Tags, int], Alignment | None] = {}

    def candidates(self, links: list[Link]) -> list[Candidate]:
        found = []
        for link in links:
            source, pivot, entry = link
            if pivot == NOTHING:
                weight = self.first.sense_weight(entry, to_pivot=True)
                found.append(Candidate(source, NOTHING, NOTHING, weight))
            for onward in self.second.by_pivot.get(loosely(pivot.lemma), ()) if pivot.lemma else ():
                weight = self.first.sense_weight(entry, to_pivot=True)
                ruled = self._model.apply(link, onward) if self._model else None
                if ruled is not None:
                    weight *= self._weight(onward)
                    for word, target in ruled:
                        generated = self.fitter.fit(target)[1]
                        found.append(Candidate(word, target, pivot, weight, generated, ruled=True))
                elif candidate := self.chain(source, pivot, onward, weight):
                    found.append(candidate)
        return found

    def chain(self, source: Unit, pivot: Unit, onward: Link, weight: float) -> Candidate | None:
        tails = self.tails(source)
        key = (pivot.tags, onward.source.tags, id(tails))
        if key not in self._alignments:
            self._alignments[key] = _align(*key[:2], tails, known=self.analyser is not None)
        if (alignment := self._alignments[key]) is None:
            return None
        added, extra, free, fit, passed = alignment
        target, generated = self.fitter.fit(onward.target, extra, free, passed)
        weight *= fit * self._weight(onward) * (1 if generated else _NOT_GENERATED)
        longer = Unit(source.lemma, source.tags + added) if added else source
        return Candidate(longer, target, pivot, weight, generated)

    def is_analysed(self, source: Unit) -> bool:
        return self.analyser is None or bool(self.analyser.forms(source.lemma, source.pos))

    def tails(self, source: Unit) -> Forms:
        """The tags that may follow the word's own. Without an analyser, other entries show them."""
        forms = self._shapes
        if self.analyser:
            forms = self.analyser.forms(source.lemma, source.pos)
            forms = forms or self.analyser.usual_forms[source.tags]
        key = (forms, source.tags)
        if key not in self._tails:
            size = len(source.tags)
            self._tails[key] = tuple(f[size:] for f in forms if f[:size] == source.tags)
        return self._tails[key]

    def _weight(self, onward: Link) -> float:
        weight = self.second.sense_weight(onward.entry, to_pivot=False)
        return weight if "r" in onward.entry.attributes else weight * _TWO_WAY_ENTRY


def _align(written: Tags, read: Tags, tails: Forms, known: bool) -> Alignment | None:
    if not written or not read or not all(map(agree, written, read)):
        return None
    free = [b for a, b in zip(written, read, strict=False) if a in PLACEHOLDERS and a != b]
    near = [b for a, b in zip(written, read, strict=False) if a != b and b not in free]
    added: list[str] = []
    weight = _UNEXPECTED_TAG ** sum(tag not in PLACEHOLDERS for tag in near)
    for tag in read[len(written) :]:
        following = {tail[0] for tail in tails if tail}
        if tag in following and tag not in PLACEHOLDERS:
            added.append(tag)
            tails = tuple(tail[1:] for tail in tails if tail[:1] == (tag,))
        elif tag not in FEATURE:
            weight *= _UNEXPECTED_TAG
        elif known and any(kind_of(value) == FEATURE[tag] for value in following):
            if not any(agree(tag, value) for value in following):
                return None
        else:
            free.append(tag)
    weight *= _MARKED_FORM ** markedness(tuple(free))
    passed = kinds_in(tails) if known else None
    # A word's gender is its own, but its number is the sentence's.
    open_tags = tuple(tag for tag in free if tag in ("sg", "sp") or _is_placeheld(tag, written))
    return Alignment(tuple(added), written[len(read) :], open_tags, weight, passed)


def _is_placeheld(tag: str, written: Tags) -> bool:
    return any(held in PLACEHOLDERS and FEATURE[held] == FEATURE.get(tag) for held in written)
