"""Apertium's APy. One segment a request, since Apertium's rules reach across line ends."""

import math
from collections.abc import Sequence
from typing import Any

from transect.systems.base import Job
from transect.systems.results import Batch
from transect.systems.services.paired import PairedService


class ApySystem(PairedService):
    product = "Apertium APy"
    listing = "listPairs"

    def read_pairs(self, listing: Any) -> list[tuple[str, str]]:
        return [(p["sourceLanguage"], p["targetLanguage"]) for p in listing["responseData"]]

    def ask(self, job: Job, positions: Sequence[int], timeout: float = math.inf) -> Batch:
        (at,) = positions
        form = {"q": job.sources[at], "langpair": "|".join(self.pair), "markUnknown": "no"}
        form["format"] = "txt"  # by default it reads HTML, and leaves `<b and c>` untranslated
        if self.service.key:
            form["key"] = self.service.key
        reply = self.service.request("translate", form=form, timeout=timeout)
        return self.read_outputs(reply, ["responseData", "translatedText"], job, positions)
