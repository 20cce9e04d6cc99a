"""`transect.toml`: a project's test sets and systems, as settings."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from transect.corpus.text import read_text
from transect.errors import InputError, TransectError
from transect.settings import Setting, Settings, settings_of

PROJECT_FILE = "transect.toml"
FORMAT = 1
ONLY_TEST_SET = ""

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_PLAIN_NAME = re.compile(r"\w[\w.+-]*")


def read_project(path: str, owners: Sequence[type[Settings]]) -> dict[str, dict[str, Any]]:
    """Each test set's settings as they are written, by the test set's name."""
    return _ProjectFile(path, owners).test_sets


class _ProjectFile:
    """A setting has the name and the meaning of an option. A test set's own take precedence."""

    def __init__(self, path: str, owners: Sequence[type[Settings]]) -> None:
        self._path, self._text = path, read_text(path, "utf-8")
        self._options = {
            each.flags[0].removeprefix("--"): each
            for owner in owners
            for each in settings_of(owner)
        }
        try:
            shared = tomllib.loads(self._text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(self._path, f"not valid TOML: {error}.") from None
        if shared.pop("format", FORMAT) != FORMAT:
            raise self._fault("format", f"this Transect reads format {FORMAT} alone.")
        test_sets = self._table(shared, "testsets") or {ONLY_TEST_SET: {}}
        self.test_sets = {
            name: self._settings(name, shared, self._table(test_sets, name))
            for name in list(test_sets)
        }

    def _settings(self, name: str, shared: Mapping[str, Any], own: Any) -> dict[str, Any]:
        if name != ONLY_TEST_SET and not _PLAIN_NAME.fullmatch(name):
            raise self._fault(name, "a test set's name is its folder's: use letters and digits.")
        tables = [dict(shared), own]
        for table in tables:
            if isinstance(table.get("systems"), str | list):  # a pattern, and no table of names
                table["system"] = table.pop("systems")
            if isinstance(table.get("langs"), list):
                table["langs"] = ",".join(map(str, table["langs"]))
        systems = {k: spec for table in tables for k, spec in self._table(table, "systems").items()}
        settings = dict(self._setting(key, value) for t in tables for key, value in t.items())
        for system, spec in systems.items():
            if not isinstance(spec, str):
                raise self._fault(system, f"system {system} must be text in quotes.")
            settings["system"] = (*settings.get("system", ()), f"{system}={spec}")
        return settings

    def _setting(self, key: str, value: Any) -> tuple[str, Any]:
        flag = key.replace("_", "-")
        option = self._options.get(flag) or self._options.get(flag.removesuffix("s"))
        if option is None:
            from difflib import get_close_matches

            close = get_close_matches(flag, [*self._options, "systems", "testsets"], 1)
            advice = f"Did you mean {close[0]}?" if close else "Settings are named like options."
            raise self._fault(key, f"unknown setting {key}. {advice}")
        values = value if isinstance(value, list) and option.repeatable else [value]
        if any(isinstance(each, list | dict) for each in values):
            wanted = "plain values" if option.repeatable else "one value"
            raise self._fault(key, f"{key} takes {wanted}.")
        try:
            typed = [_as_typed(option, each) for each in values]
            return option.name, option.checked(typed if option.repeatable else typed[0])
        except TransectError as error:
            raise self._fault(key, f"{key}: {error}") from None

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
        return InputError(self._path, cause, line)


def _as_typed(setting: Setting, value: Any) -> Any:
    """A value counts as its text would on a command line, so `jobs = "2"` is fine."""
    try:
        if setting.kind is bool:
            return _TRUTH[str(value).lower()]
        return setting.kind(str(value)) if setting.kind in (int, float) else str(value)
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[setting.kind]
        raise TransectError(f"{value!r} is not {wanted}.") from None
