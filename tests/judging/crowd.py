"""Many judges at once, on bare sockets: a full HTTP client would cost more than the server."""

import asyncio
import os
import re
import socket
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import transect

BROKEN = OSError, asyncio.IncompleteReadError
PROTOCOLS = {
    "rating": {},
    "mqm": {"scale": "mqm"},
    "post-edit": {"scale": "post-edit"},
    "side-by-side": {"side_by_side": 2},
    "documents": {"whole_documents": True},
    "find-best": {"find_best": True, "budget": 1_000_000},
}
SEGMENTS_OF_A_DOCUMENT = 10


def big_campaign(db, judges, tasks_each, protocol="rating", systems=2):
    """Made-up sentences, with two judges for each output."""
    segments = range(judges * tasks_each // systems // 2)
    test_set = transect.TestSet(
        sources=[
            f"Sentence {n} is about as long as an ordinary one in the news." for n in segments
        ],
        documents=[str(n // SEGMENTS_OF_A_DOCUMENT) for n in segments]
        if protocol == "documents"
        else None,
    )
    outputs = {
        f"system-{s}": [f"Satz {n} von System {s} ist etwa so lang wie sonst." for n in segments]
        for s in range(systems)
    }
    return transect.new_campaign(test_set, outputs, db=db, judges=judges, **PROTOCOLS[protocol])


def wait_for_port(port, process):
    """False where the process ends without having listened."""
    while process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True
        time.sleep(0.05)
    return False


def cpu_seconds(pid):
    """So far, of a running process and all its children, living or not."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


class Connection:
    """Stays open, as a browser's does, and opens again after a failure."""

    def __init__(self, port):
        self._port, self._streams = port, None

    async def request(self, method, path, body="", kind="application/x-www-form-urlencoded"):
        content = body.encode()
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: {kind}\r\n"
        try:
            self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
            reader, writer = self._streams
            writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
            reply = await reader.readuntil(b"\r\n\r\n")
            length = int(re.search(rb"content-length: (\d+)", reply, re.IGNORECASE)[1])
            return int(reply.split()[1]), (await reader.readexactly(length)).decode()
        except BROKEN:
            self.close()
            raise

    def close(self):
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Judge(Connection):
    """Does what the page does. Each answer has a comment that names it."""

    def __init__(self, port, link):
        super().__init__(port)
        self.link, self.acknowledged = link, []

    async def start(self):
        self._read_page(*await self.request("POST", f"{self.link.path}/start"))

    async def answer(self):
        """Answer the whole page. After a failure, the next call sends the same answers again."""
        fields, given = {"turn": self._turn, "tab": "only", "attempt": self._turn}, []
        for number in range(self.tasks):
            own, stored = self._answer_fields(turn := self._turn + number)
            own |= {"comment": f"{self.link.judge} turn {turn}", "milliseconds": 900}
            fields |= {f"{number}.{name}" if number else name: own[name] for name in own}
            given.append((stored, own["comment"]))
        path = f"{self.link.path}/{'answers' if self.tasks > 1 else 'answer'}"
        self._read_page(*await self.request("POST", path, urlencode(fields)))
        self.acknowledged += given

    def _answer_fields(self, turn):
        """The fields to send, and the value or text that the store should then hold."""
        if self._widget == "edited":
            text = f"Der Satz {turn} vom System ist etwa so lang wie üblich."
            return {"edited": text}, text
        if self._widget == "errors":
            spans = '[[0,4,"major","Accuracy/Mistranslation"]' + ',[5,6,"minor","Other"]' * (
                turn % 2
            )
            return {"spans": spans + "]"}, 5 + turn % 2
        return {"answer": turn % 101}, turn % 101

    def _read_page(self, status, page):
        assert status == 200, page
        self._turn = int(re.search(r'name="turn" value="(\d+)"', page)[1])
        self.tasks = page.count('<div class="task"')
        self._widget = re.search('class="(edited|errors|score)"', page)[1]
