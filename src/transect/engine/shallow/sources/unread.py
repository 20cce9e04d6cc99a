"""What a run from source leaves out: files that it does not read, and steps that it cannot take."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from transect.engine.shallow.sources.makefile import Makefile
from transect.errors import InputError
from transect.progress import notify

DEFAULT_STEP = re.compile(r".*translate-to-default-equivalent.*")
_IMITATED = re.compile(
    r"""lt-comp | lt-trim | lsx-comp | lrx-comp | cg-comp | apertium-preprocess-transfer
    | apertium-metalrx(-to-lrx)? | metalrx(\.py|-to-lrx\.xslt?) | convert-metadix-dix\.py
    | apertium-genv[lr]?dix | apertium-filter-(dix|rules) | .*translate-to-default-equivalent.*
    | (buscaPar|principal|alt|filter(-dix|-rules)?|lexchoice(bil)?)\.xslt? | xsltproc
    | apertium-validate-\w+ | xmllint | cp | mv | ln | rm | cat | mkdir | touch | test | \[ | echo
    | true | exit | \$\(MKDIR_P\)""",
    re.VERBOSE,
)
# A checkout writes its files one after another, so their times differ a little.
_SAME_TIME_SECONDS = 2.0


@dataclass
class Unread:
    notices: list[str] = field(default_factory=list)
    """For each run, as they bear on its output."""
    built_from: dict[Path, Path | None] = field(default_factory=dict)
    """The files whose edits would not show, each with the built file that would show them."""
    _outdated: list[tuple[Path, Path]] = field(default_factory=list)

    def source(self, path: Path, built: Path) -> None:
        """The stage runs from its built file, though this is its source or may be."""
        self.built_from[path] = built
        self.notices.append(f"{path.name} is not read: {built.name} runs in its place.")
        if _is_newer(path, built):
            self._outdated.append((path, built))

    def tagger_definition(self, path: Path, model: Path) -> None:
        """Models are trained and then kept, so the definition matters only once it is edited."""
        self.built_from[path] = model
        if _is_newer(path, model):
            self.notices.append(f"{path.name} is newer than {model.name}, and is not read.")

    def steps(self, makefile: Makefile, target: str) -> None:
        steps = [step for step in makefile.steps_for(target) if not _IMITATED.fullmatch(step.tool)]
        self.built_from[makefile.path] = None
        for line, tool in steps:
            scripts = makefile.path.parent.glob(f"**/{tool}") if tool[0].isalnum() else ()
            self.built_from |= dict.fromkeys(scripts)
            self.notices.append(
                f"{makefile.path.parent.name}/{makefile.path.name}:{line} runs {tool} to make "
                f"{target}. Transect cannot take that step, so the built pair may differ."
            )

    def report(self) -> None:
        for path, built in self._outdated:
            raise InputError(
                path,
                f"Transect does not read this file, and it is newer than {built}, which would run "
                "in its place.\nBuild the pair again.",
            )
        for notice in dict.fromkeys(self.notices):
            notify(f"note: {notice}")


def _is_newer(path: Path, built: Path) -> bool:
    return path.stat().st_mtime > built.stat().st_mtime + _SAME_TIME_SECONDS
