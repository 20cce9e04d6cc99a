"""Suites whose verdicts are plain to see: the outputs `right`, `wrong` and anything else."""

from pathlib import Path

from transect.judging.tasks import Judgment, Origin
from transect.methods.suites.items import Item, Suite, Target
from transect.report.document import plain_text

EXAMPLES = Path(__file__).parents[2] / "examples" / "suite"
TARGET = Target("right", "right", "wrong")
OUTPUT_OF_MARK = {"+": "right", "-": "wrong", "?": "unheard of", " ": None}


def suite_of(sizes):
    """`{"A > B": 3}` has three items under B."""
    places = [tuple(name.split(" > ")) for name, size in sizes.items() for _ in range(size)]
    items = (
        Item(str(n), place, f"Sentence {n}.", "Is it right?", targets={"": TARGET})
        for n, place in enumerate(places)
    )
    return Suite("toy", tuple(items))


def outputs_of(**marks):
    return {name: [OUTPUT_OF_MARK[mark] for mark in row] for name, row in marks.items()}


def said(item, output, value, origin=Origin.PERSON, ruling=False):
    return Judgment(item.id, item.source, item.asked, output, value, origin, ruling=ruling)


def findings_of(result):
    return [plain_text(each) for each in result.document().findings]
