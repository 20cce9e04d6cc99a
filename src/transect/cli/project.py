"""`transect.toml`: a project's test sets and systems, as settings for a command's options."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from transect.corpus.text import read_text
from transect.errors import InputError

PROJECT_FILE = "transect.toml"
FORMAT = 1
ONLY_TEST_SET = ""

_NOT_SETTINGS = ("help", "json")
_PLAIN_NAME = re.compile(r"\w[\w.+-]*")


class Project:
    """A setting has the name and the meaning of an option. A test set's own take precedence."""

    def __init__(self, context: typer.Context) -> None:
        self._text = read_text(PROJECT_FILE, "utf-8")
        self._command = context.command
        self._options = {
            flag.removeprefix("--"): option
            for option in context.command.params
            for flag in option.opts
            if flag.startswith("--") and flag.removeprefix("--") not in _NOT_SETTINGS
        }
        try:
            shared = tomllib.loads(self._text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(PROJECT_FILE, f"not valid TOML: {error}.") from None
        if shared.pop("format", FORMAT) != FORMAT:
            raise self._fault("format", f"this Transect reads format {FORMAT} alone.")
        test_sets = self._table(shared, "testsets") or {ONLY_TEST_SET: {}}
        self.test_sets = {
            name: self._settings(name, shared, self._table(test_sets, name))
            for name in list(test_sets)
        }

    def choose(self, names: Sequence[str]) -> list[str]:
        for name in names:
            if name not in self.test_sets:
                known = ", ".join(self.test_sets) or "none with a name"
                raise InputError(PROJECT_FILE, f"has no test set {name}. It has: {known}.")
        return list(dict.fromkeys(names or self.test_sets))

    def _settings(self, name: str, shared: Mapping[str, Any], own: Any) -> dict[str, Any]:
        if name != ONLY_TEST_SET and not _PLAIN_NAME.fullmatch(name):
            raise self._fault(name, "a test set's name is its folder's: use letters and digits.")
        tables = [dict(shared), own]
        systems = {k: spec for table in tables for k, spec in self._table(table, "systems").items()}
        settings = dict(self._setting(key, value) for t in tables for key, value in t.items())
        for system, spec in systems.items():
            if not isinstance(spec, str):
                raise self._fault(system, f"system {system} must be text in quotes.")
            settings.setdefault("system", []).append(f"{system}={spec}".replace("{testset}", name))
        return settings

    def _setting(self, key: str, value: Any) -> tuple[str, Any]:
        flag = key.replace("_", "-")
        option = self._options.get(flag) or self._options.get(flag.removesuffix("s"))
        if option is None:
            from difflib import get_close_matches

            close = get_close_matches(flag, [*self._options, "systems", "testsets"], 1)
            advice = f"Did you mean {close[0]}?" if close else "Settings are named like options."
            raise self._fault(key, f"unknown setting {key}. {advice}")
        values = value if isinstance(value, list) and option.multiple else [value]
        if any(isinstance(each, list | dict) for each in values):
            raise self._fault(
                key, f"{key} takes {'plain values' if option.multiple else 'one value'}."
            )
        name, given = str(option.name), list(map(str, values)) if option.multiple else str(value)
        try:
            if option.callback is None:  # trying --scheduler would connect to it
                self._command.make_context(None, [], default_map={name: given}).close()
        except typer.BadParameter as error:
            raise self._fault(key, f"{key}: {error.message}") from None
        return name, given

    def _table(self, parent: dict[str, Any], key: str) -> dict[str, Any]:
        """Takes it out of its parent."""
        table = parent.pop(key, {})
        if not isinstance(table, dict):
            raise self._fault(key, f"{key} must be a table, under a heading in square brackets.")
        return dict(table)

    def _fault(self, key: str, cause: str) -> InputError:
        written = re.search(
            rf"""^[ \t]*(\[[^\]\n]*)?["']?{re.escape(key)}["']?[ \t]*[=\]]""", self._text, re.M
        )
        line = self._text.count("\n", 0, written.start()) + 1 if written else None
        return InputError(PROJECT_FILE, cause, line)


def has_project() -> bool:
    return Path(PROJECT_FILE).is_file()
