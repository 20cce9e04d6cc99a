"""What the gap-filling commands return."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from transect.methods.gisting.answers import Answers
from transect.methods.gisting.correlations import Ratings
from transect.methods.gisting.scoring import Scores, score
from transect.methods.gisting.study import Study
from transect.methods.gisting.synonyms import Synonym
from transect.result import Result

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


@dataclass(frozen=True, repr=False)
class GistResult(Result):
    name: str
    people: Scores | None
    models: Sequence[Scores]
    answers: Answers
    synonyms: Set[Synonym]
    study: Study | None = None
    unreviewed: int = 0
    """Distinct wrong answers that the review page still offers."""

    @classmethod
    def of(
        cls,
        name: str,
        answers: Answers,
        synonyms: Set[Synonym],
        ratings: Mapping[str, Ratings],
        language: str | None = None,
        seed: int = 0,
    ) -> Self:
        groups = score(answers, synonyms, ratings, language, seed)
        people = next((scores for scores in groups if scores.model is None), None)
        return cls(name, people, [scores for scores in groups if scores.model], answers, synonyms)

    @property
    def groups(self) -> list[Scores]:
        return [scores for scores in (self.people, *self.models) if scores]

    def __repr__(self) -> str:
        from transect.report.gisting.text import result_text

        return result_text(self)

    def _repr_html_(self) -> str:
        from transect.report.gisting.page import result_fragment

        return str(result_fragment(self))
