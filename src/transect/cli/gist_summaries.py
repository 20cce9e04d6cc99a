"""What `gist make` and `gist power` print."""

import math
from typing import Any

from transect.methods.gisting.findings import method
from transect.methods.gisting.json_data import design_json
from transect.methods.gisting.power import MOST_INFORMANTS, Power
from transect.report.jsondata import plain
from transect.report.terminal import printable, text_table
from transect.studies.new_gist_study import NewStudy

# The simulation starts from a rate of 40%, which cannot rise by more.
_LARGEST_DIFFERENCE = 0.6


def new_study_json(new: NewStudy, address: str) -> dict[str, Any]:
    return {
        **new.links(address),
        "design": design_json(new.study),
        "detectable_difference": new.detectable,
    }


def power_json(power: Power) -> dict[str, Any]:
    data: dict[str, Any] = plain(power)
    data["scenario"]["variation"] = power.scenario.variation._asdict()
    return data


def new_study_text(new: NewStudy, address: str) -> str:
    links = new.links(address)
    lines = [printable(line) for line in (f"Made {new.campaign.name}.", *method(new.study))]
    if new.detectable > _LARGEST_DIFFERENCE:
        lines.append("It is too small to find any likely difference. See `transect gist power`.")
    elif not math.isnan(new.detectable):
        lines.append(
            f"Once full, it should find a difference of about {100 * new.detectable:.0f} "
            "points four times in five. For a smaller one, see `transect gist power`."
        )
    if new.join_path:
        lines += ["", f"Send this link to everyone: {links['link']}"]
    else:
        rows = [(judge["name"], judge["link"]) for judge in links["informants"]]
        lines += ["", text_table(("Informant", "Private link"), rows), ""]
    lines.append(f"Your own page, with the synonym review: {links['owner']}")
    lines.append("Links are shown only now; `transect gist link` replaces a lost one.")
    return "\n".join(lines)


def power_text(power: Power) -> str:
    scenario = power.scenario
    goal = f"find a difference of {100 * power.difference:g} points {power.wanted:.0%} of the time"
    answer = f"{power.informants} informants are needed to {goal}."
    if power.informants is None:
        answer = (
            f"No number of informants up to {MOST_INFORMANTS} is enough to {goal}.\n"
            "The sentences limit it: raise --sentences."
        )
    rows = [(point.informants, f"{point.power:.0%}") for point in power.curve]
    return (
        f"{answer}\n\n{text_table(('Informants', 'Power'), rows, '>>')}\n\n"
        f"Each row simulates {scenario.runs:,} studies of {scenario.sentences} sentences, with "
        f"{scenario.problems} problems an informant, {scenario.conditions} conditions, "
        f"{scenario.gaps:g} gaps a problem and a baseline of {scenario.baseline:.0%}.\n"
        f"With no real difference, {power.false_positives:.1%} of the studies had p < 0.05."
    )
