"""What `comet-score --to_json` writes: a list of scored segments for each file of outputs."""

from typing import Any

SCORE = "COMET"


def is_comet_json(document: Any) -> bool:
    lists = list(document.values()) if isinstance(document, dict) else []
    return bool(lists) and all(
        isinstance(rows, list) and rows and all(isinstance(r, dict) and SCORE in r for r in rows)
        for rows in lists
    )
