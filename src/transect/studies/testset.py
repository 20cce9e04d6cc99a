"""People's scores on any test set."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import partial

import numpy as np

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.judging.scales import Scale
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.judging.tasks import Task
from transect.studies.kinds import Study, stored_study
from transect.studies.scores import compare_scores, score_table
from transect.studies.status import Findings
from transect.systems.opening import SystemLike, open_for_test_set
from transect.systems.options import SystemOptions
from transect.systems.results import SystemRun
from transect.systems.running import run_on_test_set

KIND, VERSION = "testset", 1
_SEGMENTS_OF_CONTEXT = 2


def translate(
    test_set: TestSet,
    named: Iterable[SystemLike] | Mapping[str, SystemLike],
    options: SystemOptions,
    folder: PathLike | None,
) -> tuple[TestSet, list[SystemRun]]:
    test_set, systems = open_for_test_set(named, options, test_set)
    if not systems:
        raise TransectError("name at least one system, as in --system outputs.txt.")
    if test_set.sources is None and not test_set.references:
        raise TransectError("judges need the source or a reference. Give one with -s or -r.")
    return test_set, run_on_test_set(systems, test_set, folder)


def make_study(
    test_set: TestSet,
    runs: Sequence[SystemRun],
    scale: Scale,
    question: str,
    segments: int | None,
    seed: int,
) -> Study:
    """A sentence that the test set repeats is one item, so its outputs are judged once."""
    from transect.metrics.misalignment import require_aligned

    require_aligned(test_set, {run.name: run.outputs for run in runs})
    blank = [""] * len(test_set)
    sources = [source.strip() for source in test_set.sources or blank]
    references = test_set.first_references() if test_set.references else blank
    lost = {n for run in runs for n, output in enumerate(run.received) if output is None}
    chosen = [
        n for n, text in enumerate(sources) if (text or references[n].strip()) and n not in lost
    ]
    if segments is not None and segments < len(chosen):
        chosen = sorted(random.Random(seed).sample(chosen, segments))

    items: dict[str, str] = {}
    for number, (source, reference) in enumerate(zip(sources, references, strict=True), start=1):
        items.setdefault(source or reference.strip(), str(number))
    numbers: dict[bytes, int] = {}
    contexts = _contexts(sources, test_set.documents or blank)
    tasks, cells = [], []
    for position in chosen:
        source, reference = sources[position], references[position].strip()
        item = items[source or reference]
        # With no source the reference is what is being asked about, and so part of the task's key.
        extra = {} if source else {"reference": reference}
        ask = partial(Task, scale.name, item, source, question=question, extra=extra)
        ask = partial(ask, reference=reference, context=contexts[position], numbered=True)
        tasks += [ask(run.outputs[position], systems=(run.name,)) for run in runs]
        cells.append([numbers.setdefault(t.key, len(numbers)) for t in tasks[-len(runs) :]])
    data = {
        "version": VERSION,
        "systems": [run.name for run in runs],
        "segments": list(map(test_set.labels.__getitem__, chosen)),
        "documents": test_set.documents and [test_set.documents[position] for position in chosen],
        "cells": cells,  # for each segment and system, its task's place in the plan
    }
    languages = test_set.source_language or "", test_set.target_language or ""
    return Study(KIND, tasks, data, languages, runs)


def _contexts(sources: Sequence[str], documents: Sequence[str]) -> list[str]:
    """A sentence that recurs is judged once for all its places, so it gets no context."""
    occurrences = Counter(sources)

    def before(position: int) -> str:
        earlier = range(max(0, position - _SEGMENTS_OF_CONTEXT), position)
        return "\n".join(sources[n] for n in earlier if documents[n] == documents[position]).strip()

    return [
        before(n) if documents[n] and occurrences[s] == 1 else "" for n, s in enumerate(sources)
    ]


def segment_scores(store: Store, tally: Tally) -> list[tuple[str, str, float]]:
    """The system, the segment and people's score, wherever there is one."""
    study = stored_study(store, tally.campaign, KIND, VERSION)
    table = score_table(study["cells"], tally.values, tally.campaign.scale).T.tolist()
    return [
        (system, segment, value)
        for system, values in zip(study["systems"], table, strict=True)
        for segment, value in zip(study["segments"], values, strict=True)
        if not np.isnan(value)
    ]


def findings(store: Store, tally: Tally, withheld: Set[str]) -> Findings | None:
    study = stored_study(store, tally.campaign, KIND, VERSION)
    return compare_scores(tally, study["systems"], study["cells"], study["documents"])
