"""Workers that belong to a Dask scheduler."""

import logging
import pickle
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from transect.errors import MissingExtraError, TransectError

_PATIENCE_SECONDS = 30
# Engines keep state between calls, so each thread of a worker unpacks a function of its own.
_thread = threading.local()


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MissingExtraError("A cluster", "cluster") from None

        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would repeat our errors
        try:
            self.client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise TransectError(
                f"no Dask scheduler answers at {address}. Give one like tcp://HOST:8786."
            ) from None
        try:
            self._check_workers(address)
        except BaseException:
            self.client.close()
            raise

    @property
    def size(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def _check_workers(self, address: str) -> None:
        from importlib.metadata import version

        try:
            self.client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise TransectError(f"the scheduler at {address} has no workers.") from None
        ours = version("transect")
        for worker, theirs in self.client.run(version, "transect", on_error="return").items():
            if theirs != ours:
                raise TransectError(f"worker {worker} needs Transect {ours} installed.")


class ClusterWorkers:
    """The scheduler gives the tasks of a lost worker to the others."""

    def __init__(self, function: Callable[[Any], Any], cluster: Cluster) -> None:
        self._client = cluster.client
        self._tasks: dict[int, Any] = {}
        # A task rather than scattered data, which would be lost with the worker that held it.
        self._packed = self._submit(bytes, pickle.dumps(function))

    def submit(self, number: int, item: Any) -> None:
        # As bytes, or Dask would search every list in the item for tasks to run.
        self._tasks[number] = self._submit(
            _call, f"function {self._packed.key}", self._packed, pickle.dumps(item)
        )

    def result(self, number: int) -> Any:
        from distributed import KilledWorker

        try:
            return pickle.loads(self._tasks.pop(number).result())
        except KilledWorker:
            raise TransectError("workers keep dying, perhaps for lack of memory.") from None
        except CancelledError:
            raise TransectError("the connection to the scheduler was lost.") from None

    def close(self) -> None:
        for future in (self._packed, *self._tasks.values()):
            future.release()

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._client.status != "running":
            raise TransectError("the connection to the scheduler was lost.")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)


def _call(name: str, function: bytes, item: bytes) -> bytes:
    if getattr(_thread, "name", None) != name:
        _thread.function, _thread.name = pickle.loads(function), name
    return pickle.dumps(_thread.function(pickle.loads(item)))
