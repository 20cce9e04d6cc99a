"""The judging site under load: python -m benchmarks.judging [--postgres | --pearmut PYTHON]

Without --pearmut, 200 judges answer once a second in a campaign that holds a million judgments.
`--protocol` chooses what they are asked; a page of several tasks takes a second for each.
With --pearmut, both sites run a smaller campaign in turn. PYTHON must have Pearmut.
"""

import argparse
import asyncio
import json
import random
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from tests.judging.crowd import (
    BROKEN,
    PROTOCOLS,
    Connection,
    Judge,
    big_campaign,
    cpu_seconds,
    wait_for_port,
)
from tests.postgres import free_port, running_postgres
from tests.serving import Site
from transect.judging import schema
from transect.judging.store import open_store

JUDGES, SYSTEMS, SECONDS = 200, 4, 20
STORED_DETAILS = {
    "mqm": {"spans": [{"start": 0, "end": 4, "severity": "major", "category": "Fluency/Grammar"}]},
    "post-edit": {"text": "Der Satz ist etwa so lang wie sonst.", "edits": 1, "words": 20},
}


def full_campaign(db, protocol, stored_each):
    """A real campaign on a made-up test set, in which each judge has already answered."""
    made = big_campaign(db, JUDGES, stored_each + 15 * SECONDS, protocol, SYSTEMS)
    judges, given = schema.judges.c, schema.assignments.c
    answers = {
        "judge_id": judges.id,
        "turn": given.position,
        "position": given.position,
        "task_id": given.task_id,
        "value": given.task_id * 7 % 61 + (given.task_id + 13) * judges.id % 40,
        "via": sa.literal("page"),
        "seconds": sa.literal(1.0),
        "answered_at": time.time() - stored_each + given.position,
    }
    if detail := STORED_DETAILS.get(protocol):
        answers |= {"detail": sa.literal(detail, sa.JSON), "value": sa.literal(5.0)}
    rows = sa.select(*answers.values()).where(
        judges.place_id == given.place_id, given.position < stored_each
    )
    progress = dict.fromkeys(("turn", "position", "answered"), stored_each)
    with open_store(db) as store, store.writing() as connection:
        connection.execute(sa.insert(schema.answers).from_select(list(answers), rows))
        connection.execute(sa.update(schema.judges).values(progress))
    return made


async def every_second(judges):
    """Milliseconds from when each answer was due, so that falling behind counts as waiting."""
    await asyncio.gather(*(judge.start() for judge in judges))
    begin, waits = time.perf_counter() + 0.2, []

    async def keep_answering(judge, offset):
        for due in begin + judge.tasks * offset + np.arange(0, SECONDS, judge.tasks):
            await asyncio.sleep(due - time.perf_counter())
            await judge.answer()
            waits.append(time.perf_counter() - due)

    rng = random.Random(0)
    await asyncio.gather(*(keep_answering(judge, rng.random()) for judge in judges))
    return "p50 {:.1f} ms, p95 {:.1f} ms, p99 {:.1f} ms".format(
        *1000 * np.percentile(waits, [50, 95, 99])
    )


async def flat_out(judges, server, answers_each=10):
    async def hurry(judge):
        for _ in range(answers_each):
            await judge.answer()

    count = answers_each * sum(judge.tasks for judge in judges)
    cpu, wall = cpu_seconds(server.pid), time.perf_counter()
    await asyncio.gather(*map(hurry, judges))
    cpu, wall = cpu_seconds(server.pid) - cpu, time.perf_counter() - wall
    return f"{count / wall:,.0f} answers a second, {1000 * cpu / count:.2f} ms of CPU each"


async def under_load(site, made):
    judges = [Judge(site.port, link) for link in made.links]
    await judges[0].request("GET", made.links[0].path)  # as a browser does first
    print("200 judges, once a second:", await every_second(judges))
    print("Flat out:", await flat_out(judges, site.process))
    owner, loads = Connection(site.port), []

    async def keep_reloading():
        while True:
            started = time.perf_counter()
            assert (await owner.request("GET", made.owner_path))[0] == 200
            loads.append(time.perf_counter() - started)

    watching = asyncio.create_task(keep_reloading())
    print("The same, with the owner's page reloading:", await every_second(judges))
    while not loads and not watching.done():
        await asyncio.sleep(0.1)
    watching.cancel()
    print(f"The owner's page: {min(loads):.1f} s")


