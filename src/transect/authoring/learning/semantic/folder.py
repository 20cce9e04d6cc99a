"""Write learned rules into a folder that extends a semantic-transfer pair."""

import json
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.result import Learned
from transect.authoring.learning.semantic.learner import ROUNDS, SemanticLearner
from transect.authoring.learning.wordlists import Article
from transect.corpus.output import write_texts
from transect.corpus.text import PathLike
from transect.engine.semantic.folders import FORMAT, MANIFEST, built_in_pairs
from transect.engine.semantic.pair import SemanticPair
from transect.errors import InputError

_HEADINGS = {
    "1-dictionary": "Each word's likeliest gloss, from a dictionary. Its licence applies here too.",
    "2-corpus": "Learned from a corpus. The counts are of its other sentences.",
}


class Extension:
    """A folder that already extends the pair keeps its rules, and learning goes on from them."""

    def __init__(self, name: PathLike, pair: SemanticPair, folder: Path) -> None:
        self.pair, self.folder = pair, folder
        self._files: dict[PathLike, str] = {}
        if (folder / MANIFEST).exists():
            self.pair = SemanticPair(folder)
            own = {file.resolve() for file in self.pair.folder.files}
            if not own.issuperset(file.resolve() for file in pair.folder.files):
                raise InputError(folder, f"holds a pair that does not extend {pair.name}.")
        elif folder.is_file() or any(folder.glob("*.rules")):
            raise InputError(folder, f"is in use, but has no {MANIFEST}. Name a new folder.")
        else:
            is_built_in = os.fspath(name) in built_in_pairs()
            base = name if is_built_in else os.path.relpath(Path(name).resolve(), folder.resolve())
            extends = json.dumps(Path(base).as_posix(), ensure_ascii=False)
            self._files[folder / MANIFEST] = f"format = {FORMAT}\nextends = {extends}\n"

    def learn(
        self,
        articles: Sequence[Article],
        training: Corpus,
        held_out: Corpus,
        rounds: int | None,
        jobs: int,
    ) -> Learned:
        learner = SemanticLearner(self.pair, training, held_out, jobs)
        entries = learner.add_dictionary(articles) if articles else []
        rules = learner.learn_from_corpus(rounds or ROUNDS)
        run = next(n for n in count(1) if not any(self.folder.glob(f"learned-{n:02}-*")))
        counts = {}
        for (kind, heading), lines in zip(_HEADINGS.items(), (entries, rules), strict=True):
            if lines:
                name = f"learned-{run:02}-{kind}.rules"
                self._files[self.folder / name] = "\n".join(
                    [f"# {heading}", "%advanced", *lines, ""]
                )
                counts[name] = len(lines)
        write_texts(self._files)
        return Learned(
            self.pair.name,
            str(self.folder),
            sum(counts.values()),
            counts,
            len(training),
            len(held_out),
            learner.scores.stages,
        )
