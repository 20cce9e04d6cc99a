"""A client for OpenAI-compatible chat completions."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from transect.errors import TransectError
from transect.remote.addresses import parse_address
from transect.remote.http import Reply, RequestError, Service
from transect.remote.reasoning import without_reasoning

_ENDPOINT = "chat/completions"
_FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
_REASONING_FIELDS = ("reasoning", "reasoning_content")
# Finish reasons, as servers and gateways spell them. Any that is not listed is a failure.
_NORMAL = re.compile(
    r"stop(?:ped|_sequence)?|eos(?:_token)?|end(?:_turn)?|completed?|normal|", re.I
)
_REFUSED = re.compile(
    r"filter|safety|recitation|refus|block|prohibit|spii|sensitive|guardrail", re.I
)
_CUT_OFF = re.compile(r"length|max_\w*tokens|token_limit|context_window", re.I)
_BROKEN = re.compile(r"abort|error|cancel|timeout|incomplete|other|malformed", re.I)


@dataclass(frozen=True)
class ChatReply:
    text: str
    """Without any reasoning that came before it. Empty where there is a problem."""
    problem: Literal["refused", "cut off"] | None = None
    detail: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float | None = None
    attempts: int = 1


class ChatClient:
    """The model at `URL#MODEL`. Any number of threads may call it.

    With no `temperature` it asks for 0, unless the model accepts only its own.
    """

    def __init__(
        self,
        spec: str,
        *,
        key_env: str | None = None,
        spare_key_env: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
        retries: int = 3,
    ) -> None:
        address = parse_address(spec.removeprefix("chat:"))
        address = replace(address, path=address.path.removesuffix(f"/{_ENDPOINT}"))
        if not address.fragment:
            raise TransectError(f"name the model after the address, as in chat:{address}#MODEL.")
        self.model = address.fragment
        self.service = Service(
            address, key_env=key_env, spare_key_env=spare_key_env, timeout=timeout, retries=retries
        )
        self._chose_temperature = temperature is not None
        self._settings: dict[str, float] = {"temperature": temperature or 0}
        if max_tokens:
            self._settings["max_tokens"] = max_tokens

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.service.close()

    @property
    def name(self) -> str:
        """Safe to publish, as is the description."""
        return f"{self.model} at {self.service.address}"

    @property
    def description(self) -> str:
        temperature = self._settings.get("temperature")
        setting = "its own temperature" if temperature is None else f"temperature {temperature:g}"
        return f"{self.name}, {setting}"

    def complete(
        self, messages: Sequence[Mapping[str, str]], timeout: float = math.inf, quoted: str = ""
    ) -> ChatReply:
        """Raises `RequestError` if this request fails, and `ServiceError` if all would.

        `quoted` is the text that the answer will mirror, such as the segment to translate.
        """
        key = self.service.key
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        settings = first = self._settings
        while True:
            body = {"model": self.model, "messages": list(messages), **settings}
            try:
                reply = self.service.request(
                    _ENDPOINT, json=body, headers=headers, timeout=timeout, check=_broke_off
                )
            except RequestError as error:
                if error.code in _FILTER_CODES:
                    return ChatReply("", "refused", str(error), attempts=error.attempts)
                if (accepted := self._acceptable(settings, error)) == settings:
                    raise
                settings = accepted
            else:
                if settings is not first:  # only now is it known that the setting was the fault
                    self._settings = settings
                return self._read(reply, " ".join(each["content"] for each in messages), quoted)

    def _acceptable(self, settings: dict[str, float], error: RequestError) -> dict[str, float]:
        """Reasoning models reject a temperature, and have another name for the token limit."""
        accepted, message = dict(settings), str(error).lower()
        if "temperature" in message and not self._chose_temperature:
            accepted.pop("temperature", None)
        if "max_completion_tokens" in message and "max_tokens" in accepted:
            accepted["max_completion_tokens"] = accepted.pop("max_tokens")
        return accepted

    def _read(self, reply: Reply, prompt: str, quoted: str) -> ChatReply:
        try:
            choice = reply.body["choices"][0]
            message, ending = choice.get("message") or {}, _abnormal_ending(choice)
            content, refusal = _text_of(message.get("content")), message.get("refusal")
            usage = reply.body.get("usage") or {}
            tokens = [_count(usage.get(name)) for name in ("prompt_tokens", "completion_tokens")]
        except (AttributeError, LookupError, TypeError):
            raise RequestError("the reply is no chat completion", attempts=reply.attempts) from None
        paid = ChatReply("", None, "", tokens[0], tokens[1], reply.seconds, reply.attempts)
        redactor = self.service.redactor
        if refusal or _REFUSED.search(ending):
            detail = redactor.message(str(refusal or f"stopped by the content filter ({ending})"))
            return replace(paid, problem="refused", detail=detail)
        if ending:
            return replace(paid, problem="cut off", detail="the reply reached the token limit")
        if content is None:
            raise RequestError("the reply has no text", attempts=reply.attempts)
        answer = without_reasoning(content, quoted)
        if answer is None or (not answer and any(map(message.get, _REASONING_FIELDS))):
            return replace(paid, problem="cut off", detail="the reply is reasoning with no answer")
        return replace(paid, text=redactor.output(answer, prompt))


def _abnormal_ending(choice: Any) -> str:
    """The finish reason, unless it is a normal one. Servers that give none are believed."""
    ending = "error" if choice.get("error") else str(choice.get("finish_reason") or "")
    if not _NORMAL.fullmatch(ending):
        return ending
    # Gateways write `stop` for a provider's reason that they do not know, and pass that on here.
    native = str(choice.get("native_finish_reason") or "")
    return native if any(kind.search(native) for kind in (_REFUSED, _CUT_OFF, _BROKEN)) else ""


def _broke_off(body: Any) -> str | None:
    """A reply that the server gave up on is worth asking for again, unlike a refusal."""
    try:
        ending = _abnormal_ending(body["choices"][0])
    except (AttributeError, LookupError, TypeError):
        return None
    is_settled = not ending or _REFUSED.search(ending) or _CUT_OFF.search(ending)
    return None if is_settled else f"the reply ended with the finish reason {ending}"


def _text_of(content: Any) -> str | None:
    if content is None or isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")


def _count(value: object) -> int | None:
    return value if isinstance(value, int) else None
