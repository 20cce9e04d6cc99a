"""BCP 47 language tags, and matching one against those that a file, service or model offers."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

# LibreTranslate's `zt` and `pb`, OPUS's `pob`, and NLLB's choice of Pashto and Quechua.
_ALIASES = {"zt": "zh-Hant", "pb": "pt-BR", "pob": "pt-BR", "pbt": "ps", "quy": "qu"}
_NO_REGION = "XX"  # as in mBART's `pt_XX`


class LanguageTag(NamedTuple):
    """A tag's parts in their standard spelling. A part that is not given is empty."""

    language: str
    script: str = ""
    """Empty too where the language has no other: `eng_Latn` is `en`."""
    region: str = ""
    variant: str = ""

    def __str__(self) -> str:
        return "-".join(filter(None, self))


@cache
def parse_tag(code: str) -> LanguageTag:
    """Read any spelling: `por_BR` and `pt-br` are `pt-BR`, and `cmn_Hant` is `zh-Hant`."""
    from langcodes import Language
    from langcodes.tag_parser import LanguageTagError

    bare, *subtags = re.split("[-_]", code.strip().lower())
    try:
        tag = Language.get("-".join([_ALIASES.get(bare, bare), *subtags]))
    except LanguageTagError:  # Apertium's varieties need not be well formed: `cat_valencia_uni`
        if not subtags:
            return LanguageTag(bare)
        return parse_tag(bare)._replace(variant="-".join(subtags))
    tag = tag.prefer_macrolanguage().simplify_script()
    region = "" if tag.territory == _NO_REGION else tag.territory or ""
    variant = "-".join([*(tag.variants or ()), *filter(None, [tag.private])])
    return LanguageTag(tag.language or bare, tag.script or "", region, variant)


def implied_script(tag: LanguageTag) -> str:
    """The tag's script, or the one that goes without saying. Empty for `sr`, which has two."""
    from langcodes import Language

    language = Language.make(tag.language, script=tag.script or None, territory=tag.region or None)
    # Chinese tags tell the script by the region, and bare `zh` is used for Simplified.
    return (language.maximize() if tag.language == "zh" else language.assume_script()).script or ""


def matching_codes(wanted: str, codes: Collection[str]) -> list[list[str]]:
    """Groups of equally good codes, best first. Another script, region or variant never matches."""
    language, *marks = _comparable(wanted)
    groups: dict[tuple[int, int, bool], list[str]] = {}
    for code in sorted(codes):
        own_language, *own_marks = _comparable(code)
        pairs = list(zip(marks, own_marks, strict=True))
        if own_language == language and not any(a and b and a != b for a, b in pairs):
            unasked = sum(bool(own) and not asked for asked, own in pairs)
            lacking = sum(bool(asked) and not own for asked, own in pairs)
            groups.setdefault((lacking, unasked, code != wanted), []).append(code)
    return [groups[distance] for distance in sorted(groups)]


def _comparable(code: str) -> LanguageTag:
    tag = parse_tag(code)
    # Services and models write `no` for Bokmål.
    language = "nb" if tag.language == "no" else tag.language
    return tag._replace(language=language, script=implied_script(tag))
