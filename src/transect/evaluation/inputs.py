"""Test sets and systems as a command line or a project file names them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated

from transect.corpus.file_options import current_file_options
from transect.settings import Langs, Option, Settings
from transect.systems.options import SystemOptions

if TYPE_CHECKING:
    from transect.corpus.formats import Reading
    from transect.corpus.testset import TestSet
    from transect.systems.protocol import System

_SYSTEM_HELP = (
    "A file of outputs, cmd:PROGRAM ARGS, apy:URL, libre:URL, chat:URL#MODEL, model:ID_OR_DIR "
    "or pair:PAIR. Repeatable; the first is the baseline."
)


@dataclass(frozen=True)
class TestFiles(Settings):
    """The files that make up a test set."""

    source: Annotated[
        str | None, Option("Source text, one segment a line.", "FILE", "--source -s")
    ] = None
    reference: Annotated[
        Sequence[str], Option("A reference translation. Repeatable.", "FILE", "--reference -r")
    ] = ()
    testset: Annotated[
        str | None, Option("A test set as a table, JSON, Parquet, XML, TMX, XLIFF or PO.", "FILE")
    ] = None
    documents: Annotated[str | None, Option("Each segment's document, one a line.", "FILE")] = None
    domains: Annotated[str | None, Option("Each segment's domain, one a line.", "FILE")] = None
    columns: Annotated[
        str | None, Option("As source=English,reference=German, or source,reference,-.", "LIST")
    ] = None
    langs: Langs = None

    @property
    def arguments(self) -> list[str]:
        """The words that name this test set to another command. Empty if none was given."""
        named = [("--testset", self.testset), ("-s", self.source)]
        named += [("-r", reference) for reference in self.reference]
        if not any(value for _, value in named):
            return []
        named += [("--documents", self.documents), ("--columns", self.columns)]
        words = [word for flag, value in named if value for word in (flag, str(value))]
        return [*words, *current_file_options().arguments]

    @property
    def reading(self) -> "Reading":
        from transect.corpus.formats import Reading
        from transect.language.codes import parse_langs

        return Reading(
            languages=parse_langs(self.langs) if self.langs else None, columns=self.columns
        )

    def with_source_in(self, specs: Sequence[str]) -> "TestFiles":
        """With no source given, a bilingual file that is named as a system is the source too."""
        from transect.corpus.localisation.reading import BILINGUAL_SUFFIXES
        from transect.systems.specs import parse_spec

        files = (spec.target for spec in map(parse_spec, specs) if spec.kind == "file")
        bilingual = next((f for f in files if f.lower().endswith(BILINGUAL_SUFFIXES)), None)
        is_given = self.source or self.testset or self.reference
        return self if is_given or not bilingual else replace(self, source=bilingual)

    def load(self, reading: "Reading | None" = None) -> "TestSet":
        from transect.corpus.formats import load_test_set

        return load_test_set(
            self.testset,
            source=self.source,
            references=self.reference,
            documents=self.documents,
            domains=self.domains,
            reading=reading or self.reading,
        )


@dataclass(frozen=True)
class SystemChoice(SystemOptions):
    """Systems by their specs, with how they run."""

    system: Annotated[Sequence[str], Option(_SYSTEM_HELP, "[NAME=]SPEC")] = field(
        default=(),
        repr=False,  # may hold keys
    )
    langs: Langs = None

    @property
    def specs(self) -> Sequence[str]:
        return self.system

    @property
    def options(self) -> SystemOptions:
        return SystemOptions.taken_from({**vars(self), "languages": self.langs or None})

    def open(
        self, test_set: "TestSet | None" = None, reading: "Reading | None" = None
    ) -> "list[System]":
        from transect.systems.opening import open_systems

        return open_systems(self.specs, self.options, test_set=test_set, reading=reading)
