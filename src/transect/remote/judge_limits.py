"""A run's limits on requests, which its model judges keep to as its systems do."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class RequestLimits(Protocol):
    @property
    def timeout(self) -> float | None: ...
    @property
    def retries(self) -> int: ...
    @property
    def concurrency(self) -> int: ...


_limits: ContextVar[RequestLimits | None] = ContextVar("judge_limits", default=None)


@contextmanager
def judge_limits(limits: RequestLimits | None) -> Iterator[None]:
    """Judges made within this block keep to a run's `timeout`, `retries` and `concurrency`."""
    token = _limits.set(_limits.get() or limits)
    try:
        yield
    finally:
        _limits.reset(token)


def current_limits() -> RequestLimits | None:
    return _limits.get()
