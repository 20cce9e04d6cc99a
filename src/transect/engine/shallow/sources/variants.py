"""Which of a dictionary's entries one compiled file holds."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from transect.engine.shallow.sources.dix import Entry, Sides

Marks = Mapping[tuple[str, str], int]
"""How many entries have each attribute and value."""

VARIETY_ATTRIBUTES = frozenset(("alt", "v", "vl", "vr"))
_STANDARD = ("std", "standard")
_OPTIONS = [
    re.compile(rf"(?:{option})[ \t=]+([^\s<>]+)")
    for option in (
        r"lt-comp.* (?:-a|--alt)|--stringparam +alt",
        r"lt-comp.* (?:-v|--var)",
        r"lt-comp.* (?:-[lr]|--var-left|--var-right)",
        r"apertium-filter-(?:rules|dix)",
    )
]
_FIRST_TAG = re.compile(r"(?<!\\)<|$")


@dataclass(frozen=True, slots=True)
class Build:
    """What a pair's Makefile tells lt-comp, or else what the names of its directions suggest."""

    reverse: bool = False
    """Read right sides and write left ones."""
    language: str = ""
    """The language whose varieties matter, as the direction names it: `eng_US`, or `eng`."""
    other_varieties: tuple[str, ...] = ()
    """Those that have directions of their own, and so are not the default."""
    every_variety: bool = False
    """An analyser accepts them all."""
    default_senses_only: bool = False
    """Without a selection stage, `slr` and `srl` alternatives are put out of reach."""
    reads: str = ""
    """A bilingual dictionary's source language. It translates from all varieties of that."""
    default_step: bool = False
    """Whether `apertium-translate-to-default-equivalent` rewrites the entries first."""
    has_alt: bool = True
    """A language's own repository, and the pairs built on it, have no default `alt`."""
    alt: str = ""
    variety: str = ""
    is_stated: bool = False
    """Whether a Makefile gave `alt` and `variety`, so that they need not be worked out."""

    def following(self, commands: Sequence[str]) -> "Build":
        """As these commands of a Makefile say, where they leave nothing to `configure`."""
        text = "\n".join(commands)
        alt, variety, written, chosen = (
            found[1] if (found := option.search(text)) else "" for option in _OPTIONS
        )
        if not commands or "$" in alt + variety + written + chosen:
            return self
        default_step = "translate-to-default-equivalent" in text
        return replace(
            self,
            alt=alt or chosen,
            variety=variety or written or chosen,
            every_variety=not (variety or chosen),
            default_step=default_step,
            default_senses_only=self.default_senses_only and not default_step,
            is_stated=True,
        )

    def resolved(self, marked: Iterable[Mapping[str, str]]) -> "Build":
        return self.resolved_by(variety_marks(marked))

    def resolved_by(self, marks: Marks) -> "Build":
        """With the values of `alt` and of `v`, `vl` and `vr` that these marks have for it."""
        if self.is_stated:
            return self
        written = "vl" if self.reverse else "vr"
        of_the_source = any(name == "v" and _same_variety(each, self.reads) for name, each in marks)
        return replace(
            self,
            every_variety=self.every_variety or of_the_source,
            alt=self._choose(marks, ("alt",), named_only=not self.has_alt),
            variety=self._choose(marks, ("v", written)),
        )

    def _choose(self, marks: Marks, names: tuple[str, ...], named_only: bool = False) -> str:
        values: Counter[str] = Counter()
        for name in names:
            values.update({value: n for (own, value), n in marks.items() if own == name})
        languages = (self.language, self.reads) if named_only else (self.language,)
        named = [value for each in languages for value in values if _same_variety(value, each)]
        standard = [value for value in _STANDARD if value in values]
        unclaimed = [
            value
            for value, _ in values.most_common()
            if not any(
                _same_variety(written, other)
                for written in (value, value.partition("_")[0])  # `val_gva` is Valencian too
                for other in self.other_varieties
                if written != other.partition("_")[0]
            )
        ]
        if not named and (named_only or list(values) == [self.language.partition("_")[0]]):
            return ""  # a lone `pt` is there to keep some entries out of `pt_BR`
        return (named or standard or unclaimed or [""])[0]

    def select(self, entries: list[Entry]) -> list[Entry]:
        kept = [entry for entry in entries if not entry.attributes or self.keeps(entry.attributes)]
        if not self.default_senses_only:
            return kept
        sense = "srl" if self.reverse else "slr"
        return [self._hidden(e, e.attributes[sense]) if sense in e.attributes else e for e in kept]

    def keeps(self, attributes: Mapping[str, str]) -> bool:
        get = attributes.get
        if self.default_step and ("slr" in attributes or "srl" in attributes):
            own, other = (get("srl"), get("slr")) if self.reverse else (get("slr"), get("srl"))
            # The step keeps none of such an entry's other attributes.
            is_opposite = get("r") == ("LR" if self.reverse else "RL")
            return own.endswith(" D") if own else bool(other) and not is_opposite
        if get("r") == ("LR" if self.reverse else "RL") or get("i") == "yes":
            return False
        alt, variety, written = get("alt"), get("v"), get("vl" if self.reverse else "vr")
        return (
            (not alt or self.alt in alt.split())
            and (not variety or self.every_variety or self.variety in variety.split())
            and (not written or self.variety in written.split())
        )

    def _hidden(self, entry: Entry, sense: str) -> Entry:
        """The entry under a lemma that no analyser gives. It still numbers its symbol pairs."""

        def renamed(side: str) -> str:
            return _FIRST_TAG.sub(lambda tag: f"__{sense}{tag[0]}", side, count=1)

        parts = [
            part
            if not isinstance(part, Sides)
            else part._replace(right=renamed(part.right))
            if self.reverse
            else part._replace(left=renamed(part.left))
            for part in entry.parts
        ]
        return entry._replace(parts=parts)


def variety_marks(marked: Iterable[Mapping[str, str]]) -> dict[tuple[str, str], int]:
    """From entries' attributes, in order of first use."""
    return dict(
        Counter(
            (name, value)
            for attributes in marked
            if not VARIETY_ATTRIBUTES.isdisjoint(attributes)
            for name in attributes
            if name in VARIETY_ATTRIBUTES
            for value in attributes[name].split()
        )
    )


def _same_variety(value: str, language: str) -> bool:
    """Whether an attribute names the language: `eng_US`, `en_US` and `US` do for `eng_US`, and
    `val_uni` does for `cat_valencia_uni`."""
    written, whole = value.lower().replace("@", "_").split("_"), language.lower().split("_")
    return any(
        len(written) == len(parts) and all(map(str.startswith, parts, written))
        for parts in (whole, whole[1:])
    )
