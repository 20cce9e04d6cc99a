"""Parallel text into Catalan from Debian's packages, which are the work of their translators.

| Name | Packages |
|---|---|
| guide | installation-guide-amd64 |
| stories | wesnoth-1.16-NAME, for each of `CAMPAIGNS` |

Install them, or unpack them with `dpkg-deb -x` into the folder that DEBIAN_ROOT names.
"""

import gettext
import os
import re
import zlib
from pathlib import Path

from lxml import html

LANGUAGES = {"spa-cat": "es", "eng-cat": "en", "fra-cat": "fr"}
CAMPAIGNS = ("dm", "dw", "nr", "sof", "sota", "sotbe", "thot")

_BETWEEN_SENTENCES = re.compile(r"(?<=[a-zà-ú)][.?!]) (?=[A-ZÀ-Ú¿])")


def catalan_text(name, direction):
    """The sentences to learn from, and a quarter to measure on. No document is on both sides."""
    share = Path(os.environ.get("DEBIAN_ROOT", "/"), "usr/share")
    read = {"guide": _guide, "stories": _stories}[name]
    parts, seen = ([], []), set()
    for document, *versions in read(share, ("en", LANGUAGES[direction], "ca")):
        texts = [[" ".join(each.split()) for each in version] for version in versions]
        for english, *pair in zip(*texts, strict=True) if len(set(map(len, texts))) == 1 else ():
            sources, targets = map(_BETWEEN_SENTENCES.split, pair)
            is_translated = english not in pair[direction == "eng-cat" :]
            if is_translated and len(sources) == len(targets):
                for source, target in zip(sources, targets, strict=True):
                    is_usual = (
                        4 <= len(source.split()) <= 60 and 0.6 < len(target) / len(source) < 1.6
                    )
                    if is_usual and source not in seen:
                        seen.add(source)
                        parts[zlib.crc32(document.encode()) % 4 == 0].append((source, target))
    if not seen:
        raise FileNotFoundError(f"{share} lacks the text {name!r}: see {__name__}.")
    return parts


def _guide(share, languages):
    home, parser = share / "doc/installation-guide-amd64", html.HTMLParser(encoding="utf-8")
    for page in sorted(path.name for path in home.glob("en/*.html")):
        if all(
            paths := [
                path.is_file() and path for path in (home / each / page for each in languages)
            ]
        ):
            yield (
                page,
                *([p.text_content() for p in html.parse(each, parser).iter("p")] for each in paths),
            )


def _stories(share, languages):
    """A message counts as a document. Those with markup or variables are left out."""
    home = share / "games/wesnoth/1.16/locale"
    for name in CAMPAIGNS:
        found = [
            gettext.translation(f"wesnoth-{name}", home, [each], fallback=True)
            for each in languages
        ]
        for message in getattr(found[-1], "_catalog", ()):
            if isinstance(message, str) and message and not re.search(r"[<$%^]", message):
                yield message, *([each.gettext(message)] for each in found)
