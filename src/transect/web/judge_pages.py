"""A judge's page, and the actions that it posts. Each reply is the page's next content."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping

import sqlalchemy as sa
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from transect.errors import TransectError
from transect.judging.judge_actions import JudgeActions, Submission, TaskFields, View
from transect.judging.post_editing import POST_EDIT, count_edits
from transect.judging.store import Store
from transect.web.forms import posted_fields, whole_number
from transect.web.rendering import render
from transect.web.writer import Writer

CONFLICT = 409
LARGEST_PAGE = 8 * 1024 * 1024
_LONGEST_TAB_NAME = 40
# A page's first task has plain field names. The second has `1.answer`, and so on.
_LATER_TASKS_FIELD = re.compile(r"([1-9][0-9]{0,5})\.(.+)")


class JudgePages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._actions = JudgeActions()
        self._writer: Writer[View] = Writer(store)
        self.routes = [
            Route("/judge/{token}/{action}", self._act, methods=["POST"]),
            Route("/judge/{token}", self._page),
        ]
        # The answers to a whole document may be larger than any other request.
        limit = Middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_PAGE)
        self.page_route = Route(
            "/judge/{token}/answers", self._act, methods=["POST"], middleware=[limit]
        )

    def close(self) -> None:
        self._writer.close()

    async def _page(self, request: Request) -> Response:
        """Changes no answer, since mail programs open links to preview them."""

        def look() -> View:
            with self._store.reading() as connection:
                view = self._actions.view(connection, request.path_params["token"])
            if view.scale is POST_EDIT:  # loading TER would otherwise hold up the writer
                count_edits("a", "b", "none")
            return view

        view = await run_in_threadpool(look)
        if view.stage == "finished" and view.settings.share:
            token = request.path_params["token"]
            view = await self._writer.run(lambda c: self._actions.resume(c, token))
        return HTMLResponse(render("judge.html", view.settings.interface, view=view))

    async def _act(self, request: Request) -> Response:
        action = self._action(await posted_fields(request), **request.path_params)
        view = await self._writer.run(action)
        content = render(f"stages/{view.stage}.html", view.settings.interface, view=view)
        return HTMLResponse(content, CONFLICT if view.stale else 200)

    def _action(
        self, fields: Mapping[str, str], token: str, action: str = "answer"
    ) -> Callable[[sa.Connection], View]:
        actions = self._actions
        if action in ("answer", "retract"):
            submission = _submission(fields, _split_by_task(fields) if action == "answer" else [])
            return lambda connection: actions.answer(connection, token, submission)
        if action == "undo":
            turn = whole_number(fields, "turn")
            return lambda connection: actions.undo(connection, token, turn)
        if action == "practise":
            step = whole_number(fields, "step")
            return lambda connection: actions.practise(connection, token, step, fields)
        if action == "start":
            return lambda connection: actions.start(connection, token, fields)
        if action == "withdraw":
            return lambda connection: actions.withdraw(connection, token)
        raise TransectError(f"there is no action {action!r}.")


def _submission(fields: Mapping[str, str], tasks: list[TaskFields]) -> Submission:
    tab = fields.get("tab", "")[:_LONGEST_TAB_NAME]
    attempt = whole_number(fields, "attempt") if tab else 0
    return Submission(whole_number(fields, "turn"), tasks, tab, attempt)


def _split_by_task(fields: Mapping[str, str]) -> list[TaskFields]:
    by_task: dict[int, dict[str, str]] = defaultdict(dict)
    for name, value in fields.items():
        later = _LATER_TASKS_FIELD.fullmatch(name)
        by_task[int(later[1]) if later else 0][later[2] if later else name] = value
    return [
        TaskFields(own, whole_number(own, "milliseconds") / 1000 if "milliseconds" in own else None)
        for own in (by_task[number] for number in range(len(by_task)))
    ]
