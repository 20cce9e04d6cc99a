"""The programs that a mode may name, with their packages and the arguments that are safe."""

from typing import NamedTuple


class Program(NamedTuple):
    package: str
    """The Debian package."""
    files: int
    """How many it reads. One more would be taken as its input, and the next overwritten."""
    letters: str
    """The options that it may be given. Those that write files or train are not among them."""
    since: str = ""
    """The package's first version to have it, where Debian 12's does not."""


PROGRAMS = {
    "lt-proc": Program("lttoolbox", 1, "abcdegilmnoprstwxCILNW"),
    "lrx-proc": Program("apertium-lex-tools", 1, "m"),
    "apertium-tagger": Program("apertium", 1, "fgmpuwx"),
    "apertium-pretransfer": Program("apertium", 0, "en"),
    "apertium-transfer": Program("apertium", 2, "bcn"),
    "apertium-interchunk": Program("apertium", 2, ""),
    "apertium-postchunk": Program("apertium", 2, ""),
    "apertium-posttransfer": Program("apertium", 0, ""),
    "apertium-anaphora": Program("apertium-anaphora", 1, ""),
    "cg-proc": Program("cg3", 1, "1dgnw"),
    "lsx-proc": Program("apertium-separable", 1, "prw"),
    "rtx-proc": Program("apertium-recursive", 1, "ab"),
    "lt-merge": Program("lttoolbox", 0, "u", since="3.8"),
    "apertium-extract-caps": Program("apertium", 0, "s", since="3.9"),
    "apertium-restore-caps": Program("apertium", 1, "k", since="3.9"),
    "hfst-proc": Program("hfst", 1, "acdegknpqwCNWX"),
    "hfst-apertium-proc": Program("hfst", 1, "acdegknpqwCNWX"),
}
