"""A real server, killed at random moments while judges answer as fast as it lets them."""

import asyncio
import random
import shutil
import signal
import sqlite3
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.judging.crowd import BROKEN, PROTOCOLS, Connection, Judge, big_campaign
from tests.serving import Site
from transect import campaign_status
from transect.judging.campaigns import find_campaign
from transect.judging.records import read_records
from transect.judging.store import open_store


def run(coroutine):
    """On a thread of its own, since Playwright keeps a loop running on the main one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def stored(db):
    found = defaultdict(list)
    with open_store(db) as store:
        for record in read_records(store, find_campaign(store)):
            assert not record.undone
            given = (record.answer.detail or {}).get("text", record.answer.value)
            found[record.judge.name].append((given, record.answer.comment))
    return found


async def answer_until_cut_off(judge):
    with pytest.raises(BROKEN):
        while True:
            await judge.answer()


async def kill_repeatedly(site, links, kills):
    judges, rng = [Judge(site.port, link) for link in links], random.Random(0)
    await asyncio.gather(*(judge.start() for judge in judges))
    for _ in range(kills):
        load = asyncio.gather(*map(answer_until_cut_off, judges))
        await asyncio.sleep(rng.uniform(0.02, 0.25))
        site.kill()
        await load
        site.start()
        # The answer that was cut off may have been stored or not. Either way it now counts once.
        await asyncio.gather(*(judge.answer() for judge in judges))
    for judge in judges:
        judge.close()
    return {judge.link.judge: judge.acknowledged for judge in judges}


@pytest.mark.parametrize(
    ("protocol", "kills"),
    [
        ("documents", 2),
        ("find-best", 2),
        *(pytest.param(name, 20, marks=pytest.mark.accept) for name in PROTOCOLS),
    ],
)
def test_kill_9_loses_and_doubles_nothing(database, protocol, kills):
    tasks_each = (300 if protocol == "documents" else 50) * (2 + kills)
    made = big_campaign(database, 8 if protocol == "find-best" else 40, tasks_each, protocol)
    with Site("--db", database) as site:
        acknowledged = run(kill_repeatedly(site, made.links, kills))
        assert not site.log
    assert stored(database) == acknowledged
    status = campaign_status(database)
    if protocol == "find-best":  # an answer and the deal that follows it are stored together
        assert status.findings.judgments == status.tally.wanted
        assert all(1 <= judge.total - judge.answered <= 2 for judge in status.tally.judges)
    counted = {judge.name: judge.answered for judge in status.tally.judges}
    assert counted == {name: len(answers) for name, answers in acknowledged.items()}
    print(f"{protocol}: {kills} kills, {sum(counted.values()):,} acknowledged answers")
    if "://" not in database:
        with closing(sqlite3.connect(database)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_one_answer_sent_at_once_to_two_servers_counts_once(database):
    (link, _) = big_campaign(database, judges=2, tasks_each=12).links

    async def race(ports):
        connections = [Connection(port) for port in ports * 4]
        await connections[0].request("POST", f"{link.path}/start")
        for turn in range(10):
            sent = "POST", f"{link.path}/answer", f"turn={turn}&answer={turn}"
            replies = await asyncio.gather(*(each.request(*sent) for each in connections))
            assert {status for status, _ in replies} == {200}
        for connection in connections:
            connection.close()

    with Site("--db", database) as first, Site("--db", database) as second:
        run(race([first.port, second.port]))
    assert stored(database) == {link.judge: [(turn, "") for turn in range(10)]}


def test_the_sqlite_file_alone_is_current_and_keeps_nothing_withdrawn(tmp_path):
    db = tmp_path / "live.db"
    staying, leaving = big_campaign(db, judges=2, tasks_each=4).links
    with Site("--db", db) as site, httpx.Client(base_url=site.url) as client:
        for link, comment in ((staying, "kept words"), (leaving, "private words")):
            client.post(f"{link.path}/start")
            client.post(f"{link.path}/answer", data={"turn": 0, "answer": 5, "comment": comment})
        client.post(f"{leaving.path}/withdraw")
        deadline = time.monotonic() + 60
        while Path(f"{db}-wal").stat().st_size and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not any(b"private words" in file.read_bytes() for file in tmp_path.iterdir())
        assert stored(shutil.copy(db, tmp_path / "copy.db")) == {"judge-1": [(5, "kept words")]}

        client.post(f"{staying.path}/answer", data={"turn": 1, "answer": 6})
        site.process.send_signal(signal.SIGTERM)
        assert site.process.wait() == 0
    assert [file.name for file in tmp_path.glob("live*")] == ["live.db"]
    assert len(stored(db)["judge-1"]) == 2
