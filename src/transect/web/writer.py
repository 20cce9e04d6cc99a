"""Group commit: requests that arrive together share one transaction and one wait for the disk."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging.store import Store, StoreError

Result = TypeVar("Result")
Action = Callable[[sa.Connection], Result]


class Writer(Generic[Result]):
    """An action may refuse with `TransectError`, but only before it has written anything."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[Action[Result], asyncio.Future[Result]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def run(self, action: Action[Result]) -> Result:
        """Run the action, and return only once it is committed."""
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((action, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    def close(self) -> None:
        self._thread.shutdown()

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            outcomes = await asyncio.get_running_loop().run_in_executor(
                self._thread, self._commit, [action for action, _ in batch]
            )
            for (_, future), outcome in zip(batch, outcomes, strict=True):
                if future.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)

    def _commit(self, actions: Sequence[Action[Result]]) -> list[Result | Exception]:
        outcomes: list[Result | Exception] = []
        try:
            with self._store.writing() as connection:
                for action in actions:
                    try:
                        outcomes.append(action(connection))
                    except TransectError as refusal:
                        outcomes.append(refusal)
        except Exception as error:
            # All was rolled back. A client sends again after a fault of the database;
            # any other fault belongs to one action, and must not take its neighbours along.
            if len(actions) == 1 or isinstance(error, StoreError):
                return [error] * len(actions)
            return [outcome for action in actions for outcome in self._commit([action])]
        return outcomes
