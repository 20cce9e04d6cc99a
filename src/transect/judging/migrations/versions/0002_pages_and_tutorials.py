"""Pages of several tasks, tutorials, corrections and closed open links."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _counter(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")


def upgrade() -> None:
    op.add_column("places", _counter("checks"))
    for name in "page_start", "page_size":
        op.add_column("assignments", sa.Column(name, sa.Integer))
    for name in "tutorial_passed", "tutorial_misses":
        op.add_column("judges", _counter(name))
    op.add_column("judges", sa.Column("last_submission", sa.JSON))
    op.add_column("judges", sa.Column("first_token_hash", sa.LargeBinary))
    op.create_table(
        "closed_links",
        sa.Column("token_hash", sa.LargeBinary, primary_key=True),
        sa.Column("campaign_id", sa.Integer, sa.ForeignKey("campaigns.id"), nullable=False),
    )
    undone = sa.text("undone_at IS NOT NULL")
    op.create_index(
        "undone_answers",
        "answers",
        ["task_id", "judge_id", "undone_at"],
        sqlite_where=undone,
        postgresql_where=undone,
    )
    op.execute("UPDATE judges SET first_token_hash = token_hash")
    op.execute(
        "UPDATE places SET checks = (SELECT count(*) FROM assignments"
        " JOIN tasks ON tasks.id = assignments.task_id"
        " WHERE assignments.place_id = places.id AND tasks.expected_low IS NOT NULL)"
    )
