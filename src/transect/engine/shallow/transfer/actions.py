"""Running one rule on the units that it matched."""

from collections.abc import Callable, Sequence
from typing import Any

from transect.engine.shallow import casing
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, parse_stream, readings, write_stream
from transect.engine.shallow.transfer.chunks import open_chunk
from transect.engine.shallow.transfer.program import POSTCHUNK, TRANSFER, Program, Signature
from transect.engine.shallow.transfer.words import Word, Words, join_units, split_chunk

Outcome = tuple[str, Sequence[str], str, Sequence[tuple[int, str]], int | None]
"""What a rule's turn gives.

The blank before its first unit; units and blanks; a blank to put after the one that follows in
the input; the variables that it set; and whether it rejected itself.
"""


class Actions:
    def __init__(self, program: Program, bilingual: bool, first_listed: bool = False) -> None:
        self._program = program
        self._level = program.level
        self._bilingual = bilingual
        self.signatures = [Signature(*signature) for signature in program.signatures]
        words = Words(program.attributes, program.level != TRANSFER, first_listed).of
        self._word = words.__getitem__
        self._empty = words[""]
        self._sides = Memo(self._read_sides).__getitem__
        namespace: dict[str, Any] = {
            "__builtins__": {"len": len, "str": str},
            "word": self._word,
            "join_units": join_units,
            "case_of": casing.case_of,
            "copy_case": casing.copy_case,
            "copy_case_sparing_tags": casing.copy_case_sparing_tags,
        }
        exec(program.code, namespace)
        self._rules: list[tuple[Callable[..., int | None], int, int, Any, Any]] = [
            (namespace[f"rule{number}"], len(pattern), reach, reads, writes)
            for number, (pattern, reach, reads, writes) in enumerate(self.signatures)
        ]

    def fire(self, key: tuple[Any, ...]) -> Outcome:
        """A pure function of: the rule; the variables that it reads; unit, blank, ..., unit."""
        action, length, reach, reads, writes = self._rules[key[0]]
        variables: dict[int, str] = {}
        if len(reads) > 1:
            variables.update(zip(reads, key[1]))  # noqa: B905 - the keyword doubles the cost
        elif reads:
            variables[reads[0]] = key[1]

        empty, level = self._empty, self._level
        output, deferred = [""], ""
        sources: Any = None
        antecedents = None
        if level == POSTCHUNK:
            head, body = split_chunk(key[2])
            inside = open_chunk(head, body)
            sources, blanks, deferred = inside[1::2], inside[-3:0:-2], inside[0]
            targets = [self._word(head), *map(self._word, sources)]
        else:
            blanks = [*key[2 * length - 1 : 2 : -2]]
            if level == TRANSFER:
                sources, targets, antecedents = [empty], [empty], [empty]
                for unit in key[2::2]:
                    source, target, antecedent = self._sides(unit)
                    sources.append(source)
                    targets.append(target)
                    antecedents.append(antecedent)
            else:
                targets = [empty, *map(self._word, key[2::2])]
        padding = [empty] * (reach + 2 - len(targets)) or [empty]
        targets += padding
        if antecedents:
            sources += padding
            antecedents += padding

        rejection = action(sources, targets, antecedents, variables, blanks, output)
        if not rejection:
            while blanks:
                if (blank := blanks.pop()) != " ":
                    output[-1] += blank
        output = _tidy(output)
        assignments = writes and [(n, variables[n]) for n in writes if n in variables]
        return output[0], output[1:], deferred, assignments, rejection

    def _read_sides(self, unit: str) -> tuple[Word, ...]:
        word = self._word
        if not self._bilingual:
            return word(unit), word(unit), self._empty
        source, target, *others = *readings(unit), ""
        is_read = len(others) > 1 and self._program.uses_antecedents
        return word(source), word(target), word(others[-2]) if is_read else self._empty

    def unmatched(self, unit: str) -> tuple[str, Sequence[str]]:
        """What a unit that no rule takes becomes: a blank, then units and blanks."""
        if self._level == POSTCHUNK:
            inside = open_chunk(*split_chunk(unit))
            last = inside[-1]
            if last and last[-1] != "]" and last[-2:-1] != "\\":
                inside[-1] = last[:-1]
            return inside[0], inside[1:]
        if self._bilingual:
            unit = [*readings(unit), ""][1]
        if unit and self._program.chunks_by_default:
            name = "unknown" if unit.startswith("*") else "default"
            unit = f"{name}<{name}>{{^{unit}$}}"
        return "", (unit, "") if unit else ()


def _tidy(output: Stream) -> Stream:
    """Rules may write empty units, and whole units by way of variables and literals."""
    index = len(output) - 1
    while "^" not in output[index]:
        if not index:
            return output
        unit = output[index - 1]
        if not unit or (unit[-1] != "}" and "$" in unit):
            break
        index -= 2
    parts = output.copy()
    parts[1::2] = [write_stream(["", unit, ""]) if unit else "" for unit in output[1::2]]
    return parse_stream("".join(parts))
