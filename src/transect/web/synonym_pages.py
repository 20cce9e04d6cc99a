"""The owner's review of wrong answers, to accept some as synonyms."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from transect.errors import TransectError
from transect.judging.campaigns import Campaign, UnknownLinkError, owned_campaign
from transect.judging.rulings import save_ruling
from transect.judging.store import Store
from transect.web.forms import posted_fields
from transect.web.rendering import render

_VERDICTS = {"accept": True, "reject": False, "open": None}


class SynonymPages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.routes = [
            Route("/owner/{token}/synonyms", self._page),
            Route("/owner/{token}/synonyms", self._decide, methods=["POST"]),
        ]

    def close(self) -> None:
        """Nothing to close."""

    def _campaign(self, request: Request) -> Campaign:
        if campaign := owned_campaign(self._store, request.path_params["token"]):
            return campaign
        raise UnknownLinkError

    def _page(self, request: Request) -> Response:
        from transect.studies.gisting import review_of

        campaign = self._campaign(request)
        review = review_of(self._store, campaign)
        return HTMLResponse(render("synonyms.html", campaign=campaign, review=review))

    async def _decide(self, request: Request) -> Response:
        campaign = await run_in_threadpool(self._campaign, request)
        fields = await posted_fields(request)
        subject = [fields.get(name, "") for name in ("key", "answer", "problem")]
        if not all(subject) or fields.get("verdict") not in _VERDICTS:
            raise TransectError("the request needs a key, an answer, a problem and a verdict.")
        await run_in_threadpool(
            save_ruling, self._store, campaign, subject, _VERDICTS[fields["verdict"]]
        )
        return Response(status_code=204)
