"""A store that the first release made opens whole. `released/make.py` says how it was made."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command, config
from starlette.testclient import TestClient

import transect
from tests.judging.helpers import SOURCES, SYSTEMS, Judge
from transect.judging import store as stores
from transect.judging.store import Store, open_store
from transect.web.app import create_app

RELEASED = Path(__file__).with_name("released")
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


def tables(connection, like=None):
    """Every row of the released tables, in the released columns."""
    if like is None:
        like = sa.MetaData()
        like.reflect(connection)
    own = [table for table in like.sorted_tables if table.name != "transect_version"]
    return like, {t: connection.execute(t.select().order_by(*t.primary_key)).all() for t in own}


@pytest.fixture
def released(database, tmp_path):
    """The database at schema 0001, with the definition and rows of its tables."""
    is_postgres = "://" in database
    path = tmp_path / "source.db" if is_postgres else database
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((RELEASED / "store.sql").read_text())
    with Store(sa.make_url(f"sqlite:///{path}")) as store, store.reading() as connection:
        definition, rows = tables(connection)
    if is_postgres:
        url = sa.make_url(database).set(drivername="postgresql+psycopg")
        with Store(url) as store, store.writing() as connection:
            settings = config.Config(attributes={"connection": connection})
            folder = Path(stores.__file__).with_name("migrations")
            settings.set_main_option("script_location", str(folder))
            command.upgrade(settings, "0001")
            definition, empty = tables(connection)
            for table, own in zip(empty, rows.values(), strict=True):
                for row in own:
                    given = {
                        name: value for name, value in row._mapping.items() if value is not None
                    }
                    connection.execute(table.insert().values(given))
                if "id" in table.c:
                    connection.execute(sa.select(sa.func.setval(f"{table.name}_id_seq", len(own))))
            _, rows = tables(connection, definition)
    return database, definition, rows


def test_a_released_store_keeps_every_row_result_and_link(released):
    db, definition, before = released
    with open_store(db) as store, store.reading() as connection:
        assert tables(connection, definition)[1] == before
    assert all(before.values())

    found = {name: transect.campaign_status(db, name).to_data() for name in EXPECTED["judges"]}
    for name, judges in EXPECTED["judges"].items():
        for old, new in zip(judges, found[name]["judges"], strict=True):
            old = old | {"median_seconds": 2.5} if name == "gaps" else old  # once left out
            assert old.items() <= new.items()
    for name, means in EXPECTED["means"].items():
        scores = [system["scores"] for system in found[name]["results"]["systems"]]
        plain = "unadjusted" if "unadjusted" in scores[0] else "human"  # one judge is midway
        assert [[own[m]["value"] for m in (plain, "error penalty")] for own in scores] == means
    suite = found["suite"]["results"]["systems"]
    assert [[s["passed"], s["failed"], s["open"]] for s in suite] == EXPECTED["suite"]
    gaps = found["gaps"]["results"]["conditions"]
    assert [[c["gaps"], c["exact"], c["with_synonyms"]] for c in gaps] == EXPECTED["gaps"]

    open_path, cookies, joined = EXPECTED["open"]
    with open_store(db) as store, TestClient(create_app(store), cookies=cookies) as client:
        assert client.get(f"{EXPECTED['owner']}/activity").is_success
        assert client.post(open_path).url.path == joined
        midway = Judge(client, EXPECTED["midway"])
        assert "Task 3 of 12" in midway.page and "Taken back: 25" in midway.page
        assert "Finished" in midway.finish().page
    with pytest.raises(transect.TransectError, match="nothing to ask"):
        transect.new_campaign(
            transect.TestSet(sources=SOURCES), SYSTEMS, db=db, scale="rating-spans"
        )
