"""The page that translates as you type, explains each word, and shows what a save has moved."""

import os
import textwrap
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import partial
from itertools import pairwise

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from transect.engine.pairs import Pair
from transect.engine.rules import Rule
from transect.errors import TransectError
from transect.language.codes import canonical_code, language_name
from transect.methods.explanation.result import ExplainedWord, Explanation, explain_segments
from transect.methods.explanation.wording import rule_summary
from transect.report.differences import with_differences
from transect.report.numbers import counted, in_prose
from transect.web.forms import posted_fields
from transect.web.moved_lines import VERDICTS
from transect.web.pairs import ServedPairs
from transect.web.rendering import render

LONGEST_TEXT = 10_000
_LONGEST_COMPARED = 10_000  # comparing takes quadratic time, and stages are far longer than text
_WORDS_SHOWN = 30


class TranslatePage:
    def __init__(self, pairs: ServedPairs) -> None:
        self._pairs = pairs
        self._run = os.urandom(4).hex()  # an open page must notice a restart too
        self.routes = [
            Route("/", self._page),
            Route("/explain", self._explain, methods=["POST"]),
            Route("/stages", self._stages, methods=["POST"]),
            Route("/saved", self._saved),
        ]

    def close(self) -> None:
        self._pairs.close()

    async def _page(self, _: Request) -> Response:
        choices = {
            f"{source}|{target}": (
                f"{language_name(source)} → {language_name(target)} ({live.pair.name})",
                live.is_live,
            )
            for (source, target), live in self._pairs.by_direction.items()
        }
        return HTMLResponse(render("translate.html", choices=choices))

    async def _explain(self, request: Request) -> Response:
        fields = await posted_fields(request)
        return await self._answer(partial(_explained, only=fields.get("only")), fields)

    async def _stages(self, request: Request) -> Response:
        return await self._answer(_stages, await posted_fields(request))

    async def _answer(
        self, work: Callable[[Pair, str], str], fields: Mapping[str, str]
    ) -> Response:
        live, text = self._pairs.find(fields.get("langpair", "")), fields.get("q", "")
        if len(text) > LONGEST_TEXT:
            raise TransectError(
                f"This page takes {LONGEST_TEXT:,} characters. `transect translate` has no limit."
            )
        return HTMLResponse(await self._pairs.run(lambda: work(live.pair, text)))

    async def _saved(self, request: Request) -> Response:
        live = self._pairs.find(request.query_params.get("langpair", ""))
        seen, loads = f"{self._run}-{live.events}", f"{self._run}-{live.loads}"
        if request.query_params.get("seen") == seen:
            return Response(status_code=204)
        html = render(
            "saved.html",
            live=copy(live),  # the translator's thread goes on changing the original
            verdicts=VERDICTS,
            most_words=_WORDS_SHOWN,
            differences=_differences,
            counted=counted,
            in_prose=in_prose,
        )
        return JSONResponse({"seen": seen, "loads": loads, "html": html})


def _explained(pair: Pair, text: str, only: str | None) -> str:
    """With `only`, the line of that number from 0 is traced, and the others are just translated."""
    lines = text.split("\n")
    if only:
        segments = [
            explain_segments(pair, [line])[0]
            if str(number) == only
            else Explanation(line, output, (), (), (), ())
            for number, (line, output) in enumerate(zip(lines, pair.translate(lines), strict=True))
        ]
    else:
        segments = explain_segments(pair, lines)
    rules = dict.fromkeys(rule for s in segments for word in s.words for rule in _rules_of(word))
    return render(
        "explanation.html",
        segments=segments,
        pieces=_pieces,
        rules={rule: number for number, rule in enumerate(rules)},
        rules_of=_rules_of,
        summary=rule_summary,
        listing=_listing,
        language=canonical_code(pair.languages.target) if pair.languages else "",
        unknown=list(dict.fromkeys(word for s in segments for word in s.unknown)),
        missing=list(dict.fromkeys(word for s in segments for word in s.missing)),
    )


def _rules_of(word: ExplainedWord) -> list[Rule]:
    """Those that made the word, and those that rejected its other readings."""
    return list(dict.fromkeys([*word.rules, *(each.rule for each in word.rejected if each.rule)]))


def _listing(rule: Rule) -> str:
    """A rule's text starts at its tag, so the later lines lose that much of their indent."""
    first, *others = rule.text.split("\n")
    return "\n".join([first, *textwrap.dedent("\n".join(others)).splitlines()])


def _stages(pair: Pair, line: str) -> str:
    if not line.strip():
        return ""
    stages, before = [], None
    for name, output in pair.stage_outputs(line):
        pieces = _differences(output, before or output) if output and output != before else []
        # Where a stage rewrites most of the line, marks would show nothing.
        is_rewritten = 2 * sum(len(piece) for piece, is_new in pieces if is_new) > len(output)
        stages.append((name, [(output, False)] if is_rewritten else pieces))
        before = output
    return render("stages.html", stages=stages)


def _differences(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other text lacks it."""
    if len(text) > _LONGEST_COMPARED:
        return [(text, False)]
    cuts = [0, *(cut for span in with_differences(text, other).marks for cut in span), len(text)]
    return [(text[start:end], n % 2 == 1) for n, (start, end) in enumerate(pairwise(cuts))]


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
