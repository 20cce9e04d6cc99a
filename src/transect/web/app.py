"""The site's routes, headers, size limits and error pages."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Protocol

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from transect.errors import TransectError
from transect.judging.campaigns import UnknownLinkError
from transect.judging.interface import error_message
from transect.judging.store import Store, StoreError
from transect.web.enrolment_pages import EnrolmentPages
from transect.web.judge_pages import JudgePages
from transect.web.owner_pages import OwnerPages
from transect.web.rendering import preferred_interface, render
from transect.web.synonym_pages import SynonymPages

if TYPE_CHECKING:
    from transect.web.live_pair import LivePair

LARGEST_REQUEST = 256 * 1024
_SECONDS_BETWEEN_CHECKPOINTS = 1

# The address is the secret, so it must not travel on in a Referer, a cache or a frame.
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-robots-tag", b"noindex"),
    (
        b"content-security-policy",
        b"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
        b"img-src data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'",
    ),
]


class Section(Protocol):
    """A part of the site."""

    routes: list[Route]

    def close(self) -> None: ...


def create_app(store: Store | None, pairs: "Sequence[LivePair]" = ()) -> Starlette:
    """An ASGI application for the campaigns of a store, for translating with pairs, or both."""
    sections: list[Section] = []
    long_routes: list[Route] = []
    if store:
        long_routes.append((judge_pages := JudgePages(store)).page_route)
        sections += judge_pages, EnrolmentPages(store), OwnerPages(store), SynonymPages(store)
    if pairs:
        from transect.web.apy import ApyApi
        from transect.web.pairs import ServedPairs
        from transect.web.translate_page import TranslatePage

        served = ServedPairs(pairs)
        sections += [TranslatePage(served), ApyApi(served)]
    routes = [*(route for section in sections for route in section.routes), Route("/", _home_page)]
    limit = Middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_REQUEST)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for section in sections:
                stack.callback(section.close)
            if store:
                stack.callback(asyncio.create_task(_keep_file_current(store)).cancel)
            if pairs:
                stack.callback(asyncio.create_task(served.follow_saves()).cancel)
            yield

    return Starlette(
        routes=[*long_routes, Mount("", routes=routes, middleware=[limit])],
        middleware=[Middleware(_PrivateHeaders)],
        exception_handlers={TransectError: _error_response, ClientDisconnect: _error_response},
        lifespan=lifespan,
    )


async def _keep_file_current(store: Store) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_CHECKPOINTS)
        with suppress(StoreError):  # the next write will report it
            await asyncio.to_thread(store.empty_log)


class _PrivateHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await self._app(scope, receive, send_with_headers)


async def _home_page(request: Request) -> Response:
    return _notice(request, "Open the private link that you were sent.")


async def _error_response(request: Request, error: Exception) -> Response:
    status, text = 404 if isinstance(error, UnknownLinkError) else 400, str(error)
    if isinstance(error, StoreError):
        # The cause names the database, which is the owner's business.
        logging.getLogger(__name__).error("%s", error)
        status, text = 503, "The database is not answering. Please try again."
    if request.method == "GET" or request.headers.get("sec-fetch-dest") == "document":
        return _notice(request, text, status)
    if request.url.path.startswith("/judge/"):
        text = error_message(text, preferred_interface(request))
    return PlainTextResponse(text, status)


def _notice(request: Request, text: str, status: int = 200) -> Response:
    interface = preferred_interface(request)
    page = render("notice.html", interface, text=error_message(text, interface))
    return HTMLResponse(page, status)
