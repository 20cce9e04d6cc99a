"""A program that reads lines and writes lines. It sees them all, in order, blank ones included."""

import io
import os
import queue
import signal
import subprocess
import tempfile
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from typing import IO, cast

from transect.corpus.text import stream_segments
from transect.errors import InputError, TransectError
from transect.parallel.orphans import killed_with_parent
from transect.progress import notify
from transect.remote.permissions import ALLOW, withheld_variables
from transect.remote.secrets import Redactor
from transect.systems.arguments import CommandLine
from transect.systems.base import Job
from transect.systems.options import SystemOptions
from transect.systems.results import Batch
from transect.systems.translator import Translator

_ERROR_BYTES = 1 << 16
_ERROR_LINES = 5
_LONG_SILENCE = 60.0
_Arrivals = queue.SimpleQueue[list[str] | Exception | None]


class CommandSystem(Translator):
    def __init__(self, name: str, options: SystemOptions, command: str) -> None:
        super().__init__(name, options)
        self._command = CommandLine(command, name)
        self._redactor = Redactor(self._command.keys)
        self._withheld = withheld_variables(command)

    @property
    def description(self) -> str:
        return f"command {self._command}"

    def configuration(self, documents: Sequence[str] | None) -> object:
        size = self.options.batch_size
        return ["cmd", self._command.identity(), size and [size, list(documents or ())]]

    def check(self, segments: int) -> None:
        if not self._command.program:
            program = self._redactor.message(self._command.words[0])
            raise TransectError(f"system {self.name}: {program} is not a program that can be run.")

    def run(self, job: Job) -> None:
        if self.options.batch_size:
            for positions in _batches(job, self.options.batch_size):
                lines = [line for block in self._exchange(job, positions) for line in block]
                self.require_count(len(lines), len(positions))
                job.deliver(Batch(dict(zip(positions, lines, strict=True))))
            return
        # Lines saved from a process that never ended were never counted. If the program gives
        # the last of them again, they are in line, and it needs no context from further back.
        start = max((at for at, output in job.saved.items() if output.strip()), default=0)
        if not self._stream(job, start):
            job.deliver(Batch(withdraws=True))
            self._stream(job, 0)

    def _stream(self, job: Job, start: int) -> bool:
        """Save lines as they come. False if the one at `start` is not the one saved before."""
        positions = range(start, len(job.sources))
        received, last = 0, {}
        with closing(self._exchange(job, positions)) as blocks:
            for lines in blocks:
                if start and not received and lines[0] != job.saved[start]:
                    return False
                outputs = dict(zip(positions[received:], lines, strict=False))  # counted below
                received += len(lines)
                if positions[-1] in outputs:  # withheld, so that only a counted run is complete
                    last = {positions[-1]: outputs.pop(positions[-1])}
                if outputs:
                    job.deliver(Batch(outputs))
        if received != len(positions):
            job.deliver(Batch(withdraws=True))
            self.require_count(start + received, len(job.sources))
        job.deliver(Batch(last))
        return True

    def _exchange(self, job: Job, positions: Sequence[int]) -> Generator[list[str], None, None]:
        """Run the program once, and yield its lines as they come."""
        text = "".join(job.sources[at].replace("\n", " ") + "\n" for at in positions)
        with tempfile.TemporaryFile() as complaints, ExitStack() as guards:
            process = self._start(complaints)
            guards.enter_context(killed_with_parent(process.pid))
            arrivals = _Arrivals()
            threading.Thread(target=_write, args=(process, text), daemon=True).start()
            threading.Thread(target=_read, args=(process, arrivals), daemon=True).start()
            try:
                received = 0
                while (lines := self._next_lines(arrivals)) is not None:
                    if isinstance(lines, Exception):
                        raise self._unreadable(lines)
                    yield [self._redactor.output(line, text) for line in lines]
                    received += len(lines)
                    if received > 10 * len(positions) + 100_000:
                        raise TransectError(f"system {self.name} writes lines without end.")
                if status := process.wait(self.options.timeout):
                    ending = f"by signal {-status}" if status < 0 else f"with status {status}"
                    raise self._error(f"ended {ending}", complaints)
            except (queue.Empty, subprocess.TimeoutExpired):
                silence = f"wrote nothing for {self.options.timeout:g} s and was stopped"
                raise self._error(silence, complaints) from None
            finally:
                _end(process)

    def _next_lines(self, arrivals: _Arrivals) -> list[str] | Exception | None:
        timeout = self.options.timeout
        if timeout is None or timeout > _LONG_SILENCE:
            with suppress(queue.Empty):
                return arrivals.get(timeout=_LONG_SILENCE)
            notify(f"Waiting for system {self.name}: no line in {_LONG_SILENCE:g} s.")
            timeout = timeout and timeout - _LONG_SILENCE
        return arrivals.get(timeout=timeout)

    def _start(self, complaints: IO[bytes]) -> "subprocess.Popen[bytes]":
        inherited = {
            name: value for name, value in os.environ.items() if name not in self._withheld
        }
        try:
            return subprocess.Popen(
                self._command.words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                # Otherwise a Python program keeps its lines back, and a crash loses them.
                env={"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8", **inherited},
                start_new_session=True,  # so that a script's children can be stopped with it
            )
        except OSError as error:
            raise TransectError(f"system {self.name} cannot start: {error.strerror}.") from None

    def _unreadable(self, error: Exception) -> Exception:
        if not isinstance(error, InputError):
            return error
        return TransectError(f"line {error.line} from system {self.name} is not valid UTF-8.")

    def _error(self, event: str, complaints: IO[bytes]) -> TransectError:
        complaints.seek(max(complaints.seek(0, os.SEEK_END) - _ERROR_BYTES, 0))
        said = complaints.read().decode(errors="replace").strip().splitlines()[-_ERROR_LINES:]
        redactor = Redactor(self._command.unpublished)
        # Python's heading would make the program's crash look like Transect's.
        said = [line for line in said if not line.startswith("Traceback")]
        quoted = "".join(f"\n  {redactor.message(line)}" for line in said)
        message = f"system {self.name} {event}." + (quoted and f" It said:{quoted}")
        if self._withheld:
            message += (
                f"\nA project file's program is not given {', '.join(self._withheld)}. "
                f"If it needs one, add VARIABLE=cmd to {ALLOW}."
            )
        return TransectError(message)


def _batches(job: Job, size: int) -> Iterator[list[int]]:
    """Runs of `size` pending segments, each carried on to the end of its last document."""
    batch: list[int] = []
    for at in job.pending:
        if len(batch) >= size and not (
            job.documents and job.documents[at] == job.documents[at - 1]
        ):
            yield batch
            batch = []
        batch.append(at)
    yield batch


def _write(process: "subprocess.Popen[bytes]", text: str) -> None:
    # A program that stops reading is reported by its status or by its count of lines.
    with suppress(OSError), cast(IO[bytes], process.stdin) as stream:
        stream.write(text.encode(errors="replace"))


def _read(process: "subprocess.Popen[bytes]", arrivals: _Arrivals) -> None:
    try:
        with cast(io.BufferedIOBase, process.stdout) as stream:
            for lines in stream_segments(stream, "the output", "utf-8", allow_nul=True):
                arrivals.put(lines)
    except Exception as error:
        arrivals.put(error)
    arrivals.put(None)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
