"""Every answer of a campaign, as a table to analyse or publish."""

import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime

from transect.corpus.tables import Cell, write_table, written_text
from transect.corpus.text import PathLike
from transect.judging.campaigns import JUDGE, Campaign
from transect.judging.records import Record, read_records
from transect.judging.scales import SCALES
from transect.judging.spans import describe_span, marked_text, text_of
from transect.judging.store import Store

_ANONYMOUS_HEADINGS = (
    *("item", "systems", "source", "translation", "question", "judge", "origin"),
    *("answer", "value", "detail", "errors", "seconds", "status"),
)
_IDENTIFYING_HEADINGS = ("comment", "via", "time")


def export_answers(store: Store, campaign: Campaign, path: PathLike, anonymous: bool) -> int:
    """Write one row for each answer, and return how many.

    An anonymous table has no names, comments or clock times, and its order is by pseudonym and
    item, so that it cannot be matched with a list of who had which link.
    """
    records = list(read_records(store, campaign))
    people = list({record.judge.id for record in records if record.judge.role == JUDGE})
    random.SystemRandom().shuffle(people)
    pseudonyms = {judge: f"person-{n}" for n, judge in enumerate(people, 1) if anonymous}
    if anonymous:
        records.sort(key=lambda r: (pseudonyms.get(r.judge.id, ""), r.task.item, r.task.output))

    def rows() -> Iterator[list[Cell]]:
        for record in records:
            task, judge, answer = record.task, record.judge, record.answer
            label = "" if answer.value is None else SCALES[task.scale].label(answer.value)
            row: list[Cell] = [
                *(task.item, "\n".join(task.systems), task.source, task.output, task.question),
                *(pseudonyms.get(judge.id, judge.name), judge.origin.value, label, answer.value),
                *_detail_cells(record, path),
                *(record.seconds, _status(record)),
            ]
            if not anonymous:
                when = datetime.fromtimestamp(record.answered_at, UTC)
                row += answer.comment, record.via, when.isoformat(timespec="seconds")
            yield row

    write_table(path, _ANONYMOUS_HEADINGS + (() if anonymous else _IDENTIFYING_HEADINGS), rows())
    return len(records)


def _detail_cells(record: Record, path: PathLike) -> tuple[str, str]:
    """Write the answer's JSON, and its marked errors in words.

    Offsets count in the cell as written, where a CSV file may put a `'` before the text.
    """
    detail, shown = dict(record.answer.detail or {}), record.task.shown()
    spans = detail.get("spans", ())
    if spans:
        detail["spans"] = []
    for span in spans:
        text = text_of(span, shown)
        shift = len(written_text(path, text)) - len(text)
        moved = {"start": span["start"] + shift, "end": span["end"] + shift}
        detail["spans"].append({**span, **moved, "text": marked_text(span, shown)})
    errors = " | ".join(describe_span(span, shown) for span in spans)
    return json.dumps(detail, ensure_ascii=False) if detail else "", errors


def _status(record: Record) -> str:
    if record.undone:
        return "undone"
    if record.task.expected and record.answer.value is not None:
        low, high = record.task.expected
        return "check passed" if low <= record.answer.value <= high else "check failed"
    if not record.judge.counted:
        return "set aside"
    return "ruling" if record.judge.role == "owner" else "counted"
