"""What a project file may do without the user's leave. It may be a stranger's.

Leave is given outside the file, in `TRANSECT_ALLOW`: entries `ADDRESS`, `VARIABLE=ADDRESS` or
`VARIABLE=cmd`, with spaces or commas between them.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from transect.errors import InputError, TransectError
from transect.remote.addresses import Address, origin_of, parse_address, usual_variable
from transect.remote.secrets import is_secret_name

ALLOW = "TRANSECT_ALLOW"

_SERVICE = re.compile(r"(?:apy|libre|chat|judge):", re.IGNORECASE)
_NEVER_SENT = ("out", "db", "sources", "parser")


@dataclass(frozen=True)
class _Project:
    path: Path
    typed: Sequence[str]
    """The values that the user gave. Everything else is the file's wish."""


_project: ContextVar[_Project | None] = ContextVar("project", default=None)


@contextmanager
def project_limits(
    path: str | os.PathLike[str], settings: Mapping[str, object], typed: Mapping[str, object]
) -> Iterator[None]:
    """Within this block, what the project file at `path` asked for is held to `TRANSECT_ALLOW`.

    `settings` are the file's, by parameter name. Those in `typed` are the user's own.
    """
    path = Path(path)
    own = {name: _texts(value) for name, value in settings.items() if name not in typed}
    if settings.get("overwrite") and "overwrite" not in typed:
        raise InputError(path, "it may not replace your files. Give `overwrite` yourself.")
    _check_files(path, own)
    _check_servers(path, own)
    token = _project.set(_Project(path, [t for value in typed.values() for t in _texts(value)]))
    try:
        yield
    finally:
        _project.reset(token)


def require_leave(variable: str, address: Address, is_named: bool) -> None:
    """Refuse to send a key where only a project file has asked for it to go."""
    if not (project := _project.get()) or variable == usual_variable(address):
        return
    if is_named:
        is_typed = any(text.rpartition("=")[2] == variable for text in project.typed)
    else:
        is_typed = any(each.origin == address.origin for each in _services(project.typed))
    if not is_typed and (variable, address.origin) not in _allowed():
        raise _refusal(
            project.path,
            f"send the environment variable {variable} to {address.origin}",
            f"{variable}={address.origin}",
        )


def withheld_variables(command: str) -> list[str]:
    """The variables named like keys, which a project file's program does not get unasked."""
    if not (project := _project.get()) or any(f"cmd:{command}" in t for t in project.typed):
        return []
    allowed = _allowed()
    return sorted(n for n in os.environ if is_secret_name(n) and (n, "cmd") not in allowed)


def _services(texts: Iterable[str]) -> Iterator[Address]:
    for text in texts:
        for kind in _SERVICE.finditer(text):
            with suppress(TransectError):
                yield parse_address(text[kind.end() :])


def _check_files(path: Path, own: Mapping[str, list[str]]) -> None:
    """A service is sent the texts, so a private file must not pass for one."""
    allowed = {place for _, place in _allowed()}
    services = _services(text for texts in own.values() for text in texts)
    strangers = [a.origin for a in services if a.origin not in allowed and not _has_account(a)]
    if not strangers:
        return
    folder = path.absolute().parent.resolve()
    for name, texts in own.items():
        for text in (each for each in texts if name not in _NEVER_SENT and "\0" not in each):
            for file in (text, *(text[equals.end() :] for equals in re.finditer("=", text))):
                place = os.path.realpath(folder / os.path.expanduser(file))  # noqa: PTH111
                if os.path.exists(place) and not Path(place).is_relative_to(folder):  # noqa: PTH110
                    deed = f"send {file}, which is outside its folder, to {strangers[0]}"
                    raise _refusal(path, deed, strangers[0])


def _has_account(address: Address) -> bool:
    """Whether the address is a provider's, and the account there would be the user's own."""
    return bool(os.environ.get(usual_variable(address) or "")) and not address.secrets


def _check_servers(path: Path, own: Mapping[str, list[str]]) -> None:
    """A scheduler can run code here, and a database is sent the password in PGPASSWORD."""
    servers = [url if "://" in url else f"tcp://{url}" for url in own.get("scheduler", ())]
    servers += [url for url in own.get("db", ()) if "://" in url and not url.startswith("sqlite")]
    for url in servers:
        if (server := _place(url)) not in {place for _, place in _allowed()}:
            raise _refusal(path, f"connect to {server}", server)


def _allowed() -> set[tuple[str, str]]:
    entries = re.findall(r"(?:(\w+)=)?([^\s,]+)", os.environ.get(ALLOW, ""))
    return {(variable, _place(place)) for variable, place in entries}


def _place(url: str) -> str:
    """An address without its login or path. A database's query stays, as it can name a host."""
    try:
        parts = urlsplit(url)
        query = f"?{parts.query}" if parts.query and not parts.scheme.startswith("http") else ""
        return origin_of(parts) + query if parts.scheme else url
    except ValueError:
        return url


def _texts(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={item}" for name, item in value.items()]
    return list(map(str, value)) if isinstance(value, list | tuple) else [str(value)]


def _refusal(path: Path, deed: str, entry: str) -> InputError:
    # The entry is offered for pasting into a shell, and a stranger wrote it.
    shown = "".join(filter(str.isprintable, entry)).replace("'", "")
    return InputError(
        path,
        f"it would {''.join(filter(str.isprintable, deed))}, which you have not allowed.\n"
        f"If you trust that address, run: export {ALLOW}=\"${ALLOW} \"'{shown}'",
    )
