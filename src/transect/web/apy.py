"""The part of Apertium APy's API that translation clients use."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping
from html.entities import html5
from typing import Any

from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from transect.engine.markup.translating import translate_page
from transect.engine.pairs import Pair
from transect.errors import TransectError
from transect.web.forms import posted_fields
from transect.web.pairs import ServedPairs, short_code

_CALLBACK = re.compile(r"[A-Za-z_$][\w$.]{0,99}", re.ASCII)
_TAG = re.compile(r"<[A-Za-z/!?][^<>]*>")
_ENTITY = re.compile(r"&(#\d+;|#[xX][0-9A-Fa-f]+;|\w+;)")
_FORMATS = "html", "html-noent", "txt"

Fields = Mapping[str, str]


class ApyApi:
    def __init__(self, pairs: ServedPairs) -> None:
        self._pairs = pairs
        # Only these routes are open to other sites' pages. They hold no judgments and no rules.
        shared = [Middleware(CORSMiddleware, ["*"], ["GET", "POST"], ["*"])]
        handlers = {"/translate": self._translate, "/listPairs": self._list, "/list": self._list}
        self.routes = [
            Route(path, _endpoint(handler), methods=["GET", "POST", "OPTIONS"], middleware=shared)
            for path, handler in handlers.items()
        ]

    def close(self) -> None:
        self._pairs.close()

    async def _list(self, fields: Fields) -> list[dict[str, str]]:
        if fields.get("q", "pairs") != "pairs":
            raise TransectError("Only pairs are listed here")
        listed = self._pairs.directions
        if fields.get("include_deprecated_codes"):
            listed += [(short_code(source), short_code(target)) for source, target in listed]
        return [
            {"sourceLanguage": source, "targetLanguage": target}
            for source, target in dict.fromkeys(listed)
            if short_code(fields.get("src") or source) == short_code(source)
        ]

    async def _translate(self, fields: Fields) -> dict[str, str]:
        if missing := [name for name in ("langpair", "q") if name not in fields]:
            raise TransectError(f"Missing argument {missing[0]}")
        pair = self._pairs.find(fields["langpair"]).pair
        if (kind := fields.get("format") or "html") not in _FORMATS:
            raise TransectError(f"The format must be one of: {', '.join(_FORMATS)}")
        marks = fields.get("markUnknown", "yes").lower() in ("yes", "true", "1")
        text = await self._pairs.run(_translated, pair, fields["q"].strip(), kind, marks)
        return {"translatedText": text}


def _translated(pair: Pair, text: str, kind: str, marks: bool) -> str:
    """Clients send plain text as HTML too, since that is the default. It stays plain."""
    has_markup = _TAG.search(text) or any(e[0] == "#" or e in html5 for e in _ENTITY.findall(text))
    if kind == "txt" or not has_markup:
        return "\n".join(pair.translate(text.split("\n"), marks=marks))
    return translate_page(pair, text, marks=marks)


def _endpoint(
    handler: Callable[[Fields], Awaitable[Any]],
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        callback, status = "", 200
        reply: dict[str, Any]
        try:
            fields = await posted_fields(request, with_query=True)
            if "callback" in fields and not _CALLBACK.fullmatch(fields["callback"]):
                raise TransectError("The callback must be the name of a function")
            callback = fields.get("callback", "")
            data = await handler(fields)
            reply = {"responseData": data, "responseDetails": None, "responseStatus": status}
        except TransectError as error:
            status = 400
            reply = {"status": "error", "code": status, "message": "Bad Request"}
            reply["explanation"] = str(error)
        if callback:  # JSONP, which Apertium's own web pages use
            return Response(f"{callback}({json.dumps(reply)})", status, None, "text/javascript")
        return Response(json.dumps(reply, ensure_ascii=False), status, None, "application/json")

    return endpoint
