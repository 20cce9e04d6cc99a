"""Finding people's MQM annotations of given outputs in a store."""

from collections.abc import Mapping, Sequence

import numpy as np

from transect.corpus.testset import Segments, TestSet
from transect.corpus.text import PathLike
from transect.judging.campaigns import list_campaigns
from transect.judging.mqm import MQM, typology_of
from transect.judging.store import NoCampaignError, open_store
from transect.judging.tally import Detail, tally
from transect.methods.comparison.significance import compare
from transect.metrics.mqm import WMT_TYPOLOGY, Typology
from transect.report.segments import Texts
from transect.studies.error_breakdown import break_down_errors
from transect.studies.error_tables import annotation
from transect.studies.ratings import Ratings, ScoredSystems, mean_measurement
from transect.studies.scores import marked_errors, planned_tasks

Annotated = Mapping[tuple[str, str], Sequence[Detail]]
"""By source and output."""


def stored_mqm(db: PathLike, test_set: TestSet, outputs: Mapping[str, Segments]) -> Ratings | None:
    """Compare the systems on the segments that people have annotated for all of them."""
    annotated, typology = _read_annotations(db)
    systems, sources = list(outputs), test_set.sources or ()
    rows = [
        row
        for row, source in enumerate(sources)
        if all((source.strip(), own[row].strip()) in annotated for own in outputs.values())
    ]
    if len(rows) < 2 or not systems:
        return None
    table, errors = np.zeros((len(rows), len(systems))), []
    for at, row in enumerate(rows):
        for column, system in enumerate(systems):
            output = outputs[system][row]
            answers, indent = (
                annotated[sources[row].strip(), output.strip()],
                len(output) - len(output.lstrip()),
            )
            own = list(marked_errors(answers, typology, system, row + 1, indent))
            table[at, column] = sum(error.weight for error in own)
            errors += own
    numbers = [row + 1 for row in rows]
    documents = test_set.documents and [test_set.documents[row] for row in rows]
    measurement = mean_measurement("mqm", "scale:mqm", systems, table, higher_is_better=False)
    comparison = compare(systems, [measurement], documents=documents)
    return Ratings(
        [ScoredSystems("mqm", "", comparison, numbers, len(sources))],
        Texts.of(test_set, outputs),
        break_down_errors(systems, errors, numbers, documents),
        list(map(annotation, errors)),
    )


def _read_annotations(db: PathLike) -> tuple[Annotated, Typology]:
    """Read the campaigns that have the latest one's typology. A later one's answers win."""
    found: dict[tuple[str, str], Sequence[Detail]] = {}
    latest = None
    try:
        store = open_store(db)
    except NoCampaignError:  # another method may be about to make the store
        return found, WMT_TYPOLOGY
    with store:
        for campaign in reversed(list_campaigns(store)):
            if campaign.scale != MQM.name:
                continue
            counts = tally(store, campaign)
            tasks = planned_tasks(store, counts)
            latest = latest or typology_of(tasks[0].shown())
            if typology_of(tasks[0].shown()) == latest:
                for task, answers in zip(tasks, counts.details, strict=True):
                    if answers:
                        found.setdefault((task.source, task.output), answers)
    return found, latest or WMT_TYPOLOGY
