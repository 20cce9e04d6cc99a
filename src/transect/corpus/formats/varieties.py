"""Choosing among the languages that one file holds."""

from collections.abc import Collection

from transect.corpus.language_tags import matching_codes, parse_tag
from transect.corpus.text import PathLike
from transect.errors import InputError


def matching_groups(wanted: str, found: Collection[str], path: PathLike) -> list[list[str]]:
    """The file's tags for a language, best first. Another variety of it is no match."""
    if groups := matching_codes(wanted, found):
        return groups
    raise InputError(path, f"has no {wanted!r} text, only {', '.join(found)}. Check `langs`.")


def one_variety(tags: Collection[str], path: PathLike, line: int | None = None) -> None:
    if len(tags) > 1 and len(set(map(parse_tag, tags))) > 1:
        raise InputError(path, f"has text in {', '.join(tags)}. Choose one with `langs`.", line)


def choose_language(wanted: str | None, found: Collection[str], path: PathLike) -> list[str]:
    """The file's spellings of the one language to read."""
    tags = matching_groups(wanted, found, path)[0] if wanted and found else list(found)
    one_variety(tags, path)
    return tags
