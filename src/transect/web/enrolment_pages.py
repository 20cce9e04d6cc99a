"""The open link, which leads each browser to one private link."""

import re
from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from transect.errors import TransectError
from transect.judging.enrolment import FullError, enrol, enrolled_judge, find_open_link
from transect.judging.scales import SCALES
from transect.judging.store import Store
from transect.judging.tokens import new_token, token_hash
from transect.web.forms import posted_fields
from transect.web.rendering import render

CLOSED = "This link takes no new participants."
REPLACED = "This browser has already been used for this study. Open the link that you were sent."
WITHDRAWN = "This browser was used by someone who has withdrawn from this study."
_SECONDS_TO_REMEMBER = 90 * 24 * 3600
_TICKET = re.compile("[0-9A-Za-z]{40}")


class EnrolmentPages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.routes = [Route("/join/{token}", self._join, methods=["GET", "POST"])]

    def close(self) -> None:
        """Nothing to close."""

    async def _join(self, request: Request) -> Response:
        fields = await posted_fields(request) if request.method == "POST" else None
        return await run_in_threadpool(self._respond, request, fields)

    def _respond(self, request: Request, fields: Mapping[str, str] | None) -> Response:
        """Only a POST takes a place, since mail programs open links to preview them.

        The browser's ticket decides its private link, so every tab and click leads to one place.
        """
        campaign, closed = find_open_link(self._store, request.path_params["token"])
        cookie = f"ticket-{campaign.id}"
        offered = request.cookies.get(cookie, ""), fields.get("ticket", "") if fields else ""
        ticket = next(
            filter(_TICKET.fullmatch, offered), None if fields is not None else new_token()
        )
        if ticket is None:
            raise TransectError("the request needs the `ticket` of the page that it came from.")
        token = token_hash(f"{campaign.id} {ticket}").hex()[: len(ticket)]
        # Another database's study on this host may have left the cookie, so the store decides.
        with self._store.reading() as connection:
            known = enrolled_judge(connection, campaign, token)

        def page(refusal: str = "", status: int = 200) -> Response:
            context = {"scale": SCALES[campaign.scale], "ticket": ticket, "returning": bool(known)}
            html = render("join.html", campaign.settings.interface, **context, refusal=refusal)
            return HTMLResponse(html, status)

        if closed and not known:
            return page(CLOSED, 404)
        if known and (known.released_at or not known.same_link):
            return page(WITHDRAWN if known.released_at else REPLACED, 409)
        response = page()
        if fields is not None:
            try:
                enrol(self._store, campaign, token)
            except FullError as error:
                return page(str(error), 409)
            response = RedirectResponse(f"../judge/{token}", 303)
        response.set_cookie(cookie, ticket, _SECONDS_TO_REMEMBER, path=None, httponly=True)
        return response
