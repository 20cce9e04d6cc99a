"""Dependence by construction: a result depends on exactly the rules that were asked about."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from typing import Generic, TypeVar

from transect.engine.rules import RuleNumber

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_RESULTS_KEPT_PER_KEY = 12
_KEYS_KEPT = 200_000


class Switches:
    """Answers whether rules are on, and remembers what it was asked."""

    __slots__ = ("found_off", "found_on", "off")

    def __init__(self, off: Set[RuleNumber]) -> None:
        self.off = off
        self.found_on: list[RuleNumber] = []
        self.found_off: list[RuleNumber] = []

    def is_on(self, rule: RuleNumber) -> bool:
        if rule in self.off:
            self.found_off.append(rule)
            return False
        self.found_on.append(rule)
        return True

    def consulted(self) -> frozenset[RuleNumber]:
        return frozenset(self.found_on + self.found_off)


class Without(Set[RuleNumber]):
    """Rules that are off, and one more."""

    def __init__(self, off: Set[RuleNumber], rule: RuleNumber) -> None:
        self._off, self._rule = off, rule

    def __contains__(self, rule: object) -> bool:
        return rule == self._rule or rule in self._off

    def __iter__(self) -> Iterator[RuleNumber]:
        return iter({*self._off, self._rule})

    def __len__(self) -> int:
        return len(self._off) + (self._rule not in self._off)


class SwitchedMemo(Generic[Key, Value]):
    """A function's results, each kept for as long as the same questions get the same answers."""

    def __init__(self, function: Callable[[Key, Switches], Value], limit: int = _KEYS_KEPT) -> None:
        self._function, self._limit = function, limit
        self._results: dict[Key, list[tuple[list[RuleNumber], list[RuleNumber], Value]]] = {}

    def __call__(self, key: Key, switches: Switches) -> Value:
        now_off = switches.off
        results = self._results.get(key)
        if results is None:
            if len(self._results) >= self._limit:
                self._results.clear()
            results = self._results[key] = []
        for result in results:
            on, off, value = result
            if now_off.isdisjoint(on) and (not off or all(map(now_off.__contains__, off))):
                break
        else:
            asked = Switches(switches.off)
            value = self._function(key, asked)
            on, off = asked.found_on, asked.found_off
            # The first result is usually the baseline, to which callers keep coming back.
            del results[1 : 1 + (len(results) >= _RESULTS_KEPT_PER_KEY)]
            results.append((on, off, value))
        switches.found_on += on
        switches.found_off += off
        return value

    def each(self, keys: Iterable[Key], switches: Switches) -> list[Value]:
        return [self(key, switches) for key in keys]

    def clear(self) -> None:
        self._results.clear()
