"""The store's tables. Every change here needs a migration, and a new `REVISION`."""

import sqlalchemy as sa

REVISION = "0003"
VERSION_TABLE = "transect_version"

metadata = sa.MetaData()

# Times are seconds since 1970. Users' text is inside JSON, which holds any character anywhere.
_Json = sa.JSON(none_as_null=True)

campaigns = sa.Table(
    "campaigns",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),  # the method that reads `study`
    sa.Column("scale", sa.Text, nullable=False),
    sa.Column("settings", _Json, nullable=False),
    sa.Column("owner_token_hash", sa.LargeBinary, nullable=False, unique=True),
    sa.Column("enrolment_token_hash", sa.LargeBinary, unique=True),
    sa.Column("created_at", sa.Double, nullable=False),
)

# Open links that admit nobody new, but still lead back those who came through them.
closed_links = sa.Table(
    "closed_links",
    metadata,
    sa.Column("token_hash", sa.LargeBinary, primary_key=True),
    sa.Column("campaign_id", sa.ForeignKey("campaigns.id"), nullable=False),
)

# Apart from `campaigns`, because it is large and seldom read.
studies = sa.Table(
    "studies",
    metadata,
    sa.Column("campaign_id", sa.ForeignKey("campaigns.id"), primary_key=True),
    sa.Column("study", _Json, nullable=False),
)

tasks = sa.Table(
    "tasks",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("campaign_id", sa.ForeignKey("campaigns.id"), nullable=False),
    sa.Column("key", sa.LargeBinary, nullable=False),
    sa.Column("scale", sa.Text, nullable=False),
    sa.Column("asked", sa.Boolean, nullable=False),  # false where no place holds it
    sa.Column("expected_low", sa.Double),  # set for attention checks
    sa.Column("expected_high", sa.Double),
    sa.Column("shown", _Json, nullable=False),
    sa.Column("hidden", _Json, nullable=False),
    sa.Index("tasks_by_campaign", "campaign_id", "expected_low"),
    sa.Index("tasks_by_key", "key"),
)

# A place is a list of tasks. It outlives its judge, so that it can be given out again.
places = sa.Table(
    "places",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("campaign_id", sa.ForeignKey("campaigns.id"), nullable=False),
    sa.Column("size", sa.Integer, nullable=False),  # its assignments
    sa.Column("checks", sa.Integer, nullable=False, server_default="0"),  # even if not yet dealt
)

assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("place_id", sa.ForeignKey("places.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("task_id", sa.ForeignKey("tasks.id"), nullable=False),
    sa.Column("page_start", sa.Integer),  # both are null where the task is alone on its page
    sa.Column("page_size", sa.Integer),
    sqlite_with_rowid=False,
)

# What a campaign that finds the best has asked of each place, in order. See `race.Deal`.
deals = sa.Table(
    "deals",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("place_id", sa.ForeignKey("places.id"), nullable=False),
    sa.Column("unit", sa.Integer, nullable=False),
    sa.Column("systems", _Json, nullable=False),
    sa.Column("cost", sa.Integer, nullable=False),
)

judges = sa.Table(
    "judges",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("campaign_id", sa.ForeignKey("campaigns.id"), nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("role", sa.Text, nullable=False),  # judge, owner or model
    sa.Column("place_id", sa.ForeignKey("places.id")),
    sa.Column("token_hash", sa.LargeBinary, unique=True),
    sa.Column("first_token_hash", sa.LargeBinary),  # by which the open link knows a browser
    sa.Column("sheet_code", sa.Text, unique=True),
    sa.Column("profile", _Json),  # what the judge says of themselves
    sa.Column("counted", sa.Boolean),  # the owner's word, which overrides the attention checks
    sa.Column("turn", sa.Integer, nullable=False, default=0),  # answers and undos so far
    sa.Column("position", sa.Integer, nullable=False, default=0),  # the first not answered
    sa.Column("answered", sa.Integer, nullable=False, default=0),
    sa.Column("last_submission", _Json),  # so that a correction can take its place
    sa.Column("tutorial_passed", sa.Integer, nullable=False, server_default="0"),  # in steps
    sa.Column("tutorial_misses", sa.Integer, nullable=False, server_default="0"),
    sa.Column("started_at", sa.Double),  # also the time of consent, where that is asked
    sa.Column("active_at", sa.Double),
    sa.Column("released_at", sa.Double),  # when the place was given up
    sa.Column("withdrawn_at", sa.Double),
    sa.UniqueConstraint("campaign_id", "role", "name"),
)

answers = sa.Table(
    "answers",
    metadata,
    sa.Column("judge_id", sa.ForeignKey("judges.id"), primary_key=True),
    sa.Column("turn", sa.Integer, primary_key=True),
    sa.Column("task_id", sa.ForeignKey("tasks.id"), nullable=False),
    sa.Column("position", sa.Integer),
    sa.Column("value", sa.Double),
    sa.Column("detail", _Json),
    sa.Column("comment", _Json),
    sa.Column("via", sa.Text, nullable=False),  # page, sheet or model
    sa.Column("seconds", sa.Double),
    sa.Column("answered_at", sa.Double, nullable=False),
    sa.Column("undone_at", sa.Double),
    sa.Index(
        "one_standing_answer",
        "task_id",
        "judge_id",
        unique=True,
        sqlite_where=sa.text("undone_at IS NULL"),
        postgresql_where=sa.text("undone_at IS NULL"),
    ),
    sa.Index(
        "undone_answers",
        *("task_id", "judge_id", "undone_at"),
        sqlite_where=sa.text("undone_at IS NOT NULL"),
        postgresql_where=sa.text("undone_at IS NOT NULL"),
    ),
    sqlite_with_rowid=False,
)

standing = answers.c.undone_at.is_(None)

# The owner's decisions that are not about one task, such as words accepted as synonyms.
rulings = sa.Table(
    "rulings",
    metadata,
    sa.Column("campaign_id", sa.ForeignKey("campaigns.id"), primary_key=True),
    sa.Column("key", sa.LargeBinary, primary_key=True),
    sa.Column("ruling", _Json, nullable=False),
    sa.Column("made_at", sa.Double, nullable=False),
)
