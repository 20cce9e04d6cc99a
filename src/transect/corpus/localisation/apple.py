"""Apple's `.strings` files and `.xcstrings` catalogues."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from transect.corpus.localisation.trees import json_tree, located
from transect.corpus.localisation.units import ONLY_FORM, Catalogue, Form, Text, Unit, limit_in
from transect.corpus.text import read_bytes, read_text, unescaped
from transect.errors import InputError

# Libraries for this old kind of property list give neither lines nor comments.
_WORD = r'"(?:[^"\\]|\\.)*+"|[\w.$:/-]+'
_GAP = r"(?:\s|/\*.*?\*/|//[^\n]*)*+"
_ENTRY = re.compile(rf"({_WORD}){_GAP}(?:={_GAP}({_WORD}){_GAP})?;", re.DOTALL)
_BEFORE_ENTRY = re.compile(_GAP, re.DOTALL)


def read_strings(path: str) -> list[Catalogue]:
    if read_bytes(path).startswith(b"bplist"):
        raise InputError(path, "was compiled by Xcode. Give the project's own file.")
    text = read_text(path)
    units, at, line = [], 0, 1
    while (gap := _BEFORE_ENTRY.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        if not (entry := _ENTRY.match(text, gap.end())):
            raise InputError(path, 'expected "key" = "text"; with its semicolon.', line)
        key, value = (_unquoted(word, line, path) for word in (entry[1], entry[2] or entry[1]))
        units.append(Unit(key, line, {ONLY_FORM: Text(value, line)}, limit=limit_in(gap[0])))
        line, at = line + entry[0].count("\n"), entry.end()
    return [Catalogue(path, units)]


def _unquoted(word: str, line: int, path: str) -> str:
    return str(located(unescaped(word[1:-1] if word[0] == '"' else word), line, path))


def read_xcstrings(path: str) -> list[Catalogue]:
    """A bilingual catalogue for each language. With no source text, the key is the source."""
    tree = json_tree(read_text(path), path)
    try:
        source_language, entries = str(tree["sourceLanguage"]), tree["strings"]
        languages = {code for each in entries.values() for code in each.get("localizations", ())}
        return [
            Catalogue(
                path,
                [_unit(key, entry, source_language, code) for key, entry in entries.items()],
                str(code),
                source_language,
                is_bilingual=True,
            )
            for code in sorted(languages - {source_language}) or [source_language]
        ]
    except (AttributeError, KeyError, TypeError):
        raise InputError(path, "not a string catalogue as Xcode writes it.") from None


def _unit(key: Any, entry: Mapping[str, Any], source_language: str, language: str) -> Unit:
    localisations = entry.get("localizations", {})
    wordings = list(_wordings(localisations.get(language, {}), ONLY_FORM))
    sources = {f: text for f, text, _ in _wordings(localisations.get(source_language, {}), ())}
    return Unit(
        str(key),
        key.line,
        {form: text for form, text, _ in wordings},
        sources or {ONLY_FORM: Text(key, key.line)},
        is_fuzzy=any(state in ("needs_review", "new") for _, _, state in wordings),
        is_translatable=entry.get("shouldTranslate", True),
        limit=limit_in(entry.get("comment", "")),
        plurals=list(_plurals(localisations.get(language, {}))),
    )


def _wordings(node: Mapping[str, Any], form: Form) -> Iterator[tuple[Form, Text, str]]:
    """Each variation's whole text, with its state."""
    for kind, variations in node.get("variations", {}).items():
        for selector, inner in variations.items():
            yield from _wordings(inner, (*form, (str(kind), str(selector))))
    if unit := node.get("stringUnit"):
        value, substitutions = unit["value"], node.get("substitutions", {})
        filled = {name: dict(_substituted(each)) for name, each in substitutions.items()}
        used = {name: texts for name, texts in filled.items() if _slot(name).search(value)}
        if not used:
            yield form, Text(value, value.line), unit.get("state", "")
        for name, texts in used.items():
            for selector, text in texts.items():
                whole = value
                for other, its in used.items():
                    chosen = text if other == name else its.get("other", text)
                    whole = chosen.marked.join(_slot(other).split(whole))
                yield (*form, (str(name), selector)), Text(whole, text.line), unit.get("state", "")


def _slot(name: str) -> re.Pattern[str]:
    return re.compile(rf"%(?:\d+\$?)?#\d*@{re.escape(name)}@")


def _substituted(substitution: Mapping[str, Any]) -> Iterator[tuple[str, Text]]:
    number = f"{substitution['argNum']}$" if "argNum" in substitution else ""
    argument = f"%{number}{substitution.get('formatSpecifier', '@')}"
    for form, text, _ in _wordings(substitution, ONLY_FORM):
        yield (
            form[-1][1] if form else "other",
            Text(text.marked.replace("%arg", argument), text.line),
        )


def _plurals(node: Mapping[str, Any]) -> Iterator[list[str]]:
    variations = node.get("variations", {})
    if "plural" in variations:
        yield list(map(str, variations["plural"]))
    for inner in (*variations.get("device", {}).values(), *node.get("substitutions", {}).values()):
        yield from _plurals(inner)
