"""Reading what browsers and scripts post."""

from collections.abc import Mapping
from urllib.parse import parse_qsl

from starlette.requests import Request

from transect.corpus.text import normalise
from transect.errors import TransectError


async def posted_fields(request: Request, with_query: bool = False) -> dict[str, str]:
    """Read a form's fields, in NFC and with LF for line ends."""
    try:
        pairs = _encoded_fields(request.scope["query_string"]) if with_query else []
        if request.headers.get("content-type", "").startswith("multipart/"):
            pairs += [(n, str(v)) for n, v in (await request.form(max_files=0)).multi_items()]
        else:
            pairs += _encoded_fields(await request.body())
    except ValueError:
        raise TransectError("the request is not a form in UTF-8.") from None
    return {name: normalise(value.replace("\r\n", "\n")) for name, value in pairs}


def _encoded_fields(encoded: bytes) -> list[tuple[str, str]]:
    return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")


def whole_number(fields: Mapping[str, str], name: str) -> int:
    text = fields.get(name, "")
    if not text.isdecimal() or len(text) > 9:
        raise TransectError(f"the request needs a whole number as `{name}`.")
    return int(text)
