"""The spreadsheet round trip, for judges who work offline."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from transect.corpus.output import require_replaceable, write_text
from transect.corpus.tables import Row, read_table, write_table
from transect.corpus.text import PathLike, normalise
from transect.errors import InputError, TransectError
from transect.judging.campaigns import JUDGE, Campaign, select_campaigns
from transect.judging.dealing import deal_round
from transect.judging.gaps import GAPS, gap_cells, gap_headings, numbered_sentence
from transect.judging.interface import interface_words
from transect.judging.language_background import SHEET_QUESTION, sheet_background
from transect.judging.pages import stored_answer
from transect.judging.recording import Entry, record
from transect.judging.scales import SCALES, read_answer
from transect.judging.schema import answers, assignments, campaigns, judges, standing, tasks
from transect.judging.store import Store, StoredRow
from transect.judging.tasks import Answer, Shown, bracketed_source
from transect.judging.tutorial import passes

_TASK_CODE = re.compile(r"(s[0-9a-f]{10})-([1-9][0-9]{0,8})(-practice)?")
_FIELDS = {"answer", "errors", "comment"}


@dataclass(frozen=True)
class Sheet:
    judge: str
    path: Path
    tasks: int


@dataclass(frozen=True)
class Imported:
    added: int
    replaced: int
    unchanged: int
    blank: int


def export_sheets(
    store: Store, campaign: Campaign, folder: PathLike, suffix: str, names: Sequence[str] = ()
) -> list[Sheet]:
    """Write each judge's unanswered tasks to a file of their own, beside the instructions."""
    if campaign.settings.share:
        deal_round(store, campaign, names)
    with store.reading() as connection:
        seated = judges.c.place_id.is_not(None), judges.c.released_at.is_(None)
        query = sa.select(judges).where(judges.c.campaign_id == campaign.id, *seated)
        found = {judge.name: judge for judge in connection.execute(query.order_by(judges.c.id))}
        if not found:
            raise TransectError(
                f"{campaign.name} has no judge yet. Seat one with `transect judge link NAME`."
            )
        if unknown := set(names) - found.keys():
            raise TransectError(f"{campaign.name} has no judge named {min(unknown)!r}.")
        chosen = [found[name] for name in dict.fromkeys(names or found)]
        paths = _file_names(folder, [judge.name for judge in chosen], suffix)
        require_replaceable([*paths, Path(folder, "instructions.txt")])
        sheets = [
            Sheet(judge.name, path, _write_sheet(connection, campaign, judge, path))
            for judge, path in zip(chosen, paths, strict=True)
        ]
    write_text(Path(folder, "instructions.txt"), _instructions(campaign))
    return [sheet for sheet in sheets if sheet.tasks]


def _file_names(folder: PathLike, names: Iterable[str], suffix: str) -> list[Path]:
    paths: dict[str, Path] = {}
    for name in names:
        stem = re.sub(r"[^\w-]+", "_", name)[:60]
        while stem.casefold() in paths:
            stem += "_"
        paths[stem.casefold()] = path = Path(folder, stem + suffix)
        if path.exists():
            raise InputError(path, "exists already, and may hold answers. Choose another folder.")
    return list(paths.values())


def unanswered_tasks(store: Store, campaign: Campaign, name: str) -> list[tuple[str, Shown]]:
    """List the rows of a judge's sheet, each with its code."""
    named = sa.select(judges).filter_by(campaign_id=campaign.id, role=JUDGE, name=name)
    with store.reading() as connection:
        judge = connection.execute(named).one()
        return [(_code(judge, task), task.shown) for task in _unanswered(connection, judge)]


def _unanswered(connection: sa.Connection, judge: StoredRow) -> Sequence[StoredRow]:
    done = answers.c.task_id == tasks.c.id, answers.c.judge_id == judge.id, standing
    return connection.execute(_assigned(judge).where(~sa.exists().where(*done))).all()


def _code(judge: StoredRow, task: StoredRow) -> str:
    return f"{judge.sheet_code}-{task.position + 1}"


