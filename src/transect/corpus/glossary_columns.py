"""What each column of a glossary's table holds, under the headings that people and tools give."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

SOURCE, TARGET = "source", "target"

_FIELDS = {
    SOURCE: "source|src|term|source term|source text",
    TARGET: "target|tgt|translation|target term|target text",
    "status": "(term |usage |administrative )?status",
    "deprecated": "deprecated( terms?)?|forbidden( terms?)?|do not use|avoid",
    "do_not_translate": "do not translate|don t translate|dnt|untranslatable",
    "translatable": "translatable",
    "term_info": "term info",
    "concept": "cid|concept id|entry id",
    "source_language": "(source|src) (language|lang|locale)",
    "target_language": "((target|tgt) )?(language|lang|locale)",
}
_TAG = re.compile(r"[a-z]{2,3}( ([a-z]{2}|\d{3}|latn|cyrl|hans|hant|arab|deva|valencia))*")
_NO_LANGUAGES = ("pos", "key", "ref", "url", "def", "tid", "tag", "use")
_OTHER_NAMES = {"prc": "CN", "usa": "US", "uk": "GB", "latam": "419"}


@dataclass
class TermColumn:
    key: str
    side: str
    """A language's tag, or else `source` or `target`."""
    fields: dict[str, str] = field(default_factory=dict)
    """The keys of the columns that speak of this one's terms alone, such as `Status [de]`."""


@dataclass
class Layout:
    terms: list[TermColumn] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """The keys of the columns that speak of the whole row."""

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.terms if c.side not in (SOURCE, TARGET)))

    def of(self, sides: Iterable[str]) -> list[TermColumn]:
        wanted = set(sides)
        return [column for column in self.terms if column.side in wanted]


def layout_of(headings: Mapping[str, str]) -> Layout:
    """`headings` are by key. A field that comes several times belongs to the term before it."""
    read = {key: _read(heading) for key, heading in headings.items()}
    layout, bare = Layout(), [name for name, language in read.values() if not language]
    for key, (name, language) in read.items():
        if name in (SOURCE, TARGET):
            layout.terms.append(TermColumn(key, language or name))
        elif name and not language and bare.count(name) > 1 and layout.terms:
            layout.terms[-1].fields[name] = key
        elif name and not language:
            layout.fields[name] = key
    for key, (name, language) in read.items():
        for column in layout.of([language] if name not in (SOURCE, TARGET) else []):
            column.fields[name] = key
    return layout


def _read(heading: str) -> tuple[str, str]:
    """A heading's field and language. Either may be empty."""
    words = _words(heading).split()
    if name := _field(words):
        return name, ""
    if language := _language(words):
        return TARGET, language
    for cut in range(1, min(len(words), 8)):
        for said, named in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
            if (name := _field(said)) and (language := _language(named)):
                return name, language
    return "", ""


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _field(words: list[str]) -> str:
    text = " ".join(words)
    return next((name for name, said in _FIELDS.items() if re.fullmatch(said, text)), "")


def _language(words: list[str]) -> str:
    """From `pt-BR`, `Portuguese (Brazil)` or `English_United_States`."""
    text = " ".join(words)
    if _TAG.fullmatch(text) and text not in _NO_LANGUAGES:
        return "-".join([words[0], *(w.upper() if len(w) == 2 else w.title() for w in words[1:])])
    languages, details = _names()
    for cut in range(len(words), 0, -1):
        code, rest = languages.get(" ".join(words[:cut])), " ".join(words[cut:])
        if code and (not rest or rest in details):
            return f"{code}-{details[rest]}" if rest else code
        if code and _TAG.fullmatch(rest) and rest.split()[0] == code:  # German (de-CH)
            return _language(words[cut:])
    return ""


@cache
def _names() -> tuple[dict[str, str], dict[str, str]]:
    """Codes by English name: of languages, and of regions and scripts."""
    from babel import Locale

    english = Locale("en")
    languages = {_words(name): code.replace("_", "-") for code, name in english.languages.items()}
    details = {
        _words(n): code for code, n in (*english.territories.items(), *english.scripts.items())
    }
    return languages, details | {
        code.lower(): code for code in map(str, english.territories)
    } | _OTHER_NAMES
