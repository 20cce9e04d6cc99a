"""Languages as the names of files and folders give them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_TAG = re.compile(
    r"([a-z]{2,3})"
    r"(?:[-_+]([A-Za-z]{4}))?"
    r"(?:[-_+](?:r(?=[A-Z]{2}))?([A-Za-z]{2}|\d{3}))?"
    r"(?:[-_+@](valencia|latin|cyrillic|formal|informal))?"
)
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
# Older codes that Android and Java still use, and two that the CLDR has under other names.
_OLD_CODES = ("iw", "in", "ji", "tl", "sh")
_NO_LANGUAGE = ("Base.lproj", "values")
# The CLDR has these too, but in a project they are the usual words.
_WORDS = ("bin", "cad", "dav", "doc", "lib", "mas", "new", "src", "sid", "tok", "und", "kit")


@cache
def language_in(name: str) -> str | None:
    """The BCP 47 tag for `pt_BR`, `pt-rBR`, `b+sr+Latn` or `sr@latin`. None for other names."""
    from babel.localedata import exists
    from langcodes import tag_is_valid

    if not (found := _TAG.fullmatch(name.removeprefix("b+"))) or found[1] in _WORDS:
        return None
    language, script, region, variant = found.groups("")
    script = script.title() or _SCRIPTS.get(variant, "")
    if region == language.upper() and not tag_is_valid(f"{language}-{region}"):
        region = ""  # as in `en_EN`
    tag = "-".join(filter(None, (language, script, region.upper())))
    is_known = len(language) == 2 or exists(language)
    if not is_known or not (language in _OLD_CODES or tag_is_valid(tag)):
        return None
    return f"{tag}-valencia" if variant == "valencia" else tag


def places_of_language(path: Path) -> Iterator[tuple[str, str | None]]:
    """Each way to read a path: with `{}` for the language, and that language, or None for a base.

    The files that share such a pattern are translations of each other. The likelier come first.
    """
    *folders, name = path.parts
    stem, suffix = name.removesuffix(path.suffix), path.suffix

    def pattern(index: int, part: str) -> str:
        return Path(*path.parts[:index], part, *path.parts[index + 1 :]).as_posix()

    if folders and (folders[-1].startswith("values") or folders[-1].endswith(".lproj")):
        kind = "{}.lproj" if folders[-1].endswith(".lproj") else "values{}"
        language = language_in(folders[-1].removeprefix("values-").removesuffix(".lproj"))
        if language or folders[-1] in _NO_LANGUAGE:
            yield pattern(len(folders) - 1, kind), language
        return
    for index in reversed(range(max(0, len(folders) - 4), len(folders))):
        if language := language_in(folders[index]):
            # `de/messages.de.xlf` names its language twice.
            own = re.sub(rf"(?<![^._-]){re.escape(folders[index])}$", "{}", stem) + suffix
            yield pattern(index, "{}").removesuffix(name) + own, language
    for start in (0, *(mark.end() for mark in re.finditer("[._-]", stem))):
        if language := language_in(stem[start:]):
            # With its separator gone, `messages_de` has the pattern of the base file `messages`.
            yield pattern(len(folders), f"{stem[: max(start - 1, 0)]}{{}}{suffix}"), language
            break
    first, dot, rest = stem.partition(".")
    if dot and (language := language_in(first)):
        yield pattern(len(folders), f"{{}}.{rest}{suffix}"), language
    yield pattern(len(folders), f"{stem}{{}}{suffix}"), None
