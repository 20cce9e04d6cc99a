"""Find the two existing pairs that a new pair takes its stages from."""

from collections.abc import Sequence
from pathlib import Path

from transect.authoring.dictionaries.language import same_language
from transect.corpus.xml import Element
from transect.engine.shallow.installed import folder_modes
from transect.engine.shallow.modes import Command
from transect.engine.shallow.sources.loader import Source
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.plan import plan_sources
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage
from transect.errors import InputError


class Donor:
    def __init__(self, folder: Path, name: str, others: Sequence[Path], gives_source: bool) -> None:
        """Only the stages that it gives need to be there."""
        self.folder = folder
        mode = folder_modes(folder)[name]
        self.kinds = [native_stage(command) for command in mode.commands]
        look_up, end = self.position("bilingual"), self.position("generation")
        given = mode.commands[:end] if gives_source else mode.commands[look_up:]
        # Selection rules choose among translations that the crossed dictionary does not have.
        unused = [c for c in mode.commands[look_up:end] if c.program == "lrx-proc"]
        given = tuple(command for command in given if command not in unused)
        self.languages = name.split("-")
        language = self.languages[not gives_source]
        usable = [other for other in others if _has_dictionary(other, language)]
        mode, self._loader = plan_sources(mode._replace(commands=given), [*usable, folder])
        self.commands = mode.commands
        self.kinds = [native_stage(command) for command in self.commands]
        source = self.source(self.commands[self.position("bilingual")])
        if not source:
            raise InputError(folder, f"it lacks the source of {name}'s bilingual dictionary.")
        self.bilingual = source.document.path
        stop = None if gives_source else self.position("generation")
        self.transfer = self.commands[self.position("bilingual") + 1 : stop]
        """The stages between lexical selection and generation."""

    def rules(self) -> list[Element]:
        """The files of those stages that are transfer rules."""
        ruled = (each for each in self.transfer if native_stage(each) in TRANSFER_STAGES)
        return [self.document(command).parse() for command in ruled]

    def document(self, command: Command) -> Document:
        source = self.source(command)
        return source.document if source else Document(command.files[0])

    def source(self, command: Command) -> Source | None:
        return self._loader.source(command.files[0]) if command.files else None

    def position(self, kind: str) -> int:
        if kind not in self.kinds:
            raise InputError(self.folder, f"its {kind} stage is not one that Transect can reuse.")
        return self.kinds.index(kind)


def find_donors(
    folders: tuple[Path, Path], source: str, target: str, others: Sequence[Path]
) -> tuple[Donor, Donor]:
    """The pair that translates from the source language comes first."""
    offered = {folder: _directions(folder) for folder in folders}
    for first, second in (folders, folders[::-1]):
        for start, pivot in offered[first]:
            for middle, end in offered[second]:
                if all(map(same_language, (start, middle, end), (source, pivot, target))):
                    return (
                        Donor(first, f"{start}-{pivot}", others, gives_source=True),
                        Donor(second, f"{middle}-{end}", others, gives_source=False),
                    )
    found = ", ".join("-".join(each) for folder in folders for each in offered[folder])
    cause = f"with {folders[1]}, it has no way from {source} to {target}. They offer {found}."
    raise InputError(folders[0], cause)


def _directions(folder: Path) -> list[tuple[str, str]]:
    """Those for a language's default variety first."""
    if not folder.is_dir() or not (modes := folder_modes(folder)):
        raise InputError(folder, "this is not the folder of a pair's sources, with its modes.xml.")
    named = (name.split("-") for name in sorted(modes, key=len))
    return [(codes[0], codes[1]) for codes in named if len(codes) == 2]


def _has_dictionary(folder: Path, language: str) -> bool:
    return any(same_language(p.stem.rpartition(".")[2], language) for p in folder.glob("*.*dix"))
