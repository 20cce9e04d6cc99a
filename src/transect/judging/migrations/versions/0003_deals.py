"""Deals, for campaigns that find the best system."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "deals",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("place_id", sa.Integer, sa.ForeignKey("places.id"), nullable=False),
        sa.Column("unit", sa.Integer, nullable=False),
        sa.Column("systems", sa.JSON, nullable=False),
        sa.Column("cost", sa.Integer, nullable=False),
    )
