"""What all services share: requests in parallel, and telling a bad reply from a dead service."""

import math
import threading
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from transect.parallel import batched
from transect.remote.http import RequestError, Service, ServiceError
from transect.systems.base import Job
from transect.systems.results import Batch, Failure
from transect.systems.translator import Translator

_FAILURES_BEFORE_PROBE = 3
_FAILURES_BEFORE_ANY_OUTPUT = 50
_PROBE_TIMEOUT = 30.0
_PROBE = Job(["1, 2, 3."], None, [0], {}, lambda _batch: None)
_SECONDS_TO_LAND = 1.0


class ServiceSystem(Translator):
    service: Service

    @property
    def batch_size(self) -> int:
        return 1

    @abstractmethod
    def ask(self, job: Job, positions: Sequence[int], timeout: float = math.inf) -> Batch:
        """Make one request for these segments."""

    def run(self, job: Job) -> None:
        if blank := {at: "" for at in job.pending if not job.sources[at].strip()}:
            job.deliver(Batch(blank))
        wanted = (at for at in job.pending if at not in blank)
        with self.service:
            _Requests(self, job, deque(batched(wanted, self.batch_size))).finish()


class _Requests:
    """Threads that work through the batches, and stop together when the service breaks."""

    def __init__(self, system: ServiceSystem, job: Job, batches: deque[list[int]]) -> None:
        self._system = system
        self._job = job
        self._batches = batches
        self._lock = threading.Lock()
        self._failures_in_a_row = 0
        self._answered = False
        self._has_output = any(job.saved.values())
        self._lost = 0
        self._errors: list[BaseException] = []

    def finish(self) -> None:
        count = min(self._system.options.concurrency, len(self._batches))
        # Daemons, so that Ctrl-C need not wait for a service that hangs.
        threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        except KeyboardInterrupt as interrupt:
            self._stop(interrupt)
            for thread in filter(threading.Thread.is_alive, threads):  # replies already paid for
                thread.join(_SECONDS_TO_LAND / count)
            raise
        if self._errors:
            raise self._errors[0]
        if self._failures_in_a_row > (1 if self._answered else 0):
            self._probe()

    def _stop(self, error: BaseException) -> None:
        self._errors.append(error)
        self._system.service.cancel()

    def _work(self) -> None:
        try:
            while True:
                with self._lock:  # also holds the others back while one probes
                    if self._errors or not self._batches:
                        return
                    positions = self._batches.popleft()
                self._translate(positions)
        except BaseException as error:
            self._stop(error)

    def _translate(self, positions: list[int]) -> None:
        try:
            batch = self._system.ask(self._job, positions)
        except RequestError as error:
            self._recover(positions, error)
        else:
            self._deliver(batch)
            self._failures_in_a_row, self._answered = 0, True

    def _deliver(self, batch: Batch) -> None:
        """A setting that spoils every reply, such as a token limit, must not cost a full run."""
        self._job.deliver(batch)
        self._has_output |= bool(batch.outputs)
        self._lost += len(batch.failures)
        if batch.failures and self._lost >= _FAILURES_BEFORE_ANY_OUTPUT and not self._has_output:
            last = batch.failures[-1]
            raise ServiceError(
                f"system {self._system.name} translated none of its first {self._lost} segments. "
                f"The last one {'' if last.kind == 'failed' else 'was '}{last.kind}: {last.detail}."
            )

    def _recover(self, positions: list[int], error: RequestError) -> None:
        alone = [Failure(positions[0], "failed", str(error))] if len(positions) == 1 else []
        self._deliver(Batch(failures=alone, requests=error.attempts))
        with self._lock:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= _FAILURES_BEFORE_PROBE and not self._errors:
                self._probe()
        if not alone:  # halving finds the one bad segment, or a size that the service accepts
            middle = len(positions) // 2
            self._translate(positions[:middle])
            self._translate(positions[middle:])

    def _probe(self) -> None:
        """If even a trivial text fails, the fault is the service's and not the segments'."""
        try:
            cost = self._system.ask(_PROBE, _PROBE.pending, _PROBE_TIMEOUT)
        except RequestError as error:
            address = self._system.service.address
            broken = ServiceError(f"{address} fails on every request: {error}.")
            self._stop(broken)
            raise broken from None
        self._job.deliver(replace(cost, outputs={}, failures=(), seconds=None))
        self._failures_in_a_row, self._answered = 0, True
