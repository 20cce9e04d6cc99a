"""A campaign of judgments for a terminal, as JSON and as a page."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from transect.judging.agreement import Agreement
from transect.judging.background import reads_source
from transect.judging.campaigns import NewCampaign
from transect.judging.records import Judge
from transect.judging.scales import SCALES, ChoiceScale
from transect.judging.tally import Tally
from transect.language.scripts import text_direction
from transect.methods.comparison.findings import findings
from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.tables import pair_tables, ranking_table
from transect.report.document import Block, Document, Paragraph, Section
from transect.report.document_text import document_text
from transect.report.html_page import fragment_html
from transect.report.jsondata import plain
from transect.report.numbers import in_prose
from transect.report.page import render_page
from transect.report.result import Result
from transect.report.terminal import printable, text_table


@dataclass(frozen=True)
class Findings:
    """A campaign's results in each form, made only when asked for."""

    text: Callable[[], str]
    html: Callable[[], Markup]
    data: Callable[[], Any]


@dataclass(frozen=True)
class CampaignStatus(Result):
    tally: Tally
    findings: Findings | None

    def __str__(self) -> str:
        return status_text(self)

    def rows(self) -> Any:
        return self.to_data()["judges"]

    def to_data(self) -> Any:
        return plain(status_json(self))

    def to_text(self, top: int | None = None) -> str:
        return status_text(self)

    def to_html(self) -> str:
        return status_html(self)


@dataclass(frozen=True)
class ScoredSystems:
    metric: str
    model: str
    """Empty where the judges are people."""
    comparison: Comparison
    judged: int
    segments: int

    @property
    def basis(self) -> str:
        by = f"Model-labelled by {self.model}" if self.model else "Judged by people"
        return f"{by}: {self.judged:,} of {self.segments:,} segments, each for every system."


def scores_findings(parts: Sequence[ScoredSystems]) -> Findings:
    blocks: list[Block] = []
    for part in parts:
        blocks += map(Paragraph, [part.basis, *findings(part.comparison, part.metric)])
        blocks += [ranking_table(part.comparison, part.metric, None)]
        blocks += pair_tables(part.comparison, part.metric, None)
    document = Document("Scores", [Section("scores", "Scores", blocks)])

    def text() -> str:
        return document_text(document)

    def html() -> Markup:
        return Markup(render_page("campaigns/scores.html", fragment=fragment_html(document)))

    def data() -> dict[str, Any]:
        forms = {p.model: {"segments": p.judged, **plain(p.comparison)} for p in parts}
        return {**forms.pop("", {}), "model_labelled": forms}

    return Findings(text, html, data)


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


def judge_state(judge: Judge) -> str:
    if judge.withdrawn:
        return "withdrawn"
    if not judge.counted:
        return "set aside"
    if reads_source(judge.profile):
        return "reads the source"
    if judge.replaced:
        return "replaced"
    if judge.answered == judge.total:
        return "finished"
    return "judging" if judge.answered or judge.started else "not started"


def summary(tally: Tally) -> Iterator[str]:
    yield f"{tally.answered:,} of {tally.wanted:,} answers are in."
    if aside := [judge.name for judge in tally.judges if judge_state(judge) == "set aside"]:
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
    tasks = f"on {found.tasks:,} task{'s' * (found.tasks != 1)}"
    if math.isnan(found.alpha):
        return f"{tasks} is complete, but with only one answer used it cannot be told from chance"
    kappa = f"{found.kappa_kind} kappa {found.kappa:.2f}"
    return f"{tasks}: Krippendorff's alpha {found.alpha:.2f}, {kappa}"


def status_text(status: CampaignStatus) -> str:
    tally = status.tally
    rows = [
        (j.name, f"{j.answered:,}", f"{j.total:,}", _checks(j), _pace(tally, j), judge_state(j))
        for j in tally.judges
    ]
    headings = "Judge", "Answered", "Tasks", "Checks passed", "Median time", "State"
    blocks = [
        "\n".join(
            map(printable, (f"{tally.campaign.name} ({tally.campaign.scale})", *summary(tally)))
        ),
        text_table(headings, rows, "<>>>><"),
    ]
    return "\n\n".join([*blocks, status.findings.text()] if status.findings else blocks)


def _checks(judge: Judge) -> str:
    passed = judge.checks_answered - judge.checks_failed
    return f"{passed} of {judge.checks_answered}" if judge.checks_answered else "–"


def _pace(tally: Tally, judge: Judge) -> str:
    return f"{tally.seconds[judge.id]:.1f} s" if judge.id in tally.seconds else "–"


def status_json(status: CampaignStatus) -> dict[str, Any]:
    tally = status.tally
    return {
        "campaign": tally.campaign.name,
        "kind": tally.campaign.kind,
        "scale": tally.campaign.scale,
        "judges": [
            {
                "name": judge.name,
                "answered": judge.answered,
                "tasks": judge.total,
                "checks_answered": judge.checks_answered,
                "checks_failed": judge.checks_failed,
                "median_seconds": tally.seconds.get(judge.id),
                "state": judge_state(judge),
            }
            for judge in tally.judges
        ],
        "answered": tally.answered,
        "wanted": tally.wanted,
        "vacant": tally.vacant,
        "reused": tally.reused,
        "orphaned": tally.orphaned,
        "agreement": plain(tally.agreement),
        "models": [{"name": m.name, "agreement": plain(m.with_people)} for m in tally.models],
        "unsettled": tally.unsettled,
        "settled": tally.settled,
        "results": status.findings and status.findings.data(),
    }


def status_context(status: CampaignStatus, owner: bool = True) -> dict[str, Any]:
    """What `campaigns/report.html` needs. The owner's version has controls."""
    scale = SCALES[status.tally.campaign.scale]
    return {
        "tally": status.tally,
        "sentences": list(summary(status.tally)),
        "results": status.findings and status.findings.html(),
        "scale": scale,
        "choices": scale.choices if isinstance(scale, ChoiceScale) else (),
        "owner": owner,
        "state": judge_state,
        "checks": _checks,
        "pace": _pace,
        "direction": text_direction,
    }


def status_html(status: CampaignStatus) -> str:
    return render_page("campaigns/report.html", **status_context(status, owner=False))
