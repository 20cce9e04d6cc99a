"""The result of `blame`, and its report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from transect.corpus.tables import write_table
from transect.corpus.text import PathLike
from transect.methods.rulebase.blame import PricedRule, Prices, Verdict
from transect.methods.rulebase.intended import FILE_NAME
from transect.methods.rulebase.interactions import Interaction
from transect.methods.rulebase.problem_wording import (
    problem_counts,
    problem_example,
    problem_segments,
    problem_title,
)
from transect.methods.rulebase.rule_wording import (
    example,
    format_gain,
    gain_cell,
    shortened,
    signature_line,
    unreferenced_notes,
)
from transect.report.document import (
    Bar,
    Block,
    Code,
    Column,
    Columns,
    Document,
    Fix,
    Link,
    PageOnly,
    Paragraph,
    Quote,
    Rows,
    Section,
    Table,
    Text,
    joined,
    linked,
    numbers,
)
from transect.report.numbers import agreeing, counted, format_p, metric_label
from transect.report.result import Result
from transect.report.segments import Annotation, Selection
from transect.report.words_to_add import word_fixes, word_table

_ROWS_AT_FIRST = 25
_RULES_AT_EACH_END = 5
_PROBLEMS_AT_FIRST = 5
_PROBLEMS_SHOWN = 25
_MOST_IDLE_RULES = 2000
_CHANGING = Verdict.HARMFUL, Verdict.UNPROVEN, Verdict.HELPFUL, Verdict.NEUTRAL


@dataclass(frozen=True)
class Blame(Prices, Result):
    def rows(self) -> Sequence[PricedRule]:
        return self.rules

    def document(self) -> Document:
        return _Report(self).document()

    def document_within(self, system: str, number: int) -> Document:
        """As the `number`th pair of an evaluation, whose JSON has no idle rules to point to."""
        texts = replace(self.texts, outputs={system: self.texts.outputs[self.pair]})
        return _Report(replace(self, pair=system, texts=texts), f"pair-{number}-").document()

    def write_table(self, path: PathLike) -> None:
        """Write a spreadsheet with a row for every rule."""
        columns = "id kind headword verdict gain segments helped hurt fired p q".split()  # noqa: SIM905
        rows = (
            [*(getattr(r, c) for c in columns), " ".join(r.shadowed_by), shortened(r.summary, 200)]
            for r in self.rules
        )
        write_table(path, [*columns, "shadowed_by", "rule"], rows)


class _Report:
    def __init__(self, prices: Prices, within: str = "") -> None:
        self.within = within
        self.prices, self.metric = prices, metric_label(prices.metric)
        self.by_verdict = {verdict: prices.with_verdict(verdict) for verdict in Verdict}
        self.harmful = self.by_verdict[Verdict.HARMFUL]
        self.problems = [each for each in prices.problems if each.verdict == Verdict.HARMFUL]
        self.changed = {r.id: self._changed_by(r) for r in prices.rules if r.segments}

    def document(self) -> Document:
        prices = self.prices
        scored = counted(prices.segments - prices.unreferenced, "segment")
        sections = [
            ("losses", "Rules that lower the score", self._losses()),
            ("rules", "Gains", self._gains()),
            ("interactions", "Interactions", self._interactions()),
            ("words", "Words to add", self._missing_words()),
            ("idle", "Idle rules", () if self.within else self._idle_rules()),
        ]
        return Document(
            f"The rules of {prices.pair}",
            [Section(self.within + name, title, list(blocks)) for name, title, blocks in sections],
            about=f"{self.metric} {prices.score:.4f} on {scored}",
            findings=list(self._findings(scored)),
            fixes=list(self._fixes()),
            figure=self._chart(),
            notes=[*unreferenced_notes(prices.unreferenced), *self._not_priced()],
            texts=[prices.texts],
        )

    def _not_priced(self) -> list[str]:
        files: dict[str, list[str]] = defaultdict(list)
        for each in self.prices.not_priced:
            files[each.reason].append(each.file)
        groups = [f"{', '.join(names)} ({reason})" for reason, names in files.items()]
        return [f"Not priced: {'; '.join(groups)}."] if groups else []

    def _findings(self, scored: str) -> Iterator[Text]:
        prices, harmful = self.prices, len(self.harmful)
        tested = f"{agreeing(prices.rules_tested, 'rule changes', 'rules change')} enough segments"
        if harmful:
            ways = f", in {counted(len(self.problems), 'way')}" if harmful > 1 else ""
            mended = sum(bool(each.remedies) for each in self.problems)
            edits = f" An edit was found for {mended}." if mended else ""
            yield f"{agreeing(harmful, 'rule does', 'rules do')} harm on this text{ways}.{edits}"
            yield (
                f"{tested} to be tested. On average, at most "
                f"{prices.false_discovery_rate * 100:g}% of those called harmful are so by chance. "
                "A metric rewards likeness to the reference, so read the examples first."
            )
        else:
            yield "No rule is shown to do harm on this text."
            yield f"{tested} to be tested."
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in prices.kinds.items())
        verbs = {
            Verdict.HELPFUL: ("helps", "help"),
            Verdict.NEUTRAL: ("leaves the score as it is", "leave the score as it is"),
            Verdict.SHADOWED: ("is shadowed", "are shadowed"),
            Verdict.NEVER_FIRED: ("never fired", "never fired"),
        }
        counts = [
            self._to("rules" if verdict in _CHANGING else "idle", agreeing(len(rules), *verb))
            for verdict, verb in verbs.items()
            if (rules := self.by_verdict[verdict])
        ]
        yield [
            f"{prices.pair} scores {self.metric} {prices.score:.4f} on {scored}. ",
            f"Of its {counted(len(prices.rules), 'rule')} priced ({kinds}), ",
            joined(counts, ", ") or "none helps",
            ".",
        ]
        if unproven := len(self.by_verdict[Verdict.UNPROVEN]):
            worsen = agreeing(unproven, "rule worsens", "rules worsen")
            yield [self._to("losses", worsen), " the score on too little evidence."]
        if prices.intended:
            wanted = agreeing(len(prices.intended), "rule lowers", "rules lower")
            yield [self._to("losses", wanted), f" the score on purpose, as {FILE_NAME} says."]
        for first in prices.interactions.found[:1]:
            meetings = Link(counted(first.segments, "segment"), _meetings(first), prices.pair)
            rule, remedy = self._name(first.rule), self._name(first.remedy)
            where: Text = ["On the ", meetings, " where the two meet, "]
            yield [where, rule, " hurts until ", remedy, " is present."]
        if words := prices.missing_words:
            places = counted(sum(word.occurrences for word in words), "place")
            missing = self._to("words", counted(len(words), "word"))
            yield [missing, f" had no analysis or no translation, in {places}, names aside."]

    def _fixes(self) -> Iterator[Fix]:
        prices = self.prices
        for each in self.problems[:_PROBLEMS_AT_FIRST]:
            first, *others = each.rules
            name: Text = [Code(first), f" and {len(others)} more"] if others else Code(first)
            edits = "".join(f". Try: {remedy.advice}" for remedy in each.remedies[:1])
            segments = problem_segments(prices, each) if others else self.changed[first]
            evidence = problem_counts(each) + edits
            yield Fix("Rules", name, evidence, segments, prices.pair, problem_title(each))
        yield from word_fixes(prices.missing_words, prices.pair, prices.texts.languages[0])

    def _chart(self) -> Table | None:
        rules = self.prices.rules
        leading = {problem.rules[0] for problem in self.prices.problems}
        losses = (rule for rule in rules if rule.id in leading)
        ends = list(islice(losses, _RULES_AT_EACH_END))
        ends += [rule for rule in rules[-_RULES_AT_EACH_END:] if rule.gain > 0]
        rows: Rows = [
            [
                linked(Quote(shortened(r.summary, 36)), self.changed.get(r.id), self.prices.pair),
                _bar(r),
                gain_cell(r.gain),
            ]
            for r in ends
        ]
        columns: Columns = [Column("Rule"), Column("", from_zero=True), *numbers("Gain")]
        note = (
            f"A gain is {self.metric} with the rule against without it. Of rules that lose in the "
            "same way, one is shown. Grey: unproven."
        )
        return Table(columns, rows, "The largest losses and gains", note) if rows else None

    def _losses(self) -> Iterator[Block]:
        problems = [each for each in self.prices.problems if each.examples][:_PROBLEMS_SHOWN]
        examples = [problem_example(self.prices, each, self._name) for each in problems]
        yield from examples[:_PROBLEMS_AT_FIRST]
        if others := examples[_PROBLEMS_AT_FIRST:]:
            yield PageOnly(others, f"The next {counted(len(others), 'problem')}")
        if examples:
            yield Paragraph(
                "An edit is proposed from half of a problem's segments, and shown only if in each "
                "half it helps three for one that it hurts. What deleting gains here may not hold "
                "on other text. To record an intention, put its line under [[intended]] in the "
                f"pair's {FILE_NAME}.",
                "muted",
            )
        if self.harmful:
            yield self._rule_table("Harmful rules", self.harmful)
        if unproven := self.by_verdict[Verdict.UNPROVEN]:
            note = "They act on too few segments, or too unevenly, to say the same of other text."
            yield self._rule_table("Losses with too little evidence", unproven, note, first=10)
        if intended := self.by_verdict[Verdict.INTENDED]:
            rows: Rows = [
                [self._name(r.id), gain_cell(r.gain), Quote(self.prices.intended[r.id])]
                for r in intended
            ]
            yield PageOnly([Table(["Rule", *numbers("Gain"), "Why"], rows, "Intended", first=10)])

    def _gains(self) -> Iterator[Block]:
        if fired := [rule for rule in self.prices.rules if rule.segments]:
            fired.sort(key=lambda rule: -rule.gain)
            title = "Rules that change some output, the most valuable first"
            yield self._rule_table(title, fired, searchable=True)
        by_file: dict[str, Counter[Verdict]] = defaultdict(Counter)
        for rule in self.prices.rules:
            by_file[rule.id.partition(":")[0]][rule.verdict] += 1
        rows: Rows = [
            [Code(name), *(f"{counts[verdict]:,}" for verdict in Verdict)]
            for name, counts in sorted(by_file.items())
        ]
        columns: Columns = [
            Column("File"),
            *numbers(*(verdict.capitalize() for verdict in Verdict)),
        ]
        yield Table(columns, rows, "By file", first=_ROWS_AT_FIRST)
        yield signature_line(self.prices.metric, self.prices.signature)

    def _rule_table(
        self,
        title: str,
        rules: Sequence[PricedRule],
        note: str = "",
        first: int = _ROWS_AT_FIRST,
        searchable: bool = False,
    ) -> Table:
        columns: Columns = [
            Column("Rule"),
            Column("", minor=True, from_zero=True),
            *numbers("Gain", "Helps", "Hurts"),
            Column("Verdict", minor=True) if searchable else Column("q", numeric=True, minor=True),
            Column("What it is", minor=True),
        ]
        rows: Rows = [
            [
                self._name(rule.id),
                _bar(rule),
                gain_cell(rule.gain),
                self._count(rule, "helps", rule.helped_lines),
                self._count(rule, "hurts", rule.hurt_lines),
                rule.verdict if searchable else "" if rule.q is None else format_p(rule.q),
                Quote(shortened(rule.summary)),
            ]
            for rule in rules
        ]
        return Table(columns, rows, title, note, first, searchable)

    def _interactions(self) -> Iterator[Block]:
        search = self.prices.interactions
        if not search.found:
            return
        summaries = {rule.id: rule.summary for rule in self.prices.rules}
        columns: Columns = ["Rule", "Remedy", *numbers("Gain alone", "Gain of both", "Segments")]
        rows: Rows = [
            [
                self._name(each.rule),
                self._name(each.remedy),
                gain_cell(each.gain_alone),
                gain_cell(each.gain_of_both),
                Link(f"{each.segments:,}", _meetings(each), self.prices.pair),
                Quote(" | ".join(shortened(summaries[n], 40) for n in (each.rule, each.remedy))),
            ]
            for each in search.found
        ]
        yield Table(
            [*columns, Column("What they are", minor=True)],
            rows,
            "Rules that hurt until another is present",
            f"Keep these together. {search.pairs_tried:,} of "
            f"{counted(search.pairs_possible, 'candidate pair')} were tried, likeliest first.",
            _ROWS_AT_FIRST,
        )
        first, *others = map(self._stages, search.found[:_ROWS_AT_FIRST])
        yield first
        if others:
            yield PageOnly(others, "An example of each of the others")

    def _stages(self, found: Interaction) -> Block:
        case = found.example
        caption: list[Text] = [
            Code(found.rule),
            " and ",
            Code(found.remedy),
            f" on line {case.line}",
        ]
        if found.displaces:
            caption += [". With neither, the work falls to ", Code(", ".join(found.displaces))]
        outputs = {
            "With neither": case.with_neither,
            "With the rule": case.with_rule,
            "With both": case.with_both,
        }
        return example(self.prices.texts, case.line, caption, outputs)

    def _missing_words(self) -> Iterator[Block]:
        prices = self.prices
        left_out = f"Left out as names or endings: {len(prices.names_and_endings):,}."
        if words := prices.missing_words:
            yield word_table(words, prices.pair, prices.texts.languages[0], left_out=left_out)

    def _idle_rules(self) -> Iterator[Block]:
        if shadowed := self.by_verdict[Verdict.SHADOWED]:
            rows: Rows = [
                [
                    Code(rule.id),
                    joined([self._name(winner) for winner in rule.shadowed_by[:3]], ", "),
                    Quote(shortened(rule.summary)),
                ]
                for rule in shadowed
            ]
            columns: Columns = ["Rule", "Shadowed by", Column("What it is", minor=True)]
            note = "Each of these matched, but another rule always won."
            yield Table(columns, rows, "Shadowed rules", note, _ROWS_AT_FIRST, searchable=True)
        if never := self.by_verdict[Verdict.NEVER_FIRED]:
            rows = [[Code(r.id), Quote(shortened(r.summary))] for r in never[:_MOST_IDLE_RULES]]
            note = "Other text may well need them."
            if len(rows) < len(never):
                note += f" These are the first {len(rows):,} of {len(never):,}."
            title = "Rules that never fired"
            yield PageOnly([Table(["Rule", "What it is"], rows, title, note, _ROWS_AT_FIRST, True)])

    def _changed_by(self, rule: PricedRule) -> Selection:
        pair, hurt, helped = self.prices.pair, set(rule.hurt_lines), set(rule.helped_lines)
        labels = dict.fromkeys(hurt, "Without it: better") | dict.fromkeys(
            helped, "Without it: worse"
        )
        without = [
            Annotation(line, pair, labels.get(line, "Without it: same score"), alternative=output)
            for line, output in zip(rule.lines, rule.outputs_without, strict=True)
        ]
        label = f"Changed by {rule.id} (gain {format_gain(rule.gain)})"
        return Selection(label, rule.lines, annotations=without, listing=rule.text)

    def _count(self, rule: PricedRule, verb: str, lines: Sequence[int]) -> Text:
        segments = self.changed.get(rule.id)
        if segments and len(lines) < rule.segments:
            segments = segments.narrowed(f"Where {rule.id} {verb}", lines)
        return linked(f"{len(lines):,}", segments, self.prices.pair)

    def _to(self, section: str, text: str) -> Text:
        return text if self.within and section == "idle" else Link(text, self.within + section)

    def _name(self, rule_id: str) -> Text:
        return linked(Code(rule_id), self.changed.get(rule_id), self.prices.pair)


def _bar(rule: PricedRule) -> Bar:
    if rule.gain < 0 and rule.verdict != Verdict.HARMFUL:
        return Bar(rule.gain, tone="muted")
    return Bar(rule.gain, tone="bad" if rule.gain < 0 else "good")


def _meetings(found: Interaction) -> Selection:
    return Selection(f"Where {found.rule} meets {found.remedy}", found.lines)
