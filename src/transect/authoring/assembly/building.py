"""Build a new pair's folder, empty or assembled from two other pairs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from transect.authoring.assembly.bridge_stage import bridge_rules
from transect.authoring.assembly.copied_stages import COPIED_WHOLE, copy_with_source
from transect.authoring.assembly.folder import Folder
from transect.authoring.assembly.plain_dictionary import plain_dictionary
from transect.authoring.assembly.result import NewPair
from transect.authoring.assembly.source_pairs import Donor, find_donors
from transect.authoring.crossing.cross_model import CrossModel
from transect.authoring.crossing.crosser import Corpora, Crosser
from transect.authoring.crossing.pivot_dictionary import PivotDictionary
from transect.authoring.crossing.review import write_review
from transect.authoring.dictionaries.units import Unit, lemma_of
from transect.corpus.text import read_bytes
from transect.corpus.xml import Element
from transect.engine.shallow.modes import Command
from transect.engine.shallow.sources.places import Document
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
_LITERAL_WORD = re.compile(r"(?:^|[{^])([^{}^$<>]+)$")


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
    stages = _Stages(folder, languages)
    look_up = first.position("bilingual")
    for command in first.commands[:look_up]:
        stages.copy(first, command)
    dictionary = folder.add(f"{languages}.dix", crossing.to_xml())
    folder.dictionary_stage("lt-proc -b", "autobil", "lr", dictionary)
    stages.rules.clear()
    for command in first.commands[look_up + 1 :]:
        if command.program not in ("lrx-proc", "lsx-proc"):  # they know the pivot's words
            stages.copy(first, command)
    rule_count = sum(len(root.findall("section-rules/rule")) for root in stages.rules)
    if target := crosser.monolingual[1]:
        own = {(w.lemma, w.pos): w for w in _literals(stages.rules, crosser.inputs[1])}
        foreign = [word for key, word in own.items() if not target.generated.forms(*key)]
        tags = {tag for link in crosser.inputs[0].to_pivot for tag in link.target.tags}
        tags.update(tag for root in stages.rules for tag in _tags_written(root))
        rules = bridge_rules(crosser.from_pivot(foreign), target.generated, tags)
        folder.stage("apertium-pretransfer")
        folder.rule_stage("apertium-transfer -n", folder.add("bridge.t1x", rules))
    for command in second.commands[second.position("generation") :]:
        stages.copy(second, command)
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
        self.rules: list[Element] = []

    def copy(self, donor: Donor, command: Command) -> None:
        folder, kind, source = self._folder, native_stage(command), donor.source(command)
        program = " ".join((command.program, *command.options))
        if kind in TRANSFER_STAGES:
            document = source.document if source else Document(command.files[0])
            self.rules.append(document.parse())
            folder.rule_stage(program, folder.add(self._renamed(document.path), document.content))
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
            names = [folder.add_named(self._renamed(Path(f)), read_bytes(f)) for f in command.files]
            folder.stage(f"{program} $2" if kind == "tagger" else program, *names)

    def _companions(self, analyser: Path) -> list[str]:
        """Copy the tagset and the character equivalences, and give the name of the latter."""
        names = {
            suffix: self._folder.add(self._languages.source + suffix, read_bytes(path))
            for suffix in (".tsx", ".acx")
            if (path := analyser.with_suffix(suffix)).is_file()
        }
        return [names[".acx"]] if ".acx" in names else []

    def _renamed(self, path: Path) -> str:
        """`apertium-eu-es.eu-es.t1x` gives `eu-en.t1x`."""
        name = re.sub(r"^apertium-[^.]+\.", "", path.name)
        return re.sub(r"^[a-z]{2,3}(_\w+)?-[a-z]{2,3}(_\w+)?(?=\.)", str(self._languages), name)


def _literals(roots: list[Element], onward: PivotDictionary) -> Iterator[Unit]:
    """The words that rules write: a text followed by tags, or one assigned as a lemma."""
    for text in (text for root in roots for text in root.iter("lit")):
        if word := _LITERAL_WORD.search(text.get("v", "")):
            lemma, before, after = lemma_of(word[1]), text.getprevious(), text.getnext()
            if after is not None and after.tag == "lit-tag":
                yield Unit(lemma, tuple(after.get("v", "").split(".")))
            elif (
                before is not None and text.xpath("parent::let") and "lem" in before.get("part", "")
            ):
                links = onward.by_pivot.get(lemma, ())
                yield from (Unit(lemma, link.source.tags[:1]) for link in links if link.source.tags)


def _tags_written(root: Element) -> Iterator[str]:
    for element in root.iter("lit-tag", "attr-item"):
        yield from (element.get("v") or element.get("tags", "")).split(".")
