"""The page where text is translated, and a click on a word explains it."""

from collections.abc import Iterator

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from transect.engine.pairs import Pair
from transect.errors import TransectError
from transect.language.codes import canonical_code, language_name
from transect.methods.explanation.result import ExplainedWord, Explanation, explain_segments
from transect.methods.explanation.wording import rule_summary
from transect.web.forms import posted_fields
from transect.web.pairs import ServedPairs
from transect.web.rendering import render

LONGEST_TEXT = 10_000


class TranslatePage:
    def __init__(self, pairs: ServedPairs) -> None:
        self._pairs = pairs
        self.routes = [Route("/", self._page), Route("/explain", self._explain, methods=["POST"])]

    def close(self) -> None:
        self._pairs.close()

    async def _page(self, _: Request) -> Response:
        choices = {
            f"{source}|{target}": f"{language_name(source)} → {language_name(target)} ({pair.name})"
            for (source, target), pair in self._pairs.by_direction.items()
        }
        return HTMLResponse(render("translate.html", choices=choices))

    async def _explain(self, request: Request) -> Response:
        fields = await posted_fields(request)
        pair, text = self._pairs.find(fields.get("langpair", "")), fields.get("q", "")
        if len(text) > LONGEST_TEXT:
            raise TransectError(
                f"This page takes {LONGEST_TEXT:,} characters. `transect translate` has no limit."
            )
        return HTMLResponse(await self._pairs.run(_explained, pair, text))


def _explained(pair: Pair, text: str) -> str:
    segments = explain_segments(pair, text.split("\n"))
    rules = dict.fromkeys(rule for s in segments for word in s.words for rule in word.rules)
    return render(
        "explanation.html",
        segments=segments,
        pieces=_pieces,
        rules={rule: number for number, rule in enumerate(rules)},
        summary=rule_summary,
        language=canonical_code(pair.languages.target) if pair.languages else "",
        unknown=list(dict.fromkeys(word for s in segments for word in s.unknown)),
        missing=list(dict.fromkeys(word for s in segments for word in s.missing)),
    )


def _pieces(segment: Explanation) -> Iterator[tuple[str, ExplainedWord | None]]:
    """The output exactly as it is, in pieces, each with the word that explains it."""
    position = 0
    for word in segment.words:
        start = segment.output.find(word.text, position) if word.text else -1
        if start >= 0:
            yield segment.output[position:start], None
            yield word.text, word
            position = start + len(word.text)
        elif not word.text:
            yield "", word
    yield segment.output[position:], None
