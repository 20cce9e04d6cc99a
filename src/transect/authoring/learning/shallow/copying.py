"""Copy a pair with its learned additions, as a folder that Apertium's tools can build."""

import re
from collections.abc import Callable, Sequence
from itertools import count, groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from transect.authoring.assembly.folder import Folder, safe_name
from transect.authoring.assembly.plain_dictionary import has_varieties, plain_dictionary
from transect.authoring.dictionaries.editing import edited
from transect.authoring.dictionaries.expansion import resolve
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
from transect.engine.shallow.modes import Command, read_modes_xml
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.dix import Entry, parse_dictionary
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.supplement import supplement_names
from transect.engine.shallow.sources.variants import Build
from transect.engine.shallow.stage_table import TRANSFER_STAGES, native_stage

_ROLES = {"analysis": "automorf", "bilingual": "autobil", "generation": "autogen"}
_EXPANSION = Path(__file__).with_name("expand-metadix.xsl")
_COMPANIONS = ("AUTHORS*", "COPYING*", "LICENSE*", "*.tsx")
_FROM_METALRX = (
    "apertium-metalrx $< $@.1",
    "apertium-metalrx-to-lrx $@.1 $@.2",
    "lrx-comp $@.2 $@",
    "rm $@.1 $@.2",
)

