"""Messages name Python's parameters. On the command line, they name flags instead."""

import re
from collections.abc import Mapping
from typing import Any

_PARAMETER = re.compile(r"`([a-z_]+)(?:=([^`\n]+))?`")
# Where a Python function takes the thing itself, a command takes its file.
_COMMANDS_NAME = {
    "references": "reference",
    "systems": "system",
    "languages": "langs",
    "corpora": "corpus",
}

_flags: dict[str, str] = {}


def learn_flags(command: Any, arguments: list[str]) -> None:
    """Note the flags of the command, or of the subcommand that the arguments name."""
    subcommands: Mapping[str, Any] = getattr(command, "commands", {})
    for parameter in subcommands.get(next(iter(arguments), ""), command).params:
        if long := [flag for flag in parameter.opts if flag.startswith("--")]:
            _flags[parameter.name] = long[0]


def with_bare_values(command: Any, arguments: list[str]) -> list[str]:
    """An option shown as `--encoder [MODEL]` may stand alone, which Typer does not allow."""
    optional = [p for p in command.params if re.fullmatch(r"\[[A-Z]+\]", p.metavar or "")]
    flags = {flag for parameter in optional for flag in parameter.opts if flag.startswith("--")}
    return [
        f"{word}=true" if word in flags and following.startswith("-") else word
        for word, following in zip(arguments, [*arguments[1:], "-"], strict=False)
    ]


def with_flags(message: str) -> str:
    """`` `langs="en-de"` `` becomes `--langs en-de`, and `` `reuse=True` `` becomes `--reuse`."""

    def flag(match: re.Match[str]) -> str:
        name, value = match.groups()
        if not (found := _flags.get(name) or _flags.get(_COMMANDS_NAME.get(name, ""))):
            return match[0]
        return found if value in (None, "True") else found + " " + value.strip("[]").strip('"')

    return _PARAMETER.sub(flag, message)
