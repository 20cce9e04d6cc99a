"""Drawing the owner's page and its report. Neither tells the system behind a disputed output."""

from dataclasses import replace

from markupsafe import Markup

from transect.judging.campaigns import find_campaign
from transect.judging.scales import SCALES, ChoiceScale
from transect.judging.store import open_store
from transect.judging.tally import disputed_items, tally
from transect.report.document import FIXES_IN_FRONT, Document
from transect.report.html_page import fragment_html, page_html
from transect.studies import status
from transect.studies.kinds import findings_of
from transect.studies.ratings import Ratings
from transect.web.rendering import render

_WITHHELD = "Items in dispute are left out until you settle them, so that you can do so blind."


def owner_page(db: str, campaign: str, activity: str) -> str:
    found, results = _blind_results(db, campaign)
    fixes = [
        ["; " if n else ": ", fix.name, " (", fix.evidence, ")"]
        for n, fix in enumerate(results.shown_fixes[:FIXES_IN_FRONT])
    ]
    scale = SCALES[found.tally.campaign.scale]
    with_fixes = replace(results, findings=[*results.findings, [results.fixes_title, fixes, "."]])
    return render(
        "owner.html",
        tally=found.tally,
        status=status,
        results=found.findings and Markup(fragment_html(with_fixes if fixes else results)),
        scale=scale,
        choices=scale.choices if isinstance(scale, ChoiceScale) else (),
        activity=activity,
    )


def blind_report(db: str, campaign: str) -> str:
    return page_html(_blind_results(db, campaign)[1])


def _blind_results(db: str, campaign: str) -> tuple[status.CampaignStatus, Document]:
    with open_store(db) as store:
        counts = tally(store, find_campaign(store, campaign))
        withheld = disputed_items(store, counts) if counts.unsettled else set()
        found = status.CampaignStatus(counts, findings_of(store, counts, withheld))
    if not found.findings:
        return found, Document(campaign, findings=["There are no results to show yet."])
    results = replace(found.findings.document(), title=campaign)
    # Mean scores tell nothing of one output, so they keep every item.
    if withheld and not isinstance(found.findings, Ratings):
        results = replace(results, warnings=[_WITHHELD, *results.warnings])
    return found, results
