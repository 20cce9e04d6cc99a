"""The result of `new_pair`."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transect.authoring.crossing.result import Crossing
from transect.report.document import Block, Command, Document, Section
from transect.report.jsondata import plain
from transect.report.numbers import counted
from transect.report.result import Result


@dataclass(frozen=True)
class NewPair(Result):
    folder: Path
    direction: str
    files: list[str]
    crossing: Crossing | None = None
    rules_to_adapt: int = 0

    def rows(self) -> list[dict[str, str]]:
        return [{"file": name} for name in self.files]

    def to_data(self) -> Any:
        return plain({**vars(self), "crossing": self.crossing and self.crossing.to_data()})

    def document(self) -> Document:
        def command(question: str, *words: object) -> Command:
            return Command(question, shlex.join(["transect", *map(str, words)]))

        folder = self.folder
        blocks: list[Block] = [command("Try it:", "translate", folder, "--marks")]
        if self.crossing is None:
            add = "Add words to the three .dix files, each of which shows an example. Then check:"
            blocks.append(command(add, "pair", "check", folder))
        else:
            files = (
                folder / f"apertium-{self.direction}.{self.direction}.dix",
                folder / "review.xlsx",
            )
            rules = counted(self.rules_to_adapt, "transfer rule")
            adapt = f"Adapt the {rules}, which go through the pivot language:"
            corpus = "-s", "SOURCE", "-r", "REFERENCE"
            blocks += [
                *self.crossing.document().blocks(),
                command("Correct review.xlsx from the top, then:", "pair", "merge", *files),
                command("Fix the commonest faults:", "pair", "check", folder, "--corpus", "TEXT"),
                command("Learn from parallel text:", "pair", "learn", folder, *corpus, "-o", "NEW"),
                command(adapt, "blame", folder, *corpus),
            ]
        made = f"Made {self.direction} in {folder}."
        return Document(self.direction, [Section("next", "What remains", blocks)], findings=[made])
