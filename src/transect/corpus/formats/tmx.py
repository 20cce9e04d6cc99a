"""Translation memories in TMX."""

from collections.abc import Callable

from transect.corpus.formats.builder import TestSetBuilder
from transect.corpus.formats.varieties import matching_groups, one_variety
from transect.corpus.inline_codes import marked_text
from transect.corpus.language_tags import matching_codes, parse_tag
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.corpus.xml import XML_LANG, Element, line_of
from transect.errors import InputError


def read_tmx(
    root: Element,
    path: PathLike,
    languages: tuple[str, str] | None,
    as_text: Callable[[str], str],
) -> TestSet:
    """Each unit with the source language is a segment. Further target variants are references."""
    found = list(dict.fromkeys(map(_language, root.iter("{*}tuv"))))
    source, target = languages or _implied_languages(root, found, path)
    sources, targets = matching_groups(source, found, path), matching_groups(target, found, path)
    builder = TestSetBuilder(path)
    for number, unit in enumerate(root.iter("{*}tu"), start=1):
        variants = list(unit.iter("{*}tuv"))
        if not (originals := _best(variants, sources)):
            continue
        translations = _best([each for each in variants if each not in originals[:1]], targets)
        line = line_of(unit)
        one_variety(dict.fromkeys(map(_language, translations)), path, line)
        texts = [
            as_text(marked_text(each.find("{*}seg"))) for each in (originals[0], *translations)
        ]
        builder.add("source", "", str(number), texts[0], line)
        for index, text in enumerate(texts[1:], start=1):
            builder.add("reference", str(index), str(number), text, line)
    return builder.build(source, target, keep_ids=False)


def _language(variant: Element) -> str:
    return variant.get(XML_LANG) or variant.get("lang") or "und"


def _best(variants: list[Element], groups: list[list[str]]) -> list[Element]:
    matches = ([each for each in variants if _language(each) in group] for group in groups)
    return next(filter(None, matches), [])


def _implied_languages(root: Element, found: list[str], path: PathLike) -> tuple[str, str]:
    declared = next((header.get("srclang") for header in root.iter("{*}header")), None) or "und"
    own = [tag for group in matching_codes(declared, found) for tag in group]
    others = {parse_tag(tag): tag for tag in found if tag not in own}
    if len(others) != 1 or not own:
        cause = f"has the languages {', '.join(found) or '(none)'}. Choose two with `langs`."
        raise InputError(path, cause)
    return declared, next(iter(others.values()))