def _write_sheet(
    connection: sa.Connection, campaign: Campaign, judge: StoredRow, path: Path
) -> int:
    unanswered = _unanswered(connection, judge)
    rows = [
        {
            "task": f"{judge.sheet_code}-{step}-practice",
            "page": "",
            **_cells(campaign.scale, known["shown"]),
        }
        for step, known in enumerate(campaign.settings.tutorial, start=1)
        if step > judge.tutorial_passed
    ]
    for task in unanswered:
        page = "" if task.page_start is None else str(task.page_start + 1)
        rows.append({"task": _code(judge, task), "page": page, **_cells(task.scale, task.shown)})
    if unanswered:
        texts = [name for name in rows[0] if name == "translation" or any(r[name] for r in rows)]
        allowed = SCALES[campaign.scale].allowed(unanswered[0].shown)
        hints = {"allowed": "; ".join(f"{name}: {what}" for name, what in allowed.items())}
        fields = (
            gap_headings(t.shown for t in unanswered) if campaign.scale == GAPS.name else allowed
        )
        background = [SHEET_QUESTION] if campaign.settings.source_sample else []
        headings = [*texts, *fields, *background, "comment", "allowed"]
        write_table(path, headings, ([(row | hints).get(h) for h in headings] for row in rows))
    return len(unanswered)


def _cells(scale: str, shown: Shown) -> dict[str, str]:
    if scale == GAPS.name:
        return gap_cells(shown)
    return {
        "context": shown["context"],
        "source": bracketed_source(shown),
        "reference": shown["reference"],
        "translation": shown["output"],
        "question": shown["question"] or SCALES[scale].question,
    }


def _instructions(campaign: Campaign) -> str:
    settings, words = campaign.settings, interface_words(campaign.settings.interface)
    filling = (
        "Fill in the `answer` column, and a comment if you like. Leave the given text as it is."
    )
    practice = (
        "The rows whose task ends in -practice have known answers. "
        "They must be right for the sheet to be accepted."
    )
    paragraphs = [
        settings.consent,
        settings.consent and "Returning the sheet gives your consent.",
        settings.instructions,
        "" if campaign.scale == GAPS.name else filling,
        SCALES[campaign.scale].sheet_guidance,
        practice if settings.tutorial else "",
        *SCALES[campaign.scale].guidance,
    ]
    return "\n\n".join(words.get(text, text) for text in paragraphs if text) + "\n"


def _assigned(judge: StoredRow) -> sa.Select[Any]:
    columns = sa.select(*assignments.c["position", "page_start"], *tasks.c["id", "scale", "shown"])
    own = assignments.c.place_id == judge.place_id
    return columns.join_from(assignments, tasks).where(own).order_by(assignments.c.position)


def import_sheets(store: Store, paths: Sequence[PathLike], replace: bool = False) -> Imported:
    """Take in all the answers or none. A row that was imported before changes nothing.

    A row that contradicts a stored answer is an error, unless it is to `replace` it.
    """
    by_judge: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    backgrounds: dict[str, dict[str, str]] = {}
    practice: dict[str, dict[int, Row]] = defaultdict(dict)
    blank = 0
    for path in paths:
        aliases = {"answer_1": "answer"}
        table = read_table(path, ("task", "answer"), aliases=aliases, exported=True)
        fields = _FIELDS.union(name for name in table.headings if name.startswith("answer_"))
        background = sheet_background(table.rows)
        for row in table.rows:
            if not any(row[name].strip() for name in fields):
                blank += 1
            elif (code := _TASK_CODE.fullmatch(row["task"].strip().lower())) and code[3]:
                practice[code[1]][int(code[2]) - 1] = row
            elif code:
                by_judge[code[1]].append((int(code[2]) - 1, row))
                if background:
                    backgrounds[code[1]] = background
            else:
                raise row.error(
                    f"{row['task']!r} is not the code of a task. Leave codes as they are."
                )

    added = replaced = 0
    with store.writing() as connection:
        for sheet_code, rows in sorted(by_judge.items()):
            owner = sa.select(judges).where(judges.c.sheet_code == sheet_code).with_for_update()
            judge = connection.execute(owner).first()
            if judge is None:
                raise rows[0][1].error(f"this task belongs to no campaign in {store.name}.")
            if judge.released_at:
                raise rows[0][1].error(
                    f"{judge.name} has withdrawn, so this answer cannot be used."
                )
            _pass_tutorial(connection, judge, practice[sheet_code], rows[0][1])
            if profile := backgrounds.get(sheet_code):
                connection.execute(sa.update(judges).filter_by(id=judge.id).values(profile=profile))
            changes = list(_changes(connection, judge, rows, replace))
            record(connection, judge.id, [entry for entry, _ in changes], via="sheet")
            replaced += sum(replaces for _, replaces in changes)
            added += sum(not replaces for _, replaces in changes)
    return Imported(added, replaced, sum(map(len, by_judge.values())) - added - replaced, blank)


