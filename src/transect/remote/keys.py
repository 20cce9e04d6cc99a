"""Finding the key that a service may be sent."""

import os
import re

from transect.errors import TransectError
from transect.remote.addresses import Address, usual_variable
from transect.remote.permissions import require_leave


def find_key(address: Address, variable: str | None, spare: str | None = None) -> str | None:
    """The key in the named variable, or else in the host's usual one, or else in `spare`."""
    name = variable or usual_variable(address) or spare
    key = os.environ.get(name, "").strip() if name else ""
    if variable and not key:
        if not re.fullmatch(r"[A-Z][A-Z0-9]{0,15}(_[A-Z0-9]{1,15})*", variable):
            raise TransectError(  # what was given may be the key itself
                "`key_env` takes the name of an environment variable, not the key, "
                "and no variable of that name is set."
            )
        raise TransectError(f"the environment variable {variable} is not set, or is empty.")
    if not (name and key):
        return None
    require_leave(name, address, is_named=bool(variable))
    if not (key.isascii() and key.isprintable()):
        raise TransectError(f"{name} holds a character that no key has. Copy the key again.")
    return key
