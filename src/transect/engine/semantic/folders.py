"""A pair's folder: its `pair.toml`, its rule files and the pair that it extends."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from transect.corpus.text import read_text
from transect.errors import InputError, TransectError
from transect.language.codes import LanguagePair, parse_langs

MANIFEST = "pair.toml"
FORMAT = 1
_BUILT_IN = Path(__file__).parents[2] / "data" / "pairs"
_RULE_FILE = re.compile(r"[^.].*\.rules(\.txt)?", re.IGNORECASE)  # Notepad adds the .txt
_SETTINGS = {"format": int, "languages": str, "extends": str, "spaces": bool, "parser": str}
_TYPE_NAMES = {int: "a number", str: "text in quotes", bool: "true or false"}


@dataclass(frozen=True)
class PairFolder:
    path: Path
    languages: LanguagePair
    spaces: bool = True
    """Whether the target language puts spaces between words."""
    parser: str | None = None
    files: tuple[Path, ...] = ()
    """Those of the pair that it extends come first."""


def built_in_pairs() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(_BUILT_IN.glob(f"*/{MANIFEST}"))}


def semantic_folder(spec: str, beside: Path = Path()) -> Path | None:
    """The folder of a built-in pair's name, or of a path that holds a `pair.toml`."""
    path = beside / spec
    return built_in_pairs().get(spec) or (path if (path / MANIFEST).is_file() else None)


def read_folder(path: Path, extended_by: tuple[Path, ...] = ()) -> PairFolder:
    manifest = path / MANIFEST
    if path.resolve() in extended_by:
        raise InputError(manifest, "this pair extends itself.")
    settings = _read_settings(manifest)
    try:
        languages = parse_langs(str(settings["languages"])) if "languages" in settings else None
    except TransectError as error:
        raise InputError(manifest, str(error)) from None
    if "extends" in settings:
        base = semantic_folder(str(settings["extends"]), beside=path)
        if base is None:
            cause = f"it extends {settings['extends']!r}, which is no built-in pair or pair folder."
            raise InputError(manifest, cause)
        folder = read_folder(base, (*extended_by, path.resolve()))
    elif languages:
        folder = PairFolder(path, languages)
    else:
        raise InputError(
            manifest, 'it needs a line like languages = "eng-spa" or extends = "PAIR".'
        )
    own_files = sorted(file for file in path.iterdir() if _RULE_FILE.fullmatch(file.name))
    return replace(
        folder,
        path=path,
        languages=languages or folder.languages,
        spaces=bool(settings.get("spaces", folder.spaces)),
        parser=str(settings.get("parser", "")) or folder.parser,
        files=(*folder.files, *own_files),
    )


def _read_settings(manifest: Path) -> dict[str, object]:
    try:
        settings = tomllib.loads(read_text(manifest, "utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(manifest, f"not valid TOML: {error}.") from None
    for name, value in settings.items():
        if name not in _SETTINGS:
            raise InputError(manifest, f"unknown setting {name!r}. Use {', '.join(_SETTINGS)}.")
        if type(value) is not _SETTINGS[name]:
            raise InputError(manifest, f"{name} must be {_TYPE_NAMES[_SETTINGS[name]]}.")
    if settings.get("format", FORMAT) != FORMAT:
        cause = f"it has format {settings['format']}, and this Transect reads format {FORMAT}."
        raise InputError(manifest, cause)
    return settings
