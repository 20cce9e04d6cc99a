"""What a judge can see and do through their link: start, answer, undo and withdraw.

Every page carries the judge's turn, which rises with each answer and undo. An action applies
only on its own turn, so a repeated or late request can never count twice.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging.campaigns import Settings, UnknownLinkError, select_campaigns
from transect.judging.dealing import Dealer
from transect.judging.language_background import read_background
from transect.judging.pages import (
    ASSIGNMENT,
    PageTask,
    assignment_at,
    next_task,
    read_page,
    stored_answer,
    with_earlier_answers,
)
from transect.judging.recording import answer_row
from transect.judging.scales import SCALES, Scale, read_answer
from transect.judging.schema import answers, assignments, campaigns, judges, places, standing, tasks
from transect.judging.store import StoredRow
from transect.judging.tokens import token_hash
from transect.judging.tutorial import passes

Stage = Literal["welcome", "practice", "task", "finished", "withdrawn"]


@dataclass(frozen=True, slots=True)
class View:
    """Everything that a judge's page is drawn from."""

    stage: Stage
    settings: Settings
    scale: Scale
    turn: int
    answered: int
    total: int
    page: Sequence[PageTask] = ()
    stale: bool = False
    """The action came from an outdated page, and was not applied."""
    practised: int = 0
    """How many practice tasks the judge has passed."""
    missed: bool = False
    """They have just given a wrong answer to the next one."""


class TaskFields(NamedTuple):
    """The part of a submitted form that answers one task."""

    fields: Mapping[str, str]
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Submission:
    """A page's answers. A tab that has had no reply may send a later attempt in their place."""

    turn: int
    tasks: Sequence[TaskFields]
    """Empty where the judge takes back the earlier attempt and gives nothing in its place."""
    tab: str = ""
    attempt: int = 0


class _Applied(NamedTuple):
    """The latest submission that was stored, as kept in `judges.last_submission`."""

    tab: str
    turn: int
    attempt: int
    position: int
    next_turn: int


_at_position = sa.and_(
    assignments.c.place_id == judges.c.place_id, assignments.c.position == judges.c.position
)
_LOCK = sa.select(judges.c.id).where(judges.c.token_hash == sa.bindparam("hash")).with_for_update()
_JUDGE = (
    sa.select(*judges.c["id", "campaign_id", "place_id", "turn", "position", "answered"])
    .add_columns(*judges.c["started_at", "released_at", "last_submission"])
    .add_columns(*judges.c["tutorial_passed", "tutorial_misses"])
    .add_columns(places.c.size, *ASSIGNMENT)
    .select_from(
        judges.join(places)
        .outerjoin(assignments, _at_position)
        .outerjoin(tasks, tasks.c.id == assignments.c.task_id)
    )
    .where(judges.c.token_hash == sa.bindparam("hash"))
)
_INSERT_ANSWER = sa.insert(answers)
_UPDATE_JUDGE = sa.update(judges).where(judges.c.id == sa.bindparam("judge"))
_UNDO = sa.update(answers).where(answers.c.judge_id == sa.bindparam("judge"), standing)
_UNDO_TASKS = _UNDO.where(answers.c.task_id.in_(sa.bindparam("tasks", expanding=True)))


