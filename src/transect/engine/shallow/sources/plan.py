"""Which file each of a mode's stages reads: a source, a compiled file, or an installed one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from transect.engine.shallow.arx import load_anaphora
from transect.engine.shallow.installed import folder_modes, installed_modes
from transect.engine.shallow.modes import Command, Mode, read_mode
from transect.engine.shallow.sources.dix import read_equivalents
from transect.engine.shallow.sources.layout import DictionarySource, Layout
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.sources.makefile import Makefile, Step, steps_between
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.rule_variants import for_variety
from transect.engine.shallow.sources.supplement import supplement_names
from transect.engine.shallow.sources.unread import Unread
from transect.engine.shallow.sources.variants import Build
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage
from transect.errors import InputError

# Only a Makefile says whether a build keeps the default senses alone. These do, in Debian 12.
_DEFAULT_STEP_WITHOUT_MAKEFILE = {("apertium-spa-cat.spa-cat.dix", False)}  # file, and if reversed


def plan_sources(
    mode: Mode, folders: Sequence[Path], monolingual: bool = False
) -> tuple[Mode, SourceLoader]:
    """Where several folders have a stage's source, the first one's is taken."""
    plan = _Plan(mode, folders)
    commands = tuple(map(plan.command, range(len(mode.commands))))
    used = {source.document.path.parent for source in plan.sources.values()}
    used.update(Path(file).parent for command in commands for file in command.files)
    for folder in folders:
        if folder not in used and not plan.layout.has_sources_in(folder):
            cause = f"holds no source file of {mode.name}, such as a .dix, .lrx or .t1x file."
            raise InputError(folder, cause)
    look_ups = (c.files[0] for c in commands if native_stage(c) == "bilingual" and c.files)
    loader = SourceLoader(plan.sources, next(look_ups, ""), monolingual, plan.supplements)
    loader.unread = plan.unread(commands)
    return mode._replace(commands=commands), loader


def unread_beside(mode: Mode, folder: Path) -> Unread:
    """A `.mode` file runs the built files, whatever sources lie in its pair's folder."""
    return _Plan(mode, [folder]).unread(mode.commands)


def _pipeline(mode: Mode) -> list[tuple[str, set[str], list[str]]]:
    """What a mode does, wherever its files lie."""
    return [(c.program, set(c.letters), [Path(f).name for f in c.files]) for c in mode.commands]


