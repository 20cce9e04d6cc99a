"""Taking another tool's finished study into the store, and writing MQM out in Google's layout."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.rated import read_finished_study
from transect.corpus.rated.google_mqm import write_google_mqm
from transect.corpus.rated.ratings import Mark, Rating, latest, rated_segments
from transect.corpus.text import PathLike, display_name
from transect.errors import InputError, TransectError
from transect.judging.campaigns import Campaign, Plan, Settings, create_campaign, find_campaign
from transect.judging.defaults import DEFAULT_DATABASE
from transect.judging.mqm import MQM
from transect.judging.recording import Entry, record
from transect.judging.records import read_judges, read_tasks
from transect.judging.scales import RATING, RATING_WITH_SPANS
from transect.judging.schema import tasks as task_table
from transect.judging.spans import PENALTIES, Span
from transect.judging.store import Store, open_store
from transect.judging.tally import Tally, tally
from transect.judging.tasks import Answer, Task
from transect.language.codes import html_language, parse_langs
from transect.metrics.mqm import rating_penalty
from transect.report.numbers import counted
from transect.report.terminal import printable
from transect.settings import listed
from transect.studies.kinds import stored_study
from transect.studies.scores import planned_tasks
from transect.studies.testset import KIND, VERSION


@dataclass(frozen=True)
class ImportedStudy:
    campaign: str
    scale: str
    ratings: int
    systems: int
    segments: int
    judges: int

    def __str__(self) -> str:
        return (
            f"Made {printable(self.campaign)} ({self.scale}): {counted(self.ratings, 'rating')} of "
            f"{counted(self.systems, 'system')} on {counted(self.segments, 'segment')}, by "
            f"{counted(self.judges, 'judge')}."
        )


@applies_file_options
def import_study(
    paths: PathLike | Sequence[PathLike],
    db: PathLike = DEFAULT_DATABASE,
    *,
    name: str | None = None,
    scale: str | None = None,
    langs: str | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> ImportedStudy:
    """Make a finished campaign of a Google MQM file, Appraise's ESA exports or Pearmut's log.

    `scale="mqm"` scores by the marked errors where the raters gave scores too. `langs` chooses
    among the language pairs of an export.
    """
    files, languages = listed(paths), parse_langs(langs) if langs else None
    ratings = _read(files, languages)
    scale = _scale(ratings, scale)
    segments, systems = rated_segments(ratings), list(dict.fromkeys(r.system for r in ratings))
    by_rater: dict[str, list[tuple[int, Answer]]] = defaultdict(list)
    outputs = {(rating.segment, rating.system): rating.output for rating in ratings}
    # Equal outputs stay apart, or the systems' means would not be the published ones.
    cells = {(number, system): None for number in segments for system in systems}
    indexes = {cell: index for index, cell in enumerate(cells)}
    tasks = [
        Task(
            *(scale, str(number), segments[number].source, outputs.get((number, system), "")),
            systems=(system,),
            extra={"imported": system},
        )
        for number, system in cells
    ]
    for rating in ratings:
        by_rater[rating.rater].append(
            (indexes[rating.segment, rating.system], _answer(rating, scale))
        )
    documents = [rating.document for rating in segments.values()]
    has_text = any(outputs.values())
    study = {
        "version": VERSION,
        "systems": systems,
        "segments": list(map(str, range(1, len(segments) + 1) if has_text else segments)),
        "documents": documents if all(documents) else None,
        "cells": [[indexes[number, system] for system in systems] for number in segments],
    }
    source, target = map(html_language, languages or ("", ""))
    settings = Settings(source_language=source, target_language=target, imported=True)
    plan = Plan(KIND, tasks, [[n for n, _ in own] for own in by_rater.values()], study, settings)

    def fill(connection: sa.Connection, campaign: Campaign) -> None:
        ids = list(read_tasks(connection, task_table.c.campaign_id == campaign.id))
        for judge in read_judges(connection, campaign).values():
            own = enumerate(by_rater[judge.name])
            record(connection, judge.id, [Entry(ids[n], a, at) for at, (n, a) in own], "import")

    with open_store(db, create=True) as store:
        made = create_campaign(store, plan, list(by_rater), name or Path(files[0]).stem, fill)
    return ImportedStudy(made.name, scale, len(ratings), len(systems), len(segments), len(by_rater))


def _read(paths: Sequence[PathLike], languages: tuple[str, str] | None) -> list[Rating]:
    ratings: list[Rating] = []
    for path in paths:
        if not (own := read_finished_study(path, languages)):
            raise InputError(path, "is not Google's MQM layout, an Appraise export or Pearmut's.")
        earlier = rated_segments(ratings)
        for rating in own:
            other = earlier.get(rating.segment, rating)
            if (other.source, other.document) != (rating.source, rating.document):
                raise rating.error(
                    f"this is another text than segment {rating.segment} of "
                    f"{display_name(other.path)}. Import the files one at a time."
                )
        ratings += own
    if not ratings:
        raise TransectError("name a file to import.")
    return latest(ratings)


def _scale(ratings: Sequence[Rating], asked: str | None) -> str:
    marks = [mark for rating in ratings for mark in rating.marks]
    if asked not in (None, MQM.name):
        raise TransectError('a study brings its own scale. Only `scale="mqm"` can be asked for.')
    if asked and not (marks and all(mark.category for mark in marks)):
        raise InputError(ratings[0].path, "has no errors with categories, which MQM needs.")
    if asked or any(rating.score is None for rating in ratings):
        return MQM.name
    return RATING_WITH_SPANS.name if marks else RATING.name


def _answer(rating: Rating, scale: str) -> Answer:
    spans = []
    for mark in rating.marks:
        spans.append(span := Span(start=mark.start, end=mark.end, severity=mark.severity))
        if mark.category:
            span["category"] = mark.category
        if mark.in_source:
            span["side"] = "source"
    if scale == MQM.name:
        return Answer(rating_penalty(rating), {"spans": spans})
    penalty = sum(PENALTIES.get(mark.severity, 0) for mark in rating.marks)
    return Answer(rating.score, {"spans": spans, "penalty": penalty} if spans else None)


@applies_file_options
def export_mqm(
    path: PathLike,
    db: PathLike = DEFAULT_DATABASE,
    campaign: str | None = None,
    *,
    overwrite: bool = False,
) -> int:
    """Write the MQM annotations that count in Google's layout, and return how many there are."""
    with open_store(db) as store:
        found = find_campaign(store, campaign)
        if found.scale != MQM.name:
            raise TransectError(f"{found.name} is on the scale {found.scale}, not mqm.")
        ratings = list(_stored_ratings(store, tally(store, found), path))
    write_google_mqm(path, ratings)
    return len(ratings)


def _stored_ratings(store: Store, counts: Tally, path: PathLike) -> Iterator[Rating]:
    study, tasks = stored_study(store, counts.campaign, KIND, VERSION), planned_tasks(store, counts)
    with store.reading() as connection:
        people = read_judges(connection)
    own = {judge.id for judge in counts.judges}
    documents = study["documents"] or [""] * len(study["cells"])
    for row, (label, document) in enumerate(zip(study["segments"], documents, strict=True)):
        if counts.campaign.settings.imported:  # the number that it had in its own file
            label = tasks[study["cells"][row][0]].item
        number = int(label) if label.isdecimal() else row + 1
        for system, cell in zip(study["systems"], study["cells"][row], strict=True):
            for answer in counts.details[cell]:
                # Another campaign may have another judge of the same name.
                rater = people[answer.judge].name + (
                    "" if answer.judge in own else f"-{answer.judge}"
                )
                marks = [
                    Mark(s["severity"], s["category"], s["start"], s["end"], "side" in s)
                    for s in answer.detail["spans"]
                ]
                texts = document, tasks[cell].source, tasks[cell].output
                yield Rating(path, None, system, number, rater, None, marks, *texts)
