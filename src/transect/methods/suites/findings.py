"""A suite's results in a few plain sentences."""

from collections.abc import Iterator

from transect.methods.suites.browsing import Links
from transect.methods.suites.differences import PairedTest
from transect.methods.suites.items import NO_TARGET
from transect.methods.suites.phenomena_tables import weak_places
from transect.methods.suites.scores import SuiteScores, SystemResult, weakest_phenomena
from transect.methods.suites.tables import percent
from transect.methods.suites.verdicts import Basis, Verdict
from transect.report.document import Text, joined
from transect.report.numbers import counted, in_prose

_MOST_SYSTEMS_NAMED = 3
_MOST_PHENOMENA_NAMED = 3
_BY_WORDINGS = "outputs that only lack a listed wording, and may be right"


def best_first(result: SuiteScores) -> list[SystemResult]:
    return sorted(result.systems, key=_rank, reverse=True)


def suite_findings(result: SuiteScores, links: Links) -> list[Text]:
    ranked = best_first(result)
    measured = [system for system in ranked if system.tally.decided]
    sentences: list[Text] = []
    if measured:
        sentences += _headline(measured[0], links)
        sentences += _lead(result, measured)
        named = measured if len(measured) <= _MOST_SYSTEMS_NAMED else measured[:1]
        sentences += [
            sentence for system in named for sentence in _weaknesses(result, system, links)
        ]
        sentences += [sentence for system in named for sentence in _lacking(system, links)]
        if unmeasured := [system.name for system in ranked if not system.tally.decided]:
            sentences.append(f"No item is decided for {in_prose(unmeasured)}.")
    return [
        *sentences,
        *_differences(result, links),
        *_without_output(result),
        *_empty(result),
        *_still_open(result),
    ]


def _rank(system: SystemResult) -> float:
    """The interval's low end, so that a few lucky items do not make a winner."""
    return system.estimate.low if system.estimate else system.tally.accuracy.low


def _headline(system: SystemResult, links: Links) -> Iterator[Text]:
    tally, estimate = system.tally, system.estimate
    if estimate and not estimate.unknown:
        yield (
            f"From the sample, {system.name} passes an estimated {percent(estimate.value, 0)} of "
            f"the suite ({estimate.interval_text(0, percent=True)})."
        )
        return
    accuracy = tally.accuracy
    yield (
        f"{system.name} passes {tally.passed:,} of {tally.decided:,} decided items of the suite "
        f"({percent(accuracy.value, 0)})."
    )
    if tally.open:
        yield [
            "With ",
            links.count(tally.open, system.name, Verdict.OPEN),
            f" still open, its accuracy on all items lies between {percent(accuracy.at_least, 0)} "
            f"and {percent(accuracy.at_most, 0)}.",
        ]


def _lead(result: SuiteScores, ranked: list[SystemResult]) -> Iterator[str]:
    best = ranked[0].name
    tests = [t for t in result.tests if not t.phenomenon and best in (t.system, t.baseline)]
    won = {
        test.baseline if test.system == best else test.system: test
        for test in tests
        if test.is_significant and (test.wins > test.losses) == (test.system == best)
    }
    doubtful = [name for name, test in won.items() if test.rests_on_wordings]
    if doubtful:
        yield (
            f"Its lead over {in_prose(doubtful)} rests on {_BY_WORDINGS}. "
            "Read them before you act on it."
        )
    if beaten := [name for name in won if name not in doubtful]:
        many = len(beaten) > _MOST_SYSTEMS_NAMED
        others = (
            f"{len(beaten)} of the other {len(result.systems) - 1}" if many else in_prose(beaten)
        )
        yield f"On items decided for both, it beats {others} beyond chance."
    elif tests and not doubtful:
        other = ranked[1].name if len(result.systems) == 2 else "any other system"
        yield f"The decided items do not show that it is better than {other}."


def _weaknesses(result: SuiteScores, system: SystemResult, links: Links) -> Iterator[Text]:
    if places := weak_places(system.name, weakest_phenomena(result)[system.name], links):
        yield [f"{system.name} fails most clearly at ", joined(places, ", "), "."]


def _lacking(system: SystemResult, links: Links) -> Iterator[Text]:
    if system.bases[Basis.NO_WORDING]:
        yield [
            f"Of the {counted(system.tally.failed, 'failure')} of {system.name}, ",
            links.lacking(system.name),
            " failed only for lack of a listed wording, which a free translation may also lack.",
        ]


def _differences(result: SuiteScores, links: Links) -> Iterator[Text]:
    if len(result.systems) > _MOST_SYSTEMS_NAMED:
        return
    found = sorted(
        (t for t in result.tests if t.phenomenon and t.is_significant), key=lambda t: t.p
    )
    for system in result.systems:
        if not system.changes or not (system.changes.fixed or system.changes.broke):
            continue
        sentence: list[Text] = [
            f"Against {result.systems[0].name}, {system.name} fixed ",
            links.changed(system.name, "fixed", system.changes.fixed),
            " and broke ",
            links.changed(system.name, "broken", system.changes.broke),
            ".",
        ]
        if system.changes.by_wording:
            sentence += [
                " In ",
                links.changed(system.name, "changed by wording", system.changes.by_wording),
                " of those, the failure only lacks a listed wording.",
            ]
        for word, is_better in (("better", True), ("worse", False)):
            own = [t for t in found if t.system == system.name and (t.wins > t.losses) == is_better]
            if names := _named([test for test in own if not test.rests_on_wordings]):
                sentence.append(f" Beyond chance, it is {word} at {names}.")
            if names := _named([test for test in own if test.rests_on_wordings]):
                sentence.append(f" It looks {word} at {names}, but that rests on {_BY_WORDINGS}.")
        yield sentence


def _named(tests: list[PairedTest]) -> str:
    names = [test.phenomenon[-1] for test in tests[:_MOST_PHENOMENA_NAMED]]
    return in_prose(names) if names else ""


def _without_output(result: SuiteScores) -> Iterator[str]:
    by_count: dict[int, list[str]] = {}
    for system in result.systems:
        if count := system.bases[Basis.NO_OUTPUT]:
            by_count.setdefault(count, []).append(system.name)
    lacking = [
        f"{'every system' if len(names) == len(result.systems) > 1 else in_prose(names)} "
        f"({counted(count, 'item')})"
        for count, names in by_count.items()
    ]
    if lacking:
        yield f"Outputs are missing for {in_prose(lacking)}. Those items stay open."


def _empty(result: SuiteScores) -> Iterator[str]:
    found = result.verdicts
    places = []
    for name, outputs in zip(found.systems, found.outputs, strict=True):
        pairs = zip(found.suite.items, outputs, strict=True)
        if ids := [item.id for item, output in pairs if output == ""]:
            places.append(f"{name} ({'items' if ids[1:] else 'item'} {in_prose(ids)})")
    if places:
        yield f"Outputs are empty, refused or cut off for {in_prose(places)}."


def _still_open(result: SuiteScores) -> Iterator[str]:
    found = result.verdicts
    suite = found.suite
    if not any(system.tally.open for system in result.systems):
        return
    if suite.languages and all(item.target(found.language) == NO_TARGET for item in suite.items):
        yield (
            f"The suite has patterns or translations for {in_prose(suite.languages)}, and none for "
            f"{found.language or 'the language of these outputs'}, so its items stay open until "
            "people (judge new) or a model (--judge) answer their questions."
        )
    elif not any(system.tally.decided for system in result.systems):
        yield "Every item is open until people (judge new) or a model (--judge) answer it."
