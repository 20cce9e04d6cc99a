"""From an edit in fra-cat's bilingual dictionary to its tests' result.

python -m benchmarks.pair_tests

Apertium's side is the steps that make would run, and then apertium-regtest. It validates nothing,
and trims Debian's analysers, which are trimmed already. Both shortcuts are in its favour.
"""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import data_folder
from transect import load_pair

DICTIONARY = "apertium-fra-cat.fra-cat.dix"
DIRECTIONS = {"fra-cat": "lr", "cat-fra": "rl"}
TRANSECT = [sys.executable, "-m", "transect", "pair", "test", "--json"]


def cpu_seconds(folder, *commands):
    """With what the last command printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def copy_pair(scratch):
    """A git checkout of the sources, and beside it a folder with Debian's build."""
    source, built = scratch / "source", scratch / "built"
    shutil.copytree(data_folder() / "apertium/apertium-fra-cat", source)
    subprocess.run(["chmod", "-R", "u+w", source], check=True)
    shutil.copytree(Path(load_pair("fra-cat").mode.commands[0].files[0]).parent, built)
    shutil.copytree(source / "test", built / "test")
    shutil.copy(source / "modes.xml", built)
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=source, check=True)
    return source, built


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TRANSECT_CACHE"] = str(Path(scratch, "cache"))
        source, built = copy_pair(Path(scratch))
        print(f"Transect, first run: {cpu_seconds(source, TRANSECT)[0]:.1f} s")
        print(f"Transect, with no edit: {cpu_seconds(source, TRANSECT)[0]:.1f} s")
        text = (source / DICTIONARY).read_text()
        entry = re.compile(r'(<l>logiciel<s n="n"/></l>\s*<r>)programari<')
        (source / DICTIONARY).write_text(entry.sub(r"\1programa<", text, 1))
        ours, printed = cpu_seconds(source, TRANSECT)
        for corpus in json.loads(printed)["corpora"]:
            print(
                corpus["name"], [(c["output"], c["stage"], c["rules"]) for c in corpus["changed"]]
            )
        steps = []
        for name, way in DIRECTIONS.items():
            analyser = f"{name}.automorf.bin"
            (built / analyser).rename(built / f"whole.{analyser}")
            steps.append(["lt-comp", way, source / DICTIONARY, f"{name}.autobil.bin"])
            steps.append(["lt-trim", f"whole.{analyser}", f"{name}.autobil.bin", analyser])
        theirs, printed = cpu_seconds(built, *steps, ["apertium-regtest", "test"])
        print(printed)
        print(f"After the edit: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.1f} times")


if __name__ == "__main__":
    main()
