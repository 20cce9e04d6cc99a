"""What the checks have to say in a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from transect.methods.checks.findings import Finding, Findings, Side, SystemChecks
from transect.methods.checks.rates import ANY, Change, ErrorRates
from transect.methods.checks.term_accuracy import term_tables
from transect.methods.checks.text import excerpt
from transect.report.document import (
    Bar,
    Block,
    Cell,
    Column,
    Document,
    Example,
    Fix,
    Heading,
    Link,
    PageOnly,
    Quote,
    Row,
    Section,
    Styled,
    Table,
    Text,
    Tone,
    joined,
    linked,
    numbers,
)
from transect.report.numbers import counted, format_p, in_prose
from transect.report.segments import TEST_SET, Annotation, Selection, Texts
from transect.screening.faults import KINDS, Severity

_EXAMPLES_OF_A_KIND = 3
_NAMED_SYSTEMS = 2
_SCOPE = "The checks do not judge grammar, style or the choice of words."


class ChecksReport:
    def __init__(self, checks: Findings, rates: ErrorRates) -> None:
        self._checks, self._rates, self._systems = checks, rates, checks.systems
        self._share_texts = all(s.test_set is self._systems[0].test_set for s in self._systems)
        self._found: defaultdict[tuple[str, Severity, str], list[Finding]] = defaultdict(list)
        for system in self._systems:
            for finding in system.findings:
                for kind in (finding.kind, ANY):
                    self._found[system.name, finding.severity, kind].append(finding)

    def document(self) -> Document:
        blocks: list[Block] = [self._rate_table()]
        blocks += filter(None, (self._kind_table("error"), self._kind_table("warning")))
        blocks += term_tables(self._systems, list(map(self._texts_name, self._systems)))
        if examples := list(self._examples()):
            blocks.append(PageOnly(examples))
        checked = sum(system.checked for system in self._systems)
        return Document(
            "Checks",
            [Section("checks", "Checks", blocks)],
            f"{counted(len(self._systems), 'system')} · {counted(checked, 'output')}",
            [self._headline(), [*self._comparison(), _SCOPE]],
            fixes=[fix for system in self._systems for fix in self._fixes(system)],
            notes=self._checks.notes,
            texts=list(self._texts()),
        )

    def _headline(self) -> Text:
        checked = counted(sum(system.checked for system in self._systems), "output")
        failing = {s.name: n for s in self._systems if (n := self._count(s, "error"))}
        if not failing:
            return f"The checks found no error in {checked}."
        worst = max(self._systems, key=lambda system: failing.get(system.name, 0))
        count = f"{sum(failing.values()):,} of {checked}"
        if len(failing) == 1:
            owner = f", all from {worst.name}" if len(self._systems) > 1 else ""
            return ["The checks found errors in ", self._link(count, worst, "error"), f"{owner}."]
        # A refusal costs a score little, so a system that refuses can rank well.
        refusing = [s for s in self._systems if self._count(s, "error", "refusal")]
        refusing.sort(key=lambda system: -self._count(system, "error", "refusal"))
        if not refusing:
            most = self._link(f"{failing[worst.name]:,} from {worst.name}", worst, "error")
            return [f"The checks found errors in {count}, ", most, "."]
        links = [
            self._link(f"{s.name} ({self._count(s, 'error', 'refusal'):,})", s, "error", "refusal")
            for s in refusing[:_NAMED_SYSTEMS]
        ]
        more = len(refusing) - len(links)
        return [
            f"The checks found errors in {count}, with refusals from ",
            joined(links, ", " if more else " and "),
            f" and {counted(more, 'other system')}." if more else ".",
        ]

    def _comparison(self) -> Iterator[str]:
        first, rates = self._systems[0], self._rates
        if len(self._systems) == 1 and first.checked:
            rate = rates.rates[first.name][ANY]
            yield f"That is {rate.text(1, label=True)} for each 1,000 segments. "
        overall = [c for c in rates.changes if c.kind == ANY and c.significant]
        for word, sign in (("more", 1), ("fewer", -1)):
            if names := [c.system for c in overall if c.rise * sign > 0]:
                verb = "has" if len(names) == 1 else "have"
                claim = f"{verb} significantly {word} errors than {first.name}"
                yield f"{in_prose(names, most=3)} {claim}. "
        if rates.changes and not overall and not self._checks.passed:
            yield f"No system's count differs from {first.name}'s by more than chance. "

    def _fixes(self, system: SystemChecks) -> Iterator[Fix]:
        """Commonest first."""
        kinds = [kind for kind in KINDS if self._count(system, "error", kind)]
        for kind in sorted(kinds, key=lambda kind: -self._count(system, "error", kind)):
            example = _clearest(self._found[system.name, "error", kind])[0]
            count = f"{self._count(system, 'error', kind):,} of {counted(system.checked, 'output')}"
            side: Side = "output" if any(s.side == "output" for s in example.spans) else "source"
            # A refusal's message only repeats its words, which the example shows.
            lead = ". For example: " if self._count(system, "error", kind) > 1 else ". "
            says = "" if kind in ("refusal", "chatter") else lead + example.message.rstrip(".")
            yield Fix(
                "Errors",
                KINDS[kind],
                count + says,
                self._selection(system, "error", kind),
                system.name,
                _quote(system, example, side),
                blocking=True,
            )

    def _rate_table(self) -> Table:
        first, rates = self._systems[0], self._rates
        rows: list[list[Text | Cell | Bar]] = []
        for system in self._systems:
            rate, change = rates.rates[system.name][ANY], rates.change(system.name)
            row: list[Text | Cell | Bar] = [
                system.name,
                self._link(f"{rate.outputs:,}", system, "error"),
                rate.text(1),
                Bar(rate.value, rate.low, rate.high, _tone(change)),
            ]
            if rates.changes:
                row += [f"{change.rise:+z.1f}", format_p(change.p_adjusted)] if change else ["", ""]
            rows.append(
                [*row, self._link(f"{self._count(system, 'warning'):,}", system, "warning")]
            )
        columns = [Column("System"), *numbers("With an error", "For each 1,000 (95% interval)")]
        columns.append(Column("", minor=True, from_zero=True))
        columns += numbers(f"Against {first.name}", "p") if rates.changes else []
        note = f"p: exact paired sign test on {rates.unit}s, with Holm's correction."
        columns += numbers("With a warning", minor=True)
        return Table(columns, rows, "Outputs with an error", note if rates.changes else "")

    def _kind_table(self, severity: Severity) -> Table | None:
        kinds = [k for k in KINDS if any(self._count(s, severity, k) for s in self._systems)]
        rows = [Row([s.name, *(self._cell(s, severity, k) for k in kinds)]) for s in self._systems]
        title = "Errors by kind" if severity == "error" else "Warnings by kind"
        note = "A warning may be a translator's choice."
        if severity == "error":
            is_marked = any(c.significant and c.kind != ANY for c in self._rates.changes)
            first = self._systems[0].name
            note = f"▲ and ▼: significantly more and fewer than {first}." if is_marked else ""
        return Table(["System", *numbers(*kinds)], rows, title, note) if kinds else None

    def _cell(self, system: SystemChecks, severity: Severity, kind: str) -> Cell:
        count = self._count(system, severity, kind)
        shown = self._link(f"{count:,}", system, severity, kind) if count else Styled("0", "muted")
        if severity == "warning":
            return Cell(shown)
        rate, change = (
            self._rates.rates[system.name].get(kind),
            self._rates.change(system.name, kind),
        )
        hint = f"{rate.text(1, label=True)} for each 1,000 segments" if rate else ""
        if change and (tone := _tone(change)):
            return Cell([Styled("▲ " if change.rise > 0 else "▼ ", tone), shown], hint)
        return Cell(shown, hint)

    def _examples(self) -> Iterator[Block]:
        for kind in KINDS:
            by_system = [(s, _clearest(self._found[s.name, "error", kind])) for s in self._systems]
            by_system.sort(key=lambda each: -len(self._found[each[0].name, "error", kind]))
            turns = [(s, f[n]) for n in range(_EXAMPLES_OF_A_KIND) for s, f in by_system if f[n:]]
            if turns:
                yield Heading(KINDS[kind])
            for system, finding in turns[:_EXAMPLES_OF_A_KIND]:
                place = f"{system.name}, segment {finding.segment:,}"
                one = Selection(place, [finding.segment], texts=self._texts_name(system))
                sides: list[Side] = ["source", "output"] if finding.source else ["output"]
                lines = [(side.title(), _quote(system, finding, side)) for side in sides]
                yield Example(lines, [Link(place, one, system.name), f". {finding.message}"])

    def _texts(self) -> Iterator[Texts]:
        for group in [self._systems] if self._share_texts else [[s] for s in self._systems]:
            if group:
                yield Texts.of(
                    group[0].test_set,
                    {system.name: [text or "" for text in system.outputs] for system in group},
                    annotations=[_annotation(s, each) for s in group for each in s.findings],
                    selections=[self._selection(s, "error") for s in group if s.errors],
                    name=self._texts_name(group[0]),
                )

    def _texts_name(self, system: SystemChecks) -> str:
        return TEST_SET if self._share_texts else system.name

    def _count(self, system: SystemChecks, severity: Severity, kind: str = ANY) -> int:
        return len({finding.segment for finding in self._found[system.name, severity, kind]})

    def _selection(self, system: SystemChecks, severity: Severity, kind: str = ANY) -> Selection:
        segments = sorted({each.segment for each in self._found[system.name, severity, kind]})
        what = f"{severity}s" if kind == ANY else f"{kind} {severity}s"
        return Selection(f"{system.name}: {what}", segments, texts=self._texts_name(system))

    def _link(self, text: str, system: SystemChecks, severity: Severity, kind: str = ANY) -> Text:
        return linked(text, self._selection(system, severity, kind), system.name)


def _clearest(findings: Sequence[Finding]) -> list[Finding]:
    """Short sentences with words marked on both sides are the quickest to confirm."""
    return sorted(
        findings, key=lambda f: (-len({s.side for s in f.spans}), abs(len(f.source) - 60))
    )


def _tone(change: Change | None) -> Tone | None:
    if not (change and change.significant):
        return None
    return "bad" if change.rise > 0 else "good"


def _quote(system: SystemChecks, finding: Finding, side: Side) -> Quote:
    text, marks = "", []
    for piece, is_marked in excerpt(finding, side):
        if is_marked:
            marks.append((len(text), len(text) + len(piece)))
        text += piece
    return Quote(
        text, system.source_language if side == "source" else system.target_language, marks
    )


def _annotation(system: SystemChecks, finding: Finding) -> Annotation:
    return Annotation(
        finding.segment,
        system.name,
        f"{finding.kind}: {finding.message}",
        "bad" if finding.severity == "error" else "warning",
        [(span.start, span.end) for span in finding.spans if span.side == "source"],
        [(span.start, span.end) for span in finding.spans if span.side == "output"],
    )
