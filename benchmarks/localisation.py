"""`check` on folders of localisation files: its rate of errors, and its time beside pofilter's.

Give folders as arguments; the default is the public PO files. pofilter is part of the Translate
Toolkit, and is timed where POFILTER names it.
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import TRANSECT, data_folder, time_process
from transect import check_files


def main():
    for folder in list(map(Path, sys.argv[1:])) or [data_folder() / "localisation" / "po"]:
        systems = check_files(folder).systems
        checked = sum(system.checked for system in systems)
        wrong = sum(len({error.id for error in system.errors}) for system in systems)
        ours = time_process([TRANSECT, "check", folder], repeats=1, statuses=(0, 1))
        print(
            f"{folder}: {len(systems):,} files, {checked:,} units, {wrong / checked:.2%} with "
            f"errors; {ours.cpu:.1f} CPU s, {ours.megabytes:.0f} MB"
        )
        if (pofilter := os.environ.get("POFILTER")) and any(folder.rglob("*.po")):
            with tempfile.TemporaryDirectory() as out:
                theirs = time_process([pofilter, "--progress=none", folder, out], repeats=1)
            print(f"  pofilter: {theirs.cpu:.1f} CPU s, {theirs.cpu / ours.cpu:.1f} times as long")


if __name__ == "__main__":
    main()
