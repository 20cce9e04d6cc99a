"""One source translated in two ways. Unlike the other checks, it reads the whole test set."""

from collections import Counter
from collections.abc import Iterator, Sequence

from transect.screening.faults import Fault, quoted


def inconsistencies(
    sources: Sequence[str], systems: Sequence[Sequence[str | None]]
) -> list[list[Fault]]:
    """For each system, a warning on each output that differs from its source's usual one."""
    repeated: dict[str, list[int]] = {
        source: [] for source, count in Counter(sources).items() if count > 1 and source.strip()
    }
    if repeated:
        for at, source in enumerate(sources):
            if source in repeated:
                repeated[source].append(at)
    return [
        [fault for group in repeated.values() for fault in _departures(group, outputs)]
        for outputs in systems
    ]


def _departures(group: Sequence[int], outputs: Sequence[str | None]) -> Iterator[Fault]:
    if len({outputs[at] for at in group}) == 1:
        return
    texts = {at: text for at in group if (text := outputs[at]) and text.strip()}
    wordings = {at: "".join(filter(str.isalnum, text)).casefold() for at, text in texts.items()}
    for usual, _ in Counter(wordings.values()).most_common(1):
        model = next(at for at, wording in wordings.items() if wording == usual)
        message = f"The same source is {quoted(texts[model])} in segment {model + 1:,}."
        for at, wording in wordings.items():
            if wording != usual:
                yield Fault(at, "consistency", "warning", message, (), [(0, len(texts[at]))])
