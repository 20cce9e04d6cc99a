"""Plain text, one segment a line, and the refusal of structured files that would pass for it."""

import re
from pathlib import Path

from transect.corpus.text import PathLike, display_name, read_segments
from transect.errors import InputError

UNREAD_LOCALISATION = (
    ".resx",
    ".resw",
    ".resjson",
    ".stringsdict",
    ".ftl",
    ".ini",
    ".toml",
    ".json5",
)
_UNREADABLE = {
    suffix: kind
    for kind, suffixes in {
        "a packed file. Unpack it first": ".gz .bz2 .xz .zst .zip .tar .tgz .7z .xlz .sdlppx",
        "a document": ".doc .docx .odt .pdf .pptx .rtf .epub .idml .html .htm .xhtml",
        "a compiled catalogue. Give its source": ".mo .qm .gmo",
        "a localisation file": " ".join((*UNREAD_LOCALISATION, ".plist")),
        "source code": ".js .mjs .php .py .tsx .vue",
        "a subtitle file. Convert it to SRT or WebVTT": ".ass .ssa .sbv .ttml .dfxp .stl .scc",
        "a term base": ".tbx",
        "a treebank": ".conllu .conll",
        "a data file": ".xlsb .numbers .arrow .feather .pkl .sqlite .db",
    }.items()
    for suffix in suffixes.split()
}
# Standard input has no name, and `.ts` is Qt's format as well as Tsonga.
_SIGNS = {
    "XML": r"\A\s*<(?:\?xml\s|!DOCTYPE\s|(?:xliff|tmx|resources|TS|[a-z]+set)[\s>])",
    "WebVTT": r"\AWEBVTT\b",
    "SRT": r"\A\s*\d+\s*\n\d+:\d\d:\d+[,.]\d+ +--> ",
    "PO": r'^msgid ".*"\s*\n(?:".*"\s*\n)*msgstr "',
    "JSON": r'\A\s*(?:\[\s*)?\{\s*\n\s*"[^"\n]*"\s*:|\A\s*\[\s*\n\s*".*",\s*\n',
    "JSON Lines": r'\A(?:\[?\{"[^"\n]*": ?.*\}\]?\n+)+\Z',
    "Apple's strings": r'(?:^"[^"\n]+" = ".*";\s*\n(?:/\*.*\*/\n)?){2}',
    "source code": r"\A(?:<\?php|export (?:default|const) .*\{\n)",
}
_SIGN = re.compile("|".join(f"({sign})" for sign in _SIGNS.values()), re.MULTILINE)
_LINES_EXAMINED = 40
_ADVICE = "See docs/formats.md for the formats that are read."


def read_plain(path: PathLike) -> list[str]:
    refuse_by_name(path)
    segments = read_segments(path)
    refuse_by_content(path, "".join(f"{line[:100_000]}\n" for line in segments[:_LINES_EXAMINED]))
    return segments


def refuse_by_name(path: PathLike) -> None:
    if kind := _UNREADABLE.get(suffix := Path(path).suffix.lower()):
        raise InputError(path, f"Transect does not read {suffix}, {kind}.\n{_ADVICE}")


def refuse_by_content(path: PathLike, start: str) -> None:
    """`start` is the first lines of a file that is about to be read as plain text."""
    if (sign := _SIGN.search(start)) and sign.lastindex:
        kind = list(_SIGNS)[sign.lastindex - 1]
        cause = f"holds {kind}, not one segment a line. A file's format goes by its name's ending."
        raise InputError(display_name(path), f"{cause}\n{_ADVICE}")
