"""Read from git when each rule was written, and check out an earlier revision."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from transect.corpus.text import PathLike
from transect.engine.rule_ids import rules_by_file
from transect.engine.rules import Rule, RuleNumber
from transect.errors import TransectError

Moment = tuple[float, int]
"""A commit's time, and its place in the repository's history, which breaks ties."""

UNCOMMITTED: Moment = (float("inf"), 0)
# A hook's environment would point every command at the hook's own repository and index.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SYMBOLIC_LINK = b"120000 "
_NOT_CONTENT = b" \t\r\x00"


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def holding(cls, path: Path) -> "Repository | None":
        try:
            top = cls(path if path.is_dir() else path.parent)._run("rev-parse", "--show-toplevel")
        except TransectError:
            return None
        return cls(Path(os.fsdecode(top.rstrip(b"\n"))).resolve())

    def commit(self, revision: str) -> str | None:
        try:
            found = self._run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except TransectError:
            return None
        return found.decode().strip()

    def export(self, commit: str, destination: Path, new_files: Iterable[Path]) -> None:
        """Write the commit's files. Build products and other files that git never held are linked
        in, except `new_files`, which are the user's work since."""
        # An index of our own leaves the user's checkout as it is.
        index = {"GIT_INDEX_FILE": f"{destination}.index"}
        destination.mkdir(parents=True)
        self._run("read-tree", commit, environment=index)
        self._run("checkout-index", "--all", f"--prefix={destination}/", environment=index)
        for entry in self._run("ls-files", "-z", "--stage", environment=index).split(b"\0"):
            if entry.startswith(_SYMBOLIC_LINK):
                self._redirect(os.fsdecode(entry.partition(b"\t")[2]), destination)
        ignored = self._paths("ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
        untracked = self._paths("ls-files", "-z", "-o", "--exclude-standard")
        new = set(new_files)
        for name in (*ignored, *(name for name in untracked if self.root / name not in new)):
            link = destination / name
            # An old symbolic link must not lead our writing out of the copy.
            if not os.path.lexists(link) and link.resolve().is_relative_to(destination.resolve()):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(self.root / name)

    def _redirect(self, name: str, destination: Path) -> None:
        """A link into the repository must lead into the copy, and any other where it led."""
        link = destination / name
        if link.is_symlink():
            target = Path(os.path.normpath((self.root / name).parent / link.readlink()))
            if target.is_relative_to(self.root):
                target = destination / target.relative_to(self.root)
            link.unlink()
            link.symlink_to(target)

    def changed_files(self, commit: str, folders: Iterable[Path]) -> list[str]:
        return self._paths("diff", "--name-only", "-z", commit, "--", *map(str, folders))

    def has_changed(self, path: Path, revision: str) -> bool | None:
        """Since the revision, or else since this repository's last commit. None if untracked."""
        commit = self.commit(revision) or self.commit("HEAD")
        if not commit or not self._paths("ls-files", "-z", "--", str(path)):
            return None
        return bool(self.changed_files(commit, [path]))

    def last_change(self, path: Path) -> str | None:
        """The last commit that changed the file."""
        return self._run("rev-list", "-1", "HEAD", "--", str(path)).decode().strip() or None

    def time_of(self, commit: str) -> int:
        return int(self._run("rev-list", "-1", "--timestamp", commit, "--").split()[0])

    def moments(self) -> dict[bytes, Moment]:
        if not self.commit("HEAD"):
            return {}
        listed = self._run("rev-list", "--reverse", "--date-order", "--timestamp", "HEAD", "--")
        moments, latest = {}, 0
        for place, line in enumerate(listed.splitlines()):
            time, commit = line.split()
            latest = max(latest, int(time))  # a wrong clock must not put a child before its parent
            moments[commit] = (float(latest), place)
        return moments

    def first_appearances(self, path: Path, moments: Mapping[bytes, Moment]) -> dict[bytes, Moment]:
        """When each line first stood in the file. Sorting or indenting it changes nothing."""
        patches = self._run(
            *("log", "--follow", "-m", "--patch", "--unified=0", "--text", "--format=commit %H"),
            *("--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--root"),
            *("--", str(path)),
        )
        first: dict[bytes, Moment] = {}
        moment = UNCOMMITTED
        for line in patches.split(b"\n"):
            if line.startswith(b"commit "):
                moment = moments[line.split()[1]]
            elif line.startswith(b"+"):
                content = line[1:].translate(None, _NOT_CONTENT)
                first[content] = min(moment, first.get(content, UNCOMMITTED))
        return first

    def _paths(self, *arguments: str) -> list[str]:
        return [os.fsdecode(name) for name in self._run(*arguments).split(b"\0") if name]

    def _run(self, *arguments: str, environment: Mapping[str, str] | None = None) -> bytes:
        inherited = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", "-C", str(self.root), *arguments],
                capture_output=True,
                env={**inherited, **(environment or {})},
            )
        except FileNotFoundError:
            raise TransectError("git is not installed.") from None
        if done.returncode:
            raise TransectError(f"git failed: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout


def written_at(rules: Sequence[Rule], wanted: Iterable[RuleNumber]) -> dict[RuleNumber, Moment]:
    """When the last of each rule's lines first appeared."""
    by_file: dict[str, list[RuleNumber]] = defaultdict(list)
    for number in wanted:
        by_file[rules[number].path].append(number)
    histories: dict[Repository, dict[bytes, Moment]] = {}
    dates: dict[RuleNumber, Moment] = {}
    for name, numbers in by_file.items():
        dates |= dict.fromkeys(numbers, UNCOMMITTED)
        path = Path(name).resolve()
        if not path.is_file() or not (repository := Repository.holding(path)):
            continue
        if repository not in histories:
            histories[repository] = repository.moments()
        if not histories[repository]:
            continue
        first = repository.first_appearances(path, histories[repository])
        lines = path.read_bytes().translate(None, _NOT_CONTENT).split(b"\n")
        for number in numbers:
            rule = rules[number]
            own = lines[rule.line - 1 : rule.last_line or rule.line]
            dates[number] = max((first.get(line, UNCOMMITTED) for line in own), default=UNCOMMITTED)
    return dates


@dataclass(frozen=True)
class Past:
    """Copies of repositories as they were at a revision."""

    revision: str
    copies: Mapping[Path, Path]
    """By the root of each repository."""
    changed_files: Sequence[str]
    time: int
    """That of the latest of the commits, in whole seconds."""

    def copy_of(self, place: PathLike) -> PathLike:
        path = Path(place).resolve()
        roots = [root for root in self.copies if path.exists() and path.is_relative_to(root)]
        if not roots:
            return place
        root = max(roots, key=lambda candidate: len(candidate.parts))
        return self.copies[root] / path.relative_to(root)

    def not_compared(self, old: Sequence[Rule], places: Sequence[Path]) -> list[str]:
        """The user's rule files that the old version reads as they are now."""
        own = [*self.copies.values(), *map(Path.resolve, places)]
        files = [Path(name).parent.resolve() / Path(name).name for name in _source_files(old)]
        return sorted(
            file.name
            for file in files
            if any(map(file.is_relative_to, own)) and not self._holds(file)
        )

    def changed_unseen(
        self, rules: Sequence[Rule], not_compared: Sequence[str], unread: Mapping[Path, Path | None]
    ) -> list[str]:
        """The files that have changed, though the two versions cannot differ through them.

        `rules` are today's. `unread` gives the built file that shows each one's edits, if any.
        """
        files = [Path(name) for name in rules_by_file(rules) if Path(name).name in not_compared]
        for path, built in unread.items():
            if not (built and self._holds(Path(self.copy_of(built))) and self._has_changed(built)):
                files.append(path)
        return sorted({file.name for file in files if self._has_changed(file)})

    def _has_changed(self, file: Path) -> bool:
        """Where git does not know the file, its time has to tell."""
        repository = Repository.holding(file := file.resolve())
        known = repository.has_changed(file, self.revision) if repository else None
        return file.stat().st_mtime >= self.time + 1 if known is None else known

    def in_users_terms(self, error: TransectError, rules: Sequence[Rule]) -> TransectError:
        """An error about a copy, told of the user's own files. `rules` are today's."""
        message = str(error)
        for root, copy in self.copies.items():
            message = message.replace(str(copy), str(root))
        if message == str(error):
            return error
        if not any(self._holds(Path(self.copy_of(name))) for name in rules_by_file(rules)):
            return TransectError(
                f"git holds none of the pair's rule files at {self.revision}.\n"
                "Commit them, or name a revision that has them."
            )
        return TransectError(f"at {self.revision}: {message}")

    def _holds(self, file: Path) -> bool:
        return file.is_file() and any(map(file.resolve().is_relative_to, self.copies.values()))


def _source_files(rules: Sequence[Rule]) -> list[str]:
    """A compiled grammar has rules too, but like any built file it is not the user's edit."""
    return [name for name in rules_by_file(rules) if not name.endswith(".bin")]


def inner_repositories(places: Sequence[Path], rules: Sequence[Rule]) -> list[Path]:
    """The folders of rule files that are checkouts of their own inside one of the places."""
    given = list(map(Path.resolve, places))
    folders = dict.fromkeys(Path(name).parent.resolve() for name in rules_by_file(rules))
    inside = (folder for folder in folders if folder.parent in given and folder not in given)
    return [folder for folder in inside if (folder / ".git").exists()]


def check_out(revision: str, places: Sequence[Path], rules: Sequence[Rule], scratch: Path) -> Past:
    """Copy each place's repository as it was. One that lacks the revision stays as it is now."""
    held: dict[Repository, list[Path]] = defaultdict(list)
    for place in map(Path.resolve, places):
        if repository := Repository.holding(place):
            held[repository].append(place if place.is_dir() else place.parent)
    if not held:
        raise TransectError(
            "following edits needs the pair's sources in a git repository.\n"
            "Name their folder as the pair, or with `sources`."
        )
    rule_files = {Path(name).resolve() for name in _source_files(rules)}
    copies, changed, time = {}, [], 0
    for index, (repository, folders) in enumerate(held.items()):
        if commit := repository.commit(revision):
            copies[repository.root] = scratch.resolve() / str(index) / repository.root.name
            repository.export(commit, copies[repository.root], rule_files)
            changed += repository.changed_files(commit, folders)
            time = max(time, repository.time_of(commit))
    if not copies:
        raise TransectError(
            f"git knows no revision {revision!r} in {', '.join(str(r.root) for r in held)}.\n"
            "A shallow clone may need: git fetch --unshallow"
        )
    return Past(revision, copies, changed, time)
