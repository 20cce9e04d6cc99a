"""The tiny pair of examples/, as sources and as `lt-comp` and `lrx-comp` built it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from transect.engine.pairs import load_pair
from transect.engine.shallow.stream import parse_stream, write_stream

SOURCES = Path(__file__).parents[2] / "examples" / "apertium-eus-eng"


@pytest.fixture(scope="session")
def tiny_sources():
    return SOURCES


@pytest.fixture(scope="session")
def tiny_built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "apertium-eus-eng"
    shutil.copytree(SOURCES, folder, ignore=shutil.ignore_patterns("*.dix", "*.lrx"))
    shutil.copytree(Path(__file__).with_name("built"), folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def tiny_copy(tiny_built, tmp_path):
    """A built pair that the test may damage."""
    return shutil.copytree(tiny_built, tmp_path / "pair")


@pytest.fixture(scope="session")
def tiny(tiny_built):
    return load_pair(tiny_built)


@pytest.fixture(scope="session")
def run(program):
    """run("lt-proc", file, stdin=text) is what the real program writes."""

    def call(name, *arguments, stdin=""):
        command = [program(name), *map(str, arguments)]
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return call


@pytest.fixture(scope="session")
def installed():
    """installed("eu-en") is Debian's pair."""
    from transect.engine.shallow.installed import installed_modes

    def load(direction):
        if direction not in installed_modes():
            pytest.skip(f"Apertium's {direction} is not installed")
        return load_pair(direction)

    return load


@pytest.fixture
def same(run, write):
    """same(command, stream) checks the native stage against the real program."""

    def compare(command, stream):
        ours = load_pair(write("xx-yy.mode", " ".join(map(str, command))))
        (result,) = ours.run([parse_stream(stream)], marks=True)
        assert write_stream(result) == run(*command, stdin=stream)

    return compare


TAGS = ["n", "v", "m", "sg", "pl", "compound-only-L", "compound-R", *(f"t{n}" for n in range(40))]


def entry(left, right, weight=0):
    def side(text):
        lemma, *tags = text.split(".")
        lemma = lemma.replace(" ", "<b/>").replace("~", "<a/>")
        return lemma + "".join(f'<s n="{tag}"/>' for tag in tags)

    return f'<e w="{weight}"><p><l>{side(left)}</l><r>{side(right)}</r></p></e>'


@pytest.fixture
def dictionary(run, write, tmp_path):
    def build(**sections):
        symbols = "".join(f'<sdef n="{tag}"/>' for tag in TAGS)
        body = "".join(
            f'<section id="{kind}" type="{kind}">{"".join(entry(*e) for e in entries)}</section>'
            for kind, entries in sections.items()
        )
        source = write(
            "a.dix", f"<dictionary><alphabet/><sdefs>{symbols}</sdefs>{body}</dictionary>"
        )
        run("lt-comp", "lr", source, tmp_path / "a.bin")
        return tmp_path / "a.bin"

    return build
