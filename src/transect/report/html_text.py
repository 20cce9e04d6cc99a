"""Runs of text as HTML. Every string is escaped here."""

from html import escape
from urllib.parse import urlencode

from transect.language.codes import html_language
from transect.language.scripts import text_direction
from transect.report.document import Code, Link, Quote, Styled, Text
from transect.report.segments import Selection


class TextWriter:
    """Numbers the selections that links lead to, for the segment browser."""

    def __init__(self, browsable: set[str]) -> None:
        self._browsable = browsable
        self.selections: dict[Selection, int] = {}

    def __call__(self, text: Text) -> str:
        match text:
            case str():
                return escape(text)
            case Quote():
                return _quote(text)
            case Code():
                return f'<code dir="ltr">{escape(text.text)}</code>'
            case Styled():
                return f'<span class="{text.tone}">{self(text.content)}</span>'
            case Link():
                address, content = self._address(text), self(text.content)
                return f'<a href="{escape(address)}">{content}</a>' if address else content
        return "".join(map(self, text))

    def number(self, selection: Selection) -> int:
        return self.selections.setdefault(selection, len(self.selections))

    def _address(self, link: Link) -> str | None:
        if isinstance(link.target, str):
            return f"./{link.target}" if "." in link.target else f"#{link.target}"
        if link.target.texts not in self._browsable:
            return None
        view = {"show": self.number(link.target), "a": link.system, "b": link.against}
        return "#segments?" + urlencode({k: v for k, v in view.items() if v is not None})


def _quote(quote: Quote) -> str:
    pieces, done = [], 0
    for start, end in sorted(quote.marks):
        if end > (start := max(start, done)):
            pieces.append(f"{escape(quote.text[done:start])}<mark>{escape(quote.text[start:end])}")
            pieces.append("</mark>")
            done = end
    language = escape(html_language(quote.language)) if quote.language else ""
    return (
        f'<bdi class="text" lang="{language}" dir="{text_direction(quote.text)}">'
        f"{''.join(pieces)}{escape(quote.text[done:])}</bdi>"
    )
