"""The tags that a grammar's sets are made of, and how they are written."""

import re
from typing import NamedTuple

PLAIN, ANYTHING, PATTERN, BLANK_PATTERN, VARIABLE, VARSTRING = range(6)

WINDOW_START, WINDOW_END = ">>>", "<<<"

_ESCAPE = re.compile(r"\\(.)", re.S)
_WITH_SUFFIX = re.compile(r'(".*"|<.*>|/.*/)([rivl]{1,4})', re.S)
_NUMERIC = re.compile(r"<[^<>=:!]+(?:[<>=:]|[<>!]=|<>)(?:-?[\d.]+|MIN|MAX)>")
_MAGIC = re.compile(r"_(?:TARGET|MARK|ATTACHTO|LEFT|RIGHT|ENCL|SAME_BASIC|C\d)_|(?:SET|LVAR):.*")
_GROUP = re.compile(r"\$([1-9])")
_CASE_CHANGE = re.compile(r"%([uUlL])(?!.*%[uUlL])(.*)", re.S)


class UnsupportedFeatureError(Exception):
    """Valid Constraint Grammar that only the installed `cg-proc` can run.

    Its arguments are the feature and, for a source, the file and line.
    """


class Tag(NamedTuple):
    kind: int
    text: str
    """A lemma keeps its quotes, and a word form its quotes and angle brackets."""
    caseless: bool = False

    @property
    def expression(self) -> str:
        """What a pattern searches with."""
        if self.kind == BLANK_PATTERN:
            return self.text
        return self.text[1:-1] if self.text.startswith("/") else f"^{self.text}$"

    def __str__(self) -> str:
        case = "i" if self.caseless else ""
        forms = {
            PATTERN: f"{self.text}r{case}",
            ANYTHING: self.text if self.text == "*" else f"{self.text}r",
            BLANK_PATTERN: f"META:/{self.text}/r{case}",
            VARIABLE: f"VAR:{self.text}",
            VARSTRING: f"VSTR:{self.text}",
        }
        return forms.get(self.kind, self.text + case)


def read_tag(written: str) -> Tag:
    """From a tag as a grammar writes it, with its prefix, backslashes and suffix."""
    if written.startswith("^") and len(written) > 1:
        raise UnsupportedFeatureError(f"the fail-fast tag {written}")
    text = _ESCAPE.sub(r"\1", written)
    if text == "*":
        return Tag(ANYTHING, text)
    if text.startswith("VSTR:"):
        return _varstring(text.removeprefix("VSTR:"))
    if text.startswith("VAR:"):
        return Tag(VARIABLE, text.removeprefix("VAR:"))
    if _NUMERIC.fullmatch(text) or _MAGIC.fullmatch(text):
        raise UnsupportedFeatureError(f"the tag {written}")
    found = _WITH_SUFFIX.fullmatch(text.removeprefix("META:"))
    if not found:
        return Tag(PLAIN, text)
    bare, suffix = found.groups()
    if "v" in suffix:
        return _varstring(bare + suffix.replace("v", ""))
    if "l" in suffix or (text.startswith("META:") and (bare[0] != "/" or "r" not in suffix)):
        raise UnsupportedFeatureError(f"the tag {written}")
    if text.startswith("META:"):
        return Tag(BLANK_PATTERN, bare[1:-1], "i" in suffix)
    if "r" not in suffix:
        return Tag(PLAIN, bare[1:-1] if bare[0] == "/" else bare, caseless=True)
    if bare in ('".*"', '"<.*>"'):
        return Tag(ANYTHING, bare)
    return Tag(PATTERN, bare, "i" in suffix)


def _varstring(text: str) -> Tag:
    if re.search(r"\{[^\d{}][^{}]*\}", text.replace("p{", "")):
        raise UnsupportedFeatureError(f"a set inside the tag {text}")
    return Tag(VARSTRING, text)


def filled_in(tag: Tag, groups: tuple[str, ...]) -> Tag:
    """What a varstring stands for, given what patterns have captured. Other tags stay."""
    if tag.kind != VARSTRING:
        return tag

    def group(found: re.Match[str]) -> str:
        number = int(found[1])
        return groups[number - 1].replace("\\", "\\\\") if number <= len(groups) else found[0]

    text = _GROUP.sub(group, tag.text)
    while found := _CASE_CHANGE.search(text):
        mode, rest = found.groups()
        size = len(rest) if mode.isupper() else 1
        changed = rest[:size].upper() if mode in "uU" else rest[:size].lower()
        text = text[: found.start()] + changed + rest[size:]
    try:
        return read_tag(text)
    except UnsupportedFeatureError:  # it is the user's text that looks like syntax
        return Tag(PLAIN, text)


def is_word_form(text: str) -> bool:
    return text.startswith('"<') and text.endswith('>"') and len(text) > 4


def is_lemma(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == '"' and not is_word_form(text)