class PearmutSite:
    """Started through uvicorn, since `pearmut run` listens on every address."""

    def __init__(self, python, folder, tasks_each):
        self._python, self._folder, self.port = python, folder, free_port()

        def document(n):
            texts = {"src": f"Sentence {n} of the source.", "item_id": str(n)}
            return [{**texts, "tgt": {"system": f"Satz {n} der Übersetzung."}}]

        data = [
            [document(judge // 2 * tasks_each + n) for n in range(tasks_each)]
            for judge in range(JUDGES)
        ]
        info = {"assignment": "task-based", "protocol": "DA"}
        campaign = {"campaign_id": "load", "info": info, "data": data}
        Path(folder, "load.json").write_text(json.dumps(campaign))
        add = [Path(python).with_name("pearmut"), "add", "load.json"]
        subprocess.run(add, cwd=folder, check=True, capture_output=True)
        self.users = list(json.loads(Path(folder, "data/progress/load.json").read_text()))

    def start(self):
        listen = ["--host", "127.0.0.1", "--port", str(self.port), "--log-level", "critical"]
        command = [self._python, "-m", "uvicorn", "pearmut.app:app", *listen]
        command += ["--timeout-keep-alive", "600"]
        self.process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        return wait_for_port(self.port, self.process)

    def kill(self):
        self.process.kill()
        self.process.wait()


class PearmutJudge(Connection):
    """Its page sends the answer, and then asks for the next task."""

    tasks = 1

    def __init__(self, port, user):
        super().__init__(port)
        self._who = {"campaign_id": "load", "user_id": user}

    async def start(self):
        self._item = (await self._post("/get-next-item"))["info"]["item_i"]

    async def answer(self):
        annotation = [{"system": {"score": 50, "error_spans": []}}]
        payload = {"annotation": annotation, "actions": [{"time": time.time()}]}
        await self._post("/log-response", item_i=self._item, payload=payload)
        await self.start()

    async def _post(self, path, **fields):
        sent = json.dumps(self._who | fields)
        status, reply = await self.request("POST", path, sent, "application/json")
        assert status == 200, reply
        return json.loads(reply)


async def measure(name, site, judges):
    await asyncio.gather(*(judge.start() for judge in judges))
    print(f"{name}, 200 judges flat out:", await flat_out(judges, site.process, answers_each=3))


async def restarts_after_kill(site, seconds):
    async def hurry(judge):
        with suppress(*BROKEN):
            await judge.start()
            while True:
                await judge.answer()

    load = asyncio.gather(*(hurry(PearmutJudge(site.port, user)) for user in site.users[:40]))
    await asyncio.sleep(seconds)
    site.kill()
    await load
    return site.start()


def beside_pearmut(python, folder, tasks_each=100, kills=10):
    made = big_campaign(db := Path(folder, "small.db"), JUDGES, tasks_each)
    with Site("--db", db) as site:
        asyncio.run(measure("Transect", site, [Judge(site.port, link) for link in made.links]))
    restarts, rng = 0, random.Random(0)
    for trial in range(kills):
        site = PearmutSite(python, tempfile.mkdtemp(dir=folder), tasks_each)
        assert site.start()
        try:
            if not trial:
                asyncio.run(
                    measure("Pearmut", site, [PearmutJudge(site.port, u) for u in site.users])
                )
            restarts += asyncio.run(restarts_after_kill(site, rng.uniform(0.3, 0.6)))
        finally:
            site.kill()
    print(f"Pearmut restarted after {restarts} of {kills} kills.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="start one, in place of SQLite")
    parser.add_argument("--pearmut", metavar="PYTHON")
    dealt_at_once = [name for name in PROTOCOLS if name != "find-best"]
    parser.add_argument("--protocol", choices=dealt_at_once, default="rating")
    parser.add_argument("--stored", type=int, default=1_000_000, help="a multiple of 2,000")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        if arguments.pearmut:
            return beside_pearmut(arguments.pearmut, folder)
        db, started = Path(folder, "million.db"), time.process_time()
        if arguments.postgres:
            db = f"{stack.enter_context(running_postgres())}/postgres"
        made = full_campaign(db, arguments.protocol, arguments.stored // JUDGES)
        print(f"Making the campaign and its answers: {time.process_time() - started:.0f} CPU s")
        with Site("--db", db) as site:
            return asyncio.run(under_load(site, made))


if __name__ == "__main__":
    main()
