"""A stage that an installed program runs. It is kept alive, and NUL ends each segment."""

import os
import re
import selectors
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from transect.corpus.text import open_binary
from transect.engine.shallow.modes import MARKS_OPTION, Command
from transect.engine.shallow.programs import PROGRAMS
from transect.engine.shallow.stream import Stream, parse_stream, write_stream
from transect.errors import TransectError

SILENCE_LIMIT_SECONDS = 120.0
_BLOCK_BYTES = 1 << 16
# Once a rule has set one, cg-proc writes these in every later segment. No later stage reads them.
_DEPENDENCY = re.compile(r"<#\d+→\d+>")


class ExternalStage:
    def __init__(self, command: Command, marks: bool, preferences: Sequence[str]) -> None:
        self._is_grammar = command.program == "cg-proc"
        is_told = preferences and self._is_grammar
        self._opening = f"[<STREAMCMD:SETVAR:{','.join(preferences)}>]" if is_told else ""
        executable = shutil.which(command.program)
        if not executable:
            package, _, _, since = PROGRAMS[command.program]
            advice = f"It comes with {package} {since} and later. " if since else ""
            raise TransectError(
                f"this pair needs the program {command.program}, which is not installed.\n"
                f"{advice}On Debian or Ubuntu, run: apt install {package}"
            )
        for file in command.files:
            with open_binary(file):
                pass
        choice = "-g" if marks else "-n"
        options = [choice if option == MARKS_OPTION else option for option in command.options]
        self._argv = [executable, "-z", *options, *command.files]
        self._name = " ".join([command.program, *command.files])
        self._running: _Process | None = None

    def __call__(self, stream: Stream) -> Stream:
        # Taken out while in use, so that an interrupted exchange cannot shift later answers.
        process, self._running = self._running, None
        if process is None or process.owner != os.getpid():
            process = _Process(self._argv)
        request = write_stream(stream)
        if not request:
            return stream
        try:
            answer = process.exchange(f"{self._opening}{request}\0".encode())
        except (EOFError, BrokenPipeError):
            raise TransectError(f"{self._name} stopped.\n{process.last_words()}".strip()) from None
        except TimeoutError:
            cause = f"gave no answer in {SILENCE_LIMIT_SECONDS:.0f} seconds"
            raise TransectError(f"{self._name} {cause}.") from None
        self._running = process
        text = answer.decode(errors="replace").replace(self._opening, "", 1)
        return parse_stream(_DEPENDENCY.sub("", text) if self._is_grammar else text)


class _Process:
    def __init__(self, argv: list[str]) -> None:
        self.owner = os.getpid()
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        self._child = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            bufsize=0,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
        )
        assert self._child.stdin and self._child.stdout
        self._input, self._output = self._child.stdin.fileno(), self._child.stdout.fileno()
        os.set_blocking(self._input, False)
        weakref.finalize(self, _stop, self._child, self._messages, self.owner)

    def exchange(self, request: bytes) -> bytes:
        """Writes and reads in turn, since a long segment would otherwise fill both pipes."""
        answer = b""
        with selectors.PollSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            selector.register(self._input, selectors.EVENT_WRITE)
            while b"\0" not in answer:
                ready = selector.select(SILENCE_LIMIT_SECONDS)
                if not ready:
                    raise TimeoutError
                for key, _ in ready:
                    if key.fd == self._input:
                        with suppress(BlockingIOError):
                            request = request[os.write(self._input, request) :]
                        if not request:
                            selector.unregister(self._input)
                    elif block := os.read(self._output, _BLOCK_BYTES):
                        # Some programs answer one NUL with two.
                        answer = (answer + block).lstrip(b"\0")
                    else:
                        raise EOFError
        return answer.partition(b"\0")[0]

    def last_words(self) -> str:
        self._child.kill()
        self._child.wait()
        self._messages.seek(0)
        return "\n".join(self._messages.read().decode(errors="replace").splitlines()[-3:])


def _stop(child: "subprocess.Popen[bytes]", messages: IO[bytes], owner: int) -> None:
    if owner == os.getpid():
        with child, messages:
            child.kill()
