"""The list of pairs, for a terminal."""

from collections.abc import Sequence

from transect.engine.inventory import ListedPair
from transect.language.codes import language_name
from transect.report.terminal import text_table


def pairs_text(pairs: Sequence[ListedPair]) -> str:
    rows = [(pair.name, _languages(pair.name), _starts(pair), _state(pair)) for pair in pairs]
    table = text_table(("pair", "languages", "starts", "state"), rows)
    if any(pair.engine == "shallow" for pair in pairs):
        return table
    return f"{table}\n\nApertium's pairs appear here once installed: apt install apertium-eng-spa"


def _languages(direction: str) -> str:
    return " to ".join(map(language_name, direction.split("-")[:2]))


def _starts(pair: ListedPair) -> str:
    return "" if pair.problem else ", ".join(pair.programs) or "nothing"


def _state(pair: ListedPair) -> str:
    if pair.missing_packages:
        return f"needs: apt install {' '.join(pair.missing_packages)}"
    return pair.problem or "ready"
