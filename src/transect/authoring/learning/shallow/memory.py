"""Give freed memory back to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps what a dictionary's XML tree took, and Python's objects cannot reuse it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
