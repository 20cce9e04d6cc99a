"""Services that list their language pairs and translate within one of them."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import getitem
from typing import Any

from transect.corpus.language_tags import matching_codes
from transect.remote.addresses import parse_address
from transect.remote.http import Reply, RequestError, Service, ServiceError
from transect.systems.base import Job
from transect.systems.options import SystemOptions
from transect.systems.results import Batch
from transect.systems.services.base import ServiceSystem

_LISTING_TIMEOUT = 15.0


class PairedService(ServiceSystem):
    product: str
    listing: str
    """The endpoint that lists the languages."""

    def __init__(self, name: str, options: SystemOptions, url: str, key_env: str | None) -> None:
        super().__init__(name, options)
        address = parse_address(url)
        self.service = Service(
            replace(address, path=address.path.removesuffix("/translate"), fragment=""),
            key_env=key_env,
            timeout=options.timeout,
            retries=options.retries,
        )
        self._languages = options.require_languages(f"system {name}")

    @abstractmethod
    def read_pairs(self, listing: Any) -> list[tuple[str, str]]: ...

    @property
    def description(self) -> str:
        return f"{self.product} at {self.service.address}"

    def configuration(self, documents: Sequence[str] | None) -> object:
        return [self.product, self.service.address.identity, list(self._languages)]

    def check(self, segments: int) -> None:
        with self.service:
            _ = self.pair

    @cached_property
    def pair(self) -> tuple[str, str]:
        """The service's own codes for the user's languages: `en` may be its `eng`."""
        address = self.service.address
        try:
            listing = self.service.request(self.listing, timeout=_LISTING_TIMEOUT).body
            offered = [(str(one), str(other)) for one, other in self.read_pairs(listing)]
        except RequestError as error:
            raise ServiceError(f"{address} does not list its languages: {error}.") from None
        except (AttributeError, LookupError, TypeError):
            raise ServiceError(f"{address} does not answer like {self.product}.") from None
        codes = {code for pair in offered for code in pair}
        sources, targets = (
            [code for group in matching_codes(language, codes) for code in group]
            for language in self._languages
        )
        for pair in ((source, target) for source in sources for target in targets):
            if pair in offered:
                return pair
        near = [pair for pair in offered if pair[0] in sources] or offered
        listed = self.service.redactor.message(", ".join(map("-".join, near)) or "none")
        wanted = "-".join(self._languages)
        raise ServiceError(f"{address} does not translate {wanted}. It offers: {listed}.")

    def read_outputs(
        self, reply: Reply, keys: Sequence[str], job: Job, positions: Sequence[int]
    ) -> Batch:
        """The text, or the list of texts, that `keys` lead to in a reply."""
        try:
            found = reduce(getitem, keys, reply.body)
        except (LookupError, TypeError):
            found = None
        texts = found if isinstance(found, list) else [found]
        if not all(isinstance(text, str) for text in texts):
            raise RequestError("the reply has no translation", attempts=reply.attempts)
        self.require_count(len(texts), len(positions))
        outputs = {
            at: self.service.redactor.output(text, job.sources[at]).strip()
            for at, text in zip(positions, texts, strict=True)
        }
        return Batch(outputs, requests=reply.attempts, seconds=reply.seconds)
