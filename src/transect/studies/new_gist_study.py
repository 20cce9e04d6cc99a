"""What `make_gist_study` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from transect.methods.gisting.study import Study

if TYPE_CHECKING:
    from transect.judging.campaigns import NewCampaign


@dataclass(frozen=True)
class NewStudy:
    """The only time that the links are known."""

    study: Study = field(repr=False)
    campaign: "NewCampaign"
    join_path: str | None
    """Of the open link. A study of named informants has none."""
    detectable: float
    """The difference between two hints that four such studies in five would find, or NaN."""

    def links(self, address: str) -> dict[str, Any]:
        """As informants and the owner reach them, when `serve` is at this address."""
        from transect.studies.status import links_json

        links = links_json(self.campaign, address)
        return {
            "campaign": links["campaign"],
            "link": self.join_path and address.rstrip("/") + self.join_path,
            "owner": links["owner"],
            "informants": links["judges"],
        }
