"""Ending child processes when their parent dies, even by a signal that it cannot catch."""

import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager


def exit_with_parent() -> None:
    """Call this in a `multiprocessing` worker."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def killed_with_parent(group: int) -> Iterator[None]:
    """Kill a process group if this process dies inside the block. Windows has no such groups."""
    if os.name != "posix":
        yield
        return
    # The watcher's input ends when we do, however that happens.
    script = 'read -r line; kill -s KILL -- "-$0"'
    with subprocess.Popen(
        ["/bin/sh", "-c", script, str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()
