"""A chat model as a translator. One segment a request, so that none can be merged or dropped."""

import math
import re
from collections.abc import Sequence

from transect.errors import TransectError
from transect.language.codes import canonical_code
from transect.plurals import counted
from transect.remote.chat import ChatClient
from transect.systems.base import Job
from transect.systems.options import SystemOptions
from transect.systems.prompts import Prompt, term_lines
from transect.systems.results import Batch, Failure
from transect.systems.services.base import ServiceSystem

_INSTRUCTION = (
    "Translate the following {source_language} text into {target_language}. "
    "Reply with the translation alone."
)
_PLAIN = _INSTRUCTION + "\n\n{text}"
_WITH_CONTEXT = (
    "The start of this passage is given for context only. Do not translate it.\n\n{context}\n\n"
    + _PLAIN
)
_TERMS = "Translate these terms as given, inflected as the text needs:"
_REFUSAL = re.compile(
    r"(?:(?:I['’]m sorry|I am sorry|Sorry|I apologi[sz]e)[,.] (?:but )?)?"
    r"I(?: can['’]t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:assist|help|translate|comply|provide|fulfill?)\b"
)


class ChatSystem(ServiceSystem):
    def __init__(self, name: str, options: SystemOptions, spec: str, key_env: str | None) -> None:
        super().__init__(name, options)
        self._client = ChatClient(
            spec,
            key_env=key_env,
            temperature=options.temperature,
            max_tokens=options.max_tokens,
            timeout=options.timeout,
            retries=options.retries,
        )
        self.service = self._client.service
        self._opening_prompt = Prompt(options.prompt or _PLAIN, options, name)
        self._prompt = self._opening_prompt
        if options.context:
            self._prompt = Prompt(options.prompt or _WITH_CONTEXT, options, name)
        if bool(options.context) != ("context" in self._prompt.placeholders):
            raise TransectError("`context` and {context} in the prompt go together.")
        self.takes_terms = options.give_terms or "terms" in self._prompt.placeholders
        # In English output, an apology may be the right translation.
        self._spots_refusals = bool(
            options.languages and canonical_code(options.languages[1]) != "en"
        )

    @property
    def description(self) -> str:
        parts = [f"chat model {self._client.description}"]
        if count := self.options.context:
            parts.append(f"{counted(count, 'segment')} of context")
        if self.takes_terms:
            parts.append("given the terms")
        if self.options.prompt:
            parts.append(f"prompt “{self.service.redactor.message(self.options.prompt)}”")
        return ", ".join(parts)

    def configuration(self, documents: Sequence[str] | None) -> object:
        options = self.options
        return {
            "chat": [self.service.address.identity, self._client.model],
            "prompt": str(self._prompt),
            "settings": [float(options.temperature or 0), options.max_tokens],
            "context": options.context and [options.context, list(documents or ())],
        }

    def ask(self, job: Job, positions: Sequence[int], timeout: float = math.inf) -> Batch:
        (at,) = positions
        source, context = job.sources[at], self._context(job, at)
        terms = term_lines(job.terms[at]) if job.terms else ""
        prompt = (self._prompt if context else self._opening_prompt).fill(source, context, terms)
        if terms and "terms" not in self._prompt.placeholders:
            prompt = f"{_TERMS}\n{terms}\n\n{prompt}"
        reply = self._client.complete([{"role": "user", "content": prompt}], timeout, source)
        failures = [Failure(at, reply.problem, reply.detail)] if reply.problem else []
        if self._spots_refusals and _REFUSAL.match(reply.text) and not _REFUSAL.match(source):
            failures = [Failure(at, "refused", self.service.redactor.message(reply.text))]
        return Batch(
            {} if failures else {at: reply.text},
            failures,
            reply.attempts,
            reply.seconds,
            reply.prompt_tokens,
            reply.completion_tokens,
        )

    def _context(self, job: Job, at: int) -> str:
        first = at
        while first > max(at - self.options.context, 0):
            if job.documents and job.documents[first - 1] != job.documents[at]:
                break
            first -= 1
        return "\n".join(job.sources[first:at]).strip()
