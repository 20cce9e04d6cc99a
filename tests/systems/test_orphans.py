"""Nothing outlives a Transect that is killed."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

WORKERS = """
import os, time
from transect.parallel import parallel_map
def work(_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(100)
list(parallel_map(work, range(2), jobs=2))
"""
COMMAND = """
import os
from transect.systems.opening import open_systems
script = f"read line; sleep 100 & (echo $$; echo $!) > /proc/{os.getpid()}/fd/1; wait"
open_systems([f"cmd:sh -c '{script}'"])[0].translate(["text"])
"""


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.mark.parametrize("script", [WORKERS, COMMAND], ids=["workers", "command"])
def test_children_end_with_their_parent(script):
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        children = [int(parent.stdout.readline()) for _ in range(2)]
        assert all(map(is_running, children))
        parent.kill()
    deadline = time.monotonic() + 20
    while (left := list(filter(is_running, children))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert not left
