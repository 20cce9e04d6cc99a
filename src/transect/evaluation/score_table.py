"""Scores alone on many test sets, which patterns such as `outputs/{system}/{langs}.txt` name."""

from collections.abc import Iterator, Sequence
from typing import Any

from transect.errors import TransectError
from transect.evaluation.inputs import TestFiles
from transect.evaluation.patterns import expand
from transect.evaluation.scoring import score_files
from transect.methods.comparison.scoring import Scores
from transect.methods.comparison.settings import Scoring
from transect.methods.comparison.tables import decimals
from transect.report.document import Document, Section, Table, numbers
from transect.report.numbers import metric_label
from transect.report.result import Result
from transect.stats.corrections import among_families


class ScoreTable(dict[str, Scores], Result):
    """Each test set's scores, by name. Their tests allow for the number of test sets."""

    passed_over: Sequence[str] = ()

    @property
    def gate_failures(self) -> list[str]:
        return [f"{name}: {failure}" for name in self for failure in self[name].gate_failures]

    def rows(self) -> Iterator[dict[str, Any]]:
        return ({"testset": name, **row} for name in self for row in self[name].rows())

    def to_data(self) -> dict[str, Any]:
        return {"testsets": {name: scores.to_data() for name, scores in self.items()}}

    def document(self) -> Document:
        metrics = dict.fromkeys(metric for scores in self.values() for metric in scores.signatures)
        return Document(
            "Scores",
            [Section("scores", "Scores", list(map(self._table, metrics)))],
            warnings=[f"{n}: {slip.message}" for n in self for slip in self[n].misalignments],
            notes=[
                "* marks a significant difference from the row's first system.",
                *(f"{name}: {note}" for name in self for note in self[name].notes),
                *(f"Passed over {file}: it names no languages." for file in self.passed_over),
            ],
        )

    def _table(self, metric: str) -> Table:
        by_name = {}
        for name, scores in self.items():
            if metric in scores.signatures:
                own = {system.name: system.scores[metric] for system in scores.systems}
                places = decimals(scores, metric)
                by_name[name] = {
                    system: f"{score.value:.{places}f}{'*' if score.significant else ' '}"
                    for system, score in own.items()
                }
        systems = list(dict.fromkeys(system for cells in by_name.values() for system in cells))
        rows = [[name, *(cells.get(s, "-") for s in systems)] for name, cells in by_name.items()]
        return Table(["Test set", *numbers(*systems)], rows, metric_label(metric))


def score_patterns(specs: Sequence[str], files: TestFiles, scoring: Scoring) -> Scores | ScoreTable:
    """Plain scores where the names stand for one test set."""
    found = expand({"": {**vars(files), "system": specs}})
    if scoring.fail_if_worse and len(found.test_sets) > 1:
        raise TransectError("with several test sets, `fail_if_worse` is for `transect evaluate`.")
    table = ScoreTable()
    table.passed_over = found.passed_over
    with among_families(len(found.test_sets)):
        for name, settings in found.test_sets.items():
            own = TestFiles.taken_from(settings)
            table[name] = score_files(settings["system"], own.load(), own.reading, scoring)
    return table.get("") or table
