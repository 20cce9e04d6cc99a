"""Putting questions to a chat model: the one path for suites, coverage, campaigns and metrics."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from transect.corpus.answer_log import AnswerLog, digest
from transect.errors import TransectError
from transect.progress import notify, progress
from transect.remote.chat import ChatClient
from transect.remote.http import RequestError
from transect.remote.judge_limits import current_limits

KEY_VARIABLE = "TRANSECT_JUDGE_KEY"

_CONCURRENCY = 4
_FAILURES_IN_A_ROW = 5
_UNREADABLE_BEFORE_ANY_ANSWER = 50
_BYTES_A_TOKEN = 4
_SECONDS_TO_LAND = 1.0

Answer = TypeVar("Answer")


class ModelJudge:
    """The model at `URL#MODEL`. Making one checks the address and the key, and sends nothing."""

    def __init__(self, spec: str) -> None:
        limits = current_limits()
        given: dict[str, Any] = (
            {"timeout": limits.timeout, "retries": limits.retries} if limits else {}
        )
        self.client = ChatClient(spec, spare_key_env=KEY_VARIABLE, **given)
        self.name = self.client.name
        self.last_fault = ""
        """Why the latest question without an answer has none."""
        self._concurrency = limits.concurrency if limits else _CONCURRENCY
        self._failures = self._unreadable = 0
        self._has_answered = False

    @cached_property
    def _log(self) -> AnswerLog:
        client = self.client
        return AnswerLog(f"judge-{client.model}", [client.service.address.identity, client.model])

    def ask(
        self, prompts: Sequence[str], read: Callable[[int, str], Answer | None]
    ) -> Iterator[Answer | None]:
        """Yield `read(position, reply)` for each prompt in order, or None where there is no reply.

        Equal prompts are sent once. A reply that `read` accepts is saved as it arrives, and its
        prompt is never sent again. Any other is asked for again by the next run.
        """
        keys = list(map(digest, prompts))
        saved = self._log.answers
        new = {
            key: at
            for at, key in enumerate(keys)
            if key not in saved or read(at, saved[key]) is None
        }
        self._has_answered |= len(new) < len(set(keys))
        if new:
            self._show_cost([prompts[at] for at in new.values()], len(set(keys)) - len(new))

        def settle(key: str, at: int) -> None:
            if (reply := self._reply(prompts[at])) is not None and read(at, reply) is not None:
                self._log.save({key: reply})
                self._has_answered = True
            else:
                self._count_unreadable(reply)

        with self._threads() as start, progress("Asking the model", len(prompts)) as advance:
            pending = {key: start(settle, key, at) for key, at in new.items()}
            for at, key in enumerate(keys):
                if key in pending:
                    pending[key].result()
                yield read(at, saved[key]) if key in saved else None
                advance(1)

    def _show_cost(self, prompts: Sequence[str], saved: int) -> None:
        tokens = sum(len(prompt.encode(errors="replace")) for prompt in prompts) // _BYTES_A_TOKEN
        notify(
            f"Asking {self.name} (requests: {len(prompts):,}, prompt tokens: about {tokens:,}, "
            f"answers already saved: {saved:,})."
        )

    def _reply(self, prompt: str) -> str | None:
        try:
            reply = self.client.complete([{"role": "user", "content": prompt}])
        except RequestError as error:
            self._failures += 1
            self.last_fault = str(error)
            # Once it has worked, a few bad segments together must not pass for an outage.
            if self._failures >= _FAILURES_IN_A_ROW * (4 if self._has_answered else 1):
                raise TransectError(f"{self.name} fails on every request: {error}.") from None
            return None
        self._failures = 0
        if reply.problem:
            self.last_fault = reply.detail
        return None if reply.problem else reply.text

    def _count_unreadable(self, reply: str | None) -> None:
        """A model that cannot follow the format must not cost a whole run."""
        if reply is not None:
            self.last_fault = f"it said “{self.client.service.redactor.message(reply)}”"
        self._unreadable += 1
        if self._unreadable >= _UNREADABLE_BEFORE_ANY_ANSWER and not self._has_answered:
            raise TransectError(
                f"none of the first {self._unreadable} replies of {self.name} could be read. "
                f"The last: {self.last_fault}."
            )

    @contextmanager
    def _threads(self) -> Iterator[Callable[..., Future[None]]]:
        """Yield a function that starts work. The first error stops all that has not begun."""
        pool = ThreadPoolExecutor(self._concurrency)
        started: list[Future[None]] = []
        errors: list[Exception] = []

        def guarded(work: Callable[..., None], *arguments: object) -> None:
            if not errors:
                try:
                    work(*arguments)
                except Exception as error:
                    errors.append(error)
                    self.client.service.cancel()
            if errors:
                raise errors[0]

        def start(work: Callable[..., None], *arguments: object) -> Future[None]:
            started.append(pool.submit(guarded, work, *arguments))
            return started[-1]

        with self.client:
            try:
                yield start
            finally:
                self.client.service.cancel()
                pool.shutdown(wait=False, cancel_futures=True)
                # Replies in flight are paid for. After Ctrl-C they get only a moment to land.
                wait(
                    [each for each in started if each.running()],
                    None if errors else _SECONDS_TO_LAND,
                )
