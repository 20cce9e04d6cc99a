"""Build a new pair's folder, empty or assembled from two other pairs."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from transect.authoring.assembly.adapters import write_adapters
from transect.authoring.assembly.copied_stages import COPIED_WHOLE, copy_with_source
from transect.authoring.assembly.folder import Folder
from transect.authoring.assembly.plain_dictionary import plain_dictionary
from transect.authoring.assembly.result import NewPair
from transect.authoring.assembly.source_pairs import Donor, find_donors
from transect.authoring.crossing.cross_model import CrossModel
from transect.authoring.crossing.crosser import Corpora, Crosser
from transect.authoring.crossing.review import write_review
from transect.authoring.dictionaries.language import find_language
from transect.corpus.text import read_bytes
from transect.engine.shallow.modes import Command
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage
from transect.errors import TransectError
from transect.language.codes import LanguagePair

REVIEW_SHEET = "review.xlsx"

_DICTIONARY_STAGES = {
    "analysis": ("automorf", "lr"),
    "generation": ("autogen", "rl"),
    "postgeneration": ("autopgen", "lr"),
}
_NOTICES = ("AUTHORS", "COPYING", "LICENSE")


def start_empty(languages: LanguagePair, path: Path) -> NewPair:
    from transect.authoring.assembly.empty_pair import fill_empty

    if languages.source == languages.target:
        raise TransectError("a pair needs two different languages.")
    folder = Folder(languages, path)
    fill_empty(folder, languages)
    folder.save()
    return NewPair(path, folder.direction, sorted(folder.files))


def assemble(
    languages: LanguagePair,
    path: Path,
    pairs: tuple[Path, Path],
    sources: Sequence[Path],
    corpora: Corpora,
    model: CrossModel | None,
) -> NewPair:
    folder = Folder(languages, path)
    first, second = find_donors(pairs, *languages, sources)
    crosser = Crosser(first.bilingual, second.bilingual, languages, sources)
    crossing = crosser.cross(corpora, model)
    rules = first.rules(), second.rules()
    pivot = find_language(second.languages[0], second.bilingual, sources)
    adapters = write_adapters(crosser, crossing.forward, rules, pivot)
    stages = _Stages(folder, languages)
    for command in first.commands[: first.position("bilingual")]:
        stages.copy(first, command)
    dictionary = folder.add(f"{languages}.dix", crossing.to_xml())
    folder.dictionary_stage("lt-proc -b", "autobil", "lr", dictionary)
    folder.rule_stage("apertium-transfer -b", folder.add("pivot.t1x", adapters.pivot))
    for command in first.transfer:
        if command.program != "lsx-proc":  # it knows the pivot's words
            stages.copy(first, command)
    folder.stage("apertium-pretransfer")
    folder.rule_stage("apertium-transfer -n", folder.add("bridge.t1x", adapters.bridge))
    for command in second.transfer:
        stages.copy(second, command, keep_name=True)
    if adapters.last:
        folder.stage("apertium-pretransfer")
    for name, content in adapters.last.items():
        folder.rule_stage("apertium-transfer -n", folder.add(f"{name}.t1x", content))
    for command in second.commands[second.position("generation") :]:
        stages.copy(second, command)
    rule_count = sum(len(root.findall("section-rules/rule")) for each in rules for root in each)
    for donor in (first, second):
        for name in _NOTICES:
            if (donor.folder / name).is_file():
                origin = re.sub(r"[^\w.-]", "_", donor.folder.resolve().name)
                folder.add_named(f"{name}.{origin}", read_bytes(donor.folder / name))
    with TemporaryDirectory() as scratch:
        write_review(crossing, Path(scratch, REVIEW_SHEET))
        folder.add_named(REVIEW_SHEET, Path(scratch, REVIEW_SHEET).read_bytes())
    folder.save()
    return NewPair(path, folder.direction, sorted(folder.files), crossing, rule_count)


class _Stages:
    """Copies stages under the new pair's names: their sources, or else their compiled files."""

    def __init__(self, folder: Folder, languages: LanguagePair) -> None:
        self._folder, self._languages = folder, languages

    def copy(self, donor: Donor, command: Command, keep_name: bool = False) -> None:
        """With `keep_name`, the files go on naming the donor's direction."""
        folder, kind, source = self._folder, native_stage(command), donor.source(command)
        program = " ".join((command.program, *command.options))
        if kind in TRANSFER_STAGES:
            document = donor.document(command)
            name = self._renamed(document.path, keep_name)
            folder.rule_stage(program, folder.add(name, document.content))
        elif source and kind and kind in COPIED_WHOLE:
            copy_with_source(folder, program, kind, source)
        elif source and kind in _DICTIONARY_STAGES:
            code = self._languages[kind != "analysis"]
            name = f"post-{code}" if kind == "postgeneration" else code
            files = [folder.add(f"{name}.dix", plain_dictionary(source))]
            if kind == "analysis":
                files += self._companions(source.document.path)
            folder.dictionary_stage(program, *_DICTIONARY_STAGES[kind], *files)
        else:
            paths = map(Path, command.files)
            names = [folder.add_named(self._renamed(p, keep_name), read_bytes(p)) for p in paths]
            folder.stage(f"{program} $2" if kind == "tagger" else program, *names)

    def _companions(self, analyser: Path) -> list[str]:
        """Copy the tagset and the character equivalences, and give the name of the latter."""
        names = {
            suffix: self._folder.add(self._languages.source + suffix, read_bytes(path))
            for suffix in (".tsx", ".acx")
            if (path := analyser.with_suffix(suffix)).is_file()
        }
        return [names[".acx"]] if ".acx" in names else []

    def _renamed(self, path: Path, keep_name: bool) -> str:
        """`apertium-eu-es.eu-es.t1x` gives `eu-en.t1x`."""
        name = re.sub(r"^apertium-[^.]+\.", "", path.name)
        if keep_name:
            return name
        return re.sub(r"^[a-z]{2,3}(_\w+)?-[a-z]{2,3}(_\w+)?(?=\.)", str(self._languages), name)
