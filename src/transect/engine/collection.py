"""Python's cycle collector, kept out of work that makes many lasting objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
# What outlives that many allocations is nearly all kept for good, so it is seldom walked again.
YOUNG_COLLECTIONS_BETWEEN_OTHERS = 100


@contextmanager
def collection_paused() -> Iterator[None]:
    """The collector would walk the growing tables again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def collection_skipped() -> Iterator[None]:
    """As `collection_paused`, and what was made meanwhile waits for the next full collection."""
    with collection_paused():
        yield
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # into the oldest generation, without a walk


@contextmanager
def collection_relaxed() -> Iterator[None]:
    """For work that keeps many objects: at Python's own pace, collecting takes up to half of it."""
    usual = gc.get_threshold()
    gc.set_threshold(
        ALLOCATIONS_BETWEEN_COLLECTIONS if usual[0] else 0, YOUNG_COLLECTIONS_BETWEEN_OTHERS
    )
    try:
        yield
    finally:
        if usual[0] != ALLOCATIONS_BETWEEN_COLLECTIONS:  # or else another call will restore it
            gc.set_threshold(*usual)
