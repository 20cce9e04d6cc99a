"""Bytes to text and segments. Every reader of users' files starts here."""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import cast

import webencodings

from transect.corpus.file_options import current_file_options
from transect.errors import InputError, TransectError

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "-"
LONGEST_LINE = 10_000_000
LARGEST_FILE = 1_000_000_000
"""Bytes, of a file that is read whole or unpacked. Files read by the line have no such limit."""
NO_CHARACTER = re.compile("[\0\ud800-\udfff]")
"""What decoding refuses, but an escape can bring in."""
_BLOCK_BYTES = 1 << 18
_EVERY_OTHER_NUL = re.compile("(?:\0[^\0]){4}")
_ESCAPE = re.compile(r"\\(?:[uU]([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def unescaped(text: str) -> str:
    """With backslash escapes undone, as Android and Apple write them."""
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPED.get(m[2], m[2]), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the pairs


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def open_binary(path: PathLike) -> AbstractContextManager[io.BufferedIOBase]:
    """Open a user's file, or standard input for `-`."""
    if path == STANDARD_INPUT:
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}.") from None
    current_file_options().inputs.add(Path(path).resolve())
    return stream


def read_bytes(path: PathLike) -> bytes:
    """A whole file, unpacked if its name ends in `.gz`."""
    with open_binary(path) as stream:
        if path != STANDARD_INPUT:
            require_modest_size(path, Path(path).stat().st_size)
        if Path(path).suffix.lower() != ".gz":
            return _read_all(stream, path)

        import gzip
        import zlib

        try:
            return _read_all(gzip.GzipFile(fileobj=stream), path)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(path, f"cannot be unpacked: {error}.") from None


def _read_all(stream: io.BufferedIOBase, path: PathLike) -> bytes:
    content = io.BytesIO()
    while block := stream.read(16 * _BLOCK_BYTES):
        content.write(block)
        require_modest_size(path, content.tell())
    return content.getvalue()


def require_modest_size(path: PathLike, size: int) -> None:
    if size > LARGEST_FILE:
        cause = f"holds more than {LARGEST_FILE / 1e9:g} GB, the limit for this kind of file."
        raise InputError(display_name(path), cause)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A whole file in NFC, with CRLF as LF. `encoding` is for formats that fix their own."""
    content = io.BytesIO(read_bytes(path))
    text = "".join(stream_text(content, display_name(path), encoding, longest_line=LARGEST_FILE))
    return normalise(text.replace("\r\n", "\n"))


def read_segments(path: PathLike, encoding: str | None = None) -> list[str]:
    """One segment for each line of a file."""
    with open_binary(path) as stream:
        blocks = stream_segments(stream, display_name(path), encoding)
        return [segment for block in blocks for segment in block]


def stream_segments(
    stream: io.BufferedIOBase, name: str, encoding: str | None = None, allow_nul: bool = False
) -> Iterator[list[str]]:
    """Yield the whole lines that have arrived, without waiting for more. LF or CRLF ends one."""
    return segments_in(stream_text(stream, name, encoding, allow_nul=allow_nul))


def segments_in(texts: Iterable[str]) -> Iterator[list[str]]:
    unfinished: list[str] = []
    for text in texts:
        finished, newline, rest = text.rpartition("\n")
        if newline:
            lines = "".join([*unfinished, finished]).split("\n")
            yield [normalise(line.removesuffix("\r")) for line in lines]
            unfinished.clear()
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield [normalise(last.removesuffix("\r"))]


def require_same_length(named: Mapping[str, Sized]) -> None:
    """Refuse files, given by name, that cannot be aligned line by line."""
    (first_name, first), *others = named.items()
    for name, other in others:
        if len(other) != len(first):
            lines = "line" if len(other) == 1 else "lines"
            raise TransectError(
                f"{name} has {len(other):,} {lines} but {first_name} has {len(first):,}.\n"
                "Each file needs one line for each segment, empty lines included."
            )


def stream_text(
    stream: io.BufferedIOBase,
    name: str,
    encoding: str | None = None,
    longest_line: int = LONGEST_LINE,
    allow_nul: bool = False,
) -> Iterator[str]:
    """Text as it arrives, cut anywhere and not yet normalised.

    `allow_nul` lets a stray NUL pass, though not one beside every letter.
    """
    path = STANDARD_INPUT if name == display_name(STANDARD_INPUT) else name
    is_fixed = encoding is not None
    encoding = encoding or current_file_options().encoding_of(path)

    def advice(example: str) -> str:
        if is_fixed:
            return "It must be text in UTF-8."
        return f'Save the file as UTF-8, or name its encoding: `encoding="{path}={example}"`.'

    block = stream.read1(_BLOCK_BYTES)
    # The library's own streaming decoder holds back a first line shorter than a byte-order mark.
    codec = webencodings.decode(block[:3], encoding, errors="ignore")[1].codec_info
    decoder = codec.incrementaldecoder("strict")
    line, length, at_start = 1, 0, True
    while True:
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            line += codec.decode(error.object[: error.start], "ignore")[0].count("\n")
            cause = f"this line is not valid {codec.name.upper()}."
            raise InputError(name, f"{cause}\n{advice('cp1252')}", line) from None
        if "\0" in text and (not allow_nul or _EVERY_OTHER_NUL.search(text)):
            position = text.index("\0")
            line += text.count("\n", 0, position)
            cause = "this line holds a NUL character: is the file binary, or UTF-16 with no mark?"
            example = "utf-16be" if position % 2 == 0 else "utf-16le"
            raise InputError(name, f"{cause}\n{advice(example)}", line)
        # No block is as long as the limit, so only a line that goes on from before can pass it.
        if length + len(text.partition("\n")[0]) > longest_line:
            raise InputError(name, f"this line has more than {longest_line:,} characters.", line)
        length = len(text.rpartition("\n")[2]) + length * ("\n" not in text)
        yield text.removeprefix("\ufeff") if at_start else text
        if not block:
            return
        line += text.count("\n")
        at_start = at_start and not text
        block = stream.read1(_BLOCK_BYTES)
