"""The file of accepted findings, so that only new ones fail."""

import hashlib
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from transect.corpus.jsonfiles import read_json
from transect.corpus.output import replacing
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.methods.checks.findings import Finding
from transect.methods.checks.result import Checks

FORMAT = "transect-baseline"
VERSION = 1

Entries = dict[str, list[dict[str, str]]]
"""Accepted findings, by system."""


def fingerprint(finding: Finding) -> str:
    """The same after lines move, or words that are not marked change in the output."""
    marked = [(span.side, span.text) for span in finding.spans]
    identity = json.dumps([finding.kind, finding.id, finding.source, marked])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def read_baseline(path: PathLike, missing_ok: bool = False) -> Entries:
    if not Path(path).exists():
        if missing_ok:
            return {}
        raise InputError(path, "there is no such baseline. Make it with `update_baseline=True`.")
    content = read_json(path, "utf-8")
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(path, "is not a baseline of accepted findings.")
    if content.get("version") != VERSION:
        cause = f"has version {content.get('version')}, and this Transect reads version {VERSION}."
        raise InputError(path, cause)
    systems = content.get("systems")
    if not isinstance(systems, dict) or not all(
        isinstance(entries, list)
        and all(isinstance(e, dict) and isinstance(e.get("fingerprint"), str) for e in entries)
        for entries in systems.values()
    ):
        raise InputError(path, "`systems` must give each system a list of fingerprinted findings.")
    return systems


def write_baseline(path: PathLike, checks: Checks, earlier: Entries) -> Entries:
    """Accept all these findings. Systems that were not checked this time keep theirs."""
    today: Entries = {}
    for system in checks.systems:
        today.setdefault(system.lasting_name, []).extend(
            {"fingerprint": fingerprint(each), "kind": each.kind, "message": each.message}
            for each in system.findings
        )
    systems = dict(sorted((earlier | today).items()))
    content = {"format": FORMAT, "version": VERSION, "systems": systems}
    with replacing(path, in_place=True) as draft:
        text = json.dumps(content, ensure_ascii=False, indent=1) + "\n"
        draft.write_text(text, encoding="utf-8", newline="\n")
    return systems


def without_accepted(checks: Checks, entries: Entries) -> Checks:
    """A lone system takes a lone system's entries under any name, since files get renamed."""
    if len(entries) == len(checks.systems) == 1:
        entries = {checks.systems[0].lasting_name: next(iter(entries.values()))}
    systems = []
    for system in checks.systems:
        unused = Counter(entry["fingerprint"] for entry in entries.get(system.lasting_name, ()))
        new = []
        for finding in system.findings:
            unused[key := fingerprint(finding)] -= 1
            if unused[key] < 0:
                new.append(finding)
        systems.append(replace(system, findings=new, accepted=len(system.findings) - len(new)))
    return replace(checks, systems=systems)


class Baseline:
    """Read when it is made, so that a bad file shows before any system is paid."""

    def __init__(self, path: PathLike | None, update: bool = False) -> None:
        self._path, self._update = path, update
        self._entries = {} if path is None else read_baseline(path, missing_ok=update)

    def apply(self, checks: Checks) -> Checks:
        if self._path is None:
            return checks
        if self._update:
            self._entries = write_baseline(self._path, checks, self._entries)
        return without_accepted(checks, self._entries)