_PREFIXES = re.compile(r"""n\s*=\s*["']prefixes_""")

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
        self._dictionaries: dict[str, tuple[Source, frozenset[str]]] = {}
        described = Path(pair.mode.path)
        modes = read_modes_xml(described).values() if described.suffix == ".xml" else [pair.mode]
        self.compiled_rules = {
            Path(command.files[0]).name: Path(command.files[1]).name
            for mode in modes
            for command in mode.commands
            if len(command.files) == 2
        }
        """The names by which the pair's other modes know its compiled transfer rules."""

    def copy(self, path: Path, additions: Additions, definitions: Definitions) -> Copy:
        return _Copying(self, path, additions, definitions).copy

    def source(self, command: Command) -> Source | None:
        return self.loader.source(command.files[0]) if command.files else None

    def dictionary(self, compiled: str, source: Source) -> tuple[Source, frozenset[str]]:
        """As the copy's Makefile can build it, and its symbols."""
        if compiled not in self._dictionaries:
            document, build, path = source.document, source.build, source.document.path
            if build.default_senses_only:
                document = Document(path, _without_senses(source))
            # Only the pair's own scripts can take these steps.
            if build.default_step or document.contains(_PREFIXES):
                content = plain_dictionary(source._replace(document=document))
                document = Document(path.with_suffix(".dix"), content)
            source, parsed = source._replace(document=document), parse_dictionary(document)
            build = resolve(build, parsed) if has_varieties(source) else Build(build.reverse)
            self._dictionaries[compiled] = source._replace(build=build), frozenset(parsed.symbols)
        return self._dictionaries[compiled]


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
        self._folder = Folder(pair.languages, path)
        self.copy = Copy(self._folder, {}, {})
        commands = pair.mode.commands
        self._taken = {Path(file).name for command in commands for file in command.files}
        kinds = list(map(native_stage, commands))
        selects = after_selection(pair)
        for place, (stage, command) in enumerate(zip(pair.stage_names, commands, strict=True)):
            if place == selects and "choices" not in self.copy.files:
                self._selection()
            self._rewrites("chunk_rules", stage, "apertium-interchunk", "t2x")
            self._rewrites("word_rules", stage, "apertium-transfer -n", "t1x")
            self._stage(stage, kinds[place], command, place == last_grammar(pair))
        homes = (s.document.path.parent for c in commands if (s := copier.source(c)))
        for home in dict.fromkeys(homes):
            for file in (each for pattern in _COMPANIONS for each in sorted(home.glob(pattern))):
                if file.is_file():
                    name = self._free(re.sub(r"^\W|[^\w.-]", "_", file.name))
                    self._folder.add_named(name, read_bytes(file))

    def _stage(self, stage: str, kind: str | None, command: Command, learns: bool) -> None:
        folder, source = self._folder, self._copier.source(command)
        program = " ".join((command.program, *command.options))
        if kind in TRANSFER_STAGES:
            document = source.document if source else Document(command.files[0])
            name = folder.add_named(document.path.name, document.content)
            folder.rule_stage(program, name, self._copier.compiled_rules.get(name, ""))
        elif source and kind == "selection" and "choices" not in self.copy.files:
            self._selection(source, command.files[0])
        elif source and kind == "grammar":
            self._grammar(program, command.files[0], source, learns)
        elif source and command.program == "lt-proc":
            self._dictionary(stage, program, command.files[0], source)
        elif source:
            name = folder.add_named(source.document.path.name, source.document.content)
            if kind in ("separable", "selection"):
                folder.recipe(command.files[0], [name], *_compilation(name, source.build.reverse))
            folder.stage(program, command.files[0])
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

    def _grammar(self, program: str, compiled: str, source: Source, learns: bool) -> None:
        folder, rules = self._folder, self._lessons.disambiguations if learns else ()
        content = with_disambiguations(source.document, rules)
        names = [folder.add_named(source.document.path.name, content)]
        names += [folder.add_named(path.name, each) for path, each in source.included.items()]
        folder.recipe(compiled, names, "cg-comp $< $@")
        folder.stage(program, compiled)
        if learns:
            self._note(names[0], len(rules), "disambiguations")

    def _selection(self, own: Source | None = None, compiled: str = "") -> None:
        folder, choices = self._folder, self._lessons.choices
        if own:
            name = folder.add_named(own.document.path.name, with_choices(own.document, choices))
        elif choices:
            name = folder.add(f"{folder.direction}.lrx", selection_file(selection_rules(choices)))
        else:
            return
        compiled = compiled or f"{folder.direction}.autolex.bin"
        folder.recipe(compiled, [name], *_compilation(name))
        folder.stage("lrx-proc -m", compiled)
        self._note(name, len(choices), "choices")

    def _rewrites(self, kind: str, before: str, program: str, extension: str) -> None:
        every = getattr(self._lessons, kind)
        endings = (f"learned{number}.{extension}" for number in count(1))
        taken = {*self._taken, *self._folder.files}
        free = (e for e in endings if not any(name.endswith(f".{e}") for name in taken))
        for _, layer in groupby((r for r in every if r.before == before), attrgetter("layer")):
            rules = list(layer)
            name = self._folder.add(next(free), transfer_file(rules, kind == "chunk_rules"))
            # The compiled file names its direction, as the other may learn too.
            self._folder.rule_stage(program, name, f"{name.removeprefix('apertium-')}.bin")
            self._note(name, len(rules), kind if rules[-1] is every[-1] else "")

    def _dictionary(self, stage: str, program: str, compiled: str, source: Source) -> None:
        folder, (source, defined) = self._folder, self._copier.dictionary(compiled, source)
        document, build = source.document, source.build
        entries = dictionary_entries(stage, self._lessons, build.reverse)
        symbols = sorted(symbols_in(entries) - defined)
        content = edited(document, {}, SECTION, entries, symbols) if entries else document.content
        needs = [folder.add_named(document.path.name, content)]
        self._note(needs[0], len(entries))
        if source.equivalents:
            own = document.path.with_suffix(".acx")
            written = read_bytes(own) if own.is_file() else _equivalents(source)
            needs.append(folder.add_named(own.name, written))
        plain = "$@.dix" if document.path.suffix == ".metadix" else "$<"
        steps = [
            f"apertium-validate-dictionary {plain}",
            " ".join(("lt-comp", *_options(stage, build), plain, "$@", *needs[1:])),
        ]
        if plain != "$<":
            needs.append(folder.add_named(_EXPANSION.name, _EXPANSION.read_bytes()))
            alt = ["--stringparam", "alt", safe_name(build.alt)] if build.alt else []
            expand = " ".join(["xsltproc", *alt, "-o", plain, needs[-1], "$<"])
            steps = [expand, *steps, f"rm {plain}"]
        whole = f"{Path(compiled).stem}.untrimmed.bin" if source.trimmed else compiled
        folder.recipe(whole, needs, *steps)
        if source.trimmed:
            bilingual = self._copier.pair.stage_file("bilingual")
            folder.recipe(compiled, [whole, Path(bilingual).name], "lt-trim $^ $@")
        folder.stage(program, compiled)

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


def _compilation(name: str, reverse: bool = False) -> Sequence[str]:
    """Of selection rules or separable words."""
    if name.endswith("lrx"):
        return _FROM_METALRX if name.endswith(".metalrx") else ["lrx-comp $< $@"]
    return [f"lsx-comp {'rl' if reverse else 'lr'} $< $@"]


def _options(stage: str, build: Build) -> list[str]:
    """Those of `lt-comp`, for one variety."""
    values = {
        "-a": build.alt,
        "-v": "" if build.every_variety else build.variety,
        "-l" if build.reverse else "-r": build.variety if stage == "bilingual" else "",
    }
    chosen = [f"{option} {safe_name(value)}" for option, value in values.items() if value]
    return [*chosen, "rl" if build.reverse else "lr"]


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
