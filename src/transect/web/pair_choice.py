"""A pair that the site is asked to serve, and the files that belong to it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from transect.authoring.regression.sentences import Sentence, sentences_in_tests
from transect.engine.pairs import Pair, load_pair
from transect.engine.shallow.installed import installed_modes
from transect.errors import TransectError

Stamps = dict[Path, tuple[int, int]]
"""The time and size of some files."""

# Not an editor's swap file, a log, or the database of campaigns.
_PAIR_FILE = re.compile(
    r"Makefile(\.am)?|[^.#].*(?<!-output)\."
    r"(\w*x\d?|bin|cg3|hfst|json|lex[cd]|mode|prob|rules|toml|twol|txt|xml)",
    re.IGNORECASE,
)
_TEST_FOLDERS = ("test", "test/expected", "test/gold")


@dataclass(frozen=True)
class PairChoice:
    pair: str
    direction: str | None = None
    sources: Sequence[str] = ()
    prefer: Sequence[str] = ()
    corpus: str | None = None
    references: Sequence[str] = ()

    def load(self) -> Pair:
        pair = load_pair(
            self.pair,
            direction=self.direction,
            sources=self.sources,
            prefer=self.prefer,
            monolingual=True,
        )
        if not pair.languages:
            raise TransectError(f"the name {pair.name} does not tell the pair's languages.")
        return pair

    def sentences(self, direction: str) -> list[Sentence]:
        """The lines of the pair's tests, and then those of the corpus."""
        found = [s for folder in self._folders() for s in sentences_in_tests(folder, direction)]
        return [each for each in found + self.corpus_sentences() if each.source.strip()]

    def corpus_sentences(self) -> list[Sentence]:
        return list(self._read_corpus()) if self.corpus or self.references else []

    def stamps(self) -> Stamps:
        """Empty for an installed pair with no sources, which nobody edits."""
        folders = self._folders()
        # A language's sources are found in a folder of any name inside these.
        inner = {path.parent for folder in folders for path in folder.glob("*/apertium-*.*.*")}
        languages = [folder for folder in inner if not folder.name.startswith(".")]
        tests = [folder / name for folder in folders for name in _TEST_FOLDERS]
        files = [path for folder in (*folders, *languages, *tests) for path in _files_in(folder)]
        stamps = {}
        for path in (*files, *map(Path, filter(None, (self.corpus, *self.references)))):
            with suppress(OSError):  # an editor may be replacing it
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size
        return stamps

    def _folders(self) -> list[Path]:
        from transect.engine.semantic.folders import read_folder, semantic_folder

        named = self.sources if self.pair in installed_modes() else (self.pair, *self.sources)
        folders = [Path(each) for each in named if Path(each).is_dir()]
        if (mode := Path(self.pair).absolute()).is_file():
            folders += mode.parents[: 2 if mode.parent.name == "modes" else 1]
        if semantic := semantic_folder(self.pair):
            with suppress(TransectError, OSError):  # loading reports it
                folders += [semantic, *(file.parent for file in read_folder(semantic).files)]
        return list(dict.fromkeys(folder.resolve() for folder in folders))

    def _read_corpus(self) -> Iterable[Sentence]:
        from transect.corpus.formats import load_test_set

        if self.corpus is None:
            raise TransectError("a `reference` needs its source text. Give that as `corpus`.")
        text = load_test_set(source=self.corpus, references=self.references)
        rows = zip(text.sources or (), *text.references.values(), strict=True)
        for line, (source, *references) in enumerate(rows, start=1):
            place = f"{Path(self.corpus).name}:{line}"
            yield Sentence(place, source, tuple(filter(str.strip, references)))


def _files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if _PAIR_FILE.fullmatch(path.name)]
    return []
