"""`apy:` against the real server."""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from transect.errors import TransectError

MODES = Path("/usr/share/apertium/modes")
LOOPBACK = {"0100007F", "00000000000000000000000001000000"}


def listening_addresses(port):
    tables = [table for name in ("tcp", "tcp6") if (table := Path("/proc/net", name)).exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    return {row[1][:-5] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"}


@pytest.fixture(scope="module")
def apy(program, tmp_path_factory):
    script = program("apertium-apy")
    if not (MODES / "eng-spa.mode").exists():
        pytest.skip("apertium-eng-spa is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Path(script).open() as lines:
        python = lines.readline().removeprefix("#!").split()
    launcher = Path(__file__).with_name("apy_on_loopback.py")
    server = subprocess.Popen(
        [*python, launcher, script, "--port", str(port), "--timeout", "120", MODES],
        cwd=tmp_path_factory.mktemp("apy"),
        start_new_session=True,
    )
    try:
        while not listening_addresses(port):
            assert server.poll() is None
            time.sleep(0.05)
        assert listening_addresses(port) <= LOOPBACK
        yield f"apy:http://127.0.0.1:{port}"
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.mark.parametrize("languages", ["en-es", "eng-spa", "en-US-es"])
def test_it_gives_what_apertium_gives(run, apy, program, languages):
    sources = ["The house is red.", "", "Zorblax & I eat 100% [fish] + <b>rice</b>.", "A café?"]
    sources.append("If a <red house and a cat> b, write &amp; here.")
    command = [program("apertium"), "-u", "eng-spa"]
    expected = [subprocess.check_output(command, input=s, text=True).strip() for s in sources]
    done = run(apy, sources, languages)
    assert list(done.outputs) == expected
    assert done.outputs[0] == "La casa es roja."
    assert (done.usage.requests, done.failures) == (4, ())


def test_a_pair_that_it_lacks_is_an_error_that_lists_the_others(run, apy):
    with pytest.raises(TransectError, match=r"does not translate en-ja\. It offers: .*eng-spa"):
        run(apy, ["Hello."], "en-ja")


def test_the_wrong_kind_of_service_is_an_error(run, apy):
    with pytest.raises(TransectError, match=r"404.*\nCheck the address"):
        run(apy.replace("apy:", "libre:"), ["Hello."], "en-es")
