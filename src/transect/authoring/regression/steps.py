"""A mode's programs, by the names under which their outputs are filed."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from transect.corpus.xml import line_of, read_xml
from transect.engine.shallow.modes import mode_from_argv, program_argv
from transect.errors import InputError

FILE_NAME_PART = re.compile(r"[^/\\\0]+")
_BY_PROGRAM = {
    "cg-proc": "disam",
    "apertium-tagger": "tagger",
    "apertium-pretransfer": "pretransfer",
    "lsx-proc": "autoseq",
    "lrx-proc": "lex",
    "apertium-anaphora": "anaph",
    "apertium-transfer": "chunker",
    "apertium-interchunk": "interchunk",
    "apertium-postchunk": "postchunk",
    "rtx-proc": "transfer",
}
_BY_OPTION = {"-g": "generator", "$1": "generator", "-p": "postgen", "-b": "biltrans"}


class Step(NamedTuple):
    name: str
    stages: slice
    """The pair's stages that do the program's work: two where transfer also looks words up."""


def read_steps(modes_xml: Path) -> dict[str, list[Step]]:
    """By the name of the mode."""
    found = {}
    for mode in read_xml(modes_xml).iterfind("mode"):
        steps: list[Step] = []
        uses: Counter[str] = Counter()
        for program in mode.iterfind("pipeline/program"):
            if not (argv := program_argv(program)):
                continue
            name = program.get("debug-suff") or _usual_name(argv)
            if not FILE_NAME_PART.fullmatch(name):
                raise InputError(modes_xml, f"{name!r} cannot name a step.", line_of(program))
            uses[name] += 1
            start = steps[-1].stages.stop if steps else 0
            stages = slice(start, start + len(mode_from_argv("", [argv]).commands))
            steps.append(Step(f"{name}{uses[name]}" if uses[name] > 1 else name, stages))
        found[mode.get("name", "")] = steps
    return found


def _usual_name(argv: list[str]) -> str:
    program = Path(argv[0]).name
    if program in ("lt-proc", "hfst-proc"):
        return next((name for option, name in _BY_OPTION.items() if option in argv), "morph")
    return _BY_PROGRAM.get(program, "unknown")
