"""Splitting a segment into sentences, and joining their translations."""

from collections.abc import Iterable, Iterator

import regex
import sentencex

from transect.language.codes import canonical_code

# The splitter never cuts inside quotation marks or brackets, which may hold a whole paragraph.
_ENCLOSING = regex.compile(r"[\"„‚\p{Pi}\p{Pf}\p{Ps}\p{Pe}]|(?<!\w)'|'(?!\w)")
_CLOSING = regex.compile(r"(?:[\p{Pf}\p{Pe}]|[\"'“‘«](?!\w))+")
_WINDOW = 4000
_LETTER = regex.compile(r"\p{L}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}。！？」』）]")


def sentence_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence. Together they hold all of the text but its spaces."""
    spans: list[tuple[int, int]] = []
    start = searched = 0
    for end in (*_ends(text, canonical_code(language or "en")), len(text)):
        # A list's number or a row of dots stays with the sentence that follows it.
        if _LETTER.search(text, searched, end):
            spans.append((start, end))
            start = end
        searched = max(searched, end)
    if text[start:].strip():
        spans[-1:] = [(spans[-1][0] if spans else 0, len(text))]
    return [_trimmed(text, *span) for span in spans]


def split_sentences(text: str, language: str | None = None) -> list[str]:
    """The sentences of `text`, by the abbreviations and punctuation of its language."""
    return [text[start:end] for start, end in sentence_spans(text, language)]


def join_sentences(sentences: Iterable[str]) -> str:
    """Join with a space, except after a sentence of Chinese or Japanese."""
    parts: list[str] = []
    for sentence in filter(None, sentences):
        if parts and not _UNSPACED.fullmatch(parts[-1].rstrip("”’")[-1:]):
            parts.append(" ")
        parts.append(sentence)
    return "".join(parts)


def _ends(text: str, language: str) -> Iterator[int]:
    for end in _boundaries(_ENCLOSING.sub(" ", text), language):
        closing = _CLOSING.match(text, end)
        end = closing.end() if closing else end
        # `"Why?" she asked.` is one sentence.
        if not (closing and text[end : end + 3].lstrip(" ,")[:1].islower()):
            yield end


def _boundaries(text: str, language: str) -> Iterator[int]:
    """Window by window, as the splitter's time grows with the square of unspaced text."""
    start = 0
    while start < len(text):
        found = sentencex.get_sentence_boundaries(language, text[start : start + _WINDOW])
        is_last = start + _WINDOW >= len(text)
        # A window's last sentence may go on, so the next window starts with it.
        for sentence in found if is_last else found[:-1]:
            yield start + sentence["start_index"] + len(sentence["text"].rstrip())
        start += (0 if is_last or not found else found[-1]["start_index"]) or _WINDOW


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