class _Plan:
    def __init__(self, mode: Mode, folders: Sequence[Path]) -> None:
        self._mode = mode
        self._described = [
            folder / "modes.xml"
            for folder in folders
            if (folder / "modes.xml").is_file() and mode.name in folder_modes(folder)
        ]
        others = [name for path in self._described for name in folder_modes(path.parent)]
        self.layout = Layout(folders, mode.name, others or installed_modes())
        written = [*self.layout.named("Makefile"), *self.layout.named("Makefile.am")]
        # Where a folder has both, the first was generated from the second.
        self._makefiles = list(map(Makefile, {path.parent: path for path in written}.values()))
        self._reasons: dict[Path, str] = {}
        self.sources: dict[str, Source] = {}
        self.supplements: dict[str, Source] = {}

    def command(self, index: int) -> Command:
        """With the files that it is to read. A source goes by the name of its compiled file."""
        command = self._mode.commands[index]
        if source := self._source(command, self._is_target_side(index)):
            name = Path(command.files[0]).name
            self.sources[name] = source
            return command._replace(files=(name,))
        if supplemented := self._supplement(command):
            base, self.supplements[base.name] = supplemented
            return command._replace(files=(str(base),))
        return command._replace(files=tuple(self._built(Path(f), command) for f in command.files))

    def _is_target_side(self, index: int) -> bool:
        earlier = self._mode.commands[: index + 1]
        return any(c.depends_on_marks or native_stage(c) == "generation" for c in earlier)

    def _source(self, command: Command, target_side: bool) -> Source | None:
        kind, layout = native_stage(command), self.layout
        if not kind or not command.files:
            return None
        wanted, path = Path(command.files[0]), None
        if kind in TRANSFER_STAGES:
            found = layout.transfer(wanted)
            return found and Source(for_variety(Document(found[0]), self._build(wanted, *found)))
        if kind == "selection" and (path := layout.selection(wanted)):
            build = self._build(wanted, path, Build(is_stated=True))
            return Source(for_variety(Document(path), build))
        if kind == "anaphora":
            path = layout.same_name(wanted)
        elif kind == "grammar" and (path := layout.grammar(wanted, target_side)):
            return self._grammar(Document(path))
        elif kind == "separable":
            return self._dictionary(wanted, layout.separable(wanted))
        elif command.program == "lt-proc":
            selects = any(each.program == "lrx-proc" for each in self._mode.commands)
            return self._dictionary(wanted, layout.dictionary(wanted, selects))
        return Source(Document(path)) if path else None

    def _grammar(self, document: Document) -> Source | None:
        """One that needs the installed program runs from its built file."""
        from transect.engine.shallow.grammar.loading import load_source, source_files
        from transect.engine.shallow.grammar.tags import UnsupportedFeatureError

        files = source_files(document.path, document.content)
        try:
            load_source(files)
        except UnsupportedFeatureError as error:
            feature, file, line = error.args
            self._reasons[document.path] = f", as only cg-proc runs {feature} ({file.name}:{line})"
            return None
        except InputError:
            pass  # it is raised again when the stage is needed
        del files[document.path]
        return Source(document, included=files)

    def _dictionary(self, wanted: Path, found: DictionarySource | None) -> Source | None:
        if found is None:
            return None
        equivalents = read_equivalents(found.equivalents) if found.equivalents else {}
        default_step = (found.path.name, found.build.reverse) in _DEFAULT_STEP_WITHOUT_MAKEFILE
        build = self._build(wanted, found.path, replace(found.build, default_step=default_step))
        return Source(Document(found.path), build, equivalents, found.trimmed)

    def _build(self, wanted: Path, source: Path, guessed: Build) -> Build:
        return guessed.following([step.command for step in self._steps(wanted, source)])

    def _steps(self, wanted: Path, source: Path) -> list[Step]:
        return steps_between(self._makefiles, source.name, wanted.name)

    def _supplement(self, command: Command) -> tuple[Path, Source] | None:
        if command.program != "lt-proc" or not command.files:
            return None
        base, added = (self.layout.same_name(Path(n)) for n in supplement_names(command.files[0]))
        build = Build(reverse=native_stage(command) == "generation")
        return (base, Source(Document(added), build)) if base and added else None

    def _built(self, wanted: Path, command: Command) -> str:
        """A tagger's model, the rules of another program, or a file whose source is absent."""
        if wanted.suffix == ".prob" and (model := self.layout.tagger(wanted)):
            return str(model)
        if not native_stage(command) and (own := self.layout.same_name(wanted)):
            return str(own)
        never_read = native_stage(command) and str(wanted) != command.files[0]
        if wanted.is_file() or never_read:
            return str(wanted)
        if installed := installed_modes().get(self._mode.name):
            for file in (file for each in read_mode(installed).commands for file in each.files):
                if Path(file).name == wanted.name:
                    return file
        raise InputError(
            wanted,
            f"{self._mode.name} needs this file, and neither it nor a source of it is there.\n"
            "Name the folder of its source with `sources`, build the pair, or install it.",
        )

    def unread(self, commands: Sequence[Command]) -> Unread:
        unread, layout = Unread(), self.layout
        read = {s.document.path for s in (*self.sources.values(), *self.supplements.values())}
        installed = []
        for index, command in enumerate(commands):
            if not command.files:
                continue
            target_side, source = self._is_target_side(index), self.sources.get(command.files[0])
            if source:
                self._note_source(unread, Path(command.files[0]), source)
                continue
            built = Path(command.files[-1 if not native_stage(command) else 0])
            if not built.is_file():
                continue  # an error once the stage is needed
            paths = [p for p in layout.possible_sources(built, target_side) if p not in read]
            for path in paths:
                if built.suffix == ".prob":
                    unread.tagger_definition(path, built)
                else:
                    unread.source(path, built, self._reasons.get(path, ""))
            if not paths and built.parent.resolve() not in map(Path.resolve, layout.folders):
                installed.append(built.name)
        if installed and read:
            unread.notices.append(
                f"no source was found for {', '.join(dict.fromkeys(installed))}, so the built "
                "files run. To read a source, name its folder with `sources`."
            )
        for path in self._described:
            if path != Path(self._mode.path):
                unread.built_from[path] = None
                if _pipeline(folder_modes(path.parent)[self._mode.name]) != _pipeline(self._mode):
                    unread.notices.append(
                        f"{path} gives {self._mode.name} other stages than {self._mode.path}, "
                        "which runs instead. To run them, name its folder as the pair."
                    )
        return unread

    def _note_source(self, unread: Unread, wanted: Path, source: Source) -> None:
        document = source.document
        unread.steps(self._steps(wanted, document.path), wanted.name)
        if document.path.suffix == ".metalrx" and (lines := document.lines("seq")):
            unread.notices.append(
                f"{document.path.name}:{lines[0]}: each <seq> is left out of its rule, "
                "as apertium-metalrx leaves it out."
            )
        elif wanted.suffix == ".arx" and load_anaphora(document.path, document.content).old_layout:
            unread.notices.append(
                f"{document.path.name}: an <anaphor> outside <def-parameter> has no effect, "
                "here or in apertium-anaphora 1.1."
            )
