"""The tutorial's own commands, and the figures of the first triple."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import assembling
from benchmarks import crossing as benchmark
from transect import cross_dictionaries, translate
from transect.corpus.text import read_segments

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_the_tutorial_goes_from_two_pairs_to_a_gisting_study(data, tmp_path):
    for name in ("apertium-eu-es", "apertium-eng-spa"):
        (tmp_path / name).symlink_to(data / "apertium" / name)
    (tmp_path / "ntrex").symlink_to(data / "ntrex")
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    steps = TUTORIAL.read_text().partition("## 1.")[2].partition("## Next")[0]
    commands = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", steps, re.MULTILINE)
    assert {"new", "check", "merge", "blame", "gist"} <= {w for c, _ in commands for w in c.split()}
    for command, shown in commands:
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == ("pair check" in command), done.stderr
        for line in shown.splitlines():
            assert line.removesuffix("...") in done.stdout + done.stderr, command


@pytest.mark.accept
def test_crossing_comes_near_the_released_dictionary(data, program, tmp_path):
    program("apertium")
    first, second, released = benchmark.basque_english(data)
    crossed = tmp_path / "eu-en.dix"
    cross_dictionaries(first, second, "eu-en", crossed)
    subprocess.run(["apertium-validate-dictionary", crossed], check=True)
    precision, recall = benchmark.precision_and_recall(crossed, released, fallbacks=False)
    assert precision >= 0.85 and recall >= 0.59
    assert ("aizpa", "n", "sister", "n") in benchmark.word_pairs(crossed)
    basque, english = benchmark.ntrex(data)
    plain, marked = benchmark.translate_with(crossed, "eu-en", basque, tmp_path)
    assert benchmark.chrf(plain, english) >= 38.7
    assert benchmark.count_marks(marked) < 1000


@pytest.mark.accept
def test_the_assembled_pair_learns_to_pass_the_released_one(data, program, tmp_path):
    assembling.build(tmp_path, with_bare=False)
    found = assembling.compare(tmp_path, ["learned"])
    assert all(found.differences(m, "learned")["released"].low > 0 for m in assembling.METRICS)
    folder = tmp_path / "learned"
    subprocess.run([program("make")], cwd=folder, check=True, capture_output=True)
    lines = read_segments(data / "tatoeba-eng-eus" / "test.eus")[::100]
    lines += benchmark.ntrex(data)[0][1000::50]
    alone = [benchmark.apertium("eu-en", [line], "-u", "-d", folder)[0] for line in lines]
    assert translate(folder, lines) == alone
