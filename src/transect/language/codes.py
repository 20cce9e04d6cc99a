"""Language pairs and language names. Codes are BCP 47 tags, with any ISO 639 code first."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from transect.corpus.language_tags import LanguageTag, implied_script, parse_tag
from transect.errors import TransectError

if TYPE_CHECKING:
    from iso639 import Lang

# What may follow a hyphen is a script, a region or a variant. After `_` anything may.
_TAG = re.compile(
    r"[a-z]{2,3}(?:_[a-z\d]+)*(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?"
    r"(?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*(?:_[a-z\d]+)*(?:-x-[a-z\d]{1,8})?",
    re.IGNORECASE | re.ASCII,
)
_REGION_AT_START = re.compile(r"[A-Z]{2}(?:-|$)")
# These would pass for unknown languages, and be scored with the wrong tokeniser.
_COUNTRIES = {"cn": "zh", "jp": "ja", "cz": "cs", "dk": "da", "gr": "el", "ua": "uk", "vn": "vi"}
_COUNTRIES |= {"us": "en", "gb": "en"}
_HOME_OF_SCRIPT = {"Hans": "CN", "Hant": "TW"}


class LanguagePair(NamedTuple):
    """The two codes as the user wrote them, since services differ in the form that they want."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


def parse_langs(langs: str) -> LanguagePair:
    """Two tags joined by a hyphen: `en-de`, `en-pt-br`, `en-ca-valencia`, `eng_Latn-por_Latn`."""
    text = langs.strip()
    cuts = (LanguagePair(text[: m.start()], text[m.end() :]) for m in re.finditer("-", text))
    readings = [pair for pair in cuts if all(map(_TAG.fullmatch, pair))]
    if text[:1].islower():  # capitals then mark a region: `pt-BR` is not Portuguese to Breton
        readings = [pair for pair in readings if not _REGION_AT_START.match(pair.target)]
    if not readings:
        raise TransectError(
            f"{langs!r} is not a language pair. Write two tags, as in en-de, en-pt-BR or "
            "eng-zho_Hans."
        )
    if len(readings) > 1:
        best = max(map(_plausibility, readings))
        readings = [pair for pair in readings if _plausibility(pair) == best]
    if len(readings) > 1:
        choices = (
            f"{parse_tag(source)}-{parse_tag(target)} for "
            f"{variety_name(source)} to {variety_name(target)}"
            for source, target in readings
        )
        raise TransectError(f"{langs!r} can be read in two ways. Write {', or '.join(choices)}.")
    for bare in map(_bare, readings[0]):
        if meant := _COUNTRIES.get(bare):
            raise TransectError(
                f"{bare} is a country's code, not a language's. {language_name(meant)} is {meant}."
            )
    return readings[0]


def _plausibility(pair: LanguagePair) -> tuple[int, int]:
    """`en-pt-br` ends in Brazil's Portuguese, and does not start with Portugal's English."""
    from babel.languages import get_official_languages
    from langcodes import tag_is_valid

    tags = list(map(parse_tag, pair))
    official = (
        tag.language in {_bare(code) for code in get_official_languages(tag.region, True, True)}
        for tag in tags
    )
    return sum(tag_is_valid(str(tag)) for tag in tags), sum(official)


def canonical_code(code: str) -> str:
    """The shortest code of the language or its macrolanguage: `zho`, `yue` and `zh-CN` are `zh`."""
    bare = _bare(code)
    if not (language := _look_up(bare) if len(bare) != 2 else None):
        standard = parse_tag(bare).language  # for withdrawn codes, such as `iw` for `he`
        return standard if len(standard) == 2 and bare != "sh" else bare
    family = language.macro()
    return language.pt1 or (family and family.pt1) or bare


def language_name(code: str) -> str:
    """The English name of the language alone, or the code itself where ISO 639 lacks it."""
    language = _look_up(_bare(code)) or _look_up(parse_tag(code).language)
    return language.name.split(" (")[0] if language else code


def variety_name(code: str) -> str:
    """The name with all that the tag adds: `Serbian (Latin script)`, `Portuguese (Brazil)`."""
    name, tag = language_name(code), parse_tag(code)
    if name == code or not any(tag[1:]):
        return name
    return f"{name} ({', '.join(_details(tag))})"


def _details(tag: LanguageTag) -> list[str]:
    from babel import Locale

    english = Locale("en")
    details = []
    if script := implied_script(tag) if tag.language == "zh" else tag.script:
        name = english.scripts.get(script, script)
        details.append(name if script in _HOME_OF_SCRIPT else f"{name} script")
    if tag.region and tag.region != _HOME_OF_SCRIPT.get(script):
        details.append(english.territories.get(tag.region, tag.region))
    if tag.variant:
        details.append(english.variants.get(tag.variant.upper(), tag.variant))
    return details


def html_language(code: str) -> str:
    """The tag in its standard spelling: `zho_Hant` is `zh-Hant`."""
    return code and str(parse_tag(code))


def _bare(code: str) -> str:
    return re.split("[-_]", code.strip().lower())[0]


@cache
def _look_up(code: str) -> "Lang | None":
    from iso639 import Lang, is_language

    return Lang(code) if is_language(code) else None
