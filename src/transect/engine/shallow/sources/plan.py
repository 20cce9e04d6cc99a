"""Which file each of a mode's stages reads: a source, a compiled file, or an installed one."""

from collections.abc import Sequence
from pathlib import Path

from transect.engine.shallow.installed import folder_modes, installed_modes
from transect.engine.shallow.modes import Command, Mode, read_mode
from transect.engine.shallow.sources.dix import read_equivalents
from transect.engine.shallow.sources.layout import Layout
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.rule_variants import for_variety
from transect.engine.shallow.sources.supplement import supplement_names
from transect.engine.shallow.sources.variants import Build
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage
from transect.errors import InputError


def plan_sources(
    mode: Mode, folders: Sequence[Path], monolingual: bool = False
) -> tuple[Mode, SourceLoader]:
    """Where several folders have a stage's source, the first one's is taken."""
    layout = Layout(folders, mode.name, _directions(mode, folders))
    selects_senses = any(command.program == "lrx-proc" for command in mode.commands)
    sources: dict[str, Source] = {}
    supplements: dict[str, Source] = {}
    commands, bilingual = [], ""
    for command in mode.commands:
        if source := _source_of(command, layout, selects_senses):
            name = Path(command.files[0]).name
            sources[name], files = source, [name]
        elif supplemented := _supplement_of(command, layout):
            base, supplements[base.name] = supplemented
            files = [str(base)]
        else:
            files = [_ready_made(Path(file), command, mode, layout) for file in command.files]
        commands.append(command._replace(files=tuple(files)))
        if native_stage(command) == "bilingual":
            bilingual = files[0]
    used = {source.document.path.parent for source in sources.values()}
    used.update(Path(file).parent for command in commands for file in command.files)
    for folder in folders:
        if folder not in used and not layout.has_sources_in(folder):
            cause = f"holds no source file of {mode.name}, such as a .dix, .lrx or .t1x file."
            raise InputError(folder, cause)
    loader = SourceLoader(sources, bilingual, monolingual, supplements)
    return mode._replace(commands=tuple(commands)), loader


def _directions(mode: Mode, folders: Sequence[Path]) -> set[str]:
    described = [folder for folder in folders if (folder / "modes.xml").is_file()]
    names = {name for folder in described for name in folder_modes(folder)}
    return names if mode.name in names else set(installed_modes())


def _source_of(command: Command, layout: Layout, selects_senses: bool) -> Source | None:
    kind = native_stage(command)
    if not kind or not command.files:
        return None
    wanted = Path(command.files[0])
    if kind in TRANSFER_STAGES:
        found = layout.transfer(wanted)
        return found and Source(for_variety(Document(found[0]), found[1]))
    if kind == "selection":
        path = layout.selection(wanted)
        return Source(Document(path)) if path else None
    if command.program == "lt-proc" and (dictionary := layout.dictionary(wanted, selects_senses)):
        equivalents = read_equivalents(dictionary.equivalents) if dictionary.equivalents else {}
        return Source(Document(dictionary.path), dictionary.build, equivalents, dictionary.trimmed)
    return None


def _supplement_of(command: Command, layout: Layout) -> tuple[Path, Source] | None:
    if command.program != "lt-proc" or not command.files:
        return None
    base, added = (layout.same_name(Path(name)) for name in supplement_names(command.files[0]))
    build = Build(reverse=native_stage(command) == "generation")
    return (base, Source(Document(added), build)) if base and added else None


def _ready_made(wanted: Path, command: Command, mode: Mode, layout: Layout) -> str:
    """A tagger's model, a grammar for another program, or a dictionary whose source is absent."""
    if wanted.suffix == ".prob" and (model := layout.tagger(wanted)):
        return str(model)
    never_read = native_stage(command) and str(wanted) != command.files[0]
    if wanted.is_file() or never_read:
        return str(wanted)
    if installed := installed_modes().get(mode.name):
        for file in (file for each in read_mode(installed).commands for file in each.files):
            if Path(file).name == wanted.name:
                return file
    raise InputError(
        wanted,
        f"{mode.name} needs this file, and neither it nor a source of it is there.\n"
        "Name the folder of its source with --sources DIR, build the pair, or install it.",
    )
