"""A campaign's progress and results, and the links of a new one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from transect.judging.agreement import Agreement
from transect.judging.campaigns import NewCampaign
from transect.judging.language_background import reads_source
from transect.judging.records import Judge
from transect.judging.scales import SCALES
from transect.judging.spans import describe_span
from transect.judging.tally import Discussion, Tally
from transect.judging.tasks import Answer, Task
from transect.report.document import (
    Block,
    Document,
    Example,
    Heading,
    Paragraph,
    Quote,
    Section,
    Table,
    Text,
    numbers,
)
from transect.report.document_text import blocks_text
from transect.report.jsondata import plain
from transect.report.numbers import counted, in_prose
from transect.report.result import Result
from transect.report.terminal import printable, text_table


@dataclass(frozen=True, repr=False)
class CampaignStatus(Result):
    tally: Tally
    findings: Result | None
    """The results so far, or None while there are too few answers."""

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self, top: int | None = None) -> str:
        campaign = self.tally.campaign
        lines = f"{campaign.name} ({campaign.scale})", *summary(self.tally)
        parts = ["\n".join(map(printable, lines)), *blocks_text([judges_table(self.tally)])]
        return "\n\n".join([*parts, self.findings.to_text(top)] if self.findings else parts)

    def document(self) -> Document:
        tally = self.tally
        waiting = Document("", findings=["There are too few answers to compare the systems yet."])
        results = self.findings.document() if self.findings else waiting
        progress, *others = summary(tally)
        judges = Section("judges", "Judges", [*map(Paragraph, others), judges_table(tally)])
        discussed = Section("disagreements", "Disagreements", list(_discussed(tally)))
        return replace(
            results,
            title=tally.campaign.name,
            about=f"Scale: {tally.campaign.scale}. {progress}",
            sections=[*results.sections, judges, discussed],
        )

    def rows(self) -> Iterable[Any]:
        return [
            {
                "name": judge.name,
                "answered": judge.answered,
                "tasks": judge.total,
                "checks_answered": judge.checks_answered,
                "checks_failed": judge.checks_failed,
                "tutorial_passed": judge.tutorial_passed,
                "tutorial_misses": judge.tutorial_misses,
                "median_seconds": self.tally.seconds.get(judge.id),
                "state": judge_state(self.tally, judge),
            }
            for judge in self.tally.judges
        ]

    def to_data(self) -> dict[str, Any]:
        tally = self.tally
        counts = "answered", "wanted", "vacant", "reused", "orphaned", "unsettled", "settled"
        return {
            "campaign": tally.campaign.name,
            "kind": tally.campaign.kind,
            "scale": tally.campaign.scale,
            "judges": self.rows(),
            **{name: getattr(tally, name) for name in counts},
            "agreement": plain(tally.agreement),
            "models": [{"name": m.name, "agreement": plain(m.with_people)} for m in tally.models],
            "verdict": plain(getattr(self.findings, "verdict", None)),
            "results": self.findings.to_data() if self.findings else None,
        }


def links_json(new: NewCampaign, address: str) -> dict[str, Any]:
    address = address.rstrip("/")
    judges = [{"name": j.judge, "tasks": j.tasks, "link": address + j.path} for j in new.links]
    links = {"campaign": new.name, "owner": address + new.owner_path, "judges": judges}
    return links | {"open": address + new.open_path} if new.open_path else links


def links_text(new: NewCampaign, address: str) -> str:
    links = links_json(new, address)
    rows = [(judge["name"], f"{judge['tasks']:,}", judge["link"]) for judge in links["judges"]]
    if new.open_path:
        invitation = f"Send every judge this link: {links['open']}"
    else:
        table = text_table(("Judge", "Tasks", "Link"), rows, "<><")
        invitation = f"Send each judge their own link.\n\n{table}"
    return (
        f"Made {printable(new.name)}. {invitation}\n\n"
        f"Your own page: {links['owner']}\n"
        "Links are shown only now; `transect judge link` replaces a lost one."
    )


def judge_state(tally: Tally, judge: Judge) -> str:
    if judge.withdrawn:
        return "withdrawn"
    if not judge.counted:
        return "set aside"
    if reads_source(judge.profile):
        return "reads the source"
    if judge.replaced:
        return "replaced"
    if judge.started and judge.tutorial_passed < len(tally.campaign.settings.tutorial):
        return "in the tutorial"
    if judge.answered == judge.total:
        return "finished"
    return "judging" if judge.answered or judge.started else "not started"


def summary(tally: Tally) -> Iterator[str]:
    asked = " asked for so far" if tally.campaign.settings.share else ""
    yield f"{tally.answered:,} of {tally.wanted:,} answers{asked} are in."
    if aside := [judge.name for judge in tally.judges if judge_state(tally, judge) == "set aside"]:
        yield (
            f"Set aside, and in no result: {in_prose(aside)}. Failing over a third of the "
            "attention checks does that, and the owner's page can undo it."
        )
    if tally.vacant:
        yield f"Places that still need a judge: {tally.vacant:,}."
    if tally.reused:
        yield f"Earlier campaigns answered {tally.reused:,} more tasks, which are not asked again."
    if tally.orphaned:
        yield (
            f"Tasks that nobody is asked, and that have no answer: {tally.orphaned:,}. The answers "
            "that stood for them were withdrawn or set aside. `transect judge new` asks them again."
        )
    if tally.agreement.tasks:
        yield f"Agreement between judges {_agreement(tally.agreement)}."
    for model in tally.models:
        if model.with_people.tasks:
            found = _agreement(model.with_people)
            yield f"Agreement of the model {model.name} with people {found}."
    if tally.unsettled or tally.settled:
        yield f"Disagreements to settle: {tally.unsettled:,}. Settled: {tally.settled:,}."


def _agreement(found: Agreement) -> str:
    tasks = f"on {counted(found.tasks, 'task')}"
    if math.isnan(found.alpha):
        return f"{tasks} is complete, but with only one answer used it cannot be told from chance"
    kappa = f"{found.kappa_kind} kappa {found.kappa:.2f}"
    return f"{tasks}: Krippendorff's alpha {found.alpha:.2f}, {kappa}"


def judge_columns(tally: Tally, judge: Judge) -> dict[str, str]:
    """Write how carefully a judge works, by heading. Only what the campaign has is included."""
    passed, seconds = judge.checks_answered - judge.checks_failed, tally.seconds.get(judge.id)
    checks = f"{passed} of {judge.checks_answered}" if judge.checks_answered else "–"
    misses = {"Tutorial misses": f"{judge.tutorial_misses:,}"}
    return {
        **(misses if tally.campaign.settings.tutorial else {}),
        "Checks passed": checks,
        "Median time": "–" if seconds is None else f"{seconds:.1f} s",
    }


def judges_table(tally: Tally) -> Table:
    columns = [judge_columns(tally, judge) for judge in tally.judges]
    rows = [
        [j.name, f"{j.answered:,}", f"{j.total:,}", *own.values(), judge_state(tally, j)]
        for j, own in zip(tally.judges, columns, strict=True)
    ]
    headings = numbers("Answered", "Tasks", *(columns[0] if columns else ()))
    return Table(["Judge", *headings, "State"], rows)


def answer_parts(answer: Answer, task: Task) -> list[str]:
    """Write an answer as its value, and then each marked error or the text typed."""
    detail, shown = answer.detail or {}, task.shown()
    return [
        *([] if answer.value is None else [SCALES[task.scale].label(answer.value)]),
        *(describe_span(span, shown) for span in detail.get("spans", ())),
        *([detail["text"]] if "text" in detail else detail.get("gaps", ())),
    ]


def _discussed(tally: Tally) -> Iterator[Block]:
    lists: dict[str, Sequence[Discussion]] = {
        f"The widest of the {tally.unsettled:,} to settle": tally.disagreements,
        "Latest rulings": tally.rulings,
        "Latest comments": tally.comments,
    }
    for title, entries in lists.items():
        if entries:
            yield Heading(title)
            yield from (_example(tally, entry) for entry in entries)


def _example(tally: Tally, entry: Discussion) -> Example:
    task, settings = entry.task, tally.campaign.settings
    lines: list[tuple[str, Text]] = [
        ("Source", Quote(task.source, settings.source_language or None)),
        ("Translation", Quote(task.output, settings.target_language or None)),
    ]
    for judge, answer in entry.answers:
        said = filter(None, [*answer_parts(answer, task), answer.comment])
        lines.append((judge, Quote(" · ".join(said))))
    if entry.ruling is not None:
        lines.append(("Settled as", SCALES[task.scale].label(entry.ruling)))
    made_by = "attention check" if task.expected else ", ".join(task.systems)
    return Example(lines, f"Item {task.item} · {made_by}")