def _pass_tutorial(
    connection: sa.Connection, judge: StoredRow, answered: Mapping[int, Row], first_row: Row
) -> None:
    """Raise unless the judge has passed every practice task, on the page or in these rows."""
    (campaign,) = select_campaigns(connection, campaigns.c.id == judge.campaign_id)
    tutorial, scale = campaign.settings.tutorial, SCALES[campaign.scale]
    for step in range(judge.tutorial_passed, len(tutorial)):
        if (row := answered.get(step)) is None:
            raise first_row.error(
                f"{judge.name} must pass the tutorial first, but has not answered the row "
                f"{judge.sheet_code}-{step + 1}-practice."
            )
        known = tutorial[step]
        try:
            is_right = passes(known, scale.read(row.cells, known["shown"]))
        except TransectError as error:
            raise row.error(str(error)) from None
        if not is_right:
            raise row.error(
                f"{judge.name} has not passed the tutorial: the expected answer here is "
                f"{known['expected']!r}. {known['explanation']}".strip()
            )
    passed = sa.update(judges).filter_by(id=judge.id).values(tutorial_passed=len(tutorial))
    connection.execute(passed)


def _changes(
    connection: sa.Connection, judge: StoredRow, rows: list[tuple[int, Row]], replace: bool
) -> Iterator[tuple[Entry, bool]]:
    """List each new answer, with whether it replaces an earlier one."""
    current: dict[int, Answer] = {}
    imported: dict[int, list[Answer]] = defaultdict(list)
    for stored in connection.execute(sa.select(answers).where(answers.c.judge_id == judge.id)):
        if stored.undone_at is None:
            current[stored.task_id] = stored_answer(stored)
        if stored.via == "sheet":
            imported[stored.task_id].append(stored_answer(stored))

    for row, entry in _entries(connection, judge, rows):
        earlier = current.get(entry.task_id)
        if entry.answer == earlier or (not replace and entry.answer in imported[entry.task_id]):
            continue
        if earlier and not replace:
            raise row.error(
                f"{judge.name} has already given another answer or comment for this task.\n"
                "Pass `replace=True` to let the sheet win. The earlier answer stays on record."
            )
        yield entry, earlier is not None


def _entries(
    connection: sa.Connection, judge: StoredRow, rows: list[tuple[int, Row]]
) -> Iterable[tuple[Row, Entry]]:
    assigned = connection.execute(_assigned(judge)).all()
    entries: dict[int, tuple[Row, Entry]] = {}
    for position, row in rows:
        if position >= len(assigned):
            raise row.error(f"{judge.name} has no task {row['task']}.")
        task = assigned[position]
        try:
            _require_same_text(row, "translation", task.shown["output"])
            if task.scale == GAPS.name:
                _require_same_text(row, "sentence", numbered_sentence(task.shown))
            entry = Entry(task.id, read_answer(SCALES[task.scale], row.cells, task.shown), position)
        except TransectError as error:
            raise row.error(str(error)) from None
        first_row, first = entries.setdefault(position, (row, entry))
        if first != entry:
            raise row.error(f"{first_row.path}:{first_row.line} answers this task differently.")
    return entries.values()


def _require_same_text(row: Row, column: str, output: str) -> None:
    """Catches a sheet in which only some columns were sorted.

    Only letters are compared, since spreadsheets rewrite spaces, quotes and numbers. A text with
    digits and no space may have come back as a number or a date, and is let through.
    """
    cell = row.cells.get(column, output)
    if cell.strip() == output or (re.search(r"\d", output) and " " not in output):
        return
    given, stored = ("".join(filter(str.isalpha, normalise(t))).casefold() for t in (cell, output))
    if given != stored:
        raise TransectError(
            f"task {row['task']} was about {output!r}, but this row has {cell!r}.\n"
            "Was the text edited, a column sorted alone, or the file saved without UTF-8?"
        )
