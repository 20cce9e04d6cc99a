"""Pearmut's annotations: its log in JSON Lines, or the JSON that its dashboard downloads."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from transect.corpus.jsonfiles import read_json, read_json_lines
from transect.corpus.rated.ratings import Rating, inclusive_marks, latest
from transect.corpus.text import NO_CHARACTER, PathLike, normalise, read_text
from transect.errors import InputError

_RESET = "__RESET__"

Entry = tuple[int | None, Any]


def is_pearmut(path: PathLike) -> bool:
    text = read_text(path) if Path(path).suffix.lower() in (".json", ".jsonl") else ""
    return all(f'"{key}"' in text for key in ("annotation", "user_id", "item_i"))


def read_pearmut(path: PathLike) -> list[Rating]:
    is_lines = Path(path).suffix.lower() == ".jsonl"
    log: list[Entry] = [*read_json_lines(path)] if is_lines else _only_campaign(path)
    numbers: dict[object, int] = {}
    ratings: list[Rating] = []
    for count, (line, entry) in enumerate(log, start=1):
        try:
            if entry.get("annotation") == _RESET:  # the owner has had this rater start again
                ratings = [each for each in ratings if each.rater != str(entry["user_id"])]
            elif not isinstance(entry["item_i"], str):  # or else it is a tutorial or a form
                ratings += _ratings(path, line, entry, numbers)
        except (AttributeError, KeyError, TypeError, ValueError):
            cause = f"entry {count:,} is not an annotation as Pearmut writes them."
            raise InputError(path, cause, line) from None
    return latest(ratings)


def _only_campaign(path: PathLike) -> list[Entry]:
    document = read_json(path)
    campaigns = document if isinstance(document, dict) else {"": document}
    logs = {name: log for name, log in campaigns.items() if log and isinstance(log, list)}
    if len(logs) > 1:
        raise InputError(path, f"holds several campaigns: {', '.join(logs)}. Download one alone.")
    return [(None, entry) for log in logs.values() for entry in log]


def _ratings(
    path: PathLike, line: int | None, entry: Mapping[str, Any], numbers: dict[object, int]
) -> Iterator[Rating]:
    """`numbers` holds those of the segments so far, by what tells them apart."""
    if "item" not in entry or "annotation" not in entry:
        return
    # With no `item_id`, a segment is known by its place in its document: sentences recur.
    document = tuple(
        str(item.get("src") or item.get("ref") or item.get("tgt")) for item in entry["item"]
    )
    for at, (item, by_system) in enumerate(zip(entry["item"], entry["annotation"], strict=True)):
        if not isinstance(by_system, dict) or item.get("validation"):  # skipped, or a check
            continue
        source = _text(item.get("src") or "")
        key = (str(item["item_id"]), source) if "item_id" in item else (document, at)
        segment = numbers.setdefault(key, len(numbers) + 1)
        for system, said in by_system.items():
            sliders = [value for value in (said.get("sliders") or {}).values() if value is not None]
            score = fmean(sliders) if sliders and said.get("score") is None else said.get("score")
            if score is not None and not math.isfinite(score):
                raise ValueError
            output = item["tgt"][system] if isinstance(item["tgt"], dict) else item["tgt"]
            marks = inclusive_marks(said.get("error_spans") or [], output)
            if score is not None:
                yield Rating(
                    *(path, line, _text(system), segment, _text(str(entry["user_id"])), score),
                    *(marks, _text(str(item.get("doc_id", ""))), source, _text(output)),
                )


def _text(text: str) -> str:
    if NO_CHARACTER.search(text):
        raise ValueError
    return normalise(text).strip()
