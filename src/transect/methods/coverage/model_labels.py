"""A chat model's labels for test sentences."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.judging.model import ask_model, open_judge, prompt_for
from transect.judging.tasks import Task
from transect.methods.coverage.verdicts import Credits, average, subject_of
from transect.systems.journal import open_journal


def model_labels(judge: str, tasks: Sequence[Task], folder: PathLike | None) -> Credits:
    labels = _labels_of_version_1(judge, tasks, Path(folder)) if folder else {}
    new = [task for task in tasks if subject_of(task) not in labels]
    labels |= average(filter(None, ask_model(judge, new)))
    if tasks and not labels:
        raise TransectError("none of the model judge's replies was an answer on the scale.")
    return labels


def _labels_of_version_1(judge: str, tasks: Sequence[Task], folder: Path) -> Credits:
    """Transect 0.1 saved labels among the outputs, each under a hash of its prompt."""
    if not any(folder.glob("judge.*.jsonl")):
        return {}
    name = open_judge(judge).client.description
    journal = open_journal(folder, "judge", name, ["labels", name], 0, reuse=False)
    saved = {key: text for batch in journal.batches for key, text in batch.outputs.items()}
    keys = (int.from_bytes(hashlib.sha256(prompt_for(t).encode()).digest()[:16]) for t in tasks)
    found = zip(tasks, map(saved.get, keys), strict=True)
    return {subject_of(task): float(label) for task, label in found if label}
