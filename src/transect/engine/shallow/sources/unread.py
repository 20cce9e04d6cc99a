"""What a run from source leaves out: files that it does not read, and steps that it cannot take."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from transect.engine.shallow.sources.makefile import Step
from transect.errors import InputError
from transect.progress import notify

_IMITATED = re.compile(
    r"""lt-comp | lt-trim | lsx-comp | lrx-comp | cg-comp | apertium-preprocess-transfer
    | apertium-metalrx(-to-lrx)? | metalrx(\.py|-to-lrx\.xslt?) | convert-metadix-dix\.py
    | apertium-genv[lr]?dix | apertium-filter-(dix|rules) | .*translate-to-default-equivalent.*
    | (buscaPar|principal|expand-metadix|alt|filter(-dix|-rules)?|lexchoice(bil)?)\.xslt?
    | xsltproc | apertium-validate-\w+ | xmllint | cp | mv | ln | rm | cat | mkdir | touch | test
    | \[ | echo | true | exit | uniq | test-[\w.-]+ | \$\(MKDIR_P\)""",
    re.VERBOSE,
)
# A model is kept in the repository, whose files a checkout writes one after another.
_CHECKOUT_SECONDS = 10.0


@dataclass
class Unread:
    notices: list[str] = field(default_factory=list)
    """For each run, as they bear on its output."""
    built_from: dict[Path, Path | None] = field(default_factory=dict)
    """The files whose edits would not show, each with the built file that would show them."""
    _replaced: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the reason, the names of sources and of the built files that run in their place."""
    _outdated: list[InputError] = field(default_factory=list)

    def source(self, path: Path, built: Path, reason: str) -> None:
        """The stage runs from its built file, though this is its source or may be."""
        self.built_from[path] = built
        self._replaced.setdefault(reason, {})[path.name] = built.name
        if path.stat().st_mtime_ns > built.stat().st_mtime_ns:
            cause = (
                f"Transect does not read this file{reason}, and it is newer than {built}, which "
                "would run in its place.\nBuild the pair again."
            )
            self._outdated.append(InputError(path, cause))

    def tagger_definition(self, path: Path, model: Path) -> None:
        """Models are trained and then kept, so the definition matters only once it is edited."""
        self.built_from[path] = model
        if path.stat().st_mtime > model.stat().st_mtime + _CHECKOUT_SECONDS:
            self.notices.append(f"{path.name} is newer than {model.name}, and is not read.")

    def steps(self, steps: Iterable[Step], target: str) -> None:
        for makefile, line, tool, _ in steps:
            self.built_from[makefile] = None
            if not _IMITATED.fullmatch(tool):
                if (script := makefile.parent / tool).is_file():
                    self.built_from[script] = None
                self.notices.append(
                    f"{makefile.absolute().parent.name}/{makefile.name}:{line} runs {tool} to make "
                    f"{target}. Transect cannot take that step, so the built pair may differ."
                )

    def report(self) -> None:
        if self._outdated:
            raise self._outdated[0]
        for reason, names in self._replaced.items():
            sources, built = ", ".join(names), ", ".join(dict.fromkeys(names.values()))
            notify(f"note: not read{reason}: {sources}. What was built runs instead: {built}.")
        for notice in dict.fromkeys(self.notices):
            notify(f"note: {notice}")
