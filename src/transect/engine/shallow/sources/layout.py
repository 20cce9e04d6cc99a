"""Which source file makes which of a pair's compiled files, going by Apertium's naming customs.

Older pairs hold every dictionary (`apertium-eu-es.eu.dix`). Newer ones take each language from its
own repository (`apertium-spa.spa.dix`) and trim its analyser to the bilingual dictionary.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from transect.engine.shallow.sources.variants import Build
from transect.errors import InputError
from transect.language.codes import canonical_code

_LANGUAGE = r"[a-z]{2,3}(?:_\w+)?"
_COMPILED = re.compile(
    rf"(?:apertium-[^.]+\.)?(?:.*[-.])??({_LANGUAGE})(?:-({_LANGUAGE}))?"
    r"((?:\.[\w-]+)*?)\.([\w-]+)\.(?:bin|hfst)"
)
_SOURCE = re.compile(
    r"(?:(apertium-[^.]+)\.)?([^.]+)((?:\.[^.]+)*)\."
    r"(metadix|dix|acx|metalrx|lrx|rlx|l[s\d]x|rtx|crx|lexc|lexd|twol|tsx|mtx|prob|t\d[a-z]?x\w*)"
)
_DIRECTION = re.compile(rf"({_LANGUAGE})-({_LANGUAGE})")
_DICTIONARIES = ("metadix", "dix")  # where both exist, the first was expanded into the second
_MORPHOLOGY = (*_DICTIONARIES, "lexc", "lexd", "twol")
_SEPARABLE = ("lsx", "l1x", "l2x")
_SOURCES_BY_ROLE = (
    ("automorf|autogen", _MORPHOLOGY),
    ("autobil|.*p(ost)?gen.*", _DICTIONARIES),
    ("autolex|lrx", ("metalrx", "lrx")),
    ("(rev)?autose[pq].*", _SEPARABLE),
    ("prob", ("tsx", "mtx")),
    ("caps|crx", ("crx",)),
)


@dataclass(frozen=True, slots=True)
class DictionarySource:
    path: Path
    build: Build
    equivalents: Path | None = None
    trimmed: bool = False


@dataclass(frozen=True, slots=True)
class _File:
    path: Path
    package: tuple[str, ...]
    """The language of its repository, or both of them."""
    subject: str
    infix: str
    """What stands between the subject and the extension, as `.prefs` does in `cat.prefs.rlx`."""
    extension: str


class _Compiled(NamedTuple):
    """What a name such as `fra-cat.prefs.rlx.bin` says."""

    source: str = ""
    target: str = ""
    infix: str = ""
    role: str = ""

    @property
    def subject(self) -> list[str]:
        return [self.source] if self.source == self.target else [self.source, self.target]


class Layout:
    def __init__(self, folders: Iterable[Path], direction: str, others: Iterable[str] = ()) -> None:
        """`others` are the pair's other directions, which tell which variety is the default."""
        named = _DIRECTION.match(direction)
        self._languages = named.groups() if named else ()
        given = list(folders)
        self.folders = list(dict.fromkeys([*given, *self._language_folders(given)]))
        """Those given, and then the repositories of the two languages that lie inside them."""
        self._paths = [path for folder in self.folders for path in _files_in(folder)]
        self._varieties = tuple(
            sorted({code for name in others for code in name.split("-") if "_" in code})
        )
        self._files = [
            _File(path, tuple((parts[1] or "").split("-")[1:]), *parts.group(2, 3, 4))
            for path in self._paths
            if (parts := _SOURCE.fullmatch(path.name))
        ]

    def _language_folders(self, given: list[Path]) -> list[Path]:
        """A language of which a given folder has files is not looked for again."""
        found: dict[str, Path] = {}
        for pattern in ("apertium-*.*.*", "*/apertium-*.*.*"):
            for path in (path for folder in given for path in sorted(folder.glob(pattern))):
                package, *_, extension = path.name.removeprefix("apertium-").split(".")
                if extension in _MORPHOLOGY and any(_serves(package, c) for c in self._languages):
                    found.setdefault(package, path.parent)
        return [folder for folder in found.values() if not folder.name.startswith(".")]

    def has_sources_in(self, folder: Path) -> bool:
        """Whether any of its files is for one of the direction's languages."""
        return any(
            file.path.parent == folder
            and self._belongs(file)
            and any(
                _serves(code, own) for code in file.subject.split("-") for own in self._languages
            )
            for file in self._files
        )

    def same_name(self, wanted: Path) -> Path | None:
        return next(iter(self.named(wanted.name)), None)

    def named(self, name: str) -> list[Path]:
        return [path for path in self._paths if path.name == name]

    def dictionary(self, compiled: Path, selects_senses: bool) -> DictionarySource | None:
        source, target, infix, role = _described(compiled)
        if role == "automorf" and (file := self._find([source], _DICTIONARIES, infix)):
            build = Build(False, source, self._varieties, True, has_alt=not _is_shared(file))
            acx = self._find([source], ["acx"])
            trimmed = _is_shared(file) and source != target
            return DictionarySource(file.path, build, acx.path if acx else None, trimmed)
        if role == "autogen" and (file := self._find([target], _DICTIONARIES, infix)):
            build = Build(True, target, self._varieties, has_alt=not _is_shared(file))
            return DictionarySource(file.path, build)
        if role.startswith("autopgen"):
            # `autopgen-diacritics-nous` is made from `post-diacritics-nous.dix`.
            name = role.split("-")[1:] or [target]
            if file := self._find(["post", *name], _DICTIONARIES, infix):
                return DictionarySource(file.path, Build(False, target, self._varieties))
        if role == "autobil":
            for reverse, subject in enumerate(([source, target], [target, source])):
                if file := self._find(subject, _DICTIONARIES, infix):
                    build = Build(
                        bool(reverse),
                        target,
                        self._varieties,
                        default_senses_only=not selects_senses,
                        reads=source,
                        has_alt=not any(map(_is_shared, self._find_all([target], _DICTIONARIES))),
                    )
                    return DictionarySource(file.path, build)
        return None

    def separable(self, compiled: Path) -> DictionarySource | None:
        """`autosep2` is made from the `.l2x` file, and `revautoseq` from the `.lsx` in reverse."""
        name = _described(compiled)
        role = re.fullmatch(r"(rev)?autose[pq](\d?)", name.role)
        if not role:
            return None
        extensions = [f"l{role[2]}x"] if role[2] else _SEPARABLE
        file = self._find(name.subject, extensions, name.infix)
        build = Build(bool(role[1]), name.target, self._varieties)
        return DictionarySource(file.path, build) if file else None

    def selection(self, compiled: Path) -> Path | None:
        name = _described(compiled)
        file = self._find(name.subject, ["metalrx", "lrx"], name.infix)
        return file.path if file and name.role in ("autolex", "lrx") else None

    def grammar(self, compiled: Path, target_side: bool) -> Path | None:
        """The pair's own, or else that of the language on the grammar's side of generation."""
        name = _described(compiled)
        subjects = (name.subject, [name.target if target_side else name.source])
        files = (self._find(subject, ["rlx"], name.infix) for subject in subjects)
        path = next((file.path for file in files if file and name.role == "rlx"), None)
        return path or self.same_name(compiled.with_suffix(""))

    def possible_sources(self, built: Path, target_side: bool) -> list[Path]:
        """The files from which a built one may have been made, going by their names."""
        name = _described(built)
        if built.suffix == ".prob":
            language = built.stem.partition("-")[0]
            name = _Compiled(language, language, "", "prob")
        roles = (endings for role, endings in _SOURCES_BY_ROLE if re.fullmatch(role, name.role))
        extensions = next(roles, (name.role,))
        language = name.target if target_side else name.source
        if name.role == "autobil":
            subjects = [name.subject, name.subject[::-1]]
        elif extensions == _DICTIONARIES:
            subjects = [["post", language]]
        elif extensions == _MORPHOLOGY:
            subjects = [[language]]
        else:
            subjects = [name.subject, [language]] if name.role == "rlx" else [name.subject]
        found = [
            file.path for each in subjects for file in self._find_all(each, extensions, name.infix)
        ]
        return found + self.named(built.stem) if built.suffix == ".bin" else found

    def transfer(self, wanted: Path) -> tuple[Path, Build] | None:
        """A build filters `spa-cat_valencia.t1x` from `apertium-spa-cat.spa-cat.t1x`."""
        parts = _SOURCE.fullmatch(wanted.name.replace("@", "_"))
        direction = _DIRECTION.fullmatch(parts[2]) if parts else None
        build = Build(
            False,
            (direction.groups() if direction else self._languages or ("",))[-1],
            self._varieties,
        )
        path = self.same_name(wanted)
        if parts and direction and not (path and parts[1]):
            files = self._find_all(direction.groups(), [parts[4]], parts[3])
            path = next((file.path for file in files if file.package), path)
        return (path, build) if path else None

    def tagger(self, wanted: Path) -> Path | None:
        """A newer pair's build copies it from the source language's repository."""
        direction = _DIRECTION.fullmatch(wanted.stem)
        file = self._find([direction[1]], ["prob"]) if direction else None
        return file.path if file else self.same_name(wanted)

    def _find(
        self, subject: Sequence[str], extensions: Sequence[str], infix: str = ""
    ) -> _File | None:
        return next(iter(self._find_all(subject, extensions, infix)), None)

    def _find_all(
        self, subject: Sequence[str], extensions: Sequence[str], infix: str = ""
    ) -> list[_File]:
        """A file for the very variety comes first, and one for another variety never counts."""
        found = [
            (extensions.index(file.extension), file.subject != "-".join(subject), file)
            for file in self._files
            if file.extension in extensions
            and file.infix == infix
            and len(written := file.subject.split("-")) == len(subject)
            and all(map(_serves, written, subject))
            and self._belongs(file)
        ]
        return [file for *_, file in sorted(found, key=lambda item: (item[1], item[0]))]

    def _belongs(self, file: _File) -> bool:
        """Another pair's copy of a language is not this pair's source."""
        return (
            len(file.package) != 2
            or not self._languages
            or all(any(_serves(code, own) for own in self._languages) for code in file.package)
        )


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise InputError(folder, f"cannot be read as a folder: {error.strerror}.") from None


def _is_shared(file: _File) -> bool:
    """Whether it is in a language's own repository."""
    return len(file.package) == 1


def _described(compiled: Path) -> _Compiled:
    parts = _COMPILED.fullmatch(compiled.name.replace("@", "_"))
    return _Compiled(parts[1], parts[2] or parts[1], parts[3], parts[4]) if parts else _Compiled()


def _serves(written: str, wanted: str) -> bool:
    """`eng` and `en` serve for `eng_US`; `eng_GB` does not."""
    code, _, variety = written.partition("_")
    wanted_code, _, wanted_variety = wanted.partition("_")
    # Two codes of one length name two languages, as `nob` and `nno` do, whatever their family.
    same = code == wanted_code or (
        {len(code), len(wanted_code)} == {2, 3}
        and canonical_code(code) == canonical_code(wanted_code)
    )
    return same and variety in ("", wanted_variety)
