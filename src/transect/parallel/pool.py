"""Workers that are processes of this machine."""

import signal
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from transect.errors import TransectError
from transect.parallel.orphans import exit_with_parent

_RESTARTS = 2
_function: Callable[[Any], Any]


class Pool:
    """If a process dies, new ones take over its work."""

    def __init__(self, function: Callable[[Any], Any], size: int) -> None:
        self._function, self._size = function, size
        self._restarts = 0
        self._tasks: dict[int, tuple[Any, Future[Any]]] = {}
        self._executor = self._start()

    def submit(self, number: int, item: Any) -> None:
        future: Future[Any] = Future()
        try:
            future = self._executor.submit(_call, item)
        except BrokenProcessPool as error:
            future.set_exception(error)
        self._tasks[number] = item, future

    def result(self, number: int) -> Any:
        while isinstance(self._tasks[number][1].exception(), BrokenProcessPool):
            self._restart()
        return self._tasks.pop(number)[1].result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._size, initializer=_begin, initargs=(self._function,))

    def _restart(self) -> None:
        self._restarts += 1
        if self._restarts > _RESTARTS:
            raise TransectError(
                "worker processes keep dying, perhaps for lack of memory. Try fewer `jobs`."
            )
        self.close()
        self._executor = self._start()
        for number, (item, future) in self._tasks.items():
            if isinstance(future.exception(), BrokenProcessPool):
                self.submit(number, item)


def _begin(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    exit_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent alone answers Ctrl-C


def _call(item: Any) -> Any:
    return _function(item)
