"""Pairing the rows of two files by what they carry: ids, sources or documents."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from textwrap import shorten

from transect.corpus.testset import Segments, TestSet
from transect.corpus.text import require_same_length
from transect.errors import InputError


def aligned(part: TestSet, whole: TestSet) -> TestSet:
    """`part` in the order of `whole`. Files that share no ids or sources go line by line."""
    order = positions_in(whole, part)
    if order is None:
        if len(part) != len(whole):
            require_same_length({whole.name: whole, part.name: part})
        return part
    if len(order) < len(whole):
        lacking = min(set(range(len(whole))) - set(order))
        cause = f"has {len(part):,} segments and {whole.name} has {len(whole):,}, and "
        raise InputError(part.name, f"{cause}{part.name} lacks {_named(whole, lacking)}.")
    rows = sorted(range(len(order)), key=order.__getitem__)
    return replace(part.select(rows), ids=whole.ids or part.select(rows).ids)


def positions_in(whole: TestSet, part: TestSet) -> list[int] | None:
    """The place in `whole` of each row of `part`, or None if they have nothing to be matched by.

    Rows with equal keys are paired in order. A row with no place, or whose source contradicts its
    id, is an error.
    """
    keys = _keys(whole, part)
    if keys is None:
        return None
    free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for position, key in enumerate(keys[0]):
        free[key].append(position)
    order = []
    for row, key in enumerate(keys[1]):
        if not free.get(key):
            fault = "comes once too often for" if key in free else "is not in"
            raise _error(part, row, f"{_named(part, row)} {fault} {whole.name}.")
        order.append(free[key].popleft())
    if whole.sources and part.sources:
        for row, (position, source) in enumerate(zip(order, part.sources, strict=True)):
            if not is_same_source(source, expected := whole.sources[position]):
                cause = (
                    f"{_named(part, row)} has the source {_quoted(source)} here, "
                    f"but {_quoted(expected)} in {whole.name}."
                )
                raise _error(part, row, cause)
    return order


def require_rows_in_order(part: TestSet, whole: TestSet) -> None:
    """Refuse numbered rows that were shuffled, where the test set has nothing to match them by."""
    if not part.ids or whole.ids or (part.sources and whole.sources):
        return
    if not all(label.isdecimal() and len(label) < 10 for label in part.ids):
        return
    numbers = list(map(int, part.ids))
    expected = list(range(min(numbers), min(numbers) + len(numbers)))
    if numbers != expected and sorted(numbers) == expected:
        row = next(row for row, number in enumerate(numbers) if number != expected[row])
        cause = (
            f"its rows are not in the order of their ids, and {whole.name} has no ids to match.\n"
            "Sort the rows, or give both files their sources. If the order is right, drop the ids."
        )
        raise _error(part, row, cause)


def rated_positions(rated: Mapping[int, str], sources: Segments) -> dict[int, int]:
    """Find the rated sources that are among these, spacing aside. Repeats match in their order."""
    waiting: dict[str, list[int]] = {}
    for position in reversed(range(len(sources))):
        waiting.setdefault("".join(sources[position].split()), []).append(position)
    found = ((key, waiting.get("".join(source.split()))) for key, source in rated.items())
    return {key: left.pop() for key, left in found if left}


def is_same_source(given: str, expected: str) -> bool:
    """Spreadsheets and tokenisers rewrite spaces, quotes and case. A blank says nothing."""
    return given == expected or not given.strip() or _letters(given) == _letters(expected)


def _keys(whole: TestSet, part: TestSet) -> tuple[Sequence[Hashable], Sequence[Hashable]] | None:
    """The fewest shared columns that tell the rows apart, for each of the two files."""
    shared: list[tuple[Segments, Segments]] = []
    has_sources = bool(whole.sources and part.sources)
    # Ids of two unrelated schemes do not contradict each other while sources can decide.
    if whole.ids and part.ids and not (has_sources and set(whole.ids).isdisjoint(part.ids)):
        shared.append((whole.ids, part.ids))
    if whole.sources and part.sources:
        if set(part.sources) <= set(whole.sources):
            shared.append((whole.sources, part.sources))
        else:
            shared.append((list(map(_letters, whole.sources)), list(map(_letters, part.sources))))
    if whole.documents and part.documents and set(whole.documents) & set(part.documents):
        shared.append((whole.documents, part.documents))
    for count in range(1, len(shared) + 1):
        own = list(zip(*(columns[0] for columns in shared[:count]), strict=True))
        if count == len(shared) or len(set(own)) == len(own):
            return own, list(zip(*(columns[1] for columns in shared[:count]), strict=True))
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else shorten(text[:200], 60, placeholder="…"))


def _named(test_set: TestSet, row: int) -> str:
    if test_set.ids:
        return f"segment {test_set.ids[row]}"
    if test_set.sources:
        return f"the source {_quoted(test_set.sources[row])}"
    return f"the document {test_set.documents[row]}" if test_set.documents else f"segment {row + 1}"


def _error(part: TestSet, row: int, cause: str) -> InputError:
    return InputError(part.name, cause, part.lines[row] if part.lines else None)
