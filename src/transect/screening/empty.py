"""Outputs with nothing in them."""

from collections.abc import Iterator

import numpy as np

from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import KINDS, Fault

_FEWEST_LETTERS = 8


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    for at in np.flatnonzero(outputs.total(str.isalnum) == 0).tolist():
        source, output = batch.sources[at], outputs[at]
        expected = source.strip() or "".join(batch.references_at(at))
        if not expected:
            continue
        if not output.strip(" \t\r\n\u00a0\u3000\u200b\ufeff"):
            message = "The output is empty."
        elif sum(map(str.isalpha, expected)) >= _FEWEST_LETTERS:
            message = "The output has no words."
        else:
            continue  # "and" may become "&", and "at" a comma
        yield Fault(at, "empty", "error", message, [(0, len(source))], [(0, len(output))], KINDS)
