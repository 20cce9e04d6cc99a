"""Services' addresses, and the providers' usual key variables."""

import base64
import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from transect.errors import TransectError
from transect.remote.secrets import HIDDEN, is_secret_name

# Unless the user names a variable, a provider's key goes to that provider alone.
_USUAL_VARIABLES = {
    "https://api.openai.com": "OPENAI_API_KEY",
    "https://api.anthropic.com": "ANTHROPIC_API_KEY",
    "https://generativelanguage.googleapis.com": "GEMINI_API_KEY",
    "https://api.mistral.ai": "MISTRAL_API_KEY",
    "https://api.deepseek.com": "DEEPSEEK_API_KEY",
    "https://api.groq.com": "GROQ_API_KEY",
    "https://openrouter.ai": "OPENROUTER_API_KEY",
    "https://libretranslate.com": "LIBRETRANSLATE_API_KEY",
}
_DEFAULT_PORTS = {"http": 80, "https": 443}
_PUBLIC_PARAMETERS = ("api-version",)
_RANDOM_LOOKING = re.compile(r"(?=.*\d)[^/]{20,}|sk-.+")


@dataclass(frozen=True)
class Address:
    origin: str
    """Scheme, host and any port that is not the scheme's own."""
    is_loopback: bool
    fragment: str
    path: str = field(repr=False)
    query: tuple[tuple[str, str], ...] = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    def __str__(self) -> str:
        """Safe to publish."""
        steps = self.path.split("/")
        return self.origin + "/".join(HIDDEN if _RANDOM_LOOKING.fullmatch(s) else s for s in steps)

    @property
    def secrets(self) -> list[str]:
        values = [value for name, value in self.query if name not in _PUBLIC_PARAMETERS]
        steps = filter(_RANDOM_LOOKING.fullmatch, self.path.split("/"))
        if self.login:
            user, password = self.login
            values += [password or user, base64.b64encode(f"{user}:{password}".encode()).decode()]
        return [*values, *steps]

    @property
    def identity(self) -> list[object]:
        """What tells services apart. A new key does not make a new service."""
        return [self.origin, self.path, [p for p in self.query if not is_secret_name(p[0])]]


def parse_address(url: str) -> Address:
    try:
        parts = urlsplit(url.strip())
        host, origin = parts.hostname, origin_of(parts)
    except ValueError:
        host = None
    if not host or parts.scheme not in _DEFAULT_PORTS:  # not quoted, since it may hold a key
        raise TransectError(
            "a service needs a full address, such as http://localhost:8000 or "
            "https://api.openai.com/v1."
        )
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    login = (unquote(parts.username or ""), unquote(parts.password or ""))
    # A query is easily put after the fragment by mistake, and must not pass for a model's name.
    fragment, _, late_query = parts.fragment.partition("?")
    query = (*parse_qsl(parts.query, keep_blank_values=True), *parse_qsl(late_query))
    return Address(
        origin, is_loopback, fragment, parts.path.rstrip("/"), query, login if any(login) else None
    )


def origin_of(parts: SplitResult) -> str:
    """Scheme, host and any port that is not the scheme's own."""
    host = parts.hostname or ""
    origin = f"{parts.scheme}://" + (f"[{host}]" if ":" in host else host)
    is_default = parts.port in (None, _DEFAULT_PORTS.get(parts.scheme))
    return origin if is_default else f"{origin}:{parts.port}"


def usual_variable(address: Address) -> str | None:
    """The variable whose key is meant for this host, if there is one."""
    # OpenAI's own clients send OPENAI_API_KEY wherever OPENAI_BASE_URL points.
    if base := os.environ.get("OPENAI_BASE_URL"):
        try:
            if parse_address(base).origin == address.origin:
                return "OPENAI_API_KEY"
        except TransectError:
            pass
    return _USUAL_VARIABLES.get(address.origin)
