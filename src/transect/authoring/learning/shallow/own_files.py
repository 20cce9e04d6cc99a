"""Learned additions as edits to a pair's own sources: a patch, or a copy of its folder."""

import difflib
import os
import shutil
import stat
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from transect.authoring.assembly.folder import MAKEFILE_HEADING, Folder
from transect.authoring.assembly.plain_dictionary import has_varieties
from transect.authoring.learning.shallow.additions import Additions
from transect.authoring.learning.shallow.placing import (
    with_choices,
    with_disambiguations,
    with_entries,
    with_pipeline,
)
from transect.authoring.learning.shallow.readings import last_grammar
from transect.authoring.learning.shallow.writing import dictionary_entries
from transect.corpus.text import read_bytes, read_text
from transect.engine.shallow.modes import read_modes_xml
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.loader import Source, SourceLoader
from transect.engine.shallow.sources.places import Document
from transect.errors import InputError

_DICTIONARIES = ("analysis", "bilingual", "generation")


class OwnFiles:
    """The sources that can take additions. Their stages stay as they are, and none is added."""

    def __init__(self, pair: ShallowPair) -> None:
        loader = pair.loader if isinstance(pair.loader, SourceLoader) else SourceLoader({})
        names, commands = pair.stage_names, pair.mode.commands
        places = {name: names.index(name) for name in _DICTIONARIES if name in names}
        selections = (n for n, name in enumerate(names) if name.startswith("selection"))
        if after_look_up := [n for n in selections if n > places["bilingual"]]:
            places["choices"] = after_look_up[0]
        if (grammar := last_grammar(pair)) is not None:
            places["disambiguations"] = grammar
        found = {role: loader.source(commands[n].files[0]) for role, n in places.items()}
        self.sources: dict[str, Source] = {role: each for role, each in found.items() if each}
        """By a dictionary's stage, or a field of `Additions`."""
        read = (loader.source(command.files[0]) for command in commands if command.files)
        self._read, self._direction = list(filter(None, read)), pair.name
        # A stage's own document may lack the other varieties' rules.
        self._written = {role: Document(s.document.path) for role, s in self.sources.items()}
        self._latest: dict[str, tuple[object, Document]] = {}

    @property
    def home(self) -> Path:
        """The pair's folder."""
        return self.sources["bilingual"].document.path.parent.resolve()

    @property
    def is_described(self) -> bool:
        """Whether the pair has a folder, whose `modes.xml` has its direction."""
        if "bilingual" not in self.sources or not (self.home / "modes.xml").is_file():
            return False
        return self._direction in read_modes_xml(self.home / "modes.xml", every=True)

    @property
    def has_own_build(self) -> bool:
        """Whether further stages and a new Makefile would be out of place in its folder."""
        if not self.is_described:
            return False
        makefile = self.home / "Makefile"
        heading = MAKEFILE_HEADING.encode()
        return (
            (self.home / "Makefile.am").is_file()
            or (makefile.is_file() and not read_bytes(makefile).startswith(heading))
            or any(each.trimmed for each in self._read)
            or any(map(_has_other_varieties, self._read))
        )

    def edited_loader(
        self, pair: ShallowPair, additions: Additions, is_draft: bool = False
    ) -> SourceLoader:
        """For any direction that reads some of the same files. A draft is quicker to load."""
        loader = pair.loader
        assert isinstance(loader, SourceLoader)
        roles = {each.document.path.resolve(): role for role, each in self.sources.items()}
        documents = {}
        for name in (command.files[0] for command in pair.mode.commands if command.files):
            if (own := loader.source(name)) and (role := roles.get(own.document.path.resolve())):
                documents[name] = self._edited(role, own.document, additions, is_draft)
        return loader.with_documents(documents)

    def _added(self, role: str, additions: Additions) -> tuple[object, ...]:
        if role not in _DICTIONARIES:
            return tuple(getattr(additions, role))
        return tuple(dictionary_entries(role, additions, self.sources[role].build.reverse))

    def _edited(
        self, role: str, document: Document, additions: Additions, is_draft: bool = False
    ) -> Document:
        if not (added := self._added(role, additions)):
            return document
        key = added, document.content, is_draft
        if role not in self._latest or self._latest[role][0] != key:
            if role == "choices":
                content = with_choices(document, additions.choices)
            elif role == "disambiguations":
                content = with_disambiguations(document, additions.disambiguations)
            else:
                reverse = role == "bilingual" and self.sources[role].build.reverse
                content = with_entries(document, list(map(str, added)), reverse, is_draft)
            self._latest[role] = key, Document(document.path, content)
        return self._latest[role][1]

    def counts(self, additions: Additions) -> dict[str, int]:
        """How many entries or rules each file gains."""
        return {
            document.path.name: len(added)
            for role, document in self._written.items()
            if (added := self._added(role, additions))
        }

    def _changes(self, additions: Additions) -> Iterator[tuple[Path, bytes, bytes]]:
        for role, old in self._written.items():
            if (new := self._edited(role, old, additions)) is not old:
                yield old.path.parent.resolve() / old.path.name, old.content, new.content

    def _root(self, folder: Path) -> Path:
        return self.home if folder.is_relative_to(self.home) else folder

    def patch_files(self, patch: Path) -> dict[Path, Path]:
        """By the folder to apply it in. A language's repository beside the pair gets its own."""
        roots = {self._root(each.path.parent.resolve()) for each in self._written.values()}
        return {self.home: patch} | {
            root: patch.with_name(f"{patch.stem}.{root.name}{patch.suffix}")
            for root in sorted(roots - {self.home})
        }

    def patches(self, additions: Additions) -> dict[Path, bytes]:
        """Unified diffs, by the folder that their paths start from."""
        patches: dict[Path, bytes] = defaultdict(bytes)
        for path, old, new in self._changes(additions):
            root = self._root(path.parent)
            patches[root] += _diff(path.relative_to(root).as_posix(), old, new)
        return patches

    def copy(self, additions: Additions, out: Path) -> None:
        """The pair's whole folder. Languages' repositories that lie beside it go inside."""
        folders = sorted({each.document.path.parent.resolve() for each in self._read})
        changed = {path: new for path, _, new in self._changes(additions)}
        self._copy(list(map(self._root, folders)), changed, out)

    def copy_beneath(self, folder: Folder) -> None:
        """Write a standalone copy's files, and with them whatever else the pair's folder has."""
        if (makefile := self.home / "Makefile").is_file():  # ours, perhaps for another direction
            folder.keep_recipes(read_text(makefile))
        modes = with_pipeline(Document(self.home / "modes.xml"), self._direction, folder.programs())
        files = {**folder.files, "modes.xml": modes, "Makefile": folder.makefile().encode()}
        self._copy([], {self.home / name: each for name, each in files.items()}, folder.path)

    def _copy(self, roots: Sequence[Path], changed: Mapping[Path, bytes], out: Path) -> None:
        target = out.resolve()
        draft = target.with_name(f".{os.urandom(4).hex()}.{target.name}")
        places = {root: draft / root.name for root in roots} | {self.home: draft}
        try:
            for root, place in places.items():
                _copy_tree(root, place, changed, {draft, target})
            for path in (path for path in changed if not path.exists()):
                (draft / path.name).write_bytes(changed[path])
            target.mkdir(exist_ok=True)
            for path in list(draft.iterdir()):
                path.replace(target / path.name)
        except OSError as error:
            raise InputError(out, f"cannot be written: {error.strerror}.") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _has_other_varieties(source: Source) -> bool:
    """Those of a metadix are left to the stylesheet that expands it."""
    path = source.document.path
    if path.suffix == ".dix":
        return has_varieties(source)
    return source.document.content != read_bytes(path)  # which has the other varieties' rules


def _copy_tree(folder: Path, to: Path, changed: Mapping[Path, bytes], skipped: set[Path]) -> None:
    """Files keep their times, so that `make` builds only what changed."""
    to.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        copy = to / path.name
        # The built `modes` folder has the paths of the original's files.
        if path in skipped or path.name in (".git", ".svn", "modes"):
            continue
        if path.is_dir() and not (path.is_symlink() and folder.is_relative_to(path.resolve())):
            _copy_tree(path.resolve(), copy, changed, skipped)
        elif path in changed and changed[path] != path.read_bytes():
            copy.write_bytes(changed[path])
        elif path.is_file():
            shutil.copy2(path, copy)
            copy.chmod(copy.stat().st_mode | stat.S_IWUSR)


def _diff(name: str, old: bytes, new: bytes) -> bytes:
    def lines(content: bytes) -> list[bytes]:
        *whole, last = content.split(b"\n")
        unended = [last + b"\n\\ No newline at end of file\n"] if last else []
        return [line + b"\n" for line in whole] + unended

    one, other = (os.fsencode(f"{side}/{name}") for side in "ab")
    return b"".join(difflib.diff_bytes(difflib.unified_diff, lines(old), lines(new), one, other))
