"""A pair that follows its files as they are saved."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from transect.authoring.regression.sentences import reference_columns
from transect.corpus.text import read_bytes
from transect.engine.collection import collection_paused
from transect.engine.missing_words import MissingWord, MissingWords
from transect.engine.pairs import Pair
from transect.errors import InputError, TransectError
from transect.web.moved_lines import LINES_AT_ONCE, Moves, Version, closeness, find_moves
from transect.web.pair_choice import PairChoice, Stamps

_LINES_AROUND_A_FAULT = 2


@dataclass(frozen=True)
class Fault:
    message: str
    line: int | None = None
    excerpt: tuple[tuple[int, str], ...] = ()
    """Numbered lines of the file."""


class LivePair:
    """All of it runs on the translator's thread. Other threads only read its attributes."""

    def __init__(self, choice: PairChoice) -> None:
        self._choice = choice
        # Taken before the files are read, so that no save is missed.
        self._loaded = self._seen = choice.stamps()
        self.is_live = bool(self._loaded)
        self._now = Version(self._load(None))
        self.sentences = choice.sentences(self.pair.name)
        self._before: Version | None = None
        """What the present version has yet to be compared with."""
        self._is_metric_loaded = self._has_garbage = False
        self.loads = 1
        self.events = 0
        """Rises whenever there is something new to show."""
        self.saved: list[str] = []
        self.fault: Fault | None = None
        self.moves: Moves | None = None
        self.words: Sequence[MissingWord] = ()
        """The words to add, from the corpus or else the tests."""
        self._finding_words = self._find_words()

    @property
    def pair(self) -> Pair:
        """The last one that loaded."""
        return self._now.pair

    def step(self) -> bool:
        """Do the next small piece of work. Returns whether more is waiting."""
        stamps, seen = self._choice.stamps(), self._seen
        self._seen = stamps
        if stamps != seen:  # an editor may still be writing
            return False
        try:
            if stamps != self._loaded:
                self._reload(stamps)
                return True
            return self._compare()
        except (TransectError, OSError) as error:
            self.fault = _fault(error)
            self._before, self.sentences, self._finding_words = None, [], iter(())
            self.events += 1
            return False

    def _load(self, earlier: Pair | None) -> Pair:
        with collection_paused():
            pair = self._choice.load()
            pair.take_over(earlier)
            if self.is_live:
                pair.translate(["."])  # stages load when first used, and faults show then
        return pair

    def _reload(self, stamps: Stamps) -> None:
        saved = {path for path, _ in stamps.items() ^ self._loaded.items()}
        had_fault, self._loaded = self.fault, stamps
        # Accepting a test, say, leaves the pair as it is, and the list of what moved.
        is_text = (p.suffix in (".txt", ".json") and ".rules" not in p.suffixes for p in saved)
        if had_fault or not all(is_text):
            earlier, self._now = self._now, Version(self._load(self.pair))
            self._before = self._before or earlier
            self.saved, self.moves = sorted(path.name for path in saved), None
            self.loads += 1
        self.sentences = self._choice.sentences(self.pair.name)
        self._finding_words, self.fault = self._find_words(), None
        self.events += 1

    def _compare(self) -> bool:
        versions = filter(None, (self._now, self._before))
        if any(version.translate_more(self.sentences) for version in versions):
            return True
        if self._before:
            self.moves = find_moves(self._before, self._now, self.sentences)
            self._before = None
            self.events += 1
            self._has_garbage = True
        elif list(islice(self._finding_words, LINES_AT_ONCE)):
            return True
        elif self._has_garbage:  # a version's tables refer to themselves, and may take 100 MB
            self._has_garbage = False
            gc.collect()
        elif not self._is_metric_loaded:  # now, so that the first save does not wait for it
            self._is_metric_loaded = True
            if judged := [each for each in self.sentences if each.references][:1]:
                closeness(judged, self._now)
        return False

    def _find_words(self) -> Iterator[None]:
        lines = self._choice.corpus_sentences() or self.sentences
        found = MissingWords(self.pair, [s.source for s in lines], reference_columns(lines))
        yield from found.search()
        if (words := found.ranked()[0]) != tuple(self.words):
            self.words = words
            self.events += 1


def _fault(error: Exception) -> Fault:
    """Without the file's folder, since anyone who can reach the page reads it."""
    if not isinstance(error, InputError):
        return Fault(str(error))
    path, line = Path(error.path), error.line
    message = str(InputError(path.name, error.cause, line, error.column))
    if line is None or not path.is_file():
        return Fault(message)
    lines = list(enumerate(read_bytes(path).decode("utf-8", "replace").split("\n"), start=1))
    near = lines[max(line - 1 - _LINES_AROUND_A_FAULT, 0) : line + _LINES_AROUND_A_FAULT]
    return Fault(message, line, tuple((number, text.rstrip()[:300]) for number, text in near))
