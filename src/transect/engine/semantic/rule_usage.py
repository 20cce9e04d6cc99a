"""Record which rules one translation consulted and applied."""

from collections.abc import Set

from transect.engine.rules import RuleNumber


class Record:
    __slots__ = ("applied", "consulted", "off", "shadowed")

    def __init__(self, off: Set[RuleNumber]) -> None:
        self.off = off or None
        self.consulted: set[RuleNumber] = set()
        self.applied: set[RuleNumber] = set()
        self.shadowed: list[tuple[RuleNumber, RuleNumber]] = []
        """Each rule that matched and lost, whether on or off, with the winner."""

    def use(self, rule: RuleNumber) -> bool:
        """Note that a rule would apply now, and say whether it does."""
        self.consulted.add(rule)
        if self.off is not None and rule in self.off:
            return False
        self.applied.add(rule)
        return True
