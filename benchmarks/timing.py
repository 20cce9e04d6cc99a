"""Timing that every benchmark shares."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TRANSECT = str(Path(sys.executable).with_name("transect"))
# A process's peak memory starts from its parent's, so a small one has to start it.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(process.pid, 0)
cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
print(os.waitstatus_to_exitcode(status), cpu, wall, usage.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def data_folder():
    return Path(
        os.environ.get("TRANSECT_DATA") or sys.exit("Set TRANSECT_DATA: see docs/architecture.md.")
    )


def time_process(command, stdin=os.devnull, repeats=3, env=None, statuses=(0,)):
    """The median cost of a command and its children. Memory is that of the largest process."""
    costs = []
    for _ in range(repeats):
        with Path(stdin).open("rb") as source:
            printed = subprocess.check_output(
                [sys.executable, "-I", "-S", "-c", LAUNCHER, *map(str, command)],
                stdin=source,
                env={**os.environ, **(env or {})},
            )
        status, *cost = map(float, printed.split())
        if status not in statuses:
            raise subprocess.CalledProcessError(int(status), command)
        costs.append(cost)
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def time_call(function, repeats=3):
    """The median CPU seconds of a call inside this process."""
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        function()
        seconds.append(time.process_time() - started)
    return statistics.median(seconds)
