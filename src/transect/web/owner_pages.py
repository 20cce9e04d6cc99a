"""The owner's page: progress, results, and disagreements to settle."""

import asyncio
import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from transect.judging.campaigns import Campaign, UnknownLinkError, owned_campaign
from transect.judging.recording import count_judge, settle
from transect.judging.records import activity
from transect.judging.store import Store
from transect.parallel.orphans import exit_with_parent
from transect.web.forms import posted_fields, whole_number


class OwnerPages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._worker: ProcessPoolExecutor | None = None
        self.routes = [
            Route("/owner/{token}", self._page),
            Route("/owner/{token}/activity", self._activity),
            Route("/owner/{token}/report", self._report),
            Route("/owner/{token}/answers.csv", self._answers),
            Route("/owner/{token}/settle", self._settle, methods=["POST"]),
            Route("/owner/{token}/count", self._count, methods=["POST"]),
        ]

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(wait=False, cancel_futures=True)

    async def _campaign(self, request: Request) -> Campaign:
        token = request.path_params["token"]
        if campaign := await run_in_threadpool(owned_campaign, self._store, token):
            return campaign
        raise UnknownLinkError

    async def _page(self, request: Request) -> Response:
        campaign = await self._campaign(request)
        state = await run_in_threadpool(activity, self._store)
        return HTMLResponse(await self._in_worker(_owner_page, campaign, state))

    async def _activity(self, request: Request) -> Response:
        await self._campaign(request)
        return PlainTextResponse(await run_in_threadpool(activity, self._store))

    async def _report(self, request: Request) -> Response:
        return HTMLResponse(await self._in_worker(_report, await self._campaign(request)))

    async def _answers(self, request: Request) -> Response:
        table = await self._in_worker(_anonymous_answers, await self._campaign(request))
        return Response(table, media_type="text/csv", headers={"content-disposition": "attachment"})

    async def _settle(self, request: Request) -> Response:
        campaign, fields = await self._campaign(request), await posted_fields(request)
        await run_in_threadpool(settle, self._store, campaign, whole_number(fields, "task"), fields)
        return Response(status_code=204)

    async def _count(self, request: Request) -> Response:
        campaign, fields = await self._campaign(request), await posted_fields(request)
        name, counted = fields.get("judge", ""), bool(whole_number(fields, "counted"))
        await run_in_threadpool(count_judge, self._store, campaign, name, counted)
        return Response(status_code=204)

    async def _in_worker(self, work: Callable[..., bytes], campaign: Campaign, *more: str) -> bytes:
        """Run it in another process, so that statistics keep no judge waiting."""
        if self._worker is None:
            spawn = multiprocessing.get_context("spawn")
            self._worker = ProcessPoolExecutor(1, spawn, _prepare_worker)
        try:
            job = self._worker.submit(work, self._store.address, campaign.name, *more)
            return await asyncio.wrap_future(job)
        except BrokenProcessPool:
            self._worker = None
            raise


def _prepare_worker() -> None:
    """Lower the worker's priority, and make it end with the server even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    exit_with_parent()


def _owner_page(db: str, campaign: str, state: str) -> bytes:
    from transect.web.owner_view import owner_page

    return owner_page(db, campaign, state).encode()


def _report(db: str, campaign: str) -> bytes:
    from transect.web.owner_view import blind_report

    return blind_report(db, campaign).encode()


def _anonymous_answers(db: str, campaign: str) -> bytes:
    from transect.studies.api import export_answers

    with tempfile.TemporaryDirectory() as folder:
        export_answers(path := Path(folder, "answers.csv"), db, campaign, anonymous=True)
        return path.read_bytes()
