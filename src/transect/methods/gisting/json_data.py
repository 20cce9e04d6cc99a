"""Gap filling as JSON and as tables for other programs."""

from collections.abc import Sequence
from typing import Any

from transect.corpus.tables import Cell
from transect.methods.gisting.scoring import Scores
from transect.methods.gisting.study import Study
from transect.report.jsondata import flattened, plain


def design_json(study: Study) -> dict[str, Any]:
    return {**plain(study.design), "sentences": len(study.sentences), "densities": study.densities}


def flat_table(groups: Sequence[Scores], *parts: str) -> tuple[list[str], list[list[Cell]]]:
    """The headings and rows of some lists of `Scores`, such as `contrasts`."""
    rows = [
        {"origin": f"model-labelled: {scores.model}" if scores.model else "people"}
        | dict(flattened(plain(entry)))
        for scores in groups
        for part in parts
        for entry in getattr(scores, part)
    ]
    return list(rows[0] if rows else ["origin"]), [list(row.values()) for row in rows]


def sentences_table(study: Study) -> tuple[list[str], Sequence[Sequence[Cell]]]:
    """A test set of the study's own sentences and outputs, for other kinds of judgment."""
    headings = ["problem", "source", "reference", *(f"system:{n}" for n in study.design.systems)]
    return headings, [
        [s.id, s.source, s.reference, *(s.translations[name] for name in study.design.systems)]
        for s in study.sentences
    ]
