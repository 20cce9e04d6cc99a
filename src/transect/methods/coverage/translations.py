"""Translate sentences with the systems under test, and keep their outputs."""

from collections.abc import Mapping, Sequence

from transect.corpus.text import PathLike
from transect.methods.coverage.database import Word
from transect.methods.coverage.vocabularies import (
    BlackBoxVocabulary,
    PairVocabulary,
    Vocabulary,
    words_of_target,
)
from transect.systems.protocol import System
from transect.systems.results import SystemRun
from transect.systems.running import run_systems

_NO_OUTPUT = "<no output>"


class Translations:
    def __init__(
        self, systems: Sequence[System], references: Sequence[str], folder: PathLike | None
    ) -> None:
        self.systems = systems
        self.outputs: dict[str, dict[str, str]] = {system.name: {} for system in systems}
        """By system and source text. A request that failed has none."""
        target_words = words_of_target(references)
        self.vocabularies: dict[str, Vocabulary] = {
            system.name: PairVocabulary(system.engine)
            if system.engine is not None
            else BlackBoxVocabulary(self.outputs[system.name], target_words)
            for system in systems
        }
        self.runs: list[SystemRun] = []
        self._folder = folder
        self._sent: set[str] = set()

    @property
    def files(self) -> list[str]:
        """The systems that cannot translate new sentences."""
        return [system.name for system in self.systems if system.outputs is not None]

    def record(
        self, sentences: Sequence[tuple[str, Sequence[Word]]], runs: Sequence[SystemRun]
    ) -> None:
        """Take the outputs of runs on these sentences, each with its words."""
        self._sent.update(text for text, _ in sentences)
        for run in runs:
            failed = {failure.segment for failure in run.failures if failure.kind == "failed"}
            for at, ((text, _), output) in enumerate(zip(sentences, run.outputs, strict=True)):
                if at not in failed:
                    self.outputs[run.name].setdefault(text, output)
            if isinstance(vocabulary := self.vocabularies[run.name], BlackBoxVocabulary):
                vocabulary.observe(sentences)

    def translate(self, sentences: Mapping[str, Sequence[Word]]) -> None:
        new = [(text, words) for text, words in sentences.items() if text not in self._sent]
        live = [system for system in self.systems if system.outputs is None]
        if new and live:
            texts = [text for text, _ in new]
            runs = run_systems(live, texts, folder=self._folder, finish=False)
            self.runs += runs
            self.record(new, runs)

    def lexical_failures(self, sentences: Mapping[str, Sequence[Word]]) -> dict[str, set[str]]:
        """For each sentence, the words in lower case that any system lacks."""
        self.translate(sentences)
        found: dict[str, set[str]] = {text: set() for text in sentences}
        for name, vocabulary in self.vocabularies.items():
            answered = {text: w for text, w in sentences.items() if text in self.outputs[name]}
            failures = vocabulary.failures(answered)
            for text, words in found.items():
                words |= failures.get(text, {_NO_OUTPUT})
        return found
