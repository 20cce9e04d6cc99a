"""Copy a pair with its learned additions, as a folder that Apertium's tools can build."""

import re
from collections.abc import Callable, Sequence
from itertools import count, groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from transect.authoring.assembly.copied_stages import COPIED_WHOLE, copy_with_source
from transect.authoring.assembly.folder import Folder
from transect.authoring.assembly.plain_dictionary import plain_dictionary
from transect.authoring.dictionaries.editing import edited
from transect.authoring.dictionaries.writing import dictionary_xml, entry_xml, quoted
from transect.authoring.learning.shallow.additions import Additions
from transect.authoring.learning.shallow.observation import after_selection
from transect.authoring.learning.shallow.placing import SECTION, with_choices, with_disambiguations
from transect.authoring.learning.shallow.readings import last_grammar
from transect.authoring.learning.shallow.writing import (
    dictionary_entries,
    lexemes,
    selection_file,
    selection_rules,
    symbols_in,
    transfer_file,
)
from transect.corpus.text import read_bytes
from transect.engine.shallow.modes import Command
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.dix import Entry, parse_dictionary
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.supplement import supplement_names
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage
from transect.errors import TransectError

_ROLES = {
    "analysis": "automorf",
    "bilingual": "autobil",
    "generation": "autogen",
    "postgeneration": "autopgen",
}
_COMPANIONS = ("AUTHORS*", "COPYING*", "LICENSE*", "*.tsx")
_FROM_METALRX = (
    "apertium-metalrx $< $@.1",
    "apertium-metalrx-to-lrx $@.1 $@.2",
    "lrx-comp $@.2 $@",
    "rm $@.1 $@.2",
)

Definitions = Callable[[str, str], list[str]]
"""From a stage and the name of a paradigm that its compiled dictionary needs, to the entries."""


class Copy(NamedTuple):
    folder: Folder
    files: dict[str, str]
    """For a field of `Additions`, the file that has its latest rules."""
    counts: dict[str, int]
    """How many entries or rules each file gained."""


class PairCopier:
    PARTS = ("analysis", "bilingual", "generation", "choices", "chunk_rules", "word_rules")
    """What can be added to a copy, even where the pair has no source for it."""

    def __init__(self, pair: ShallowPair) -> None:
        self.pair = pair
        self.loader = pair.loader if isinstance(pair.loader, SourceLoader) else SourceLoader({})
        self._plain: dict[str, tuple[Document, frozenset[str]]] = {}

    def copy(self, path: Path, additions: Additions, definitions: Definitions) -> Copy:
        return _Copying(self, path, additions, definitions).copy

    def source(self, command: Command) -> Source | None:
        return self.loader.source(command.files[0]) if command.files else None

    def plain(self, stage: str, source: Source) -> tuple[Document, frozenset[str]]:
        """A dictionary that `lt-comp` needs no build step for, and its symbols."""
        if stage not in self._plain:
            path = source.document.path
            if source.build.default_senses_only:
                source = source._replace(document=Document(path, _without_senses(source)))
            document = Document(path, plain_dictionary(source))
            symbols = frozenset(each.get("n", "") for each in document.parse().iter("sdef"))
            self._plain[stage] = document, symbols
        return self._plain[stage]


def _without_senses(source: Source) -> bytes:
    """The pair's build hid its `slr` alternatives. A selection stage would bring them back."""
    sense, way, other = ("srl", "RL", "LR") if source.build.reverse else ("slr", "LR", "RL")
    if f"{sense}=".encode() not in source.document.content.replace(b"\0", b""):
        return source.document.content
    changes = {
        entry.number: {"i": "yes"} if entry.attributes.get("r") == way else {"r": other}
        for entry in parse_dictionary(source.document).entries()
        if sense in entry.attributes
    }
    return edited(source.document, changes, SECTION, (), ())


