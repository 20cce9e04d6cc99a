"""How an evaluation's inputs are named in the commands that its report suggests.

The commands run as pasted in the folder where the evaluation ran. A report travels, so they hold
no key and name no input's folder outside that one: what they need is put beside the report.
"""

import json
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from transect.corpus.output import write_text
from transect.method import Context
from transect.systems.specs import distinct

# A path may follow `NAME=` or `pair:`, and come before `=ENCODING`.
_ABSOLUTE_PATH = re.compile(r"(.*?(?:^|[=:]))(/(?!/).*?)(=[\w-]+)?", re.DOTALL)


class Arguments:
    def __init__(
        self, context: Context, test_set: Sequence[str] | None, folder: Path | None
    ) -> None:
        """`test_set` is None for texts that came from Python, and empty for a suite's own."""
        self._context, self._folder = context, folder and Path(os.path.relpath(folder))
        self._links: dict[Path, Path] = {}
        self._translations: dict[str, Path] = {}
        self._test_set_file = None
        if self._folder:
            own = context.test_set.outputs if test_set else ()
            unnamed = [s for s in context.systems if s.outputs is None or not s.spec]
            names = [system.name for system in unnamed if system.name not in own]
            stems = distinct([re.sub(r"[^\w+-]", "_", name) for name in names])
            paths = (self._folder / "translations" / f"{stem}.txt" for stem in stems)
            self._translations = dict(zip(names, paths, strict=True))
            if test_set is None:
                self._test_set_file = self._folder / "inputs" / "testset.jsonl"
                test_set = ["--testset", str(self._test_set_file)]
        self.test_set = list(test_set or ())
        saved = {name: f"{name}={path}" for name, path in self._translations.items()}
        self.systems = saved | {s.name: s.spec for s in context.systems if s.spec}
        """The value of `--system`, by name. Those in the test set's own file have none."""

    @property
    def files(self) -> list[Path]:
        """What `write_files` writes."""
        paths = [*self._translations.values(), self._test_set_file]
        return [path.absolute() for path in paths if path]

    def write_files(self) -> None:
        for name, path in self._translations.items():
            write_text(path, "".join(f"{output}\n" for output in self._context.outputs[name]))
        if self._test_set_file:
            test_set = self._context.test_set
            columns = {
                "source": test_set.sources,
                "references": list(zip(*test_set.references.values(), strict=True)),
                "document": test_set.documents,
            }
            given = {key: column for key, column in columns.items() if column}
            rows = (dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True))
            lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            write_text(self._test_set_file, "".join(lines))

    def command(self, words: Sequence[str]) -> str:
        return shlex.join(["transect", *map(self._without_folders, words)])

    def _without_folders(self, word: str) -> str:
        if not (self._folder and (match := _ABSOLUTE_PATH.fullmatch(word))):
            return word
        before, path, after = match[1], Path(match[2]), match[3] or ""
        here = Path.cwd()
        if path.is_relative_to(here) and here not in Path.home().parents:
            return f"{before}{path.relative_to(here)}{after}"
        if path not in self._links:
            link = self._folder / "inputs" / str(len(self._links) + 1) / path.name
            link.parent.mkdir(parents=True, exist_ok=True)
            if link.is_symlink():
                link.unlink()
            link.symlink_to(path)
            self._links[path] = link
        return f"{before}{self._links[path]}{after}"
