"""Formatting codes inside a string, kept between noncharacters so that it can be cut like text."""

import re

_START, _END, _SEPARATING_END = "\ufdd0", "\ufdd1", "\ufdd2"
_NO_MARKS = dict.fromkeys(map(ord, (_START, _END, _SEPARATING_END)))
_CODE = re.compile(f"{_START}[^{_END}{_SEPARATING_END}]*.")
_RUN_OF_CODES = re.compile(f"(?<! ) *+(?:{_CODE.pattern} *)+")
# Thai, Lao, Myanmar, Khmer, kana and Han, and their punctuation, are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef"
_WORD_END = re.compile(rf"(?![{_UNSPACED}])[^\s(\[{{“‘„«¿¡'\"/-]")
_WORD_START = re.compile(rf"(?![{_UNSPACED}])\w")


def mark(shown: str, separates: bool = False) -> str:
    """A code that the checks see as `shown`. A line break separates words; bold does not."""
    return f"{_START}{shown}{_SEPARATING_END if separates else _END}"


def with_codes(marked: str) -> str:
    """For the checks: each code as a placeholder, such as `{x1}`."""
    return marked.translate(_NO_MARKS) if _START in marked else marked


def without_codes(marked: str) -> str:
    """For scores: the text alone, with one space where a code stood between words."""
    return _RUN_OF_CODES.sub(_gap, marked) if _START in marked else marked


def codes_in(marked: str) -> list[str]:
    """Each code as the checks see it, in order."""
    return [code[1:-1] for code in _CODE.findall(marked) if len(code) > 2]


def _gap(codes: re.Match[str]) -> str:
    before, after = (
        codes.string[codes.start() - 1 : codes.start()],
        codes.string[codes.end() : codes.end() + 1],
    )
    if not before or not after:
        return ""
    is_spaced = " " in _CODE.sub("", codes[0])
    is_between_words = _WORD_END.match(before) and _WORD_START.match(after)
    return " " if is_spaced or (is_between_words and _SEPARATING_END in codes[0]) else ""
