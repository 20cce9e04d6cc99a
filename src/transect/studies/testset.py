"""People's scores on any test set."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

import numpy as np

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.judging.scales import Scale
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.judging.tasks import Task
from transect.report.result import Result
from transect.studies.kinds import Study, stored_study
from transect.studies.race_result import race_findings
from transect.studies.scores import Layout, compare_scores, higher_is_better, score_table
from transect.studies.settings import CampaignSettings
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
        raise TransectError("name at least one system, with `systems`.")
    if test_set.sources is None and not test_set.references:
        raise TransectError("judges need the source or a reference. Give one with -s or -r.")
    return test_set, run_on_test_set(systems, test_set, folder)


def make_study(
    test_set: TestSet, runs: Sequence[SystemRun], scale: Scale, settings: CampaignSettings
) -> Study:
    """Make a task of each output. Outside whole documents, a repeated sentence is one item."""
    from transect.metrics.misalignment import require_aligned

    require_aligned(test_set, {run.name: run.outputs for run in runs})
    blank = [""] * len(test_set)
    sources = [source.strip() for source in test_set.sources or blank]
    references = test_set.first_references() if test_set.references else blank
    texts = [(a, b.strip()) for a, b in zip(sources, references, strict=True)]
    documents = test_set.documents or blank
    groups = _draw(texts, documents if settings.whole_documents else blank, runs, settings)

    items: dict[str, str] = {}
    for number, (source, reference) in enumerate(texts, start=1):
        items.setdefault(source or reference, str(number))
    contexts = blank if settings.whole_documents else _contexts(sources, documents)
    numbers: dict[bytes, int] = {}
    tasks, cells = [], {}
    for group in groups:
        places = _places_in_document(group, texts, runs) if settings.whole_documents else None
        for line, position in enumerate(group):
            source, reference = texts[position]
            # With no source the reference is what is asked about, and so part of the task's key.
            extra = {} if source else {"reference": reference}
            tasks += [
                Task(
                    *(scale.name, items[source or reference], source, run.outputs[position]),
                    *(settings.question, reference, (run.name,)),
                    extra={**extra, "document": places[run.name], "line": line}
                    if places
                    else extra,
                    context=contexts[position],
                    numbered=True,
                )
                for run in runs
            ]
            own = tasks[-len(runs) :]
            cells[position] = [numbers.setdefault(task.key, len(numbers)) for task in own]
    chosen = sorted(cells)
    data = {
        "version": VERSION,
        "systems": [run.name for run in runs],
        "segments": list(map(test_set.labels.__getitem__, chosen)),
        "documents": test_set.documents and [test_set.documents[position] for position in chosen],
        # For each segment and system, its task's place in the plan.
        "cells": [cells[position] for position in chosen],
    }
    languages = test_set.source_language or "", test_set.target_language or ""
    return Study(KIND, tasks, data, languages, runs)


def _draw(
    texts: Sequence[tuple[str, str]],
    documents: Sequence[str],
    runs: Sequence[SystemRun],
    settings: CampaignSettings,
) -> list[list[int]]:
    """Choose the segments to judge, grouped by document. One with no document stands alone."""
    by_document: dict[str | int, list[int]] = {}
    for position, text in enumerate(texts):
        if any(text):
            by_document.setdefault(documents[position] or position, []).append(position)
    lost = {n for run in runs for n, output in enumerate(run.received) if output is None}
    groups = [group for group in by_document.values() if lost.isdisjoint(group)]
    if settings.segments is None:
        return groups
    drawn, size = [], 0
    # No group is empty, so this many always reach the number asked for.
    for group in random.Random(settings.seed).sample(groups, min(settings.segments, len(groups))):
        if size < settings.segments:
            drawn.append(group)
            size += len(group)
    return sorted(drawn)


def _places_in_document(
    group: Sequence[int], texts: Sequence[tuple[str, str]], runs: Sequence[SystemRun]
) -> dict[str, dict[str, str]]:
    """Fingerprint each system's document, since an output is judged with those around it."""

    def digest(lines: Iterable[str]) -> str:
        return hashlib.blake2b(json.dumps(list(lines)).encode(), digest_size=8).hexdigest()

    source = digest(texts[n][0] or texts[n][1] for n in group)
    return {
        run.name: {"source": source, "translation": digest(run.outputs[n].strip() for n in group)}
        for run in runs
    }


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
    """List each system, segment and score. Penalties are negated, so that higher is better."""
    study = stored_study(store, tally.campaign, KIND, VERSION)
    values = tally.values if higher_is_better(tally.campaign.scale) else 0 - tally.values
    table = score_table(study["cells"], values, tally.campaign.scale).T.tolist()
    return [
        (system, segment, value)
        for system, column in zip(study["systems"], table, strict=True)
        for segment, value in zip(study["segments"], column, strict=True)
        if not np.isnan(value)
    ]


def findings(store: Store, tally: Tally, withheld: Set[str]) -> Result | None:
    study = stored_study(store, tally.campaign, KIND, VERSION)
    layout = Layout(study["systems"], study["cells"], study["documents"], study["segments"])
    if tally.campaign.settings.share:
        return race_findings(store, tally, layout, withheld)
    return compare_scores(store, tally, layout, withheld)
