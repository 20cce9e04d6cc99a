"""`intended.toml`: the effects and rules that a pair's authors want, whatever a metric says."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transect.corpus.text import read_text
from transect.engine.rule_ids import rules_by_file
from transect.engine.rules import Engine, Rule
from transect.errors import InputError
from transect.methods.rulebase.effects import ARROW, Rewording, rewordings

FILE_NAME = "intended.toml"
FORMAT = 1
_KEYS = ("effect", "rule", "why", "direction")


@dataclass(frozen=True)
class Intention:
    effect: tuple[str, ...] | None
    """The key of a `Rewording`."""
    rule: str | None
    """A rule's summary, which unlike its line survives edits around it."""
    why: str

    def covers(self, rule: Rule, effect: Rewording | None) -> bool:
        if self.rule is not None:
            return self.rule.split() == (rule.summary or rule.text).split()
        return effect is not None and effect.key == self.effect


def read_intentions(engine: Engine) -> list[Intention]:
    """From each folder that holds some of the pair's rules."""
    folders = dict.fromkeys(Path(path).parent for path in rules_by_file(engine.rules))
    files = (folder / FILE_NAME for folder in folders)
    return [each for file in files if file.is_file() for each in _read(file, engine.name)]


def entry_for(effect: str | None, summary: str) -> str:
    """The line of the file that would cover a rule."""
    key, value = ("effect", effect) if effect else ("rule", " ".join(summary.split()))
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _read(path: Path, direction: str) -> Iterator[Intention]:
    text = read_text(path, "utf-8")
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"not valid TOML: {error}.") from None
    if (version := content.pop("format", FORMAT)) != FORMAT:
        raise InputError(path, f"it has format {version}, and this Transect reads format {FORMAT}.")
    entries = content.pop("intended", [])
    if content or not isinstance(entries, list):
        raise InputError(path, "each entry must start with the line [[intended]].")
    starts = [n for n, line in enumerate(text.split("\n"), 1) if line.lstrip().startswith("[[")]
    for number, entry in enumerate(entries):
        line = starts[number] if len(starts) == len(entries) else None
        if cause := _fault(entry):
            raise InputError(path, cause, line)
        if entry.get("direction", direction) == direction:
            changes = _changes(entry["effect"]) if "effect" in entry else ()
            effect = changes[0].key if changes else None
            yield Intention(effect, entry.get("rule"), entry.get("why", ""))


def _fault(entry: Any) -> str | None:
    if not isinstance(entry, dict) or not all(isinstance(value, str) for value in entry.values()):
        return "an entry's values are text in quotes."
    if unknown := [key for key in entry if key not in _KEYS]:
        return f"unknown key {unknown[0]!r}. Use {', '.join(_KEYS)}."
    if ("effect" in entry) == ("rule" in entry):
        return "an entry needs either an effect or a rule."
    if "effect" in entry and len(_changes(entry["effect"])) != 1:
        return 'an effect is one change of wording, as in effect = "12:00 -> 12.00".'
    return None


def _changes(effect: str) -> Sequence[Rewording]:
    without, arrow, with_rule = f" {effect} ".partition(ARROW)
    return rewordings(without, with_rule) if arrow else ()
