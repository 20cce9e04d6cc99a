"""The owner's decisions that are not about one task, such as words accepted as synonyms."""

import hashlib
import json
import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from transect.judging.campaigns import Campaign, lock_campaign
from transect.judging.schema import rulings
from transect.judging.store import Store


def save_ruling(store: Store, campaign: Campaign, subject: Sequence[str], ruling: Any) -> None:
    """Replace any earlier ruling on the subject. None takes that one back."""
    key = hashlib.blake2b(json.dumps(list(subject)).encode(), digest_size=16).digest()
    with store.writing() as connection:
        lock_campaign(connection, campaign)
        connection.execute(sa.delete(rulings).filter_by(campaign_id=campaign.id, key=key))
        if ruling is not None:
            row = {"key": key, "ruling": [list(subject), ruling], "made_at": time.time()}
            connection.execute(sa.insert(rulings).values(campaign_id=campaign.id, **row))


def read_rulings(store: Store, campaign: Campaign) -> list[tuple[list[str], Any]]:
    """List each subject with its ruling."""
    own = sa.select(rulings.c.ruling).where(rulings.c.campaign_id == campaign.id)
    with store.reading() as connection:
        return [(subject, ruling) for subject, ruling in connection.scalars(own)]