class JudgeActions:
    """Each method runs in the caller's transaction, and raises only before it has written."""

    def __init__(self) -> None:
        self._campaigns: dict[int, tuple[Settings, Scale]] = {}
        self._dealers: dict[int, Dealer] = {}

    def view(self, connection: sa.Connection, token: str) -> View:
        judge = _judge(connection, token)
        assignment = None if judge.task_id is None else judge
        return self._view(connection, judge, judge.turn, judge.answered, assignment)

    def start(self, connection: sa.Connection, token: str, fields: Mapping[str, str]) -> View:
        judge = _judge(connection, token)
        if not judge.started_at and not judge.released_at:
            settings, _ = self._campaign(connection, judge.campaign_id)
            profile = read_background(fields) if settings.source_sample else None
            if settings.consent and "consent" not in fields:
                raise TransectError("Judging can start only with your consent.")
            _update(connection, judge, started_at=time.time(), profile=profile)
        return self.resume(connection, token)

    def resume(self, connection: sa.Connection, token: str) -> View:
        """A judge who has run out may be needed again: after a sheet, or another's withdrawal."""
        view = self.view(connection, token)
        if view.stage != "finished" or not view.settings.share:
            return view
        self._deal_more(connection, _judge(connection, token), token)
        return self.view(connection, token)

    def practise(
        self, connection: sa.Connection, token: str, step: int, fields: Mapping[str, str]
    ) -> View:
        """Check an answer to a practice task. Only the counts of passes and misses are kept."""
        judge = _judge(connection, token)
        settings, scale = self._campaign(connection, judge.campaign_id)
        if step != judge.tutorial_passed or _stage(judge, settings, judge.task_id) != "practice":
            return self.view(connection, token)
        known = settings.tutorial[step]
        if passes(known, scale.read(fields, known["shown"])):
            _update(connection, judge, tutorial_passed=step + 1)
            return self.view(connection, token)
        _update(connection, judge, tutorial_misses=judge.tutorial_misses + 1)
        return replace(self.view(connection, token), missed=True)

    def answer(self, connection: sa.Connection, token: str, submission: Submission) -> View:
        """Store a page's answers, in place of any that the same tab sent for it before."""
        judge = _judge(connection, token)
        settings, scale = self._campaign(connection, judge.campaign_id)
        applied = _earlier_attempt(judge, submission)
        if applied and applied.attempt < submission.attempt:
            assignment = assignment_at(connection, judge.place_id, applied.position)
        elif submission.turn == judge.turn and _stage(judge, settings, judge.task_id) == "task":
            assignment = judge
        else:
            repeated = applied or _is_repeated(connection, judge.id, scale, submission)
            return replace(self.view(connection, token), stale=not repeated)

        page = read_page(connection, judge.place_id, assignment)
        rows = _answer_rows(judge, scale, page, submission.tasks) if submission.tasks else []
        answered = judge.answered + len(rows)
        if applied or (len(rows) > 1 and judge.answered):  # a sheet may have answered a part
            answered -= _undo(connection, judge.id, page)
        following: StoredRow | None = assignment
        if rows:
            connection.execute(_INSERT_ANSWER, rows)
            following = next_task(connection, judge, page[-1].position + 1, judge.size)
            if settings.share and not following:
                judge = self._deal_more(connection, judge, token)
                following = next_task(connection, judge, page[-1].position + 1, judge.size)
        turn = judge.turn + max(1, len(rows))
        sent = submission.tab, submission.turn, submission.attempt
        _update(
            connection,
            judge,
            turn=turn,
            position=following.position if following else judge.size,
            answered=answered,
            last_submission=_Applied(*sent, assignment.position, turn) if submission.tab else None,
        )
        return self._view(connection, judge, turn, answered, following)

    def undo(self, connection: sa.Connection, token: str, turn: int) -> View:
        """Take back the latest page's answers. They stay on record, but no longer count."""
        judge = _judge(connection, token)
        latest = sa.select(answers.c.position).where(answers.c.judge_id == judge.id, standing)
        last = connection.scalar(latest.order_by(answers.c.turn.desc()).limit(1))
        if turn != judge.turn or judge.released_at or last is None:
            return self.view(connection, token)
        assignment = assignment_at(connection, judge.place_id, last)
        page = read_page(connection, judge.place_id, assignment)
        answered = judge.answered - _undo(connection, judge.id, page)
        position = min(judge.position, page[0].position)
        _update(connection, judge, turn=turn + 1, position=position, answered=answered)
        return self.view(connection, token)

    def withdraw(self, connection: sa.Connection, token: str) -> View:
        """Erase everything that the judge has given, and free their place."""
        judge, now = _judge(connection, token), time.time()
        connection.execute(sa.delete(answers).where(answers.c.judge_id == judge.id))
        erased = {"answered": 0, "profile": None, "last_submission": None}
        _update(connection, judge, **erased, withdrawn_at=now, released_at=now)
        return self.view(connection, token)

    def _deal_more(self, connection: sa.Connection, judge: StoredRow, token: str) -> StoredRow:
        """Give a judge who has run out what is now most worth asking, and read them again."""
        self._dealer(connection, judge.campaign_id).top_up(connection, [judge.place_id])
        return _judge(connection, token)

    def _dealer(self, connection: sa.Connection, campaign_id: int) -> Dealer:
        if campaign_id not in self._dealers:
            self._dealers[campaign_id] = Dealer(connection, campaign_id)
        return self._dealers[campaign_id]

    def _view(
        self,
        connection: sa.Connection,
        judge: StoredRow,
        turn: int,
        answered: int,
        assignment: StoredRow | None,
    ) -> View:
        settings, scale = self._campaign(connection, judge.campaign_id)
        stage = _stage(judge, settings, assignment.task_id if assignment else None)
        page: Sequence[PageTask] = ()
        if stage == "task" and assignment:
            page = read_page(connection, judge.place_id, assignment)
            if turn != answered or len(page) > 1:  # otherwise nothing can have been answered before
                page = with_earlier_answers(connection, judge.id, page)
        if stage == "practice":
            step = judge.tutorial_passed
            page = [PageTask(0, -1 - step, settings.tutorial[step]["shown"])]
        total = judge.size if stage == "finished" else max(judge.size, settings.share)
        if stage == "task" and judge.size > settings.share > 0:  # or the end would keep moving away
            total += self._dealer(connection, judge.campaign_id).most_to_come(connection)
        return View(
            stage, settings, scale, turn, answered, total, page, False, judge.tutorial_passed
        )

    def _campaign(self, connection: sa.Connection, campaign_id: int) -> tuple[Settings, Scale]:
        if campaign_id not in self._campaigns:  # safe to keep, since neither ever changes
            (campaign,) = select_campaigns(connection, campaigns.c.id == campaign_id)
            self._campaigns[campaign_id] = campaign.settings, SCALES[campaign.scale]
        return self._campaigns[campaign_id]