class _Copying:
    def __init__(
        self, copier: PairCopier, path: Path, additions: Additions, definitions: Definitions
    ) -> None:
        pair = copier.pair
        assert pair.languages
        self._copier, self._lessons, self._definitions = copier, additions, definitions
        self._languages = pair.languages
        self._folder = Folder(pair.languages, path)
        self.copy = Copy(self._folder, {}, {})
        commands = pair.mode.commands
        self._taken = {Path(file).name for command in commands for file in command.files}
        kinds = list(map(native_stage, commands))
        selects = after_selection(pair)
        for place, (stage, command) in enumerate(zip(pair.stage_names, commands, strict=True)):
            if place == selects and "choices" not in self.copy.files:
                self._selection(None)
            if stage == "postchunk":
                self._rewrites("chunk_rules", "apertium-interchunk", "t2x")
            if stage == "generation":
                self._rewrites("word_rules", "apertium-transfer -n", "t1x")
            if place == last_grammar(pair) and (source := copier.source(command)):
                self._grammar(" ".join((command.program, *command.options)), source)
            else:
                self._stage(stage, kinds[place], command)
        homes = (s.document.path.parent for c in commands if (s := copier.source(c)))
        for home in dict.fromkeys(homes):
            for file in (each for pattern in _COMPANIONS for each in sorted(home.glob(pattern))):
                if file.is_file():
                    name = self._free(re.sub(r"^\W|[^\w.-]", "_", file.name))
                    self._folder.add_named(name, read_bytes(file))

    def _stage(self, stage: str, kind: str | None, command: Command) -> None:
        folder, source = self._folder, self._copier.source(command)
        program = " ".join((command.program, *command.options))
        if kind in TRANSFER_STAGES:
            document = source.document if source else Document(command.files[0])
            name = re.sub(r"^apertium-[^.]+\.", "", document.path.name)
            folder.rule_stage(program, folder.add(name, document.content))
        elif source and kind == "selection" and "choices" not in self.copy.files:
            self._selection(source.document)
        elif source and kind and kind in COPIED_WHOLE:
            copy_with_source(folder, program, kind, source)
        elif source and stage in _ROLES:
            self._dictionary(stage, program, source)
        elif source:
            raise TransectError(
                f"{source.document.path.name} is the source of a second {kind} stage, which cannot "
                "be copied. Build the pair and give its .mode file, without `sources`."
            )
        elif stage in _ROLES and (
            dictionary_entries(stage, self._lessons) or self._supplement(command)
        ):
            self._supplemented(stage, program, command)
        else:
            # The learned .lrx file would be taken for the source of a compiled one.
            names = [Path(file).name for file in command.files]
            if kind == "selection" and not names[0].endswith(".base.bin"):
                names = [supplement_names(names[0])[0]]
            for name, file in zip(names, command.files, strict=True):
                folder.add_named(name, read_bytes(file))
            folder.stage(f"{program} $2" if kind == "tagger" else program, *names)

    def _free(self, name: str) -> str:
        names = (name if n == 1 else f"{name}.{n}" for n in count(1))
        return next(each for each in names if each not in self._folder.files)

    def _note(self, name: str, added: int, kind: str = "") -> None:
        if added:
            self.copy.counts[name] = added
        if kind:
            self.copy.files[kind] = name

    def _grammar(self, program: str, source: Source) -> None:
        rules, before = self._lessons.disambiguations, set(self._folder.files)
        document = Document(source.document.path, with_disambiguations(source.document, rules))
        copy_with_source(self._folder, program, "grammar", source._replace(document=document))
        name = next(each for each in self._folder.files if each not in before)
        self._note(name, len(rules), "disambiguations")

    def _selection(self, own: Document | None) -> None:
        folder, rules = self._folder, selection_rules(self._lessons.choices)
        if not own and not rules:
            return
        content = with_choices(own, self._lessons.choices) if own else selection_file(rules)
        is_meta = bool(own and own.path.suffix == ".metalrx")
        name = folder.add(f"{folder.direction}.{'metalrx' if is_meta else 'lrx'}", content)
        compiled = f"{folder.direction}.autolex.bin"
        folder.recipe(compiled, [name], *(_FROM_METALRX if is_meta else ["lrx-comp $< $@"]))
        folder.stage("lrx-proc -m", compiled)
        self._note(name, len(self._lessons.choices), "choices")

    def _rewrites(self, kind: str, program: str, extension: str) -> None:
        endings = (f"learned{number}.{extension}" for number in count(1))
        free = (e for e in endings if not any(name.endswith(f".{e}") for name in self._taken))
        for _, layer in groupby(getattr(self._lessons, kind), attrgetter("layer")):
            rules = list(layer)
            name = self._folder.add(next(free), transfer_file(rules, kind == "chunk_rules"))
            self._folder.rule_stage(program, name)
            self._note(name, len(rules), kind)

    def _dictionary(self, stage: str, program: str, source: Source) -> None:
        folder, reverse = self._folder, source.build.reverse
        document, defined = self._copier.plain(stage, source)
        entries = dictionary_entries(stage, self._lessons, reverse)
        symbols = sorted(symbols_in(entries) - defined)
        content = edited(document, {}, SECTION, entries, symbols) if entries else document.content
        first, second = self._languages
        subject = {
            "analysis": first,
            "bilingual": f"{second}-{first}" if reverse else f"{first}-{second}",
            "generation": second,
            "postgeneration": f"post-{second}",
        }[stage]
        # As in a language's own repository, the name says that the analyser is to be trimmed.
        package = first if source.trimmed else folder.direction
        files = [folder.add_named(f"apertium-{package}.{subject}.dix", content)]
        self._note(files[0], len(entries))
        if source.equivalents:
            files.append(folder.add(f"{first}.acx", _equivalents(source)))
        if not source.trimmed:
            folder.dictionary_stage(program, _ROLES[stage], "rl" if reverse else "lr", *files)
            return
        whole, bilingual = f"{first}.untrimmed.bin", f"{folder.direction}.autobil.bin"
        folder.recipe(whole, files, " ".join(("lt-comp lr $< $@", *files[1:])))
        folder.recipe(f"{folder.direction}.automorf.bin", [whole, bilingual], "lt-trim $^ $@")
        folder.stage(program, f"{folder.direction}.automorf.bin")

    def _supplement(self, command: Command) -> Source | None:
        return self._copier.loader.supplements.get(Path(command.files[0]).name)

    def _supplemented(self, stage: str, program: str, command: Command) -> None:
        """A dictionary that exists only compiled stays as it is, and new entries go beside it."""
        folder, paradigms, entries = self._folder, {}, []
        if earlier := self._supplement(command):
            written = parse_dictionary(earlier.document)
            paradigms = {each.name: _rewritten(each.entries) for each in written.paradigms}
            entries = [line for each in written.sections for line in _rewritten(each.entries)]
        for lexeme in lexemes(stage, self._lessons):
            if lexeme.paradigm not in paradigms:
                paradigms[lexeme.paradigm] = self._definitions(stage, lexeme.paradigm)
        new = dictionary_entries(stage, self._lessons)
        entries += new
        everything = [*entries, *(line for each in paradigms.values() for line in each)]
        compiled = f"{folder.direction}.{_ROLES[stage]}.bin"
        base, added = supplement_names(compiled)
        content = dictionary_xml(
            sorted(symbols_in(everything)),
            [(SECTION, "standard", entries)],
            paradigms.items(),
            comment=f"Entries to go with {base}, whose source is not here.",
        )
        folder.add_named(base, read_bytes(command.files[0]))
        self._note(folder.add_named(added, content), len(new))
        part, way = f"{added}.bin", "rl" if stage == "generation" else "lr"
        folder.recipe(part, [added], "apertium-validate-dictionary $<", f"lt-comp {way} $< $@")
        folder.recipe(compiled, [base, part], "lt-append $^ $@")
        folder.stage(program, compiled)


def _rewritten(entries: Sequence[Entry]) -> list[str]:
    return [entry_xml(entry.parts, entry.attributes) for entry in entries]


def _equivalents(source: Source) -> str:
    lines = [
        f"  <char value={quoted(character)}>"
        + "".join(f"<equiv-char value={quoted(other)}/>" for other in others)
        + "</char>"
        for character, others in source.equivalents.items()
    ]
    return "\n".join(["<analysis-chars>", *lines, "</analysis-chars>", ""])