def _judge(connection: sa.Connection, token: str) -> StoredRow:
    parameters = {"hash": token_hash(token)}
    if connection.dialect.name != "sqlite":
        # Its own statement, so that the join below sees what another writer has just committed.
        connection.execute(_LOCK, parameters)
    judge = connection.execute(_JUDGE, parameters).first()
    if judge is None:
        raise UnknownLinkError
    return judge


def _stage(judge: StoredRow, settings: Settings, task_id: int | None) -> Stage:
    if judge.released_at:
        return "withdrawn"
    if not judge.started_at:
        return "welcome"
    if judge.tutorial_passed < len(settings.tutorial):
        return "practice"
    return "finished" if task_id is None else "task"


def _update(connection: sa.Connection, judge: StoredRow, **values: Any) -> None:
    connection.execute(_UPDATE_JUDGE, {"judge": judge.id, "active_at": time.time(), **values})


def _undo(connection: sa.Connection, judge_id: int, page: Sequence[PageTask]) -> int:
    """Take back the judge's answers to these tasks, and count them."""
    chosen = {"judge": judge_id, "tasks": [task.id for task in page], "undone_at": time.time()}
    return connection.execute(_UNDO_TASKS, chosen).rowcount


def _answer_rows(
    judge: StoredRow, scale: Scale, page: Sequence[PageTask], given: Sequence[TaskFields]
) -> list[dict[str, Any]]:
    if len(given) != len(page):
        raise TransectError(f"this page has {len(page)} tasks, but {len(given)} were answered.")
    return [
        answer_row(
            *(judge.id, turn, read_answer(scale, fields, task.shown)),
            task_id=task.id,
            position=task.position,
            via="page",
            seconds=seconds,
        )
        for turn, (task, (fields, seconds)) in enumerate(zip(page, given, strict=True), judge.turn)
    ]


def _earlier_attempt(judge: StoredRow, submission: Submission) -> _Applied | None:
    """Find this tab's stored submission for the same page, if nothing has happened since."""
    if not judge.last_submission:
        return None
    last = _Applied(*judge.last_submission)
    same = (last.tab, last.turn, last.next_turn) == (submission.tab, submission.turn, judge.turn)
    return last if same else None


def _is_repeated(
    connection: sa.Connection, judge_id: int, scale: Scale, submission: Submission
) -> bool:
    turns = answers.c.turn.between(submission.turn, submission.turn + len(submission.tasks) - 1)
    stored = connection.execute(
        sa.select(*answers.c["value", "detail", "comment"], tasks.c.shown)
        .join_from(answers, tasks)
        .where(answers.c.judge_id == judge_id, turns, standing)
        .order_by(answers.c.turn)
    ).all()
    try:
        return 0 < len(stored) == len(submission.tasks) and all(
            read_answer(scale, given.fields, row.shown) == stored_answer(row)
            for row, given in zip(stored, submission.tasks, strict=True)
        )
    except TransectError:
        return False
